//! The carved mesh, with the way back from each triangle to the input.

use graver_projection::nalgebra::Point3;

use super::boolean::Face;
use super::model::{Model, corners};
use super::outcome::{Carving, Source};
use super::stitch::Stitched;
use super::threads;

/// The weights of an input triangle's own corners, as it is and turned over.
const WHOLE: [[[f32; 3]; 3]; 2] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]],
];

/// Returns a carving with no warnings and no stroke width.
pub(super) fn assemble(model: &Model, stitched: Stitched) -> Carving {
    let Stitched { mut positions, is_replaced, mut faces } = stitched;
    faces.sort_by_key(|face| face.source.unwrap_or(u32::MAX));
    let count = is_replaced.len() + faces.len();
    let (mut triangles, mut owners) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut faces = faces.into_iter().peekable();
    for (index, whole @ [a, b, c]) in (0..).zip(model.mesh.triangles().iter().copied()) {
        if !is_replaced[index as usize] {
            triangles.push(whole);
            owners.push(index);
            continue;
        }
        while let Some(Face { vertices, .. }) = faces.next_if(|face| face.source == Some(index)) {
            triangles.push(if [[b, c, a], [c, a, b]].contains(&vertices) {
                whole
            } else {
                vertices
            });
            owners.push(index);
        }
    }
    triangles.extend(faces.map(|face| face.vertices));
    let sources = threads::map(triangles.len(), |index| match owners.get(index) {
        Some(&owner) => source(model, owner as usize, triangles[index], &positions),
        None => Source::Cut,
    });
    drop_unused(&mut positions, &mut triangles);
    Carving { positions, triangles, sources, warnings: Vec::new(), stroke_width: 0.0 }
}

/// The source of a triangle that lies in the model's triangle `owner`.
#[inline]
fn source(model: &Model, owner: usize, vertices: [u32; 3], positions: &[[f32; 3]]) -> Source {
    let (whole @ [a, b, c], is_turned) = (model.mesh.triangles()[owner], model.is_turned[owner]);
    let weights = if vertices == whole {
        WHOLE[usize::from(is_turned)]
    } else {
        let given = corners(positions, if is_turned { [a, c, b] } else { whole });
        corners(positions, vertices).map(|corner| weights(corner, given))
    };
    Source::Surface { triangle: model.sources[owner], weights, is_turned }
}

fn drop_unused(positions: &mut Vec<[f32; 3]>, triangles: &mut [[u32; 3]]) {
    let (mut numbers, mut kept) = (vec![0; positions.len()], 0);
    triangles.as_flattened().iter().for_each(|&vertex| numbers[vertex as usize] = 1);
    for (vertex, number) in numbers.iter_mut().enumerate() {
        positions[kept as usize] = positions[vertex];
        kept += std::mem::replace(number, kept);
    }
    positions.truncate(kept as usize);
    triangles.as_flattened_mut().iter_mut().for_each(|it| *it = numbers[*it as usize]);
}

fn weights(point: Point3<f64>, triangle: [Point3<f64>; 3]) -> [f32; 3] {
    if let Some(corner) = triangle.iter().position(|&corner| corner == point) {
        return [0, 1, 2].map(|index| f32::from(index == corner));
    }
    let [a, b, c] = triangle.map(|corner| corner - point);
    let normal = (b - a).cross(&(c - a));
    // Rounding can put a corner just outside a sliver, where true weights would be huge.
    let areas = [b.cross(&c), c.cross(&a), a.cross(&b)].map(|part| part.dot(&normal).max(0.0));
    let total: f64 = areas.iter().sum();
    areas.map(|area| if total > 0.0 { (area / total) as f32 } else { 1.0 / 3.0 })
}
