//! Splitting a run of primitives in two by the binned surface area heuristic (Wald, 2007).

use fearless_simd::{f32x4, f32x8, i32x4, prelude::*};

use crate::Aabb;
use crate::real::lesser;

/// A box as `[min, tag, −max, 0]`, so that a union is one vector minimum.
///
/// The tag holds a primitive's index, and means nothing after a union.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Extent([f32; 8]);

impl Extent {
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

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours = lesser(*ours, theirs);
        }
        self
    }

    /// Returns half the surface area.
    #[inline(always)]
    pub fn area(&self) -> f32 {
        let [x, y, z] = [self.0[0] + self.0[4], self.0[1] + self.0[5], self.0[2] + self.0[6]];
        x * y + (x + y) * z
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Returns `min` and `−max`.
    #[inline(always)]
    fn halves<S: Simd>(&self, simd: S) -> (f32x4<S>, f32x4<S>) {
        (f32x4::from_slice(simd, &self.0[..4]), f32x4::from_slice(simd, &self.0[4..]))
    }
}

/// The outcome of a split: how many primitives now come first, and the boxes of both parts.
pub(super) struct Halves {
    pub count: usize,
    pub extents: [Extent; 2],
}

/// Reorders two or more primitives, whose box is `extent`, into two parts, neither empty. A leaf
/// costs the same however few of its `LEAF` places are taken.
#[inline(always)]
pub(super) fn split<S: Simd, const LEAF: usize>(
    simd: S,
    primitives: &mut [Extent],
    extent: &Extent,
) -> Halves {
    // The box is at hand, and serves unless huge primitives crowd every centre into one bin.
    let (low, negated_high) = extent.halves(simd);
    let mut range = (low + low, -(negated_high + negated_high));
    for is_last_try in [false, true] {
        let halves = if primitives.len() <= 64 {
            split_in_bins::<S, LEAF, 8>(simd, primitives, range)
        } else {
            split_in_bins::<S, LEAF, 16>(simd, primitives, range)
        };
        match halves {
            Some(halves) => return halves,
            None if is_last_try => {}
            None => range = range_of_centers(simd, primitives),
        }
    }
    let count = (primitives.len() / 2).next_multiple_of(LEAF);
    let (first, second) = primitives.split_at(count);
    Halves { count, extents: [union_of(first), union_of(second)] }
}

#[inline]
pub(super) fn union_of(primitives: &[Extent]) -> Extent {
    primitives.iter().copied().fold(Extent::EMPTY, Extent::union)
}

/// Centres are doubled throughout, to save halving them.
#[inline(always)]
fn center<S: Simd>(simd: S, primitive: &Extent) -> f32x4<S> {
    let (low, negated_high) = primitive.halves(simd);
    low - negated_high
}

#[inline(always)]
fn range_of_centers<S: Simd>(simd: S, primitives: &[Extent]) -> (f32x4<S>, f32x4<S>) {
    let mut low = f32x4::splat(simd, f32::INFINITY);
    let mut high = -low;
    for primitive in primitives {
        let center = center(simd, primitive);
        (low, high) = (low.min(center), high.max(center));
    }
    (low, high)
}

#[inline(always)]
fn split_in_bins<S: Simd, const LEAF: usize, const BINS: usize>(
    simd: S,
    primitives: &mut [Extent],
    (low, high): (f32x4<S>, f32x4<S>),
) -> Option<Halves> {
    let scale = f32x4::splat(simd, BINS as f32 * 0.999) / (high - low).max(1e-30);
    let empty = Extent::EMPTY.load(simd);
    let (mut boxes, mut counts) = ([[empty; BINS]; 3], [[0u32; BINS]; 3]);
    for primitive in primitives.iter() {
        let bins: i32x4<S> = ((center(simd, primitive) - low) * scale).to_int();
        let (bins, extent) = (bins.to_array(), primitive.load(simd));
        for axis in 0..3 {
            let bin = bins[axis] as usize % BINS;
            boxes[axis][bin] = boxes[axis][bin].min(extent);
            counts[axis][bin] += 1;
        }
    }

    let total = primitives.len() as u32;
    let (mut least, mut best) = (f32::INFINITY, None);
    for axis in 0..3 {
        let mut after = boxes[axis];
        for bin in (1..BINS - 1).rev() {
            after[bin] = after[bin].min(after[bin + 1]);
        }
        let (mut before, mut count) = (empty, 0);
        for bin in 1..BINS {
            before = before.min(boxes[axis][bin - 1]);
            count += counts[axis][bin - 1];
            let extents = [Extent(before.to_array()), Extent(after[bin].to_array())];
            // An empty part costs ∞ × 0, which is never the least.
            let cost = extents[0].area() * count.div_ceil(LEAF as u32) as f32
                + extents[1].area() * (total - count).div_ceil(LEAF as u32) as f32;
            if cost < least {
                (least, best) = (cost, Some((axis, bin, count as usize, extents)));
            }
        }
    }

    let (axis, bin, expected, extents) = best?;
    let (low, scale, mut count) = (low.to_array()[axis], scale.to_array()[axis], 0);
    for index in 0..primitives.len() {
        let primitive = &primitives[index].0;
        let is_first = (primitive[axis] - primitive[axis + 4] - low) * scale < bin as f32;
        // Swapping either way spares a branch that nothing could predict.
        primitives.swap(index, count);
        count += usize::from(is_first);
    }
    // They disagree only if a coordinate overflowed.
    (count == expected).then_some(Halves { count, extents })
}
