//! From an object's triangles and their properties to a mesh.

use std::ops::RangeInclusive;

use super::model::Object;
use super::properties::{Properties, Property};
use crate::Mesh;

/// Leaves out the triangles in `unprinted`, whose ranges are in order.
pub(super) fn build(
    object: Object,
    properties: &Properties,
    unprinted: &[RangeInclusive<usize>],
) -> Result<Mesh, String> {
    let Object { positions, mut triangles, mut choices, .. } = object;
    if !choices.is_empty() {
        choices.resize(triangles.len(), None);
    }
    leave_out(&mut triangles, unprinted);
    leave_out(&mut choices, unprinted);
    let (origin, positions) = positions.finish();
    let mut mesh = Mesh { origin, ..Mesh::new(positions, triangles) };
    mesh.drop_unused_vertices();

    let (mut materials, mut uvs, mut blends) = (Vec::new(), Vec::new(), Vec::new());
    for (triangle, choice) in choices.into_iter().enumerate() {
        let mut corners = [None; 3];
        if let Some((group, indices)) = choice {
            for (corner, index) in corners.iter_mut().zip(indices) {
                *corner = properties.get(group, index)?;
            }
        }
        use Property::{Base, Color, Texel};
        materials.push(match corners[0] {
            Some(Base(material) | Texel(material, _)) => Some(material),
            _ => None,
        });
        match corners {
            [Some(Texel(_, a)), Some(Texel(_, b)), Some(Texel(_, c))] => {
                uvs.resize(mesh.triangles.len(), [[0.0; 2]; 3]);
                uvs[triangle] = [a, b, c];
            }
            [Some(Color(a)), Some(Color(b)), Some(Color(c))] => blends.push((triangle, [a, b, c])),
            _ => {}
        }
    }
    if !uvs.is_empty() {
        mesh.uvs = mesh.split_vertices(&uvs, [0.0; 2]);
    }
    paint(&mut mesh, blends);
    if materials.iter().any(Option::is_some) {
        mesh.sort_into_parts(&materials);
    }
    Ok(mesh)
}

/// Colours triangles whole if that is enough, since their vertices then stay joined.
fn paint(mesh: &mut Mesh, blends: Vec<(usize, [[f32; 4]; 3])>) {
    let count = mesh.triangles.len();
    if blends.iter().any(|(_, [a, b, c])| a != b || b != c) {
        let mut corners = vec![[[1.0; 4]; 3]; count];
        blends.into_iter().for_each(|(triangle, colors)| corners[triangle] = colors);
        mesh.colors = mesh.split_vertices(&corners, [1.0; 4]);
    } else if !blends.is_empty() {
        mesh.triangle_colors = vec![None; count];
        blends
            .into_iter()
            .for_each(|(triangle, [it, ..])| mesh.triangle_colors[triangle] = Some(it));
    }
}

fn leave_out<T>(values: &mut Vec<T>, ranges: &[RangeInclusive<usize>]) {
    let mut indices = 0..;
    values.retain(|_| {
        let index = indices.next().unwrap_or_default();
        let later = ranges.partition_point(|range| *range.end() < index);
        !ranges.get(later).is_some_and(|range| range.contains(&index))
    });
}
