//! Moving a node's boxes or a leaf's triangles into the world, eight at a time.

use fearless_simd::{f32x8, prelude::*};
use nalgebra::{Point3, Vector3};

use super::leaf::Leaf;
use crate::real::{Wide, largest, narrow, widen_point};
use crate::transform::Transform;
use crate::tree::eight::{EightBoxes, EightTriangles, Vectors, abs, dot, splat};
use crate::tree::{MARGIN, Node};

/// Moves points that are measured from a tree's anchor into the world, measured from an origin.
pub(super) struct Placer<S: Simd> {
    anchor: Point3<f32>,
    rows: [Vectors<S>; 3],
    shift: Vectors<S>,
    /// Covers the rounding of the shift.
    padding: f32,
}

impl<S: Simd> Placer<S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        transform: &Transform,
        anchor: Point3<f32>,
        origin: Wide,
        padding: f32,
    ) -> Self {
        let shift = narrow::<f32>(transform.to_world(widen_point(anchor)) - origin);
        let [x, y, z] = transform.rows();
        Self {
            anchor,
            rows: [splat(simd, x), splat(simd, y), splat(simd, z)],
            shift: splat(simd, shift.into()),
            padding: padding + MARGIN * largest(&shift),
        }
    }

    #[inline(always)]
    fn point(&self, local: Vectors<S>) -> Vectors<S> {
        let ([x, y, z], shift) = (self.rows, self.shift);
        [dot(x, local) + shift[0], dot(y, local) + shift[1], dot(z, local) + shift[2]]
    }

    /// Returns the half sides of the box round a moved box.
    #[inline(always)]
    fn halves(&self, local: Vectors<S>) -> Vectors<S> {
        let [x, y, z] = self.rows;
        [dot(abs(x), local), dot(abs(y), local), dot(abs(z), local)]
    }

    /// The boxes' own margins, which grow with their distance from the anchor, cover the products.
    #[inline(always)]
    pub fn boxes(&self, node: &Node) -> EightBoxes<S> {
        let padding = f32x8::splat(self.shift[0].simd, self.padding);
        let local = EightBoxes::of_node(padding.simd, node, Vector3::zeros(), 0.0);
        EightBoxes::padded(self.point(local.centers), self.halves(local.halves), padding)
    }

    #[inline(always)]
    pub fn triangles(&self, leaf: &Leaf) -> EightTriangles<S> {
        let [a, b, c] = leaf.corners(self.shift[0].simd, self.anchor);
        let mut sizes = abs(a);
        for axis in 0..3 {
            sizes[axis] = sizes[axis].max(b[axis].abs()).max(c[axis].abs());
        }
        let [x, y, z] = self.halves(sizes);
        let padding = x.max(y).max(z).mul_add(MARGIN, self.padding);
        EightTriangles::new([self.point(a), self.point(b), self.point(c)], padding)
    }
}
