//! The groups and nodes of a model, as the pass of parts numbers them.

use super::model::{Group, Part};
use crate::Object;

impl Object {
    /// The number of the group or node that has a triangle. An exact shape ignores the index.
    pub(crate) fn group_of(&self, triangle: u32) -> u32 {
        let groups = self.shape.model().map_or(&[][..], |model| &model.groups);
        let index = groups.partition_point(|it| it.elements[0].end <= triangle as usize);
        groups.get(index).map_or(self.node_number, |it| it.number)
    }
}

impl Part {
    /// Its elements in order, as runs of one kind and one group, each with that group's number.
    pub fn split(&self, groups: &[Group]) -> Vec<(Self, u32)> {
        let mut pieces = Vec::new();
        for (kind, own) in [&self.triangles, &self.lines, &self.points].into_iter().enumerate() {
            let first = groups.partition_point(|it| it.elements[kind].end <= own.start);
            for group in groups[first..].iter().take_while(|it| it.elements[kind].start < own.end) {
                let mut ranges = [0..0, 0..0, 0..0];
                let run = &group.elements[kind];
                ranges[kind] = run.start.max(own.start)..run.end.min(own.end);
                if !ranges[kind].is_empty() {
                    let [triangles, lines, points] = ranges;
                    pieces
                        .push((Self { triangles, lines, points, ..Self::default() }, group.number));
                }
            }
        }
        pieces
    }
}
