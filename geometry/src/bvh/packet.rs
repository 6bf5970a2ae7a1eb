//! Casting runs of coherent rays together.
//!
//! A packet traverses the tree once, as an interval ray that bounds all of its rays.
//! Each box that the interval ray hits is then tested against the real rays. If
//! few of them hit it, they continue one at a time, so incoherent rays lose little.

use fearless_simd::{f32x8, prelude::*};

use super::beam::Beam;
use super::collector::HitCollector;
use super::group::RayGroup;
use crate::memory::{CACHE_LINE, prefetch};
use crate::shape::watertight::frame_axes;
use crate::tree::ray_lanes::interval_ray;
use crate::tree::{LaneMask, NodeRef, Order, StackStorage, WIDTH, dispatch};
use crate::{Bvh, Ray};

/// How many groups of eight rays make a packet.
const GROUPS: usize = 2;
pub(super) const RAYS: usize = GROUPS * WIDTH;
/// Fewer rays than this are quicker through a subtree one at a time.
const MIN_PACKET_RAYS: u32 = 3;

impl Bvh {
    #[inline(always)]
    pub(super) fn cast_batch(&self, rays: &[Ray], collector: &mut impl HitCollector) {
        dispatch!(self.tree.level, simd => self.cast_packets(simd, rays, collector));
    }

    #[inline(always)]
    fn cast_packets<S: Simd>(&self, simd: S, rays: &[Ray], collector: &mut impl HitCollector) {
        let slots_fit = self.tree.nodes.len() <= u32::MAX as usize / WIDTH;
        let mut storage = StackStorage::new();
        for (first, run) in (0..).step_by(RAYS).zip(rays.chunks(RAYS)) {
            prefetch::<{ RAYS * size_of::<Ray>() / CACHE_LINE }>(
                run.as_ptr().wrapping_add(RAYS).cast(),
            );
            if let Ok(packet) = run.try_into()
                && slots_fit
                && self.cast_packet(simd, first, packet, &mut storage, collector)
            {
                continue;
            }
            for (index, ray) in (first..).zip(run) {
                self.cast_single(simd, NodeRef::ROOT, index, ray, ray.end, collector);
            }
        }
    }

    /// Casts one ray. It is not inlined, so that the packet's loop holds no copy of the traversal.
    #[inline(never)]
    fn cast_single<S: Simd>(
        &self,
        simd: S,
        from: NodeRef,
        index: usize,
        ray: &Ray,
        limit: f32,
        collector: &mut impl HitCollector,
    ) -> f32 {
        simd.vectorize(
            #[inline(always)]
            || self.cast_subtree(simd, from, index, ray, limit, collector),
        )
    }

    /// Returns false, having done nothing, unless the rays head the same way.
    #[inline(always)]
    fn cast_packet<S: Simd, K: HitCollector>(
        &self,
        simd: S,
        first: usize,
        rays: &[Ray; RAYS],
        storage: &mut StackStorage,
        collector: &mut K,
    ) -> bool {
        let (axes, rays) = (frame_axes(&rays[0].direction), rays.as_chunks::<WIDTH>().0);
        let mut groups = [
            RayGroup::new(simd, &self.tree, first, &rays[0], axes),
            RayGroup::new(simd, &self.tree, first + WIDTH, &rays[1], axes),
        ];
        if !(groups[0].shares_axes && groups[1].shares_axes) {
            return false;
        }
        let Some(bound) = interval_ray([&groups[0].lanes, &groups[1].lanes]) else { return false };

        let mut beam = None;
        let mut stack = storage.stack(self.tree.depth, Order::NearestFirst);
        let (nodes, mut limit) = (&self.tree.nodes[..], farthest(&groups));
        let mut opened = Some(0);
        loop {
            // A child's box is stored in its parent, so the stack holds the parent and the lane.
            let nearest = match opened.take() {
                Some(node) => stack.descend(
                    bound.test_children(&nodes[node], limit),
                    |lane| NodeRef((node * WIDTH + lane) as u32),
                    #[inline(always)]
                    |slot| self.prefetch(nodes[node].children[slot.0 as usize % WIDTH]),
                ),
                None => None,
            };
            let Some(NodeRef(slot)) = nearest.or_else(
                #[inline(always)]
                || stack.pop_within(limit),
            ) else {
                return true;
            };
            let (parent, lane) = (&nodes[slot as usize / WIDTH], slot as usize % WIDTH);
            let zeros = [f32x8::splat(simd, 0.0); 3];
            let (mut entries, mut exits) = (zeros, zeros);
            for axis in 0..3 {
                let (planes, is_negative) = (&parent.planes[axis], bound.is_negative[axis]);
                entries[axis] = f32x8::splat(simd, planes[usize::from(is_negative)][lane]);
                exits[axis] = f32x8::splat(simd, planes[usize::from(!is_negative)][lane]);
            }
            let (mut inside, mut count) = ([LaneMask(0); GROUPS], 0);
            for (group, inside) in groups.iter().zip(&mut inside) {
                *inside = group.slab_ray.clip(entries, exits, group.limits).0;
                count += inside.0.count_ones();
            }
            let child = parent.children[lane];
            if count == 0 {
                continue;
            } else if child.is_leaf() {
                let Some(leaf) = self.leaves.get(child.index()) else { continue };
                let beam = beam.get_or_insert_with(
                    #[inline(always)]
                    || Beam::new(simd, [&groups[0].shear, &groups[1].shear]),
                );
                let touched = beam.touched(simd, leaf, axes);
                if touched.0 == 0 {
                    continue;
                }
                for (group, inside) in groups.iter_mut().zip(inside) {
                    group.intersect(leaf, inside, touched, axes, collector);
                }
            } else if count >= MIN_PACKET_RAYS {
                opened = Some(child.index());
                continue;
            } else {
                for (group, inside) in groups.iter_mut().zip(inside) {
                    for lane in inside {
                        let (index, ray) = group.ray(lane);
                        let limit = &mut group.limits.as_mut_array()[lane];
                        *limit = self.cast_single(simd, child, index, ray, *limit, collector);
                    }
                }
            }
            limit = farthest(&groups);
            if limit < 0.0 {
                return true;
            }
        }
    }
}

#[inline(always)]
fn farthest<S: Simd>([low, high]: &[RayGroup<'_, S>; GROUPS]) -> f32 {
    low.limits.max(high.limits).reduce_max()
}
