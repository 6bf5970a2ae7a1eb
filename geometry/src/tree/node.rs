//! The nodes of the wide tree, references to them, and masks of their lanes.

use fearless_simd::{prelude::*, u32x8};
use nalgebra::Point3;

use super::packed_box::PackedBox;
use crate::Aabb;
use crate::real::{greater, largest};

/// The children of a node, and the lanes of a vector.
pub(crate) const WIDTH: usize = 8;

/// How much boxes and rays are each padded, relative to their distance from the tree's anchor. It
/// covers the rounding of the box test and of the triangle test, so no hit is ever culled.
pub(crate) const MARGIN: f32 = 8.0 * f32::EPSILON;

/// What a node points to: a node's index, or a leaf's with the top bit set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NodeRef(pub u32);

impl NodeRef {
    const LEAF: u32 = 1 << 31;
    pub const ROOT: Self = Self(0);
    /// Fills unused lanes. If overflow lets a query into one, it reads as a leaf that is out of
    /// range.
    pub const NONE: Self = Self(u32::MAX);

    pub fn to_leaf(index: usize) -> Self {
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

/// An interior node, with one child in each SIMD lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The children's padded boxes, relative to the anchor: by axis, then low or high, then child.
    pub planes: [[[f32; WIDTH]; 2]; 3],
    pub children: [NodeRef; WIDTH],
}

impl Node {
    pub const EMPTY: Self = Self {
        planes: [[[f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]]; 3],
        children: [NodeRef::NONE; WIDTH],
    };

    /// Yields the children, which fill the first lanes.
    #[inline]
    pub fn children(&self) -> impl Iterator<Item = NodeRef> + use<> {
        self.children.into_iter().take_while(|&child| child != NodeRef::NONE)
    }

    #[inline(always)]
    pub fn occupied<S: Simd>(&self, simd: S) -> LaneMask {
        let children = u32x8::load_array(simd, self.children.map(|child| child.0));
        LaneMask(children.simd_ne(NodeRef::NONE.0).to_bitmask() as u32)
    }

    #[inline]
    pub fn set_box(&mut self, lane: usize, extent: PackedBox, anchor: Point3<f32>) {
        let Aabb { min, max } = extent.to_aabb();
        let (low, high) = (min - anchor, max - anchor);
        let margin = MARGIN * greater(largest(&low), largest(&high));
        for (axis, planes) in self.planes.iter_mut().enumerate() {
            (planes[0][lane], planes[1][lane]) = (low[axis] - margin, high[axis] + margin);
        }
    }
}

/// The children of a node that a query reaches, and the distance to each.
#[derive(Clone, Copy)]
pub(crate) struct ChildHits {
    pub lanes: LaneMask,
    pub distances: [f32; WIDTH],
}

impl ChildHits {
    /// Takes out the nearest lane, unless it is past `limit`.
    #[inline(always)]
    pub fn pop_nearest(&mut self, limit: f32) -> Option<usize> {
        let mut others = self.lanes;
        let mut nearest = others.next()?;
        for lane in others {
            let is_nearer = self.distances[lane] < self.distances[nearest];
            nearest = core::hint::select_unpredictable(is_nearer, lane, nearest);
        }
        self.lanes.0 &= !(1 << nearest);
        if self.distances[nearest] > limit { None } else { Some(nearest) }
    }
}

/// Yields the indices of the set bits of a mask of lanes, from the lowest.
#[derive(Clone, Copy)]
pub(crate) struct LaneMask(pub u32);

impl Iterator for LaneMask {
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
