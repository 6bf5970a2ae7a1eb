//! Computed normals.

use std::f32::consts::TAU;

use graver_geometry::nalgebra::Vector3;
use graver_geometry::{CreaseAngle, Mesh};

use crate::support::*;

/// Returns the normal at each corner of each triangle, having checked what always holds.
fn at_corners(mesh: &Mesh, crease: CreaseAngle) -> Vec<[Vector3<f32>; 3]> {
    let made = mesh.normals(crease);
    assert_eq!(made.normals.len(), made.sources.len());
    assert!(
        made.sources
            .iter()
            .copied()
            .take(mesh.positions().len())
            .eq(0..mesh.positions().len() as u32)
    );
    let sources =
        made.triangles.iter().map(|indices| indices.map(|new| made.sources[new as usize]));
    assert!(sources.eq(mesh.triangles().iter().copied()));
    assert!(made.normals.iter().all(|&normal| (Vector3::from(normal).norm() - 1.0).abs() < 1e-5));
    made.triangles
        .iter()
        .map(|indices| indices.map(|new| made.normals[new as usize].into()))
        .collect()
}

#[track_caller]
fn assert_normals(
    mesh: &Mesh,
    crease: CreaseAngle,
    expected: impl Fn(Vector3<f32>, Vector3<f32>) -> Vector3<f32>,
) {
    for (normals, (_, triangle)) in at_corners(mesh, crease).into_iter().zip(shapes(mesh)) {
        let Some(flat) = triangle.normal() else { continue };
        for (normal, vertex) in normals.into_iter().zip(triangle.vertices()) {
            assert_near(normal, expected(vertex.coords, flat).normalize(), 1e-4);
        }
    }
}

fn on_circle(step: u32, steps: u32, y: f32) -> [f32; 3] {
    let (x, z) = (TAU * (step % steps) as f32 / steps as f32).sin_cos();
    [x, y, z]
}

fn cylinder(sides: u32) -> Mesh {
    let triangles = (0..sides).flat_map(|side| {
        let [a, b, c, d] = [(0, -1.0), (1, -1.0), (1, 1.0), (0, 1.0)]
            .map(|(next, y)| on_circle(side + next, sides, y));
        [[a, b, c], [a, c, d], [d, c, [0.0, 1.0, 0.0]], [b, a, [0.0, -1.0, 0.0]]]
    });
    soup(triangles).welded(0.0).unwrap().mesh
}

fn round_with_flat_ends(at: Vector3<f32>, flat: Vector3<f32>) -> Vector3<f32> {
    let outward = Vector3::new(at.x, 0.0, at.z);
    if flat.y.abs() > 0.5 { flat } else { outward * outward.dot(&flat).signum() }
}

#[test]
fn a_cube_is_sharp_or_round_by_the_angle_at_any_scale_and_place() {
    for (scale, shift) in [(1.0, 0.0), (1e-30, 0.0), (1e30, 0.0), (1.0, 1e7)] {
        let cube = moved(&cube(), |at| (at * scale).add_scalar(shift));
        for degrees in [0.0, 40.0, 89.0] {
            let crease = CreaseAngle::from_degrees(degrees).unwrap();
            assert_normals(&cube, crease, |_, flat| flat);
            assert_eq!(cube.normals(crease).sources.len(), 24);
        }
        for crease in [CreaseAngle::from_degrees(90.0).unwrap(), CreaseAngle::SMOOTH] {
            assert_normals(&cube, crease, |at, _| at.add_scalar(-shift) / scale);
            assert_eq!(cube.normals(crease).sources.len(), 8);
        }
    }
}

#[test]
fn a_cylinder_is_round_with_flat_ends_and_a_chamfer_is_sharp() {
    assert_normals(&cylinder(10), CreaseAngle::default(), round_with_flat_ends);
    assert_eq!(cylinder(10).normals(CreaseAngle::default()).sources.len(), 42);
    assert_normals(&cylinder(8), CreaseAngle::default(), |_, flat| flat);
    assert_normals(&cylinder(8), CreaseAngle::from_degrees(45.0).unwrap(), round_with_flat_ends);
    assert_normals(&cylinder(100), CreaseAngle::FLAT, |_, flat| flat);
}

