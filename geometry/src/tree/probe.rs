//! One ray against the eight boxes of a node.

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::{Lanes, MARGIN, Node, Reached, Tree};
use crate::Ray;

/// No component of a direction is taken to be less than this share of the longest, which keeps
/// 0 × ∞ out of the slab test. The ray drifts by far less than the boxes' margin.
pub(crate) const SHORTEST_STEP: f32 = 1.0 / (1 << 30) as f32;

/// A ray, or a bound on several, as the times at which it meets planes: `plane × scale + offset`.
#[derive(Clone, Copy)]
pub(crate) struct Probe<S: Simd> {
    pub entry_scales: [f32x8<S>; 3],
    pub entry_offsets: [f32x8<S>; 3],
    pub exit_scales: [f32x8<S>; 3],
    pub exit_offsets: [f32x8<S>; 3],
    /// Whether it runs down each axis, and so enters by the high plane.
    pub descends: [bool; 3],
    pub start: f32x8<S>,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    pub fn new(simd: S, tree: &Tree, ray: &Ray) -> Self {
        let (origin, direction) = (ray.origin - tree.anchor, ray.direction);
        let origin = f32x4::load_array(simd, [origin.x, origin.y, origin.z, 0.0]);
        let direction = f32x4::load_array(simd, [direction.x, direction.y, direction.z, 0.0]);
        let rates = 1.0 / direction.abs().max(direction.abs().reduce_max() * SHORTEST_STEP);
        let scales = rates.copysign(direction);
        // The ray's share of the margin goes into its offsets, and so costs nothing at a node.
        let (slack, offsets) = (rates * (origin.abs().reduce_max() * MARGIN), -origin * scales);
        let (scales, direction) = (spread(simd, scales), &ray.direction);
        Self {
            entry_scales: scales,
            entry_offsets: spread(simd, offsets - slack),
            exit_scales: scales,
            exit_offsets: spread(simd, offsets + slack),
            descends: [
                direction.x.is_sign_negative(),
                direction.y.is_sign_negative(),
                direction.z.is_sign_negative(),
            ],
            start: f32x8::splat(simd, ray.start),
        }
    }

    #[inline(always)]
    pub fn reach(&self, node: &Node, limit: f32) -> Reached {
        let simd = self.start.simd;
        let (mut entries, mut exits) = ([self.start; 3], [self.start; 3]);
        for axis in 0..3 {
            let (planes, descends) = (&node.planes[axis], self.descends[axis]);
            entries[axis] = f32x8::load_array_ref(simd, &planes[usize::from(descends)]);
            exits[axis] = f32x8::load_array_ref(simd, &planes[usize::from(!descends)]);
        }
        let (lanes, entry) = self.clip(entries, exits, f32x8::splat(simd, limit));
        Reached { lanes, distances: entry.to_array() }
    }

    /// Returns the lanes that pass between the planes within `limit`, and when they enter.
    #[inline(always)]
    pub fn clip(
        &self,
        mut entries: [f32x8<S>; 3],
        mut exits: [f32x8<S>; 3],
        limit: f32x8<S>,
    ) -> (Lanes, f32x8<S>) {
        for axis in 0..3 {
            entries[axis] =
                entries[axis].mul_add(self.entry_scales[axis], self.entry_offsets[axis]);
            exits[axis] = exits[axis].mul_add(self.exit_scales[axis], self.exit_offsets[axis]);
        }
        let entry = entries[0].max(entries[1]).max(entries[2].max(self.start));
        let exit = exits[0].min(exits[1]).min(exits[2].min(limit));
        (Lanes(entry.simd_le(exit).to_bitmask() as u32), entry)
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, vector: f32x4<S>) -> [f32x8<S>; 3] {
    let [x, y, z, _] = vector.to_array();
    [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)]
}
