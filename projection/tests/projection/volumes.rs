//! Properties of every builder in every convention, for both scalar types.

use graver_projection::nalgebra::{Matrix4, Point3, Vector3, Vector4, convert, convert_unchecked};
use graver_projection::{Angle, Convention, Projection, Real, Screen, look_at};
use proptest::prelude::*;

use crate::{Y, assert_near, degrees, seeded, viewport};

/// A convention, and what its API's specification says of it.
struct Spec {
    convention: Convention,
    top: f64,
    depths: [f64; 2],
    forward: f64,
}

fn specs() -> Vec<Spec> {
    let apis = [
        (Convention::OPENGL, 1.0, -1.0),
        (Convention::WGPU, 1.0, 0.0),
        (Convention::VULKAN, -1.0, 0.0),
    ];
    let mut specs = Vec::new();
    for (api, top, least) in apis {
        for (handed, forward) in [(api, -1.0), (api.left_handed(), 1.0)] {
            for (convention, depths) in
                [(handed, [least, 1.0]), (handed.reversed_depth(), [1.0, least])]
            {
                specs.push(Spec { convention, top, depths, forward });
            }
        }
    }
    specs
}

#[derive(Clone, Copy, Debug)]
struct Numbers {
    left: f64,
    bottom: f64,
    width: f64,
    height: f64,
    near: f64,
    far: f64,
}

fn numbers() -> impl Strategy<Value = Numbers> {
    (-3.0..3.0, -3.0..3.0, 0.5..4.0, 0.5..4.0, 0.5..3.0, 1.0..50.0).prop_map(
        |(left, bottom, width, height, near, length)| Numbers {
            left,
            bottom,
            width,
            height,
            near,
            far: near + length,
        },
    )
}

/// Every builder's result, with the left, right, bottom and top that it should have at near.
fn builders<T: Real>(numbers: Numbers, convention: Convention) -> Vec<(Projection<T>, [f64; 4])> {
    let Numbers { left, bottom, width, height, near, far } = numbers;
    let t = convert::<f64, T>;
    let (right, top, aspect) = (left + width, bottom + height, t(width / height));
    let (bounds, centered) =
        ([left, right, bottom, top], [-width, width, -height, height].map(|side| side / 2.0));
    let angle = |side: f64| Angle::from_radians(t(2.0 * (side / 2.0).atan2(near)));
    let depth = || t(near)..t(far);
    let mut all = vec![
        (
            Projection::orthographic(t(left)..t(right), t(bottom)..t(top), depth(), convention),
            bounds,
        ),
        (
            Projection::orthographic(
                t(right)..t(left),
                t(bottom)..t(top),
                t(far)..t(-near),
                convention,
            ),
            [right, left, bottom, top],
        ),
        (Projection::orthographic_height(t(height), aspect, depth(), convention), centered),
        (
            Projection::orthographic_pixels(t(width), t(height), depth(), convention),
            [0.0, width, height, 0.0],
        ),
    ];
    for far in [far, f64::INFINITY] {
        let depth = || t(near)..t(far);
        all.extend([
            (
                Projection::frustum(t(left)..t(right), t(bottom)..t(top), depth(), convention),
                bounds,
            ),
            (Projection::perspective(angle(height), aspect, depth(), convention), centered),
            (
                Projection::perspective_horizontal(angle(width), aspect, depth(), convention),
                centered,
            ),
        ]);
    }
    all.into_iter().map(|(projection, bounds)| (projection.unwrap(), bounds)).collect()
}

fn check_corners<T: Real>(numbers: Numbers, tolerance: f64) {
    let wide = convert_unchecked::<T, f64>;
    for spec in specs() {
        for (projection, bounds) in builders::<T>(numbers, spec.convention) {
            let (matrix, distances) =
                (projection.matrix().map(wide), [projection.near(), projection.far()].map(wide));
            let planes = projection.planes().map(|plane| plane.map(wide));
            for (index, reported) in projection.corners().into_iter().enumerate() {
                let [right, top, far] = [index & 1, index >> 1 & 1, index >> 2];
                let on_near =
                    Vector3::new(bounds[right], bounds[2 + top], spec.forward * distances[0]);
                let corner = if projection.is_orthographic() {
                    Vector4::new(on_near.x, on_near.y, spec.forward * distances[far], 1.0)
                } else if distances[far].is_finite() {
                    (on_near * distances[far] / distances[0]).push(1.0)
                } else {
                    (on_near / distances[0]).push(0.0)
                };
                assert_near(reported.map(wide), corner.into(), tolerance);
                let clip = matrix * corner;
                let expected = [[-1.0, 1.0][right], [-spec.top, spec.top][top], spec.depths[far]];
                assert!(clip.w > 0.0);
                assert_near(clip.xyz() / clip.w, expected, tolerance);

                for (axis, side) in [right, top, far].into_iter().enumerate() {
                    let [own, opposite] =
                        [side, 1 - side].map(|side| planes[2 * axis + side].dot(&corner));
                    assert!(own.abs() < tolerance * corner.norm() && opposite > 0.0);
                }
            }
            assert!(
                (projection.inverse().map(wide) * matrix - Matrix4::identity()).amax() < tolerance
            );
        }
    }
}

