//! Building top down, straight into wide nodes, with no recursion.
//!
//! Each round works on disjoint runs of the primitives in parallel. A long run yields one node and
//! the runs under it, for the next round; a short one yields its whole subtree.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::split::{Halves, split, union_of};
use super::{Extent, Link, WIDTH};
use crate::parallel;

/// The shape of a tree, before its boxes are fitted.
#[derive(Default)]
pub(crate) struct Layout {
    pub links: Vec<[Link; WIDTH]>,
    /// The primitives in each leaf.
    pub runs: Vec<Range<u32>>,
    /// The box of each leaf.
    pub extents: Vec<Extent>,
}

/// The primitives under a node or a leaf.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    end: usize,
    extent: Extent,
}

/// A node that is yet to be made, and the node and lane that will point to it.
struct Pending {
    run: Run,
    parent: Option<(usize, usize)>,
}

impl Layout {
    /// Reorders `primitives` into leaves of at most `LEAF`.
    pub fn new<const LEAF: usize>(level: Level, primitives: &mut [Extent]) -> Self {
        let (size, mut layout) = (primitives.len(), Self::default());
        let run = Run { start: 0, end: size, extent: union_of(primitives) };
        let mut round = vec![Pending { run, parent: None }];
        while !round.is_empty() {
            let (mut rest, mut taken) = (&mut *primitives, 0);
            let jobs = round.iter().map(|&Pending { run, .. }| {
                let (ours, later) = core::mem::take(&mut rest)[run.start - taken..]
                    .split_at_mut(run.end - run.start);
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
                let first = layout.graft(part, parent);
                next.extend(deferred.into_iter().map(|Pending { run, parent }| Pending {
                    run,
                    parent: parent.map(|(node, lane)| (first + node, lane)),
                }));
            }
            next.sort_unstable_by_key(|pending| pending.run.start);
            round = next;
        }
        layout
    }

    /// Returns the part of the tree over `top`, and the nodes that are left for the next round.
    #[inline(always)]
    fn grow<S: Simd, const LEAF: usize>(
        simd: S,
        top: Run,
        primitives: &mut [Extent],
    ) -> (Self, Vec<Pending>) {
        let (mut part, mut pending) = (Self::default(), vec![Pending { run: top, parent: None }]);
        while let Some(Pending { run, parent }) = pending.pop() {
            let node = part.links.len();
            part.point(parent, node);
            let mut links = [Link::NONE; WIDTH];
            let ours = &mut primitives[run.start - top.start..run.end - top.start];
            let (children, count) = divide::<S, LEAF>(simd, run, ours);
            for (lane, &run) in children[..count].iter().enumerate() {
                if run.end - run.start > LEAF {
                    pending.push(Pending { run, parent: Some((node, lane)) });
                } else {
                    links[lane] = Link::to_leaf(part.runs.len());
                    part.runs.push(run.start as u32..run.end as u32);
                    part.extents.push(run.extent);
                }
            }
            part.links.push(links);
            if primitives.len() > parallel::CHUNK {
                break;
            }
        }
        (part, pending)
    }

    /// Appends `part` under `parent`, and returns the index of its root.
    fn graft(&mut self, part: Self, parent: Option<(usize, usize)>) -> usize {
        let (nodes, leaves) = (self.links.len(), self.runs.len());
        let shift = |link: Link| match link {
            Link::NONE => link,
            _ => Link(link.0 + if link.is_leaf() { leaves } else { nodes } as u32),
        };
        self.point(parent, nodes);
        self.links.extend(part.links.into_iter().map(|links| links.map(shift)));
        self.runs.extend(part.runs);
        self.extents.extend(part.extents);
        nodes
    }

    fn point(&mut self, parent: Option<(usize, usize)>, node: usize) {
        if let Some((parent, lane)) = parent {
            self.links[parent][lane] = Link(node as u32);
        }
    }
}

/// Splits the child with the most area until there are eight, or all fit in leaves.
#[inline(always)]
fn divide<S: Simd, const LEAF: usize>(
    simd: S,
    whole: Run,
    primitives: &mut [Extent],
) -> ([Run; WIDTH], usize) {
    let (mut children, mut count) = ([whole; WIDTH], usize::from(!primitives.is_empty()));
    while count < WIDTH {
        let mut widest: Option<(usize, f32)> = None;
        for (lane, run) in children[..count].iter().enumerate() {
            let area = run.extent.area();
            if run.end - run.start > LEAF && widest.is_none_or(|(_, most)| area > most) {
                widest = Some((lane, area));
            }
        }
        let Some((lane, _)) = widest else { break };
        let Run { start, end, extent } = children[lane];
        let ours = &mut primitives[start - whole.start..end - whole.start];
        let Halves { count: first, extents } = split::<S, LEAF>(simd, ours, &extent);
        children[lane] = Run { start, end: start + first, extent: extents[0] };
        children[count] = Run { start: start + first, end, extent: extents[1] };
        count += 1;
    }
    (children, count)
}
