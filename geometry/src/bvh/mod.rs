//! The bounding volume hierarchy over a mesh's triangles.

mod beam;
mod build;
mod closest;
mod collector;
mod collide;
mod collider;
mod filter;
mod group;
mod inside;
mod instance;
mod instance_tree;
mod leaf;
mod multipole;
mod overlap;
mod packet;
mod pairs;
mod piece;
mod placed;
mod presplit;
mod rays;
mod search;
mod single;
mod solid;
mod support;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::fmt;

pub use closest::MeshPoint;
pub use collider::Collider;
pub use instance::Instance;
pub use instance_tree::InstanceTree;
use leaf::Leaf;
use presplit::SplitTriangles;
pub use solid::Solid;

use crate::error::check_same_count;
use crate::tree::{Tree, WIDTH, best_level};
use crate::{Aabb, Error, Mesh, parallel};

/// A bounding volume hierarchy that answers ray, distance and collision queries on a [`Mesh`].
///
/// It is watertight: no ray passes between triangles that meet at equal positions. A hit is the one
/// that [`Triangle::intersect`](crate::Triangle::intersect) finds, bit for bit, on any processor
/// and whether the ray is cast alone or in a batch.
///
/// It keeps its own copy of the triangles, so the mesh may be dropped. Queries take `&self` and run
/// on the calling thread: share one tree among as many as you like.
///
/// ```
/// use graver_geometry::{Aabb, Bvh, Ray};
///
/// let mesh = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh;
/// let bvh = Bvh::new(&mesh);
/// let ray = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?;
/// let hit = bvh.closest_hit(&ray).unwrap();
/// assert_eq!(ray.at(hit.t), [0.0, 0.0, 1.0].into());
/// assert_eq!(mesh.triangle(hit.triangle).unwrap().normal(), Some([0.0, 0.0, 1.0].into()));
/// assert_eq!(bvh.crossings(&ray).len(), 2);
/// assert!(bvh.contains([0.5, 0.5, 0.5]));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone)]
pub struct Bvh {
    tree: Tree,
    leaves: Vec<Leaf>,
    triangles: usize,
    split_triangles: SplitTriangles,
}

impl Bvh {
    /// Builds the tree. With the `parallel` feature it uses the current rayon pool, and is the same
    /// for any number of threads. An empty mesh gives a tree that every query misses.
    pub fn new(mesh: &Mesh) -> Self {
        Self::at_level(mesh, best_level())
    }

    /// Follows a mesh whose vertices have moved, keeping the tree's structure. Answers stay right
    /// however far they go, but queries slow down as neighbours drift apart.
    ///
    /// A new tree may give long slanting triangles several boxes each. The first call then builds
    /// it again with one each, and takes as long as [`new`](Self::new).
    ///
    /// # Errors
    /// If the number of triangles has changed. The tree is then left as it was.
    pub fn refit(&mut self, mesh: &Mesh) -> Result<(), Error> {
        check_same_count(self.triangles, mesh.triangles().len())?;
        if !self.split_triangles.is_empty() {
            // Each piece would get the box of its whole triangle, which makes queries far slower.
            *self = Self::without_splits(mesh, self.tree.level);
            return Ok(());
        }
        let chunks = self.leaves.chunks_mut(parallel::CHUNK / WIDTH).collect();
        let extents = parallel::map(self.triangles, chunks, |leaves: &mut [Leaf]| {
            let refit = |leaf: &mut Leaf| {
                *leaf = Leaf::new(mesh, leaf.shapes().map(|(index, _)| index));
                leaf.extent()
            };
            leaves.iter_mut().map(refit).collect::<Vec<_>>()
        });
        self.tree.fit(&extents.concat());
        Ok(())
    }

    /// Returns the smallest box round the triangles, if there are any.
    pub fn bounds(&self) -> Option<Aabb> {
        self.tree.bounds
    }

    /// Returns how many bytes of heap the tree holds, its copy of the triangles included.
    pub fn memory(&self) -> usize {
        self.tree.memory()
            + self.leaves.capacity() * size_of::<Leaf>()
            + self.split_triangles.memory()
    }
}

impl fmt::Debug for Bvh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Bvh")
            .field("triangles", &self.triangles)
            .field("bounds", &self.tree.bounds)
            .finish_non_exhaustive()
    }
}
