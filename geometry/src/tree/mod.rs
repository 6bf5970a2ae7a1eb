//! The eight-wide tree of boxes that [`Bvh`](crate::Bvh) and [`BoundsTree`] share.
//!
//! Vector code is generic over the instruction set, and picks one at run time. Everything that it
//! calls must be `#[inline(always)]`, or it is compiled for the baseline and is many times slower.

mod bins;
mod bounds_queries;
mod bounds_tree;
mod build;
mod bundle;
mod collapse;
mod edit;
pub(crate) mod eight;
mod level;
mod node;
mod packed_box;
mod probe;
pub(crate) mod ray_lanes;
mod region;
mod slab;
mod split;
mod stack;
mod walk;

use alloc::vec;
use alloc::vec::Vec;

pub use bounds_tree::BoundsTree;
pub(crate) use build::BinaryTree;
pub(crate) use bundle::RUN;
use fearless_simd::Level;
pub(crate) use level::{best_level, dispatch};
use nalgebra::Point3;
pub(crate) use node::{ChildHits, LaneMask, MARGIN, Node, NodeRef, WIDTH};
pub(crate) use packed_box::PackedBox;
pub(crate) use probe::Probe;
pub use region::Region;
pub(crate) use region::{Searched, sorted_indices};
pub(crate) use slab::{MIN_DIRECTION_RATIO, SlabRay};
pub(crate) use stack::{Order, Stack, StackStorage};

use crate::{Aabb, memory};

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// There is always a root, which comes first. Until an edit, every node precedes its children.
    pub nodes: Vec<Node>,
    /// The point of the bounds that is nearest to the origin. Measuring from it keeps the margins
    /// thin round a mesh that is far away.
    pub anchor: Point3<f32>,
    pub bounds: Option<Aabb>,
    pub level: Level,
    /// The most nodes on a path from the root to a leaf.
    pub depth: usize,
}

impl Tree {
    pub fn new(level: Level, binary: &BinaryTree) -> Self {
        let children = binary.collapse();
        let mut nodes = memory::with_capacity(children.len());
        nodes
            .extend(children.iter().map(|&children| Node { planes: Default::default(), children }));
        let depth = depth_of(&children);
        let mut tree = Self { nodes, anchor: Point3::origin(), bounds: None, level, depth };
        tree.fit(&binary.extents);
        tree
    }

    /// Sets every box from those of the leaves.
    pub fn fit(&mut self, leaves: &[PackedBox]) {
        self.bounds = packed_box::union_of(leaves).to_bounds();
        self.anchor = self.bounds.map_or(self.anchor, |bounds| bounds.closest_point([0.0; 3]));
        let mut extents = vec![PackedBox::EMPTY; self.nodes.len()];
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            node.planes = Node::EMPTY.planes;
            for (lane, child) in node.children().enumerate() {
                let extent = if child.is_leaf() { leaves } else { &extents }[child.index()];
                extents[index] = extents[index].union(extent);
                node.set_box(lane, extent, self.anchor);
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }
}

fn depth_of(nodes: &[[NodeRef; WIDTH]]) -> usize {
    let mut depths = vec![0; nodes.len()];
    for (index, children) in nodes.iter().enumerate().rev() {
        let deepest = children.iter().filter_map(|child| depths.get(child.0 as usize)).max();
        depths[index] = deepest.unwrap_or(&0) + 1;
    }
    depths[0]
}
