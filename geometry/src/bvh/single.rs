//! Casting one ray.

use core::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::sink::Sink;
use crate::shape::watertight::{Shear, frame_axes};
use crate::tree::{Link, Probe};
use crate::{Bvh, Ray};

impl Bvh {
    #[inline(always)]
    pub(super) fn cast(&self, ray: &Ray, sink: &mut impl Sink) {
        dispatch!(self.tree.level, simd => self.cast_under(simd, Link::ROOT, (0, ray), ray.end, sink));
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
        let (probe, axes) = (Probe::new(simd, &self.tree, ray), frame_axes(&ray.direction));
        let (shear, leaves) = (Shear::new(ray, axes), &self.leaves[..]);
        self.tree.walk(
            (from, K::SORTED),
            limit,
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
