//! Spheres.

use core::hint::cold_path;
use core::ops::RangeInclusive;

use nalgebra::Point3;

use super::chord::Chord;
use crate::collide::{View, impl_shape};
use crate::hit::{UvSource, longitude_and_latitude};
use crate::real::{
    check_finite, check_length, greater, narrow, saturate, unit, widen, widen_point,
};
use crate::{Aabb, Error, Hit, Ray, Real, Shape, Side};

/// A solid ball. A radius of zero makes it a point.
///
/// ```
/// use graver_geometry::{Ray, Side, Sphere};
///
/// let ball = Sphere::new([0.0, 0.0, 0.0], 2.0)?;
/// let hit = ball.intersect(&Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.t, hit.side, hit.uv()), (3.0, Side::Front, [0.5, 0.5]));
/// assert_eq!(ball.distance([0.0, 7.0, 0.0]), 5.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere<T: Real = f32> {
    pub(crate) center: Point3<T>,
    pub(crate) radius: T,
}

impl<T: Real> Sphere<T> {
    /// Makes a sphere.
    ///
    /// # Errors
    /// If a number is not finite, or the radius is negative.
    pub fn new(center: impl Into<Point3<T>>, radius: T) -> Result<Self, Error> {
        let center = center.into();
        check_finite("the sphere's centre", &center.coords)?;
        check_length("the sphere's radius", radius)?;
        Ok(Self { center, radius })
    }

    /// Returns the centre.
    pub fn center(&self) -> Point3<T> {
        self.center
    }

    /// Returns the radius.
    pub fn radius(&self) -> T {
        self.radius
    }

    /// Returns where `ray` first enters or leaves the sphere.
    ///
    /// A tangent ray hits the front. A ray that starts inside reports its exit, and one that
    /// starts on the surface hits at once. A small sphere far away keeps its outline and its
    /// normals, even where `t` cannot tell its front from its back. On a sphere of no radius the
    /// normal faces the ray.
    #[inline]
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let chord = self.chord(ray)?;
        let entry = chord.entry();
        let (wide, side) = if T::narrow(entry) >= ray.start {
            (entry, Side::Front)
        } else {
            cold_path();
            (chord.exit(), Side::Back)
        };
        let t = T::narrow(wide);
        if !ray.reaches(t) {
            return None;
        }
        let normal = narrow(chord.normal(wide, side));
        let point = self.center + normal * self.radius;
        Some(Hit {
            t: t + T::zero(),
            point,
            normal,
            side,
            uv_source: UvSource::Sphere,
            size: self.radius,
        })
    }

    /// Returns the part of the ray's range that lies in the sphere.
    #[inline]
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let chord = self.chord(ray)?;
        let (entry, exit) = (chord.entry(), chord.exit());
        // Rounding may put a tangent's ends out of order.
        ray.clip(T::narrow(entry), T::narrow(greater(entry, exit)))
    }

    /// Returns the longitude and latitude of `point`, seen from the centre, each from 0 to 1.
    ///
    /// `u` is 0.5 towards +Z and 0.75 towards +X, so the seam is at the back. `v` is 0 at the −Y
    /// pole and 1 at the +Y pole.
    pub fn uv(&self, point: impl Into<Point3<T>>) -> [T; 2] {
        longitude_and_latitude(&(point.into() - self.center))
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
        let radius = self.radius.widen();
        (widen_point(point) - widen_point(self.center)).norm_squared() <= radius * radius
    }

    /// Whether all of `shape` is inside or on the surface.
    pub fn encloses(&self, shape: &(impl Shape<T> + ?Sized)) -> bool {
        shape.view().farthest(widen_point(self.center)) <= self.radius.widen()
    }

    /// Returns the nearest point of the solid, which is `point` itself if that is inside.
    pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Point3<T> {
        let (point, center) = (point.into(), widen_point(self.center));
        match unit(widen_point(point) - center) {
            Some(outward) if !self.contains(point) => {
                narrow(center + outward * self.radius.widen()).into()
            }
            _ => point,
        }
    }

    /// Returns how far `point` is from the solid: zero if it is inside.
    pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
        let from_center = (widen_point(point) - widen_point(self.center)).norm();
        T::narrow(greater(0.0, from_center - self.radius.widen()))
    }

    /// Returns the smallest box round the sphere, to within rounding.
    pub fn bounds(&self) -> Aabb<T> {
        Aabb {
            min: self.center.map(|middle| saturate(middle - self.radius)),
            max: self.center.map(|middle| saturate(middle + self.radius)),
        }
    }

    #[inline(always)]
    fn chord(&self, ray: &Ray<T>) -> Option<Chord> {
        let to_center = widen_point(self.center) - widen_point(ray.origin);
        Chord::new::<T>(to_center, self.radius.widen(), widen(&ray.direction))
    }
}

impl_shape!(Sphere, |it| View::Sphere {
    center: widen_point(it.center),
    radius: it.radius.widen()
});
