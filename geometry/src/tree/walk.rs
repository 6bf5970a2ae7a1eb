//! Walking the tree depth first.

use core::ops::ControlFlow;

use fearless_simd::{f32x8, prelude::*};
use nalgebra::Point3;

use super::eight::EightBoxes;
use super::{
    ChildHits, LaneMask, MARGIN, Node, NodeRef, Order, Probe, Stack, StackStorage, Tree, dispatch,
};
use crate::memory;
use crate::real::largest;

impl Tree {
    /// Visits the leaves under `at` that `test_children` lets through, and returns the final limit.
    ///
    /// Anything past the limit may be skipped, and `visit` may lower it. A leaf's index may be out
    /// of range. `prefetch` is called with each child that is let through.
    #[inline(always)]
    pub fn walk(
        &self,
        mut stack: Stack<'_>,
        mut at: NodeRef,
        mut limit: f32,
        prefetch: impl Fn(NodeRef),
        test_children: impl Fn(&Node, f32) -> ChildHits,
        mut visit: impl FnMut(usize, &mut f32) -> ControlFlow<()>,
    ) -> f32 {
        let (nodes, order) = (&self.nodes[..], stack.order);
        loop {
            // If any order will do, popping first makes the next step independent of this one, so
            // that the processor overlaps the two.
            let mut next = if order == Order::Unsorted { stack.pop() } else { None };
            if let Some(node) = nodes.get(at.0 as usize) {
                memory::prefetch::<1>(node.children.as_ptr().cast());
                let (hits, child) = (test_children(node, limit), |lane: usize| node.children[lane]);
                match order {
                    Order::NearestFirst => next = stack.descend(hits, child, &prefetch),
                    Order::Unsorted => stack.push_all(hits.lanes.map(child), &prefetch),
                }
            } else if visit(at.index(), &mut limit).is_break() {
                return limit;
            }
            let popped = || match order {
                Order::NearestFirst => stack.pop_within(limit),
                Order::Unsorted => stack.pop(),
            };
            let Some(next) = next.or_else(popped) else { return limit };
            at = next;
        }
    }

    /// Visits the leaves within `radius` of `point`, nearest first. `visit` returns the least
    /// distance that it has found so far, or `radius`.
    #[inline(always)]
    pub fn walk_near<S: Simd>(
        &self,
        simd: S,
        point: Point3<f32>,
        radius: f32,
        prefetch: impl Fn(NodeRef),
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let from_anchor = point - self.anchor;
        let margin = MARGIN * largest(&from_anchor);
        let mut storage = StackStorage::new();
        self.walk(
            storage.stack(self.depth, Order::NearestFirst),
            NodeRef::ROOT,
            radius * radius,
            prefetch,
            #[inline(always)]
            |node, limit| {
                let mut squares = f32x8::splat(simd, 0.0);
                for (axis, [low, high]) in node.planes.iter().enumerate() {
                    let below = f32x8::load_array_ref(simd, low) - (from_anchor[axis] + margin);
                    let above = (from_anchor[axis] - margin) - f32x8::load_array_ref(simd, high);
                    let gap = below.max(above).max(0.0);
                    squares = gap.mul_add(gap, squares);
                }
                let lanes = LaneMask(squares.simd_le(limit).to_bitmask() as u32);
                ChildHits { lanes, distances: squares.to_array() }
            },
            #[inline(always)]
            |leaf, limit| {
                let distance = visit(leaf);
                *limit = distance * distance;
                ControlFlow::Continue(())
            },
        );
    }

    /// Visits, at the least, every leaf that `probe` overlaps, until `visit` breaks.
    pub fn walk_overlapping<B>(
        &self,
        probe: &Probe,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut outcome = ControlFlow::Continue(());
        self.walk_probe(probe, &mut |leaf| {
            visit(leaf).map_break(|it| outcome = ControlFlow::Break(it))
        });
        outcome
    }

    /// Takes a trait object so that the vector code is compiled once, here, and not by each user.
    fn walk_probe(&self, probe: &Probe, visit: &mut dyn FnMut(usize) -> ControlFlow<()>) {
        let (from_anchor, padding) = probe.offset_from(self.anchor);
        let mut storage = StackStorage::new();
        dispatch!(self.level, simd => self.walk(
            storage.stack(self.depth, Order::Unsorted),
            NodeRef::ROOT,
            probe.limit(0.0),
            |_| (),
            #[inline(always)]
            |node, limit| {
                let boxes = EightBoxes::of_node(simd, node, from_anchor, padding);
                probe.test(&boxes, node.occupied(simd), limit)
            },
            |leaf, _| visit(leaf),
        ));
    }
}
