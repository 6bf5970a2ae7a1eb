//! Finding the pairs of triangles of two meshes that may meet, by descending both trees together.
//!
//! At each step the larger of two parts is opened, and its eight children are moved into the
//! world and tested against the other part.

use core::ops::ControlFlow;

use fearless_simd::Simd;

use super::placed::Placer;
use super::search::{Reach, Verdict};
use crate::Bvh;
use crate::collide::View;
use crate::real::Wide;
use crate::transform::Transform;
use crate::tree::eight::Eight;
use crate::tree::{NodeRef, Probe, dispatch};

/// Is given the index and the shape of a triangle from each mesh.
pub(super) type VisitPair<'a> = &'a mut dyn FnMut([u32; 2], [&View<'_>; 2]) -> Verdict;

/// Offers `visit` every pair of triangles within `reach`, and some others. It is the second mesh
/// that moves. A pair may come more than once.
pub(super) fn search_pairs(meshes: [(&Bvh, &Transform); 2], reach: Reach, visit: VisitPair<'_>) {
    let root = |(bvh, transform): (&Bvh, &Transform)| {
        let (min, max) = transform.wide_bounds(&bvh.bounds()?);
        Some(Part::Boxed { child: NodeRef::ROOT, min, max })
    };
    if let [Some(first), Some(second)] = meshes.map(root) {
        let mut search = PairSearch { meshes, reach, visit };
        let _ = dispatch!(meshes[0].0.tree.level, simd => search.descend(simd, [&first, &second]));
    }
}

/// Some of a mesh, in the world.
enum Part {
    Boxed { child: NodeRef, min: Wide, max: Wide },
    Triangle { index: u32, vertices: [Wide; 3] },
}

impl Part {
    /// A triangle cannot be opened, so it ranks below any box.
    #[inline(always)]
    fn size(&self) -> f64 {
        match self {
            Self::Boxed { min, max, .. } => (max - min).sum().max(0.0),
            Self::Triangle { .. } => -1.0,
        }
    }
}

struct PairSearch<'a> {
    meshes: [(&'a Bvh, &'a Transform); 2],
    reach: Reach,
    visit: VisitPair<'a>,
}

impl PairSearch<'_> {
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, parts: [&Part; 2]) -> ControlFlow<()> {
        simd.vectorize(
            #[inline(always)]
            || match parts {
                [
                    &Part::Triangle { index: a, vertices: ours },
                    &Part::Triangle { index: b, vertices },
                ] => self.offer([a, b], [&View::Triangle(ours), &View::Triangle(vertices)]),
                _ => self.open(simd, parts, usize::from(parts[1].size() >= parts[0].size())),
            },
        )
    }

    fn offer(&mut self, indices: [u32; 2], triangles: [&View<'_>; 2]) -> ControlFlow<()> {
        match (self.visit)(indices, triangles) {
            Verdict::Continue => {}
            Verdict::Best { distance, .. } => self.reach.distance = distance,
            Verdict::Stop => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    /// Descends into the children of `parts[side]` that are near the other part.
    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, parts: [&Part; 2], side: usize) -> ControlFlow<()> {
        let Part::Boxed { child, .. } = *parts[side] else { return ControlFlow::Continue(()) };
        let heading = self.reach.heading.map(|heading| if side == 0 { heading } else { -heading });
        let probe = match *parts[1 - side] {
            Part::Boxed { min, max, .. } => Probe::new(&View::Aabb { min, max }, heading),
            Part::Triangle { vertices, .. } => Probe::new(&View::Triangle(vertices), heading),
        };
        let ((bvh, transform), limit) = (self.meshes[side], probe.limit(self.reach.distance));
        let placer = Placer::new(simd, transform, bvh.tree.anchor, probe.origin(), probe.padding);
        let (boxes, mut near) = if child.is_leaf() {
            let leaf = &bvh.leaves[child.index()];
            let triangles = placer.triangles(leaf);
            (*triangles.boxes(), probe.test(&triangles, leaf.occupied(simd), limit))
        } else {
            let node = &bvh.tree.nodes[child.index()];
            let boxes = placer.boxes(node);
            (boxes, probe.test(&boxes, node.occupied(simd), limit))
        };
        while let Some(lane) = near.pop_nearest(probe.limit(self.reach.distance)) {
            let part = if child.is_leaf() {
                let leaf = &bvh.leaves[child.index()];
                let [a, b, c] = leaf.shape(lane).wide();
                let vertices =
                    [transform.to_world(a), transform.to_world(b), transform.to_world(c)];
                Part::Triangle { index: leaf.triangles[lane], vertices }
            } else {
                let (center, half) = boxes.lane(lane);
                let (child, center) =
                    (bvh.tree.nodes[child.index()].children[lane], probe.origin() + center);
                Part::Boxed { child, min: center - half, max: center + half }
            };
            self.descend(simd, if side == 0 { [&part, parts[1]] } else { [parts[0], &part] })?;
        }
        ControlFlow::Continue(())
    }
}
