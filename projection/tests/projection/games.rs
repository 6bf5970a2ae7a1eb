//! Oblique near planes, jitter and shadow cascades.

use graver_projection::nalgebra::{Matrix4, Vector2, Vector3, Vector4};
use graver_projection::{Error, Projection, Screen, ShadowCascade, halton_jitter, look_at};
use proptest::prelude::*;

use crate::*;

/// Each convention, with the device depths of its near and far planes.
const CONVENTIONS: [(Convention, [f64; 2]); 5] = [
    (Convention::OPENGL, [-1.0, 1.0]),
    (Convention::OPENGL.reversed_depth(), [1.0, -1.0]),
    (Convention::VULKAN, [0.0, 1.0]),
    (Convention::WGPU.reversed_depth(), [1.0, 0.0]),
    (Convention::DIRECT3D.left_handed(), [0.0, 1.0]),
];

fn volume(kind: usize, convention: Convention) -> Projection<f64> {
    match kind {
        0 => Projection::perspective(degrees(70.0), 1.5, 0.5..50.0, convention),
        1 => Projection::frustum(-0.1..0.6, -0.4..0.2, 0.5..f64::INFINITY, convention),
        _ => Projection::orthographic(-3.0..5.0, -2.0..2.0, -1.0..50.0, convention),
    }
    .unwrap()
}

/// The point in view space that shows at shares of the picture, at a distance.
fn point_in(projection: &Projection<f64>, [x, y]: [f64; 2], distance: f64) -> Point3<f64> {
    let screen = Screen::new(projection, &Matrix4::identity(), viewport(1, 1)).unwrap();
    let (origin, direction) = screen.rays().through(x, y);
    origin + direction * distance
}

proptest! {
    #![proptest_config(Config { cases: 600, ..seeded() })]

    #[test]
    fn an_oblique_plane_clips_exactly_what_lies_before_it(
        (convention, [near, far]) in prop::sample::select(&CONVENTIONS[..]),
        kind in 0..3_usize,
        tilt in prop::array::uniform2(-2.0..2.0),
        at in prop::array::uniform2(0.0..1.0),
        distance in 0.6..49.0,
    ) {
        let projection = volume(kind, convention);
        let forward = if convention.is_left_handed() { 1.0 } else { -1.0 };
        let plane = Vector4::new(tilt[0], tilt[1], forward, -8.0);
        let point = point_in(&projection, at, distance).to_homogeneous();
        let clip = projection.oblique_matrix(plane).unwrap() * point;
        let share = (clip.z / clip.w - near) / (far - near);
        prop_assert_eq!(share > 0.0, plane.dot(&point) > 0.0);
        prop_assert!(share <= 1.0);
        prop_assert_eq!(clip.remove_row(2), (projection.matrix() * point).remove_row(2));
        prop_assert_eq!(projection.oblique_matrix(-plane), Err(Error::ClipPlane));

        let own = projection.oblique_matrix(projection.planes()[4]).unwrap();
        prop_assert!((own - projection.matrix()).amax() < 1e-12);
    }

    #[test]
    fn jitter_moves_every_point_by_its_pixels(
        (convention, _) in prop::sample::select(&CONVENTIONS[..]),
        kind in 0..3_usize,
        at in prop::array::uniform2(0.0..1.0),
        frame in 0..64_u32,
    ) {
        let (steady, viewport, offset) = (volume(kind, convention), viewport(640, 360), halton_jitter(frame));
        let pixel = |projection| {
            Screen::new(&projection, &Matrix4::identity(), viewport).unwrap().project(point_in(&steady, at, 7.0)).unwrap()
        };
        assert_near(pixel(steady.jittered(viewport, offset).unwrap()) - pixel(steady), [offset.x, offset.y, 0.0], 1e-9);
    }

    #[test]
    fn a_cascade_holds_its_slice_and_moves_by_whole_texels(
        (convention, _) in prop::sample::select(&CONVENTIONS[..]),
        kind in 0..3_usize,
        eye in prop::array::uniform3(-50.0..50.0),
        sun in prop::array::uniform3(-1_i8..=1),
        far in 3.0..40.0,
    ) {
        prop_assume!(sun != [0; 3]);
        let (projection, sun) = (volume(kind, convention), Vector3::from(sun.map(f64::from)).normalize());
        let cascade = ShadowCascade::new(sun, 64).unwrap().with_caster_distance(9.0).unwrap();
        let view = look_at(eye, [1.0, 2.0, 3.0], Y, convention).unwrap();
        let light = |view| cascade.fit(&projection, &view, 2.0..far).unwrap().screen(viewport(64, 64), Convention::WGPU);
        for corner in 0..16 {
            let [x, y, is_far, is_caster] = [1, 2, 4, 8].map(|bit| f64::from(corner & bit != 0));
            let point = point_in(&projection, [x, y], 2.0 + (far - 2.0) * is_far);
            let point = view.try_inverse().unwrap().transform_point(&point) + sun * 9.0 * is_caster;
            let texel = light(view).project(point).unwrap().coords.component_div(&Vector3::new(64.0, 64.0, 1.0));
            prop_assert!(texel.min() > -1e-9 && texel.max() < 1.0 + 1e-9, "{texel}");
        }
        let other = look_at([4.0, 5.0, -6.0], ORIGIN, Z, convention).unwrap();
        for point in [ORIGIN, [30.0, -7.0, 11.0]] {
            let moved = (light(view).project(point).unwrap() - light(other).project(point).unwrap()).xy();
            assert_near(moved, moved.map(f64::round).into(), 1e-7);
        }
    }
}

#[test]
fn jitter_is_the_halton_sequence() {
    let points = [
        [1.0 / 2.0, 1.0 / 3.0],
        [1.0 / 4.0, 2.0 / 3.0],
        [3.0 / 4.0, 1.0 / 9.0],
        [1.0 / 8.0, 4.0 / 9.0],
    ];
    for (frame, point) in (0..).zip(points) {
        assert_near(halton_jitter(frame) + Vector2::repeat(0.5), point, 1e-15);
    }
    assert!(halton_jitter::<f64>(u32::MAX).amax() < 0.5);
}

#[test]
fn a_cascade_is_as_small_as_a_sphere_allows() {
    // The corners (±1, ±1, 2) and (±4, ±4, 8) are all √32.25 from the point at a distance of 7.5.
    let projection = Projection::frustum(-0.5..0.5, -0.5..0.5, 1.0..9.0, Convention::WGPU).unwrap();
    let cascade = ShadowCascade::new(Y, 1024).unwrap();
    let light = cascade.fit(&projection, &Matrix4::identity(), 2.0..8.0).unwrap();
    assert_near([light.view_height()], [2.0 * 32.25_f64.sqrt() * 1024.0 / 1023.0], 1e-12);

    assert_eq!(
        cascade.fit(&projection, &Matrix4::new_scaling(2.0), 2.0..8.0),
        Err(Error::NotRigid)
    );
    assert!(cascade.fit(&projection, &Matrix4::identity(), 2.0..f64::INFINITY).is_err());
}
