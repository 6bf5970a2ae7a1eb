//! Single triangles.

use nalgebra::{Point3, Vector3};

use super::watertight::{Crossing, Shear, edge_areas, frame_axes, signs_differ};
use crate::hit::Chart;
use crate::real::{Wide, check_finite, narrow, unit, widen_point};
use crate::{Aabb, Error, Hit, Ray, Real};

/// A triangle with its edges. Its vertices run counter-clockwise seen from its front.
///
/// It may collapse to a segment or a point. Rays then miss it, but it still overlaps what it
/// touches, and distances to it are right.
///
/// ```
/// use graver_geometry::{Ray, Triangle};
///
/// let triangle = Triangle::new([0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0])?;
/// let hit = triangle.intersect(&Ray::new([1.0, 2.0, 3.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.t, hit.uv()), (3.0, [0.25, 0.5]));
/// assert_eq!(triangle.closest_point([4.0, 4.0, 1.0]), [2.0, 2.0, 0.0].into());
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle<T: Real = f32> {
    pub(crate) vertices: [Point3<T>; 3],
}

impl<T: Real> Triangle<T> {
    /// Makes a triangle.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn new(
        a: impl Into<Point3<T>>,
        b: impl Into<Point3<T>>,
        c: impl Into<Point3<T>>,
    ) -> Result<Self, Error> {
        let vertices = [a.into(), b.into(), c.into()];
        vertices
            .iter()
            .try_for_each(|vertex| check_finite("a triangle's vertex", &vertex.coords))?;
        Ok(Self { vertices })
    }

    /// Returns the vertices, in the order given.
    pub fn vertices(&self) -> [Point3<T>; 3] {
        self.vertices
    }

    /// Returns the unit normal, which a triangle of no area lacks.
    pub fn normal(&self) -> Option<Vector3<T>> {
        unit(self.doubled_area()).map(narrow)
    }

    /// Returns the area.
    pub fn area(&self) -> T {
        T::narrow(self.doubled_area().norm() / 2.0)
    }

    #[inline(always)]
    pub(crate) fn wide(&self) -> [Wide; 3] {
        let [a, b, c] = self.vertices;
        [widen_point(a), widen_point(b), widen_point(c)]
    }

    /// Returns the normal whose length is twice the area.
    #[inline(always)]
    pub(crate) fn doubled_area(&self) -> Wide {
        let [a, b, c] = self.wide();
        (b - a).cross(&(c - a))
    }

    /// Returns where `ray` crosses the triangle, from either side.
    ///
    /// Edges and vertices count, and the test is watertight: a ray cannot pass between triangles
    /// that share an edge or a vertex. A ray that starts on the triangle hits at once, and one that
    /// lies in its plane misses. Where rounding lets a ray hit a collapsed triangle, which seals the
    /// gap between its neighbours, the normal faces along the ray.
    #[inline]
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let axes @ [x, y, z] = frame_axes(&ray.direction);
        let shear = Shear::new(ray, axes);
        let apply = |vertex: &Point3<T>| shear.apply([vertex[x], vertex[y], vertex[z]]);
        let [a, b, c] = &self.vertices;
        let sheared = [apply(a), apply(b), apply(c)];
        if signs_differ(edge_areas(&sheared)) {
            return None;
        }
        let crossing = Crossing::new(&sheared, shear.direction[2])?;
        if !ray.reaches(crossing.t) {
            return None;
        }
        let ([_, u, v], side) = (crossing.barycentrics(), crossing.side());
        let across = self.doubled_area();
        let length = across.norm();
        let normal = if length > 0.0 { across * length.recip() } else { facing(ray, side) };
        let (point, chart) = (a + (b - a) * u + (c - a) * v, Chart::Known([u, v]));
        Some(Hit { t: crossing.t, point, normal: narrow(normal), side, chart })
    }

    /// Whether `point` lies exactly on the triangle. For a tolerance, use
    /// [`distance`](Self::distance).
    pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
        let point = point.into();
        self.bounds().contains(point) && self.overlaps(&Aabb::at(point))
    }

    /// Returns the nearest point on the triangle.
    pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Point3<T> {
        let point = widen_point(point);
        narrow(point + closest_weights(&self.wide(), point).1).into()
    }

    /// Returns how far `point` is from the triangle.
    pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
        T::narrow(closest_weights(&self.wide(), widen_point(point)).1.norm())
    }

    /// Returns the smallest box round the triangle.
    #[inline]
    pub fn bounds(&self) -> Aabb<T> {
        let [a, b, c] = self.vertices;
        Aabb::at(a).union(&Aabb::at(b)).union(&Aabb::at(c))
    }
}

#[cold]
fn facing<T: Real>(ray: &Ray<T>, side: crate::Side) -> Wide {
    let forward = unit(widen_point(ray.direction)).unwrap_or_default();
    if side == crate::Side::Front { -forward } else { forward }
}

/// Returns the barycentric weights of the triangle's nearest point, and the way there from `point`.
pub(crate) fn closest_weights(vertices: &[Wide; 3], point: Wide) -> ([f64; 3], Wide) {
    let [a, b, c] = *vertices;
    let (edges, offsets) = ([b - a, c - b, a - c], [a - point, b - point, c - point]);
    let normal = edges[0].cross(&edges[1]);
    let areas = [1, 2, 0].map(|edge| offsets[edge].cross(&edges[edge]).dot(&normal));
    let total = areas[0] + areas[1] + areas[2];
    if total > 0.0 && areas.iter().all(|&area| area >= 0.0) {
        let way = normal * (normal.dot(&offsets[0]) / normal.norm_squared());
        return (areas.map(|area| area / total), way);
    }
    let on_edge = |edge: usize| {
        let (ahead, length) = (-offsets[edge].dot(&edges[edge]), edges[edge].norm_squared());
        let share = if ahead > 0.0 { (ahead / length).min(1.0) } else { 0.0 };
        let mut weights = [0.0; 3];
        (weights[edge], weights[(edge + 1) % 3]) = (1.0 - share, share);
        (weights, offsets[edge] + edges[edge] * share)
    };
    let nearer = |a: ([f64; 3], Wide), b: ([f64; 3], Wide)| {
        if b.1.norm_squared() < a.1.norm_squared() { b } else { a }
    };
    nearer(nearer(on_edge(0), on_edge(1)), on_edge(2))
}
