//! How much light physically based materials reflect, against glTF's formulas summed over a grid of
//! directions.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use graver_scene::geometry::{Plane, Sphere};
use graver_scene::nalgebra::Vector3;
use graver_scene::{Color, Light, Material, Method, Object, Scene};

use crate::support::*;

type Direction = Vector3<f64>;

fn material(grey: f32, metallic: f32, roughness: f32) -> Material {
    Material::default()
        .with_color(Color::linear([grey; 3]))
        .with_metallic(metallic)
        .with_roughness(roughness)
}

fn from_zenith(degrees: f64) -> Direction {
    Direction::new(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos())
}

/// Directions over the plane z = 0, each with its solid angle.
fn hemisphere(rings: u32) -> impl Iterator<Item = (Direction, f64)> {
    let step = FRAC_PI_2 / f64::from(rings);
    (0..rings * rings * 4).map(move |cell| {
        let (down, around) =
            ((f64::from(cell % rings) + 0.5) * step, (f64::from(cell / rings) * step) % TAU);
        (
            Direction::new(down.sin() * around.cos(), down.sin() * around.sin(), down.cos()),
            down.sin() * step * step,
        )
    })
}

/// The specular term of the specification's appendix B, times the cosine.
fn specular(f0: f64, roughness: f64, eye: Direction, light: Direction) -> f64 {
    let (half, alpha) = ((eye + light).normalize(), roughness * roughness);
    let tangent_squared = |it: Direction| it.xy().norm_squared() / (it.z * it.z);
    let distribution = 1.0
        / (PI
            * alpha
            * alpha
            * half.z.powi(4)
            * (1.0 + tangent_squared(half) / (alpha * alpha)).powi(2));
    let lambda = |it| 0.5 * ((1.0 + alpha * alpha * tangent_squared(it)).sqrt() - 1.0);
    let fresnel = f0 + (1.0 - f0) * (1.0 - eye.dot(&half)).powi(5);
    fresnel * distribution / (1.0 + lambda(eye) + lambda(light)) / (4.0 * eye.z)
}

fn albedo(f0: f64, roughness: f64, eye: Direction) -> f64 {
    hemisphere(120).map(|(light, area)| specular(f0, roughness, eye, light) * area).sum()
}

/// What a floor sends towards `eye`.
fn seen(mut scene: Scene, material: Material, eye: Direction) -> f32 {
    scene.add(Object::from(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap()).with_material(material));
    light(renderer(Method::Ray), &scene, &square_view(eye.into(), [0.0, 1.0, 0.0], 0.1, 1))[0][1]
}

fn lit_by(lights: impl IntoIterator<Item = (Direction, f64)>) -> Scene {
    let lamp = |(way, lux): (Direction, f64)| {
        Light::shining_from(way).unwrap().with_color(Color::WHITE.scaled((lux / PI) as f32))
    };
    Scene::default().with_ambient(Color::BLACK).with_lights(lights.into_iter().map(lamp))
}

fn white_materials(roughness: f32) -> [Material; 7] {
    let white = |metallic| material(1.0, metallic, roughness);
    [
        white(0.0),
        white(0.5),
        white(1.0),
        white(0.0).with_ior(2.4).with_specular_weight(0.7),
        white(1.0).with_clearcoat(1.0).with_clearcoat_roughness(roughness),
        white(0.0).with_sheen_color(Color::WHITE).with_sheen_roughness(roughness),
        white(0.3).with_sheen_color(Color::WHITE).with_clearcoat(0.6).with_clearcoat_roughness(0.4),
    ]
}

#[test]
fn a_white_ball_vanishes_under_an_even_sky() {
    for roughness in [0.0, 0.1, 0.3, 0.6, 1.0] {
        let glass = material(1.0, 0.0, roughness).with_transmission(1.0).with_thickness(1.0);
        let phong = Material::default().with_color(Color::WHITE);
        for (index, material) in
            white_materials(roughness).into_iter().chain([glass, phong]).enumerate()
        {
            let mut scene = under_even_sky().with_visible_environment(true);
            scene.add(Object::from(Sphere::new([0.0; 3], 1.0).unwrap()).with_material(material));
            for method in METHODS {
                for value in light(renderer(method), &scene, &front_view(2.1, 21)).concat() {
                    assert_near(value, 1.0, 0.005, (index, roughness, method));
                }
            }
        }
    }
}

/// The sum is of what each light gives, so this checks the lobes against the tables of albedo.
#[test]
fn a_white_surface_returns_all_the_light_of_a_dome_of_lamps() {
    for (roughness, degrees) in [(0.4, 0.0), (0.4, 70.0), (0.7, 45.0), (1.0, 0.0), (1.0, 80.0)] {
        for (index, material) in white_materials(roughness).into_iter().enumerate() {
            let found = seen(lit_by(hemisphere(24)), material, from_zenith(degrees));
            assert_near(found, 1.0, 0.015, (index, roughness, degrees));
        }
    }
}

#[test]
fn reflectance_is_the_integral_of_the_specifications_lobe() {
    for (roughness, degrees) in [(0.25, 0.0), (0.25, 75.0), (0.5, 40.0), (0.8, 60.0), (1.0, 10.0)] {
        let (eye, own) = (from_zenith(degrees), roughness as f32);
        let lost = 1.0 - albedo(1.0, roughness, eye);
        // What is lost off one facet meets more, and each passes on its mean Fresnel factor.
        let total = |f0: f64| {
            let passed = lost * (f0 + (1.0 - f0) / 21.0);
            albedo(f0, roughness, eye) * (0..40).map(|bounce| passed.powi(bounce)).sum::<f64>()
        };
        for (material, wanted) in [
            (material(0.0, 0.0, own), total(0.04)),
            (material(0.0, 0.0, own).with_ior(2.0), total(1.0 / 9.0)),
            (material(0.0, 0.0, own).with_specular_tint(Color::WHITE.scaled(0.5)), total(0.02)),
            (material(0.0, 0.0, own).with_specular_weight(0.0), 0.0),
            (material(0.5, 0.0, own), total(0.04) + 0.5 * (1.0 - total(0.04))),
            (material(0.6, 1.0, own), total(0.6)),
            (
                material(0.0, 0.0, 1.0)
                    .with_specular_weight(0.0)
                    .with_clearcoat(0.5)
                    .with_clearcoat_roughness(own),
                0.5 * total(0.04),
            ),
        ] {
            let what = (roughness, degrees, wanted);
            assert_near(
                seen(under_even_sky(), material, eye),
                wanted,
                0.001 + 0.015 * wanted,
                what,
            );
        }
    }
}

#[test]
fn a_highlight_has_the_specifications_shape() {
    let (eye, roughness) = (from_zenith(30.0), 0.3);
    for degrees in [-60.0, -40.0, -30.0, -24.0, 0.0, 50.0] {
        let lamp = from_zenith(degrees);
        let wanted = specular(0.5, roughness, eye, lamp);
        let found = seen(lit_by([(lamp, 1.0)]), material(0.5, 1.0, roughness as f32), eye);
        assert_near(found, wanted, 0.02 * wanted, degrees);
    }
}
