//! The input mesh, with its seams joined and its defects known.

use graver_geometry::{Aabb, Closedness, Mesh, Welded};
use graver_projection::nalgebra::Point3;

use super::{defects, threads};
use crate::Error;

/// How wide a seam may be, as a share of the largest coordinate. It covers the last of the seven
/// digits that text files have.
const SEAM: f32 = 4e-6;
/// The most that it may be as a share of the model's size, for one that lies far from zero.
const MAX_SEAM: f32 = 1e-4;

pub(super) fn invalid(reason: impl ToString) -> Error {
    Error::InvalidMesh { reason: reason.to_string() }
}

pub(super) struct Model {
    /// No two of its positions are equal.
    pub mesh: Mesh,
    /// The input triangle that each of its own came from.
    pub sources: Vec<u32>,
    /// Whether each triangle has been turned over.
    pub is_turned: Vec<bool>,
    /// Only the places count, not the indices.
    pub defects: Closedness,
    pub bounds: Aabb,
}

impl Model {
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let input = Mesh::new(positions.to_vec(), triangles.to_vec()).map_err(invalid)?;
        let weld = || {
            let welded = input.welded(0.0).map_err(invalid)?;
            welded
                .mesh
                .bounds()
                .map(|it| (welded, it))
                .ok_or_else(|| invalid("it has no triangles"))
        };
        let (welded, defects) = threads::join(weld, || input.closedness());
        let (Welded { mesh, vertex_map, triangle_sources: sources, .. }, bounds) = welded?;
        let rims = defects.holes.iter().flat_map(|hole| &hole.edges).flat_map(|edge| edge.vertices);
        let mut loose = hidden_edges(&mesh, reach(&bounds));
        loose.extend(rims.map(|vertex| vertex_map[vertex as usize]));
        let is_turned = vec![false; sources.len()];
        let model = Self { mesh, sources, is_turned, defects, bounds };
        Ok(model.with_seams_joined(loose).unwrap_or(model))
    }

    /// The largest coordinate.
    pub fn reach(&self) -> f32 {
        reach(&self.bounds)
    }

    /// Joins those of the `loose` vertices that are within rounding of each other.
    /// It is `None` if that changes nothing, or adds to the defects.
    fn with_seams_joined(&self, mut loose: Vec<u32>) -> Option<Self> {
        let positions = self.mesh.positions();
        loose.sort_unstable();
        loose.dedup();

        let tolerance = (self.reach() * SEAM).min(self.bounds.size().max() * MAX_SEAM);
        let kept = first_within(positions, &loose, tolerance)?;
        if kept == loose {
            return None;
        }
        let mut moved = positions.to_vec();
        for (&vertex, &kept) in loose.iter().zip(&kept) {
            moved[vertex as usize] = positions[kept as usize];
        }
        let joined = Mesh::new(moved, self.mesh.triangles().to_vec()).ok()?.welded(0.0).ok()?;
        let (defects, bounds) = (joined.mesh.closedness(), joined.mesh.bounds()?);
        let sources = joined.triangle_sources.iter().map(|&it| self.sources[it as usize]).collect();
        let is_turned = vec![false; joined.triangle_sources.len()];
        (defects::edges(&defects).count() <= defects::edges(&self.defects).count())
            .then_some(Self { mesh: joined.mesh, sources, is_turned, defects, bounds })
    }

    /// The `chosen` triangles, and so many rings of those that share a vertex with them.
    pub fn widened(&self, mut chosen: Vec<u32>, rings: usize) -> Vec<u32> {
        for _ in 0..rings {
            let is_used = self.used_by(&chosen);
            let near = (0..).zip(self.mesh.triangles()).filter(|it| touches(&is_used, *it.1));
            chosen = near.map(|(index, _)| index).collect();
        }
        chosen
    }

    /// Tells for each vertex whether one of these triangles has it.
    pub fn used_by(&self, triangles: &[u32]) -> Vec<bool> {
        let mut is_used = vec![false; self.mesh.positions().len()];
        let corners = triangles.iter().flat_map(|&it| self.mesh.triangles()[it as usize]);
        corners.for_each(|vertex| is_used[vertex as usize] = true);
        is_used
    }

    /// Turns over the triangles that `is_chosen` picks.
    pub fn turn(&mut self, is_chosen: impl Fn([u32; 3]) -> bool) -> Result<(), Error> {
        let (positions, mut triangles) = self.mesh.clone().into_parts();
        for (triangle, is_turned) in triangles.iter_mut().zip(&mut self.is_turned) {
            if is_chosen(*triangle) {
                triangle.swap(1, 2);
                *is_turned ^= true;
            }
        }
        self.mesh = Mesh::new(positions, triangles).map_err(invalid)?;
        Ok(())
    }
}

