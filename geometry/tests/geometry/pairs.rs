//! Overlap, distance, contact and sweeps between any two shapes.

use graver_geometry::nalgebra::{Isometry3, Point3, UnitQuaternion};
use graver_geometry::{Aabb, Capsule, ConvexHull, Obb, Plane, Segment, Shape, Sphere, Triangle};
use proptest::prelude::*;

use crate::convex::{Kind, Recipe, V, pair, recipe, rotation, vector, widest_gap};
use crate::support::{Random, Region, config, float, lattice, ray};

const CLOSE: f64 = 1e-9;

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn overlap_distance_and_depth_match_brute_force((first, second, _) in pair()) {
        let (a, b, gap) = (first.shape::<f64>(), second.shape::<f64>(), first.gap(&second));
        let (closest, contact) = (a.closest_points(&*b), a.penetration(&*b));
        prop_assert!((closest.distance - gap.max(0.0)).abs() < CLOSE, "{closest:?}, not {gap}");
        prop_assert!(((closest.point - closest.other_point).norm() - closest.distance).abs() < CLOSE);
        prop_assert!(first.gap_to_point(closest.point) < CLOSE);
        prop_assert!(second.gap_to_point(closest.other_point) < CLOSE);
        prop_assert_eq!([a.overlaps(&*b), b.overlaps(&*a), contact.is_some()], [gap < CLOSE; 3]);
        prop_assert_eq!(closest.distance == 0.0, gap < CLOSE);
        if let Some(contact) = contact {
            prop_assert!((contact.depth + gap).abs() < CLOSE, "{contact:?}, not {gap}");
            let depth = second.top(contact.normal) + first.top(-contact.normal);
            prop_assert!((depth - contact.depth).abs() < CLOSE, "{contact:?} does not part them");
            prop_assert!((contact.point + contact.normal * depth - contact.other_point).norm() < CLOSE);
            prop_assert!(first.gap_to_point(contact.point) < CLOSE);
            prop_assert!(second.gap_to_point(contact.other_point) < CLOSE);
            prop_assert!((b.penetration(&*a).unwrap().depth - contact.depth).abs() < CLOSE);
        }
    }

    #[test]
    fn a_sweep_stops_at_the_first_touch((first, second, velocity) in pair(), back in 0..5u8) {
        let first = first.shifted(velocity * -f64::from(back));
        let (a, b) = (first.shape::<f64>(), second.shape::<f64>());
        let Some(contact) = a.sweep(velocity, &*b) else {
            let path = [first.vertices(), first.shifted(velocity * 1e3).vertices()].concat();
            let path = Recipe { kind: Kind::Hull, points: path, ..first.clone() };
            let apart = path.shape::<f64>().closest_points(&*b).distance;
            prop_assert!(apart > first.radius, "its path is {apart} from the obstacle");
            prop_assert_eq!(b.sweep(-velocity, &*a), None);
            return Ok(());
        };
        let there = first.shifted(velocity * contact.t);
        prop_assert!(there.gap(&second) < CLOSE && second.gap_to_point(contact.point) < CLOSE);
        prop_assert!((b.sweep(-velocity, &*a).unwrap().t - contact.t).abs() < 1e-5);
        prop_assert_eq!(contact.t == 0.0, first.gap(&second) < CLOSE);
        if contact.t > 0.0 {
            // The plane of the contact lay between them all the way.
            prop_assert!(second.top(contact.normal) + there.top(-contact.normal) < CLOSE);
            prop_assert!(contact.normal.dot(&velocity) < 1e-6);
            prop_assert!(there.gap_to_point(contact.point) < CLOSE);
        }
    }

    #[test]
    fn an_impact_is_a_sweep_that_would_go_deeper((first, second, velocity) in pair(), back in 0..5u8) {
        let first = first.shifted(velocity * -f64::from(back));
        let (a, b) = (first.shape::<f64>(), second.shape::<f64>());
        let (impact, Some(touch)) = (a.impact(velocity, &*b), a.sweep(velocity, &*b)) else {
            prop_assert_eq!(a.impact(velocity, &*b), None);
            return Ok(());
        };
        let (start, soon) = (first.gap(&second).min(0.0), touch.t + 1e-4);
        let sinks = first.shifted(velocity * soon).gap(&second) < start - 1e-8;
        let is_thick = first.gap(&first) < -0.01;
        if touch.t > 0.0 && sinks {
            prop_assert_eq!(impact.map(|it| it.t), Some(touch.t));
        } else if !sinks && is_thick && start > -CLOSE {
            prop_assert_eq!(impact, None);
        } else if impact.is_none() {
            prop_assert!(!sinks);
        }
    }

    #[test]
    fn moving_or_scaling_both_changes_no_answer(
        (first, second, velocity) in (recipe(false), recipe(false), vector(false, 2)),
        (turn, shift, exponent) in (rotation(false), vector(false, 100), -80..80),
    ) {
        let answers = |motion: Isometry3<f64>, scale: f64| {
            let (a, b) = (first.moved(&motion, scale).shape::<f64>(), second.moved(&motion, scale).shape());
            let depth = a.penetration(&*b).map_or(-1.0, |it| it.depth / scale);
            let t = a.sweep(motion * velocity * scale, &*b).map_or(-1.0, |it| it.t);
            V::new(a.closest_points(&*b).distance / scale, depth, t)
        };
        let plain = answers(Isometry3::identity(), 1.0);
        prop_assert_eq!(answers(Isometry3::identity(), 2f64.powi(exponent)), plain);
        let moved = answers(Isometry3::from_parts(shift.into(), turn), 3.7);
        prop_assert!((moved - plain).amax() < 1e-7 * (1.0 + plain.amax()), "{moved} is not {plain}");
    }

    #[test]
    fn single_precision_agrees_with_double((first, second, velocity) in (recipe(false), recipe(false), vector(false, 2))) {
        let (a, b) = (first.shape::<f64>(), second.shape::<f64>());
        let (c, d) = (first.shape::<f32>(), second.shape::<f32>());
        let near = |wide: Option<f64>, narrow: Option<f32>, within: f64| {
            (wide.unwrap_or(-1.0) - f64::from(narrow.unwrap_or(-1.0))).abs() < within * (1.0 + wide.unwrap_or(0.0))
        };
        prop_assert!(near(Some(a.closest_points(&*b).distance), Some(c.closest_points(&*d).distance), 1e-5));
        prop_assert!(near(a.penetration(&*b).map(|it| it.depth), c.penetration(&*d).map(|it| it.depth), 1e-5));
        prop_assert!(near(a.sweep(velocity, &*b).map(|it| it.t), c.sweep(velocity.cast(), &*d).map(|it| it.t), 1e-3));
    }

    /// Faces and edges that are parallel but for rounding give GJK its worst simplices.
    #[test]
    fn nearly_aligned_shapes_are_measured_well(
        (first, second, velocity) in (recipe(true), recipe(true), vector(true, 2)),
        (turn, tilt, exponent) in (rotation(false), vector(false, 1), 3..17),
    ) {
        let turn = Isometry3::from_parts(V::zeros().into(), turn);
        let tilt = Isometry3::new(tilt.yzx() * 0.1f64.powi(exponent), tilt * 0.1f64.powi(exponent));
        let (first, second) = (first.moved(&turn, 1.0), second.moved(&(turn * tilt), 1.0));
        let (a, b, gap) = (first.shape::<f64>(), second.shape::<f64>(), first.gap(&second));
        let found = a.penetration(&*b).map_or_else(|| a.closest_points(&*b).distance, |it| -it.depth);
        prop_assert!((found - gap).abs() < 1e-6, "{found}, not {gap}");
        let (start, velocity) = (first.shifted(turn * velocity * -4.0), turn * velocity);
        let t = start.shape::<f64>().sweep(velocity, &*b).map(|contact| contact.t);
        prop_assert!(gap > -1e-6 || t.is_some_and(|t| t < 4.0 + 1e-6));
        prop_assert!(t.is_none_or(|t| start.shifted(velocity * t).gap(&second) < 1e-6));
    }

    #[test]
    fn flat_shapes_on_a_lattice_overlap_exactly(ends in [lattice(2), lattice(2)], corners in [lattice(2), lattice(2), lattice(2)]) {
        let segment = Segment::new(float(ends[0]), float(ends[1])).unwrap();
        let meets = Region::triangle([ends[0], ends[1], ends[1]]).meets(&Region::triangle(corners));
        prop_assert_eq!(segment.overlaps(&ConvexHull::new(corners.map(float)).unwrap()), meets);
    }

    #[test]
    fn a_plane_is_a_sheet_to_either_side((shape, _, velocity) in pair(), normal in vector(true, 2)) {
        let Ok(plane) = Plane::new([0.0; 3], normal) else { return Ok(()) };
        let (normal, solid) = (normal.normalize(), shape.shape::<f64>());
        let (above, below) = (-shape.top(-normal), -shape.top(normal));
        let gap = above.max(below);
        for (distance, contact) in [
            (solid.closest_points(&plane).distance, solid.penetration(&plane)),
            (plane.closest_points(&*solid).distance, plane.penetration(&*solid)),
        ] {
            prop_assert!((distance - gap.max(0.0)).abs() < CLOSE);
            prop_assert!((contact.map_or(0.0, |it| it.depth) + gap.min(0.0)).abs() < CLOSE);
        }
        let closest = solid.closest_points(&plane);
        prop_assert!(plane.distance(closest.other_point) < CLOSE && shape.gap_to_point(closest.point) < CLOSE);
        let closing = normal.dot(&velocity) * (below - above).signum();
        if gap > CLOSE && closing.abs() > CLOSE {
            for contact in [solid.sweep(velocity, &plane), plane.sweep(-velocity, &*solid)] {
                prop_assert!((contact.map_or(0.0, |it| it.t) - (gap / closing).max(0.0)).abs() * closing.abs() < CLOSE);
            }
        }
    }
}

