//! Single triangles.

use nalgebra::{Point3, Vector3};

use super::watertight::{Crossing, Shear, edge_areas, frame_axes, signs_differ};
use crate::collide::{View, closest_weights, impl_shape};
use crate::hit::UvSource;
use crate::real::{Wide, check_finite, largest, narrow, unit, widen_point};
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
        let cross = self.doubled_area();
        let length = cross.norm();
        let normal = if length > 0.0 { cross * length.recip() } else { facing(ray, side) };
        let (point, uv_source) = (a + (b - a) * u + (c - a) * v, UvSource::Known([u, v]));
        let size = largest(&(b - a)) + largest(&(c - a));
        Some(Hit { t: crossing.t, point, normal: narrow(normal), side, uv_source, size })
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

impl_shape!(Triangle, |it| View::Triangle(it.wide()));

#[cold]
fn facing<T: Real>(ray: &Ray<T>, side: crate::Side) -> Wide {
    let forward = unit(widen_point(ray.direction)).unwrap_or_default();
    if side == crate::Side::Front { -forward } else { forward }
}
