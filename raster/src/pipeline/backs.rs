//! Drawing backs after fronts, and skipping those that the fronts hide.
//!
//! A model whose faces may show either side cannot be culled, yet nearly all its backs are hidden.
//! The farthest depth in each block rules most of them out before setup, as in a hierarchical
//! z-buffer (Greene, Kass and Miller, 1993). Depth is reversed here: greater is nearer.

use fearless_simd::{i32x16, prelude::*};

use super::bin::{Bins, Entry};
use super::block::{BLOCK_SIZE, BLOCKS, BLOCKS_ACROSS, Rect, SampleWords, max_sample_offset};
use super::frame::Frame;
use super::vertex::Vertex;
use crate::LANES;
use crate::prefetch::prefetch;
use crate::simd::{Ints, array, dispatch};

/// Finding a tile's [`Occluders`] costs about as much as drawing this many small triangles.
pub(super) const FEWEST_CULLED: usize = 16;
/// So many rows of blocks are always tested, since a loop of varying length mispredicts.
const USUAL_ROWS: i32 = 3;
const ROWS: usize = BLOCKS / BLOCKS_ACROSS;

/// A tile's deferred backs, in the order of their draws.
pub(super) struct Backs<'a> {
    bins: &'a [Bins],
    tile: usize,
    /// The first draw that has any waiting.
    next: u32,
}

impl<'a> Backs<'a> {
    pub fn new(frame: &Frame<'a>, tile: usize) -> Self {
        let mut backs = Self { bins: frame.bins, tile, next: 0 };
        backs.skip_to(0);
        backs
    }

    fn skip_to(&mut self, draw: u32) {
        let firsts = self.bins.iter().filter_map(|bins| from(bins.backs(self.tile), draw).first());
        self.next = firsts.map(|entry| entry.draw).next().unwrap_or(u32::MAX);
    }

    /// Takes each job's list of those whose draws come before `end`, if there are any.
    #[inline]
    pub fn take_before(
        &mut self,
        end: u32,
    ) -> Option<impl Iterator<Item = (&'a Bins, &'a [Entry])> + Clone + use<'a>> {
        let Self { bins, tile, next } = *self;
        if next >= end {
            return None;
        }
        self.skip_to(end);
        Some(bins.iter().map(move |bins| {
            let waiting = from(bins.backs(tile), next);
            (bins, &waiting[..waiting.len() - from(waiting, end).len()])
        }))
    }
}

fn from(entries: &[Entry], draw: u32) -> &[Entry] {
    &entries[entries.partition_point(|entry| entry.draw < draw)..]
}

/// The bits of the farthest depth in each of a tile's blocks.
pub(super) struct Occluders {
    rows: [Ints; ROWS],
    origin: [i32; 2],
}

impl Occluders {
    #[inline(never)]
    pub fn new<const SAMPLES: usize>(depths: &SampleWords, origin: [i32; 2]) -> Self {
        let mut rows = [Ints::default(); ROWS];
        let blocks = depths.as_chunks::<SAMPLES>().0;
        dispatch!(simd => for (farthest, samples) in rows.iter_mut().flat_map(|row| &mut row.0).zip(blocks) {
            let mut least = samples[0].load(simd);
            for sample in &samples[1..] {
                least = least.min(sample.load(simd));
            }
            *farthest = (*least).into_iter().fold(i32::MAX, i32::min);
        });
        Self { rows, origin }
    }

    /// Replaces `kept` by the triangles that may show. Their bias must move them farther away.
    #[inline(never)]
    pub fn cull<const SAMPLES: usize>(
        &self,
        bins: &Bins,
        entries: &[Entry],
        positions: &[Vertex],
        kept: &mut Vec<Entry>,
    ) {
        kept.resize(entries.len(), Entry::default());
        let mut count = 0;
        dispatch!(simd => for (index, entry) in entries.iter().enumerate() {
            if let Some(later) = entries.get(index + LANES) {
                bins.corners(later).into_iter().for_each(|vertex| prefetch(positions, vertex as usize));
            }
            let corners = bins.corners(entry);
            kept[count] = *entry;
            count += usize::from(self.may_show(simd, array!(corner in 3 => positions[corners[corner] as usize]), max_sample_offset(SAMPLES)));
        });
        kept.truncate(count);
    }

    #[inline(always)]
    fn may_show<S: Simd>(&self, simd: S, [a, b, c]: [Vertex; 3], sample_offset: i32) -> bool {
        let pixels = Rect::around([a.point, b.point, c.point], sample_offset);
        let Rect { low, high } = pixels.relative_to(self.origin).intersection(Rect::TILE);
        let [left, right] = [low[0], high[0]].map(|x| x >> BLOCK_SIZE[0].ilog2());
        let [top, bottom] = [low[1], high[1]].map(|y| y >> BLOCK_SIZE[1].ilog2());
        let row = |row: i32| &self.rows[row.min(bottom) as usize % ROWS];
        let mut farthest = i32x16::splat(simd, i32::MAX);
        for step in 0..USUAL_ROWS {
            farthest = farthest.min(row(top + step).load(simd));
        }
        for further in top + USUAL_ROWS..bottom + 1 {
            farthest = farthest.min(row(further).load(simd));
        }
        let [a, b, c] = [a, b, c].map(|corner| corner.depth.to_bits().cast_signed());
        let reached = farthest.simd_le(a.max(b).max(c).max(0)).to_bitmask() as u32;
        reached & ((2 << right) - (1 << left)) != 0
    }
}
