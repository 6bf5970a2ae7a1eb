//! Overlap, containment, distance and sweeps.

use graver_geometry::nalgebra::{Matrix4, Point3, Vector3};
use graver_geometry::{Aabb, Plane, Triangle};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::support::*;

#[test]
fn collapsed_triangles_keep_their_place() {
    let needle = triangle([[0.0; 3], [4.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
    assert_eq!(needle.closest_point([1.0, 3.0, 4.0]), [1.0, 0.0, 0.0].into());
    assert_eq!(
        (needle.distance([1.0, 3.0, 4.0]), needle.area(), needle.normal()),
        (5.0, 0.0, None)
    );
    assert!(!triangle(CORNER).overlaps(&triangle([[5.0, 5.0, 0.0]; 3])));
    assert!(triangle(CORNER).overlaps(&triangle([[0.25, 0.25, 0.0]; 3])));
}

#[test]
fn a_vertex_nearly_in_the_other_plane_is_judged_exactly() {
    for (height, overlaps) in [(0.0, true), (2f32.powi(-20), false), (-(2f32.powi(-20)), true)] {
        let spike = triangle([[0.25, 0.25, height], [0.25, 0.0, 1.0], [0.0, 0.25, 1.0]]);
        assert_eq!(
            [triangle(CORNER).overlaps(&spike), spike.overlaps(&triangle(CORNER))],
            [overlaps; 2]
        );
    }
}

#[test]
fn boxes_overlap_with_no_corner_in_each_other() {
    let (wide, tall) =
        (aabb([-3.0, -1.0, -1.0], [3.0, 1.0, 1.0]), aabb([-1.0, -3.0, -1.0], [1.0, 3.0, 1.0]));
    assert!(wide.overlaps(&tall));
    assert_eq!(wide.intersection(&tall), Some(aabb([-1.0; 3], [1.0; 3])));
    assert_eq!(wide.union(&tall), aabb([-3.0, -3.0, -1.0], [3.0, 3.0, 1.0]));
}

#[test]
fn a_sphere_overlaps_what_it_just_touches() {
    let corner = [3.0, 4.0, 0.0];
    let (plane, aabb) = (Plane::new(corner, corner).unwrap(), aabb(corner, [9.0; 3]));
    let (other, triangle) =
        (sphere([0.0, 0.0, -7.0], 2.0), triangle([corner, [9.0; 3], [3.0, 9.0, 0.0]]));
    for (radius, touches) in [(5.0, true), (5f32.next_down(), false)] {
        let ball = sphere([0.0; 3], radius);
        let ours = [
            ball.overlaps(&plane),
            ball.overlaps(&aabb),
            ball.overlaps(&other),
            ball.overlaps(&triangle),
        ];
        let theirs = [
            plane.overlaps(&ball),
            aabb.overlaps(&ball),
            other.overlaps(&ball),
            triangle.overlaps(&ball),
        ];
        assert_eq!([ours, theirs], [[touches; 4]; 2]);
        assert_eq!(ball.contains(corner), touches);
    }
}

#[test]
fn solids_enclose_up_to_their_surfaces() {
    let (cube, ball) = (aabb([-2.0; 3], [2.0; 3]), sphere([0.0; 3], 3.0));
    assert!(
        cube.encloses(&cube)
            && cube.encloses(&sphere([1.0; 3], 1.0))
            && cube.encloses(&triangle(CORNER))
    );
    assert!(!cube.encloses(&sphere([1.0, -1.1, 1.0], 1.0)) && !cube.encloses(&ball));
    assert!(ball.encloses(&ball) && ball.encloses(&aabb([-2.0, -1.0, 0.0], [0.0, 0.0, 2.0])));
    assert!(!ball.encloses(&cube) && !ball.encloses(&triangle([[0.0; 3], [1.0; 3], [2.0; 3]])));
    let plane = Plane::new([0.0; 3], [0.0, 1.0, 0.0]).unwrap();
    assert!(!cube.encloses(&plane) && !ball.encloses(&plane));
}

#[test]
fn closest_points_and_bounds() {
    let (cube, ball) = (aabb([-1.0; 3], [1.0; 3]), sphere([1.0, 0.0, 0.0], 5.0));
    let (plane, inside) =
        (Plane::new([0.0, 0.0, 1.0], [0.0, 0.0, -3.0]).unwrap(), Point3::new(0.5, 0.0, 0.0));
    assert_eq!(
        (cube.closest_point([4.0, -5.0, 0.5]), cube.distance([4.0, -5.0, 0.5])),
        ([1.0, -1.0, 0.5].into(), 5.0)
    );
    assert_eq!(
        (ball.closest_point([7.0, 8.0, 0.0]), ball.distance([7.0, 8.0, 0.0])),
        ([4.0, 4.0, 0.0].into(), 5.0)
    );
    assert_eq!(
        (plane.closest_point([2.0, 3.0, 4.0]), plane.signed_distance([2.0, 3.0, 4.0])),
        ([2.0, 3.0, 1.0].into(), -3.0)
    );
    assert_eq!([cube.closest_point(inside), ball.closest_point(inside)], [inside; 2]);
    assert_eq!(
        [cube.distance(inside), ball.distance(inside), plane.distance(inside)],
        [0.0, 0.0, 1.0]
    );
    assert_eq!(ball.bounds(), aabb([-4.0, -5.0, -5.0], [6.0, 5.0, 5.0]));
    assert_eq!(sphere([f32::MAX; 3], f32::MAX).bounds(), aabb([0.0; 3], [f32::MAX; 3]));
    let turned =
        cube.transformed(&Matrix4::new_rotation(Vector3::z() * 45f32.to_radians())).unwrap();
    assert_near(turned.max(), [2f32.sqrt(), 2f32.sqrt(), 1.0], 1e-6);
    let nan = [f32::NAN, 0.0, 0.0];
    assert!(
        !(cube.contains(nan)
            || ball.contains(nan)
            || plane.contains(nan)
            || triangle(CORNER).contains(nan))
    );
}

#[test]
fn a_moving_sphere_stops_at_first_contact() {
    let (ball, x) = (sphere([0.0; 3], 1.0), [1.0, 0.0, 0.0]);
    let at_sphere = |velocity, center| {
        ball.sweep(velocity, &sphere(center, 2.0))
            .map(|it| (it.t, it.point.into(), it.normal.into()))
    };
    assert_eq!(at_sphere(x, [10.0, 0.0, 0.0]), Some((7.0, [8.0, 0.0, 0.0], [-1.0, 0.0, 0.0])));
    assert_eq!(at_sphere(x, [10.0, 3.0, 0.0]), Some((10.0, [10.0, 1.0, 0.0], [0.0, -1.0, 0.0])));
    assert_eq!(at_sphere(x, [10.0, 3.01, 0.0]), None);
    assert_eq!(at_sphere(x, [-10.0, 0.0, 0.0]), None);
    assert_eq!(at_sphere(x, [-2.0, 0.0, 0.0]), Some((0.0, [0.0; 3], x)));
    assert_eq!(at_sphere([0.0; 3], [10.0, 0.0, 0.0]), None);
    assert_eq!(at_sphere([0.0; 3], [0.0; 3]).unwrap().0, 0.0);
    assert_eq!(at_sphere([f32::NAN; 3], [0.0; 3]), None);

    for facing in [-2.0, 2.0] {
        let at_wall = |velocity, place| {
            let wall = Plane::new([place, 0.0, 0.0], [facing, 0.0, 0.0]).unwrap();
            ball.sweep(velocity, &wall).map(|it| (it.t, it.point.into(), it.normal.x))
        };
        assert_eq!(at_wall([2.0, 1.0, 0.0], 5.0), Some((2.0, [5.0, 2.0, 0.0], -1.0)));
        assert_eq!(at_wall(x, -0.5), Some((0.0, [-0.5, 0.0, 0.0], 1.0)));
        assert_eq!([at_wall(x, -5.0), at_wall([0.0, 1.0, 0.0], 5.0)], [None; 2]);
    }
}

/// Triangles that are often collapsed, and often in one plane with each other.
fn awkward_triangle() -> impl Strategy<Value = [[i8; 3]; 3]> {
    (uniform3(lattice(2)), 0..6, any::<bool>()).prop_map(|([a, b, c], kind, is_flat)| {
        let corners =
            [[a, a, a], [a, b, b], [a, b, a]].get(kind as usize).copied().unwrap_or([a, b, c]);
        corners.map(|[x, y, z]| [x, y, if is_flat { x - y } else { z }])
    })
}

fn plane_through(points: [[i8; 3]; 3]) -> Option<Plane> {
    Plane::through(float(points[0]), float(points[1]), float(points[2])).ok()
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn triangles_and_planes_overlap_just_when_exact_arithmetic_says(
        first in awkward_triangle(), second in awkward_triangle(), power in -40..=40,
    ) {
        let expected = Region::triangle(first).meets(&Region::triangle(second));
        let scaled = |corners: [[i8; 3]; 3]| triangle(corners.map(|at| float(at).map(|x| x * 2f32.powi(power))));
        prop_assert_eq!([scaled(first).overlaps(&scaled(second)), scaled(second).overlaps(&scaled(first))], [expected; 2]);
        let wide = |corners: [[i8; 3]; 3]| {
            let [a, b, c] = corners.map(|corner| corner.map(|at| f64::from(at) + 1e12));
            Triangle::new(a, b, c).unwrap()
        };
        prop_assert_eq!(wide(first).overlaps(&wide(second)), expected);
        let dot = Region::triangle([second[0]; 3]);
        prop_assert_eq!(triangle(first.map(float)).contains(float(second[0])), Region::triangle(first).meets(&dot));
        if let Some(plane) = plane_through(first) {
            prop_assert_eq!(plane.overlaps(&triangle(second.map(float))), Region::plane(first).meets(&Region::triangle(second)));
            prop_assert_eq!(plane.contains(float(second[0])), Region::plane(first).meets(&dot));
            if let Some(other) = plane_through(second.map(|[x, y, z]| [x, y, z + (power % 2) as i8])) {
                let shifted = second.map(|[x, y, z]| [x, y, z + (power % 2) as i8]);
                prop_assert_eq!(plane.overlaps(&other), Region::plane(first).meets(&Region::plane(shifted)));
            }
        }
    }

    #[test]
    fn boxes_overlap_just_when_exact_arithmetic_says(
        min in uniform3(-2i8..=1), size in uniform3(0i8..=2), corners in awkward_triangle(),
    ) {
        let (region, aabb) = (Region::aabb(min, size), aabb(float(min), float([0, 1, 2].map(|axis| min[axis] + size[axis]))));
        let triangle = triangle(corners.map(float));
        prop_assert_eq!([aabb.overlaps(&triangle), triangle.overlaps(&aabb)], [region.meets(&Region::triangle(corners)); 2]);
        if let Some(plane) = plane_through(corners) {
            prop_assert_eq!([aabb.overlaps(&plane), plane.overlaps(&aabb)], [region.meets(&Region::plane(corners)); 2]);
        }
        let other = Aabb::cube(float(corners[0].map(|at| at + 1)), 2.0).unwrap();
        let expected = region.meets(&Region::aabb(corners[0], [2; 3]));
        prop_assert_eq!([aabb.overlaps(&other), aabb.intersection(&other).is_some()], [expected; 2]);
    }

    #[test]
    fn no_part_of_a_triangle_is_nearer_than_its_closest_point(corners in awkward_triangle(), from in lattice(4)) {
        let (triangle, from) = (triangle(corners.map(float)), Point3::from(float(from)));
        let (closest, distance) = (triangle.closest_point(from), triangle.distance(from));
        prop_assert!(((from - closest).norm() - distance).abs() < 1e-5);
        prop_assert!(triangle.overlaps(&Aabb::cube(closest, 1e-5).unwrap()));
        // A convex set lies wholly behind the plane that touches it at its closest point.
        prop_assert!(triangle.vertices().iter().all(|vertex| (from - closest).dot(&(vertex - closest)) < 1e-4));
        prop_assert!(triangle.overlaps(&sphere(from.into(), distance * 1.0001)));
        prop_assert_eq!(triangle.overlaps(&sphere(from.into(), distance * 0.9999)), triangle.contains(from));
    }
}
