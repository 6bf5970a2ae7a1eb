//! Small cases worked on paper, from faults that people meet with projections.

use graver_projection::nalgebra::{Matrix4, Point3, Vector3, Vector4};
use graver_projection::{
    Angle, Camera, Convention, Error, Intrinsics, Projection, Screen, Viewport, look_at,
    normal_matrix,
};

use crate::{ORIGIN, Y, Z, assert_near, degrees, viewport};

const GL: Convention = Convention::OPENGL;
const WGPU: Convention = Convention::WGPU;

fn device(projection: &Projection<f64>, point: [f64; 3]) -> Point3<f64> {
    projection.matrix().transform_point(&point.into())
}

#[test]
fn rays_meet_a_floor_that_passes_behind_the_eye_in_the_bottom_half() {
    let projection = Projection::perspective(degrees(90.0), 1.0, 0.1..100.0, WGPU).unwrap();
    let rays = Screen::new(&projection, &Matrix4::identity(), viewport(8, 8)).unwrap().rays();
    for index in 0..64 {
        let (_, direction) = rays.through(f64::from(index % 8) + 0.5, f64::from(index / 8) + 0.5);
        assert_eq!((0.1..50.0).contains(&(-1.0 / direction.y)), index >= 32);
    }
}

#[test]
fn opencv_pixels_are_half_a_pixel_from_window_positions() {
    let image = viewport(640, 480);
    let lens = Intrinsics::from_opencv([100.0, 100.0], [319.5, 239.5], image).unwrap();
    let identity = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let camera = Camera::from_extrinsics(identity).unwrap().with_intrinsics(&lens).unwrap();
    let matrix = camera.projection(GL).matrix();
    assert_eq!((matrix.m13, matrix.m23), (0.0, 0.0));
    assert_near(
        camera.screen(image, GL).project([0.1, 0.2, 1.0]).unwrap().xy(),
        [330.0, 260.0],
        1e-12,
    );
}

#[test]
fn stored_depth_turns_into_distance_by_the_right_formula() {
    for convention in [GL, WGPU, WGPU.reversed_depth()] {
        let parallel = Projection::orthographic_height(1.0, 1.0, 1.0..3.0, convention).unwrap();
        let perspective =
            Projection::perspective(degrees(50.0), 1.0, 1.0..3.0, convention).unwrap();
        assert_eq!([parallel, perspective].map(|each| each.depth_to_distance(0.5)), [2.0, 1.5]);
    }
}

#[test]
fn depth_from_zero_to_one_keeps_its_near_plane() {
    let projection = Projection::perspective(degrees(50.0), 1.0, 1.0..3.0, WGPU).unwrap();
    assert_near(device(&projection, [0.0, 0.0, -1.25]), [0.0, 0.0, 0.3], 1e-15);
}

#[test]
fn reversed_depth_with_an_infinite_far_plane() {
    let projection =
        Projection::perspective(degrees(50.0), 1.0, 0.1..f64::INFINITY, WGPU.reversed_depth())
            .unwrap();
    assert_near(
        [0.1, 10.0].map(|distance| device(&projection, [0.0, 0.0, -distance]).z),
        [1.0, 0.01],
        1e-15,
    );
    assert_eq!((projection.matrix() * -Vector4::z()).z, 0.0);
}

#[test]
fn orthographic_bounds_may_run_downward() {
    let bounds = Projection::orthographic(0.0..8.0, 6.0..0.0, 0.0..1.0, GL).unwrap();
    assert_near(device(&bounds, [2.0, 1.5, 0.0]).xy(), [-0.5, 0.5], 1e-15);
    assert_eq!(Projection::orthographic_pixels(8.0, 6.0, 0.0..1.0, GL), Ok(bounds));
}

#[test]
fn looking_along_the_up_vector_is_rigid() {
    for (eye, up, top) in
        [([0.0, 5.0, 0.0], Y, [0.0, 0.0, -1.0]), ([0.0, -5.0, 0.0], Y, Z), ([0.0, 0.0, 5.0], Z, Y)]
    {
        let view = look_at(eye, ORIGIN, up, GL).unwrap();
        assert_near(view.transform_point(&ORIGIN.into()), [0.0, 0.0, -5.0], 0.0);
        assert_near(view.transform_vector(&top.into()), Y, 0.0);
        assert_eq!(view.determinant(), 1.0);
    }
}

#[test]
fn the_angle_is_vertical_and_the_aspect_is_width_over_height() {
    let matrix = Projection::perspective(degrees(90.0), 2.0, 1.0..2.0, GL).unwrap().matrix();
    assert_near([matrix.m11, matrix.m22], [0.5, 1.0], 1e-15);
}

