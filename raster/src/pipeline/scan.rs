//! Finds the samples of a tile that one triangle covers, by exact edge functions (Pineda, 1988).

use fearless_simd::{f32x8, i32x8, i32x16, mask32x8, prelude::*};

use super::block::{
    self, BLOCK_SIZE, BLOCKS_ACROSS, Coverage, MAX_SAMPLES, Rect, SampleWords, max_edge_increase,
    whole_quads,
};
use super::depth::{DepthPlane, DepthTest};
use super::queue::Queue;
use super::settings::Shading;
use super::setup::Edges;
use super::stencil::{StencilTest, Stencils, test_samples};
use super::whole_blocks::BlockList;
use crate::simd::array;

/// From this many blocks across, it pays to find where each row of blocks starts and ends.
const WIDE_BLOCKS: i32 = 5;
const BLOCK_LEFTS: [i32; BLOCKS_ACROSS] =
    [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60];

/// What a draw does with the samples that it covers.
#[derive(Clone, Copy)]
pub(super) struct Mode<'a> {
    /// None if its edges lie between blocks, since only the blocks inside it are visited.
    pub scissor: Option<Rect>,
    pub depth: Option<DepthTest>,
    /// For backs, and for fronts.
    pub stencil: Option<&'a [StencilTest; 2]>,
    pub shading: Shading,
}

impl Mode<'_> {
    /// Returns a mode with no scissor and no stencil.
    #[inline(always)]
    pub fn plain(depth: Option<DepthTest>, shading: Shading) -> Self {
        Self { scissor: None, depth, stencil: None, shading }
    }
}

/// The state for scanning one triangle over a tile's blocks.
pub(super) struct Scan<'a, S: Simd, const SAMPLES: usize> {
    pub simd: S,
    pub mode: Mode<'a>,
    pub edges: &'a [Edges; 3],
    pub lane: usize,
    pub plane: DepthPlane,
    /// The one for its side.
    pub stencil: Option<StencilTest>,
    pub tag: i32,
    pub id: i32,
    pub depths: &'a mut SampleWords,
    pub stencils: &'a mut Stencils,
    pub ids: &'a mut SampleWords,
    pub queue: &'a mut Queue,
    /// The lanes in which some sample has passed.
    pub passed: mask32x8<S>,
}

/// A block's pixels and the edge functions at their centres, or a step from one block to another.
#[derive(Clone, Copy)]
struct BlockValues<S: Simd> {
    pixels: [f32x8<S>; 2],
    edges: [i32x8<S>; 3],
}

impl<S: Simd> BlockValues<S> {
    #[inline(always)]
    fn moved(self, step: &Self) -> Self {
        Self {
            pixels: array!(axis in 2 => self.pixels[axis] + step.pixels[axis]),
            edges: array!(side in 3 => self.edges[side] + step.edges[side]),
        }
    }
}

