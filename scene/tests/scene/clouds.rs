//! Point clouds, against the surface that they sample.

use graver_scene::{Document, Format, Importer, Input, Method, Pass};
use nalgebra::Vector3;

use crate::support::*;

/// Points at random on the unit sphere.
fn ball(count: usize) -> Document {
    let mut random = fastrand::Rng::with_seed(7);
    let header = "property float x\nproperty float y\nproperty float z\nend_header";
    let mut text = format!("ply\nformat ascii 1.0\nelement vertex {count}\n{header}\n");
    for _ in 0..count {
        let (z, (sine, cosine)) =
            (2.0 * random.f32() - 1.0, (std::f32::consts::TAU * random.f32()).sin_cos());
        let radius = (1.0 - z * z).sqrt();
        text += &format!("{} {} {z}\n", radius * cosine, radius * sine);
    }
    Importer::default().document(Input::new("ball.ply", Format::Ply, text.as_bytes())).unwrap()
}

#[test]
fn a_cloud_gives_the_depth_and_normals_of_its_surface() {
    let (scene, view) = (ball(6000).scene, front_view(2.5, 250));
    for method in [Method::Raster, Method::Ray] {
        let passes =
            renderer(method).selected_passes(&scene, &view, &[Pass::Depth, Pass::Normal]).unwrap();
        let (mut inside, mut right) = (0, 0);
        for (index, (&depth, &normal)) in passes.depth.iter().zip(&passes.normals).enumerate() {
            let [x, y] = [index % 250, 249 - index / 250].map(|it| (it as f32 - 124.5) / 100.0);
            let radius = x.hypot(y);
            assert!(radius < 1.12 || depth == 0.0);
            if radius < 0.8 {
                let point = Vector3::new(x, y, (1.0 - radius * radius).sqrt());
                inside += 1;
                right += usize::from(
                    (depth - (10.0 - point.z)).abs() < 0.12
                        && point.dot(&Vector3::from(normal)) > 0.95,
                );
            }
        }
        assert!(right as f32 > 0.985 * inside as f32, "{right} of {inside}");
    }
}

#[test]
fn a_size_that_is_asked_for_is_kept() {
    let picture = renderer(Method::Raster)
        .with_point_size(1.0)
        .render(&ball(1500).scene, &front_view(2.5, 250))
        .unwrap();
    let covered = pixels(&picture).iter().filter(|it| **it != pixels(&picture)[0]).count();
    assert!((1400..=1500).contains(&covered), "{covered}");
}