#[test]
fn the_sprite_matrix_comes_out_in_column_order() {
    let (x, depth) = (4.0 / 3.0, -10.0..1000.0);
    let projection =
        Projection::orthographic(-x..x, -1.0..1.0, depth.clone(), WGPU.left_handed()).unwrap();
    let mut expected = [0.0; 16];
    for (index, value) in [(0, 0.75), (5, 1.0), (10, 1.0 / 1010.0), (14, 10.0 / 1010.0), (15, 1.0)]
    {
        expected[index] = value;
    }
    assert_near(projection.to_array(), expected, 1e-15);

    let screen = Screen::new(&projection, &Matrix4::identity(), viewport(1024, 768)).unwrap();
    assert_near(
        screen.project([-512.0 / 768.0, 512.0 / 768.0, 0.0]).unwrap().xy(),
        [256.0, 128.0],
        1e-15,
    );

    // WebGL would draw this point, which lies before the near plane, unless it is named.
    let webgl =
        Projection::orthographic(-x..x, -1.0..1.0, depth, Convention::WEBGL.left_handed()).unwrap();
    assert!(
        device(&projection, [0.0, 0.0, -11.0]).z > -1.0
            && device(&webgl, [0.0, 0.0, -11.0]).z < -1.0
    );
}

#[test]
fn bounds_that_are_off_centre_translate_the_right_way() {
    let projection = Projection::orthographic(0.0..800.0, 0.0..600.0, 0.0..1.0, GL).unwrap();
    assert_near([0.0, 800.0].map(|x| device(&projection, [x, 0.0, 0.0]).x), [-1.0, 1.0], 1e-15);
}

#[test]
fn bad_input_has_its_own_error() {
    let perspective =
        |angle, aspect, depth| Projection::perspective(degrees(angle), aspect, depth, GL);
    for near in [0.0, -1.0] {
        assert_eq!(perspective(60.0, 1.0, near..1.0), Err(Error::NearNotPositive));
        assert_eq!(
            Projection::frustum(0.0..1.0, 0.0..1.0, near..1.0, GL),
            Err(Error::NearNotPositive)
        );
        assert!(Projection::orthographic_height(1.0, 1.0, near..1.0, GL).is_ok());
    }
    for angle in [0.0, 180.0, -5.0, 400.0, f64::NAN] {
        assert!(matches!(perspective(angle, 1.0, 1.0..2.0), Err(Error::ViewAngle { .. })));
    }
    assert!(matches!(perspective(60.0, 0.0, 1.0..2.0), Err(Error::NotPositive { .. })));
    assert!(matches!(perspective(60.0, 1.0, 1.0..f64::NAN), Err(Error::NotFinite { .. })));
    assert!(matches!(perspective(60.0, 1.0, 1.0..1.0), Err(Error::EqualBounds { .. })));
    assert_eq!(perspective(60.0, 1.0, 2.0..1.0), Err(Error::FarBeforeNear));
    let flat = Projection::orthographic(3.0..3.0, 0.0..1.0, 0.0..1.0, GL).unwrap_err();
    assert!(flat.to_string().starts_with("left and right are equal"));
    assert_eq!(look_at(Y, Y, Z, GL), Err(Error::EyeOnTarget));
    assert!(matches!(look_at(Y, Z, ORIGIN, GL), Err(Error::ZeroDirection { .. })));
    assert!(Viewport::new(0, 5).is_err());

    let projection = perspective(60.0, 1.0, 1.0..2.0).unwrap();
    let transposed = look_at([1.0, 2.0, 3.0], ORIGIN, Y, GL).unwrap().transpose();
    assert_eq!(Screen::new(&projection, &transposed, viewport(8, 8)), Err(Error::NotAffine));
    assert_eq!(Screen::new(&projection, &Matrix4::zeros(), viewport(8, 8)), Err(Error::Singular));
}

#[test]
fn normals_stay_perpendicular_at_any_scale() {
    let turn = |x: f32| Matrix4::from_euler_angles(x, 0.5, 0.7);
    for scale in [1.0, 1e-20, 1e20] {
        let model = turn(0.3)
            * Matrix4::new_nonuniform_scaling(&(Vector3::new(2.0, -0.5, 3.0) * scale))
            * turn(1.0);
        let normal = normal_matrix(&model).unwrap() * Vector3::new(1.0, 1.0, 0.0);
        assert!(normal.dot(&model.transform_vector(&Vector3::new(1.0, -1.0, 4.0))).abs() < 1e-5);
        assert!(normal.dot(&model.transform_vector(&Vector3::x())) > 0.99);
    }
    let flattened =
        turn(0.3) * Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, 0.0, 1.0)) * turn(1.0);
    assert_eq!(normal_matrix(&flattened), Err(Error::Singular));
}

#[test]
fn right_angles_are_exact() {
    for quarter in -8_i8..=8 {
        let expected =
            [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)][quarter.rem_euclid(4) as usize];
        assert_eq!(Angle::from_degrees(f32::from(quarter) * 90.0).sin_cos(), expected);
    }
    assert_near(degrees(-210.0).sin_cos(), [0.5, -(0.75_f64.sqrt())], 1e-15);
}
