use graver_scene::geometry::Aabb;
use graver_scene::projection::{Angle, Camera};
use graver_scene::{Axis, Color, ErrorKind, Framing, Method, Picture, Renderer, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

/// The least share of the picture that is clear at any side.
fn border(picture: &Picture) -> f64 {
    let [width, height] = picture.size();
    let covered = (0..width * height)
        .map(|at| (at % width, at / width))
        .filter(|&(x, y)| picture.pixel(x, y).unwrap()[3] > 0);
    let clear = |(x, y): (u32, u32)| {
        (f64::from(x.min(width - 1 - x)) / f64::from(width))
            .min(f64::from(y.min(height - 1 - y)) / f64::from(height))
    };
    covered.map(clear).fold(1.0, f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_box_fills_the_picture_up_to_a_border(
        sides in prop::array::uniform3(0.3_f32..5.0), size in prop::array::uniform2(80_u32..200),
        azimuth in -180.0..180.0, orthographic: bool, z_up: bool,
    ) {
        let mut scene = blank_scene();
        scene.add(Aabb::from_center([7.0, -3.0, 2.0], sides).unwrap());
        let up = if z_up { Axis::PlusZ } else { Axis::PlusY };
        let framing = Framing::default().with_azimuth(Angle::from_degrees(azimuth)).with_orthographic(orthographic).with_up(up);
        let border_of = |view: &View| border(&Renderer::default().render(&scene, view).unwrap());
        prop_assert!((0.04..0.09).contains(&border_of(&framing.view(&scene, size).unwrap())));

        let steady = framing.with_room_to_turn(true).view(&scene, size).unwrap();
        for step in 0..8 {
            prop_assert!(border_of(&steady.clone().turned(up.vector(), Angle::from_degrees(f64::from(step) * 47.0))) > 0.04);
        }
    }
}

#[test]
fn size_and_distance_from_the_origin_change_nothing() {
    let picture = |scale: f64, offset: f64, method| {
        let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.25], [0.5, 1.5, 0.0], [0.75, 0.5, 1.25]];
        let vertices = corners
            .map(|corner| corner.map(|it| (it * scale + offset).to_string()).join(" "))
            .map(|it| format!("v {it}\n"));
        let mut document = load(&(vertices.concat() + "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"), &[]);
        (document.size, document.renderer) =
            ([80, 60], Renderer::default().with_shadows(method == Method::Ray));
        document.render().unwrap()
    };
    for method in METHODS {
        let plain = picture(1.0, 0.0, method);
        for (scale, offset) in [
            (2_f64.powi(20), 0.0),
            (2_f64.powi(-20), 0.0),
            (1e12, 0.0),
            (1e-9, 0.0),
            (0.1, 5_400_000.0),
        ] {
            assert!(
                share_differing(&plain, &picture(scale, offset, method), 2) < 0.002,
                "{method:?} {scale} {offset}"
            );
        }
    }
}

#[test]
fn a_camera_inside_a_model_sees_it_all_round() {
    let mut scene = blank_scene();
    scene.add(Aabb::cube([0.0; 3], 100.0).unwrap());
    let camera = Camera::look_at([49.9, 0.0, 0.0], [60.0, 5.0, 30.0], [0.0, 1.0, 0.0]).unwrap();
    for method in METHODS {
        assert!(
            pixels(&draw(method, &scene, &View::new(camera, [32, 32]).unwrap()))
                .iter()
                .all(|&it| it == WHITE)
        );
    }
}

#[test]
fn the_view_from_a_pole_neither_flips_nor_vanishes() {
    let scene = load("v -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 2 3\n", &[])
        .scene
        .with_background(Color::TRANSPARENT);
    let at = |elevation| {
        let framing = Framing::default()
            .with_position([0.0, 0.0, 6.0])
            .with_elevation(Angle::from_degrees(elevation));
        draw(Method::Raster, &scene, &framing.view(&scene, [64, 64]).unwrap())
    };
    for pole in [90.0, -90.0] {
        assert_eq!(at(pole).pixel(32, 32).unwrap()[3], 255);
        assert!(
            [0.999, 1.001]
                .iter()
                .all(|near| share_differing(&at(pole), &at(pole * near), 4) < 0.005)
        );
    }
}

#[test]
fn nothing_to_draw_and_senseless_sizes_are_errors() {
    for obj in ["", "# a comment\n", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n"] {
        assert_eq!(load(obj, &[]).render().unwrap_err().kind(), ErrorKind::Empty);
    }
    let mut point = load("v 1 2 3\n", &[]);
    assert_ne!(point.render().unwrap().pixel(512, 384), Some(point.scene.background().to_srgb8()));
    for size in [[0, 5], [16_385, 1]] {
        assert_eq!(
            Framing::default().view(&point.scene, size).unwrap_err().kind(),
            ErrorKind::Invalid
        );
    }
    assert!(
        Renderer::default().render_rgba(&point.scene, &front_view(1.0, 4), &mut [0; 63]).is_err()
    );
}
