//! The layout of a tile: 16×16 blocks, each of four 2×2 quads, all in reading order.

use fearless_simd::{i32x16, prelude::*};

use crate::LANES;

pub(super) const TILE_SIDE: usize = 64;
pub(super) const BLOCKS_ACROSS: usize = TILE_SIDE / 4;
pub(super) const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;
pub(super) const MAX_SAMPLES: usize = 4;

/// Where each of four samples lies from its pixel's centre, in window units.
pub(super) const SAMPLE_OFFSETS: [[i32; 2]; MAX_SAMPLES] =
    [[-32, -96], [96, -32], [-96, 32], [32, 96]];

const LANE_X: [i32; LANES] = [0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3];
const LANE_Y: [i32; LANES] = [0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3];
/// The lanes in each row of a block.
pub(super) const ROW_LANES: [[usize; 4]; 4] =
    [[0, 1, 4, 5], [2, 3, 6, 7], [8, 9, 12, 13], [10, 11, 14, 15]];

/// A bit for each lane of a block, for each sample.
pub(super) type Coverage = [u16; MAX_SAMPLES];

/// A key names a pixel to shade. From the low bits up, it holds the pixel's x and y in the tile,
/// then a tag: a bit that is set on a front face, and the number of the triangle's record.
pub(crate) mod key {
    pub const COORDINATE: u32 = 63;
    pub const Y_SHIFT: u32 = 6;
    pub const TAG_SHIFT: u32 = 12;
    pub const RECORD_SHIFT: u32 = 13;
}

/// How far the samples reach from a pixel's centre on either axis, in window units.
pub(super) const fn sample_reach(samples: usize) -> i32 {
    if samples == 1 { 0 } else { 96 }
}

#[inline(always)]
pub(super) fn number(column: i32, row: i32) -> usize {
    (row as usize * BLOCKS_ACROSS + column as usize) % BLOCKS
}

/// Returns the coordinates, in the tile, of a block's pixels.
#[inline(always)]
pub(super) fn pixels<S: Simd>(simd: S, column: i32, row: i32) -> [i32x16<S>; 2] {
    [i32x16::simd_from(simd, LANE_X) + 4 * column, i32x16::simd_from(simd, LANE_Y) + 4 * row]
}

/// Bounds how much greater an edge function, with these steps for each pixel across and down, is
/// at any sample in a square than at the square's first pixel.
#[inline(always)]
pub(super) fn most_gained([across, down]: [i32; 2], side: i32) -> i32 {
    (across.max(0) + down.max(0)) * (side - 1) + (across.abs() + down.abs()) / 2 + 1
}

/// Returns all the lanes of the quads that hold any of `lanes`.
#[inline(always)]
pub(super) fn whole_quads(lanes: u16) -> u16 {
    let pairs = lanes | lanes >> 1;
    ((pairs | pairs >> 2) & 0x1111) * 15
}

/// Allocates a tile's buffer without passing it through the stack.
pub(super) fn buffer<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

/// A rectangle of pixels, blocks or tiles, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    pub low: [i32; 2],
    pub high: [i32; 2],
}

impl Rect {
    pub const EMPTY: Self = Self { low: [i32::MAX; 2], high: [i32::MIN; 2] };
    pub const TILE: Self = Self { low: [0; 2], high: [TILE_SIDE as i32 - 1; 2] };

    /// Returns the pixels that may have a sample within the bounds of these window points.
    #[inline(always)]
    pub fn around([a, b, c]: [[i32; 2]; 3], reach: i32) -> Self {
        let low = |axis: usize| (a[axis].min(b[axis]).min(c[axis]) + 255 - reach) >> 8;
        let high = |axis: usize| (a[axis].max(b[axis]).max(c[axis]) + reach) >> 8;
        Self { low: [low(0), low(1)], high: [high(0), high(1)] }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.low[0] > self.high[0]) | (self.low[1] > self.high[1])
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            low: [self.low[0].max(other.low[0]), self.low[1].max(other.low[1])],
            high: [self.high[0].min(other.high[0]), self.high[1].min(other.high[1])],
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: [self.low[0].min(other.low[0]), self.low[1].min(other.low[1])],
            high: [self.high[0].max(other.high[0]), self.high[1].max(other.high[1])],
        }
    }

    #[inline(always)]
    pub fn relative_to(self, [x, y]: [i32; 2]) -> Self {
        Self { low: [self.low[0] - x, self.low[1] - y], high: [self.high[0] - x, self.high[1] - y] }
    }

    /// Returns the squares of `side` pixels, a power of two, that this touches.
    #[inline(always)]
    pub fn in_units_of(self, side: usize) -> Self {
        let (Self { low, high }, shift) = (self, side.ilog2());
        Self { low: [low[0] >> shift, low[1] >> shift], high: [high[0] >> shift, high[1] >> shift] }
    }
}
