//! Straight segments.

use core::ops::RangeInclusive;

use nalgebra::Point3;

use crate::collide::impl_shape;
use crate::real::check_finite;
use crate::{Aabb, Capsule, Error, Hit, Ray, Real, Shape};

/// The straight line between two points, with its ends. They may be equal.
///
/// ```
/// use graver_geometry::Segment;
///
/// let rail = Segment::new([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0])?;
/// let wire = Segment::new([0.5, 3.0, -1.0], [0.5, 3.0, 1.0])?;
/// assert_eq!(rail.closest_points(&wire).distance, 3.0);
/// assert_eq!(rail.closest_point([7.0, 7.0, 7.0]), [1.0, 0.0, 0.0].into());
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment<T: Real = f32>(Capsule<T>);

impl<T: Real> Segment<T> {
    /// Makes a segment.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn new(from: impl Into<Point3<T>>, to: impl Into<Point3<T>>) -> Result<Self, Error> {
        let ends = [from.into(), to.into()];
        ends.iter().try_for_each(|end| check_finite("an end of the segment", &end.coords))?;
        Ok(Self(Capsule { ends, radius: T::zero() }))
    }

    /// Returns the ends, in the order given.
    pub fn ends(&self) -> [Point3<T>; 2] {
        self.0.ends
    }

    /// Returns where `ray` passes exactly through the segment. The normal faces the ray. To pick a
    /// line with a cursor, use a [`Capsule`] of some radius.
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        self.0.intersect(ray)
    }

    /// Returns the part of the ray's range that lies on the segment.
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        self.0.interval(ray)
    }

    /// Whether `point` lies on the segment. For a tolerance, use [`distance`](Self::distance).
    pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
        self.0.contains(point)
    }

    /// Whether all of `shape` lies on the segment.
    pub fn encloses(&self, shape: &(impl Shape<T> + ?Sized)) -> bool {
        self.0.encloses(shape)
    }

    /// Returns the nearest point on the segment.
    pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Point3<T> {
        self.0.closest_point(point)
    }

    /// Returns how far `point` is from the segment.
    pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
        self.0.distance(point)
    }

    /// Returns the smallest box round the segment.
    pub fn bounds(&self) -> Aabb<T> {
        self.0.bounds()
    }
}

impl_shape!(Segment, |it| it.0.view());
