use graver_projection::nalgebra::{Point3, Rotation3, Vector3};
use graver_projection::{Camera, Convention, Error, Intrinsics};
use proptest::prelude::*;

use crate::{ORIGIN, Y, Z, assert_near, degrees, pixel, seeded, viewport};

fn front() -> Camera<f64> {
    Camera::look_at([0.0, 0.0, 10.0], ORIGIN, Y).unwrap()
}

fn rows(rotation: Rotation3<f64>, translation: [f64; 3]) -> [[f64; 4]; 3] {
    [0, 1, 2]
        .map(|row| [rotation[(row, 0)], rotation[(row, 1)], rotation[(row, 2)], translation[row]])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_calibrated_camera_follows_the_pinhole_formula_and_comes_back(
        turn in prop::array::uniform3(-2.0..2.0),
        translation in prop::array::uniform3(-5.0..5.0),
        focal in prop::array::uniform2(200.0..900.0),
        principal in prop::array::uniform2(-50.0..700.0),
        [x, y] in prop::array::uniform2(-1.0..1.0_f64),
    ) {
        let (image, rotation) = (viewport(640, 480), Rotation3::new(Vector3::from(turn)));
        let lens = Intrinsics::from_opencv(focal, principal, image).unwrap();
        let pose = rows(rotation, translation);
        let camera = Camera::from_extrinsics(pose).unwrap().with_intrinsics(&lens).unwrap();

        let world = rotation.inverse() * (Point3::new(x, y, 2.0) - Vector3::from(translation));
        let expected = [focal[0] * x / 2.0 + principal[0] + 0.5, focal[1] * y / 2.0 + principal[1] + 0.5];
        for convention in [Convention::OPENGL, Convention::VULKAN.left_handed()] {
            assert_near(camera.screen(image, convention).project(world).unwrap().xy(), expected, 1e-9);
        }
        let (origin, direction) = camera.rays(image).through(expected[0], expected[1]);
        assert_near(origin + direction * 2.0, world.into(), 1e-9);

        let back = camera.intrinsics(image).unwrap();
        assert_near(back.focal_lengths(), focal, 1e-12);
        assert_near(back.principal_point(), principal, 1e-11);
        for (found, given) in camera.extrinsics().into_iter().zip(pose) {
            assert_near(found, given, 1e-12);
        }
        // A wider window shows more, at the same focal lengths.
        let wider = camera.with_aspect(2.0).unwrap().intrinsics(viewport(960, 480)).unwrap();
        assert_near(wider.focal_lengths(), focal, 1e-12);

        let typed = Camera::from_extrinsics(pose.map(|row| row.map(|x| (x * 1e4).round() / 1e4))).unwrap();
        assert_near(typed.forward(), camera.forward().into(), 2e-4);
        assert_near(typed.right().cross(&typed.up()), (-typed.forward()).into(), 1e-14);
    }
}

#[test]
fn extrinsics_must_be_a_rotation() {
    let turn = rows(Rotation3::from_euler_angles(0.1, 0.2, 0.3), [1.0, 2.0, 3.0]);
    let scaled = turn.map(|row| row.map(|x| x * 1.01));
    for bad in [scaled, [turn[1], turn[0], turn[2]], [turn[0]; 3], [[0.0; 4]; 3], [[1e200; 4]; 3]] {
        assert_eq!(Camera::from_extrinsics(bad), Err(Error::NotRotation));
    }
}

#[test]
fn azimuth_goes_right_elevation_goes_up_and_zoom_divides_the_angle() {
    let turned = front().azimuth(degrees(90.0)).unwrap();
    assert_eq!(turned.eye(), [10.0, 0.0, 0.0].into());
    assert_near(turned.elevation(degrees(30.0)).unwrap().eye(), [75_f64.sqrt(), 5.0, 0.0], 1e-14);
    assert_near([front().zoom(2.0).unwrap().view_angle().degrees()], [15.0], 1e-14);
    assert_near(
        [front().with_orthographic(8.0).unwrap().zoom(2.0).unwrap().view_height()],
        [4.0],
        1e-14,
    );
    assert!(matches!(front().zoom(0.1), Err(Error::ViewAngle { .. })));
    assert!(front().zoom(0.0).is_err() && front().azimuth(degrees(f64::NAN)).is_err());
}

#[test]
fn switching_the_lens_keeps_the_size_at_the_target() {
    let (mark, perspective) = ([1.0, 2.0, 0.0], front().with_aspect(1.5).unwrap());
    let parallel = perspective.to_orthographic();
    assert_near(pixel(&parallel, mark).xy(), pixel(&perspective, mark).xy().into(), 1e-12);
    assert_eq!(pixel(&parallel, [1.0, 2.0, 5.0]).xy(), pixel(&parallel, mark).xy());
    assert_eq!(parallel.to_perspective(), perspective);
    assert_eq!(parallel.intrinsics(viewport(8, 8)), None);

    for factor in [0.1, 3.0] {
        let zoomed = parallel.zoom(factor).unwrap().with_depth_range(0.0..12.0).unwrap();
        let back = zoomed.to_perspective();
        assert!(!back.is_orthographic() && (0.0..1.0).contains(&pixel(&back, mark).z));
        assert_near(pixel(&back, mark).xy(), pixel(&zoomed, mark).xy().into(), 1e-12);
    }
    assert!(
        front().with_depth_range(1.0..f64::INFINITY).unwrap().to_orthographic().is_orthographic()
    );
}

#[test]
fn near_and_far_fit_a_box_from_outside_and_inside() {
    let outside = front().fit_depth([-1.0; 3], [1.0; 3]).unwrap();
    assert!((8.5..9.0).contains(&outside.near()) && (11.0..11.5).contains(&outside.far()));
    let flat = front().fit_depth([-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]).unwrap();
    assert!(flat.near() < 10.0 && flat.far() > 10.0);

    let inside = front().fit_depth([-50.0; 3], [50.0; 3]).unwrap();
    assert!(inside.near() < 0.001 && inside.far() > 60.0);
    assert_eq!(front().to_orthographic().fit_depth([-50.0; 3], [50.0; 3]).unwrap().near(), 0.0);
    assert_eq!(front().fit_depth([20.0; 3], [30.0; 3]), Ok(front()));
}

#[test]
fn every_convention_shows_the_same_picture() {
    let (camera, point) =
        (Camera::look_at([3.0, 2.0, 9.0], Z, Y).unwrap(), Point3::new(1.0, 0.5, -1.0));
    let device = |convention| camera.view_projection(convention).transform_point(&point);
    let plain = device(Convention::WGPU);
    assert_near(device(Convention::WGPU.left_handed()), plain.into(), 1e-14);
    assert_near(
        device(Convention::VULKAN.reversed_depth()),
        [plain.x, -plain.y, 1.0 - plain.z],
        1e-14,
    );
}

#[test]
fn pixels_stay_exact_far_from_the_origin() {
    let project = |offset: f32| {
        let camera =
            Camera::look_at([offset + 3.0, 2.0, 9.0], [offset, 0.0, 0.0], [0.0, 1.0, 0.0]).unwrap();
        camera.screen(viewport(4000, 4000), Convention::OPENGL).project([offset + 1.0, 0.5, 0.0])
    };
    assert_eq!(project(1e6), project(0.0));
}
