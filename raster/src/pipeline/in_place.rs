//! Interpolating and blending whole blocks in the shader's own loop.
//!
//! The queue passes pixels from stage to stage through memory, and each stage waits for its own
//! loads. Here a triangle's terms stay at hand, and the blend overlaps the next call's texels.

use fearless_simd::{f32x8, f32x16, i32x8, prelude::*};

use super::block::{self, BLOCK_SIZE, TILE_SIDE};
use super::color::Colors;
use super::record::{Record, correct_for_perspective};
use super::whole_blocks::WholeBlock;
use crate::attachment::MAX_COLORS;
use crate::blend::{Kernel, limit};
use crate::simd::{array, dispatch};
use crate::{Float, Float4, Uint};

/// Each whole number as a float, since a vector is quickest to fill from memory.
static COORDINATES: [f32; TILE_SIDE] = {
    let (mut table, mut at) = ([0.0; TILE_SIDE], 0);
    while at < TILE_SIDE {
        table[at] = at as f32;
        at += 1;
    }
    table
};

/// Blocks of one triangle, and all that it takes to shade them.
pub(crate) struct BlockJob<'a> {
    pub(super) blocks: &'a [WholeBlock],
    pub(super) record: Record<'a>,
    pub(super) colors: &'a mut [Colors],
    pub(super) samples: usize,
    /// `Replace` for blocks that are wholly covered, or `Over` with one sample.
    pub(super) kernel: Kernel,
    pub saturates: [bool; MAX_COLORS],
    pub tile_origin: [f32; 2],
}

impl BlockJob<'_> {
    /// How many calls of the shader it takes.
    #[inline(always)]
    pub fn calls(&self) -> usize {
        self.blocks.len().div_ceil(2)
    }

    /// Returns the blocks of a call. The last stands in for any past the end.
    #[inline(always)]
    fn pair(&self, call: usize) -> [WholeBlock; 2] {
        array!(i in 2 => self.blocks[(2 * call + i).min(self.blocks.len() - 1)])
    }

    #[inline(always)]
    pub fn keys<S: Simd>(&self, simd: S, call: usize) -> Uint {
        let pair = self.pair(call);
        let [first, second] = array!(i in 2 => {
            let [column, row] = pair[i].column_and_row();
            block::keys(i32x8::splat(simd, pair[i].tag()), column, row)
        });
        Uint(bytemuck::cast(*first.combine(second)))
    }

    /// The compiler drops this from a shader that does not read its depth.
    #[inline(always)]
    pub fn depths<S: Simd>(&self, simd: S, call: usize) -> Float {
        let (pair, plane) = (self.pair(call), self.record.header().depth);
        let [first, second] = array!(i in 2 => plane.in_block::<S, 1>(simd, pair[i].index(), 0));
        Float(bytemuck::cast(*first.combine(second)))
    }

    /// Out of line, so that each shader compiles only one copy of the interpolation.
    #[inline(never)]
    pub fn interpolate_first(&self, varyings: &mut [Float]) {
        dispatch!(simd => self.interpolate(simd, 0, varyings));
    }

    #[inline(always)]
    pub fn interpolate<S: Simd>(&self, simd: S, call: usize, varyings: &mut [Float]) {
        let (pair, lanes) = (self.pair(call), block::pixels(simd, 0, 0));
        let [left, top, across, down] = self.record.header().shape;
        // All of these are multiples of 1/256 under 2¹⁶, so their sums are exact in any order.
        let mut offsets = array!(axis in 2 => {
            let from_corner = lanes[axis].to_float::<f32x8<S>>() - [left, top][axis];
            let [first, second] = array!(i in 2 => {
                from_corner + COORDINATES[(pair[i].column_and_row()[axis] * BLOCK_SIZE[axis]) as usize]
            });
            first.combine(second)
        });
        if (across.to_bits() | down.to_bits()) << 1 != 0 {
            offsets = correct_for_perspective(
                offsets,
                [f32x16::splat(simd, across), f32x16::splat(simd, down)],
            );
        }
        for (number, varying) in varyings.iter_mut().enumerate() {
            varying.0 = *self.record.varying(number, offsets);
        }
    }

    #[inline(always)]
    pub fn merge<S: Simd>(&mut self, simd: S, call: usize, target: usize, colors: &Float4) {
        let (tile, saturates) = (&mut self.colors[target], self.saturates[target]);
        for half in 0..2 {
            let Some(block) = self.blocks.get(2 * call + half) else { return };
            let color = array!(i in 4 => f32x8::load_array_ref(simd, &colors.channel(i).0.as_chunks().0[half]));
            let color = limit(color, saturates);
            if let Kernel::Over { scale_color, scale_alpha } = self.kernel {
                let kernel = Kernel::Over { scale_color, scale_alpha };
                let coverage = (block.lanes() != u8::MAX).then_some([block.lanes(); _]);
                tile.merge::<S, 1>(block.index(), coverage, color, kernel, saturates);
            } else {
                tile.replace(block.index(), self.samples, color);
            }
        }
    }
}
