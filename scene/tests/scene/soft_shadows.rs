//! Occlusion and the ground, against the share of the sky that a ball hides.

use graver_scene::geometry::{Aabb, Plane, Sphere};
use graver_scene::projection::Camera;
use graver_scene::{
    Axis, Color, Document, Environment, Material, Method, Object, Renderer, Scene, View,
};

use crate::support::*;

const SIDE: usize = 192;

fn matte() -> Material {
    Material::default().with_color(Color::WHITE).with_specular(Color::BLACK)
}

/// A unit ball, with its centre at a height of 2 over a floor. A far speck lengthens the rays.
fn ball_over(floor: Material, mut scene: Scene) -> Scene {
    scene.add(Object::from(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap()).with_material(floor));
    scene.add(Sphere::new([0.0, 0.0, 2.0], 1.0).unwrap());
    scene.add(Sphere::new([90.0, 0.0, 2.0], 0.01).unwrap());
    scene
}

/// The floor from −4 to 4, from beneath the ball.
fn floor_light(method: Method, scene: &Scene) -> Vec<[f32; 4]> {
    let view = square_view([0.0, 0.0, 0.5], [0.0, 1.0, 0.0], 8.0, SIDE as u32)
        .with_depth_range(0.1..1.0)
        .unwrap();
    light(renderer(method).with_soft_shadows(true), scene, &view.with_up(Axis::PlusZ))
}

fn place(pixel: usize) -> [f64; 2] {
    [pixel % SIDE, pixel / SIDE].map(|at| ((at as f64 + 0.5) / SIDE as f64 - 0.5) * 8.0)
}

#[test]
fn a_ball_hides_its_form_factor_of_an_even_sky_with_no_pattern() {
    let ambient = || {
        Scene::default()
            .with_lights([])
            .with_ambient(Color::WHITE)
            .with_background(Color::TRANSPARENT)
    };
    for (scene, opacity) in [
        (ball_over(matte(), ambient()), 1.0),
        (ball_over(matte().with_color(Color::WHITE.with_alpha(0.25)), ambient()), 0.25),
        (ball_over(matte().with_specular_weight(0.0), under_even_sky()), 1.0),
    ] {
        for method in METHODS {
            let found = floor_light(method, &scene);
            let error = |pixel: usize| {
                let [x, y] = place(pixel);
                f64::from(found[pixel][0]) / opacity - (1.0 - 2.0 / (x * x + y * y + 4.0).powf(1.5))
            };
            for pixel in SIDE..SIDE * SIDE {
                assert!(error(pixel).abs() < 0.02, "{} at {:?}", error(pixel), place(pixel));
                let step = (error(pixel) - error(pixel - SIDE)).abs();
                // That is about half of one sRGB code.
                assert!(step < 0.004, "a step of {step} at {:?}", place(pixel));
            }
        }
    }
}

#[test]
fn an_environments_shadow_falls_away_from_its_sun() {
    // The sun is at +X, and 45° high.
    let is_sun = |texel: usize| (31..33).contains(&(texel % 64)) && (7..9).contains(&(texel / 64));
    let sunny = Environment::from_pixels(
        (0..64 * 32).map(|it| [if is_sun(it) { 200.0 } else { 0.01 }; 3]).collect(),
        [64, 32],
    );
    let scene = ball_over(matte(), Scene::default().with_environment(sunny.unwrap()));
    for method in METHODS {
        let found = floor_light(method, &scene);
        let [shaded, beside, lit] = [48, 12, 144].map(|x| found[96 * SIDE + x][0]);
        assert!(
            shaded < 0.05 * lit && shaded < beside && beside < 0.95 * lit,
            "{shaded} {beside} {lit}"
        );
    }
}

#[test]
fn a_convex_shape_does_not_shade_itself() {
    let faceted = graver_scene::Model::from_mesh(
        Sphere::new([0.0; 3], 1.0).unwrap().tessellate(12, 6).unwrap().mesh,
    )
    .unwrap();
    for object in [
        Object::from(faceted),
        Sphere::new([0.0; 3], 1.0).unwrap().into(),
        Aabb::cube([0.0; 3], 1.2).unwrap().into(),
    ] {
        let mut document = Document::from(under_even_sky());
        document.scene.add(object);
        document.size = [90, 70];
        for method in METHODS {
            let [plain, shaded] = [false, true].map(|it| {
                renderer(method)
                    .with_soft_shadows(it)
                    .render(&document.scene, &document.view().unwrap())
                    .unwrap()
            });
            assert_eq!(share_differing(&plain, &shaded, 1), 0.0, "{method:?}");
        }
    }
}

fn standing_box(mut scene: Scene) -> Scene {
    scene.add(Aabb::new([-1.0, 5.0, -1.0], [1.0, 7.0, 1.0]).unwrap());
    scene
}

fn view_from(eye: [f64; 3]) -> View {
    View::new(Camera::look_at(eye, [0.0, 5.0, 0.0], [0.0, 1.0, 0.0]).unwrap(), [90, 60]).unwrap()
}

#[test]
fn the_ground_is_black_with_alpha_and_darkens_any_page_alike() {
    let view = view_from([6.0, 10.0, 9.0]);
    for (scene, method) in [
        (standing_box(under_even_sky()), Method::Raster),
        (standing_box(Scene::default()), Method::Ray),
    ] {
        let draw = |background, ground| {
            renderer(method)
                .with_ground(ground)
                .render(&scene.clone().with_background(background), &view)
                .unwrap()
        };
        let [bare, clear, white] = [
            draw(Color::TRANSPARENT, false),
            draw(Color::TRANSPARENT, true),
            draw(Color::WHITE, true),
        ];
        let mut shaded = 0;
        for (index, ((bare, clear), white)) in
            pixels(&bare).iter().zip(pixels(&clear)).zip(pixels(&white)).enumerate()
        {
            if bare[3] == 255 {
                assert_eq!((bare, bare), (clear, white));
                continue;
            }
            assert!(
                clear[..3] == [0; 3] && white[0].abs_diff(255 - clear[3]) <= 3,
                "{clear:?} {white:?}"
            );
            let is_on_border = matches!(index % 90, 0 | 89) || matches!(index / 90, 0 | 59);
            assert!(!is_on_border || clear[3] == 0);
            shaded += usize::from(clear[3] > 10);
        }
        assert!((50..1500).contains(&shaded), "{shaded}");
    }
}

#[test]
fn the_ground_does_not_show_from_below_or_in_the_passes() {
    let scene = standing_box(under_even_sky());
    let [mut plain, mut grounded] = [false, true].map(|it| Renderer::default().with_ground(it));
    let (below, above) = (view_from([6.0, 2.0, 9.0]), view_from([6.0, 10.0, 9.0]));
    assert!(plain.render(&scene, &below).unwrap() == grounded.render(&scene, &below).unwrap());
    assert!(plain.passes(&scene, &above).unwrap() == grounded.passes(&scene, &above).unwrap());
    let upside_down = below.with_up(Axis::MinusY);
    assert!(
        plain.render(&scene, &upside_down).unwrap()
            != grounded.render(&scene, &upside_down).unwrap()
    );
}
