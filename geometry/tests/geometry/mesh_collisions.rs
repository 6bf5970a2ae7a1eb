//! A tree's collision queries, against trying every triangle.

use std::ops::ControlFlow;

use graver_geometry::nalgebra::{Isometry3, Matrix4, Point3, Vector3};
use graver_geometry::{
    BoundsTree, Bvh, Containment, ConvexHull, DepthRange, Frustum, Instance, Mesh, Plane, Shape,
};
use proptest::prelude::*;

use crate::convex::{pair, vector};
use crate::support::{Random, config, corners, cube, lumpy_ball, moved, shapes, soup, sphere};

/// Long slanting slivers among small triangles, so that the tree splits some.
fn cables() -> Mesh {
    let mut random = Random::new();
    let small = moved(&lumpy_ball(24), |at| at * 0.2);
    let slivers: Vec<_> = (0..8)
        .map(|_| {
            let end = random.vector().map(f32::signum) + random.vector() * 0.3;
            [-end, end, end + random.vector() * 1e-3].map(|at| (at * 3.0).into())
        })
        .collect();
    soup(corners(&small).chain(slivers))
}

fn meshes() -> [Mesh; 3] {
    let whole = moved(&Random::new().soup(60), |at| (at * 3.0).map(f32::round));
    [moved(&Random::new().soup(150), |at| at * 4.0), whole, cables()]
}

fn least<I: PartialOrd>(scores: impl Iterator<Item = (f32, I)>) -> Option<(f32, I)> {
    scores.reduce(|a, b| if b < a { b } else { a })
}

fn check_shape(mesh: &Mesh, shape: &dyn Shape, velocity: Vector3<f32>, limit: f32) {
    let bvh = Bvh::new(mesh);
    let touching: Vec<_> = shapes(mesh).filter(|it| shape.overlaps(&it.1)).map(|it| it.0).collect();
    assert_eq!((bvh.overlaps(shape), bvh.overlapping(shape)), (!touching.is_empty(), touching));

    let distances = shapes(mesh).map(|(index, it)| (shape.closest_points(&it).distance, index));
    let found = bvh.closest_points(shape, limit).map(|(index, it)| (it.distance, index));
    assert_eq!(found, least(distances).filter(|it| it.0 <= limit));

    let depths =
        shapes(mesh).filter_map(|(index, it)| Some((-shape.penetration(&it)?.depth, index)));
    let (found, deepest) = (bvh.penetration(shape).map(|it| -it.1.depth), least(depths));
    assert!((found.unwrap_or(1.0) - deepest.map_or(1.0, |it| it.0)).abs() < 1e-6);

    let times = shapes(mesh).filter_map(|(index, it)| Some((shape.sweep(velocity, &it)?.t, index)));
    let first = bvh.sweep(shape, velocity, limit).map(|(index, it)| (it.t, index));
    assert_eq!(first, least(times).filter(|it| it.0 <= limit));
    if first.is_none_or(|first| first.0 > 0.0) {
        let times = shapes(mesh).filter_map(|(_, it)| Some((shape.impact(velocity, &it)?.t, ())));
        let found = bvh.impact(shape, velocity, limit).map(|(_, it)| (it.t, ()));
        assert_eq!(found, least(times).filter(|it| it.0 <= limit));
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_shape_gets_the_answer_of_the_best_triangle(
        (shape, _, velocity) in pair(),
        (start, far, limit) in (vector(true, 5), any::<bool>(), prop::sample::select(&[0.0, 1.0, f32::INFINITY][..])),
    ) {
        let offset = Vector3::repeat(if far { 1000.0 } else { 0.0 });
        let shape = shape.shifted(start + offset.cast()).shape::<f32>();
        for mesh in meshes() {
            check_shape(&moved(&mesh, |at| at + offset), &*shape, velocity.cast(), limit);
        }
    }

    #[test]
    fn so_does_a_plane(point in vector(true, 9), normal in vector(true, 2), velocity in vector(true, 2)) {
        if let Ok(plane) = Plane::new(point.cast::<f32>(), normal.cast()) {
            check_shape(&meshes()[0], &plane, velocity.cast(), f32::INFINITY);
        }
    }
}

#[test]
fn two_meshes_get_the_answer_of_the_best_pair() {
    let (mut random, mut outcomes) = (Random::new(), [0; 3]);
    let (ours, theirs) = (random.soup(90), lumpy_ball(8));
    for round in 0..40 {
        let offset = Vector3::repeat([0.0, 300.0][round % 2]);
        let (ours, theirs) =
            (moved(&ours, |at| at + offset), moved(&theirs, |at| at - offset / 8.0));
        let (bvh, other) = (Bvh::new(&ours), Bvh::new(&theirs));
        let place = random.vector() * 3.0;
        let matrix = Isometry3::new(offset + place, random.vector() * 3.0).to_matrix()
            * Matrix4::new_nonuniform_scaling(&random.vector().map(|it| it + it.signum() * 0.2))
            * Matrix4::new_translation(&(offset / 8.0));
        let (instance, placed) =
            (Instance::new(&other, matrix).unwrap(), theirs.transformed(&matrix).unwrap());
        let pairs =
            || shapes(&ours).flat_map(|a| shapes(&placed).map(move |b| ([a.0, b.0], a.1, b.1)));
        let near = |found: Option<f32>, expected: Option<(f32, ())>| {
            let (found, expected) = (found.unwrap_or(9.0), expected.map_or(9.0, |it| it.0));
            assert!((found - expected).abs() < 1e-3, "round {round}: {found} is not {expected}");
        };

        let touching: Vec<_> = pairs().filter(|(_, a, b)| a.overlaps(b)).map(|it| it.0).collect();
        assert_eq!(
            (bvh.overlaps(&instance), bvh.overlapping_pairs(&instance)),
            (!touching.is_empty(), touching)
        );
        let ([index, other_index], closest) = bvh.closest_points(&instance, f32::INFINITY).unwrap();
        near(
            Some(closest.distance),
            least(pairs().map(|(_, a, b)| (b.closest_points(&a).distance, ()))),
        );
        assert!(ours.triangle(index).unwrap().distance(closest.other_point) < 1e-4);
        assert!(placed.triangle(other_index).unwrap().distance(closest.point) < 1e-4);
        let depths = pairs().filter_map(|(_, a, b)| Some((-b.penetration(&a)?.depth, ())));
        near(bvh.penetration(&instance).map(|it| -it.1.depth), least(depths));
        let velocity = random.vector() * 2.0 - place;
        let t = bvh.sweep(&instance, velocity, f32::INFINITY).map(|it| it.1.t);
        near(t, least(pairs().filter_map(|(_, a, b)| Some((b.sweep(velocity, &a)?.t, ())))));
        outcomes[t.map_or(0, |t| if t > 0.0 { 1 } else { 2 })] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 2), "{outcomes:?}");
}

