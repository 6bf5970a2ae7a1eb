//! Converting between the target's rows of pixels and a tile's blocks.

use fearless_simd::{i32x16, prelude::*, u64x4, u64x8};

use super::block::{BLOCKS_ACROSS, TILE_SIDE};

/// One row of a tile's blocks, as two rows of 32-bit pixels. Each word is one row of a quad.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Strip([[[u64; 4]; BLOCKS_ACROSS / 2]; 2]);

impl Strip {
    /// Takes up to two rows, which may be short at the target's edge.
    #[inline]
    pub fn read(rows: &[&mut [u8]]) -> Self {
        let mut strip = Self::default();
        for (row, words) in rows.iter().zip(&mut strip.0) {
            copy_row::<{ 4 * TILE_SIDE }>(bytemuck::bytes_of_mut(words), row);
        }
        strip
    }

    #[inline(always)]
    pub fn write(&self, rows: &mut [&mut [u8]]) {
        for (row, words) in rows.iter_mut().zip(&self.0) {
            copy_row::<{ 4 * TILE_SIDE }>(row, bytemuck::bytes_of(words));
        }
    }

    /// Returns two neighbouring blocks.
    #[inline(always)]
    pub fn pair<S: Simd>(&self, simd: S, pair: usize) -> i32x16<S> {
        let [top, bottom] = &self.0;
        let (left, right) = u64x4::load_array_ref(simd, &top[pair])
            .interleave(u64x4::load_array_ref(simd, &bottom[pair]));
        left.combine(right).bitcast()
    }

    #[inline(always)]
    pub fn set_pair<S: Simd>(&mut self, pair: usize, blocks: i32x16<S>) {
        let (left, right) = blocks.bitcast::<u64x8<S>>().split();
        let (top, bottom) = left.deinterleave(right);
        (self.0[0][pair], self.0[1][pair]) = (*top, *bottom);
    }
}

/// Copies a tile's row of `BYTES`, or as many as a row at the target's edge has.
#[inline(always)]
pub(super) fn copy_row<const BYTES: usize>(to: &mut [u8], from: &[u8]) {
    // A copy of known length needs no call.
    if let (Some(to), Some(from)) = (to.first_chunk_mut::<BYTES>(), from.first_chunk()) {
        *to = *from;
    } else {
        let length = to.len().min(from.len());
        to[..length].copy_from_slice(&from[..length]);
    }
}
