//! The carved mesh, with the way back from each triangle to the input.

use graver_projection::nalgebra::Point3;

use super::model::{Excerpt, Model, corners};
use super::outcome::{Carving, Source};
use super::stitch::Stitched;
use crate::Error;

/// The weights of an input triangle's own corners, as it is and turned over.
const WHOLE: [[[f32; 3]; 3]; 2] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]],
];

/// Returns a carving with no warnings and no stroke width.
pub(super) fn assemble(model: &Model, stitched: Stitched) -> Result<Carving, Error> {
    let Stitched { positions, is_replaced, mut faces } = stitched;
    faces.sort_by_key(|face| face.source.unwrap_or(u32::MAX));
    let count = is_replaced.len() + faces.len();
    let (mut triangles, mut sources) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut faces = faces.into_iter().peekable();
    for (index, whole @ [a, b, c]) in model.mesh.triangles().iter().copied().enumerate() {
        let (triangle, is_turned) = (model.sources[index], model.is_turned[index]);
        let mut push = |vertices, weights| {
            triangles.push(vertices);
            sources.push(Source::Surface { triangle, weights, is_turned });
        };
        if !is_replaced[index] {
            push(whole, WHOLE[usize::from(is_turned)]);
        }
        while let Some(face) = faces.next_if(|face| face.source == Some(index as u32)) {
            if [whole, [b, c, a], [c, a, b]].contains(&face.vertices) {
                push(whole, WHOLE[usize::from(is_turned)]);
            } else {
                let given = corners(&positions, if is_turned { [a, c, b] } else { whole });
                push(
                    face.vertices,
                    corners(&positions, face.vertices).map(|it| weights(it, given)),
                );
            }
        }
    }
    triangles.extend(faces.map(|face| face.vertices));
    sources.resize(triangles.len(), Source::Cut);
    let (positions, triangles) = Excerpt::new(&positions, triangles.into_iter())?.mesh.into_parts();
    Ok(Carving { positions, triangles, sources, warnings: Vec::new(), stroke_width: 0.0 })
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
