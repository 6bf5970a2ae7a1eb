//! The convex hull of a placed mesh, known only by its support points.

use crate::Bvh;
use crate::collide::Convex;
use crate::real::{Wide, greater, widen_point};
use crate::transform::Transform;
use crate::tree::{ChildHits, LaneMask, NodeRef};

pub(super) struct MeshHull<'a> {
    pub bvh: &'a Bvh,
    pub transform: &'a Transform,
}

impl Convex for MeshHull<'_> {
    fn support(&self, direction: Wide) -> Wide {
        let local = self.transform.world_from_local.cast::<f64>().tr_mul(&direction);
        let mut best = (f64::NEG_INFINITY, widen_point(self.bvh.tree.anchor));
        self.climb(NodeRef::ROOT, local.try_normalize(0.0).unwrap_or_else(Wide::y), &mut best);
        self.transform.to_world(best.1)
    }

    fn for_each_vertex(&self, visit: &mut dyn FnMut(Wide)) {
        let triangles = self.bvh.leaves.iter().flat_map(|leaf| leaf.shapes());
        triangles.flat_map(|(_, it)| it.wide()).for_each(|it| visit(self.transform.to_world(it)));
    }

    fn middle(&self) -> Wide {
        let center = self.bvh.bounds().map_or(self.bvh.tree.anchor, |bounds| bounds.center());
        self.transform.to_world(widen_point(center))
    }
}

impl MeshHull<'_> {
    /// Replaces `best`, a height over the tree's anchor and its vertex, by any higher under `at`.
    fn climb(&self, at: NodeRef, up: Wide, best: &mut (f64, Wide)) {
        if at.is_leaf() {
            for vertex in self.bvh.leaves[at.index()].shapes().flat_map(|(_, it)| it.wide()) {
                let height = up.dot(&(vertex - widen_point(self.bvh.tree.anchor)));
                if height > best.0 {
                    *best = (height, vertex);
                }
            }
            return;
        }
        let node = &self.bvh.tree.nodes[at.index()];
        let top = |lane: usize| -> f64 {
            let sides = node.planes.iter().zip(&up);
            sides
                .map(|([low, high], up)| {
                    greater(up * f64::from(low[lane]), up * f64::from(high[lane]))
                })
                .sum()
        };
        let mut children = ChildHits {
            lanes: LaneMask((1 << node.children().count()) - 1),
            distances: core::array::from_fn(|lane| -top(lane) as f32),
        };
        while let Some(lane) = children.pop_nearest(-best.0 as f32) {
            self.climb(node.children[lane], up, best);
        }
    }
}
