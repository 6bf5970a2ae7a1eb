//! What a mesh can collide with, and how each kind is searched.

use core::borrow::Borrow;

use super::pairs::search_pairs;
use super::search::{Reach, Verdict};
use super::support::MeshHull;
use crate::collide::View;
use crate::transform::Transform;
use crate::{Bvh, Instance, Shape};

/// Any [`Shape`], or an [`Instance`] of a mesh: what a [`Bvh`] can collide with. It cannot be
/// implemented elsewhere, and never needs importing.
pub trait Collider: Collides<Self::Triangles> {
    /// What a query names with its answer. For a shape it is a `u32`, the index of the mesh's
    /// triangle. For an instance it is `[u32; 2]`: that, and then the index of the instance's.
    type Triangles: Copy + Ord;
}

impl<S: Shape + ?Sized> Collider for S {
    type Triangles = u32;
}

impl<M: Borrow<Bvh>> Collider for Instance<M> {
    type Triangles = [u32; 2];
}

/// Is given some triangles, a convex part of the collider, and the mesh's triangle.
pub type Visit<'a, I> = &'a mut dyn FnMut(I, &View<'_>, &View<'_>) -> Verdict;

/// Seals [`Collider`].
pub trait Collides<I> {
    fn search(&self, bvh: &Bvh, reach: Reach, visit: Visit<'_, I>);

    /// Lends the collider's convex hull.
    fn with_hull<R>(&self, work: impl FnOnce(&View<'_>) -> R) -> R;
}

impl<S: Shape + ?Sized> Collides<u32> for S {
    fn search(&self, bvh: &Bvh, reach: Reach, visit: Visit<'_, u32>) {
        let shape = self.view();
        bvh.search(&shape, reach, &mut |index, triangle| visit(index, &shape, triangle));
    }

    fn with_hull<R>(&self, work: impl FnOnce(&View<'_>) -> R) -> R {
        work(&self.view())
    }
}

impl<M: Borrow<Bvh>> Collides<[u32; 2]> for Instance<M> {
    fn search(&self, bvh: &Bvh, reach: Reach, visit: Visit<'_, [u32; 2]>) {
        let meshes = [(bvh, &Transform::IDENTITY), (self.lend(), &self.transform)];
        search_pairs(meshes, reach, &mut |indices, [ours, theirs]| visit(indices, theirs, ours));
    }

    fn with_hull<R>(&self, work: impl FnOnce(&View<'_>) -> R) -> R {
        work(&View::Convex(&MeshHull { bvh: self.lend(), transform: &self.transform }))
    }
}
