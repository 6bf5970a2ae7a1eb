//! Validation, measures, closedness, welding and the generators.

use std::f64::consts::PI;

use graver_geometry::nalgebra::{Matrix4, Point3, Vector3};
use graver_geometry::{Bvh, Error, Face, Mesh, Ray};

use crate::support::*;

#[test]
fn a_mesh_takes_its_lists_without_copying() {
    let (positions, triangles) = (CORNER.to_vec(), vec![[0, 1, 2]]);
    let addresses = (positions.as_ptr(), triangles.as_ptr());
    let mesh = Mesh::new(positions, triangles).unwrap();
    assert_eq!((mesh.triangle(0), mesh.triangle(1)), (Some(triangle(CORNER)), None));
    let (positions, triangles) = mesh.into_parts();
    assert_eq!((positions.as_ptr(), triangles.as_ptr()), addresses);
}

#[test]
fn a_bad_mesh_is_refused_with_the_place() {
    let error = Mesh::new(CORNER.to_vec(), vec![[0, 1, 2], [0, 3, 1]]).unwrap_err();
    assert!(matches!(error, Error::UnknownVertex { triangle: 1, vertex: 3, vertices: 3, .. }));
    for bad in [f32::NAN, f32::NEG_INFINITY] {
        let error = Mesh::new(vec![[0.0; 3], [0.0, 0.0, bad]], vec![]).unwrap_err();
        assert!(matches!(error, Error::VertexNotFinite { vertex: 1, .. }));
    }
    let limited =
        |triangles, limit| Mesh::with_limit(CORNER.to_vec(), vec![[0, 1, 2]; triangles], limit);
    assert!(limited(3, 3).is_ok());
    assert!(
        limited(4, 3)
            .unwrap_err()
            .to_string()
            .starts_with("4 triangles are more than the limit of 3")
    );
    assert!(limited(1, 2).unwrap_err().to_string().starts_with("3 vertices"));
}

#[test]
fn unused_vertices_measure_nothing() {
    let empty = Mesh::new(CORNER.to_vec(), vec![]).unwrap();
    assert_eq!((empty.bounds(), empty.area(), empty.volume()), (None, 0.0, 0.0));
    assert!(empty.closedness().is_closed());
    assert_eq!(Mesh::default().welded(1.0).unwrap().mesh, Mesh::default());
    let stray = Mesh::new([&CORNER[..], &[[9.0; 3]]].concat(), vec![[0, 1, 2]]).unwrap();
    assert_eq!(stray.bounds(), Some(aabb([0.0; 3], [1.0, 1.0, 0.0])));
}

#[test]
fn measures_are_right_far_from_the_origin_and_at_any_scale() {
    let far = moved(&octahedron(), |at| at * 3.0 + Vector3::new(1e7, -1.1e7, 1.3e7));
    assert_eq!(far.volume(), 36.0);
    assert!((far.area() - 36.0 * 3f64.sqrt()).abs() < 1e-12);
    let apart = soup(corners(&cube()).chain(corners(&far)));
    assert_eq!(apart.volume(), 44.0);
    for scale in [2f32.powi(-100), 2f32.powi(100)] {
        let (cube, scale) = (moved(&cube(), |at| at * scale), f64::from(scale));
        assert_eq!((cube.area(), cube.volume()), (24.0 * scale.powi(2), 8.0 * scale.powi(3)));
    }
    let ball = ball(256);
    assert!((ball.area() / PI - 4.0).abs() < 1e-3 && (ball.volume() / PI - 4.0 / 3.0).abs() < 1e-3);
}

#[test]
fn a_mirror_keeps_the_outside_out() {
    let mirror = Matrix4::new_nonuniform_scaling(&Vector3::new(-2.0, 1.0, 1.0));
    assert_eq!(cube().transformed(&mirror).unwrap().volume(), 16.0);
    assert_eq!(moved(&cube(), |at| -at).volume(), -8.0);
    assert!(cube().transformed(&(mirror * f32::NAN)).is_err());
}

#[test]
fn closedness_goes_by_position() {
    let with_negative_zeros = soup(corners(&octahedron()).enumerate().map(|(index, corners)| {
        corners.map(|corner| corner.map(|at| if at == 0.0 && index % 2 == 0 { -0.0 } else { at }))
    }));
    let with_a_needle = soup(corners(&cube()).chain([[[1.0; 3], [1.0; 3], [5.0; 3]]]));
    for mesh in [with_negative_zeros, with_a_needle, ball(16)] {
        assert!(mesh.closedness().is_solid());
    }
}

