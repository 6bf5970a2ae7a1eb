//! Running the fragment shader on a tile's queued pixels and whole blocks, and blending the results.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::block::{BLOCK_LANES, BLOCKS, key};
use super::frame::Frame;
use super::in_place::BlockJob;
use super::interpolate::{interpolate, interpolate_depths};
use super::queue::Span;
use super::stencil::test_samples;
use super::tile::Tile;
use crate::LANES;
use crate::blend::{Kernel, limit};
use crate::command::Command;
use crate::program::{BATCH_VECTORS, Channel, Interruption};
use crate::simd::{array, dispatch};

const BATCH_PIXELS: usize = BATCH_VECTORS * LANES;
/// Whole blocks are shaded in jobs of this many, so that prefetching keeps pace.
const BLOCKS_PER_JOB: usize = 64;

impl Tile {
    /// Shades and merges the first `count` of the whole blocks, whose shader decides nothing late.
    #[inline(never)]
    pub(super) fn shade_whole_blocks(
        &mut self,
        frame: &Frame<'_>,
        draw: usize,
        count: usize,
    ) -> Result<(), Interruption> {
        let Some(kernel) = frame.round.settings[draw].blend else { return Ok(()) };
        for blocks in self.whole_blocks[..count].chunks(BLOCKS_PER_JOB) {
            self.cold_rows.warm(blocks.len() * BLOCK_LANES);
            for blocks in blocks.chunk_by(|a, b| a.tag() == b.tag()) {
                frame.round.commands[draw].program.whole_blocks(BlockJob {
                    blocks,
                    record: self.records.of((blocks[0].tag() as u32) << key::TAG_SHIFT),
                    colors: &mut self.colors,
                    samples: frame.samples.count(),
                    kernel,
                    saturates: self.batch.saturates,
                    tile_origin: self.batch.tile_origin,
                })?;
            }
        }
        Ok(())
    }

    /// Shades the queue with one draw's shader and merges the results, leaving it empty.
    #[inline(never)]
    pub(super) fn flush_queue<const SAMPLES: usize>(
        &mut self,
        frame: &Frame<'_>,
        draw: usize,
        in_quads: bool,
    ) -> Result<(), Interruption> {
        let (command, queue) = (&frame.round.commands[draw], &mut self.queue);
        let key_count = std::mem::take(&mut queue.key_count);
        let span_count = std::mem::take(&mut queue.span_count);
        // Spare lanes in the last call repeat a real pixel, and one more span marks the end.
        let last = queue.keys[key_count.saturating_sub(1)];
        queue.keys[key_count..][..LANES].fill(last);
        queue.spans[span_count].start = key_count as u16;
        self.batch.in_quads = in_quads;
        self.batch.may_discard = command.signature.may_discard;
        self.batch.writes_depth = command.signature.writes_depth;

        let mut first = 0;
        while first < span_count {
            let start = usize::from(self.queue.spans[first].start);
            let fits = |next: &Span| usize::from(next.start) <= start + BATCH_PIXELS;
            let end = first + self.queue.spans[first + 1..=span_count].partition_point(fits);
            let vectors = (usize::from(self.queue.spans[end].start) - start).div_ceil(LANES);
            self.cold_rows.warm(vectors * LANES);
            let keys = &self.queue.keys[start..].as_chunks().0[..vectors];
            interpolate(&mut self.batch, keys, &self.records, command.signature.varyings);
            self.shade_batch(command, draw)?;
            if command.signature.decides_late() {
                self.test_late::<SAMPLES>(frame, draw, [first, end]);
            }
            if let Some(kernel) = frame.round.settings[draw].blend {
                for target in 0..frame.formats.len() {
                    self.merge::<SAMPLES>(kernel, target, [first, end]);
                }
            }
            first = end;
        }
        Ok(())
    }

    /// Runs the shader, and runs it again with depths if it turns out to read them.
    fn shade_batch(&mut self, command: &Command<'_>, draw: usize) -> Result<(), Interruption> {
        loop {
            self.batch.has_depths =
                command.signature.writes_depth || self.depth_reader == Some(draw);
            if self.batch.has_depths {
                interpolate_depths(&mut self.batch, &self.records);
            }
            match command.program.fragments(&mut self.batch) {
                Err(Interruption::NeedsDepths) => self.depth_reader = Some(draw),
                outcome => return outcome,
            }
        }
    }

