//! The first contact of a shape that moves in a straight line.

use nalgebra::{Point3, Vector3};

use super::gjk::{self, Arrival};
use super::penetration::penetration;
use super::simplex::Difference;
use super::view::{Shape, View, Viewed};
use crate::real::{Wide, is_finite, narrow, unit};
use crate::shape::chord::Chord;
use crate::{Real, Side};

/// Where a moving shape first touches an obstacle.
///
/// ```
/// use graver_geometry::{Sphere, Triangle};
///
/// let floor = Triangle::new([-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0])?;
/// let landing = Sphere::new([0.0, 5.0, 0.0], 1.0)?.sweep([0.0, -2.0, 0.0], &floor).unwrap();
/// assert_eq!((landing.t, landing.point.y, landing.normal.y), (2.0, 0.0, 1.0));
///
/// // A ball that rests on the floor touches it, but is free to roll and to jump.
/// let ball = Sphere::new([0.0, 1.0, 0.0], 1.0)?;
/// assert_eq!(ball.sweep([1.0, 0.0, 0.0], &floor).unwrap().t, 0.0);
/// assert_eq!(ball.impact([1.0, 0.0, 0.0], &floor), None);
/// assert_eq!(ball.impact([1.0, 1.0, 0.0], &floor), None);
/// assert_eq!(ball.impact([1.0, -1.0, 0.0], &floor).unwrap().t, 0.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<T: Real = f32> {
    /// When, in multiples of the velocity. It is 0 if they overlap from the start.
    pub t: T,
    /// The point on the obstacle's surface that is touched, or that is the nearest way out of it.
    pub point: Point3<T>,
    /// The obstacle's unit normal there, on the side of the moving shape.
    pub normal: Vector3<T>,
}

impl Contact<f64> {
    /// A contact that is too late for `T` does not count.
    #[inline(always)]
    pub(crate) fn narrow<T: Real>(self) -> Option<Contact<T>> {
        let t = Some(T::narrow(self.t)).filter(T::is_finite)?;
        Some(Contact { t, point: narrow(self.point.coords).into(), normal: narrow(self.normal) })
    }
}

/// What a shape can be swept against, which is any [`Shape`]. It cannot be implemented elsewhere,
/// and never needs importing.
pub trait Obstacle<T: Real = f32>: Viewed {}

impl<T: Real, S: Shape<T> + ?Sized> Obstacle<T> for S {}

#[inline(always)]
pub(crate) fn sweep(
    moving: &View<'_>,
    velocity: Wide,
    obstacle: &View<'_>,
) -> Option<Contact<f64>> {
    first_contact(moving, Some(velocity).filter(is_finite)?, obstacle, f64::INFINITY)
}

/// Returns the first contact. It may give up on one that is later than `limit`.
#[inline(always)]
pub(crate) fn first_contact(
    moving: &View<'_>,
    velocity: Wide,
    obstacle: &View<'_>,
    limit: f64,
) -> Option<Contact<f64>> {
    let radius = moving.radius() + obstacle.radius();
    let Arrival { t, normal, on_second } = match (moving, obstacle) {
        (_, &View::Plane { point, across }) => arrival_at_plane(moving, velocity, point, across)?,
        (&View::Plane { point, across }, _) => {
            let Arrival { t, normal, .. } = arrival_at_plane(obstacle, -velocity, point, across)?;
            Arrival { t, normal: -normal, on_second: obstacle.support(-normal) }
        }
        (&View::Sphere { center: from, .. }, &View::Sphere { center, .. }) => {
            arrival_at_sphere(from, velocity, center, radius)?
        }
        _ => gjk::cast(&mut Difference::new(moving, obstacle), radius, velocity, limit)?,
    };
    if t == 0.0 {
        return Some(contact_at_start(moving, velocity, obstacle, on_second));
    }
    Some(Contact { t, point: (on_second + normal * obstacle.radius()).into(), normal })
}

/// `near` is the point to report if rounding has the two searches disagree.
fn contact_at_start(
    moving: &View<'_>,
    velocity: Wide,
    obstacle: &View<'_>,
    near: Wide,
) -> Contact<f64> {
    let backward = unit(-velocity).unwrap_or_else(Wide::y);
    let found = penetration(moving, obstacle, backward);
    let (point, normal) = found.map_or((near.into(), backward), |it| (it.other_point, it.normal));
    Contact { t: 0.0, point, normal }
}

#[inline(always)]
fn arrival_at_plane(
    shape: &View<'_>,
    velocity: Wide,
    point: Wide,
    across: Wide,
) -> Option<Arrival> {
    let [low, high] = shape.extent(point, across);
    let (gap, outward) = if high < 0.0 { (-high, -across) } else { (low, across) };
    let closing = -outward.dot(&velocity);
    let t = if gap <= 0.0 { 0.0 } else { (closing > 0.0).then(|| gap / closing)? };
    let nearest = shape.support(-outward) + velocity * t;
    let on_second = nearest - across * (across.dot(&(nearest - point)) / across.norm_squared());
    Some(Arrival { t, normal: outward.normalize(), on_second })
}

#[inline(always)]
fn arrival_at_sphere(from: Wide, velocity: Wide, center: Wide, radius: f64) -> Option<Arrival> {
    if (center - from).norm_squared() <= radius * radius {
        return Some(Arrival { t: 0.0, normal: Wide::zeros(), on_second: center });
    }
    let chord = Chord::new::<f64>(center - from, radius, velocity)?;
    let t = Some(chord.entry()).filter(|&t| t >= 0.0)?;
    Some(Arrival { t, normal: chord.normal(t, Side::Front), on_second: center })
}
