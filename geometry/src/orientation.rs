//! Which side of a line or a plane a point is on, by Shewchuk's exact tests (1997).

use robust::{Coord, Coord3D, orient2d, orient3d};

use crate::real::Wide;

/// Returns twice the area of a triangle seen along `axis`. Its sign is exact.
pub(crate) fn area(vertices: [Wide; 3], axis: usize) -> f64 {
    let [a, b, c] = vertices.map(|at| Coord { x: at[(axis + 1) % 3], y: at[(axis + 2) % 3] });
    orient2d(a, b, c)
}

/// Returns a multiple of the height of `point` over a triangle's front. Its sign is exact.
#[inline]
pub(crate) fn height([a, b, c]: [Wide; 3], point: Wide) -> f64 {
    let coord = |at: Wide| Coord3D { x: at.x, y: at.y, z: at.z };
    -orient3d(coord(a), coord(b), coord(c), coord(point))
}
