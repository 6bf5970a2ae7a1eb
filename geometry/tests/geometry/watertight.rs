//! Rays from inside a closed mesh, aimed at its vertices and edges, must all be stopped.

use std::path::Path;

use graver_geometry::nalgebra::Vector3;
use graver_geometry::{Bvh, Mesh, Ray, Side};

use crate::support::*;

/// Returns how many rays were cast, at each of four scales and places.
fn assert_no_leaks(mesh: &Mesh, origins: usize) -> usize {
    assert!(mesh.closedness().is_solid());
    let (mut random, bvh) = (Random::new(), Bvh::new(mesh));
    let is_well_inside = |&point: &Vector3<f32>| {
        bvh.contains(point) && bvh.closest_point(point).unwrap().distance > 0.02
    };
    let inside: Vec<_> =
        std::iter::repeat_with(|| random.vector()).filter(is_well_inside).take(origins).collect();
    let edges = mesh
        .triangles()
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .filter(|[a, b]| a < b);
    let mut targets: Vec<_> =
        edges.chain((0..mesh.positions().len() as u32).map(|at| [at, at])).collect();
    targets.sort_unstable();

    for (scale, shift) in [(1e-3, 0.0), (1.0, 0.0), (1e3, 0.0), (1.0, 1e4)] {
        let place = |at: Vector3<f32>| (at * scale).add_scalar(shift);
        let mesh = moved(mesh, place);
        let bvh = Bvh::new(&mesh);
        for origin in inside.iter().copied().map(place) {
            let aim = |ends: &[u32; 2]| {
                let [a, b] = ends.map(|end| Vector3::from(mesh.positions()[end as usize]) - origin);
                Ray::new(origin, (a + b) / 2.0).unwrap()
            };
            let rays: Vec<_> = targets.iter().map(aim).collect();
            // A packet of copies stays together to the leaves, where real neighbours often part.
            let copies: Vec<_> = rays.iter().step_by(5).flat_map(|&ray| [ray; 16]).collect();
            assert!(cast_every_way(&bvh, &rays).iter().all(Option::is_some), "{scale} {shift}");
            assert!(cast_every_way(&bvh, &copies).iter().all(Option::is_some), "{scale} {shift}");
            for ray in &rays {
                let sides = bvh
                    .crossings(ray)
                    .into_iter()
                    .map(|hit| if hit.side == Side::Back { 1 } else { -1 });
                assert_eq!(sides.sum::<i32>(), 1, "{ray:?}");
            }
        }
    }
    targets.len() * origins
}

#[test]
fn no_ray_leaks_from_generated_meshes() {
    assert_eq!(assert_no_leaks(&lumpy_ball(32).welded(0.0).unwrap().mesh, 4), 7688);
    assert_eq!(assert_no_leaks(&cube(), 100), 2600);
}

#[test]
fn packets_that_converge_on_a_vertex_all_find_it() {
    let mut random = Random::new();
    // On this grid the subtractions are exact, so each ray passes right through its vertex.
    let snap = |at: Vector3<f32>| at.map(|x| (x * 1024.0).round() / 1024.0);
    for (shift, distance) in [(0.0, 0.1), (0.0, 3.0), (0.0, 2000.0), (4000.0, 3.0)] {
        let mesh = moved(&random.soup(7), |at| snap(at).add_scalar(shift));
        for corners in corners(&mesh).filter(|[a, b, c]| a != b && b != c) {
            let bvh = Bvh::new(&soup([corners]));
            for vertex in corners.repeat(20) {
                let (away, spread) =
                    (random.vector() * distance, distance * random.number().powi(5));
                let rays = [(); 16].map(|()| {
                    let away = snap(away + random.vector() * spread);
                    Ray::new(Vector3::from(vertex) + away, -away).unwrap()
                });
                for (ray, hit) in rays.iter().zip(cast_every_way(&bvh, &rays)) {
                    let expected = triangle(corners).intersect(ray);
                    assert_eq!(hit.map(|hit| hit.t), expected.map(|hit| hit.t), "{ray:?}");
                }
            }
        }
    }
}

#[test]
#[ignore = "needs real models in the folder GRAVER_MODELS"]
fn no_ray_leaks_from_a_real_model() {
    let folder = std::env::var_os("GRAVER_MODELS").expect("GRAVER_MODELS names no real models");
    let path = Path::new(&folder).join("spot/spot_triangulated.obj");
    let spot = tobj::load_obj(path, &tobj::LoadOptions::default()).unwrap().0.remove(0).mesh;
    let (positions, triangles) = (spot.positions.as_chunks().0, spot.indices.as_chunks().0);
    let mesh = Mesh::new(positions.to_vec(), triangles.to_vec()).unwrap();
    assert!(assert_no_leaks(&mesh.welded(0.0).unwrap().mesh, 16) >= 187_424);
}
