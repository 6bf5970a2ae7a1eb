//! Spheres. The discriminant comes from the line's distance to the centre, and not from `b² − 4ac`,
//! which cancels when the sphere is small and far (Haines and others, Ray Tracing Gems, 2019).

use core::ops::RangeInclusive;

use nalgebra::{Point3, Vector3};

use crate::hit::{Chart, longitude_and_latitude};
use crate::real::{check_finite, check_length, greater, lesser, narrow, unit, widen, widen_point};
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
        let chord = Chord::new(self, ray)?;
        let enters = chord.entry >= ray.start;
        let t = if enters { chord.entry } else { chord.exit };
        if !ray.reaches(t) {
            return None;
        }
        let normal = chord.normal(ray, enters);
        let (point, side) = (self.center + normal * self.radius, Side::front_if(enters));
        Some(Hit { t: t + T::zero(), point, normal, side, chart: Chart::Sphere })
    }

    /// Returns the part of the ray's range that lies in the sphere.
    #[inline]
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let chord = Chord::new(self, ray)?;
        ray.clip(chord.entry, chord.exit)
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
    pub fn encloses(&self, shape: &impl Shape<T>) -> bool {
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
        let largest = T::max_value().unwrap_or(T::INFINITE);
        Aabb {
            min: self.center.map(|middle| greater(middle - self.radius, -largest)),
            max: self.center.map(|middle| lesser(middle + self.radius, largest)),
        }
    }
}

/// The part of a ray's line that lies in a sphere.
struct Chord<T: Real> {
    entry: T,
    exit: T,
    /// The direction crossed with the way from the origin to the centre.
    moment: Vector3<f64>,
    /// Half the chord's length, times the direction's.
    half: f64,
    /// The radius, times the direction's squared length.
    scale: f64,
}

impl<T: Real> Chord<T> {
    #[inline(always)]
    fn new(sphere: &Sphere<T>, ray: &Ray<T>) -> Option<Self> {
        let to_center = widen_point(sphere.center) - widen_point(ray.origin);
        let (direction, radius) = (widen(&ray.direction), sphere.radius.widen());
        let (moment, speed_squared) = (direction.cross(&to_center), direction.norm_squared());
        let scale = radius * speed_squared;
        let discriminant = radius * scale - moment.norm_squared();
        if discriminant < 0.0 {
            return None;
        }
        let (middle, half) =
            (direction.dot(&to_center), nalgebra::ComplexField::sqrt(discriminant));
        // The root nearer to the origin comes from the product of the two, since their difference
        // would cancel: its sign is then right however close the origin is to the surface.
        let outer = middle + half.copysign(middle);
        let power = to_center.norm_squared() - radius * radius;
        let (far, near) = (outer / speed_squared, if outer == 0.0 { 0.0 } else { power / outer });
        let (entry, exit) = (T::narrow(lesser(near, far)), T::narrow(greater(near, far)));
        Some(Self { entry, exit, moment, half, scale })
    }

    /// Works from the centre, since `ray.at(t)` has too few digits when the sphere is far away.
    #[inline(always)]
    fn normal(&self, ray: &Ray<T>, at_entry: bool) -> Vector3<T> {
        let direction = widen(&ray.direction);
        if self.scale == 0.0 {
            return narrow(-unit(direction).unwrap_or_default());
        }
        let along = if at_entry { -self.half } else { self.half };
        narrow((direction.cross(&self.moment) + direction * along) * self.scale.recip())
    }
}
