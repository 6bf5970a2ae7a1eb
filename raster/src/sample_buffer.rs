//! Samples that outlive a pass.

use std::fmt;
use std::sync::Mutex;

use crate::attachment::MAX_COLORS;
use crate::error::require;
use crate::pipeline::{Clear, Holds, StoredTile};
use crate::pixel::Format;
use crate::{Error, Samples};

/// Holds the colours, depth and stencil value of every sample from one pass to the next.
///
/// With one [attached](crate::Target::with_sample_buffer), a pass that keeps any of those
/// goes on from the samples of the pass before. So a frame drawn in several passes has the pixels
/// that one pass would give, and needs memory for the vertices of only one of them.
///
/// It takes 80 bytes a pixel, in the 64×64 tiles that anything was drawn to. Each further colour
/// target takes 64 more, and a stencil 4.
///
/// ```
/// use graver_raster::{Pass, Rasterizer, SampleBuffer, Samples, Target};
///
/// let (mut bytes, mut samples) = (vec![0; 640 * 480 * 4], SampleBuffer::new());
/// let mut target = Target::srgb8(&mut bytes, 640, 480)?.with_sample_buffer(&mut samples);
/// let mut rasterizer = Rasterizer::new();
/// let first = Pass::new().with_samples(Samples::Four).with_clear_color([0.5, 0.5, 0.5, 1.0]);
/// rasterizer.render(&first, &mut target)?;
/// let second = Pass::new().with_samples(Samples::Four).with_kept_color().with_kept_depth();
/// rasterizer.render(&second, &mut target)?;
/// # Ok::<(), graver_raster::Error>(())
/// ```
#[derive(Default)]
pub struct SampleBuffer {
    /// The layout of what it holds, and the values of the tiles that were never drawn to.
    contents: Option<(Layout, Clear)>,
    pub(crate) tiles: Vec<Mutex<Option<StoredTile>>>,
}

/// What must stay the same for a pass to go on from the one before.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub size: [u32; 2],
    pub colors: [Option<Format>; MAX_COLORS],
    pub samples: Samples,
}

impl SampleBuffer {
    /// Returns an empty buffer, which takes its size from the first pass.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.contents.is_none()
    }

    /// Drops every sample, but keeps the memory.
    pub(crate) fn forget(&mut self) {
        self.contents = None;
        for tile in self.tiles.iter_mut().flat_map(Mutex::get_mut).flatten() {
            tile.holds = Holds::default();
        }
    }

    /// Drops the samples that `clear` replaces, and returns what a tile with none stored starts
    /// from.
    pub(crate) fn start_pass(&mut self, layout: Layout, clear: Clear) -> Result<Clear, Error> {
        let mut start = clear;
        if let Some((before, held)) = self.contents {
            let keeps_nothing =
                clear.colors.is_some() && clear.depth.is_some() && clear.stencil.is_some();
            require(
                before == layout || keeps_nothing,
                "size, format and samples of a pass that keeps a sample buffer's contents",
                "those of the pass before",
            )?;
            start.colors = clear.colors.or(held.colors);
            start.depth = clear.depth.or(held.depth);
            start.stencil = clear.stencil.or(held.stencil);
        }
        for tile in self.tiles.iter_mut().flat_map(Mutex::get_mut).flatten() {
            tile.holds.colors &= clear.colors.is_none();
            tile.holds.depths &= clear.depth.is_none();
            tile.holds.stencils &= clear.stencil.is_none();
        }
        self.contents = Some((layout, start));
        Ok(start)
    }

    /// Makes room for the tiles that `is_busy` names, of `count` in all, with so many colours.
    pub(crate) fn reserve(
        &mut self,
        count: usize,
        colors: usize,
        needs_stencils: bool,
        is_busy: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        self.tiles.resize_with(count, Mutex::default);
        let bytes = (count * StoredTile::bytes(colors)) as u64;
        for (index, slot) in self.tiles.iter_mut().enumerate() {
            if let (Ok(tile), true) = (slot.get_mut(), is_busy(index)) {
                StoredTile::reserve(tile, colors, needs_stencils)
                    .ok_or(Error::OutOfMemory { bytes })?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for SampleBuffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SampleBuffer").finish_non_exhaustive()
    }
}
