//! Depth planes and the depth test. Depths lie in [0, 1], where floats sort as their bits do.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::block::{self, Aligned8, BLOCKS_ACROSS, SAMPLE_OFFSETS};
use crate::Compare;
use crate::simd::array;

/// Every comparison as one range check on the difference of two numbers that are not negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Comparison {
    shift: i32,
    limit: i32,
}

impl Comparison {
    pub fn new(compare: Compare) -> Self {
        let (first, last) = match compare {
            Compare::Less => (i32::MIN, -1),
            Compare::LessEqual => (i32::MIN, 0),
            Compare::Equal => (0, 0),
            Compare::GreaterEqual => (0, i32::MAX),
            Compare::Greater => (1, i32::MAX),
            Compare::NotEqual => (1, -1),
            Compare::Never => (i32::MAX, i32::MAX),
            Compare::Always => (i32::MIN, i32::MAX),
        };
        let shift = i32::MIN.wrapping_sub(first);
        Self { shift, limit: last.wrapping_add(shift) }
    }

    #[inline(always)]
    pub fn passes<S: Simd>(self, new: i32x8<S>, stored: i32x8<S>) -> mask32x8<S> {
        (new - stored + self.shift).simd_le(self.limit)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DepthTest {
    comparison: Comparison,
    pub writes: bool,
}

impl DepthTest {
    /// Returns none if the test would do nothing.
    pub fn new(compare: Compare, writes: bool) -> Option<Self> {
        (writes || compare != Compare::Always)
            .then(|| Self { comparison: Comparison::new(compare), writes })
    }

    /// Returns the same test with `writes` as a constant, so that the compiler drops its branch.
    #[inline(always)]
    pub fn writing(self) -> Self {
        Self { writes: true, ..self }
    }

    /// Returns the `covered` lanes that pass, and stores their depth if this test writes.
    #[inline(always)]
    pub fn apply<S: Simd>(
        self,
        covered: mask32x8<S>,
        depth: i32x8<S>,
        stored: &mut Aligned8<i32>,
    ) -> mask32x8<S> {
        let old = stored.load(depth.simd);
        let passed = covered & self.comparison.passes(depth, old);
        if self.writes {
            stored.0 = *passed.select(depth, old);
        }
        passed
    }
}

/// A triangle's depth at the tile's first pixel, and its change for each pixel across and down.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DepthPlane {
    origin: f32,
    gradient: [f32; 2],
}

impl DepthPlane {
    /// Returns the bits of the depth at one sample of each pixel.
    #[inline(always)]
    pub fn at<S: Simd, const SAMPLES: usize>(
        self,
        [x, y]: [f32x8<S>; 2],
        sample: usize,
    ) -> i32x8<S> {
        let [across, down] = self.gradient;
        let mut depth = x.mul_add(across, y.mul_add(down, self.origin));
        if SAMPLES > 1 {
            let [right, below] = SAMPLE_OFFSETS[sample];
            depth += across * (right as f32 / 256.0) + down * (below as f32 / 256.0);
        }
        clamp(depth.bitcast())
    }

    /// The same for the pixels of a block.
    #[inline(always)]
    pub fn in_block<S: Simd, const SAMPLES: usize>(
        self,
        simd: S,
        block: usize,
        sample: usize,
    ) -> i32x8<S> {
        let [x, y] =
            block::pixels(simd, (block % BLOCKS_ACROSS) as i32, (block / BLOCKS_ACROSS) as i32);
        self.at::<S, SAMPLES>([x.to_float(), y.to_float()], sample)
    }

    /// The same at the centres of pixels that each have a plane of their own.
    #[inline(always)]
    pub fn each_at<S: Simd>(planes: [Self; 8], [x, y]: [f32x8<S>; 2]) -> i32x8<S> {
        let origin = f32x8::simd_from(x.simd, array!(lane in 8 => planes[lane].origin));
        let [across, down] = array!(axis in 2 => f32x8::simd_from(x.simd, array!(lane in 8 => planes[lane].gradient[axis])));
        clamp(x.mul_add(across, y.mul_add(down, origin)).bitcast())
    }
}

#[inline(always)]
pub(super) fn clamp<S: Simd>(bits: i32x8<S>) -> i32x8<S> {
    bits.max(0).min(1_f32.to_bits().cast_signed())
}