impl<S: Simd, const SAMPLES: usize> Scan<'_, S, SAMPLES> {
    /// Tests `blocks`, and queues what passes if the draw is shaded at once.
    #[inline(always)]
    pub fn scan(&mut self, blocks: Rect) {
        if blocks.high[0] - blocks.low[0] + 1 < WIDE_BLOCKS {
            self.scan_narrow(blocks);
        } else {
            self.scan_wide(blocks, None);
        }
    }

    /// Tests every block in the bounds. A single flat loop mispredicts less than nested ones.
    #[inline(always)]
    fn scan_narrow(&mut self, Rect { low, high }: Rect) {
        let steps = [self.step(1, 0), self.step(low[0] - high[0], 1)];
        let (mut column, mut row) = (low[0], low[1]);
        let mut values = self.values_at(column, row);
        let max_increase = array!(side in 3 => {
            let offsets = array!(sample in 4 => self.edges[side].samples[sample].0[self.lane]);
            offsets[0].max(offsets[1]).max(offsets[2].max(offsets[3]))
        });
        while row <= high[1] {
            // With four samples, it pays to branch past the blocks that the triangle cannot cover.
            let [a, b, c] = array!(side in 3 => values.edges[side] + max_increase[side]);
            if SAMPLES == 1 || (a | b | c).simd_ge(0).any_true() {
                let coverage = self.test(column, row, values);
                self.enqueue(column, row, coverage);
            }
            let wraps = column == high[0];
            values = values.moved(&steps[usize::from(wraps)]);
            column = std::hint::select_unpredictable(wraps, low[0], column + 1);
            row += i32::from(wraps);
        }
    }

    /// Tests, in each row, only the blocks that no edge rules out. The covered ones go to `list`
    /// if there is one, and not to the queue.
    #[inline(always)]
    pub fn scan_wide(&mut self, Rect { low, high }: Rect, mut list: Option<&mut BlockList<'_>>) {
        let slopes = array!(side in 3 => self.slope(side));
        let mut maxima = array!(side in 3 => {
            let [across, down] = slopes[side];
            let left = self.edges[side].origin.0[self.lane] + down * BLOCK_SIZE[1] * low[1];
            i32x16::simd_from(self.simd, BLOCK_LEFTS) * across
                + (left + max_edge_increase(slopes[side], BLOCK_SIZE))
        });
        let (origin, right) = (self.values_at(0, 0), self.step(1, 0));
        for row in low[1]..high[1] + 1 {
            let reached = (maxima[0] | maxima[1] | maxima[2]).simd_ge(0).to_bitmask() as u32;
            maxima = array!(side in 3 => maxima[side] + BLOCK_SIZE[1] * slopes[side][1]);
            let first = low[0].max(reached.trailing_zeros() as i32);
            let last = high[0].min(31 - reached.leading_zeros() as i32);
            if first > last {
                continue;
            }
            let mut values = origin.moved(&self.step(first, row));
            for column in first..last + 1 {
                let coverage = self.test(column, row, values);
                match &mut list {
                    Some(list) => list.push(self.tag, block::index(column, row), coverage[0]),
                    None => self.enqueue(column, row, coverage),
                }
                values = values.moved(&right);
            }
        }
    }

    /// Returns how an edge function changes for each pixel across and down.
    #[inline(always)]
    fn slope(&self, side: usize) -> [i32; 2] {
        [self.edges[side].across.0[self.lane], self.edges[side].down.0[self.lane]]
    }

    #[inline(always)]
    fn values_at(&self, column: i32, row: i32) -> BlockValues<S> {
        let [x, y] = block::pixels(self.simd, column, row);
        let edges = array!(side in 3 => {
            let [across, down] = self.slope(side);
            x * across + y * down + self.edges[side].origin.0[self.lane]
        });
        BlockValues { pixels: [x.to_float(), y.to_float()], edges }
    }

    #[inline(always)]
    fn step(&self, columns: i32, rows: i32) -> BlockValues<S> {
        let (x, y) = (columns * BLOCK_SIZE[0], rows * BLOCK_SIZE[1]);
        let edges = array!(side in 3 => {
            let [across, down] = self.slope(side);
            i32x8::splat(self.simd, x * across + y * down)
        });
        BlockValues {
            pixels: [f32x8::splat(self.simd, x as f32), f32x8::splat(self.simd, y as f32)],
            edges,
        }
    }

    #[inline(always)]
    fn test(
        &mut self,
        column: i32,
        row: i32,
        BlockValues { pixels, mut edges }: BlockValues<S>,
    ) -> Coverage {
        let (simd, block) = (self.simd, block::index(column, row));
        if let Some(Rect { low, high }) = self.mode.scissor {
            let [beside, beyond] = array!(axis in 2 => {
                pixels[axis].simd_lt(low[axis] as f32) | pixels[axis].simd_gt(high[axis] as f32)
            });
            edges[0] = (beside | beyond).select(i32x8::splat(simd, i32::MIN / 2), edges[0]);
        }
        let mut coverage = [0; MAX_SAMPLES];
        for (sample, covered) in coverage[..SAMPLES].iter_mut().enumerate() {
            let [a, b, c] = match SAMPLES {
                1 => edges,
                _ => {
                    array!(side in 3 => edges[side] + self.edges[side].samples[sample].0[self.lane])
                }
            };
            let (inside, slot) = ((a | b | c).simd_ge(0), block * SAMPLES + sample);
            let depth = self.plane.at::<S, SAMPLES>(pixels, sample);
            let stored = (&mut self.depths[slot], &mut self.stencils[slot]);
            let passed =
                test_samples(self.mode.depth, self.stencil.as_ref(), inside, depth, stored);
            if self.mode.shading == Shading::Deferred {
                let ids = &mut self.ids[slot];
                ids.0 = *passed.select(i32x8::splat(simd, self.id), ids.load(simd));
            }
            self.passed |= passed;
            *covered = passed.to_bitmask() as u8;
        }
        coverage
    }

    #[inline(always)]
    fn enqueue(&mut self, column: i32, row: i32, coverage: Coverage) {
        let (simd, block) = (self.simd, block::index(column, row));
        let lanes = coverage[0] | coverage[1] | coverage[2] | coverage[3];
        if self.mode.shading == Shading::Immediate && lanes != 0 {
            let keys = block::keys(i32x8::splat(simd, self.tag), column, row);
            if lanes == u8::MAX {
                self.queue.push(block, keys, lanes, coverage);
            } else {
                self.queue.push_some(block, keys, whole_quads(lanes), coverage);
            }
        }
    }
}
