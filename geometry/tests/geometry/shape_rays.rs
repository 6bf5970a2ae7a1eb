//! Rays, and rays against single shapes.

use graver_geometry::nalgebra::{Isometry3, Matrix4, Point3, Vector3};
use graver_geometry::{Aabb, Error, Face, Hit, Plane, Ray, Side, Sphere, Triangle};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::support::*;

fn summary(hit: Option<Hit>) -> Option<(f32, [f32; 3], [f32; 3], Side)> {
    hit.map(|hit| (hit.t, hit.point.into(), hit.normal.into(), hit.side))
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (zero, nan, up) = ([0.0f32; 3], [0.0, f32::NAN, 0.0], [0.0, 1.0, 0.0]);
    let faults = [
        (Ray::new(zero, [0.0, -0.0, 0.0]).err(), "the ray's direction is zero"),
        (Ray::between(up, up).err(), "the ray's direction is zero"),
        (Ray::new(nan, up).err(), "the ray's origin is NaN"),
        (Ray::new(zero, [f32::INFINITY; 3]).err(), "the ray's direction is NaN or infinite"),
        (ray(zero, up).with_range(0.0..=f32::NAN).err(), "range is NaN"),
        (Sphere::new(zero, -1.0).err(), "radius is -1, but must be zero or more"),
        (Sphere::new(zero, f32::NAN).err(), "radius is NaN"),
        (Sphere::new(nan, 1.0).err(), "centre is NaN"),
        (Aabb::new(up, zero).err(), "minimum is above its maximum in y"),
        (Aabb::new(zero, nan).err(), "maximum is NaN"),
        (Aabb::cube(zero, -2.0).err(), "side is -2"),
        (Aabb::from_points([zero, nan, up]).err(), "is NaN"),
        (Aabb::from_points([zero; 0]).err(), "no points"),
        (Plane::new(zero, zero).err(), "normal is zero"),
        (Plane::new(nan, up).err(), "position is NaN"),
        (Plane::from_coefficients([0.0, 0.0, 0.0, 1.0f32]).err(), "normal is zero"),
        (Plane::through(zero, up, [0.0, 2.0, 0.0]).err(), "one line"),
        (Triangle::new(zero, up, nan).err(), "vertex is NaN"),
    ];
    for (error, cause) in faults {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_transform_keeps_t_and_does_not_translate_the_direction() {
    let matrix = Matrix4::new_scaling(2.0).append_translation(&Vector3::new(10.0, 0.0, 0.0));
    let before = ray([1.0, 2.0, 3.0], [0.0, 0.0, -1.0]).with_range(1.0..=4.0).unwrap();
    let expected = ray([12.0, 4.0, 6.0], [0.0, 0.0, -2.0]).with_range(1.0..=4.0);
    assert_eq!(before.transformed(&matrix), expected);
    assert_eq!(before.transformed(&(matrix * 4.0)), expected);
    let perspective = Matrix4::new_perspective(1.0, 1.0, 1.0, 9.0);
    assert_eq!(before.transformed(&perspective), Err(Error::NotAffine));
    assert!(matches!(
        before.transformed(&Matrix4::new_scaling(0.0)),
        Err(Error::ZeroVector { .. })
    ));
}

#[test]
fn rays_at_a_cube_from_awkward_places() {
    let cube = Aabb::cube([0.0; 3], 2.0).unwrap();
    let hit = |origin, direction| summary(cube.intersect(&ray(origin, direction)));
    let (x, z, down_z) = ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]);
    assert_eq!(hit([0.0, 0.0, 5.0], z), None);
    assert_eq!(hit([0.0; 3], z), Some((1.0, z, z, Side::Back)));
    assert_eq!(hit([5.0; 3], [-1.0; 3]), Some((4.0, [1.0; 3], x, Side::Front)));
    let edge = [1.0, 0.0, 1.0];
    assert_eq!(hit([2.0, 0.0, 3.0], [-1.0, 0.0, -2.0]), Some((1.0, edge, x, Side::Front)));
    assert_eq!(hit([1.0, 0.0, 5.0], down_z), Some((4.0, edge, z, Side::Front)));
    assert_eq!(hit([0.0, 3.0, 3.0], [0.0, -1.0, -1.0]).unwrap().2, [0.0, 1.0, 0.0]);
    assert_eq!(hit(z, down_z), Some((0.0, z, z, Side::Front)));
    assert_eq!(hit(z, z), Some((0.0, z, z, Side::Back)));
    assert_eq!(hit(z, x), Some((1.0, edge, x, Side::Back)));
    assert!(hit(z, down_z).unwrap().0.is_sign_positive());
}

