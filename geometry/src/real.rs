//! The two scalar types, and arithmetic that the shapes share.
//!
//! Queries that are not limited by speed widen their input to `f64` whichever type they are given,
//! so `f32` shapes neither overflow nor lose digits in between.

use nalgebra::{Matrix4, Point3, RealField, Vector3};

use crate::Error;

/// A scalar that shapes are made of: `f32` or `f64`. It cannot be implemented elsewhere.
pub trait Real: RealField + Copy + Float {}

impl Real for f32 {}
impl Real for f64 {}

/// Seals [`Real`], and holds what `RealField` lacks.
pub trait Float: Sized {
    const INFINITE: Self;
    const SMALLEST_NORMAL: Self;
    /// Whether the product of two values is exact in `f64`.
    const WIDENS: bool;

    fn widen(self) -> f64;
    fn narrow(wide: f64) -> Self;
}

macro_rules! float {
    ($type:ty, $widens:expr) => {
        impl Float for $type {
            const INFINITE: Self = Self::INFINITY;
            const SMALLEST_NORMAL: Self = Self::MIN_POSITIVE;
            const WIDENS: bool = $widens;

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn narrow(wide: f64) -> Self {
                wide as Self
            }
        }
    };
}
float!(f32, true);
float!(f64, false);

/// A point or a vector in double precision.
pub(crate) type Wide = Vector3<f64>;

#[inline(always)]
pub(crate) fn widen<T: Real>(vector: &Vector3<T>) -> Wide {
    Wide::new(vector.x.widen(), vector.y.widen(), vector.z.widen())
}

#[inline(always)]
pub(crate) fn narrow<T: Real>(wide: Wide) -> Vector3<T> {
    Vector3::new(T::narrow(wide.x), T::narrow(wide.y), T::narrow(wide.z))
}

#[inline(always)]
pub(crate) fn widen_point<T: Real>(point: impl Into<Point3<T>>) -> Wide {
    widen(&point.into().coords)
}

/// Returns `b` if either is NaN, which makes this one instruction where `f32::min` is three.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// Returns `b` if either is NaN, as [`lesser`] does.
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Returns the greatest magnitude among the coordinates.
#[inline(always)]
pub(crate) fn largest<T: Real>(vector: &Vector3<T>) -> T {
    greater(greater(vector.x.abs(), vector.y.abs()), vector.z.abs())
}

/// Turns an infinity into the largest finite number of its sign.
pub(crate) fn saturate<T: Real>(value: T) -> T {
    let most = T::max_value().unwrap_or(T::INFINITE);
    value.clamp(-most, most)
}

/// Returns some unit vector at a right angle to `vector`.
pub(crate) fn perpendicular(vector: Wide) -> Wide {
    unit(vector.cross(&Wide::ith(vector.iamin(), 1.0))).unwrap_or_else(Wide::y)
}

/// Scales `vector` to unit length, however long or short it is. Zero has no direction.
pub(crate) fn unit(vector: Wide) -> Option<Wide> {
    let largest = vector.amax();
    (largest > 0.0).then(|| (vector / largest).normalize())
}

#[inline(always)]
pub(crate) fn is_finite<T: Real>(vector: &Vector3<T>) -> bool {
    vector.x.is_finite() & vector.y.is_finite() & vector.z.is_finite()
}

#[inline(always)]
pub(crate) fn check_finite<T: Real>(what: &'static str, vector: &Vector3<T>) -> Result<(), Error> {
    if is_finite(vector) { Ok(()) } else { Err(Error::NotFinite { what }) }
}

#[inline]
pub(crate) fn check_length<T: Real>(what: &'static str, length: T) -> Result<(), Error> {
    if !length.is_finite() {
        Err(Error::NotFinite { what })
    } else if length < T::zero() {
        Err(Error::OutOfRange { what, value: length.widen(), allowed: "zero or more" })
    } else {
        Ok(())
    }
}

/// Applies an affine matrix in double precision.
pub(crate) struct Affine(Matrix4<f64>);

impl Affine {
    /// Divides by the last element, which inverting an affine matrix often leaves just off 1.
    #[inline]
    pub fn new<T: Real>(matrix: &Matrix4<T>) -> Result<Self, Error> {
        check_affine(matrix)?;
        Ok(Self(matrix.map(T::widen) / matrix.m44.widen()))
    }

    #[inline]
    pub fn apply(&self, point: Wide) -> Wide {
        (self.0 * point.push(1.0)).xyz()
    }

    pub fn mirrors(&self) -> bool {
        let [x, y, z] = [0, 1, 2].map(|column| self.0.column(column).xyz());
        x.cross(&y).dot(&z) < 0.0
    }
}

#[inline(always)]
pub(crate) fn check_affine<T: Real>(matrix: &Matrix4<T>) -> Result<(), Error> {
    let flat = matrix.m41.is_zero() & matrix.m42.is_zero() & matrix.m43.is_zero();
    if flat & !matrix.m44.is_zero() { Ok(()) } else { Err(Error::NotAffine) }
}
