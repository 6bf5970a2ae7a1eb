use graver_projection::nalgebra::Vector3;
use graver_projection::{Angle, Camera, Camera2d, Convention, Orbit};

use crate::{ORIGIN, X, Y, assert_near, degrees, pixel, viewport};

type Move = fn(&mut Orbit<f64>);

fn orbit() -> Orbit<f64> {
    Orbit::new(Camera::look_at([0.0, 0.0, 12.0], ORIGIN, Y).unwrap()).with_up_axis(Y).unwrap()
}

#[test]
fn the_picture_neither_flips_nor_vanishes_over_the_poles() {
    let mut orbit = orbit();
    for _ in 0..180 {
        let before = orbit.camera().up();
        orbit.orbit(degrees(0.0), degrees(2.0));
        assert!(orbit.camera().up().dot(&before) > 0.999);
        assert!(pixel(orbit.camera(), X).x > 600.0);

        // Yaw carries the eye to its own right, upside down or not.
        let mut yawed = orbit;
        yawed.orbit(degrees(1.0), degrees(0.0));
        assert!((yawed.camera().eye() - orbit.camera().eye()).dot(&orbit.camera().right()) > -1e-9);
    }
    assert_near(orbit.camera().eye(), [0.0, 0.0, 12.0], 1e-12);
}

#[test]
fn long_use_gathers_no_drift() {
    let camera = Camera::look_at([1.0_f32, 2.0, 15.0], [1.0, 2.0, 3.0], Vector3::y()).unwrap();
    let mut orbit = Orbit::new(camera).with_up_axis(Vector3::y()).unwrap();
    for _ in 0..20_000 {
        orbit.orbit(Angle::from_degrees(0.7), Angle::from_degrees(1.3));
    }
    let turned = orbit.camera();
    assert_eq!(turned.target(), camera.target());
    assert!(((turned.eye() - turned.target()).norm() - 12.0).abs() < 1e-4);
    assert!(turned.right().y.abs() < 1e-3, "the horizon has tilted");
}

#[test]
fn panning_follows_the_cursor_and_zoom_is_bounded() {
    for is_orthographic in [false, true] {
        let mut orbit = orbit()
            .with_distance_limits(6.0..=30.0)
            .unwrap()
            .with_bounds([-1.0; 3], [1.0; 3])
            .unwrap();
        if is_orthographic {
            *orbit.camera_mut() = orbit.camera().to_orthographic();
        }
        let start = orbit.camera().view_height();
        let moves: [(Move, f64); 4] = [
            (|orbit| orbit.advance(1.0), 11.0),
            (|orbit| orbit.advance(100.0), 6.0),
            (|orbit| orbit.zoom(0.5), 12.0),
            (|orbit| orbit.zoom(1e-9), 30.0),
        ];
        for (step, distance) in moves {
            step(&mut orbit);
            assert_near([orbit.camera().view_height()], [start * distance / 12.0], 1e-12);
            assert!((0.0..1.0).contains(&pixel(orbit.camera(), [1.0; 3]).z));
        }
        orbit.pan([30.0, -40.0], viewport(1000, 1000));
        assert_near(pixel(orbit.camera(), ORIGIN).xy(), [530.0, 460.0], 1e-12);
    }
}

#[test]
fn senseless_moves_are_ignored() {
    let (mut moved, flat) = (orbit(), Camera2d::pixels(viewport(8, 8)));
    let mut moved_flat = flat;
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        moved.orbit(degrees(bad), degrees(1.0));
        moved.pan([bad, 0.0], viewport(8, 8));
        moved.zoom(bad);
        moved.advance(bad);
        moved_flat.pan([0.0, bad]);
        moved_flat.zoom_about([1.0, 1.0], bad);
        moved_flat.zoom_about([bad, 1.0], 2.0);
    }
    assert_eq!((moved, moved_flat), (orbit(), flat));
    assert!(
        orbit().with_distance_limits(2.0..=1.0).is_err()
            && flat.with_zoom_limits(0.0..=1.0).is_err()
    );
}

#[test]
fn the_2d_camera_keeps_the_point_under_the_cursor() {
    let window = viewport(1024, 768).with_offset(10, 20);
    for (camera, down) in
        [(Camera2d::new(window, 2.0).unwrap(), -1.0), (Camera2d::pixels(window), 1.0)]
    {
        let mut camera = camera.with_zoom_limits(0.5..=8.0).unwrap();
        let held = camera.to_world([110.0, 220.0]);
        assert!((camera.to_world([110.0, 221.0]).y - held.y) * down > 0.0);
        camera.zoom_about([110.0, 220.0], 100.0);
        camera.pan([156.0, -8.0]);
        assert_eq!(camera.zoom(), 8.0);
        assert_near(camera.to_pixel(held), [266.0, 212.0], 1e-12);
        let device = camera
            .projection(Convention::WGPU)
            .matrix()
            .transform_point(&[held.x, held.y, 0.0].into());
        assert_near(device, [-0.5, 0.5, 0.5], 1e-12);

        let before = camera;
        camera.resize(viewport(100, 384));
        assert_eq!(
            (camera.center(), camera.view_height() * 2.0),
            (before.center(), before.view_height())
        );
    }
}
