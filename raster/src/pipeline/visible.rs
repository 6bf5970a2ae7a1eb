//! Shading the pixels that a tile's visibility buffer has left visible.

use fearless_simd::{i32x8, mask32x8, prelude::*};

use super::block::{self, Aligned8, BLOCKS, BLOCKS_ACROSS, Rect};
use super::deferred::{LOWEST_ID, NO_TAG, Run, enqueue};
use super::frame::Frame;
use super::tile::Tile;
use super::whole_blocks::BlockList;
use crate::program::Interruption;
use crate::simd::dispatch;

/// Past this, the ids are cleared and start again, so that they never overflow.
const MAX_FIRST_ID: i32 = 1 << 30;

/// For each row of a tile, a bit for each of its blocks.
type BlockSet = [u16; BLOCKS / BLOCKS_ACROSS];

impl Tile {
    /// Shades the visible pixels of every deferred run, and clears the list of runs.
    pub(super) fn shade_runs<const SAMPLES: usize>(&mut self, frame: &Frame<'_>) {
        for number in 0..self.deferred.runs.len() {
            let run = self.deferred.runs[number].clone();
            frame.report(run.draw, self.shade_run::<SAMPLES>(frame, &run));
        }
        let deferred = &mut self.deferred;
        deferred.first_id += deferred.runs.last().map_or(0, |run| run.tags().end);
        deferred.runs.clear();
        if deferred.first_id > MAX_FIRST_ID {
            deferred.ids.fill(Aligned8::default());
            deferred.first_id = LOWEST_ID;
        }
    }

    fn shade_run<const SAMPLES: usize>(
        &mut self,
        frame: &Frame<'_>,
        run: &Run,
    ) -> Result<(), Interruption> {
        let Rect { low, high } = run.blocks;
        let mut to_queue = [((2 << high[0]) - (1 << low[0])) as u16; _];
        if run.has_broad {
            let count = self.take_whole_blocks::<SAMPLES>(run, &mut to_queue);
            self.shade_whole_blocks(frame, run.draw, count)?;
        }
        // Shading a pixel again only writes the same colour, so it is safe to start over.
        match self.shade_queued::<SAMPLES>(frame, run, &to_queue, false) {
            Err(Interruption::NeedsQuads) => {
                self.shade_queued::<SAMPLES>(frame, run, &to_queue, true)
            }
            outcome => outcome,
        }
    }

    /// Takes the blocks that have a single id out of `blocks`. Lists those of the run, and returns
    /// how many they are.
    #[inline(never)]
    fn take_whole_blocks<const SAMPLES: usize>(
        &mut self,
        run: &Run,
        blocks: &mut BlockSet,
    ) -> usize {
        dispatch!(simd => {
            let (Rect { low, high }, tags) = (run.blocks, run.tags());
            let (ids, first_id) = (&*self.deferred.ids, self.deferred.first_id);
            let mut list = BlockList::new(&mut self.whole_blocks);
            for row in low[1]..high[1] + 1 {
                let mut mixed = 0;
                for column in low[0]..high[0] + 1 {
                    let block = block::index(column, row);
                    let (id, mut is_same) = (ids[block * SAMPLES].0[0], mask32x8::splat(simd, true));
                    for sample in 0..SAMPLES {
                        is_same &= ids[block * SAMPLES + sample].load(simd).simd_eq(id);
                    }
                    if !is_same.all_true() {
                        mixed |= 1 << column;
                    } else if tags.contains(&(id - first_id)) {
                        list.push(id - first_id, block, u8::MAX);
                    }
                }
                blocks[row as usize] = mixed;
            }
            list.count
        })
    }

    #[inline(never)]
    fn shade_queued<const SAMPLES: usize>(
        &mut self,
        frame: &Frame<'_>,
        run: &Run,
        blocks: &BlockSet,
        in_quads: bool,
    ) -> Result<(), Interruption> {
        let (Rect { low, high }, range) = (run.blocks, run.tags());
        // The first block is shaded alone, to learn cheaply whether the shader needs quads.
        let mut is_first_block = !in_quads;
        dispatch!(simd => {
            for row in low[1]..high[1] + 1 {
                let mut columns = blocks[row as usize];
                while columns != 0 {
                    let column = columns.trailing_zeros() as i32;
                    columns &= columns - 1;
                    let block = block::index(column, row);
                    let mut tags = [i32x8::splat(simd, NO_TAG); SAMPLES];
                    for (sample, tags) in tags.iter_mut().enumerate() {
                        let all = self.deferred.ids[block * SAMPLES + sample].load(simd) - self.deferred.first_id;
                        *tags = all | (all.simd_lt(range.start) | all.simd_gt(range.end - 1)).to_vector();
                    }
                    enqueue(&mut self.queue, [column, row], tags, in_quads);
                    if self.queue.is_full() || (is_first_block && !self.queue.is_empty()) {
                        is_first_block = false;
                        self.flush_queue::<SAMPLES>(frame, run.draw, in_quads)?;
                    }
                }
            }
            self.flush_queue::<SAMPLES>(frame, run.draw, in_quads)
        })
    }
}
