//! Eight boxes or triangles, one in each lane, and their extents along any axis.
//!
//! Coordinates are measured from some nearby point, and extents are padded to cover the rounding
//! of that subtraction and of their own arithmetic.

use fearless_simd::{f32x8, prelude::*};
use nalgebra::Vector3;

use super::node::{LaneMask, MARGIN, Node};
use crate::real::{Wide, greater, lesser, widen};

/// A point or a vector in each lane.
pub(crate) type Vectors<S> = [f32x8<S>; 3];

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> Vectors<S> {
    [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)]
}

#[inline(always)]
pub(crate) fn minus<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(crate) fn scaled<S: Simd>(a: Vectors<S>, factor: f32x8<S>) -> Vectors<S> {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}

#[inline(always)]
pub(crate) fn abs<S: Simd>(a: Vectors<S>) -> Vectors<S> {
    [a[0].abs(), a[1].abs(), a[2].abs()]
}

/// It may be fused, so its last bit depends on the processor.
#[inline(always)]
pub(crate) fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
pub(crate) fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [
        a[1].mul_sub(b[2], a[2] * b[1]),
        a[2].mul_sub(b[0], a[0] * b[2]),
        a[0].mul_sub(b[1], a[1] * b[0]),
    ]
}

pub(crate) trait Eight<S: Simd> {
    fn boxes(&self) -> &EightBoxes<S>;

    /// Returns the least and the greatest height along a unit vector.
    fn extent(&self, axis: Vectors<S>) -> [f32x8<S>; 2];
}

#[derive(Clone, Copy)]
pub(crate) struct EightBoxes<S: Simd> {
    pub centers: Vectors<S>,
    pub halves: Vectors<S>,
    /// How much of each half is padding.
    margins: f32x8<S>,
}

impl<S: Simd> EightBoxes<S> {
    /// The children of a node, measured from a point at `from_anchor` from the tree's anchor.
    #[inline(always)]
    pub fn of_node(simd: S, node: &Node, from_anchor: Vector3<f32>, padding: f32) -> Self {
        let from = splat(simd, from_anchor.into());
        let (mut low, mut high) = (from, from);
        for (axis, planes) in node.planes.iter().enumerate() {
            low[axis] = f32x8::load_array_ref(simd, &planes[0]) - from[axis];
            high[axis] = f32x8::load_array_ref(simd, &planes[1]) - from[axis];
        }
        Self::between(low, high, f32x8::splat(simd, padding))
    }

    /// Returns one box's centre and half sides.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> (Wide, Wide) {
        let one = |[x, y, z]: &Vectors<S>| {
            Vector3::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane]).cast()
        };
        (one(&self.centers), one(&self.halves))
    }

    /// Returns the corners of the box round some of them.
    #[inline(always)]
    pub fn union(&self, lanes: LaneMask) -> (Wide, Wide) {
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for axis in 0..3 {
            let (center, half) = (self.centers[axis], self.halves[axis]);
            let (low, high) = ((center - half).to_array(), (center + half).to_array());
            for lane in lanes {
                // A box that has overflowed to NaN could be anywhere.
                min[axis] = lesser(greater(low[lane], f32::NEG_INFINITY), min[axis]);
                max[axis] = greater(lesser(high[lane], f32::INFINITY), max[axis]);
            }
        }
        (widen(&min.into()), widen(&max.into()))
    }

    #[inline(always)]
    fn between(low: Vectors<S>, high: Vectors<S>, padding: f32x8<S>) -> Self {
        let (mut centers, mut halves) = (low, high);
        for axis in 0..3 {
            centers[axis] = low[axis].mul_add(0.5, high[axis] * 0.5);
            halves[axis] = high[axis] - centers[axis];
        }
        Self::padded(centers, halves, padding)
    }

    #[inline(always)]
    pub fn padded(centers: Vectors<S>, [x, y, z]: Vectors<S>, padding: f32x8<S>) -> Self {
        let reach = (centers[0].abs() + x).max(centers[1].abs() + y).max(centers[2].abs() + z);
        let margins = reach.mul_add(MARGIN, padding);
        Self { centers, halves: [x + margins, y + margins, z + margins], margins }
    }
}

impl<S: Simd> Eight<S> for EightBoxes<S> {
    #[inline(always)]
    fn boxes(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn extent(&self, axis: Vectors<S>) -> [f32x8<S>; 2] {
        let (middle, reach) = (dot(axis, self.centers), dot(abs(axis), self.halves));
        [middle - reach, middle + reach]
    }
}

pub(crate) struct EightTriangles<S: Simd> {
    corners: [Vectors<S>; 3],
    boxes: EightBoxes<S>,
}

impl<S: Simd> EightTriangles<S> {
    #[inline(always)]
    pub fn new(corners @ [a, b, c]: [Vectors<S>; 3], padding: f32x8<S>) -> Self {
        let (mut low, mut high) = (a, a);
        for axis in 0..3 {
            low[axis] = a[axis].min(b[axis]).min(c[axis]);
            high[axis] = a[axis].max(b[axis]).max(c[axis]);
        }
        Self { corners, boxes: EightBoxes::between(low, high, padding) }
    }
}

impl<S: Simd> Eight<S> for EightTriangles<S> {
    #[inline(always)]
    fn boxes(&self) -> &EightBoxes<S> {
        &self.boxes
    }

    #[inline(always)]
    fn extent(&self, axis: Vectors<S>) -> [f32x8<S>; 2] {
        let [a, b, c] = self.corners;
        let (a, b, c, margins) =
            (dot(axis, a), dot(axis, b), dot(axis, c), self.boxes.margins * 2.0);
        [a.min(b).min(c) - margins, a.max(b).max(c) + margins]
    }
}