fn reach(bounds: &Aabb) -> f32 {
    bounds.min().coords.amax().max(bounds.max().coords.amax())
}

/// The ends of the edges that are shorter than rounding, which a reader with a tolerance would join.
fn hidden_edges(mesh: &Mesh, reach: f32) -> Vec<u32> {
    let (mut hidden, point) = (Vec::new(), |it: u32| Point3::from(mesh.positions()[it as usize]));
    for &[a, b, c] in mesh.triangles() {
        let (p, q, r) = (point(a), point(b), point(c));
        let gaps = [(q - p).abs().sum(), (r - q).abs().sum(), (p - r).abs().sum()];
        for (gap, ends) in gaps.into_iter().zip([[a, b], [b, c], [c, a]]) {
            if gap <= reach * f32::EPSILON / 2.0 {
                hidden.extend(ends);
            }
        }
    }
    hidden
}

/// For each of some vertices, the one among them that welding would merge it into, or itself.
pub(super) fn first_within(
    positions: &[[f32; 3]],
    vertices: &[u32],
    tolerance: f32,
) -> Option<Vec<u32>> {
    let cloud = Mesh::new(vertices.iter().map(|&it| positions[it as usize]).collect(), Vec::new());
    let Welded { vertex_map, vertex_sources, .. } = cloud.ok()?.welded(tolerance).ok()?;
    Some(vertex_map.iter().map(|&it| vertices[vertex_sources[it as usize] as usize]).collect())
}

/// Tells whether any of a triangle's vertices is marked.
#[inline]
pub(super) fn touches(is_marked: &[bool], [a, b, c]: [u32; 3]) -> bool {
    is_marked[a as usize] | is_marked[b as usize] | is_marked[c as usize]
}

/// Some triangles as a mesh with only the positions that they use.
pub(super) struct Excerpt {
    pub mesh: Mesh,
    /// The index that each of its vertices had.
    pub vertices: Vec<u32>,
}

impl Excerpt {
    pub fn new(
        positions: &[[f32; 3]],
        triangles: impl Iterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        // Numbers count from 1 here, so that untouched memory stands for none.
        let (mut numbers, mut vertices) = (vec![0; positions.len()], Vec::new());
        let mut renumber = |vertex: u32| {
            let number = &mut numbers[vertex as usize];
            if *number == 0 {
                vertices.push(vertex);
                *number = vertices.len() as u32;
            }
            *number - 1
        };
        let triangles = triangles.map(|triangle| triangle.map(&mut renumber)).collect();
        let used = vertices.iter().map(|&vertex| positions[vertex as usize]).collect();
        Ok(Self { mesh: Mesh::new(used, triangles).map_err(invalid)?, vertices })
    }
}

#[inline]
pub(super) fn corners(positions: &[[f32; 3]], [a, b, c]: [u32; 3]) -> [Point3<f64>; 3] {
    let point = |vertex: u32| {
        let [x, y, z] = positions[vertex as usize];
        Point3::new(x.into(), y.into(), z.into())
    };
    [point(a), point(b), point(c)]
}