#[test]
fn flat_boxes_and_rays_in_a_face_are_hit() {
    let up = [0.0, 0.0, 1.0];
    let flat = aabb([0.0, 0.0, 2.0], [4.0, 4.0, 2.0]);
    assert_eq!(flat.interval(&ray([1.0, 1.0, 0.0], up)), Some(2.0..=2.0));
    assert_eq!(flat.intersect(&ray([1.0, 1.0, 0.0], up)).unwrap().face(), Some(Face::Back));
    for zero in [0.0, -0.0] {
        let in_face = ray([-2.0, 0.0, 0.5], [1.0, zero, 0.0]);
        assert_eq!(aabb([0.0; 3], [1.0; 3]).interval(&in_face), Some(2.0..=3.0));
    }
    let dot = aabb([1.0, 2.0, 3.0], [1.0, 2.0, 3.0]);
    let hit = dot.intersect(&ray([1.0, 2.0, 0.0], up)).unwrap();
    assert_eq!((hit.t, hit.uv()), (3.0, [0.5, 0.5]));
    assert_eq!(dot.intersect(&ray([1.5, 2.0, 0.0], up)), None);
    assert_eq!(dot.interval(&ray([1.5, 2.0, 0.0], up)), None);
}

#[test]
fn a_range_is_closed_and_may_be_negative_or_empty() {
    let (cube, ball) = (aabb([-1.0; 3], [1.0; 3]), sphere([0.0; 3], 1.0));
    for (start, end, t, interval) in [
        (0.0, 4.0, Some(4.0), Some(4.0..=4.0)),
        (0.0, 3.9, None, None),
        (4.5, 5.5, None, Some(4.5..=5.5)),
        (4.5, 6.0, Some(6.0), Some(4.5..=6.0)),
        (6.0, 4.0, None, None),
        (f32::NEG_INFINITY, f32::INFINITY, Some(4.0), Some(4.0..=6.0)),
    ] {
        let ray = ray([0.0, 0.0, 5.0], [0.0, 0.0, -1.0]).with_range(start..=end).unwrap();
        assert_eq!([cube.intersect(&ray), ball.intersect(&ray)].map(|hit| Some(hit?.t)), [t; 2]);
        assert_eq!((cube.interval(&ray), ball.interval(&ray)), (interval.clone(), interval));
    }
    let backward = ray([0.0, 0.0, 5.0], [0.0, 0.0, 1.0]).with_range(-9.0..=0.0).unwrap();
    assert_eq!(ball.intersect(&backward).unwrap().t, -6.0);
}

#[test]
fn artwork_reads_upright_on_every_face_of_any_size() {
    let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
    let frames = [(x, -z, y), (-x, z, y), (y, x, -z), (-y, x, z), (z, x, y), (-z, -x, y)];
    let cube = Aabb::cube([0.0; 3], 91.0f32).unwrap();
    for (face, (normal, right, up)) in Face::ALL.into_iter().zip(frames) {
        assert_eq!((face.normal(), face.right(), face.up()), (normal, right, up));
        let origin = (normal * 2.0 + right * 0.25 - up * 0.375) * 91.0;
        let hit = cube.intersect(&Ray::new(origin, -normal).unwrap()).unwrap();
        assert_eq!((hit.face(), hit.uv()), (Some(face), [0.75, 0.125]));
        assert_eq!(cube.uv(face, origin), hit.uv());
    }
}

