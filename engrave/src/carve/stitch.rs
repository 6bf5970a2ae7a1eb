//! Fitting the replacement into the model, and checking it as it will be read back from a file.

use std::collections::{HashMap, HashSet};

use super::boolean::{Face, Replacement};
use super::defects;
use super::model::{Excerpt, Model, first_within, touches};

/// How many times the result is checked, with more vertices moved apart each time.
const ROUNDS: usize = 4;

/// The model's surface with the tool applied.
pub(super) struct Stitched {
    /// The model's, and then the new ones.
    pub positions: Vec<[f32; 3]>,
    /// Whether each of the model's triangles is replaced.
    pub is_replaced: Vec<bool>,
    pub faces: Vec<Face>,
}

/// Where an attempt left a faulty edge, if that is known.
pub(super) struct Leak(pub Option<[f32; 3]>);

/// Joins new vertices that are within half a `step` of another, which a reader with a tolerance
/// would do. It fails if any edge is faulty that was not so before.
pub(super) fn stitch(
    model: &Model,
    replaced: &[u32],
    replacement: &Replacement,
    step: f32,
) -> Result<Stitched, Leak> {
    let seam = Seam::new(model, replaced, replacement.first_new);
    let mut positions = [model.mesh.positions(), &replacement.positions].concat();
    let mut first_leak = None;
    for _ in 0..ROUNDS {
        let joined = seam.join(&positions, step / 2.0).ok_or(Leak(None))?;
        let faces = seam.renumbered(replacement, &joined);
        let fresh = seam.fresh_faults(&positions, &faces).ok_or(Leak(None))?;
        // A fault among new vertices is where the tool is, and so says the most.
        let Some(&(_, at)) = fresh.iter().max_by_key(|((ends, _), _)| ends[0]) else {
            return Ok(Stitched { positions, is_replaced: seam.is_replaced, faces });
        };
        first_leak = first_leak.or(Some(at));
        // Joining usually just collapses a tiny edge. Where it joins two separate surfaces instead,
        // as it can where the model's shells overlap, the vertices are moved apart.
        let faulty: HashSet<_> = fresh.iter().flat_map(|&((ends, _), _)| ends).collect();
        let merged = (seam.first_new..).zip(joined).filter(|(it, kept)| it != kept);
        move_apart(&mut positions, merged.filter(|(_, kept)| faulty.contains(kept)), step);
    }
    Err(Leak(first_leak))
}

/// Spaces out vertices along a line from the one that each was joined to, far enough apart to
/// survive rounding.
fn move_apart(positions: &mut [[f32; 3]], merged: impl Iterator<Item = (u32, u32)>, step: f32) {
    let mut ends = HashMap::new();
    for (vertex, kept) in merged {
        let end = ends.entry(kept).or_insert(positions[kept as usize]);
        *end = end.map(|value| (value + 2.0 * step).max(value.next_up()));
        positions[vertex as usize] = *end;
    }
}

/// The part of the model that a replacement can affect.
struct Seam {
    is_replaced: Vec<bool>,
    /// The vertices of the triangles that are replaced.
    vertices: Vec<u32>,
    /// The other triangles at those vertices.
    neighbors: Vec<[u32; 3]>,
    /// The faulty edges of both kinds of triangle, as a mesh of their own. Its rim is among them.
    faults: HashSet<Fault>,
    first_new: u32,
}

/// An edge's sorted ends, and which list of defects it is in.
type Fault = ([u32; 2], usize);

/// Each fault, and where it is.
fn faults(
    positions: &[[f32; 3]],
    triangles: impl Iterator<Item = [u32; 3]>,
) -> Option<Vec<(Fault, [f32; 3])>> {
    let Excerpt { mesh, vertices } = Excerpt::new(positions, triangles).ok()?;
    let found = mesh.closedness();
    let rims = found.holes.into_iter().flat_map(|hole| hole.edges).collect();
    let kinds = [rims, found.non_manifold_edges, found.misoriented_edges].into_iter().enumerate();
    let faults = kinds.flat_map(|(kind, edges)| edges.into_iter().map(move |edge| (kind, edge)));
    let described = faults.map(|(kind, edge)| {
        let [a, b] = edge.vertices.map(|vertex| vertices[vertex as usize]);
        (([a.min(b), a.max(b)], kind), defects::middle(&edge))
    });
    Some(described.collect())
}

impl Seam {
    fn new(model: &Model, replaced: &[u32], first_new: u32) -> Self {
        let (positions, triangles) = (model.mesh.positions(), model.mesh.triangles());
        let (mut is_replaced, is_used) = (vec![false; triangles.len()], model.used_by(replaced));
        replaced.iter().for_each(|&index| is_replaced[index as usize] = true);
        let others = triangles.iter().zip(&is_replaced).filter(|it| !it.1).map(|it| *it.0);
        let neighbors: Vec<_> = others.filter(|&it| touches(&is_used, it)).collect();
        let before =
            replaced.iter().map(|&it| triangles[it as usize]).chain(neighbors.iter().copied());
        let faults = faults(positions, before).into_iter().flatten().map(|it| it.0).collect();
        let vertices = (0..first_new).filter(|&vertex| is_used[vertex as usize]).collect();
        Self { is_replaced, vertices, neighbors, faults, first_new }
    }

    /// The vertex that each new one becomes.
    fn join(&self, positions: &[[f32; 3]], tolerance: f32) -> Option<Vec<u32>> {
        let all: Vec<_> =
            self.vertices.iter().copied().chain(self.first_new..positions.len() as u32).collect();
        Some(first_within(positions, &all, tolerance)?.split_off(self.vertices.len()))
    }

    /// The replacement's faces, without those that joining has collapsed.
    fn renumbered(&self, replacement: &Replacement, joined: &[u32]) -> Vec<Face> {
        let renumber =
            |it: u32| it.checked_sub(self.first_new).map_or(it, |new| joined[new as usize]);
        let faces =
            replacement.faces.iter().map(|it| Face { vertices: it.vertices.map(renumber), ..*it });
        faces.filter(|&Face { vertices: [a, b, c], .. }| a != b && b != c && c != a).collect()
    }

    /// The faults that there would be with these faces, and were not before.
    fn fresh_faults(
        &self,
        positions: &[[f32; 3]],
        faces: &[Face],
    ) -> Option<Vec<(Fault, [f32; 3])>> {
        let after = faces.iter().map(|face| face.vertices).chain(self.neighbors.iter().copied());
        let mut faults = faults(positions, after)?;
        faults.retain(|(fault, _)| !self.faults.contains(fault));
        Some(faults)
    }
}
