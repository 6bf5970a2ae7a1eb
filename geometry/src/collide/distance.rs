//! The closest points of two shapes.

use nalgebra::Point3;

use super::closest::{closest_between_segments, closest_on_segment, closest_weights};
use super::gjk;
use super::simplex::{Difference, TOUCHING};
use super::view::View;
use crate::Real;
use crate::real::{Wide, greater, is_finite, largest, narrow};

/// The shortest way between two shapes.
///
/// ```
/// use graver_geometry::{Aabb, Capsule};
///
/// let post = Capsule::new([4.0, 0.0, 0.0], [9.0, 5.0, 0.0], 1.0)?;
/// let gap = post.closest_points(&Aabb::cube([0.0; 3], 2.0)?);
/// assert_eq!((gap.distance, gap.point.x, gap.other_point.x), (2.0, 3.0, 1.0));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoints<T: Real = f32> {
    /// How far apart they are. If they overlap it is zero, and both points are one that they share.
    pub distance: T,
    /// The point of the first shape.
    pub point: Point3<T>,
    /// The point of the other shape.
    pub other_point: Point3<T>,
}

impl ClosestPoints<f64> {
    pub(crate) fn narrow<T: Real>(self) -> ClosestPoints<T> {
        ClosestPoints {
            distance: T::narrow(self.distance),
            point: narrow(self.point.coords).into(),
            other_point: narrow(self.other_point.coords).into(),
        }
    }
}

/// The shortest way between two cores.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// From the second core to the first.
    pub offset: Wide,
    pub on_second: Wide,
    /// How much of the offset may be rounding.
    pub tolerance: f64,
}

impl Gap {
    #[inline(always)]
    fn new(on_second: Wide, offset: Wide, magnitude: f64) -> Self {
        Self { offset, on_second, tolerance: TOUCHING * greater(magnitude, largest(&on_second)) }
    }

    #[inline(always)]
    fn swapped(self) -> Self {
        Self { offset: -self.offset, on_second: self.on_second + self.offset, ..self }
    }
}

/// Returns the closest points. It may give up on shapes that are more than `reach` apart.
pub(crate) fn closest_points(
    first: &View<'_>,
    second: &View<'_>,
    reach: f64,
) -> Option<ClosestPoints<f64>> {
    let radii @ [ours, theirs] = [first.radius(), second.radius()];
    let radius = radii[0] + radii[1];
    let Gap { offset, on_second, tolerance } = gap(first, second, reach + radius)?;
    let length = offset.norm();
    if length <= radius + tolerance {
        let point = (on_second + offset * if radius > 0.0 { theirs / radius } else { 0.0 }).into();
        return Some(ClosestPoints { distance: 0.0, point, other_point: point });
    }
    Some(ClosestPoints {
        distance: length - radius,
        point: (on_second + offset - offset * (ours / length)).into(),
        other_point: (on_second + offset * (theirs / length)).into(),
    })
}

/// Returns the distance from `point` to a shape, and the shape's nearest point: `point` itself if
/// that is inside.
pub(crate) fn closest_to_point(shape: &View<'_>, point: Wide) -> (f64, Wide) {
    if !is_finite(&point) {
        return (point.norm(), point);
    }
    match closest_points(&View::point(point), shape, f64::INFINITY) {
        Some(found) if found.distance != 0.0 => (found.distance, found.other_point.coords),
        _ => (0.0, point),
    }
}

/// Whether two shapes touch, to within rounding.
pub(super) fn touches(first: &View<'_>, second: &View<'_>) -> bool {
    let radius = first.radius() + second.radius();
    gap(first, second, radius).is_some_and(|gap| gap.offset.norm() <= radius + gap.tolerance)
}

#[inline(always)]
fn gap(first: &View<'_>, second: &View<'_>, reach: f64) -> Option<Gap> {
    closed_form_gap(first, second).or_else(|| searched_gap(first, second, reach))
}

fn searched_gap(first: &View<'_>, second: &View<'_>, reach: f64) -> Option<Gap> {
    let mut difference = Difference::new(first, second);
    let (offset, simplex) = gjk::nearest(&mut difference, reach)?;
    Some(Gap { offset, on_second: simplex.on_second(), tolerance: difference.tolerance() })
}

/// Returns the gap for the pairs that have a closed form.
#[inline]
pub(super) fn closed_form_gap(first: &View<'_>, second: &View<'_>) -> Option<Gap> {
    match (first, second) {
        (_, &View::Plane { point, across }) => Some(gap_to_plane(first, point, across)),
        (&View::Plane { point, across }, _) => Some(gap_to_plane(second, point, across).swapped()),
        (&View::Sphere { center, radius }, _) => gap_from_point(center, radius, second),
        (_, &View::Sphere { center, radius }) => {
            gap_from_point(center, radius, first).map(Gap::swapped)
        }
        (View::Capsule { ends: ours, .. }, View::Capsule { ends: theirs, .. }) => {
            let (on_second, offset) = closest_between_segments(*ours, *theirs);
            let magnitude = greater(magnitude(ours), magnitude(theirs));
            Some(Gap::new(on_second, offset, magnitude + first.radius() + second.radius()))
        }
        (View::Aabb { min, max }, View::Aabb { min: low, max: high }) => {
            let on_second = min.sup(low).inf(high);
            Some(Gap::new(on_second, on_second.sup(min).inf(max) - on_second, 0.0))
        }
        _ => None,
    }
}

#[inline(always)]
fn gap_from_point(point: Wide, radius: f64, shape: &View<'_>) -> Option<Gap> {
    let (back, magnitude) = match shape {
        View::Sphere { center, .. } => (center - point, 0.0),
        View::Aabb { min, max } => (point.sup(min).inf(max) - point, 0.0),
        View::Triangle(vertices) => (closest_weights(vertices, point).1, magnitude(vertices)),
        View::Capsule { ends, .. } => (closest_on_segment(*ends, point).1, magnitude(ends)),
        View::Convex(shape) => {
            let closest = shape.closest(point)?;
            (closest - point, magnitude(&[shape.middle(), closest - shape.middle()]))
        }
        View::Plane { .. } => return None,
    };
    Some(Gap::new(point + back, -back, magnitude + radius + shape.radius()))
}

fn gap_to_plane(shape: &View<'_>, point: Wide, across: Wide) -> Gap {
    let height = |at: Wide| across.dot(&(at - point));
    let (low, high) = (shape.support(-across), shape.support(across));
    let (nearest, height) = match *shape {
        View::Plane { across: other, .. } if other.cross(&across) != Wide::zeros() => {
            let uphill = other.cross(&across).cross(&other);
            (low - uphill * (height(low) / across.dot(&uphill)), 0.0)
        }
        _ if height(low) >= 0.0 => (low, height(low)),
        _ if height(high) <= 0.0 => (high, height(high)),
        _ => (low + (high - low) * (height(low) / (height(low) - height(high))), 0.0),
    };
    let offset = across * (height / across.norm_squared());
    Gap::new(nearest - offset, offset, shape.radius())
}

#[inline(always)]
fn magnitude(points: &[Wide]) -> f64 {
    points.iter().map(largest).fold(0.0, greater)
}
