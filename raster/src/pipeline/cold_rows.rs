//! Asking for a tile's rows of the target while the tile is being shaded.

use std::ops::Range;

use super::block::TILE_SIDE;
use super::region::Region;
use crate::attachment::ATTACHMENTS;
use crate::prefetch::prefetch_address;

const CACHE_LINE: usize = 64;
/// A row is fetched for this many pixels shaded, so a full tile's rows are all there in time. Asking
/// much faster would fill the queue of misses, and stall.
const PIXELS_PER_ROW: usize = 32;

/// The addresses of a tile's rows in the target that are still to be fetched.
///
/// They are short and far apart, so writing a tile would otherwise wait on memory for each.
pub(super) struct ColdRows {
    rows: Vec<Range<usize>>,
    /// How many to fetch for each `PIXELS_PER_ROW`.
    pace: usize,
}

impl Default for ColdRows {
    fn default() -> Self {
        Self { rows: Vec::with_capacity(ATTACHMENTS * TILE_SIDE), pace: 1 }
    }
}

impl ColdRows {
    pub fn start(&mut self, region: &Region<'_>) {
        let rows =
            (0..ATTACHMENTS).flat_map(|place| region.rows(place)).map(|row| row.as_ptr_range());
        self.rows.clear();
        self.rows.extend(rows.map(|row| row.start.addr() & !(CACHE_LINE - 1)..row.end.addr()));
        self.pace = self.rows.len().div_ceil(TILE_SIDE * TILE_SIDE / PIXELS_PER_ROW);
    }

    /// Fetches as many rows as suit shading this many pixels.
    #[inline]
    pub fn warm(&mut self, pixels: usize) {
        let count = pixels / PIXELS_PER_ROW * self.pace;
        for row in self.rows.drain(self.rows.len().saturating_sub(count)..) {
            row.step_by(CACHE_LINE).for_each(prefetch_address);
        }
    }
}
