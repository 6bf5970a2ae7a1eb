//! Building a binary tree top down, with no recursion.
//!
//! Each round works on disjoint runs of the primitives in parallel. A long run yields one fork and
//! the two runs under it, for the next round; a short one yields its whole subtree.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::{Level, Simd};

use super::split::{Halves, split, union_of};
use super::{Extent, Link, dispatch};
use crate::parallel;

/// A binary tree, which is the draft of a wide one.
#[derive(Default)]
pub(crate) struct Draft {
    /// The root comes first, and every fork before its children. One leaf alone needs no fork.
    pub forks: Vec<Fork>,
    /// The primitives in each leaf.
    pub runs: Vec<Range<u32>>,
    /// The box of each leaf.
    pub extents: Vec<Extent>,
}

#[derive(Clone, Copy)]
pub(crate) struct Fork {
    pub children: [Link; 2],
    pub area: f32,
}

/// Primitives that are yet to be given a fork or a leaf, and the fork and side that will link to it.
#[derive(Clone, Copy)]
struct Pending {
    start: usize,
    end: usize,
    extent: Extent,
    parent: Option<(usize, usize)>,
}

impl Draft {
    /// Reorders `primitives` into leaves of at most `LEAF`.
    pub fn new<const LEAF: usize>(level: Level, primitives: &mut [Extent]) -> Self {
        let (size, mut draft) = (primitives.len(), Self::default());
        let extent = union_of(&parallel::map_ranges(size, |range| union_of(&primitives[range])));
        let whole = Pending { start: 0, end: size, extent, parent: None };
        let mut round = if size == 0 { Vec::new() } else { vec![whole] };
        while !round.is_empty() {
            let (mut rest, mut taken) = (&mut *primitives, 0);
            let jobs = round.iter().map(|&run| {
                let skipped = &mut core::mem::take(&mut rest)[run.start - taken..];
                let (ours, later) = skipped.split_at_mut(run.end - run.start);
                (rest, taken) = (later, run.end);
                (run, ours)
            });
            let parts = parallel::map(
                size,
                jobs.collect(),
                |(run, primitives)| dispatch!(level, simd => Self::grow::<_, LEAF>(simd, run, primitives)),
            );
            let mut next = Vec::new();
            for (Pending { parent, .. }, (part, deferred)) in round.into_iter().zip(parts) {
                let first = draft.graft(part, parent);
                next.extend(deferred.into_iter().rev().map(|run| Pending {
                    parent: run.parent.map(|(fork, side)| (first + fork, side)),
                    ..run
                }));
            }
            round = next;
        }
        draft
    }

    /// Returns the part of the tree over `top`, and what is left for the next round, last first.
    #[inline(always)]
    fn grow<S: Simd, const LEAF: usize>(
        simd: S,
        top: Pending,
        primitives: &mut [Extent],
    ) -> (Self, Vec<Pending>) {
        let (mut part, mut pending) = (Self::default(), vec![Pending { parent: None, ..top }]);
        while let Some(Pending { start, end, extent, parent }) = pending.pop() {
            if end - start <= LEAF {
                part.link(parent, Link::to_leaf(part.runs.len()));
                part.runs.push(start as u32..end as u32);
                part.extents.push(extent);
                continue;
            }
            let fork = part.forks.len();
            part.link(parent, Link(fork as u32));
            part.forks.push(Fork { children: [Link::NONE; 2], area: extent.area() });
            let ours = &mut primitives[start - top.start..end - top.start];
            let Halves { count, extents: [first, second] } = split::<S, LEAF>(simd, ours, &extent);
            pending.push(Pending {
                start: start + count,
                end,
                extent: second,
                parent: Some((fork, 1)),
            });
            pending.push(Pending {
                start,
                end: start + count,
                extent: first,
                parent: Some((fork, 0)),
            });
            if primitives.len() > parallel::CHUNK {
                break;
            }
        }
        (part, pending)
    }

    /// Appends `part` under `parent`, and returns the index of its first fork.
    fn graft(&mut self, part: Self, parent: Option<(usize, usize)>) -> usize {
        let (forks, leaves) = (self.forks.len(), self.runs.len());
        let shift = |link: Link| match link {
            Link::NONE => link,
            _ => Link(link.0 + if link.is_leaf() { leaves } else { forks } as u32),
        };
        self.link(parent, shift(if part.forks.is_empty() { Link::to_leaf(0) } else { Link::ROOT }));
        let shifted =
            part.forks.iter().map(|&fork| Fork { children: fork.children.map(shift), ..fork });
        self.forks.extend(shifted);
        self.runs.extend(part.runs);
        self.extents.extend(part.extents);
        forks
    }

    #[inline]
    fn link(&mut self, parent: Option<(usize, usize)>, child: Link) {
        if let Some((fork, side)) = parent {
            self.forks[fork].children[side] = child;
        }
    }
}
