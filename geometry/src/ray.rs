//! Rays, which carry the range of `t` over which they can hit.

use core::ops::RangeInclusive;

use nalgebra::{Matrix4, Point3, Vector3};

use crate::real::{check_affine, check_finite, greater, lesser};
use crate::{Error, Real, Side};

/// The points `origin + t * direction`, for `t` in a closed range.
///
/// The direction need not have unit length: `t` counts multiples of it. The range is `0..=∞`
/// until [`with_range`](Self::with_range) changes it. There is no hidden epsilon: to leave a
/// surface without hitting it again, use [`SurfacePoint::ray`](crate::SurfacePoint::ray).
///
/// ```
/// use graver_geometry::Ray;
///
/// let ray = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -2.0])?.with_range(0.0..=10.0)?;
/// assert_eq!(ray.at(2.0), [0.0, 0.0, 1.0].into());
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)] // Keeps the fields in the order in which batches load them as one vector.
pub struct Ray<T: Real = f32> {
    pub(crate) origin: Point3<T>,
    pub(crate) start: T,
    pub(crate) direction: Vector3<T>,
    pub(crate) end: T,
}

impl<T: Real> Ray<T> {
    /// Makes a ray that runs from `origin` without end.
    ///
    /// # Errors
    /// If a coordinate is not finite, or the direction is zero.
    #[inline]
    pub fn new(
        origin: impl Into<Point3<T>>,
        direction: impl Into<Vector3<T>>,
    ) -> Result<Self, Error> {
        let (origin, direction) = (origin.into(), direction.into());
        check_finite("the ray's origin", &origin.coords)?;
        check_finite("the ray's direction", &direction)?;
        if direction.x.is_zero() & direction.y.is_zero() & direction.z.is_zero() {
            return Err(Error::ZeroVector { what: "the ray's direction" });
        }
        Ok(Self { origin, start: T::zero(), direction, end: T::INFINITE })
    }

    /// Makes the segment that is at `from` when `t` is 0, and ends at `to` when `t` is 1.
    ///
    /// # Errors
    /// If a coordinate is not finite, or the points are the same.
    #[inline]
    pub fn between(from: impl Into<Point3<T>>, to: impl Into<Point3<T>>) -> Result<Self, Error> {
        let from = from.into();
        Ok(Self { end: T::one(), ..Self::new(from, to.into() - from)? })
    }

    /// Replaces the range of `t`. Its ends may be negative or infinite; an empty one meets nothing.
    ///
    /// # Errors
    /// If an end is NaN.
    #[inline]
    pub fn with_range(self, range: RangeInclusive<T>) -> Result<Self, Error> {
        let (start, end) = range.into_inner();
        if start.partial_cmp(&end).is_none() {
            let (what, allowed) = ("an end of the ray's range", "a number");
            return Err(Error::OutOfRange { what, value: f64::NAN, allowed });
        }
        Ok(Self { start, end, ..self })
    }

    /// Moves the ray by an affine matrix. The direction is not translated or normalised, so each
    /// `t` names the same point as before, and the range is kept.
    ///
    /// # Errors
    /// If the matrix has perspective, flattens the direction to zero, or gives a coordinate that
    /// is not finite.
    #[inline]
    pub fn transformed(&self, matrix: &Matrix4<T>) -> Result<Self, Error> {
        check_affine(matrix)?;
        let column = |index: usize| Vector3::from_fn(|row, _| matrix[(row, index)]);
        let linear = |v: &Vector3<T>| column(0) * v.x + column(1) * v.y + column(2) * v.z;
        // Inverting an affine matrix often leaves its last element just off 1.
        let origin = (linear(&self.origin.coords) + column(3)) / matrix.m44;
        let moved = Self::new(origin, linear(&self.direction) / matrix.m44)?;
        Ok(Self { start: self.start, end: self.end, ..moved })
    }

    /// Returns the point at which `t` is 0.
    #[inline]
    pub fn origin(&self) -> Point3<T> {
        self.origin
    }

    /// Returns the step from `t` to `t + 1`.
    #[inline]
    pub fn direction(&self) -> Vector3<T> {
        self.direction
    }

    /// Returns the values of `t` at which the ray can hit.
    #[inline]
    pub fn range(&self) -> RangeInclusive<T> {
        self.start..=self.end
    }

    /// Returns the point at `t`, whether or not that is in range.
    #[inline]
    pub fn at(&self, t: T) -> Point3<T> {
        self.origin + self.direction * t
    }

    /// Whether a hit at `t` counts. One too far away for the scalar type does not.
    #[inline(always)]
    pub(crate) fn reaches(&self, t: T) -> bool {
        (self.start <= t) & (t <= self.end) & (t.abs() < T::INFINITE)
    }

    /// Given when the ray's line enters and leaves a solid, returns the first that is in range.
    #[inline(always)]
    pub(crate) fn first_crossing(&self, [entry, exit]: [f64; 2]) -> Option<(f64, Side)> {
        let crossings = [(entry, Side::Front), (exit, Side::Back)];
        crossings.into_iter().find(|&(t, _)| self.reaches(T::narrow(t)))
    }

    /// Returns the part of `entry..=exit` that is in range.
    #[inline(always)]
    pub(crate) fn clip(&self, entry: T, exit: T) -> Option<RangeInclusive<T>> {
        let (start, end) = (greater(self.start, entry), lesser(self.end, exit));
        (start <= end).then(|| start + T::zero()..=end + T::zero())
    }
}
