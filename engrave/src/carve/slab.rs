//! The slab: some of the model's triangles, closed up so that a boolean operation can take them.
//!
//! A copy of them is sunk along the projector's rays until it is clear of the tool, turned over,
//! and joined to them by walls at their free edges. The tool lies on the first surface that those
//! rays meet, so every surface above a point of the tool is among the triangles that it reaches.
//! The slab then holds just those points of the tool that the whole model does.
//!
//! The rim of a hole is a free edge like any other. If the tool meets its wall, the result is not
//! closed, and fails its check.

use graver_projection::nalgebra::{Affine3, Point3};

use super::model::{Excerpt, Model};
use crate::{Error, outline};

pub(super) struct Slab {
    /// The model's positions, and then those of the copy.
    pub positions: Vec<Point3<f64>>,
    /// The model's triangles, and then those that close them.
    pub triangles: Vec<[u32; 3]>,
    /// The model's index of each vertex that is its own.
    pub vertices: Vec<u32>,
    /// The model's index of each triangle that is its own.
    pub own: Vec<u32>,
}

impl Slab {
    pub fn new(model: &Model, own: Vec<u32>, sink: &Affine3<f64>) -> Result<Self, Error> {
        let chosen = own.iter().map(|&it| model.mesh.triangles()[it as usize]);
        let Excerpt { mesh, vertices } = Excerpt::new(model.mesh.positions(), chosen)?;
        let points = || mesh.positions().iter().map(|&it| Point3::from(it).cast::<f64>());
        let rim = free_edges(mesh.triangles());
        if rim.is_empty() {
            let (positions, triangles) = (points().collect(), mesh.triangles().to_vec());
            return Ok(Self { positions, triangles, vertices, own });
        }
        let positions = points().chain(points().map(|point| sink * point)).collect();

        let sunk = |vertex: u32| vertex + vertices.len() as u32;
        let copy = mesh.triangles().iter().map(|&[a, b, c]| [c, b, a].map(sunk));
        let walls = rim.into_iter().flat_map(|[a, b]| [[b, a, sunk(a)], [b, sunk(a), sunk(b)]]);
        let triangles = mesh.triangles().iter().copied().chain(copy).chain(walls).collect();
        Ok(Self { positions, triangles, vertices, own })
    }
}

/// The sides that are left when each has cancelled one that runs the other way.
fn free_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let sides = triangles.iter().flat_map(|triangle| outline::edges(triangle));
    let mut sides: Vec<_> = sides.collect();
    let key = |&[a, b]: &[u32; 2]| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
    sides.sort_unstable_by_key(key);
    let uncancelled = sides.chunk_by(|a, b| key(a) == key(b)).flat_map(|shared| {
        let [a, b] = shared[0];
        let along = shared.iter().filter(|side| side[0] == a).count();
        let against = shared.len() - along;
        std::iter::repeat_n(if along > against { [a, b] } else { [b, a] }, along.abs_diff(against))
    });
    uncancelled.collect()
}
