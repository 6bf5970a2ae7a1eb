//! Cutting a pass into rounds, so that its memory does not grow with the number of instances.
//!
//! A round goes through all three phases. Most passes are one round.

use std::ops::Range;

use super::settings::Settings;
use crate::command::Command;

/// How many vertices and primitives, in all, instanced draws may put in one round.
const BUDGET: usize = 1 << 21;

/// The instances of one draw that a round has, and where theirs stand among its vertices and
/// primitives.
pub(super) struct Share {
    pub first_instance: u32,
    pub vertices: Range<usize>,
    pub primitives: Range<usize>,
}

/// A run of draws, which are numbered from its first.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    /// The place of the first in the pass.
    pub first_draw: usize,
    pub commands: &'a [Command<'a>],
    pub settings: &'a [Settings],
    pub shares: &'a [Share],
}

impl Round<'_> {
    pub fn vertex_count(&self) -> usize {
        self.shares.last().map_or(0, |share| share.vertices.end)
    }

    pub fn primitive_count(&self) -> usize {
        self.shares.last().map_or(0, |share| share.primitives.end)
    }

    /// Returns the instance of one of a draw's vertices, and its place among the draw's sources.
    pub fn source_of(&self, draw: usize, vertex: usize) -> (u32, usize) {
        let (share, sources) = (&self.shares[draw], self.commands[draw].sources.len());
        let number = vertex - share.vertices.start;
        (share.first_instance + (number / sources) as u32, number % sources)
    }
}

/// The draws and the instances that no round has taken yet.
pub(super) struct Remaining<'a> {
    commands: &'a [Command<'a>],
    settings: &'a [Settings],
    draw: usize,
    /// How many of that draw's instances are taken.
    taken: u32,
}

impl<'a> Remaining<'a> {
    pub fn new(commands: &'a [Command<'a>], settings: &'a [Settings]) -> Self {
        Self { commands, settings, draw: 0, taken: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.draw == self.commands.len()
    }

    /// Takes the next round, which has at least one instance if any is left.
    pub fn take<'s>(&mut self, shares: &'s mut Vec<Share>) -> Round<'s>
    where
        'a: 's,
    {
        let (first_draw, mut budget, mut ends) = (self.draw, BUDGET, [0; 2]);
        shares.clear();
        while let Some(command) = self.commands.get(self.draw) {
            let first_instance = command.instances.start + self.taken;
            let left = (command.instances.end - first_instance) as usize;
            let (each, mut count) = ([command.sources.len(), command.primitives], left);
            if command.instances.len() > 1 {
                let cost = each[0] + each[1];
                count = left.min(budget / cost).max(usize::from(budget == BUDGET));
                budget = budget.saturating_sub(count * cost);
            }
            let [vertices, primitives] = [0, 1].map(|i| ends[i]..ends[i] + count * each[i]);
            ends = [vertices.end, primitives.end];
            shares.push(Share { first_instance, vertices, primitives });
            if count < left {
                self.taken += count as u32;
                break;
            }
            (self.draw, self.taken) = (self.draw + 1, 0);
        }
        let draws = first_draw..first_draw + shares.len();
        let (commands, settings) = (&self.commands[draws.clone()], &self.settings[draws]);
        Round { first_draw, commands, settings, shares }
    }
}