    /// Takes the discarded pixels out of a batch's spans, and runs the late tests on the rest.
    #[inline(never)]
    fn test_late<const SAMPLES: usize>(
        &mut self,
        frame: &Frame<'_>,
        draw: usize,
        [first, end]: [usize; 2],
    ) {
        let (base, tests) = (self.queue.spans[first].start, &frame.round.settings[draw].late);
        dispatch!(simd => for span in &mut self.queue.spans[first..end] {
            if self.batch.may_discard {
                let discarded = unpack(simd, &self.batch.discarded, span.start - base, span.lanes);
                let kept = discarded.bitcast::<i32x8<_>>().simd_eq(0).to_bitmask() as u8;
                span.coverage = array!(sample in 4 => span.coverage[sample] & kept);
            }
            if tests.depth.is_none() && tests.stencil.is_none() {
                continue;
            }
            let (block, key) = (usize::from(span.block) % BLOCKS, self.queue.keys[usize::from(span.start)]);
            let plane = self.records.of(key).header().depth;
            let stencil = tests.stencil.as_ref().map(|sides| &sides[(key >> key::TAG_SHIFT) as usize & 1]);
            for (sample, lanes) in span.coverage[..SAMPLES].iter_mut().enumerate() {
                let depth = if self.batch.writes_depth {
                    unpack(simd, &self.batch.depths, span.start - base, span.lanes).bitcast()
                } else {
                    plane.in_block::<_, SAMPLES>(simd, block, sample)
                };
                let (covered, slot) = (mask32x8::from_bitmask(simd, (*lanes).into()), block * SAMPLES + sample);
                let stored = (&mut self.depths[slot], &mut self.stencils[slot]);
                *lanes = test_samples(tests.depth, stencil, covered, depth, stored).to_bitmask() as u8;
            }
        });
    }

    /// Blends a batch into one target. Each common kernel gets its own specialised copy of the loop.
    #[inline(never)]
    fn merge<const SAMPLES: usize>(&mut self, kernel: Kernel, target: usize, spans: [usize; 2]) {
        dispatch!(simd => match kernel {
            Kernel::Replace => self.merge_with::<_, SAMPLES>(simd, Kernel::Replace, target, spans),
            Kernel::Over { scale_color, scale_alpha } => {
                self.merge_with::<_, SAMPLES>(simd, Kernel::Over { scale_color, scale_alpha }, target, spans);
            }
            Kernel::General(blend) => self.merge_with::<_, SAMPLES>(simd, Kernel::General(blend), target, spans),
        });
    }

    #[inline(always)]
    fn merge_with<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        kernel: Kernel,
        target: usize,
        [first, end]: [usize; 2],
    ) {
        let (base, saturates) = (self.queue.spans[first].start, self.batch.saturates[target]);
        let (channels, colors) = (&self.batch.colors[target], &mut self.colors[target]);
        for &Span { block, start, lanes, coverage } in &self.queue.spans[first..end] {
            let (block, offset) = (usize::from(block) % BLOCKS, start - base);
            if coverage[..SAMPLES] == [u8::MAX; SAMPLES] {
                let color = array!(channel in 4 => results(simd, &channels[channel], offset));
                colors.merge::<S, SAMPLES>(block, None, limit(color, saturates), kernel, saturates);
            } else {
                let color = array!(channel in 4 => unpack(simd, &channels[channel], offset, lanes));
                colors.merge::<S, SAMPLES>(
                    block,
                    Some(coverage),
                    limit(color, saturates),
                    kernel,
                    saturates,
                );
            }
        }
    }
}

#[inline(always)]
fn results<S: Simd>(simd: S, channel: &Channel, offset: u16) -> f32x8<S> {
    let offset = usize::from(offset) % BATCH_PIXELS;
    f32x8::from_slice(simd, &channel.0.as_flattened()[offset..offset + BLOCK_LANES])
}

/// Moves the packed results from `offset` on to the `lanes` that they belong to.
#[inline(always)]
fn unpack<S: Simd>(simd: S, channel: &Channel, offset: u16, lanes: u8) -> f32x8<S> {
    results(simd, channel, offset).expand(mask32x8::from_bitmask(simd, lanes.into()))
}
