//! Walking the tree depth first, nearest child first.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::{f32x8, prelude::*};
use nalgebra::{Point3, Vector3};

use super::{Lanes, Link, MARGIN, Node, Tree, WIDTH, dispatch, largest};
use crate::memory::prefetch;
use crate::real::{Wide, widen_point};
use crate::shape::View;

/// The children of a node that a query reaches, and the distance to each.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    pub lanes: Lanes,
    pub distances: [f32; WIDTH],
}

/// Returns the most entries that a walk of these nodes can have on its stack.
///
/// Unused lanes count too, since infinite distances can let a query into them.
pub(super) fn backlog(nodes: &[[Link; WIDTH]]) -> usize {
    let mut most = vec![0; nodes.len()];
    for (index, children) in nodes.iter().enumerate().rev() {
        let deepest = children.iter().filter_map(|child| most.get(child.0 as usize)).max();
        most[index] = deepest.unwrap_or(&0) + WIDTH - 1;
    }
    most[0]
}

/// Room for a walk's stack, as little as the tree needs, since it is cleared for every ray.
///
/// A stack that grew on demand would put calls in the loop, and so push the ray out of registers.
#[derive(Default)]
pub(crate) struct Storage {
    shallow: Option<Aligned<64>>,
    middling: Option<Aligned<96>>,
    deep: Option<Aligned<192>>,
    deepest: Vec<u64>,
}

#[repr(align(64))]
struct Aligned<const N: usize>([u64; N]);

impl Storage {
    #[inline(always)]
    pub fn entries(&mut self, tree: &Tree) -> &mut [u64] {
        match tree.backlog {
            ..=64 => &mut self.shallow.insert(Aligned([0; _])).0,
            65..=96 => &mut self.middling.insert(Aligned([0; _])).0,
            97..=192 => &mut self.deep.insert(Aligned([0; _])).0,
            _ => {
                self.deepest = vec![0; tree.backlog];
                &mut self.deepest
            }
        }
    }
}

/// What is left to visit: links, each with its distance in the high half.
pub(crate) struct Stack<'a> {
    entries: &'a mut [u64],
    len: usize,
    /// Whether distances are kept and used. It is a constant wherever this is inlined.
    sorted: bool,
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub fn new(entries: &'a mut [u64], sorted: bool) -> Self {
        Self { entries, len: 0, sorted }
    }

    /// Returns one of the reached children, the nearest if sorted, and keeps the others, of which
    /// `later` is told so that it can prefetch them.
    #[inline(always)]
    pub fn descend(
        &mut self,
        Reached { mut lanes, distances }: Reached,
        link: impl Fn(usize) -> Link,
        later: impl Fn(Link),
    ) -> Option<Link> {
        let first = lanes.next()?;
        let Some(second) = lanes.next() else { return Some(link(first)) };

        if !self.sorted {
            self.push(link(second).0.into(), &later);
            for lane in lanes {
                self.push(link(lane).0.into(), &later);
            }
            return Some(link(first));
        }
        // Distances order as their bits do. Negative ones do not, which costs only time.
        let entry =
            |lane: usize| u64::from(distances[lane].to_bits()) << 32 | u64::from(link(lane).0);
        let (mut nearest, next) = ordered(entry(first), entry(second));
        let Some(third) = lanes.next() else {
            self.push(next, &later);
            return Some(Link(nearest as u32));
        };
        let (base, (middle, farthest)) = (self.len, ordered(next, entry(third)));
        let next;
        (nearest, next) = ordered(nearest, middle);
        self.push(farthest, &later);
        self.push(next, &later);
        for lane in lanes {
            let mut carried = entry(lane);
            for slot in &mut self.entries[base..self.len] {
                (carried, *slot) = ordered(carried, *slot);
            }
            (nearest, carried) = ordered(nearest, carried);
            self.push(carried, &later);
        }
        Some(Link(nearest as u32))
    }

    #[inline(always)]
    fn push(&mut self, entry: u64, later: impl Fn(Link)) {
        later(Link(entry as u32));
        self.entries[self.len] = entry;
        self.len += 1;
    }

    /// Returns the latest link, skipping, if sorted, those that are beyond `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: f32) -> Option<Link> {
        loop {
            self.len = self.len.checked_sub(1)?;
            let entry = self.entries[self.len];
            if !self.sorted || f32::from_bits((entry >> 32) as u32) <= limit {
                return Some(Link(entry as u32));
            }
        }
    }
}