#[test]
fn a_face_that_is_flat_but_for_rounding_does_not_spoil_a_depth() {
    let tilt = V::new(0.200_827_865_772_547_88, 0.0, -0.153_634_140_464_991_96) * 0.1f64.powi(13);
    let corners = [[-2.0, 2.0, -1.0], [1.0, -1.0, -2.0], [-2.0, -1.0, -1.0]];
    let [a, b, c] = corners.map(|it| Isometry3::new(tilt.yzx(), tilt) * Point3::from(it));
    let contact = Aabb::cube([-1.0; 3], 4.0).unwrap().penetration(&Triangle::new(a, b, c).unwrap());
    assert!((contact.unwrap().depth - 2.0).abs() < CLOSE);
}

#[test]
fn a_turned_box_touches_with_a_corner_that_rounds_near_zero() {
    let turn = UnitQuaternion::new(V::x() * -std::f64::consts::FRAC_PI_2);
    let card = Obb::new([1.0, 1.0, 0.0], [2.0, 0.0, 2.0], turn).unwrap();
    assert!(card.overlaps(&Aabb::new([0.0; 3], [0.0, 0.0, 2.0]).unwrap()));
}

#[test]
fn a_sphere_touches_a_slanting_edge_at_a_whole_distance() {
    let triangle = Triangle::new([-1.0, -1.0, -2.0], [-1.0, 0.0, -2.0], [3.0, -1.0, 1.0]).unwrap();
    assert!(Sphere::new([1.0, -1.0, 2.0], 2.0).unwrap().overlaps(&triangle));
}

