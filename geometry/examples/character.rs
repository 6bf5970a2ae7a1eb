//! Walks a capsule up some stairs, off their end, and along the walls of a room.
//!
//! `cargo run --release -p graver-geometry --example character`

use graver_geometry::nalgebra::{Point3, Vector3};
use graver_geometry::{Aabb, Bvh, Capsule, Error, Mesh};

type Point = Point3<f32>;
type Vector = Vector3<f32>;

/// The highest step that the character walks up.
const STEP: f32 = 0.3;

/// Returns a room with a flight of eight stairs. Triangles stop a body from either side.
pub(crate) fn level() -> Result<Mesh, Error> {
    let room = Aabb::new([-10.0, 0.0, -10.0], [10.0, 8.0, 10.0])?;
    let (mut positions, mut triangles) = room.tessellate().mesh.into_parts();
    for x in (1..=8u8).map(|stair| f32::from(stair) / 2.0) {
        let stair = Aabb::new([x, 0.0, -2.0], [x + 0.5, x / 2.0, 2.0])?.tessellate().mesh;
        let first = positions.len() as u32;
        triangles.extend(stair.triangles().iter().map(|corners| corners.map(|at| first + at)));
        positions.extend(stair.positions());
    }
    Mesh::new(positions, triangles)
}

pub(crate) fn body(feet: Point) -> Result<Capsule, Error> {
    Capsule::new(feet + Vector3::y() * 0.4, feet + Vector3::y() * 1.4, 0.4)
}

/// Moves as far as it can, and turns what is left of the move along each of up to `turns` surfaces.
fn slide(level: &Bvh, feet: &mut Point, mut by: Vector, turns: u8) -> Result<(), Error> {
    for _ in 0..=turns {
        let contact = level.impact(&body(*feet)?, by, 1.0);
        let (t, normal) = contact.map_or((1.0, Vector3::zeros()), |(_, it)| (it.t, it.normal));
        *feet += by * t;
        by = (by - normal * by.dot(&normal)) * (1.0 - t);
    }
    // Rounding can leave the body sunk a little. A narrow corner takes several pushes.
    for _ in 0..16 {
        let sunk = level.penetration(&body(*feet)?).filter(|(_, it)| it.depth > 1e-5);
        let Some((_, contact)) = sunk else { break };
        *feet += contact.normal * contact.depth;
    }
    Ok(())
}

/// Lifts the body by a step, moves it, and lets it down again and by `fall`.
pub(crate) fn walk(level: &Bvh, feet: &mut Point, by: Vector, fall: f32) -> Result<(), Error> {
    let ground = feet.y;
    slide(level, feet, Vector3::y() * STEP, 0)?;
    let lifted = feet.y - ground;
    slide(level, feet, by, 3)?;
    slide(level, feet, -Vector3::y() * (lifted + fall), 0)
}

fn main() -> Result<(), Error> {
    let (level, mut feet) = (Bvh::new(&level()?), Point3::new(-2.0, 0.0, 0.0));
    for frame in 0..288 {
        // Straight up the stairs, and then aslant into a wall and along it to the corner.
        walk(&level, &mut feet, [0.1, 0.0, if frame < 80 { 0.0 } else { 0.05 }].into(), 0.15)?;
        if frame % 16 == 15 {
            println!("frame {frame:3}: feet at {:5.2?}", <[f32; 3]>::from(feet));
        }
    }
    Ok(())
}