#[inline(always)]
fn ordered(a: u64, b: u64) -> (u64, u64) {
    core::hint::select_unpredictable(a < b, (a, b), (b, a))
}

impl Tree {
    /// Visits the leaves under `at` that `reach` lets through, and returns the final limit.
    ///
    /// Nothing past the limit is wanted, and `visit` may lower it. A leaf's index may be out of
    /// range. `later` is told of each link that is put off.
    #[inline(always)]
    pub fn walk(
        &self,
        (mut at, mut stack): (Link, Stack<'_>),
        mut limit: f32,
        later: impl Fn(Link),
        reach: impl Fn(&Node, f32) -> Reached,
        mut visit: impl FnMut(usize, &mut f32) -> ControlFlow<()>,
    ) -> f32 {
        let nodes = &self.nodes[..];
        loop {
            if let Some(node) = nodes.get(at.0 as usize) {
                prefetch::<1>(node.children.as_ptr().cast());
                let child = |lane: usize| node.children[lane];
                if let Some(nearest) = stack.descend(reach(node, limit), child, &later) {
                    at = nearest;
                    continue;
                }
            } else if visit(at.index(), &mut limit).is_break() {
                return limit;
            }
            let Some(next) = stack.pop(limit) else { return limit };
            at = next;
        }
    }

    /// Visits the leaves near `point`. `visit` returns the least distance that it has found so far.
    pub fn walk_near(&self, point: Point3<f32>, visit: &mut dyn FnMut(usize) -> f32) {
        dispatch!(self.level, simd => self.walk_near_with(simd, point - self.anchor, visit));
    }

    #[inline(always)]
    fn walk_near_with<S: Simd>(
        &self,
        simd: S,
        from_anchor: Vector3<f32>,
        visit: &mut dyn FnMut(usize) -> f32,
    ) {
        let margin = MARGIN * largest(&from_anchor);
        let mut storage = Storage::default();
        self.walk(
            (Link::ROOT, Stack::new(storage.entries(self), true)),
            f32::INFINITY,
            |_| (),
            #[inline(always)]
            |node, limit| {
                let mut squares = f32x8::splat(simd, 0.0);
                for (axis, [low, high]) in node.planes.iter().enumerate() {
                    let below = f32x8::load_array_ref(simd, low) - (from_anchor[axis] + margin);
                    let above = (from_anchor[axis] - margin) - f32x8::load_array_ref(simd, high);
                    let gap = below.max(above).max(0.0);
                    squares = gap.mul_add(gap, squares);
                }
                let lanes = Lanes(squares.simd_le(limit).to_bitmask() as u32);
                Reached { lanes, distances: squares.to_array() }
            },
            #[inline(always)]
            |leaf, limit| {
                let distance = visit(leaf);
                *limit = distance * distance;
                ControlFlow::Continue(())
            },
        );
    }

    /// Visits, at the least, every leaf that `shape` overlaps.
    pub fn walk_overlapping(&self, shape: &View, visit: &mut dyn FnMut(usize)) {
        let anchor = widen_point(self.anchor);
        let reach = |node: &Node, _| {
            let overlaps = |&lane: &usize| {
                let corner = |end: usize| {
                    anchor + Wide::from_fn(|axis, _| node.planes[axis][end][lane].into())
                };
                let (min, max) = (corner(0), corner(1));
                // A margin that overflowed leaves nothing to test.
                node.children[lane] != Link::NONE
                    && (!(max - min).sum().is_finite() || shape.overlaps(&View::Aabb { min, max }))
            };
            let lanes = Lanes((0..WIDTH).filter(overlaps).map(|lane| 1 << lane).sum());
            Reached { lanes, distances: [0.0; WIDTH] }
        };
        let mut storage = Storage::default();
        self.walk(
            (Link::ROOT, Stack::new(storage.entries(self), false)),
            0.0,
            |_| (),
            reach,
            |leaf, _| {
                visit(leaf);
                ControlFlow::Continue(())
            },
        );
    }
}
