//! Distorted views, against `projection`'s lens in `f64`.

use graver_scene::geometry::{Aabb, Plane, Sphere};
use graver_scene::nalgebra::{Point2, Vector3};
use graver_scene::projection::{Angle, Camera, Distortion, Intrinsics, Viewport};
use graver_scene::{Framing, Method, Model, Pass, Renderer, View};

use crate::support::*;

const SIZE: [u32; 2] = [96, 72];

/// Barrel, pincushion, rational, one that folds in the picture, and a fisheye past 180°.
fn lenses() -> Vec<(Intrinsics<f64>, Distortion<f64>, View)> {
    let distortions = [
        (70.0, Distortion::from_opencv(&[-0.28, 0.09, 0.004, -0.003, -0.011])),
        (60.0, Distortion::from_opencv(&[0.4, 0.2, -0.01, 0.02])),
        (50.0, Distortion::from_opencv(&[0.9, -0.3, -0.002, 0.001, 0.05, 1.2, -0.1, 0.02])),
        (60.0, Distortion::from_opencv(&[-0.3, 0.0, 0.0, 0.0])),
        (30.0, Distortion::fisheye([-0.04, 0.012, -0.006, 0.0009])),
    ];
    let at_origin =
        Camera::from_extrinsics([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]])
            .unwrap();
    let lens = |(focal, distortion): (f64, Result<_, _>)| {
        let image = Viewport::new(SIZE[0], SIZE[1]).unwrap();
        let lens = Intrinsics::from_opencv([focal, 1.1 * focal], [50.25, 33.5], image).unwrap();
        let view = View::new(at_origin.with_intrinsics(&lens).unwrap(), SIZE).unwrap();
        (lens, distortion.unwrap(), view.with_distortion(distortion.unwrap()).unwrap())
    };
    distortions.into_iter().map(lens).collect()
}

fn pixel_of(index: usize) -> Point2<f64> {
    Point2::new((index % SIZE[0] as usize) as f64, (index / SIZE[0] as usize) as f64)
}

#[test]
fn depth_lies_on_the_ray_that_the_lens_gives() {
    let mut scene = blank_scene();
    let center = Vector3::new(0.5, -0.3, 0.2);
    scene.add(Sphere::new([0.5, -0.3, 0.2], 3.0).unwrap());
    for (lens, distortion, view) in lenses() {
        let passes = Renderer::default().passes(&scene, &view).unwrap();
        let picture = draw(Method::Raster, &scene, &view);
        for (index, &depth) in passes.depth.iter().enumerate() {
            assert_eq!(pixels(&picture)[index][3] == 255, depth > 0.0);
            let Some(ray) = distortion.unproject(&lens, pixel_of(index)) else {
                assert!(
                    depth == 0.0
                        || distortion
                            .unproject(
                                &lens,
                                pixel_of(index).lerp(&lens.principal_point().into(), 1e-3)
                            )
                            .is_some()
                );
                continue;
            };
            // At the very rim, a pixel spans a wide angle.
            let rim = ray.xy().norm().atan() / distortion.max_angle().radians();
            let off = ((ray * f64::from(depth) - center).norm() - 3.0).abs();
            assert!(rim > 0.95 || off < 2e-5, "{distortion:?}: pixel {index} is {off} off");
        }
    }
}

#[test]
fn objects_outside_the_pinholes_picture_still_show() {
    let mut scene = blank_scene();
    let centers = Vec::from_iter(
        (-8..=8).flat_map(|x| (-3..=3).map(move |y| [x as f32 * 1.5, y as f32 * 1.5, 5.0])),
    );
    centers.iter().for_each(|&center| _ = scene.add(Sphere::new(center, 0.6).unwrap()));
    for (lens, distortion, view) in lenses() {
        let mask = Renderer::default().passes(&scene, &view).unwrap().mask;
        for (index, &number) in mask.iter().enumerate() {
            let Some(ray) = distortion.unproject(&lens, pixel_of(index)) else { continue };
            let gaps =
                centers.iter().map(|&it| Vector3::from(it).cast().cross(&ray.normalize()).norm());
            let nearest = gaps.fold(f64::MAX, f64::min);
            assert!(
                (nearest - 0.6).abs() < 0.01 || (nearest < 0.6) == (number > 0),
                "{distortion:?}: pixel {index}"
            );
        }
    }
}

