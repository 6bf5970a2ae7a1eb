//! Turns elements into triangles, segments and points, and sorts them by material.
//!
//! A polygon is first stored as a fan, which needs no positions and has the right number of
//! triangles. Once the positions are final, the fans are retriangulated in place, on all threads.

use std::ops::Range;

use super::weld::{Numbering, Welder};
use super::{Mesh, PARALLEL_THRESHOLD, Part, prefetch};
use crate::parse::{Element, Run};
use crate::triangulate::Triangulator;
use crate::{Section, section, threads};

/// Few enough that their positions stay in cache.
const FANS_IN_BATCH: usize = 256;

/// Fans of one size that follow each other.
struct Fans {
    triangles: Range<usize>,
    triangles_in_each: usize,
}

#[derive(Default)]
pub(super) struct Primitives {
    pub triangles: Vec<[u32; 3]>,
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
    fans: Vec<Fans>,
    vertices: Vec<u32>,
}

impl Primitives {
    pub fn add(&mut self, run: Run<'_>, welder: &mut Welder) {
        // Triangles are welded straight into place.
        if (run.element, run.size) == (Element::Face, 3) {
            let start = self.triangles.len();
            self.triangles.resize(start + run.positions.len() / 3, [0; 3]);
            let vertices = self.triangles[start..].as_flattened_mut();
            return welder.weld(run.positions, run.attributes, vertices);
        }
        self.vertices.resize(run.positions.len(), 0);
        welder.weld(run.positions, run.attributes, &mut self.vertices);
        let elements = self.vertices.chunks_exact(run.size);
        let start = self.triangles.len();
        match (run.element, run.size) {
            (Element::Point, _) => self.points.extend_from_slice(&self.vertices),
            (Element::Line, _) => self.lines.extend(elements.flat_map(<[u32]>::array_windows)),
            (Element::Face, size) => {
                for face in elements {
                    let fan = face[1..].array_windows().map(|&[b, c]| [face[0], b, c]);
                    self.triangles.extend(fan);
                }
                let (end, triangles_in_each) = (self.triangles.len(), size - 2);
                match self.fans.last_mut() {
                    Some(last)
                        if (last.triangles.end, last.triangles_in_each)
                            == (start, triangles_in_each)
                            && last.triangles.len() < PARALLEL_THRESHOLD =>
                    {
                        last.triangles.end = end;
                    }
                    _ => self.fans.push(Fans { triangles: start..end, triangles_in_each }),
                }
            }
        }
    }

    pub fn renumber(&mut self, numbering: &Numbering) {
        numbering.renumber(self.triangles.as_flattened_mut());
        numbering.renumber(self.lines.as_flattened_mut());
        numbering.renumber(&mut self.points);
    }

    /// What [`Mesh::continues_polygon`] holds.
    pub fn polygon_marks(&self) -> Vec<bool> {
        let mut marks = vec![false; if self.fans.is_empty() { 0 } else { self.triangles.len() }];
        for Fans { triangles, triangles_in_each } in &self.fans {
            let fans = marks[triangles.clone()].chunks_exact_mut(*triangles_in_each);
            fans.for_each(|fan| fan[1..].fill(true));
        }
        marks
    }

    /// Triangulates each polygon properly, and returns how many were too tangled for that.
    pub fn retriangulate_fans(&mut self, positions: &[[f32; 3]]) -> usize {
        retriangulate(&self.fans, &mut self.triangles, 0, positions)
    }
}

/// `triangles` holds all of `fans`, and starts at `offset` in the mesh.
fn retriangulate(
    fans: &[Fans],
    triangles: &mut [[u32; 3]],
    offset: usize,
    positions: &[[f32; 3]],
) -> usize {
    if fans.len() > 1 && triangles.len() > PARALLEL_THRESHOLD {
        let (first, second) = fans.split_at(fans.len() / 2);
        let middle = second[0].triangles.start;
        let (low, high) = triangles.split_at_mut(middle - offset);
        let (a, b) = threads::join(
            true,
            || retriangulate(first, low, offset, positions),
            || retriangulate(second, high, middle, positions),
        );
        return a + b;
    }
    let position = |vertex: u32| {
        let [x, y, z] = positions[vertex as usize];
        [x.into(), y.into(), z.into()]
    };
    let (mut triangulator, mut tangled) = (Triangulator::default(), 0);
    for Fans { triangles: range, triangles_in_each } in fans {
        let run = &mut triangles[range.start - offset..range.end - offset];
        for batch in run.chunks_mut(FANS_IN_BATCH * triangles_in_each) {
            prefetch(batch.as_flattened(), |&vertex| positions[vertex as usize][1].to_bits());
            for fan in batch.chunks_exact_mut(*triangles_in_each) {
                tangled += usize::from(!triangulator.retriangulate_fan(fan, position));
            }
        }
    }
    tangled
}

/// Brings each material's elements together, and describes the mesh's parts.
pub(super) fn sort_by_material(mesh: &mut Mesh) {
    if !mesh.sections.is_sorted_by_key(|section| section.material) {
        let mut sections = std::mem::take(&mut mesh.sections);
        sections.sort_by_key(|section| section.material);
        let faces = sections.iter().map(|section| &section.faces);
        mesh.triangles = gather(&mesh.triangles, faces.clone());
        if !mesh.continues_polygon.is_empty() {
            mesh.continues_polygon = gather(&mesh.continues_polygon, faces);
        }
        mesh.lines = gather(&mesh.lines, sections.iter().map(|section| &section.lines));
        mesh.points = gather(&mesh.points, sections.iter().map(|section| &section.points));
        let mut ends = [0; 3];
        for moved in &sections {
            let lengths = [moved.faces.len(), moved.lines.len(), moved.points.len()];
            ends = [0, 1, 2].map(|kind| ends[kind] + lengths[kind]);
            section::extend(&mut mesh.sections, moved, ends);
        }
    }
    let part = |sections: &[Section]| {
        let (first, last) = (&sections[0], &sections[sections.len() - 1]);
        Part {
            material: first.material,
            triangles: first.faces.start..last.faces.end,
            lines: first.lines.start..last.lines.end,
            points: first.points.start..last.points.end,
        }
    };
    mesh.parts = mesh.sections.chunk_by(|a, b| a.material == b.material).map(part).collect();
}

fn gather<'a, T: Copy>(list: &[T], ranges: impl Iterator<Item = &'a Range<usize>>) -> Vec<T> {
    let mut gathered = Vec::with_capacity(list.len());
    ranges.for_each(|range| gathered.extend_from_slice(&list[range.clone()]));
    gathered
}
