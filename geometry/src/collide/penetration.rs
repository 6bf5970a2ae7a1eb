//! How deep two shapes overlap, and the way out.

use nalgebra::{Point3, Vector3};

use super::distance::{Gap, closed_form_gap, touches};
use super::epa::{self, Exit};
use super::gjk;
use super::simplex::{Difference, TOUCHING};
use super::view::View;
use crate::Real;
use crate::real::{Wide, greater, narrow};

/// The contact between two shapes that overlap. Moving the first by `normal * depth` leaves them
/// just touching, and no shorter move does.
///
/// ```
/// use graver_geometry::{Aabb, Sphere};
///
/// let floor = Aabb::new([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])?;
/// let contact = Sphere::new([0.0, 0.75, 0.0], 1.0)?.penetration(&floor).unwrap();
/// assert_eq!((contact.depth, contact.normal.y), (0.25, 1.0));
/// assert_eq!((contact.point.y, contact.other_point.y), (-0.25, 0.0));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration<T: Real = f32> {
    /// Zero if they only touch, and infinite for two planes that cross.
    pub depth: T,
    /// The unit vector that points out of the other shape.
    pub normal: Vector3<T>,
    /// The point of the first shape that is deepest in the other.
    pub point: Point3<T>,
    /// The point on the other shape's surface that the move takes it to.
    pub other_point: Point3<T>,
}

impl Penetration<f64> {
    #[inline(always)]
    fn new(depth: f64, normal: Wide, other_point: Wide) -> Self {
        let point = if depth.is_finite() { other_point - normal * depth } else { other_point };
        Self { depth, normal, point: point.into(), other_point: other_point.into() }
    }

    fn swapped(self) -> Self {
        Self { normal: -self.normal, point: self.other_point, other_point: self.point, ..self }
    }

    #[inline]
    pub(crate) fn narrow<T: Real>(self) -> Penetration<T> {
        Penetration {
            depth: T::narrow(self.depth),
            normal: narrow(self.normal),
            point: narrow(self.point.coords).into(),
            other_point: narrow(self.other_point.coords).into(),
        }
    }
}

/// Where the shapes leave the normal open, as two spheres about one centre do, it is as near to
/// `preferred` as it can be.
pub(crate) fn penetration(
    first: &View<'_>,
    second: &View<'_>,
    preferred: Wide,
) -> Option<Penetration<f64>> {
    match (first, second) {
        (_, &View::Plane { point, across }) => into_plane(first, point, across),
        (&View::Plane { point, across }, _) => {
            into_plane(second, point, across).map(Penetration::swapped)
        }
        (View::Aabb { min, max }, View::Aabb { min: low, max: high }) => {
            between_boxes([min, max], [low, high])
        }
        _ => match closed_form_gap(first, second) {
            Some(gap) if gap.offset.norm() > gap.tolerance => across_gap(first, second, gap),
            _ => searched(first, second, preferred),
        },
    }
}

/// Whether all of `inner` lies in `outer`, to within rounding.
pub(crate) fn encloses(outer: &View<'_>, inner: &View<'_>) -> bool {
    let (radius, mut all) = (inner.radius(), !inner.is_plane());
    let tolerance = TOUCHING * greater(outer.magnitude(), inner.magnitude());
    inner.for_each_vertex(|vertex| {
        let vertex = View::point(vertex);
        let is_deep = |found: Penetration<f64>| found.depth >= radius - tolerance;
        all = all
            && touches(&vertex, outer)
            && (radius == 0.0 || penetration(&vertex, outer, Wide::y()).is_some_and(is_deep));
    });
    all
}

/// For shapes whose cores are apart.
#[inline(always)]
fn across_gap(first: &View<'_>, second: &View<'_>, gap: Gap) -> Option<Penetration<f64>> {
    let length = gap.offset.norm();
    let depth = first.radius() + second.radius() - length;
    (depth >= -gap.tolerance).then(|| {
        let normal = gap.offset / length;
        Penetration::new(greater(depth, 0.0), normal, gap.on_second + normal * second.radius())
    })
}

fn searched(first: &View<'_>, second: &View<'_>, preferred: Wide) -> Option<Penetration<f64>> {
    let (mut difference, radius) =
        (Difference::new(first, second), first.radius() + second.radius());
    let (offset, simplex) = gjk::nearest(&mut difference, radius)?;
    if offset != Wide::zeros() {
        let gap = Gap { offset, on_second: simplex.on_second(), tolerance: difference.tolerance() };
        return across_gap(first, second, gap);
    }
    let Exit { depth, normal, on_second } = epa::exit(&mut difference, &simplex, preferred);
    Some(Penetration::new(depth + radius, normal, on_second + normal * second.radius()))
}

fn into_plane(shape: &View<'_>, point: Wide, across: Wide) -> Option<Penetration<f64>> {
    let [low, high] = shape.extent(point, across);
    if low > 0.0 || high < 0.0 {
        return None;
    }
    let (depth, outward) = if -low <= high { (0.0 - low, across) } else { (high, -across) };
    let deepest = View::point(shape.support(-outward));
    let nearest = if shape.is_plane() { shape } else { &deepest };
    let on_plane = closed_form_gap(nearest, &View::Plane { point, across })?.on_second;
    Some(Penetration::new(depth / across.norm(), outward.normalize(), on_plane))
}

fn between_boxes([min, max]: [&Wide; 2], [low, high]: [&Wide; 2]) -> Option<Penetration<f64>> {
    let (upward, downward) = (high - min, max - low);
    let (axis, depth) = upward.inf(&downward).argmin();
    (depth >= 0.0).then(|| {
        let (sign, face) = if upward[axis] == depth { (1.0, high) } else { (-1.0, low) };
        let mut on_face = (min.sup(low) + max.inf(high)) * 0.5;
        on_face[axis] = face[axis];
        Penetration::new(depth, Wide::ith(axis, sign), on_face)
    })
}