#[test]
fn corners_are_weighted_by_their_angles() {
    let mesh = lumpy_ball(24).welded(0.0).unwrap().mesh;
    assert_normals(&mesh, CreaseAngle::SMOOTH, |at, _| {
        let weighted = shapes(&mesh).filter_map(|(_, triangle)| {
            let offsets = triangle.vertices().map(|vertex| vertex.coords - at);
            let corner = offsets.iter().position(|offset| *offset == Vector3::zeros())?;
            Some(triangle.normal()? * offsets[(corner + 1) % 3].angle(&offsets[(corner + 2) % 3]))
        });
        weighted.sum()
    });
}

#[test]
fn seams_and_unindexed_triangles_do_not_show() {
    let (seamed, crease) = (lumpy_ball(24), CreaseAngle::default());
    let expected = at_corners(&seamed.welded(0.0).unwrap().mesh, crease).concat();
    for mesh in [soup(corners(&seamed)), seamed] {
        for (&normal, &expected) in at_corners(&mesh, crease).concat().iter().zip(&expected) {
            assert_near(normal, expected, 1e-5);
        }
    }
}

#[test]
fn flipped_and_two_sided_triangles_blend_and_face_their_own_way() {
    let (mut random, mesh) = (Random::new(), cylinder(12));
    let some_flipped = soup(
        corners(&mesh).map(|[a, b, c]| if random.number() < 0.0 { [a, c, b] } else { [a, b, c] }),
    );
    let two_sided = soup(corners(&mesh).flat_map(|[a, b, c]| [[a, b, c], [a, c, b]]));
    for mesh in [some_flipped, two_sided] {
        assert_normals(
            &mesh.welded(0.0).unwrap().mesh,
            CreaseAngle::default(),
            round_with_flat_ends,
        );
    }
    let sheet = soup([CORNER, [CORNER[0], CORNER[2], CORNER[1]]]);
    assert_normals(&sheet, CreaseAngle::default(), |_, flat| flat);
}

#[test]
fn collapsed_triangles_have_no_say() {
    let mesh = cylinder(12);
    let litter = corners(&mesh).flat_map(|[a, b, _]| {
        // Rounding leaves this point just off the edge, in no particular direction.
        let between = Vector3::from(a).lerp(&b.into(), 0.3).into();
        [[a, a, a], [a, b, b], [a, between, b]]
    });
    let littered = soup(corners(&mesh).chain(litter)).welded(0.0).unwrap().mesh;
    let [clean, littered] =
        [&mesh, &littered].map(|mesh| at_corners(mesh, CreaseAngle::default()).concat());
    for (clean, littered) in clean.into_iter().zip(littered) {
        assert_near(littered, clean, 1e-5);
    }
    let lonely = Mesh::new(CORNER.to_vec(), vec![[0, 0, 1]]).unwrap();
    assert_eq!(lonely.normals(CreaseAngle::default()).normals, [[0.0, 1.0, 0.0]; 3]);
    assert!(Mesh::default().normals(CreaseAngle::default()).normals.is_empty());
}

#[test]
fn a_vertex_or_an_edge_may_have_any_number_of_triangles() {
    const COUNT: u32 = 200_000;
    let (tip, base) = ([0.0, 1.0, 0.0], [0.0; 3]);
    let cone =
        soup((0..COUNT).map(|at| [tip, on_circle(at, COUNT, 0.0), on_circle(at + 1, COUNT, 0.0)]));
    assert_near(at_corners(&cone, CreaseAngle::default())[0][0], tip, 1e-3);
    let book = soup((0..COUNT).map(|at| [tip, base, on_circle(at, COUNT * 4, 0.0)]));
    assert_eq!(at_corners(&book, CreaseAngle::default()).len(), COUNT as usize);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs threads")]
fn results_do_not_depend_on_the_number_of_threads() {
    let mut random = Random::new();
    let rough = moved(&ball(200).welded(0.0).unwrap().mesh, |at| at + random.vector() * 0.01);
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (rough.normals(CreaseAngle::default()), rough.area(), rough.volume()))
    });
    assert!(one == two && one == seven && one.0.sources.len() > rough.positions().len() * 3 / 2);
    for (normals, (_, triangle)) in at_corners(&rough, CreaseAngle::FLAT).iter().zip(shapes(&rough))
    {
        assert_near(normals[0], triangle.normal().unwrap(), 2e-3);
    }
}

#[test]
fn a_crease_angle_is_at_most_half_a_turn() {
    assert_eq!(CreaseAngle::from_degrees(180.0), Ok(CreaseAngle::SMOOTH));
    assert!(
        [-1.0, 181.0, f32::NAN].iter().all(|&degrees| CreaseAngle::from_degrees(degrees).is_err())
    );
    assert!(CreaseAngle::from_radians(30.0).is_err());
}