#[test]
fn a_list_of_mixed_shapes_is_shared_bounded_and_hit() {
    let (ball, floor) =
        (Sphere::new([0.0; 3], 1.0).unwrap(), Plane::new([0.0; 3], [0.0, 1.0, 0.0]).unwrap());
    let pill = Capsule::new([0.0; 3], [0.0, 2.0, 0.0], 0.5).unwrap();
    let list: [&dyn Shape; 3] = [&ball, &floor, &pill];
    fn shared<T: Send + Sync + std::fmt::Debug>(value: T) -> T {
        value
    }
    assert_eq!(
        shared(list).map(|it| it.bounds()),
        [Some(ball.bounds()), None, Some(pill.bounds())]
    );
    let down = ray([0.0, 5.0, 0.0], [0.0, -1.0, 0.0]);
    assert_eq!(list.map(|it| it.intersect(&down).unwrap().t), [4.0, 5.0, 2.5]);
    assert_eq!(list.map(|it| ball.encloses(it)), [true, false, false]);
}

#[test]
fn two_planes_cross_or_are_parallel() {
    let floor = Plane::new([0.0, 1.0, 0.0], [0.0, 2.0, 0.0]).unwrap();
    let ceiling = Plane::new([7.0, 4.0, 0.0], [0.0, -1.0, 0.0]).unwrap();
    assert_eq!(ceiling.closest_points(&floor).distance, 3.0);
    assert_eq!(ceiling.sweep([1.0, -2.0, 0.0], &floor).unwrap().t, 1.5);
    let wall = Plane::new([5.0, 9.0, 0.0], [1.0, 0.0, 0.0]).unwrap();
    let contact = wall.penetration(&floor).unwrap();
    assert_eq!((contact.depth, contact.point), (f32::INFINITY, [5.0, 1.0, 0.0].into()));
    assert_eq!(wall.closest_points(&floor).point, contact.point);
}

