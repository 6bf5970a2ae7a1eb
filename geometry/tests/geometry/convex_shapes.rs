//! What segments, capsules, oriented boxes and hulls answer on their own.

use std::ops::RangeInclusive;

use graver_geometry::nalgebra::{Matrix4, Point3, Quaternion, UnitQuaternion};
use graver_geometry::{
    Aabb, Capsule, ConvexHull, Error, Face, Hit, Mesh, Obb, Plane, Ray, Segment, Side, Sphere,
};
use proptest::prelude::*;

use crate::convex::{Kind, Recipe, V, pair};
use crate::support::{Random, config, float, lattice, ray};

const CLOSE: f64 = 1e-9;

struct Answers {
    hit: Option<Hit<f64>>,
    interval: Option<RangeInclusive<f64>>,
    contains: bool,
    closest: Point3<f64>,
    distance: f64,
    bounds: Aabb<f64>,
    encloses: bool,
}

fn ask(recipe: &Recipe, ray: &Ray<f64>, inner: &Capsule<f64>) -> Option<Answers> {
    macro_rules! answers {
        ($shape:expr) => {{
            let (shape, point) = ($shape.unwrap(), ray.origin());
            Some(Answers {
                hit: shape.intersect(ray),
                interval: shape.interval(ray),
                contains: shape.contains(point),
                closest: shape.closest_point(point),
                distance: shape.distance(point),
                bounds: shape.bounds(),
                encloses: shape.encloses(inner),
            })
        }};
    }
    let points = &recipe.points;
    match recipe.kind {
        Kind::Segment => answers!(Segment::new(points[0], points[1])),
        Kind::Capsule => answers!(Capsule::new(points[0], points[1], recipe.radius)),
        Kind::Obb => answers!(Obb::new(points[0], points[1], recipe.rotation)),
        Kind::Hull => answers!(ConvexHull::new(points.iter().copied())),
        _ => None,
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn each_query_matches_brute_force((shape, other, direction) in pair()) {
        let origin = other.points[0];
        let Ok(ray) = Ray::new(origin, direction) else { return Ok(()) };
        let inner = Capsule::new(origin, origin + direction / 8.0, other.radius / 8.0).unwrap();
        let Some(found) = ask(&shape, &ray, &inner) else { return Ok(()) };
        let gap = shape.gap_to_point(ray.origin());
        prop_assert_eq!(found.contains, gap < CLOSE);
        prop_assert!((found.distance - gap.max(0.0)).abs() < CLOSE);
        prop_assert!(((found.closest - ray.origin()).norm() - found.distance).abs() < CLOSE);
        prop_assert!(shape.gap_to_point(found.closest) < CLOSE);
        let holds = |end: &Point3<f64>| shape.gap_to_point(*end) < CLOSE - inner.radius();
        prop_assert_eq!(found.encloses, inner.ends().iter().all(holds));
        for axis in 0..3 {
            prop_assert!((found.bounds.max()[axis] - shape.top(V::ith(axis, 1.0))).abs() < CLOSE);
            prop_assert!((found.bounds.min()[axis] + shape.top(V::ith(axis, -1.0))).abs() < CLOSE);
        }

        for t in (0..16).map(|step| f64::from(step) / 4.0) {
            let gap = shape.gap_to_point(ray.at(t));
            let is_within = found.interval.as_ref().is_some_and(|it| it.contains(&t));
            prop_assert!(gap.abs() < CLOSE || is_within == (gap < 0.0), "at {t}, {:?}", found.interval);
        }
        if let Some(hit) = found.hit {
            let (start, end) = found.interval.unwrap().into_inner();
            prop_assert_eq!(hit.t, if hit.side == Side::Front { start } else { end });
            prop_assert!((hit.point - ray.at(hit.t)).norm() < 1e-7);
            prop_assert!(shape.gap_to_point(hit.point).abs() < CLOSE);
            let is_outward = (shape.top(hit.normal) - hit.normal.dot(&hit.point.coords)).abs() < CLOSE;
            prop_assert!(is_outward || shape.gap(&shape) > -CLOSE, "{hit:?}");
            prop_assert!(hit.uv().iter().all(|it| it.is_finite()));
        } else {
            prop_assert_eq!(found.interval, None);
        }
    }

    #[test]
    fn a_hull_is_closed_and_holds_its_points(points in prop::collection::vec(lattice(2), 1..40), flat in any::<bool>()) {
        let place = |[x, y, z]: [i8; 3]| float([x, y, if flat { x - 2 * y } else { z }]);
        let points: Vec<_> = points.into_iter().map(place).collect();
        let hull = ConvexHull::new(points.iter().copied()).unwrap();
        prop_assert!(points.iter().all(|&point| hull.contains(point)));
        let mesh = Mesh::new(hull.vertices().map(Into::into).collect(), hull.triangles().to_vec()).unwrap();
        for (_, triangle) in crate::support::shapes(&mesh) {
            let [a, b, c] = triangle.vertices();
            let plane = Plane::through(a, b, c).unwrap();
            prop_assert!(points.iter().all(|&point| plane.signed_distance(point) <= 0.0));
        }
        prop_assert!(mesh.volume() == 0.0 || mesh.closedness().is_solid());
    }
}

#[test]
fn a_hull_of_many_points_keeps_just_its_surface() {
    let mut random = Random::new();
    let inside: Vec<_> = (0..20_000).map(|_| Point3::from(random.vector() * 0.5)).collect();
    let round = (0..2000).map(|_| Point3::from(random.vector().normalize()));
    let hull = ConvexHull::new(inside.into_iter().chain(round)).unwrap();
    assert_eq!((hull.vertices().len(), hull.triangles().len()), (2000, 2 * 2000 - 4));

    let mirrored = hull.transformed(&Matrix4::new_nonuniform_scaling(&[-2.0, 1.0, 1.0].into()));
    let hit = mirrored.unwrap().intersect(&ray([9.0, 0.0, 0.0], [-1.0, 0.0, 0.0])).unwrap();
    assert!((hit.t - 7.0).abs() < 0.02 && hit.side == Side::Front && hit.normal.x > 0.9);
}

#[test]
fn collapsed_shapes_are_still_hit() {
    let down = ray([0.0, 5.0, 0.0], [0.0, -1.0, 0.0]);
    let (pill, ball) = (Capsule::new([0.0; 3], [0.0; 3], 2.0), Sphere::new([0.0; 3], 2.0));
    let aslant = ray([1.0, 5.0, 0.5], [0.0, -1.0, 0.0]);
    let (ours, round) = (pill.unwrap().intersect(&aslant), ball.unwrap().intersect(&aslant));
    assert_eq!((ours.unwrap().t, ours.unwrap().uv()), (round.unwrap().t, round.unwrap().uv()));

    let rail = Segment::new([-1.0, 1.0, -3.0], [1.0, 1.0, 3.0]).unwrap();
    assert_eq!(rail.intersect(&down).map(|hit| (hit.t, hit.normal.y)), Some((4.0, 1.0)));
    let post = Segment::new([0.0, 1.0, 0.0], [0.0, 3.0, 0.0]).unwrap();
    assert_eq!(post.interval(&down), Some(2.0..=4.0));

    let square = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]];
    let sheet = ConvexHull::new(square).unwrap();
    for (ray, side) in [(down, 1.0), (ray([0.0, -5.0, 0.0], [0.0, 1.0, 0.0]), -1.0)] {
        let hit = sheet.intersect(&ray).unwrap();
        assert_eq!((hit.t, hit.normal.y, hit.side), (5.0, side, Side::Front));
    }
    let card = Obb::new([0.0; 3], [2.0, 0.0, 2.0], UnitQuaternion::identity()).unwrap();
    assert_eq!(card.intersect(&down).map(|hit| (hit.t, hit.face())), Some((5.0, Some(Face::Top))));
}

#[test]
fn bad_input_is_an_error() {
    let message = |error: Error| error.to_string();
    let (zero, nan) = ([0.0f32; 3], [f32::NAN; 3]);
    assert!(message(Segment::new(zero, nan).unwrap_err()).contains("an end of the segment"));
    assert!(message(Capsule::new(zero, zero, -1.0).unwrap_err()).contains("radius is -1"));
    assert!(message(ConvexHull::new([zero, nan]).unwrap_err()).contains("a point of the hull"));
    assert_eq!(ConvexHull::new([zero; 0]).unwrap_err(), Error::NoPoints);
    let turn = |part: f32| UnitQuaternion::new_unchecked(Quaternion::new(part, 0.0, 0.0, 0.0));
    assert!(message(Obb::new(zero, [1.0; 3], turn(0.0)).unwrap_err()).contains("rotation is zero"));
    assert!(message(Obb::new(zero, [1.0; 3], turn(f32::NAN)).unwrap_err()).contains("NaN"));
    assert!(message(Obb::new(zero, [-1.0; 3], turn(1.0)).unwrap_err()).contains("side is -1"));
    assert!(!Capsule::new(zero, zero, 1.0).unwrap().contains(nan));
}
