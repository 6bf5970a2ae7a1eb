//! Lines and points as rectangles. They are made where they are needed, and never stored.

use super::vertex::Vertex;
use crate::draw::Primitive;

/// The corners of the rectangle's two triangles. Corners 0 and 1 lie at the start of a line, and
/// both triangles begin there, since that is where flat varyings come from.
pub(super) const HALVES: [[usize; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

/// Returns the corners, in order round it, of a line between two vertices or of a point at both.
#[inline]
pub(super) fn rectangle(primitive: Primitive, start: Vertex, end: Vertex) -> [Vertex; 4] {
    let moved = |vertex: Vertex, [x, y]: [i32; 2]| Vertex {
        point: [vertex.point[0] + x, vertex.point[1] + y],
        ..vertex
    };
    let round = |value: f32| (value + 0.5_f32.copysign(value)) as i32;
    match primitive {
        Primitive::Line { width } => {
            let [run, rise] = [0, 1].map(|axis| (end.point[axis] - start.point[axis]) as f32);
            let scale = width * 128.0 / (run * run + rise * rise).sqrt().max(1.0);
            let [x, y] = [round(-rise * scale), round(run * scale)];
            [moved(start, [-x, -y]), moved(start, [x, y]), moved(end, [x, y]), moved(end, [-x, -y])]
        }
        Primitive::Point { size } => {
            let half = round(size * 128.0);
            [[-half, -half], [-half, half], [half, half], [half, -half]]
                .map(|corner| moved(start, corner))
        }
        Primitive::Triangle => unreachable!("a triangle has no thickness"),
    }
}
