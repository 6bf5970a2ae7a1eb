//! Generalised winding numbers (Jacobson, Kavan and Sorkine-Hornung, 2013).

use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::PI;
use core::fmt;

use nalgebra::{Point3, RealField};

use super::leaf::Leaf;
use super::multipole::{Clusters, Moments};
use crate::real::{Wide, is_finite, widen_point};
use crate::tree::{LaneMask, NodeRef, Order, StackStorage, WIDTH, best_level, dispatch};
use crate::{Bvh, Mesh};

/// The inside of a mesh that may have holes, cracks, or parts that run into each other.
///
/// ```
/// use graver_geometry::{Aabb, Mesh, Solid};
///
/// // A box with no lid.
/// let (positions, mut triangles) = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh.into_parts();
/// triangles.drain(4..6);
/// let bucket = Solid::new(&Mesh::new(positions, triangles)?);
/// assert!((bucket.winding_number([0.0; 3]) - 5.0 / 6.0).abs() < 0.01);
/// assert_eq!(bucket.signed_distance([0.0, -0.75, 0.0]), -0.25);
/// assert_eq!(bucket.signed_distance([3.0, 0.0, 0.0]), 2.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone)]
pub struct Solid {
    bvh: Bvh,
    /// One for each node.
    clusters: Vec<Clusters>,
}

impl Solid {
    /// Builds a [`Bvh`] of the mesh, and sums the triangles under each of its nodes. Neighbouring
    /// triangles must be wound alike.
    pub fn new(mesh: &Mesh) -> Self {
        // A split triangle would be counted once for each piece.
        let bvh = Bvh::without_splits(mesh, best_level());
        let nodes = &bvh.tree.nodes;
        let mut clusters = vec![Clusters::default(); nodes.len()];
        let mut sums = vec![Moments::default(); nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            let mut parts = [Moments::default(); WIDTH];
            for (lane, child) in node.children().enumerate() {
                let leaf = child.is_leaf().then(|| &bvh.leaves[child.index()]);
                parts[lane] = leaf.map_or_else(|| sums[child.index()], Moments::of_leaf);
                clusters[index].set(lane, &parts[lane]);
            }
            sums[index] = Moments::sum(&parts[..node.children().count()]);
        }
        Self { bvh, clusters }
    }

    /// Returns the tree, for every other query.
    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }

    /// Returns how many times the surface wraps round `point`, to within about 0.02.
    ///
    /// It is 1 inside a closed shell, 2 inside two, −1 inside one that faces inward, and 0 outside.
    /// Across a hole it changes smoothly. Long thin triangles slow it down. It is 0 for a point that is not finite.
    pub fn winding_number(&self, point: impl Into<Point3<f32>>) -> f32 {
        let point = point.into();
        if is_finite(&point.coords) { (self.solid_angle(point) / (4.0 * PI)) as f32 } else { 0.0 }
    }

    /// Whether `point` is on the surface, or its winding number is at least ½ either way.
    pub fn contains(&self, point: impl Into<Point3<f32>>) -> bool {
        let point = point.into();
        self.is_wrapped(point) || self.bvh.closest_point_within(point, 0.0).is_some()
    }

    /// Returns the distance from `point` to the nearest triangle, negated if it is inside. Triangles
    /// that are buried in the solid count too. It is infinite if the mesh is empty, or the point is
    /// not finite.
    pub fn signed_distance(&self, point: impl Into<Point3<f32>>) -> f32 {
        let point = point.into();
        let distance = self.bvh.closest_point(point).map_or(f32::INFINITY, |found| found.distance);
        if distance > 0.0 && self.is_wrapped(point) { -distance } else { distance }
    }

    fn is_wrapped(&self, point: Point3<f32>) -> bool {
        self.winding_number(point).abs() >= 0.5
    }

    fn solid_angle(&self, point: Point3<f32>) -> f64 {
        let (tree, mut storage, mut sum) = (&self.bvh.tree, StackStorage::new(), 0.0);
        let mut stack = storage.stack(tree.depth, Order::Unsorted);
        let mut next = Some(NodeRef::ROOT);
        dispatch!(tree.level, simd => while let Some(at) = next {
            if at.is_leaf() {
                sum += leaf_solid_angle(&self.bvh.leaves[at.index()], widen_point(point));
            } else {
                let node = &tree.nodes[at.index()];
                let (far, angles) = self.clusters[at.index()].solid_angles(simd, point);
                let occupied = node.occupied(simd).0;
                LaneMask(occupied & far.0).for_each(|lane| sum += f64::from(angles[lane]));
                let near = LaneMask(occupied & !far.0).map(|lane| node.children[lane]);
                stack.push_all(near, |_| ());
            }
            next = stack.pop();
        });
        sum
    }
}

impl fmt::Debug for Solid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solid").field("bvh", &self.bvh).finish_non_exhaustive()
    }
}

/// By the formula of Van Oosterom and Strackee (1983).
fn leaf_solid_angle(leaf: &Leaf, point: Wide) -> f64 {
    let angles = leaf.shapes().map(|(_, triangle)| {
        let [a, b, c] = triangle.wide();
        let (a, b, c) = (a - point, b - point, c - point);
        let (la, lb, lc) = (a.norm(), b.norm(), c.norm());
        let cosine = la * lb * lc + a.dot(&b) * lc + b.dot(&c) * la + c.dot(&a) * lb;
        2.0 * RealField::atan2(a.dot(&b.cross(&c)), cosine)
    });
    angles.sum()
}
