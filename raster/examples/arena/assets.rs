//! The mesh and the pictures that a real game would load from files.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use graver_raster::CubeFace;

pub struct Assets {
    pub ring: Mesh,
    /// A normal map, of three bytes a texel.
    pub bumps: Picture,
    /// Three sRGB bytes a texel, as are the sky's faces.
    pub tiles: Picture,
    pub sky: [Picture; 6],
    /// White, with alpha.
    pub spark: Picture,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
    pub uv: Vec2,
}

pub struct Picture {
    pub side: u32,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// Takes each texel's channels, from 0 to 1, from its texture coordinates.
    fn new<const N: usize>(side: u32, texel: impl Fn(Vec2) -> [f32; N]) -> Self {
        let center =
            |at: u32| (Vec2::new((at % side) as f32, (at / side) as f32) + 0.5) / side as f32;
        let channels = (0..side * side).flat_map(|at| texel(center(at)));
        Self { side, bytes: channels.map(|channel| (channel * 255.0).round() as u8).collect() }
    }
}

impl Assets {
    pub fn new() -> Self {
        Self {
            ring: ring(),
            bumps: Picture::new(256, bump),
            tiles: Picture::new(512, tile),
            sky: CubeFace::ALL
                .map(|face| Picture::new(512, |uv| sky(face.direction(uv.into()).into()))),
            spark: Picture::new(64, spark),
        }
    }
}

/// A torus of 1,024 triangles.
fn ring() -> Mesh {
    const STEPS: [u16; 2] = [32, 16];
    let mut mesh = Mesh::default();
    for around in 0..=STEPS[0] {
        for through in 0..=STEPS[1] {
            let here = mesh.vertices.len() as u16;
            if around < STEPS[0] && through < STEPS[1] {
                let next = here + STEPS[1] + 1;
                mesh.indices.extend([here, next, next + 1, here, next + 1, here + 1]);
            }
            let uv = Vec2::new(around.into(), through.into()) / Vec2::from(STEPS.map(f32::from));
            let (spoke, tilt) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * TAU));
            let normal = (spoke * tilt.x).extend(tilt.y);
            mesh.vertices.push(Vertex {
                position: spoke.extend(0.0) * 0.55 + normal * 0.24,
                normal,
                tangent: spoke.perp().extend(0.0),
                uv: uv * Vec2::new(3.0, 1.0),
            });
        }
    }
    mesh
}

/// Rows of round studs.
fn bump(uv: Vec2) -> [f32; 3] {
    let offset = ((uv * 6.0).fract() - 0.5) / 0.36;
    let slope = if offset.length() < 1.0 { offset * 0.8 } else { Vec2::ZERO };
    (slope.extend(1.0).normalize() * 0.5 + 0.5).into()
}

/// Four flagstones, with dark joints.
fn tile(uv: Vec2) -> [f32; 3] {
    let from_joint = 0.5 - ((uv * 2.0).fract() - 0.5).abs().max_element();
    let stone = if (uv.x < 0.5) == (uv.y < 0.5) { 0.78 } else { 0.6 };
    let grain = 0.03 * (uv.x * 24.0 * TAU + 3.0 * (uv.y * 3.0 * TAU).sin()).sin();
    (Vec3::new(1.0, 0.96, 0.9) * if from_joint < 0.02 { 0.25 } else { stone + grain }).into()
}

/// Dusk, with streaks of cloud.
fn sky(direction: Vec3) -> [f32; 3] {
    let direction = direction.normalize();
    let height = direction.y.max(0.0);
    let clear =
        Vec3::new(0.93, 0.7, 0.55).lerp(Vec3::new(0.16, 0.3, 0.6), (height * 2.2).min(1.0).sqrt());
    let Vec3 { x, z, .. } = direction / (height + 0.2);
    let waves = (2.1 * x + 1.7 * (1.3 * z).sin()).sin() * (3.7 * z + (2.9 * x).sin()).sin();
    clear.lerp(Vec3::new(1.0, 0.88, 0.82), waves.max(0.0).powi(2) * (height * 5.0).min(0.7)).into()
}

/// A star of four points.
fn spark(uv: Vec2) -> [f32; 4] {
    let Vec2 { x, y } = (uv * 2.0 - 1.0).abs();
    [1.0, 1.0, 1.0, (2.5 * (1.0 - x.sqrt() - y.sqrt())).clamp(0.0, 1.0)]
}
