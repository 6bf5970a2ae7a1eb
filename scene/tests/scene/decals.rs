use std::fmt::Write;

use graver_scene::geometry::{Aabb, Face, Sphere};
use graver_scene::nalgebra::{Matrix4, Vector3};
use graver_scene::projection::{Angle, Placement, Wrap};
use graver_scene::raster::Samples;
use graver_scene::{Framing, Model, Object, Picture, Scene};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn with_red(mut object: Object, placement: &Placement<f64>) -> Scene {
    object.add_decal(texture(8, |_, _| RED), placement).unwrap();
    let mut scene = blank_scene();
    scene.add(object);
    scene
}

fn cube(side: f32) -> Object {
    Aabb::cube([0.0; 3], side).unwrap().into()
}

fn model(obj: &str) -> Object {
    load(obj, &[]).scene.objects()[0].clone()
}

/// How much of each pixel red ink on white covers.
fn ink(picture: &Picture) -> impl Iterator<Item = f64> {
    let linear = |byte: u8| f64::from(graver_scene::Color::from_srgb8([byte; 4]).to_linear()[0]);
    pixels(picture)
        .iter()
        .map(move |pixel| if pixel[3] == 0 { 0.0 } else { 1.0 - linear(pixel[1]) })
}

#[test]
fn artwork_reads_upright_from_outside_every_face() {
    let faces = [
        ([0.0, 0.0, 1.0], [0.0, 1.0, 0.0]),
        ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        ([0.0, 1.0, 0.0], [0.0, 0.0, -1.0]),
        ([0.0, 0.0, -1.0], [0.0, 1.0, 0.0]),
        ([-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
    ];
    for ((from, up), wrap) in
        faces.into_iter().flat_map(|face| [(face, Wrap::Flat), (face, Wrap::Sphere)])
    {
        // A side of 91 defeats the matching of rounded hit points to texels.
        let (mut object, mut scene) = (cube(91.0), blank_scene());
        object
            .add_decal(
                texture(64, quadrant),
                &Placement::default().with_from(from).with_width(60.0).with_wrap(wrap),
            )
            .unwrap();
        scene.add(object);
        for method in METHODS {
            let picture =
                draw(method, &scene, &square_view(from.map(|it| it * 200.0), up, 91.0, 40));
            for (pixel, wanted) in [
                ([14, 14], RED),
                ([26, 14], GREEN),
                ([14, 26], BLUE),
                ([26, 26], BLACK),
                ([1, 1], WHITE),
            ] {
                assert_pixel(&picture, pixel, wanted);
            }
        }
    }
}

#[test]
fn oversized_artwork_fills_its_face_and_leaks_to_no_other() {
    let as_mesh = Model::from_mesh(Aabb::cube([0.0; 3], 91.0).unwrap().tessellate().mesh).unwrap();
    for object in [cube(91.0), as_mesh.into()] {
        let scene = with_red(object, &Placement::default().with_width(200.0));
        for (method, azimuth) in
            METHODS.into_iter().flat_map(|method| [(method, 0.0), (method, 170.0)])
        {
            let view = Framing::default()
                .with_azimuth(Angle::from_degrees(azimuth))
                .view(&scene, [96, 96])
                .unwrap();
            let (picture, passes) =
                (draw(method, &scene, &view), renderer(method).passes(&scene, &view).unwrap());
            for (index, pixel) in
                pixels(&picture).iter().enumerate().filter(|(index, _)| passes.mask[*index] != 0)
            {
                let is_front =
                    Vector3::from(passes.normals[index]).dot(&Face::Front.normal()) > 0.9;
                assert_eq!(*pixel, if is_front { RED } else { WHITE }, "{method:?}, pixel {index}");
            }
        }
    }
}

#[test]
fn artwork_on_a_sphere_has_no_holes_and_no_far_side() {
    let sphere = Sphere::new([0.0; 3], 1.0).unwrap();
    let as_mesh = Model::from_mesh(sphere.tessellate(24, 12).unwrap().mesh).unwrap();
    for object in [Object::from(sphere), as_mesh.into()] {
        let scene = with_red(object, &Placement::default().with_width(1.3));
        for method in METHODS {
            assert!(
                pixels(&draw(method, &scene, &front_view(1.28, 128)))
                    .iter()
                    .all(|&pixel| pixel == RED)
            );
            let behind =
                draw(method, &scene, &square_view([0.0, 0.0, -9.0], [0.0, 1.0, 0.0], 2.0, 64));
            assert_eq!(ink(&behind).sum::<f64>(), 0.0);
        }
    }
}

#[test]
fn the_back_of_a_sheet_stays_bare() {
    let scene = with_red(
        model("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 4 3 2 1\n"),
        &Placement::default(),
    );
    for method in METHODS {
        assert_pixel(&draw(method, &scene, &front_view(2.0, 9)), [4, 4], RED);
        assert_pixel(
            &draw(method, &scene, &square_view([0.0, 0.0, -9.0], [0.0, 1.0, 0.0], 2.0, 9)),
            [4, 4],
            WHITE,
        );
    }
}

#[test]
fn what_the_projector_cannot_see_stays_bare() {
    let wall = "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\n";
    let shield = "v -2 -2 3\nv 0 -2 3\nv 0 2 3\nv -2 2 3\nf 5 6 7 8\n";
    let scene = with_red(model(&format!("{wall}{shield}")), &Placement::default().with_width(3.0));
    for method in METHODS {
        // The eye is between the shield and the wall.
        let picture =
            draw(method, &scene, &square_view([0.0, 0.0, 1.0], [0.0, 1.0, 0.0], 4.0, 100));
        assert_pixel(&picture, [49, 50], WHITE);
        assert_pixel(&picture, [50, 50], RED);
    }
}

#[test]
fn a_wrap_measures_its_width_along_the_surface() {
    let mut tube = String::new();
    for step in 0..180 {
        let (sin, cos) = f64::from(2 * step).to_radians().sin_cos();
        let (here, next) = (2 * step + 1, (2 * step + 2) % 360 + 1);
        writeln!(
            tube,
            "v {sin} -2 {cos}\nv {sin} 2 {cos}\nf {here} {next} {} {}",
            next + 1,
            here + 1
        )
        .unwrap();
    }
    let scene =
        with_red(model(&tube), &Placement::default().with_wrap(Wrap::Cylinder).with_width(2.0));
    for method in METHODS {
        let area = ink(&draw(method, &scene, &front_view(4.0, 200))).sum::<f64>() / 2500.0;
        assert!((area / (2.0 * 2.0 * 1_f64.sin()) - 1.0).abs() < 0.005, "{area}");
    }
}

#[test]
fn a_decal_moves_with_its_object_and_a_miss_is_told() {
    let mut object = cube(2.0);
    let red = texture(8, |_, _| RED);
    let at = |x: f64| Placement::default().with_width(1.0).with_at([x, 0.0, 0.0]);
    assert_eq!(object.add_decal(red.clone(), &at(5.0)).unwrap(), 0.0);
    assert!((object.clone().add_decal(red.clone(), &at(1.0)).unwrap() - 0.5).abs() < 0.03);
    object.add_decal(red, &at(0.0)).unwrap();
    let quarter_turn = Matrix4::from_axis_angle(&Vector3::y_axis(), std::f64::consts::FRAC_PI_2);
    let mut scene = blank_scene();
    scene.add(
        object
            .with_transform(quarter_turn.append_translation(&Vector3::new(0.0, 2.0, 0.0)))
            .unwrap(),
    );
    for method in METHODS {
        assert_pixel(
            &draw(method, &scene, &square_view([9.0, 0.0, 0.0], [0.0, 1.0, 0.0], 9.0, 9)),
            [4, 2],
            RED,
        );
    }
}

#[test]
fn fine_artwork_is_filtered_to_its_mean() {
    let (mut object, mut scene) = (cube(2.0), blank_scene());
    let checks = texture(512, |x, y| if (x + y) % 2 == 0 { BLACK } else { WHITE });
    object.add_decal(checks, &Placement::default().with_width(2.0)).unwrap();
    scene.add(object);
    for method in METHODS {
        let picture = draw(method, &scene, &front_view(1.9, 37));
        assert!(pixels(&picture).iter().all(|&pixel| difference(pixel, grey(0.5)) <= 2));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_flat_decal_lands_where_the_mathematics_puts_it(x in -0.4..0.4, y in -0.4..0.4, width in 0.3..0.8, turn in 0.0..360.0) {
        let placement = Placement::default().with_at([x, y, 0.0]).with_width(width).with_rotation(Angle::from_degrees(turn));
        let scene = with_red(cube(2.0), &placement);
        for method in METHODS {
            let picture = renderer(method).with_samples(Samples::Four).render(&scene, &front_view(2.0, 100)).unwrap();
            let centers = (0..10_000).map(|index| Vector3::new(f64::from(index % 100) + 0.5, f64::from(index / 100) + 0.5, 1.0));
            let moments: Vector3<f64> = centers.zip(ink(&picture)).map(|(center, ink)| center * ink).sum();
            prop_assert!((moments.x / moments.z - 50.0 * (1.0 + x)).abs() < 0.1);
            prop_assert!((moments.y / moments.z - 50.0 * (1.0 - y)).abs() < 0.1);
            prop_assert!((moments.z.sqrt() - 50.0 * width).abs() < 0.25);
        }
    }
}

#[test]
fn a_framing_faces_a_decal_unless_its_eye_was_placed_or_turned() {
    let quarter_turn = Matrix4::new_rotation(Vector3::y() * std::f64::consts::FRAC_PI_2);
    let turned = cube(2.0).with_transform(quarter_turn).unwrap();
    let scene = with_red(turned, &Placement::default().with_from([0.0, 0.0, -1.0]));
    let forward = |framing: &Framing| framing.view(&scene, [80, 60]).unwrap().camera().forward();
    let facing = |framing: &Framing| forward(&framing.clone().facing_decal(&scene.objects()[0]));
    assert!((facing(&Framing::default()) - Vector3::x()).norm() < 1e-6);
    let plain = Framing::default;
    for framing in
        [plain().with_position([3.0, 4.0, 5.0]), plain().with_azimuth(Angle::from_degrees(9.0))]
    {
        assert_eq!(facing(&framing), forward(&framing));
    }
}
