//! Primitive assembly: which of a round's vertices are the corners of each primitive.

use std::ops::Range;

use crate::LANES;
use crate::command::Command;
use crate::indices::{Indices, RESTART};

/// A line repeats its last corner, and a point its only one.
pub(super) type Corners = [u32; 3];

/// Assembles the primitives of one instance of a draw.
#[derive(Clone, Copy)]
pub(super) struct Assembler<'a> {
    indices: Option<Indices<'a>>,
    /// What an index gains, with wrapping, to become the number of a vertex in the round.
    offset: u32,
    corners: usize,
}

impl<'a> Assembler<'a> {
    #[inline(always)]
    pub fn new(command: &'a Command<'_>, first_vertex: usize) -> Self {
        let (indices, first_index) = command.sources.indices();
        let offset = (first_vertex as u32).wrapping_sub(first_index);
        Self { indices, offset, corners: command.state.primitive.corners() }
    }

    pub fn is_indexed(self) -> bool {
        self.indices.is_some()
    }

    #[inline(always)]
    fn index(self, slot: usize, is_strip: bool) -> u32 {
        self.indices.map_or(slot as u32, |indices| indices.get(slot, is_strip))
    }

    /// Returns one primitive of a list.
    #[inline(always)]
    pub fn listed(self, primitive: usize) -> Corners {
        let slots = [0, 1, 2].map(|corner| primitive * self.corners + corner.min(self.corners - 1));
        slots.map(|slot| self.index(slot, false).wrapping_add(self.offset))
    }

    /// Returns `LANES` triangles of a list.
    #[inline(always)]
    pub fn listed_triangles(self, first: usize) -> [Corners; LANES] {
        let (mut triangles, slots) = ([[0; 3]; LANES], 3 * first..3 * (first + LANES));
        let corners = triangles.as_flattened_mut().iter_mut();
        match self.indices {
            Some(Indices::U16(indices)) => {
                for (corner, &index) in corners.zip(&indices[slots]) {
                    *corner = self.offset.wrapping_add(index.into());
                }
            }
            Some(Indices::U32(indices)) => {
                for (corner, &index) in corners.zip(&indices[slots]) {
                    *corner = self.offset.wrapping_add(index);
                }
            }
            None => {
                for (slot, corner) in corners.enumerate() {
                    *corner = self.offset + (slots.start + slot) as u32;
                }
            }
        }
        triangles
    }

    /// Returns the primitives of strips that start at these slots, but for those that span a
    /// restart.
    #[inline(always)]
    pub fn in_strips(self, slots: Range<usize>) -> impl Iterator<Item = Corners> {
        let is_restart = |slot: &usize| self.index(*slot, true) == RESTART;
        let last_restart = self.indices.and_then(|_| (0..slots.start).rfind(is_restart));
        let mut strip_start = last_restart.map_or(0, |slot| slot + 1);
        slots.filter_map(move |slot| {
            let [a, b, c] = [0, 1, self.corners - 1].map(|corner| self.index(slot + corner, true));
            if a == RESTART {
                strip_start = slot + 1;
            }
            // Every other triangle is turned over. Its first corner stays, for flat varyings.
            let is_whole = a.max(b).max(c) != RESTART;
            is_whole.then(|| {
                let corners =
                    if (slot - strip_start).is_multiple_of(2) { [a, b, c] } else { [a, c, b] };
                corners.map(|index| index.wrapping_add(self.offset))
            })
        })
    }
}
