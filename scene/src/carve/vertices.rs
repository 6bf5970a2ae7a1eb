//! A carving's vertices, with the input's attributes.

use std::collections::HashMap;

use graver_engrave::{Carving, Source};
use graver_formats::Mesh;
use graver_geometry::Smoothing;
use nalgebra::SVector;

use crate::Error;

/// A corner of a carved triangle, or of a line or a point.
#[derive(Clone, Copy, PartialEq)]
struct Corner {
    position: [f32; 3],
    uv: Option<[f32; 2]>,
    normal: Option<[f32; 3]>,
    color: [f32; 4],
}

/// Numbers the distinct corners.
struct Vertices<'a> {
    input: &'a Mesh,
    corners: Vec<Corner>,
    /// What each of the input's vertices has become. That spares most corners a hash.
    kept: Vec<Option<u32>>,
    others: HashMap<CornerBits, u32>,
}

/// A corner's position, texture coordinates and normal.
type CornerBits = ([u32; 3], Option<[u32; 2]>, Option<[u32; 3]>);

/// Returns the carving as a mesh with the input's lines and points, and as yet no parts.
pub(super) fn carry_over(input: &Mesh, carving: &Carving) -> Result<Mesh, Error> {
    let kept = vec![None; input.positions.len()];
    let mut vertices = Vertices { input, corners: Vec::new(), kept, others: HashMap::new() };
    // A position has one colour, so that formats which colour positions stay closed.
    let mut colors = vec![None; if input.colors.is_empty() { 0 } else { carving.positions.len() }];
    let mut mesh = Mesh::default();
    for (triangle, source) in carving.triangles.iter().zip(&carving.sources) {
        let Source::Surface { triangle: old, weights, is_turned, .. } = *source else { break };
        let old = input.triangles[old as usize];
        mesh.triangles.push([0, 1, 2].map(|at| {
            let (position, weights) = (triangle[at] as usize, weights[at]);
            let mut corner = vertices.blended(carving.positions[position], old, weights);
            corner.normal = corner.normal.map(|it| if is_turned { it.map(|x| -x) } else { it });
            corner.color =
                colors.get_mut(position).map_or(corner.color, |it| *it.get_or_insert(corner.color));
            vertices.index(corner, weights.iter().position(|&it| it == 1.0).map(|at| old[at]))
        }));
    }

    // Some programs drop a model's textures or normals unless every face has them.
    let cut = &carving.triangles[mesh.triangles.len()..];
    let normals = (!input.normals.is_empty()).then(|| {
        let faces = graver_geometry::Mesh::new(carving.positions.clone(), cut.to_vec());
        faces.map(|faces| faces.shading_normals(Smoothing::default()))
    });
    let normals = normals.transpose()?;
    mesh.triangles.extend(cut.iter().enumerate().map(|(index, triangle)| {
        [0, 1, 2].map(|at| {
            let corner = Corner {
                position: carving.positions[triangle[at] as usize],
                uv: (!input.uvs.is_empty()).then_some([0.0; 2]),
                normal: normals.as_ref().map(|it| it.normals[it.triangles[index][at] as usize]),
                color: colors.get(triangle[at] as usize).copied().flatten().unwrap_or([1.0; 4]),
            };
            vertices.index(corner, None)
        })
    }));
    mesh.lines = input.lines.iter().map(|line| line.map(|end| vertices.unchanged(end))).collect();
    mesh.points = input.points.iter().map(|&point| vertices.unchanged(point)).collect();

    let corners = vertices.corners;
    (mesh.origin, mesh.position_count) = (input.origin, carving.positions.len());
    mesh.positions = corners.iter().map(|it| it.position).collect();
    (mesh.uvs, mesh.missing_uvs) = attribute(&corners, |it| it.uv);
    (mesh.normals, mesh.missing_normals) = attribute(&corners, |it| it.normal);
    if !input.colors.is_empty() {
        mesh.colors = corners.iter().map(|it| it.color).collect();
    }
    Ok(mesh)
}

impl Vertices<'_> {
    fn blended(&self, position: [f32; 3], triangle: [u32; 3], weights: [f32; 3]) -> Corner {
        let input = self.input;
        Corner {
            position,
            uv: blend(&input.uvs, &input.missing_uvs, triangle, weights),
            normal: blend(&input.normals, &input.missing_normals, triangle, weights),
            color: blend(&input.colors, &[], triangle, weights).unwrap_or([1.0; 4]),
        }
    }

    fn unchanged(&mut self, vertex: u32) -> u32 {
        let corner =
            self.blended(self.input.positions[vertex as usize], [vertex; 3], [1.0, 0.0, 0.0]);
        self.index(corner, Some(vertex))
    }

    /// `old` is the input's vertex that the corner seems to be.
    fn index(&mut self, corner: Corner, old: Option<u32>) -> u32 {
        let corners = &mut self.corners;
        let add = |corners: &mut Vec<Corner>| {
            corners.push(corner);
            corners.len() as u32 - 1
        };
        let kept = old.map(|old| *self.kept[old as usize].get_or_insert_with(|| add(corners)));
        kept.filter(|&it| corners[it as usize] == corner).unwrap_or_else(|| {
            let (uv, normal) = (corner.uv.map(bits), corner.normal.map(bits));
            *self.others.entry((bits(corner.position), uv, normal)).or_insert_with(|| add(corners))
        })
    }
}

fn bits<const N: usize>(values: [f32; N]) -> [u32; N] {
    values.map(f32::to_bits)
}

/// An attribute at a point of an input triangle, if all three of its corners have one.
fn blend<const N: usize>(
    values: &[[f32; N]],
    missing: &[u32],
    triangle: [u32; 3],
    weights: [f32; 3],
) -> Option<[f32; N]> {
    let weighted = triangle.iter().zip(weights).map(|(vertex, weight)| {
        let value =
            values.get(*vertex as usize).filter(|_| missing.binary_search(vertex).is_err())?;
        Some(SVector::from(*value) * weight)
    });
    weighted.sum::<Option<SVector<f32, N>>>().map(Into::into)
}

/// A value for each vertex and a list of those that lack one; or nothing, if they all do.
fn attribute<const N: usize>(
    vertices: &[Corner],
    value: impl Fn(&Corner) -> Option<[f32; N]>,
) -> (Vec<[f32; N]>, Vec<u32>) {
    let lacking = (0..).zip(vertices).filter(|(_, vertex)| value(vertex).is_none());
    let missing: Vec<u32> = lacking.map(|(index, _)| index).collect();
    if missing.len() == vertices.len() {
        return Default::default();
    }
    (vertices.iter().map(|vertex| value(vertex).unwrap_or([0.0; N])).collect(), missing)
}