#[test]
fn rays_at_a_sphere_from_awkward_places() {
    let ball = sphere([0.0; 3], 2.0);
    let hit = |origin, direction| summary(ball.intersect(&ray(origin, direction)));
    let (x, z, down_z, pole) =
        ([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [0.0, 0.0, 2.0]);
    assert_eq!(hit([0.0, 0.0, 5.0], z), None);
    assert_eq!(hit([0.0; 3], z), Some((2.0, pole, z, Side::Back)));
    assert_eq!(hit([2.0, 0.0, 5.0], down_z), Some((5.0, [2.0, 0.0, 0.0], x, Side::Front)));
    assert_eq!(hit([2f32.next_up(), 0.0, 5.0], down_z), None);
    assert_eq!(hit(pole, down_z), Some((0.0, pole, z, Side::Front)));
    assert_eq!(hit(pole, z), Some((0.0, pole, z, Side::Back)));
    assert_eq!(hit(pole, x), Some((0.0, pole, z, Side::Front)));
    let dot = sphere([0.0; 3], 0.0).intersect(&ray(pole, down_z));
    assert_eq!(summary(dot), Some((2.0, [0.0; 3], z, Side::Front)));
}

#[test]
fn a_small_far_sphere_keeps_its_outline_and_normals() {
    let speck = sphere([0.0, 0.0, -1e7], 0.01);
    let hit = speck.intersect(&ray([0.006, 0.0, 0.0], [0.0, 0.0, -1.0])).unwrap();
    assert_eq!((hit.t, hit.side), (1e7, Side::Front));
    assert_near(hit.normal, [0.6, 0.0, 0.8], 1e-6);
    assert_eq!(speck.intersect(&ray([0.0101, 0.0, 0.0], [0.0, 0.0, -1.0])), None);
    let aslant = sphere([3e6, 4e6, 0.0], 0.01);
    let hit = aslant.intersect(&ray([0.0, 0.0, 0.006], [3.0, 4.0, 0.0])).unwrap();
    assert_near(hit.normal, [-0.48, -0.64, 0.6], 1e-6);
}

#[test]
fn a_sphere_has_longitude_and_latitude() {
    let ball = sphere([0.0; 3], 1.0);
    for (outward, uv) in [
        ([0.0, 0.0, 1.0], [0.5, 0.5]),
        ([1.0, 0.0, 0.0], [0.75, 0.5]),
        ([-1.0, -1.0, 0.0], [0.25, 0.25]),
        ([-0.0, 1.0, -0.0], [0.5, 1.0]),
    ] {
        let [u, v] = ball.intersect(&ray([0.0; 3], outward)).unwrap().uv();
        assert_near([u, v, 0.0], [uv[0], uv[1], 0.0], 1e-6);
        assert_eq!(ball.uv(outward), uv);
    }
}

#[test]
fn rays_at_a_plane_from_awkward_places() {
    let (up, down) = ([0.0, 1.0, 0.0], [0.0, -1.0, 0.0]);
    let floor = Plane::from_coefficients([0.0, 4.0, 0.0, -4.0]).unwrap();
    let hit = |origin, direction| floor.intersect(&ray(origin, direction));
    assert_eq!(summary(hit([0.0; 3], up)), Some((1.0, up, up, Side::Back)));
    assert_eq!(summary(hit(up, down)), Some((0.0, up, up, Side::Front)));
    assert_eq!(hit([0.0; 3], down), None);
    let backward = ray([0.0; 3], down).with_range(-1.0..=0.0).unwrap();
    assert_eq!(summary(floor.intersect(&backward)), Some((-1.0, up, up, Side::Front)));
    for height in [0.0, 1.0, 2.0] {
        assert_eq!(hit([0.0, height, 0.0], [1.0, -0.0, 0.0]), None);
    }
    assert_eq!(hit([2.0, 3.0, -5.0], down).unwrap().uv(), [2.0, 5.0]);
    for length in [1e-40, 1e38] {
        let wall = Plane::new([1.0, 0.0, 0.0], [length, 0.0, 0.0]).unwrap();
        let hit = wall.intersect(&ray([9.0, 2.0, -3.0], [-4.0, 0.0, 0.0])).unwrap();
        assert_eq!((hit.t, hit.uv()), (2.0, [3.0, 2.0]));
    }
}

#[test]
fn rays_at_a_triangle_from_awkward_places() {
    let (z, down, on) = ([0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [0.25, 0.5, 0.0]);
    let hit = |corners, origin, direction| triangle(corners).intersect(&ray(origin, direction));
    assert_eq!(summary(hit(CORNER, on, down)), Some((0.0, on, z, Side::Front)));
    assert_eq!(summary(hit(CORNER, [0.25, 0.5, -2.0], z)), Some((2.0, on, z, Side::Back)));
    assert_eq!(hit(CORNER, [0.25, 0.5, 1.0], z), None);
    assert_eq!(hit(CORNER, [-1.0, 0.5, 0.0], [1.0, 0.0, 0.0]), None);
    assert_eq!(hit([CORNER[0], CORNER[1], CORNER[1]], [0.5, 0.0, 1.0], down), None);
    assert_eq!(hit([CORNER[0]; 3], z, down), None);
    let tiny = CORNER.map(|corner| corner.map(|at| at * 2f32.powi(-20)));
    let hit = hit(tiny, [2f32.powi(-22), 2f32.powi(-22), 1.0], down).unwrap();
    assert_eq!((hit.t, hit.uv()), (1.0, [0.25, 0.25]));
}

#[test]
fn an_edge_is_judged_exactly_where_its_products_round_alike() {
    // The edge from `a` to `b` passes the origin by the square of the type's epsilon.
    macro_rules! check {
        ($type:ty) => {
            let (more, less) = (1.0 + <$type>::EPSILON, 1.0 - <$type>::EPSILON);
            let (a, b) = ([more, 1.0, 0.0], [-1.0, -less, 0.0]);
            let ray = Ray::<$type>::new([0.0, 0.0, 1.0], [0.0, 0.0, -1.0]).unwrap();
            let hits = |c: [$type; 3]| Triangle::new(a, b, c).unwrap().intersect(&ray).is_some();
            assert_eq!([hits([1.0, -1.0, 0.0]), hits([-1.0, 1.0, 0.0])], [true, false]);
        };
    }
    check!(f32);
    check!(f64);
}

#[test]
fn double_precision_holds_over_its_stated_range() {
    for scale in [2f64.powi(-200), 2f64.powi(198)] {
        let at = |point: [f64; 3]| point.map(|coordinate| coordinate * scale);
        let ray = Ray::new(at([1.0, 1.0, 4.0]), at([0.0, 0.0, -2.0])).unwrap();
        let triangle =
            Triangle::new(at([0.0; 3]), at([4.0, 0.0, 0.0]), at([0.0, 4.0, 0.0])).unwrap();
        let ball = Sphere::new(at([1.0, 1.0, -1.0]), scale).unwrap();
        for hit in [triangle.intersect(&ray), ball.intersect(&ray)] {
            assert_eq!(hit.map(|hit| (hit.t, hit.normal)), Some((2.0, Vector3::z())));
        }
        assert_eq!(triangle.distance(ray.origin()), 4.0 * scale);
        assert!(triangle.overlaps(&ball) && !triangle.contains(at([3.0, 3.0, 0.0])));
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn a_box_is_entered_and_left_where_a_walk_finds(
        from in lattice(4), step in step(2), size in uniform3(0i8..=4),
    ) {
        let (aabb, ray) = (aabb([-2.0; 3], float(size.map(|side| side - 2))), ray(float(from), float(step)));
        // Every crossing falls on a half step, so the walk is exact.
        let is_inside = |t: &f32| (0..3).all(|axis| (-2.0..=aabb.max()[axis]).contains(&ray.at(*t)[axis]));
        let inside: Vec<_> = (-16..=16i8).map(|half| f32::from(half) / 2.0).filter(is_inside).collect();
        let ends = inside.first().zip(inside.last()).filter(|(_, exit)| **exit >= 0.0);
        prop_assert_eq!(aabb.interval(&ray), ends.map(|(entry, exit)| entry.max(0.0)..=*exit));
        let hit = aabb.intersect(&ray);
        prop_assert_eq!(hit.map(|hit| hit.t), ends.map(|(&entry, &exit)| if entry >= 0.0 { entry } else { exit }));
        if let Some(hit) = hit {
            prop_assert_eq!(hit.point, ray.at(hit.t));
            prop_assert!(!aabb.contains(hit.point + hit.normal * 0.25));
            prop_assert_eq!(hit.side == Side::Front, hit.normal.dot(&ray.direction()) < 0.0);
        }
    }

    #[test]
    fn a_triangle_is_hit_just_when_exact_arithmetic_says(
        from in lattice(3), toward in lattice(1), corners in uniform3(lattice(3)),
    ) {
        let step = [0, 1, 2].map(|axis| toward[axis] - from[axis]);
        let Ok(ray) = Ray::new(float(from), float(step)) else { return Ok(()) };
        let [a, b, c] = corners.map(|corner| Point3::from(float(corner)));
        let slope = (b - a).cross(&(c - a)).dot(&ray.direction());
        let hit = triangle(corners.map(float)).intersect(&ray);
        prop_assert_eq!(hit.is_some(), slope != 0.0 && Region::ray(from, step).meets(&Region::triangle(corners)));
        if let Some(hit) = hit {
            assert_near(hit.point, ray.at(hit.t), 1e-5);
            prop_assert_eq!(hit.side == Side::Front, slope < 0.0);
            let on_plane = Plane::through(a, b, c).unwrap().intersect(&ray).unwrap();
            prop_assert_eq!((hit.t, hit.side), (on_plane.t, on_plane.side));
            assert_near(hit.normal, on_plane.normal, 1e-6);
        }
    }

    #[test]
    fn a_sphere_is_hit_where_the_textbook_quadratic_says(from in lattice(5), step in step(3), radius in 1i8..=5) {
        let (origin, direction) = (Vector3::from(from.map(f64::from)), Vector3::from(step.map(f64::from)));
        let (a, b, c) = (direction.dot(&direction), origin.dot(&direction), origin.dot(&origin) - f64::from(radius).powi(2));
        let roots = [-1.0, 1.0].map(|sign| (-b + sign * (b * b - a * c).sqrt()) / a);
        let expected = roots.into_iter().position(|t| t >= 0.0);
        let ray = ray(float(from), float(step));
        let narrow = sphere([0.0; 3], radius.into()).intersect(&ray);
        let wide = Sphere::new([0.0; 3], f64::from(radius)).unwrap().intersect(&Ray::new(origin, direction).unwrap());
        prop_assert_eq!([narrow.is_some(), wide.is_some()], [expected.is_some(); 2]);
        if let (Some(root), Some(narrow), Some(wide)) = (expected, narrow, wide) {
            prop_assert!((wide.t - roots[root]).abs() < 1e-14 && (f64::from(narrow.t) - wide.t).abs() < 2e-6);
            prop_assert_eq!([narrow.side, wide.side], [[Side::Front, Side::Back][root]; 2]);
            assert_near(narrow.point, ray.at(narrow.t), 1e-5);
            assert_near(narrow.normal * f32::from(radius), narrow.point, 1e-5);
        }
    }

    #[test]
    fn a_ray_that_grazes_a_sphere_is_judged_as_in_double_precision(
        [from, center, step] in proptest::array::uniform3(uniform3(-9f32..9.0)), nudge in -40i8..=40,
    ) {
        let [origin, middle, direction] = [from, center, step].map(|v| Vector3::from(v).cast::<f64>());
        let gap = (middle - origin).cross(&direction).norm() / direction.norm();
        let radius = (gap * (1.0 + (f64::from(nudge) + 0.5) * 4e-7)) as f32;
        let line = ray(from, step).with_range(f32::NEG_INFINITY..=f32::INFINITY).unwrap();
        prop_assert_eq!(sphere(center, radius).intersect(&line).is_some(), nudge >= 0);
    }

    #[test]
    fn scaling_by_a_power_of_two_changes_nothing(
        [from, a, b, c] in proptest::array::uniform4(uniform3(-2f32..2.0)), power in -40..=40, step_power in -40..=40,
    ) {
        let hits = |scale: f32, step_scale: f32| {
            let [from, a, b, c] = [from, a, b, c].map(|point| Vector3::from(point) * scale);
            let ray = Ray::new(from, -from / scale * step_scale).unwrap();
            let hits = [
                Aabb::from_points([a, b]).unwrap().intersect(&ray),
                Sphere::new(a, b.x.abs()).unwrap().intersect(&ray),
                Plane::new(a, b).unwrap().intersect(&ray),
                Triangle::new(a, b, c).unwrap().intersect(&ray),
            ];
            hits.map(|hit| hit.map(|hit| (hit.t * step_scale / scale, hit.point / scale, hit.normal, hit.side)))
        };
        for (scaled, plain) in hits(2f32.powi(power), 2f32.powi(step_power)).into_iter().zip(hits(1.0, 1.0)) {
            prop_assert_eq!(scaled.map(|hit| hit.3), plain.map(|hit| hit.3));
            if let Some((scaled, plain)) = scaled.zip(plain) {
                prop_assert!((scaled.0 - plain.0).abs() <= 1e-4 * plain.0.max(1.0));
                assert_near(scaled.1, plain.1, 1e-4);
                assert_near(scaled.2, plain.2, 1e-3);
            }
        }
    }

    #[test]
    fn a_rigid_motion_carries_hits_along(
        [from, a, b, c, shift, turn] in proptest::array::uniform6(uniform3(-2f64..2.0)),
    ) {
        let hits = |motion: Isometry3<f64>| {
            let ray = Ray::new(from, -Vector3::from(from)).unwrap().transformed(&motion.to_matrix()).unwrap();
            let [a, b, c] = [a, b, c].map(|point| motion * Point3::from(point));
            let hits = [
                Sphere::new(a, 1.0).unwrap().intersect(&ray),
                Plane::through(a, b, c).unwrap().intersect(&ray),
                Triangle::new(a, b, c).unwrap().intersect(&ray),
            ];
            hits.map(|hit| hit.map(|hit| (hit.side, hit.t, motion.inverse() * hit.normal)))
        };
        for (moved, still) in hits(Isometry3::new(shift.into(), turn.into())).into_iter().zip(hits(Isometry3::identity())) {
            prop_assert_eq!(moved.map(|hit| hit.0), still.map(|hit| hit.0));
            if let Some((moved, still)) = moved.zip(still) {
                prop_assert!((moved.1 - still.1).abs() < 1e-9 * still.1.max(1.0) && (moved.2 - still.2).norm() < 1e-9);
            }
        }
    }
}