#[test]
fn a_line_bends_and_a_wall_hides_it() {
    let ends = [Vector3::new(-4.0, 1.7, 5.0), Vector3::new(4.0, 1.7, 5.0)];
    let mut scene = blank_scene();
    scene.add(
        Model::builder(ends.map(|it| it.cast().into()).into())
            .with_lines([[0, 1]], None)
            .build()
            .unwrap(),
    );
    scene.add(Aabb::new([-0.5, 0.0, 3.0], [0.5, 2.0, 3.1]).unwrap());
    for (lens, distortion, view) in lenses() {
        let (passes, picture) =
            (Renderer::default().passes(&scene, &view).unwrap(), draw(Method::Ray, &scene, &view));
        let curve = (0..=400).filter_map(|step| {
            distortion.project(&lens, ends[0].lerp(&ends[1], f64::from(step) / 400.0))
        });
        let curve = Vec::from_iter(curve);
        let on_line =
            Vec::from_iter((0..passes.mask.len()).filter(|&index| passes.mask[index] == 1));
        assert!(on_line.len() > 25, "{distortion:?}");
        for index in on_line {
            // A lens that magnifies its edges widens the line there.
            assert!(curve.iter().any(|it| (it - pixel_of(index)).norm() < 2.5), "{distortion:?}");
            assert!(distortion.unproject(&lens, pixel_of(index)).unwrap().x.abs() > 0.15);
        }
        // Colour hides the line by the pinhole's pixels, so the wall's two edges may differ.
        let differs = |(pixel, number): &(&[u8; 4], &u32)| (pixel[3] > 0) != (**number > 0);
        assert!(
            pixels(&picture).iter().zip(&passes.mask).filter(differs).count() <= 4,
            "{distortion:?}"
        );
    }
}

#[test]
fn camera_normals_are_in_opencvs_frame() {
    let mut scene = blank_scene();
    scene.add(Plane::new([0.0; 3], [0.0, 1.0, 0.0]).unwrap());
    // Seen from 30° above, a floor's normal points up the picture and back at the eye.
    let view = View::new(
        Camera::look_at([3.0_f64.sqrt(), 1.0, 0.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap(),
        [5, 5],
    )
    .unwrap();
    for method in METHODS {
        let passes =
            renderer(method).selected_passes(&scene, &view, &[Pass::CameraNormal]).unwrap();
        for (found, wanted) in
            passes.camera_normals[12].into_iter().zip([0.0, -0.75_f64.sqrt(), -0.5])
        {
            assert_near(found, wanted, 1e-5, method);
        }
    }
}

#[test]
fn a_magnifying_lens_still_frames_the_scene() {
    let mut scene = blank_scene();
    scene.add(Aabb::cube([0.0; 3], 2.0).unwrap());
    let pincushion = Distortion::from_opencv(&[0.8, 0.0, 0.0, 0.0]).unwrap();
    let framing =
        Framing::default().with_view_angle(Angle::from_degrees(90.0)).with_distortion(pincushion);
    let picture = draw(Method::Ray, &scene, &framing.view(&scene, [40, 40]).unwrap());
    let is_clear = |at| {
        [[at, 0], [at, 39], [0, at], [39, at]]
            .iter()
            .all(|&[x, y]| picture.pixel(x, y).unwrap()[3] == 0)
    };
    assert!((0..40).all(is_clear) && picture.pixel(20, 20) == Some(WHITE));
    assert!(framing.with_orthographic(true).view(&scene, [40, 40]).is_err());
}
