//! What a mesh can collide with, and how each kind is searched.

use core::borrow::Borrow;

use super::pairs::search_pairs;
use super::search::{Reach, Verdict};
use crate::collide::View;
use crate::real::Wide;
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

    /// Returns how thick the collider is along a unit vector, or more.
    fn width(&self, axis: Wide) -> f64;
}

impl<S: Shape + ?Sized> Collides<u32> for S {
    fn search(&self, bvh: &Bvh, reach: Reach, visit: Visit<'_, u32>) {
        let shape = self.view();
        bvh.search(&shape, reach, &mut |index, triangle| visit(index, &shape, triangle));
    }

    fn width(&self, axis: Wide) -> f64 {
        self.view().width(axis)
    }
}

impl<M: Borrow<Bvh>> Collides<[u32; 2]> for Instance<M> {
    fn search(&self, bvh: &Bvh, reach: Reach, visit: Visit<'_, [u32; 2]>) {
        let meshes = [(bvh, &Transform::IDENTITY), (self.bvh(), &self.transform)];
        search_pairs(meshes, reach, &mut |indices, [ours, theirs]| visit(indices, theirs, ours));
    }

    fn width(&self, axis: Wide) -> f64 {
        self.bvh().bounds().map_or(0.0, |bounds| self.transform.width(&bounds, axis))
    }
}
