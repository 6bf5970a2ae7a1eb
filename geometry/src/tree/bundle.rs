//! Walking a tree with a run of rays, so that each leaf is visited once for all that reach it.
//!
//! A node's children are first culled together: by an interval ray if many rays head the same way,
//! or else by each ray in turn. Each that is left is then tested against all the rays at once.

use fearless_simd::{f32x8, prelude::*};

use super::eight::Vectors;
use super::ray_lanes::{RayLanes, interval_ray, transposed};
use super::{
    ChildHits, LaneMask, Node, NodeRef, Order, SlabRay, StackStorage, Tree, WIDTH, dispatch,
};
use crate::Ray;
use crate::real::lesser;

/// The most rays in a run.
pub(crate) const RUN: usize = 2 * WIDTH;
/// Fewer rays than this cull a node's children better one by one.
const MIN_INTERVAL_RAYS: u32 = 3;

/// Is given a leaf and the rays that reach it, each as an index and an end which it may lower.
pub(crate) type VisitRays<'a> = &'a mut dyn FnMut(u32, &mut [(usize, f32)]);

impl Tree {
    pub fn walk_rays(&self, rays: &[Ray], visit: VisitRays<'_>) {
        let (runs, rest) = rays.as_chunks::<RUN>();
        // Idle copies fill out the last run.
        let last = rest.first().map(|&ray| {
            let idle = Ray { start: f32::INFINITY, end: f32::NEG_INFINITY, ..ray };
            core::array::from_fn(|index| *rest.get(index).unwrap_or(&idle))
        });
        dispatch!(self.level, simd => for (index, run) in runs.iter().chain(&last).enumerate() {
            self.walk_run(simd, index * RUN, run, visit);
        });
    }

    #[inline(always)]
    fn walk_run<S: Simd>(&self, simd: S, first: usize, run: &[Ray; RUN], visit: VisitRays<'_>) {
        let mut bundle = Bundle::new(simd, self, run);
        let mut storage = StackStorage::new();
        let mut stack = storage.stack(self.depth, Order::NearestFirst);
        let mut opened = Some((0, bundle.in_range()));
        loop {
            // A child's box is stored in its parent, so the stack holds the parent and the lane.
            let nearest = match opened.take() {
                Some((node, rays)) => stack.descend(
                    bundle.cull(&self.nodes[node], rays),
                    |lane| NodeRef((node * WIDTH + lane) as u32),
                    |_| (),
                ),
                None => None,
            };
            let Some(NodeRef(slot)) = nearest.or_else(|| stack.pop()) else { return };
            let (parent, lane) = (&self.nodes[slot as usize / WIDTH], slot as usize % WIDTH);
            let (child, rays) = (parent.children[lane], bundle.reaching(parent, lane));
            if rays == 0 {
                continue;
            } else if !child.is_leaf() {
                opened = Some((child.index(), rays));
                continue;
            }
            let mut offered = [(0, 0.0); RUN];
            let offered = &mut offered[..rays.count_ones() as usize];
            for (slot, ray) in offered.iter_mut().zip(each_ray(rays)) {
                *slot = (first + ray, *bundle.end(ray));
            }
            visit(child.index() as u32, offered);
            for (&(_, end), ray) in offered.iter().zip(each_ray(rays)) {
                *bundle.end(ray) = lesser(end, *bundle.end(ray));
            }
            if bundle.in_range() == 0 {
                return;
            }
        }
    }
}

/// Yields the set bits of a mask of rays.
#[inline(always)]
fn each_ray(mut rays: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let ray = (rays != 0).then(|| rays.trailing_zeros() as usize % RUN)?;
        rays &= rays - 1;
        Some(ray)
    })
}

struct Bundle<S: Simd> {
    halves: [Slabs<S>; 2],
    interval: Option<SlabRay<S>>,
}

impl<S: Simd> Bundle<S> {
    #[inline(always)]
    fn new(simd: S, tree: &Tree, run: &[Ray; RUN]) -> Self {
        let halves = run.as_chunks::<WIDTH>().0;
        let (low, high) = (transposed(simd, &halves[0]), transposed(simd, &halves[1]));
        let lanes = [RayLanes::new(tree, &low), RayLanes::new(tree, &high)];
        Self {
            halves: [Slabs::new(&lanes[0], &low), Slabs::new(&lanes[1], &high)],
            interval: interval_ray([&lanes[0], &lanes[1]]),
        }
    }

    #[inline(always)]
    fn end(&mut self, ray: usize) -> &mut f32 {
        &mut self.halves[ray / WIDTH].end.as_mut_array()[ray % WIDTH]
    }

