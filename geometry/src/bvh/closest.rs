//! The point of a mesh that is nearest to a given point.

use fearless_simd::{f32x8, prelude::*};
use nalgebra::Point3;

use super::leaf::Leaf;
use crate::Bvh;
use crate::collide::closest_weights;
use crate::real::{is_finite, narrow, widen_point};
use crate::tree::eight::{cross, dot, minus, scaled};
use crate::tree::{ChildHits, LaneMask, MARGIN, dispatch};

/// The point of a mesh that is nearest to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshPoint {
    /// The point on the surface.
    pub point: Point3<f32>,
    /// How far it is from the other.
    pub distance: f32,
    /// The index in the mesh of a triangle that it lies on.
    pub triangle: u32,
    /// The weights of that triangle's three corners.
    pub barycentrics: [f32; 3],
}

type Accepts<'a> = Option<&'a mut dyn FnMut(&MeshPoint) -> bool>;

impl Bvh {
    /// Returns the nearest point on the surface, from inside or outside. There is none if the mesh
    /// is empty or `point` is not finite.
    pub fn closest_point(&self, point: impl Into<Point3<f32>>) -> Option<MeshPoint> {
        self.closest_to(point.into(), f32::INFINITY, None)
    }

    /// Returns the [`closest_point`](Self::closest_point) if it is within `radius`. A small radius
    /// makes the search much shorter.
    pub fn closest_point_within(
        &self,
        point: impl Into<Point3<f32>>,
        radius: f32,
    ) -> Option<MeshPoint> {
        self.closest_to(point.into(), radius, None)
    }

    /// Returns the nearest point within `radius`, among the triangles whose own nearest points
    /// `filter` accepts. They are offered in no particular order, and some more than once.
    ///
    /// ```
    /// use graver_geometry::{Aabb, Bvh};
    ///
    /// let mesh = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh;
    /// let faces_up = |triangle| mesh.triangle(triangle).unwrap().normal().unwrap().y > 0.5;
    /// let bvh = Bvh::new(&mesh);
    /// let ledge = bvh.closest_point_where([2.0, 0.0, 0.0], 5.0, |found| faces_up(found.triangle));
    /// assert_eq!(ledge.unwrap().point, [1.0, 1.0, 0.0].into());
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn closest_point_where(
        &self,
        point: impl Into<Point3<f32>>,
        radius: f32,
        mut filter: impl FnMut(&MeshPoint) -> bool,
    ) -> Option<MeshPoint> {
        self.closest_to(point.into(), radius, Some(&mut filter))
    }

    fn closest_to(
        &self,
        point: Point3<f32>,
        radius: f32,
        filter: Accepts<'_>,
    ) -> Option<MeshPoint> {
        if !(is_finite(&point.coords) && radius >= 0.0) {
            return None;
        }
        let mut search = Nearest { point, filter, radius, rank: (f64::INFINITY, 0), best: None };
        dispatch!(self.tree.level, simd => self.tree.walk_near(
            simd,
            point,
            radius,
            #[inline(always)]
            |child| self.prefetch(child),
            #[inline(always)]
            |leaf| {
                if let Some(leaf) = self.leaves.get(leaf) {
                    let mut near = least_distances(simd, leaf, point, search.radius);
                    while let Some(lane) = near.pop_nearest(search.radius) {
                        search.measure(leaf, lane);
                    }
                }
                search.radius
            },
        ));
        search.best
    }
}

struct Nearest<'a> {
    point: Point3<f32>,
    filter: Accepts<'a>,
    /// The best distance so far, or the caller's radius.
    radius: f32,
    /// The best squared distance and its triangle, so that the lowest index wins a tie.
    rank: (f64, u32),
    best: Option<MeshPoint>,
}

impl Nearest<'_> {
    #[inline(always)]
    fn measure(&mut self, leaf: &Leaf, lane: usize) {
        let (from, triangle) = (widen_point(self.point), leaf.triangles[lane]);
        let (weights, offset) = closest_weights(&leaf.shape(lane).wide(), from);
        let rank = (offset.norm_squared(), triangle);
        if rank < self.rank {
            let found = MeshPoint {
                point: narrow(from + offset).into(),
                distance: offset.norm() as f32,
                triangle,
                barycentrics: weights.map(|weight| weight as f32),
            };
            let is_near = found.distance <= self.radius;
            if is_near && self.filter.as_mut().is_none_or(|accepts| accepts(&found)) {
                (self.radius, self.rank, self.best) = (found.distance, rank, Some(found));
            }
        }
    }
}

/// Returns the triangles that may be within `radius`, with a close lower bound on each distance.
#[inline(always)]
fn least_distances<S: Simd>(simd: S, leaf: &Leaf, point: Point3<f32>, radius: f32) -> ChildHits {
    /// Its square is the least that `f32` holds to full precision.
    const SHORTEST: f32 = 1.1e-19;
    let corners @ [a, b, c] = leaf.corners(simd, point);
    let edges = [minus(b, a), minus(c, b), minus(a, c)];
    let normal = cross(edges[0], edges[1]);
    let normal = scaled(normal, 1.0 / (dot(normal, normal) + f32::MIN_POSITIVE).sqrt());
    let zero = f32x8::splat(simd, 0.0);
    let (mut to_edges, mut beyond, mut farthest) = (f32x8::splat(simd, f32::INFINITY), zero, zero);
    for (corner, edge) in corners.into_iter().zip(edges) {
        let behind = dot(corner, edge) / (dot(edge, edge) + f32::MIN_POSITIVE);
        let offset = minus(corner, scaled(edge, behind.max(-1.0).min(0.0)));
        to_edges = to_edges.min(dot(offset, offset));
        beyond = beyond.min(dot(cross(corner, edge), normal));
        farthest = farthest.max(dot(corner, corner));
    }
    // A sliver's normal is noise, but the nearest corner along any axis still gives a bound.
    let (a, b, c) = (dot(a, normal), dot(b, normal), dot(c, normal));
    let to_plane = a.min(b).min(c).max(-a.max(b).max(c));
    let distances = beyond.simd_lt(0.0).select(to_edges.sqrt(), to_plane);
    // If a square above has overflowed, so does this, and the triangle is left to the exact test.
    let margins = (farthest * 4.0).sqrt().mul_add(MARGIN, SHORTEST);
    let distances = distances - margins;
    let lanes = LaneMask(leaf.occupied(simd).0 & !distances.simd_gt(radius).to_bitmask() as u32);
    ChildHits { lanes, distances: distances.to_array() }
}
