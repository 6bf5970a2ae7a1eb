//! Walking the tree depth first, nearest child first.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::{dispatch, f32x8, prelude::*};
use nalgebra::Point3;

use super::{Lanes, Link, MARGIN, Node, Tree, WIDTH, largest};
use crate::real::{Wide, widen_point};
use crate::shape::View;

/// The children of a node that a query reaches, and the distance to each.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    pub lanes: Lanes,
    pub distances: [f32; WIDTH],
}

/// What is left to visit: links, each with its distance in the high half.
///
/// Entries overflow to the heap, so a tree may have any depth while the array stays cheap to clear.
/// It borrows its storage so that the compiler can keep `len` in a register.
pub(crate) struct Stack<'a> {
    entries: &'a mut [u64; Stack::CAPACITY],
    overflow: &'a mut Vec<[u64; Stack::BLOCK]>,
    len: usize,
    /// Whether distances are kept and used. It is a constant wherever this is inlined.
    sorted: bool,
}

impl<'a> Stack<'a> {
    pub const CAPACITY: usize = 32;
    const BLOCK: usize = Self::CAPACITY / 2;

    #[inline(always)]
    pub fn new(
        entries: &'a mut [u64; Stack::CAPACITY],
        overflow: &'a mut Vec<[u64; Stack::BLOCK]>,
        sorted: bool,
    ) -> Self {
        Self { entries, overflow, len: 0, sorted }
    }

    /// Returns one of the reached children, the nearest if sorted, and keeps the others.
    #[inline(always)]
    pub fn descend(
        &mut self,
        Reached { mut lanes, distances }: Reached,
        link: impl Fn(usize) -> Link,
    ) -> Option<Link> {
        let first = lanes.next()?;
        let Some(second) = lanes.next() else { return Some(link(first)) };
        if self.len > Self::CAPACITY - WIDTH {
            spill(self.entries, self.overflow);
            self.len -= Self::BLOCK;
        }
        if !self.sorted {
            self.push(link(second).0.into());
            for lane in lanes {
                self.push(link(lane).0.into());
            }
            return Some(link(first));
        }
        // Distances order as their bits do. Negative ones do not, which costs only time.
        let entry =
            |lane: usize| u64::from(distances[lane].to_bits()) << 32 | u64::from(link(lane).0);
        let (mut nearest, next) = ordered(entry(first), entry(second));
        let Some(third) = lanes.next() else {
            self.push(next);
            return Some(Link(nearest as u32));
        };
        let (base, (middle, farthest)) = (self.len, ordered(next, entry(third)));
        let next;
        (nearest, next) = ordered(nearest, middle);
        self.push(farthest);
        self.push(next);
        for lane in lanes {
            let mut carried = entry(lane);
            for at in base..self.len {
                let slot = &mut self.entries[at % Self::CAPACITY];
                (carried, *slot) = ordered(carried, *slot);
            }
            (nearest, carried) = ordered(nearest, carried);
            self.push(carried);
        }
        Some(Link(nearest as u32))
    }

    #[inline(always)]
    fn push(&mut self, entry: u64) {
        self.entries[self.len % Self::CAPACITY] = entry;
        self.len += 1;
    }

    /// Returns the latest link, skipping, if sorted, those that are beyond `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: f32) -> Option<Link> {
        loop {
            if self.len == 0 {
                if self.overflow.is_empty() {
                    return None;
                }
                refill(self.entries, self.overflow);
                self.len = Self::BLOCK;
            }
            self.len -= 1;
            let entry = self.entries[self.len % Self::CAPACITY];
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

#[cold]
#[inline(never)]
fn spill(entries: &mut [u64; Stack::CAPACITY], overflow: &mut Vec<[u64; Stack::BLOCK]>) {
    overflow.extend(entries.first_chunk());
    entries.copy_within(Stack::BLOCK.., 0);
}

#[cold]
#[inline(never)]
fn refill(entries: &mut [u64; Stack::CAPACITY], overflow: &mut Vec<[u64; Stack::BLOCK]>) {
    entries[..Stack::BLOCK].copy_from_slice(&overflow.pop().unwrap_or_default());
}

impl Tree {
    /// Visits the leaves under `from` that `reach` lets through. Both closures are given the limit,
    /// past which nothing is wanted, and `visit` may lower it. A leaf's index may be out of range.
    #[inline(always)]
    pub fn walk(
        &self,
        (from, sorted): (Link, bool),
        mut limit: f32,
        reach: impl Fn(&Node, f32) -> Reached,
        mut visit: impl FnMut(usize, &mut f32) -> ControlFlow<()>,
    ) -> f32 {
        let (mut entries, mut overflow) = ([0; Stack::CAPACITY], Vec::new());
        let (mut stack, mut at) = (Stack::new(&mut entries, &mut overflow, sorted), from);
        let nodes = &self.nodes[..];
        loop {
            if let Some(node) = nodes.get(at.0 as usize) {
                let child = |lane: usize| node.children[lane];
                if let Some(nearest) = stack.descend(reach(node, limit), child) {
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
        let point = point - self.anchor;
        let margin = MARGIN * largest(&point);
        dispatch!(self.level, simd => self.walk(
            (Link::ROOT, true),
            f32::INFINITY,
            #[inline(always)]
            |node, limit| {
                let mut squares = f32x8::splat(simd, 0.0);
                for (axis, [low, high]) in node.planes.iter().enumerate() {
                    let below = f32x8::load_array_ref(simd, low) - (point[axis] + margin);
                    let above = (point[axis] - margin) - f32x8::load_array_ref(simd, high);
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
        ));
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
        self.walk((Link::ROOT, false), 0.0, reach, |leaf, _| {
            visit(leaf);
            ControlFlow::Continue(())
        });
    }
}
