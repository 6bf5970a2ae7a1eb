//! Capsules. A line meets one where it meets the cylinder between the ends, or a ball at either.

use core::ops::RangeInclusive;

use nalgebra::{ComplexField, Point3};

use super::chord::Chord;
use super::solid::impl_solid;
use crate::collide::{View, closest_on_segment, impl_shape};
use crate::hit::UvSource;
use crate::real::{Wide, check_finite, check_length, narrow, unit, widen, widen_point};
use crate::{Aabb, Error, Hit, Ray, Real, Side, Sphere};

/// The solid within a radius of a segment: a cylinder with round ends. With no length it is a
/// sphere, and with no radius a segment.
///
/// ```
/// use graver_geometry::{Capsule, Ray};
///
/// let player = Capsule::new([0.0, 0.5, 0.0], [0.0, 1.5, 0.0], 0.5)?;
/// let hit = player.intersect(&Ray::new([0.0, 1.0, 5.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.t, hit.normal.z, hit.uv()), (4.5, 1.0, [0.5, 0.5]));
/// assert_eq!(player.distance([0.0, 3.0, 0.0]), 1.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule<T: Real = f32> {
    pub(crate) ends: [Point3<T>; 2],
    pub(crate) radius: T,
}

impl<T: Real> Capsule<T> {
    /// Makes a capsule from the centres of its round ends.
    ///
    /// # Errors
    /// If a number is not finite, or the radius is negative.
    pub fn new(
        from: impl Into<Point3<T>>,
        to: impl Into<Point3<T>>,
        radius: T,
    ) -> Result<Self, Error> {
        let ends = [from.into(), to.into()];
        ends.iter().try_for_each(|end| check_finite("an end of the capsule", &end.coords))?;
        check_length("the capsule's radius", radius)?;
        Ok(Self { ends, radius })
    }

    /// Returns the centres of the round ends, in the order given.
    pub fn ends(&self) -> [Point3<T>; 2] {
        self.ends
    }

    /// Returns the radius.
    pub fn radius(&self) -> T {
        self.radius
    }

    /// Returns where `ray` first enters or leaves the capsule, by the same rules as
    /// [`Sphere::intersect`].
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let (wide, side) = ray.first_crossing(self.span(ray)?)?;
        let (ends @ [from, to], radius) = (self.wide_ends(), self.radius.widen());
        let direction = widen(&ray.direction);
        let (share, inward) = closest_on_segment(ends, widen_point(ray.origin) + direction * wide);
        let facing = if side == Side::Front { -direction } else { direction };
        let normal = unit(-inward).filter(|_| radius > 0.0).or_else(|| unit(facing))?;
        let axis = to - from;
        let uv_source =
            UvSource::Capsule { axis: narrow(axis), share: T::narrow(share), radius: self.radius };
        Some(Hit {
            t: T::narrow(wide) + T::zero(),
            point: narrow(from + axis * share + normal * radius).into(),
            normal: narrow(normal),
            side,
            uv_source,
            size: T::narrow(radius + axis.amax()),
        })
    }

    /// Returns the part of the ray's range that lies in the capsule.
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let [entry, exit] = self.span(ray)?;
        ray.clip(T::narrow(entry), T::narrow(exit))
    }

    /// Returns the smallest box round the capsule, to within rounding.
    pub fn bounds(&self) -> Aabb<T> {
        let [first, second] = self.ends.map(|center| Sphere { center, radius: self.radius });
        first.bounds().union(&second.bounds())
    }

    #[inline(always)]
    fn wide_ends(&self) -> [Wide; 2] {
        [widen_point(self.ends[0]), widen_point(self.ends[1])]
    }

    /// Returns when the ray's line enters and leaves.
    fn span(&self, ray: &Ray<T>) -> Option<[f64; 2]> {
        let (direction, radius) = (widen(&ray.direction), self.radius.widen());
        let ends = self.wide_ends().map(|end| end - widen_point(ray.origin));
        let in_balls = ends.into_iter().filter_map(|to_center| {
            let chord = Chord::new::<f64>(to_center, radius, direction)?;
            Some([chord.entry(), chord.exit().max(chord.entry())])
        });
        let parts = in_balls.chain(span_in_cylinder(ends, radius, direction));
        parts.reduce(|all, part| [all[0].min(part[0]), all[1].max(part[1])])
    }
}

impl_shape!(Capsule, |it| View::Capsule { ends: it.wide_ends(), radius: it.radius.widen() });
impl_solid!(Capsule);

/// For a line through the origin. One that is parallel to the axis is left to the balls.
fn span_in_cylinder([from, to]: [Wide; 2], radius: f64, direction: Wide) -> Option<[f64; 2]> {
    let (axis, across) = (to - from, direction.cross(&(to - from)));
    let (scale, miss) = (across.norm_squared(), across.dot(&from));
    let discriminant = radius * radius * scale - miss * miss;
    if scale == 0.0 || discriminant < 0.0 {
        return None;
    }
    let middle = from.cross(&axis).dot(&across);
    let half = ComplexField::sqrt(discriminant) * axis.norm();
    let (entry, exit) = ((middle - half) / scale, (middle + half) / scale);
    let (low, high, climb) = (axis.dot(&from), axis.dot(&to), axis.dot(&direction));
    if climb == 0.0 {
        return (low <= 0.0 && 0.0 <= high).then_some([entry, exit]);
    }
    let (low, high) = (low / climb, high / climb);
    let (entry, exit) = (entry.max(low.min(high)), exit.min(low.max(high)));
    (entry <= exit).then_some([entry, exit])
}