    /// Returns the rays whose ranges are not empty.
    #[inline(always)]
    fn in_range(&self) -> u32 {
        let [low, high] = &self.halves;
        (low.start.simd_le(low.end).to_bitmask()
            | high.start.simd_le(high.end).to_bitmask() << WIDTH) as u32
    }

    /// Returns the children that some of `rays` may reach.
    #[inline(always)]
    fn cull(&self, node: &Node, rays: u32) -> ChildHits {
        let [low, high] = &self.halves;
        let (simd, occupied) = (low.end.simd, node.occupied(low.end.simd).0);
        if let Some(interval) = &self.interval
            && rays.count_ones() >= MIN_INTERVAL_RAYS
        {
            let hits = interval.test_children(node, low.end.max(high.end).reduce_max());
            return ChildHits { lanes: LaneMask(hits.lanes.0 & occupied), ..hits };
        }
        let (mut lanes, mut least) = (0, f32x8::splat(simd, f32::INFINITY));
        let mut planes = [[least; 2]; 3];
        for (planes, [low, high]) in planes.iter_mut().zip(&node.planes) {
            *planes = [f32x8::load_array_ref(simd, low), f32x8::load_array_ref(simd, high)];
        }
        for ray in each_ray(rays) {
            let (hit, entry) = self.halves[ray / WIDTH].spread(ray % WIDTH).clip(&planes);
            (lanes, least) = (lanes | hit, least.min(entry));
        }
        ChildHits { lanes: LaneMask(lanes & occupied), distances: least.to_array() }
    }

    /// Returns the rays that reach one child's box.
    #[inline(always)]
    fn reaching(&self, node: &Node, lane: usize) -> u32 {
        let [low, high] = &self.halves;
        let mut planes = [[low.end; 2]; 3];
        for (planes, [lows, highs]) in planes.iter_mut().zip(&node.planes) {
            *planes =
                [f32x8::splat(low.end.simd, lows[lane]), f32x8::splat(low.end.simd, highs[lane])];
        }
        low.clip(&planes).0 | high.clip(&planes).0 << WIDTH
    }
}

/// Eight rays that may head any way. Each meets a plane at `t = plane × scale + offset`.
#[derive(Clone, Copy)]
struct Slabs<S: Simd> {
    scales: Vectors<S>,
    /// For the low planes and for the high ones, which differ by the rays' margins.
    offsets: [Vectors<S>; 2],
    start: f32x8<S>,
    end: f32x8<S>,
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(lanes: &RayLanes<S>, &[_, _, _, start, x, y, z, end]: &[f32x8<S>; 8]) -> Self {
        let mut slabs = Self { scales: [x, y, z], offsets: [lanes.origins; 2], start, end };
        for axis in 0..3 {
            let scales = lanes.reciprocals[axis].copysign(slabs.scales[axis]);
            slabs.scales[axis] = scales;
            slabs.offsets[0][axis] = -(lanes.origins[axis] + lanes.margins) * scales;
            slabs.offsets[1][axis] = -(lanes.origins[axis] - lanes.margins) * scales;
        }
        slabs
    }

    /// Returns one of the rays in every lane.
    #[inline(always)]
    fn spread(&self, lane: usize) -> Self {
        let (simd, mut one) = (self.end.simd, *self);
        for axis in 0..3 {
            one.scales[axis] = f32x8::splat(simd, self.scales[axis].as_array()[lane]);
            one.offsets[0][axis] = f32x8::splat(simd, self.offsets[0][axis].as_array()[lane]);
            one.offsets[1][axis] = f32x8::splat(simd, self.offsets[1][axis].as_array()[lane]);
        }
        one.start = f32x8::splat(simd, self.start.as_array()[lane]);
        one.end = f32x8::splat(simd, self.end.as_array()[lane]);
        one
    }

    /// Returns the lanes that pass between the planes, and when they enter.
    #[inline(always)]
    fn clip(&self, planes: &[[f32x8<S>; 2]; 3]) -> (u32, f32x8<S>) {
        let (mut entry, mut exit) = (self.start, self.end);
        for (axis, [low, high]) in planes.iter().enumerate() {
            let low = low.mul_add(self.scales[axis], self.offsets[0][axis]);
            let high = high.mul_add(self.scales[axis], self.offsets[1][axis]);
            (entry, exit) = (low.min(high).max(entry), low.max(high).min(exit));
        }
        (entry.simd_le(exit).to_bitmask() as u32, entry)
    }
}