#[test]
fn holes_are_located_and_those_that_touch_stay_apart() {
    let tube = soup(corners(&cube()).skip(4));
    let holes = tube.closedness().holes;
    let mut found: Vec<_> = holes.iter().map(|hole| (hole.center.x, hole.edges.len())).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(found, [(-1.0, 4), (1.0, 4)]);
    for (edge, next) in holes[0].edges.iter().zip(&holes[0].edges[1..]) {
        assert_eq!(edge.ends.iter().filter(|end| next.ends.contains(end)).count(), 1);
        assert!(
            edge.vertices.iter().all(|end| tube.triangles()[edge.triangle as usize].contains(end))
        );
    }
    // These two faces share only the vertex on −Z.
    let pierced = soup(
        corners(&octahedron()).enumerate().filter(|(at, _)| ![0, 3].contains(at)).map(|it| it.1),
    );
    let report = pierced.closedness();
    assert_eq!(report.holes.iter().map(|hole| hole.edges.len()).collect::<Vec<_>>(), [3, 3]);
    assert!(!report.is_closed() && report.non_manifold_edges.is_empty());
}

#[test]
fn flipped_triangles_and_fins_are_located() {
    let (positions, mut triangles) = cube().into_parts();
    triangles[0].reverse();
    let report = Mesh::new(positions, triangles).unwrap().closedness();
    assert!(report.is_closed() && !report.is_solid());
    assert_eq!(
        report.misoriented_edges.iter().map(|edge| edge.triangle).collect::<Vec<_>>(),
        [0; 3]
    );

    let (top, bottom) = ([1.0; 3], [1.0, -1.0, 1.0]);
    let report = soup(corners(&cube()).chain([[top, bottom, [3.0; 3]]])).closedness();
    let [edge] = report.non_manifold_edges[..] else { panic!("{report:?}") };
    assert!(edge.ends.contains(&top.into()) && edge.ends.contains(&bottom.into()));
    assert_eq!((report.holes.len(), report.holes[0].edges.len()), (1, 2));
}

#[test]
fn welding_matches_a_search_of_every_pair() {
    let mut random = Random::new();
    let mesh = moved(&random.soup(400), |at| at.map(|x| (x * 16.0).round() / 16.0));
    for tolerance in [0.0, 1e-40, 0.0625, 0.15, 10.0] {
        let (mut kept, welded) = (Vec::<Point3<f32>>::new(), mesh.welded(tolerance).unwrap());
        for (&position, &new) in mesh.positions().iter().zip(&welded.vertex_map) {
            let near =
                kept.iter().position(|other| (other - Point3::from(position)).norm() <= tolerance);
            assert_eq!(new as usize, near.unwrap_or(kept.len()));
            kept.extend(near.is_none().then_some(Point3::from(position)));
        }
        let sources = welded.vertex_sources.iter().map(|&old| mesh.positions()[old as usize]);
        assert!(sources.eq(welded.mesh.positions().iter().copied()));
        assert!(kept.iter().map(|point| &point.coords.data.0[0]).eq(welded.mesh.positions()));
        let mapped =
            mesh.triangles().iter().map(|old| old.map(|vertex| welded.vertex_map[vertex as usize]));
        let survivors = (0..).zip(mapped).filter(|&(_, [a, b, c])| a != b && b != c && a != c);
        assert!(survivors.eq(welded.triangle_sources.into_iter().zip(welded.mesh.into_parts().1)));
    }
    assert!(mesh.welded(-1.0).is_err() && mesh.welded(f32::NAN).is_err());
}

#[test]
fn tessellations_carry_their_shapes_own_coordinates() {
    let (aabb, ball) = (aabb([-1.0, -2.0, -0.5], [3.0, 1.0, 2.0]), sphere([0.1, 0.2, 0.3], 2.0));
    let (mut random, made) = (Random::new(), [aabb.tessellate(), ball.tessellate(96, 48).unwrap()]);
    for (shape, made) in made.iter().enumerate() {
        assert!(made.mesh.closedness().is_solid() && made.mesh.volume() > 0.0);
        assert!(shapes(&made.mesh).all(|(_, triangle)| triangle.area() > 0.0));
        let bvh = Bvh::new(&made.mesh);
        for _ in 0..500 {
            let ray = Ray::new([0.0; 3], random.vector()).unwrap();
            let (exact, hit) = (
                [aabb.intersect(&ray), ball.intersect(&ray)][shape].unwrap(),
                bvh.closest_hit(&ray).unwrap(),
            );
            let blend = |value: &dyn Fn(usize) -> [f32; 3]| -> Vector3<f32> {
                let corners =
                    made.mesh.triangles()[hit.triangle as usize].into_iter().zip(hit.barycentrics);
                corners.map(|(vertex, weight)| Vector3::from(value(vertex as usize)) * weight).sum()
            };
            assert_near(blend(&|vertex| made.normals[vertex]), exact.normal, 3e-3);
            let uv = blend(&|vertex| [made.uvs[vertex][0], made.uvs[vertex][1], 0.0]);
            assert_near(uv, [exact.uv()[0], exact.uv()[1], 0.0], 3e-3);
            assert!(exact.face().is_none_or(|face| face == Face::ALL[hit.triangle as usize / 2]));
        }
    }
    assert!(ball.tessellate(3, 2).unwrap().mesh.closedness().is_solid());
    for (segments, rings) in [(2, 9), (9, 1), (0, 0), (1 << 15, 1 << 15), (u32::MAX, u32::MAX)] {
        assert!(ball.tessellate(segments, rings).is_err());
    }
}
