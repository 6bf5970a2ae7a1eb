//! The non-zero rule, winding numbers and signed distance.

use std::f32::consts::PI;

use graver_geometry::nalgebra::{Point3, Vector3};
use graver_geometry::{Bvh, Mesh, Ray, Side, Solid};

use crate::support::{Random, ball, corners, cube, lumpy_ball, moved, soup};

#[test]
fn overlapping_cubes_are_their_union_and_an_inward_one_is_a_hollow() {
    let (shifted, hollow) = (
        moved(&cube(), |at| at.add_scalar(1.0)),
        moved(&cube(), |at| at * -0.25 - Vector3::repeat(0.5)),
    );
    let mesh = soup(corners(&cube()).chain(corners(&shifted)).chain(corners(&hollow)));
    let (bvh, solid) = (Bvh::new(&mesh), Solid::new(&mesh));
    assert!(!bvh.contains([0.5; 3]));
    let places = || (-5..10i8).map(|step| f32::from(step) / 4.0);
    for point in places()
        .flat_map(|x| places().flat_map(move |y| places().map(move |z| Vector3::new(x, y, z))))
    {
        let depth = |center: f32| point.add_scalar(-center).amax();
        let is_inside = (depth(0.0) <= 1.0 || depth(1.0) <= 1.0) && depth(-0.5) >= 0.25;
        assert_eq!([bvh.contains_nonzero(point), solid.contains(point)], [is_inside; 2], "{point}");
    }
    for (place, number) in [(0.5, 2.0), (1.5, 1.0), (-0.5, 0.0), (3.0, 0.0)] {
        assert!((solid.winding_number([place; 3]) - number).abs() < 0.01);
    }
}

#[test]
fn a_winding_number_is_the_mean_of_signed_crossings_over_all_directions() {
    const RAYS: u16 = 20_000;
    let whole = lumpy_ball(64);
    let torn = soup(corners(&whole).filter(|[[x, y, _], ..]| (9.0 * x).sin() < 0.6 && *y < 0.6));
    let (solid, mut random) = (Solid::new(&torn), Random::new());
    for _ in 0..12 {
        let point = random.vector();
        let crossings = (0..RAYS).map(f32::from).map(|ray| {
            let (z, (y, x)) =
                ((2.0 * ray + 1.0) / f32::from(RAYS) - 1.0, (ray * PI * 0.763_932).sin_cos());
            let direction = Vector3::new(x, y, 0.0) * (1.0 - z * z).sqrt() + Vector3::z() * z;
            let hits = solid.bvh().crossings(&Ray::new(point, direction).unwrap());
            hits.iter().map(|hit| if hit.side == Side::Back { 1.0 } else { -1.0 }).sum::<f32>()
        });
        let (found, mean) = (solid.winding_number(point), crossings.sum::<f32>() / f32::from(RAYS));
        assert!((found - mean).abs() < 0.01, "{found} is not {mean}");
    }
}

#[test]
fn signed_distance_holds_at_any_scale_and_with_triangles_missing() {
    let mut random = Random::new();
    let sieve =
        soup(corners(&ball(96)).enumerate().filter(|(index, _)| index % 17 != 0).map(|it| it.1));
    for (scale, offset) in [(1.0, 0.0), (1e-11, 0.0), (1e11, 0.0), (1.0, 1000.0)] {
        let solid = Solid::new(&moved(&sieve, |at| (at * scale).add_scalar(offset)));
        for point in
            (0..300).map(|_| random.vector() * 1.2).filter(|it| (it.norm() - 1.0).abs() > 0.05)
        {
            let found =
                solid.signed_distance(Point3::from((point * scale).add_scalar(offset))) / scale;
            assert!(
                (found - (point.norm() - 1.0)).abs() < 0.01,
                "{found} at {point}, scale {scale}"
            );
        }
    }
}

#[test]
fn nothing_is_inside_an_empty_or_collapsed_mesh() {
    let (empty, dots) = (Solid::new(&Mesh::default()), Solid::new(&soup([[[1.0; 3]; 3]; 20])));
    assert_eq!(
        (empty.winding_number([0.0; 3]), empty.signed_distance([0.0; 3])),
        (0.0, f32::INFINITY)
    );
    assert_eq!(
        [[1.0; 3], [2.0; 3], [f32::NAN; 3], [3e38; 3]].map(|at| dots.winding_number(at)),
        [0.0; 4]
    );
}
