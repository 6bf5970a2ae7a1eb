//! The state of a round that all of its tiles share.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::bin::Bins;
use super::clear::Clear;
use super::round::Round;
use super::stored::StoredTile;
use super::vertex::Vertices;
use crate::pixel::Format;
use crate::program::Interruption;
use crate::{Error, Samples};

/// What every tile reads.
pub(super) struct Frame<'a> {
    pub round: Round<'a>,
    pub samples: Samples,
    pub vertices: &'a Vertices,
    pub bins: &'a [Bins],
    /// Those of the colour targets.
    pub formats: &'a [Format],
    pub clear: Clear,
    /// What a tile starts from unless it is stored. With no sample buffer, it is `clear`.
    pub tile_start: Clear,
    /// The sample buffer's tiles, if there is one.
    pub stored: &'a [Mutex<Option<StoredTile>>],
    pub faults: Faults,
}

/// The first draw whose shader discarded without declaring it, and the first that set its depth so.
/// Each is `usize::MAX` if there is none.
pub(super) struct Faults {
    discard: AtomicUsize,
    depth: AtomicUsize,
}

impl Default for Faults {
    fn default() -> Self {
        Self { discard: usize::MAX.into(), depth: usize::MAX.into() }
    }
}

impl Frame<'_> {
    /// Notes why a draw of the round could not be shaded, if it could not.
    pub fn report(&self, draw: usize, outcome: Result<(), Interruption>) {
        let first = match outcome {
            Ok(()) => return,
            Err(Interruption::UndeclaredDepth) => &self.faults.depth,
            Err(_) => &self.faults.discard,
        };
        first.fetch_min(self.round.first_draw + draw, Ordering::Relaxed);
    }

    pub fn outcome(self) -> Result<(), Error> {
        match (self.faults.discard.into_inner(), self.faults.depth.into_inner()) {
            (usize::MAX, usize::MAX) => Ok(()),
            (draw, other) if draw <= other => Err(Error::UndeclaredDiscard { draw }),
            (_, draw) => Err(Error::UndeclaredDepth { draw }),
        }
    }
}
