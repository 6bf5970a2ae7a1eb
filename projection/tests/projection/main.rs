//! Tests of `graver-projection`, through its public API.

mod camera;
mod cases;
mod control;
mod distortion;
mod framing;
mod games;
mod neighbours;
mod peers;
mod placement;
mod projector;
mod volumes;

use graver_projection::nalgebra::Point3;
use graver_projection::{Angle, Camera, Convention, Viewport};
use proptest::test_runner::{Config, RngSeed};

const X: [f64; 3] = [1.0, 0.0, 0.0];
const Y: [f64; 3] = [0.0, 1.0, 0.0];
const Z: [f64; 3] = [0.0, 0.0, 1.0];
const ORIGIN: [f64; 3] = [0.0; 3];

fn seeded() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    }
}

fn degrees(degrees: f64) -> Angle<f64> {
    Angle::from_degrees(degrees)
}

fn viewport(width: u32, height: u32) -> Viewport {
    Viewport::new(width, height).unwrap()
}

/// Where a camera shows a point in a picture of 1000×1000.
fn pixel(camera: &Camera<f64>, point: impl Into<Point3<f64>>) -> Point3<f64> {
    camera.screen(viewport(1000, 1000), Convention::WGPU).project(point).unwrap()
}

#[track_caller]
fn assert_near<const N: usize>(found: impl Into<[f64; N]>, expected: [f64; N], tolerance: f64) {
    let found = found.into();
    let is_near =
        (0..N).all(|i| (found[i] - expected[i]).abs() <= tolerance * expected[i].abs().max(1.0));
    assert!(is_near, "found {found:?}, expected {expected:?}");
}
