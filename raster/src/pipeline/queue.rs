//! Pixels waiting for one shader. They are packed, so that every lane of a call does useful work
//! however small the triangles are, and the results are spread back over their blocks.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::Frame;
use super::block::{self, BLOCKS, BLOCKS_ACROSS, Coverage, buffer, key};
use super::interpolate::interpolate;
use super::tile::Tile;
use crate::LANES;
use crate::pixel::Format;
use crate::program::{BATCH_VECTORS, Channel, Interruption};
use crate::simd::{array, dispatch, saturate};

/// The queue is shaded once it has this many pixels.
const ENOUGH: usize = 1024;
/// Room for one more triangle that fills the tile, and for a vector that overruns.
const CAPACITY: usize = ENOUGH + BLOCKS * LANES + LANES;

/// The lanes of one block that are shaded together.
#[derive(Clone, Copy, Debug)]
struct Span {
    block: u16,
    lanes: u16,
    /// The length of the queue with this span in it.
    end: u16,
    /// The samples that take the result. A lane with none only helps with derivatives.
    coverage: Coverage,
}

pub(super) struct Queue {
    keys: Box<[i32; CAPACITY]>,
    length: usize,
    spans: Vec<Span>,
}

impl Default for Queue {
    fn default() -> Self {
        Self { keys: buffer(), length: 0, spans: Vec::new() }
    }
}

impl Queue {
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        block: usize,
        [x, y]: [i32x16<S>; 2],
        tags: i32x16<S>,
        lanes: u16,
        coverage: Coverage,
    ) {
        let keys = (tags << key::TAG_SHIFT) | (y << key::Y_SHIFT) | x;
        let packed = keys.compress(mask32x16::from_bitmask(tags.simd, lanes.into()));
        packed.store_slice(&mut self.keys[self.length..][..LANES]);
        self.length += lanes.count_ones() as usize;
        self.spans.push(Span { block: block as u16, lanes, end: self.length as u16, coverage });
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length >= ENOUGH
    }
}

impl Tile {
    /// Shades the queue with one draw's shader and merges the results, leaving it empty.
    #[inline(never)]
    pub(super) fn drain<const SAMPLES: usize>(
        &mut self,
        frame: &Frame<'_>,
        draw: usize,
        in_quads: bool,
    ) -> Result<(), Interruption> {
        let (command, length) =
            (&frame.pass.commands[draw], std::mem::take(&mut self.queue.length));
        let mut spans = std::mem::take(&mut self.queue.spans);
        // Spare lanes in the last call repeat a real pixel.
        let last = self.queue.keys[length.saturating_sub(1)];
        self.queue.keys[length..][..LANES].fill(last);
        self.batch.in_quads = in_quads;

        let (mut rest, mut first_key, mut outcome) = (&spans[..], 0, Ok(()));
        while !rest.is_empty() {
            let fits = |span: &&Span| usize::from(span.end) - first_key <= BATCH_VECTORS * LANES;
            let taken = rest.iter().take_while(fits).count();
            let pixels = usize::from(rest[taken - 1].end) - first_key;
            self.batch.vectors = pixels.div_ceil(LANES);
            let keys = self.queue.keys[first_key..].as_chunks::<LANES>().0;
            // Whole vectors are stored, because the loads that follow would stall on pieces.
            dispatch!(_ => for (lanes, keys) in self.batch.keys[..self.batch.vectors].iter_mut().zip(keys) {
                lanes.0 = bytemuck::cast(*keys);
            });
            interpolate(&mut self.batch, &self.records, frame.vertices, command);
            outcome = command.program.fragments(&mut self.batch, command.may_discard);
            if outcome.is_err() {
                break;
            }
            self.merge::<SAMPLES>(frame, draw, &rest[..taken], first_key);
            (rest, first_key) = (&rest[taken..], first_key + pixels);
        }
        spans.clear();
        self.queue.spans = spans;
        outcome
    }

    #[inline(never)]
    fn merge<const SAMPLES: usize>(
        &mut self,
        frame: &Frame<'_>,
        draw: usize,
        spans: &[Span],
        first_key: usize,
    ) {
        dispatch!(simd => self.merge_with::<_, SAMPLES>(simd, frame, draw, spans, first_key));
    }

    #[inline(always)]
    fn merge_with<S: Simd, const SAMPLES: usize>(
        &mut self,
        simd: S,
        frame: &Frame<'_>,
        draw: usize,
        spans: &[Span],
        first_key: usize,
    ) {
        let (may_discard, settings) = (frame.pass.commands[draw].may_discard, frame.settings[draw]);
        let saturates = frame.format.is_some_and(Format::saturates);
        let mut offset = 0;
        for &Span { block, lanes, end, mut coverage } in spans {
            let block = usize::from(block) % BLOCKS;
            if may_discard {
                let discarded = spread(simd, &self.batch.discarded, offset, lanes);
                let kept = discarded.bitcast::<i32x16<S>>().simd_eq(0).to_bitmask() as u16;
                coverage = array!(sample in 4 => coverage[sample] & kept);
                if let Some(test) = settings.late_depth {
                    let record = self.queue.keys[first_key + offset] >> key::RECORD_SHIFT;
                    let plane = self.records[record as usize].depth;
                    let (column, row) = (block % BLOCKS_ACROSS, block / BLOCKS_ACROSS);
                    let [x, y] = block::pixels(simd, column as i32, row as i32);
                    for (sample, lanes) in coverage[..SAMPLES].iter_mut().enumerate() {
                        let depth = plane.at::<S, SAMPLES>([x.to_float(), y.to_float()], sample);
                        let covered = mask32x16::from_bitmask(simd, (*lanes).into());
                        let stored = &mut self.depths[block * SAMPLES + sample].0;
                        *lanes = test.apply(covered, depth, stored).to_bitmask() as u16;
                    }
                }
            }
            if let Some(kernel) = settings.blend {
                let mut color =
                    array!(channel in 4 => spread(simd, &self.batch.color[channel], offset, lanes));
                if saturates {
                    color = array!(channel in 4 => saturate(color[channel]));
                }
                self.colors.merge::<S, SAMPLES>(block, coverage, color, kernel, saturates);
            }
            offset = usize::from(end) - first_key;
        }
    }
}

/// Moves the packed results from `offset` on to the `lanes` that they belong to.
#[inline(always)]
fn spread<S: Simd>(simd: S, channel: &Channel, offset: usize, lanes: u16) -> f32x16<S> {
    let offset = offset % (BATCH_VECTORS * LANES);
    let packed = f32x16::from_slice(simd, &channel.0.as_flattened()[offset..offset + LANES]);
    if lanes == u16::MAX {
        packed
    } else {
        packed.expand(mask32x16::from_bitmask(simd, lanes.into()))
    }
}
