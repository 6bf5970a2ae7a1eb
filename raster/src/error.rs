//! What can go wrong, and the size checks that targets and textures share.

use crate::MAX_SIDE;

/// A target, a texture or a draw that cannot be used.
///
/// All but [`Error::UndeclaredDiscard`] and [`Error::UndeclaredDepth`] are reported before any
/// pixel changes.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side is zero or longer than [`MAX_SIDE`].
    #[error("the size {width}×{height} is out of range: each side must be 1 to {MAX_SIDE} pixels")]
    #[non_exhaustive]
    Size {
        /// The width that was asked for.
        width: u32,
        /// The height that was asked for.
        height: u32,
    },
    /// A buffer does not hold exactly the image's pixels.
    #[error("the buffer has {actual} elements, but an image of this size needs exactly {expected}")]
    #[non_exhaustive]
    BufferLength {
        /// The length that the size and the format call for.
        expected: usize,
        /// The buffer's length.
        actual: usize,
    },
    /// An index names a vertex outside the draw's range.
    #[error("index {index}, at position {position}, is outside the draw's vertices {start}..{end}")]
    #[non_exhaustive]
    IndexOutOfRange {
        /// Where the index stands in its slice.
        position: usize,
        /// Its value.
        index: u32,
        /// The draw's first vertex.
        start: usize,
        /// One past the draw's last vertex.
        end: usize,
    },
    /// The last triangle or line lacks a corner.
    #[error("the draw has {count} corners, which is not a multiple of {corners} for each shape")]
    #[non_exhaustive]
    IncompletePrimitive {
        /// How many indices there are, or vertices if there are no indices.
        count: usize,
        /// How many each primitive takes.
        corners: usize,
    },
    /// A number is outside the range that its setting allows.
    #[error("the {name} must be {expected}")]
    #[non_exhaustive]
    InvalidSetting {
        /// Which setting.
        name: &'static str,
        /// What it allows.
        expected: &'static str,
    },
    /// A pass has more than 2³⁰ vertices, or more than 2³² varyings among them.
    #[error("a pass holds at most 2^30 vertices and 2^32 varyings; split it into several")]
    TooManyVertices,
    /// The system refused the memory for a texture or for a pass's vertices.
    #[error("there is not enough memory for {bytes} more bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the request.
        bytes: u64,
    },
    /// A shader returns colours for a target of ids or the other way round, or has not one value for
    /// each of the colour targets.
    #[error(
        "draw {draw} does not suit the target: `Target::ids` takes `Uint`, others `Float4`, \
        and several a tuple with one for each"
    )]
    #[non_exhaustive]
    OutputMismatch {
        /// The draw's place in the pass, from 0.
        draw: usize,
    },
    /// A shader discarded a pixel without saying that it might. The picture is incomplete.
    #[error("the shader of draw {draw} discards pixels, so its `may_discard` must return true")]
    #[non_exhaustive]
    UndeclaredDiscard {
        /// The draw's place in the pass, from 0.
        draw: usize,
    },
    /// A shader set its depth without saying that it might. The picture is incomplete.
    #[error("the shader of draw {draw} sets its depth, so its `writes_depth` must return true")]
    #[non_exhaustive]
    UndeclaredDepth {
        /// The draw's place in the pass, from 0.
        draw: usize,
    },
}

/// Checks that `actual` elements, at `per_pixel` each, make an image of an allowed size.
pub(crate) fn check_image(
    width: u32,
    height: u32,
    per_pixel: usize,
    actual: usize,
) -> Result<(), Error> {
    check_size(width, height)?;
    let expected = width as usize * height as usize * per_pixel;
    if actual == expected { Ok(()) } else { Err(Error::BufferLength { expected, actual }) }
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<(), Error> {
    let allowed = (1..=MAX_SIDE).contains(&width) && (1..=MAX_SIDE).contains(&height);
    if allowed { Ok(()) } else { Err(Error::Size { width, height }) }
}

/// Checks that a rectangle has pixels, all inside an image of the size `whole`.
pub(crate) fn check_region(corner: [u32; 2], size: [u32; 2], whole: [u32; 2]) -> Result<(), Error> {
    let fits =
        |axis: usize| size[axis] > 0 && corner[axis].saturating_add(size[axis]) <= whole[axis];
    require(fits(0) && fits(1), "region", "inside its image and not empty")
}

pub(crate) fn require(met: bool, name: &'static str, expected: &'static str) -> Result<(), Error> {
    if met { Ok(()) } else { Err(Error::InvalidSetting { name, expected }) }
}

/// Allocates zeroes without touching them, so that the threads that fill them share the page
/// faults.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>, Error> {
    let bytes = length as u64 * size_of::<T>() as u64;
    bytemuck::try_zeroed_vec(length).map_err(|()| Error::OutOfMemory { bytes })
}
