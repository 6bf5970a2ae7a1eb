//! The boxes that the builder sorts.

use fearless_simd::{f32x4, f32x8, prelude::*};

use crate::real::lesser;
use crate::{Aabb, parallel};

/// A box as `[min, tag, −max, 0]`, so that a union is one vector minimum.
///
/// The tag holds a primitive's index, and means nothing after a union.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct PackedBox(pub(super) [f32; 8]);

impl PackedBox {
    pub const EMPTY: Self = Self([f32::INFINITY; 8]);
    /// Keeps a tag from being subnormal, which is slow to compute with.
    const TAG: u32 = 1 << 30;

    #[inline(always)]
    pub fn new(Aabb { min, max }: Aabb, index: usize) -> Self {
        let tag = f32::from_bits(index as u32 | Self::TAG);
        Self([min.x, min.y, min.z, tag, -max.x, -max.y, -max.z, 0.0])
    }

    #[inline(always)]
    pub fn index(&self) -> u32 {
        self.0[3].to_bits() & !Self::TAG
    }

    #[inline(always)]
    pub fn to_aabb(self) -> Aabb {
        let [x, y, z, _, high_x, high_y, high_z, _] = self.0;
        Aabb { min: [x, y, z].into(), max: [-high_x, -high_y, -high_z].into() }
    }

    /// Returns `None` for [`EMPTY`](Self::EMPTY).
    pub fn to_bounds(self) -> Option<Aabb> {
        (self.0[0] < f32::INFINITY).then(|| self.to_aabb())
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours = lesser(*ours, theirs);
        }
        self
    }

    pub fn union_of_many(boxes: &[Self]) -> Self {
        union_of(&parallel::map_ranges(boxes.len(), |range| union_of(&boxes[range])))
    }

    #[inline(always)]
    fn negated_size(&self) -> [f32; 3] {
        [self.0[0] + self.0[4], self.0[1] + self.0[5], self.0[2] + self.0[6]]
    }

    /// Returns half the surface area.
    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [x, y, z] = self.negated_size();
        x * y + (x + y) * z
    }

    /// Returns the sum of the sides.
    #[inline(always)]
    pub(super) fn side_sum(&self) -> f32 {
        let [x, y, z] = self.negated_size();
        -(x + y + z)
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Returns `min` and `−max`.
    #[inline(always)]
    pub(super) fn halves<S: Simd>(&self, simd: S) -> (f32x4<S>, f32x4<S>) {
        (f32x4::from_slice(simd, &self.0[..4]), f32x4::from_slice(simd, &self.0[4..]))
    }
}

#[inline]
pub(super) fn union_of(boxes: &[PackedBox]) -> PackedBox {
    boxes.iter().copied().fold(PackedBox::EMPTY, PackedBox::union)
}
