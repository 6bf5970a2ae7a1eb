//! What the tests share.

use graver_objparse::{Error, Mesh, parse};
use proptest::test_runner::{Config, RngSeed};

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn mesh(text: impl AsRef<[u8]>) -> Mesh {
    parse(text).unwrap()
}

pub fn error(text: impl AsRef<[u8]>) -> Error {
    parse::<Mesh>(text).map(|mesh| mesh.warnings).unwrap_err()
}

/// Returns a vertex in the file's coordinates.
pub fn position(mesh: &Mesh, vertex: u32) -> [f64; 3] {
    [0, 1, 2].map(|axis| mesh.origin[axis] + f64::from(mesh.positions[vertex as usize][axis]))
}

/// Returns a triangle's normal, with its area as its length.
pub fn area_vector([a, b, c]: [[f64; 3]; 3]) -> [f64; 3] {
    let (u, v) = ([0, 1, 2].map(|i| b[i] - a[i]), [0, 1, 2].map(|i| c[i] - a[i]));
    [0, 1, 2].map(|i| (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]) / 2.0)
}

pub fn length([x, y, z]: [f64; 3]) -> f64 {
    x.hypot(y).hypot(z)
}

pub fn area(mesh: &Mesh) -> f64 {
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|v| position(mesh, v)));
    corners.map(area_vector).map(length).sum()
}
