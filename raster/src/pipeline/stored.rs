//! A tile's samples between passes. They are swapped with a thread's buffers, never copied.

use super::block::{SampleWords, try_buffer};
use super::color::Colors;
use super::stencil::Stencils;

/// Which of a tile's samples have values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Holds {
    pub colors: bool,
    pub depths: bool,
    pub stencils: bool,
}

pub(crate) struct StoredTile {
    /// At least one for each colour target.
    pub(super) colors: Vec<Colors>,
    pub(super) depths: Box<SampleWords>,
    /// None until a pass uses the stencil.
    pub(super) stencils: Option<Box<Stencils>>,
    pub holds: Holds,
}

impl StoredTile {
    /// Four channels for each colour, and a depth.
    pub fn bytes(colors: usize) -> usize {
        (4 * colors + 1) * size_of::<SampleWords>()
    }

    /// Makes `slot` a tile with room for these samples. `None` if memory has run out.
    pub fn reserve(slot: &mut Option<Self>, colors: usize, needs_stencils: bool) -> Option<()> {
        let tile = match slot {
            Some(tile) => tile,
            None => slot.insert(Self {
                colors: Vec::new(),
                depths: try_buffer()?,
                stencils: None,
                holds: Holds::default(),
            }),
        };
        tile.colors.try_reserve_exact(colors.saturating_sub(tile.colors.len())).ok()?;
        while tile.colors.len() < colors {
            tile.colors.push(Colors::try_new()?);
        }
        if needs_stencils && tile.stencils.is_none() {
            tile.stencils = Some(try_buffer()?);
        }
        Some(())
    }
}
