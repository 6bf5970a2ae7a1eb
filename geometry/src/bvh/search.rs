//! Finding the triangles that a resting or moving shape may meet, nearest first.

use core::cell::RefCell;
use core::ops::ControlFlow;

use fearless_simd::{f32x8, prelude::*};

use crate::Bvh;
use crate::collide::View;
use crate::real::Wide;
use crate::tree::eight::{EightBoxes, EightTriangles};
use crate::tree::{NodeRef, Order, Probe, StackStorage, dispatch};

/// How far a search looks.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The unit vector that the collider moves along, if it does.
    pub(crate) heading: Option<Wide>,
    /// How far it moves or, at rest, how far from it to look.
    pub(crate) distance: f64,
}

impl Reach {
    pub(crate) fn within(distance: f64) -> Self {
        Self { heading: None, distance }
    }
}

/// What a search is told of each candidate.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Continue,
    /// It is the best so far: look no further than `distance`. Whatever is better does not lie
    /// behind it along `normal`.
    Best {
        distance: f64,
        normal: Wide,
    },
    Stop,
}

impl Bvh {
    /// Offers `visit` every triangle within `reach` of `shape`, and some others. A split triangle
    /// may come more than once.
    pub(super) fn search(
        &self,
        shape: &View<'_>,
        reach: Reach,
        visit: &mut dyn FnMut(u32, &View<'_>) -> Verdict,
    ) {
        let probe = RefCell::new(Probe::new(shape, reach.heading));
        let (from_anchor, padding) = probe.borrow().offset_from(self.tree.anchor);
        let (limit, mut storage) = (probe.borrow().limit(reach.distance), StackStorage::new());
        dispatch!(self.tree.level, simd => self.tree.walk(
            storage.stack(self.tree.depth, Order::NearestFirst),
            NodeRef::ROOT,
            limit,
            #[inline(always)]
            |child| self.prefetch(child),
            #[inline(always)]
            |node, limit| {
                let boxes = EightBoxes::of_node(simd, node, from_anchor, padding);
                probe.borrow().test(&boxes, node.occupied(simd), limit)
            },
            #[inline(always)]
            |leaf, limit| self.search_leaf(simd, leaf, shape, &mut probe.borrow_mut(), limit, visit),
        ));
    }

    #[inline(always)]
    fn search_leaf<S: Simd>(
        &self,
        simd: S,
        leaf: usize,
        shape: &View<'_>,
        probe: &mut Probe,
        limit: &mut f32,
        visit: &mut dyn FnMut(u32, &View<'_>) -> Verdict,
    ) -> ControlFlow<()> {
        let (leaf, padding) = (&self.leaves[leaf], f32x8::splat(simd, probe.padding));
        let triangles = EightTriangles::new(leaf.corners(simd, probe.center), padding);
        let mut near = probe.test(&triangles, leaf.occupied(simd), *limit);
        while let Some(lane) = near.pop_nearest(*limit) {
            match visit(leaf.triangles[lane], &View::Triangle(leaf.shape(lane).wide())) {
                Verdict::Continue => {}
                Verdict::Best { distance, normal } => {
                    probe.learn(shape, normal);
                    *limit = probe.limit(distance);
                    near = probe.test(&triangles, near.lanes, *limit);
                }
                Verdict::Stop => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(())
    }
}
