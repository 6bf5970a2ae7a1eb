//! Casting runs of coherent rays together.
//!
//! A packet walks the tree once, as one interval ray that bounds all of its own (Boulos, Wald and
//! Shirley, 2006). Each box that this reaches is then tested against the real rays. Where few of
//! them pass, they go on alone, so rays that turn out not to be coherent lose little.

use fearless_simd::{f32x8, prelude::*};

use super::beam::Beam;
use super::group::Group;
use super::sink::Sink;
use crate::memory::prefetch;
use crate::shape::watertight::frame_axes;
use crate::tree::{Lanes, Link, Probe, Stack, Storage, WIDTH, dispatch};
use crate::{Bvh, Ray};

/// The vectors of rays in a packet.
const GROUPS: usize = 2;
const RAYS: usize = GROUPS * WIDTH;
/// Fewer rays than this are quicker through a subtree one at a time.
const FEWEST_IN_NODE: u32 = 3;

impl Bvh {
    #[inline(always)]
    pub(super) fn cast_batch(&self, rays: &[Ray], sink: &mut impl Sink) {
        dispatch!(self.tree.level, simd => self.cast_runs(simd, rays, sink));
    }

    #[inline(always)]
    fn cast_runs<S: Simd>(&self, simd: S, rays: &[Ray], sink: &mut impl Sink) {
        let slots_fit = self.tree.nodes.len() <= u32::MAX as usize / WIDTH;
        let mut storage = Storage::default();
        let entries = storage.entries(&self.tree);
        for (first, run) in (0..).step_by(RAYS).zip(rays.chunks(RAYS)) {
            prefetch::<{ RAYS * size_of::<Ray>() / 64 }>(run.as_ptr().wrapping_add(RAYS).cast());
            if let Ok(packet) = run.try_into()
                && slots_fit
                && self.cast_packet(simd, first, packet, entries, sink)
            {
                continue;
            }
            for (index, ray) in (first..).zip(run) {
                self.cast_alone(simd, Link::ROOT, (index, ray), ray.end, sink);
            }
        }
    }

    /// Keeps one copy of the walk out of the packet's loop.
    #[inline(never)]
    fn cast_alone<S: Simd>(
        &self,
        simd: S,
        from: Link,
        ray: (usize, &Ray),
        limit: f32,
        sink: &mut impl Sink,
    ) -> f32 {
        simd.vectorize(
            #[inline(always)]
            || self.cast_under(simd, from, ray, limit, sink),
        )
    }

    /// Returns false, having done nothing, unless the rays head the same way.
    #[inline(always)]
    fn cast_packet<S: Simd, K: Sink>(
        &self,
        simd: S,
        first: usize,
        rays: &[Ray; RAYS],
        entries: &mut [u64],
        sink: &mut K,
    ) -> bool {
        let (axes, rays) = (frame_axes(&rays[0].direction), rays.as_chunks::<WIDTH>().0);
        let mut groups = [
            Group::new(simd, &self.tree, first, &rays[0], axes),
            Group::new(simd, &self.tree, first + WIDTH, &rays[1], axes),
        ];
        let Some(bound) = bound(simd, &groups) else { return false };

        let mut beam = None;
        let mut stack = Stack::new(entries, K::SORTED);
        let (nodes, mut limit) = (&self.tree.nodes[..], farthest(&groups));
        let mut opened = Some(0);
        loop {
            // The stack holds a child as its parent and lane, which is where its box is.
            let nearest = match opened.take() {
                Some(node) => stack.descend(
                    bound.reach(&nodes[node], limit),
                    |lane| Link((node * WIDTH + lane) as u32),
                    #[inline(always)]
                    |slot| self.prefetch(nodes[node].children[slot.0 as usize % WIDTH]),
                ),
                None => None,
            };
            let Some(Link(slot)) = nearest.or_else(
                #[inline(always)]
                || stack.pop(limit),
            ) else {
                return true;
            };
            let (parent, lane) = (&nodes[slot as usize / WIDTH], slot as usize % WIDTH);
            let (mut entries, mut exits) = ([bound.start; 3], [bound.start; 3]);
            for axis in 0..3 {
                let (planes, descends) = (&parent.planes[axis], bound.descends[axis]);
                entries[axis] = f32x8::splat(simd, planes[usize::from(descends)][lane]);
                exits[axis] = f32x8::splat(simd, planes[usize::from(!descends)][lane]);
            }
            let (mut inside, mut count) = ([Lanes(0); GROUPS], 0);
            for (group, inside) in groups.iter().zip(&mut inside) {
                *inside = group.probe.clip(entries, exits, group.limits).0;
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
                    group.intersect(leaf, (inside, touched), axes, sink);
                }
            } else if count >= FEWEST_IN_NODE {
                opened = Some(child.index());
                continue;
            } else {
                for (group, inside) in groups.iter_mut().zip(inside) {
                    for lane in inside {
                        let (ray, limit) =
                            (group.ray(lane), &mut group.limits.as_mut_array()[lane]);
                        *limit = self.cast_alone(simd, child, ray, *limit, sink);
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
fn farthest<S: Simd>([low, high]: &[Group<'_, S>; GROUPS]) -> f32 {
    low.limits.max(high.limits).reduce_max()
}

/// Returns a probe that enters each box no later than any ray, and leaves it no sooner.
///
/// That holds for times from zero on, if the rays go the same way along each axis.
#[inline(always)]
fn bound<S: Simd>(simd: S, [low, high]: &[Group<'_, S>; GROUPS]) -> Option<Probe<S>> {
    let start = low.probe.start.min(high.probe.start).reduce_min();
    if start < 0.0 || !(low.agree && high.agree) || low.probe.descends != high.probe.descends {
        return None;
    }
    let mut bound = Probe { start: f32x8::splat(simd, start), ..low.probe };
    for axis in 0..3 {
        // Mirrored so that the rays ascend, the foremost origin and the longest step enter first.
        let sign = if bound.descends[axis] { -1.0 } else { 1.0 };
        let (rates, other_rates) =
            (low.probe.entry_scales[axis].abs(), high.probe.entry_scales[axis].abs());
        let (origins, other_origins) = (low.origins[axis] * sign, high.origins[axis] * sign);
        let least_rate = rates.min(other_rates).reduce_min();
        let most_rate = rates.max(other_rates).reduce_max();
        let foremost = (origins + low.margins).max(other_origins + high.margins).reduce_max();
        let hindmost = (origins - low.margins).min(other_origins - high.margins).reduce_min();
        bound.entry_scales[axis] = f32x8::splat(simd, least_rate * sign);
        bound.entry_offsets[axis] = f32x8::splat(simd, -foremost * least_rate);
        bound.exit_scales[axis] = f32x8::splat(simd, most_rate * sign);
        bound.exit_offsets[axis] = f32x8::splat(simd, -hindmost * most_rate);
    }
    Some(bound)
}