#[test]
fn a_closest_point_keeps_to_its_radius_and_filter() {
    let mut random = Random::new();
    for mesh in meshes() {
        let bvh = Bvh::new(&mesh);
        for _ in 0..200 {
            let (point, radius) = (Point3::from(random.vector() * 4.0), random.number() + 0.9);
            let within = || {
                shapes(&mesh).map(|(at, it)| (it.distance(point), at)).filter(|it| it.0 <= radius)
            };
            let found = bvh.closest_point_within(point, radius);
            assert_eq!(found.map(|it| it.distance), least(within()).map(|it| it.0));
            let found = bvh.closest_point_where(point, radius, |it| it.triangle % 3 == 0);
            assert_eq!(
                found.map(|it| it.distance),
                least(within().filter(|it| it.1 % 3 == 0)).map(|it| it.0)
            );
        }
        assert_eq!(bvh.closest_point_within([0.0; 3], f32::NAN), None);
    }
}

#[test]
fn a_frustum_finds_what_the_hull_of_its_corners_does() {
    let (mut random, mut count) = (Random::new(), 0);
    for mesh in meshes().iter().cycle().take(30) {
        let view = Isometry3::look_at_rh(
            &(random.vector() * 5.0).into(),
            &Point3::origin(),
            &Vector3::y(),
        );
        let matrix = Matrix4::new_perspective(1.5, 0.3, 1.0, 6.0) * view.to_matrix();
        let frustum = Frustum::from_matrix(&matrix, DepthRange::NegativeOneToOne).unwrap();
        let back = matrix.try_inverse().unwrap();
        let hull =
            ConvexHull::new(cube().positions().iter().map(|&at| back.transform_point(&at.into())))
                .unwrap();
        let inside: Vec<_> =
            shapes(mesh).filter(|it| hull.overlaps(&it.1)).map(|it| it.0).collect();
        count += inside.len();
        assert_eq!(Bvh::new(mesh).overlapping(&frustum), inside);

        let boxes = BoundsTree::new(shapes(mesh).map(|it| it.1.bounds()).collect()).unwrap();
        let kept =
            shapes(mesh).filter(|it| frustum.classify(&it.1.bounds()) != Containment::Outside);
        assert_eq!(boxes.overlapping(&frustum), kept.map(|it| it.0).collect::<Vec<_>>());
    }
    assert!(count > 1000);
}

#[test]
fn a_visit_stops_when_it_is_told() {
    let (bvh, mut seen) = (Bvh::new(&cables()), 0);
    let outcome = bvh.visit_overlapping(&sphere([0.0; 3], 9.0), |_| {
        seen += 1;
        if seen == 3 { ControlFlow::Break("enough") } else { ControlFlow::Continue(()) }
    });
    assert_eq!((outcome, seen), (ControlFlow::Break("enough"), 3));
}

#[test]
fn bad_numbers_and_empty_meshes_meet_nothing() {
    let (bvh, empty, ball) = (Bvh::new(&cube()), Bvh::new(&Mesh::default()), sphere([0.0; 3], 2.0));
    assert_eq!(bvh.sweep(&ball, [f32::NAN, 0.0, 0.0], 1.0), None);
    assert_eq!(bvh.impact(&ball, [f32::INFINITY, 0.0, 0.0], 1.0), None);
    assert_eq!([-1.0, f32::NAN].map(|limit| bvh.sweep(&ball, [1.0; 3], limit)), [None; 2]);
    assert_eq!(bvh.sweep(&ball, [0.0; 3], f32::INFINITY).map(|it| it.1.t), Some(0.0));
    assert_eq!(
        (empty.closest_points(&ball, f32::INFINITY), empty.penetration(&ball)),
        (None, None)
    );
    for (ours, theirs) in [(&bvh, &empty), (&empty, &bvh)] {
        let instance = Instance::new(theirs, Matrix4::identity()).unwrap();
        assert_eq!(ours.closest_points(&instance, f32::INFINITY), None);
    }
    let huge = Bvh::new(&moved(&lumpy_ball(8), |at| at * 3e38));
    let instance = Instance::new(&huge, Matrix4::new_scaling(9.0)).unwrap();
    assert!(!huge.overlaps(&ball) && huge.impact(&instance, [1.0; 3], 1.0).is_none());
}
