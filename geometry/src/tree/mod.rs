//! The eight-wide tree of boxes that [`Bvh`](crate::Bvh) and [`BoundsTree`] share.
//!
//! Vector code is generic over the instruction set, and picks one at run time. Everything that it
//! calls must be `#[inline(always)]`, or it is compiled for the baseline and is many times slower.

mod bounds_tree;
mod build;
mod collapse;
mod level;
mod probe;
mod split;
mod walk;

use alloc::vec;
use alloc::vec::Vec;

pub use bounds_tree::BoundsTree;
pub(crate) use build::Draft;
use fearless_simd::Level;
pub(crate) use level::{best_level, dispatch};
use nalgebra::{Point3, Vector3};
pub(crate) use probe::{Probe, SHORTEST_STEP};
pub(crate) use split::Extent;
pub(crate) use walk::{Reached, Stack, Storage};

use crate::real::greater;
use crate::{Aabb, memory};

/// The children of a node, and the lanes of a vector.
pub(crate) const WIDTH: usize = 8;

/// How far boxes and rays are each grown, relative to their distance from the tree's anchor. It
/// covers the rounding of the box test and of the triangle test, so no hit is ever culled.
pub(crate) const MARGIN: f32 = 8.0 * f32::EPSILON;

/// What a node points to: a node's index, or a leaf's with the top bit set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link(pub u32);

impl Link {
    const LEAF: u32 = 1 << 31;
    pub const ROOT: Self = Self(0);
    /// Fills unused lanes. It reads as a leaf that no tree has, should overflow let a query in.
    const NONE: Self = Self(u32::MAX);

    fn to_leaf(index: usize) -> Self {
        Self(index as u32 | Self::LEAF)
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The children's grown boxes, from the anchor: by axis, then low or high, then child.
    pub planes: [[[f32; WIDTH]; 2]; 3],
    pub children: [Link; WIDTH],
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// The root comes first, and every node before its children. There is always a root.
    pub nodes: Vec<Node>,
    /// The point of the bounds that is nearest to the origin. Measuring from it keeps the margins
    /// thin round a mesh that is far away.
    pub anchor: Point3<f32>,
    pub bounds: Option<Aabb>,
    pub level: Level,
    /// The most entries that a walk can have on its stack.
    pub backlog: usize,
}

impl Tree {
    pub fn new(level: Level, draft: &Draft) -> Self {
        let links = draft.collapse();
        let mut nodes = memory::with_capacity(links.len());
        nodes.extend(links.iter().map(|&children| Node { planes: Default::default(), children }));
        let backlog = walk::backlog(&links);
        let mut tree = Self { nodes, anchor: Point3::origin(), bounds: None, level, backlog };
        tree.fit(&draft.extents);
        tree
    }

    /// Sets every box from those of the leaves.
    pub fn fit(&mut self, leaves: &[Extent]) {
        self.bounds = leaves.iter().copied().reduce(Extent::union).map(Extent::to_aabb);
        self.anchor = self.bounds.map_or(self.anchor, |bounds| bounds.closest_point([0.0; 3]));
        let mut extents = vec![Extent::EMPTY; self.nodes.len()];
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            node.planes = [[[f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]]; 3];
            let children = node.children.into_iter().take_while(|&child| child != Link::NONE);
            for (lane, child) in children.enumerate() {
                let extent = if child.is_leaf() { leaves } else { &extents }[child.index()];
                extents[index] = extents[index].union(extent);
                let Aabb { min, max } = extent.to_aabb();
                let (low, high) = (min - self.anchor, max - self.anchor);
                let margin = MARGIN * greater(largest(&low), largest(&high));
                for (axis, planes) in node.planes.iter_mut().enumerate() {
                    (planes[0][lane], planes[1][lane]) = (low[axis] - margin, high[axis] + margin);
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }
}

#[inline(always)]
fn largest(vector: &Vector3<f32>) -> f32 {
    greater(greater(vector.x.abs(), vector.y.abs()), vector.z.abs())
}

/// Yields the indices of the set bits of a mask of lanes, from the lowest.
#[derive(Clone, Copy)]
pub(crate) struct Lanes(pub u32);

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize % WIDTH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}
