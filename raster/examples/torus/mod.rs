//! The mesh that the examples draw.

use std::f32::consts::TAU;

use glam::Vec3;

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    #[allow(dead_code, reason = "not every example has a texture")]
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

/// Returns a ring of radius 1 about the Z axis.
pub fn torus() -> Mesh {
    const STEPS: u32 = 96;
    let mut mesh = Mesh::default();
    for around in 0..=STEPS {
        for through in 0..=STEPS {
            let [u, v] = [around, through].map(|step| step as f32 / STEPS as f32);
            let spoke = Vec3::new((u * TAU).cos(), (u * TAU).sin(), 0.0);
            let normal = spoke * (v * TAU).cos() + Vec3::Z * (v * TAU).sin();
            let (here, next) =
                (mesh.positions.len() as u32, mesh.positions.len() as u32 + STEPS + 1);
            if around < STEPS && through < STEPS {
                mesh.indices.extend([here, next, next + 1, here, next + 1, here + 1]);
            }
            mesh.positions.push(spoke + normal * 0.4);
            mesh.normals.push(normal);
            mesh.uvs.push([u, v]);
        }
    }
    mesh
}
