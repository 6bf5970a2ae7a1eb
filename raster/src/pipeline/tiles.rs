//! Sharing a target's tiles, and the memory to draw them in, among the threads.

use std::sync::Mutex;

use super::bin::{Grid, is_busy};
use super::block::TILE_SIDE;
use super::frame::Frame;
use super::region::{Band, Region};
use super::tile::Tile;
use crate::{Target, parallel};

/// Working memory for each thread that can be drawing at once.
#[derive(Default)]
pub(super) struct Tiles(Vec<Mutex<Option<Box<Tile>>>>);

impl Tiles {
    pub fn draw(&mut self, frame: &Frame<'_>, grid: Grid, target: &mut Target<'_>) {
        if !frame.bins.is_empty() {
            self.reserve(parallel::thread_count().min(grid.tiles()), frame.formats.len());
        }
        parallel::for_each(Band::all(target), |band| {
            let mut region = Region::empty();
            region.take_band(band);
            self.draw_region(frame, region.origin[1] / TILE_SIDE * grid.columns, &mut region);
        });
    }

    /// Allocates it all now, so that a thread that first gets work in a later frame does not.
    fn reserve(&mut self, count: usize, colors: usize) {
        self.0.resize_with(self.0.len().max(count), Mutex::default);
        let mut slots = self.0.iter_mut().flat_map(Mutex::get_mut);
        if slots.any(|slot| slot.as_ref().is_none_or(|tile| tile.colors.len() < colors)) {
            parallel::for_each(self.0.iter_mut(), |slot| {
                let slot = slot.get_mut().expect("nothing panics under this lock");
                slot.get_or_insert_default().reserve(colors);
            });
        }
    }

    /// Halves a region until each part is one tile, or has nothing to draw. `first` is the number
    /// of its band's first tile.
    fn draw_region(&self, frame: &Frame<'_>, first: usize, region: &mut Region<'_>) {
        let columns = region.columns();
        let mut busy = columns.clone().filter(|column| is_busy(frame.bins, first + column));
        let Some(start) = busy.next() else { return region.clear(&frame.clear) };
        let end = busy.next_back().unwrap_or(start) + 1;
        let cut = match columns.len() {
            1 => return self.with_tile(frame, |tile| tile.render(frame, first + start, region)),
            _ if start > columns.start => start,
            _ if end < columns.end => end,
            _ => start.midpoint(end),
        };
        let mut right = Region::empty();
        right.take_right(region, cut);
        parallel::join(
            || self.draw_region(frame, first, region),
            || self.draw_region(frame, first, &mut right),
        );
    }

    /// Runs `work` with a free tile, which is this thread's own if there are enough. The tile is out
    /// of its mutex meanwhile, so it is dropped if a shader panics, and a shader that calls rayon
    /// cannot deadlock.
    fn with_tile(&self, frame: &Frame<'_>, work: impl FnOnce(&mut Tile)) {
        let lock = |slot: usize| {
            self.0[slot % self.0.len()].lock().expect("nothing panics under this lock")
        };
        let own = parallel::thread_index();
        let free = (own..own + self.0.len()).find_map(|slot| Some((slot, lock(slot).take()?)));
        let (slot, mut tile) = free.unwrap_or_else(|| (own, Box::default()));
        tile.reserve(frame.formats.len());
        work(&mut tile);
        *lock(slot) = Some(tile);
    }
}
