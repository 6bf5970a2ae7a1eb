//! The boolean operation, by manifold-rust.

use std::collections::HashMap;

use graver_projection::nalgebra::Point3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error as Status, MeshGL64};

use super::options::Relief;
use super::slab::Slab;
use super::tool::Tool;

/// A triangle of the result, and the model's triangle that it lies in, if any.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub source: Option<u32>,
    pub vertices: [u32; 3],
}

/// What takes the place of the triangles that the tool reaches.
pub(super) struct Replacement {
    /// How many vertices the model has. New ones are numbered from there.
    pub first_new: u32,
    pub positions: Vec<[f32; 3]>,
    pub faces: Vec<Face>,
}

/// A slab, ready for the tool.
pub(super) struct Operand {
    solid: Manifold,
    id: u32,
    slab: Slab,
}

pub(super) struct Boolean {
    tool: Manifold,
    relief: Relief,
}

fn mesh(positions: &[Point3<f64>], triangles: &[[u32; 3]]) -> MeshGL64 {
    MeshGL64 {
        num_prop: 3,
        vert_properties: positions.iter().flat_map(|&point| <[f64; 3]>::from(point)).collect(),
        tri_verts: triangles.as_flattened().iter().map(|&vertex| vertex.into()).collect(),
        ..MeshGL64::default()
    }
}

impl Operand {
    /// Call this before the tool is made, which takes an id too. Their order is that of the result.
    pub fn reserve_id() -> u32 {
        Manifold::reserve_ids(1)
    }

    pub fn new(slab: Slab, id: u32) -> Self {
        let solid = Manifold::from_mesh_gl64(&MeshGL64 {
            run_original_id: vec![id],
            // Faces with ids of their own are never merged, even where they are coplanar.
            face_id: (0..slab.triangles.len() as u64).collect(),
            ..mesh(&slab.positions, &slab.triangles)
        });
        Self { solid, id, slab }
    }
}

impl Boolean {
    /// New vertices that are within `tolerance` of each other are merged.
    pub fn new(tool: &Tool, relief: Relief, tolerance: f64) -> Self {
        let tool = Manifold::from_mesh_gl64(&mesh(&tool.positions, &tool.triangles));
        Self { tool: tool.set_tolerance(tolerance), relief }
    }

    /// Adds to `out` what the tool leaves of the model's triangles in a slab, and its new faces there.
    /// Returns false if an operand is not closed.
    pub fn apply(&self, operand: &Operand, out: &mut Replacement) -> bool {
        let Operand { solid, id, slab } = operand;
        let result = match self.relief {
            Relief::Cut => solid.difference(&self.tool),
            Relief::Raised => solid.union(&self.tool),
        };
        if [solid, &self.tool, &result].iter().any(|it| it.status() != Status::NoError) {
            return false;
        }
        let result = result.get_mesh_gl64(-1);

        let bits = |position: [f64; 3]| position.map(|value| (value + 0.0).to_bits());
        let places = slab.positions.iter().map(|&point| bits(point.into()));
        // The boolean may split a vertex in two. The second is new, so that it can be moved apart.
        let mut old: HashMap<_, _> = places.zip(slab.vertices.iter().copied()).collect();
        let positions = result.vert_properties.as_chunks().0;
        let mut numbers = vec![None; positions.len()];
        let mut number = |vertex: u64| {
            *numbers[vertex as usize].get_or_insert_with(|| {
                let position = positions[vertex as usize];
                old.remove(&bits(position)).unwrap_or_else(|| {
                    out.positions.push(position.map(|value| value as f32));
                    out.first_new + out.positions.len() as u32 - 1
                })
            })
        };
        let run = result.run_original_id.iter().position(|it| it == id);
        let of_slab = run.map_or(0..0, |run| result.run_index[run]..result.run_index[run + 1]);
        for (index, corners) in result.tri_verts.as_chunks::<3>().0.iter().enumerate() {
            let source = match of_slab.contains(&(3 * index as u64)) {
                true => slab.own.get(result.face_id[index] as usize).map(|&it| Some(it)),
                false => Some(None),
            };
            // What is neither the model's nor the tool's only closed the slab.
            out.faces
                .extend(source.map(|source| Face { source, vertices: corners.map(&mut number) }));
        }
        true
    }
}
