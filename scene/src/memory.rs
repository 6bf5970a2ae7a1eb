//! Allocations that grow with a picture's size, which fail with an error and never abort.

use crate::{Error, ErrorKind};

/// Returns `per_pixel` zeroes for each pixel. Pages that are never written cost no memory.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(
    size: [u32; 2],
    per_pixel: usize,
) -> Result<Vec<T>, Error> {
    allocate(size, per_pixel, |length| bytemuck::try_zeroed_vec(length).ok())
}

/// Checks that memory is to be had, before a codec that would abort without it.
pub(crate) fn check(size: [u32; 2], bytes_per_pixel: usize) -> Result<(), Error> {
    let reserve = |length| {
        let mut bytes = Vec::<u8>::new();
        bytes.try_reserve_exact(length).ok().map(|()| bytes)
    };
    allocate(size, bytes_per_pixel, reserve).map(|bytes| drop(std::hint::black_box(bytes)))
}

fn allocate<T>(
    size: [u32; 2],
    per_pixel: usize,
    make: impl FnOnce(usize) -> Option<Vec<T>>,
) -> Result<Vec<T>, Error> {
    let length = u64::from(size[0]) * u64::from(size[1]) * per_pixel as u64;
    usize::try_from(length).ok().and_then(make).ok_or_else(|| {
        let ([width, height], megabytes) = (size, (length * size_of::<T>() as u64).div_ceil(1_000_000));
        let cause = format!(
            "there is not enough memory for a picture of {width}x{height}, which needs {megabytes} MB more; use a smaller one"
        );
        Error::new(ErrorKind::OutOfMemory, cause)
    })
}
