//! The scalar types, and the checks that constructors share.

use core::ops::RangeInclusive;

use nalgebra::{Point3, RealField, Vector3};

use crate::Error;

/// `f32` or `f64`. No other type can implement it.
pub trait Real: RealField + Copy + sealed::Sealed {}

impl Real for f32 {}
impl Real for f64 {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

#[inline]
pub(crate) fn real<T: Real>(value: f64) -> T {
    nalgebra::convert(value)
}

#[inline]
pub(crate) fn to_f64<T: Real>(value: T) -> f64 {
    nalgebra::convert_unchecked(value)
}

pub(crate) fn finite<T: Real>(value: T, name: &'static str) -> Result<T, Error> {
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite { name }) }
}

pub(crate) fn positive<T: Real>(value: T, name: &'static str) -> Result<T, Error> {
    if finite(value, name)? > T::zero() { Ok(value) } else { Err(Error::NotPositive { name }) }
}

pub(crate) fn all_finite<T: Real>(values: &[T]) -> bool {
    values.iter().all(T::is_finite)
}

pub(crate) fn finite_point<T: Real>(
    point: impl Into<Point3<T>>,
    name: &'static str,
) -> Result<Point3<T>, Error> {
    let point = point.into();
    if all_finite(point.coords.as_slice()) { Ok(point) } else { Err(Error::NotFinite { name }) }
}

/// The length of a vector whose squares may overflow or vanish.
pub(crate) fn length<T: Real>(vector: Vector3<T>) -> T {
    vector.x.hypot(vector.y).hypot(vector.z)
}

pub(crate) fn unit<T: Real>(
    vector: impl Into<Vector3<T>>,
    name: &'static str,
) -> Result<Vector3<T>, Error> {
    let vector = finite_point(vector.into(), name)?.coords;
    let largest = vector.amax();
    if largest == T::zero() {
        return Err(Error::ZeroDirection { name });
    }
    Ok((vector / largest).normalize())
}

/// Checks limits whose lower end is positive, and whose upper end may be infinite.
pub(crate) fn limits<T: Real>(range: RangeInclusive<T>) -> Result<[T; 2], Error> {
    let (low, high) = range.into_inner();
    if positive(low, "the lower limit")? <= high { Ok([low, high]) } else { Err(Error::Limits) }
}