#[test]
fn round_hulls_about_one_centre_still_part() {
    let mut random = Random::new();
    let points: Vec<V> = (0..3000).map(|_| random.vector().cast().normalize()).collect();
    let hull = ConvexHull::new(points.iter().copied()).unwrap();
    let contact = hull.penetration(&hull).unwrap();
    assert!((1.97..2.0).contains(&contact.depth), "{contact:?}");
    let moved = points.iter().map(|point| point + contact.normal * (contact.depth + CLOSE));
    assert!(!ConvexHull::new(moved).unwrap().overlaps(&hull));
}

#[test]
fn the_oracle_knows_a_gap_and_a_depth() {
    let corner = [V::zeros(), V::x() * 4.0, V::y() * 4.0, V::z() * 4.0];
    assert_eq!(widest_gap(&corner, &[V::new(-3.0, -4.0, 1.0)]), 5.0);
    assert_eq!(widest_gap(&corner, &[V::new(0.5, 1.0, 1.0)]), -0.5);
}

#[test]
fn no_query_panics_or_loops_on_extreme_numbers() {
    let sizes = [0.0, 1e-310, 1e-160, 1.0, 1e160, f64::MAX / 4.0];
    for (size, place) in sizes.into_iter().flat_map(|size| sizes.map(|place| (size, place))) {
        let points = [V::x(), V::y(), V::z(), -V::repeat(1.0)].map(|it| it * size + V::x() * place);
        let hull = ConvexHull::new(points).unwrap();
        let capsule = Capsule::new(points[0], -points[1], size).unwrap();
        let ball = Sphere::new([0.0; 3], 1.0).unwrap();
        let flat =
            [[-2.0, -2.0, 1.0], [-2.0, 1.0, 0.0], [-1.0, -2.0, 1.0]].map(|it| V::from(it) * size);
        std::hint::black_box(ConvexHull::new(flat).unwrap().distance([0.0; 3]));
        assert_eq!(
            [hull.distance([f64::INFINITY; 3]), capsule.distance([f64::INFINITY; 3])],
            [f64::INFINITY; 2]
        );
        assert!(hull.overlaps(&hull) || size.max(place) > 1e60);
        for velocity in sizes.into_iter().chain([f64::NAN]).map(|speed| V::new(speed, -speed, 0.0))
        {
            let found = [hull.impact(velocity, &capsule), capsule.impact(velocity, &ball)];
            assert!(found.into_iter().flatten().all(|contact| contact.t >= 0.0));
        }
        std::hint::black_box((hull.penetration(&capsule), hull.closest_points(&ball)));
    }
}