fn check_round_trip<T: Real>(numbers: Numbers, eye: [f64; 3], shares: [f64; 3], tolerance: f64) {
    let (t, wide) = (convert::<f64, T>, convert_unchecked::<T, f64>);
    let window = viewport(640, 360).with_offset(20, -10);
    for spec in specs() {
        let view = look_at(eye.map(t), [9.0, 1.0, 2.0].map(t), Y.map(t), spec.convention).unwrap();
        for (projection, _) in builders::<T>(numbers, spec.convention) {
            let screen = Screen::new(&projection, &view, window).unwrap();
            let start =
                [20.0 + 640.0 * shares[0], -10.0 + 360.0 * shares[1], 0.1 + 0.8 * shares[2]];
            let point = screen.unproject(start.map(t)).unwrap();

            // A GPU would take the point to the same pixel and depth.
            let device = (projection.matrix() * view).transform_point(&point).map(wide);
            let least = spec.depths[0].min(spec.depths[1]);
            let by_gpu = [
                (device.x + 1.0) / 2.0,
                (1.0 - device.y * spec.top) / 2.0,
                (device.z - least) / (1.0 - least),
            ];
            assert_near(by_gpu, [shares[0], shares[1], start[2]], tolerance);

            let back = screen.unproject(screen.project(point).unwrap()).unwrap();
            assert_near(back.map(wide), point.map(wide).into(), tolerance);
            let distance = view.transform_point(&point).z * t(spec.forward);
            assert_near([wide(projection.distance_to_depth(distance))], [start[2]], tolerance);
            let inside = screen.planes().map(|plane| wide(plane.dot(&point.to_homogeneous())));
            assert!(inside.iter().all(|&distance| distance > -tolerance));
            let corner = screen.project(Point3::from(screen.corners()[2].xyz())).unwrap();
            assert_near(
                [wide(corner.x) / 640.0, wide(corner.y) / 360.0],
                [20.0 / 640.0, -10.0 / 360.0],
                tolerance,
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn corners_land_on_the_clip_volume(numbers in numbers()) {
        check_corners::<f64>(numbers, 1e-12);
        check_corners::<f32>(numbers, 1e-4);
    }

    #[test]
    fn unproject_undoes_project(
        numbers in numbers(),
        eye in prop::array::uniform3(-5.0..5.0),
        shares in prop::array::uniform3(0.0..1.0),
    ) {
        check_round_trip::<f64>(numbers, eye, shares, 1e-11);
        check_round_trip::<f32>(numbers, eye, shares, 5e-4);
    }

    #[test]
    fn a_tile_shows_its_pixels_of_the_whole(numbers in numbers(), x in 0..600, y in 0..300) {
        let (whole, tile) = (viewport(640, 360), viewport(32, 16).with_offset(x, y));
        let (x, y) = (f64::from(x), f64::from(y));
        for spec in specs() {
            for (projection, _) in builders::<f64>(numbers, spec.convention) {
                let part = projection.sub_frustum(whole, x..x + 32.0, y..y + 16.0).unwrap();
                let place = |projection, window| {
                    Screen::new(projection, &Matrix4::identity(), window).unwrap().project([0.3, 0.2, spec.forward])
                };
                assert_near(place(&part, tile).unwrap(), place(&projection, whole).unwrap().into(), 1e-9);
            }
        }
    }

    #[test]
    fn no_builder_returns_nan(values in prop::array::uniform6(prop::sample::select(
        &[0.0, 1.0, -1.0, 2.0, 1e-45, 1e-30, 1e30, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN][..],
    ))) {
        let [a, b, c, d, e, f] = values;
        for Spec { convention, .. } in specs() {
            let built = [
                Projection::orthographic(a..b, c..d, e..f, convention),
                Projection::frustum(a..b, c..d, e..f, convention),
                Projection::frustum(-1.0..1.0, -1.0..1.0, e..f, convention),
                Projection::perspective(Angle::from_radians(a), b, 1.0..f, convention),
                Projection::orthographic_height(a, b, 0.0..f, convention),
            ];
            for projection in built.into_iter().flatten() {
                prop_assert!(projection.matrix().iter().chain(&projection.inverse()).all(|x| x.is_finite()));
            }
            if let Ok(view) = look_at([a, b, c], [d, e, f], [f, a, 1.0], convention) {
                prop_assert!(view.iter().all(|x| x.is_finite()));
            }
        }
    }
}

#[test]
fn an_infinite_far_plane_is_infinitely_far() {
    for spec in specs() {
        let projection =
            Projection::perspective(degrees(60.0), 1.0, 0.1..f64::INFINITY, spec.convention)
                .unwrap();
        let stored = spec.depths[1].max(0.0);
        assert_eq!(projection.depth_to_distance(stored), f64::INFINITY);
        let screen = Screen::new(&projection, &Matrix4::identity(), viewport(8, 8)).unwrap();
        assert_eq!(screen.unproject([1.0, 1.0, stored]), None);
        assert_eq!(screen.project([0.0, 0.0, -spec.forward]), None);
    }
}
