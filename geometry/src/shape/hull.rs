//! Convex hulls of points.

use alloc::vec::Vec;
use core::ops::RangeInclusive;

use nalgebra::{Matrix4, Point3};

use super::quickhull::quickhull;
use super::solid::impl_solid;
use crate::collide::{Convex, View, highest, impl_shape};
use crate::error::check_count;
use crate::hit::UvSource;
use crate::real::{Affine, Wide, narrow, widen_point};
use crate::{Aabb, Error, Hit, Mesh, Ray, Real, Side, Triangle};

/// The smallest convex solid that holds some points.
///
/// It may be flat, and is then hit from both sides. If it is a segment or a point, rays miss it as
/// they miss a collapsed [`Triangle`]. Queries take time in proportion to the number of vertices.
///
/// ```
/// use graver_geometry::{ConvexHull, Sphere};
///
/// let base = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]];
/// let pyramid = ConvexHull::new(base.into_iter().chain([[0.0, 2.0, 0.0], [0.0, 1.0, 0.0]]))?;
/// assert_eq!((pyramid.vertices().len(), pyramid.triangles().len()), (5, 6));
/// assert_eq!(pyramid.closest_points(&Sphere::new([0.0, 5.0, 0.0], 1.0)?).distance, 2.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull<T: Real = f32> {
    /// Each is exactly a point of `T`.
    vertices: Vec<Wide>,
    triangles: Vec<[u32; 3]>,
    bounds: Aabb<T>,
}

impl<T: Real> ConvexHull<T> {
    /// Makes the hull of `points`, exactly.
    ///
    /// # Errors
    /// If there are none or more than [`Mesh::LIMIT`], or a coordinate is not finite.
    pub fn new(points: impl IntoIterator<Item = impl Into<Point3<T>>>) -> Result<Self, Error> {
        let points: Vec<Point3<T>> = points.into_iter().map(Into::into).collect();
        check_count("points", points.len() as u64, Mesh::LIMIT)?;
        let bounds = Self::bounds_of(points.iter().copied())?;
        let (vertices, triangles) = quickhull(points.into_iter().map(widen_point).collect());
        Ok(Self { vertices, triangles, bounds })
    }

    fn bounds_of(points: impl Iterator<Item = Point3<T>>) -> Result<Aabb<T>, Error> {
        Aabb::from_points(points).map_err(|error| match error {
            Error::NotFinite { .. } => Error::NotFinite { what: "a point of the hull" },
            other => other,
        })
    }

    /// Returns a copy moved by an affine matrix. It keeps the triangles, so it is much quicker than
    /// making a new hull.
    ///
    /// # Errors
    /// If the matrix has perspective, or gives a coordinate that is not finite.
    pub fn transformed(&self, matrix: &Matrix4<T>) -> Result<Self, Error> {
        let affine = Affine::new(matrix)?;
        let moved = self.vertices.iter().map(|&vertex| narrow::<T>(affine.apply(vertex)).into());
        let bounds = Self::bounds_of(moved.clone())?;
        let mut triangles = self.triangles.clone();
        if affine.mirrors() {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(Self { vertices: moved.map(widen_point::<T>).collect(), triangles, bounds })
    }

    /// Returns the points that make the surface, in the order given. Some may lie within a flat
    /// face or along an edge.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Point3<T>> + Clone {
        self.vertices.iter().map(|&vertex| narrow(vertex).into())
    }

    /// Returns the surface as indices into [`vertices`](Self::vertices), counter-clockwise seen
    /// from outside. A flat hull has triangles for both sides.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Returns where `ray` first enters or leaves the hull. One that starts inside reports its
    /// exit. The test is watertight, as [`Triangle::intersect`] is.
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let hit = self.crossings(ray)?.into_iter().find(|hit| ray.reaches(hit.t))?;
        Some(Hit { uv_source: UvSource::Plane { anchor: self.bounds.center() }, ..hit })
    }

    /// Returns the part of the ray's range that lies in the hull.
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let [entry, exit] = self.crossings(ray)?;
        ray.clip(entry.t, exit.t)
    }

    /// Returns the smallest box round the hull.
    pub fn bounds(&self) -> Aabb<T> {
        self.bounds
    }

    /// Returns where the ray's line enters and leaves.
    fn crossings(&self, ray: &Ray<T>) -> Option<[Hit<T>; 2]> {
        let line = Ray { start: -T::INFINITE, end: T::INFINITE, ..*ray };
        let (mut entry, mut exit) = (None, None);
        for corners in &self.triangles {
            let vertices = corners.map(|corner| narrow(self.vertices[corner as usize]).into());
            if let Some(hit) = (Triangle { vertices }).intersect(&line) {
                if hit.side == Side::Front { &mut entry } else { &mut exit }.get_or_insert(hit);
            }
        }
        let (entry, exit) = (entry.or(exit)?, exit.or(entry)?);
        // Rounding may put the two sides of a thin hull out of order.
        Some([entry, Hit { t: exit.t.max(entry.t), ..exit }])
    }
}

impl<T: Real> Convex for ConvexHull<T> {
    fn support(&self, direction: Wide) -> Wide {
        highest(&self.vertices, direction)
    }

    fn for_each_vertex(&self, visit: &mut dyn FnMut(Wide)) {
        self.vertices.iter().copied().for_each(visit);
    }

    fn middle(&self) -> Wide {
        widen_point(self.bounds.center())
    }
}

impl_shape!(ConvexHull, |it| View::Convex(it));
impl_solid!(ConvexHull);
