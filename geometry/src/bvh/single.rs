//! Casting one ray.

use core::ops::ControlFlow;

use fearless_simd::Simd;

use super::sink::Sink;
use crate::shape::watertight::{Shear, frame_axes};
use crate::tree::{Link, Probe, Stack, Storage, dispatch};
use crate::{Bvh, Ray};

impl Bvh {
    #[inline(always)]
    pub(super) fn cast(&self, ray: &Ray, sink: &mut impl Sink) {
        dispatch!(self.tree.level, simd => self.cast_under(simd, Link::ROOT, (0, ray), ray.end, sink));
    }

    /// Starts loading a node or a leaf that will be visited later.
    #[inline(always)]
    pub(super) fn prefetch(&self, link: Link) {
        let node = self.tree.nodes.as_ptr().wrapping_add(link.index()).cast();
        let leaf = self.leaves.as_ptr().wrapping_add(link.index()).cast();
        crate::memory::prefetch::<5>(core::hint::select_unpredictable(link.is_leaf(), leaf, node));
    }

    /// Casts the sink's ray `index` through a subtree as far as `limit`, and returns the new limit.
    #[inline(always)]
    pub(super) fn cast_under<S: Simd, K: Sink>(
        &self,
        simd: S,
        from: Link,
        (index, ray): (usize, &Ray),
        limit: f32,
        sink: &mut K,
    ) -> f32 {
        let mut storage = Storage::default();
        let stack = Stack::new(storage.entries(&self.tree), K::SORTED);
        let (probe, axes) = (Probe::new(simd, &self.tree, ray), frame_axes(&ray.direction));
        let (shear, leaves) = (Shear::new(ray, axes), &self.leaves[..]);
        self.tree.walk(
            (from, stack),
            limit,
            #[inline(always)]
            |link| self.prefetch(link),
            #[inline(always)]
            |node, limit| probe.reach(node, limit),
            #[inline(always)]
            |leaf, limit| match leaves.get(leaf) {
                Some(leaf) => leaf.intersect(simd, (index, ray), (axes, &shear), limit, sink),
                None => ControlFlow::Continue(()),
            },
        )
    }
}
