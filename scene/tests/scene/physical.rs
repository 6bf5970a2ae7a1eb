//! Physically based materials with their maps, glass, decals, lights and film, in both renderers.

use graver_scene::geometry::{Aabb, Plane, Sphere};
use graver_scene::projection::{Angle, Placement};
use graver_scene::raster::{Samples, Texture};
use graver_scene::{Color, Light, Map, Material, Object, PhysicalMap, Scene, ToneMapping};

use crate::support::*;

fn wall(z: f32, material: Material) -> Object {
    Object::from(Aabb::new([-1.0, -1.0, z - 0.01], [1.0, 1.0, z]).unwrap()).with_material(material)
}

fn white() -> Material {
    Material::default().with_color(Color::WHITE)
}

fn glass() -> Material {
    white().with_roughness(0.0).with_transmission(1.0)
}

/// The middle of the picture by each renderer.
fn middles(scene: &Scene) -> [[f32; 4]; 2] {
    METHODS.map(|method| light(renderer(method), scene, &front_view(1.0, 5))[12])
}

#[track_caller]
fn assert_middle(scene: &Scene, wanted: [f64; 4], tolerance: f64) {
    for found in middles(scene) {
        (0..4).for_each(|at| assert_near(found[at], wanted[at], tolerance, found));
    }
}

fn with(mut scene: Scene, objects: impl IntoIterator<Item = Object>) -> Scene {
    objects.into_iter().for_each(|object| _ = scene.add(object));
    scene
}

#[test]
fn each_map_multiplies_its_value_by_its_own_channel() {
    use PhysicalMap::*;
    type Setter = fn(Material, f32) -> Material;
    let setters: [(PhysicalMap, f32, Setter); 10] = [
        (Roughness, 0.4, Material::with_roughness),
        (Metallic, 0.8, Material::with_metallic),
        (SpecularWeight, 0.2, Material::with_specular_weight),
        (SpecularTint, 0.4, |it, value| it.with_specular_tint(Color::WHITE.scaled(value))),
        (Clearcoat, 0.2, Material::with_clearcoat),
        (ClearcoatRoughness, 0.4, Material::with_clearcoat_roughness),
        (SheenColor, 0.4, |it, value| it.with_sheen_color(Color::WHITE.scaled(value))),
        (SheenRoughness, 0.2, Material::with_sheen_roughness),
        (Transmission, 0.2, Material::with_transmission),
        (Thickness, 0.4, Material::with_thickness),
    ];
    let base =
        glass().with_roughness(0.5).with_ior(2.0).with_clearcoat(0.5).with_clearcoat_roughness(0.5);
    let base = base.with_sheen_color(Color::WHITE).with_attenuation(Color::WHITE.scaled(0.2), 1.0);
    let lamp = Light::shining_from([1.0, 0.0, 1.0]).unwrap();
    let draw = |material| {
        middles(&with(
            under_even_sky().with_lights([lamp]).with_background(Color::WHITE.scaled(0.3)),
            [wall(0.0, material)],
        ))
    };
    for (kind, value, set) in setters {
        let texel = if matches!(kind, SpecularTint | SheenColor) {
            [102, 102, 102, 255]
        } else {
            [51, 102, 204, 255]
        };
        let map = Map::new(Texture::data(&texel, 1, 1).unwrap().into());
        let [mapped, scaled, whole] = [
            set(base.clone(), 1.0).with_physical_map(kind, map),
            set(base.clone(), value),
            set(base.clone(), 1.0),
        ]
        .map(draw);
        for method in 0..2 {
            assert_near(mapped[method][1], scaled[method][1].into(), 5e-4, kind);
            assert!(
                (whole[method][1] - scaled[method][1]).abs() > 2e-3,
                "{kind:?} changes nothing"
            );
        }
    }
}

#[test]
fn an_occlusion_map_dims_the_sky_and_not_the_lights() {
    let map = Map::new(Texture::data(&[51, 255, 255, 255], 1, 1).unwrap().into());
    let matte = white().with_specular_weight(0.0).with_physical_map(PhysicalMap::Occlusion, map);
    let scene = under_even_sky().with_lights([Light::shining_from([0.0, 0.0, 1.0]).unwrap()]);
    assert_middle(&with(scene, [wall(0.0, matte)]), [1.2, 1.2, 1.2, 1.0], 0.003);
}

#[test]
fn glass_tints_what_is_behind_it_and_keeps_its_reflection() {
    let glowing =
        |rgb| wall(-1.0, Material::default().with_color(Color::linear(rgb)).with_unlit(true));
    let amber = glass().with_color(Color::linear([1.0, 0.5, 0.0]));
    let scene = with(under_even_sky(), [wall(0.0, amber), glowing([0.5; 3])]);
    assert_middle(&scene, [0.04 + 0.96 * 0.5, 0.04 + 0.96 * 0.25, 0.04, 1.0], 0.002);

    // Two units inside, which scale doubles, are twice the distance.
    let deep = glass().with_thickness(1.0).with_attenuation(Color::linear([1.0, 0.5, 0.0]), 1.0);
    let doubled =
        wall(0.0, deep).with_transform(graver_scene::nalgebra::Matrix4::new_scaling(2.0)).unwrap();
    assert_middle(
        &with(under_even_sky(), [doubled, glowing([1.0; 3])]),
        [1.0, 0.04 + 0.96 * 0.25, 0.04, 1.0],
        0.002,
    );

    // On a clear background only the reflection is left, and a highlight makes it opaque.
    let pane = with(under_even_sky(), [wall(0.0, glass().with_roughness(0.2))]);
    assert_middle(&pane, [0.04; 4], 0.002);
    for found in middles(&pane.with_lights([Light::shining_from([0.0, 0.0, 1.0]).unwrap()])) {
        assert!(found[0] > 5.0 && found[3] == 1.0, "{found:?}");
    }
}

#[test]
fn thick_glass_shifts_what_is_behind_it_by_snells_law_and_rough_glass_blurs_it() {
    let row = |method, material: Material| {
        let tilted =
            Object::from(Plane::new([0.0; 3], [1.0, 0.0, 1.0]).unwrap()).with_material(material);
        let left = Object::from(Aabb::new([-9.0, -9.0, -21.0], [0.0, 9.0, -20.0]).unwrap());
        let scene = with(
            blank_scene().with_lights([]).with_ambient(Color::BLACK).with_background(Color::BLACK),
            [tilted, left],
        );
        light(renderer(method), &scene, &front_view(4.0, 128))[64 * 128..][..128]
            .iter()
            .map(|it| it[0])
            .collect::<Vec<_>>()
    };
    let clear = || glass().with_specular_weight(0.0);
    let bend = 45_f64.to_radians() - (45_f64.to_radians().sin() / 1.5).asin();
    for method in METHODS {
        for (material, shift) in [(clear(), 0.0), (clear().with_thickness(1.0), bend.sin())] {
            assert_near(row(method, material).iter().sum(), 64.0 + 32.0 * shift, 0.6, method);
        }
        let between =
            |material| row(method, material).iter().filter(|it| (0.05..0.95).contains(*it)).count();
        assert!(between(clear()) <= 2 && between(clear().with_roughness(0.8)) >= 8);
    }
}

#[test]
fn ink_is_lit_as_paint_on_metal_and_on_glass() {
    let lamp = Light::shining_from([1.0, 0.0, 1.0]).unwrap();
    let draw = |object| middles(&with(under_even_sky().with_lights([lamp]), [object]));
    let paint = draw(wall(0.0, white().with_color(Color::from_srgb8(RED)).with_roughness(0.45)));
    for material in [white().with_metallic(1.0).with_roughness(0.0), glass()] {
        let mut object = wall(0.0, material);
        object.add_decal(texture(8, |_, _| RED), &Placement::default()).unwrap();
        for (found, wanted) in draw(object).concat().into_iter().zip(paint.concat()) {
            assert_near(found, wanted.into(), 0.003, ());
        }
    }
}

#[test]
fn mtls_physical_values_are_drawn_only_under_an_environment() {
    let library = |more: &str| format!("newmtl m\nKd 0.5 0.2 0.1\nKs 0.3 0.3 0.3\nNs 50\n{more}");
    let grey = png(2, |_, _| [102, 102, 102, 255]);
    let object = |more: &str| {
        load(SQUARE, &[("m.mtl", library(more).as_bytes()), ("grey.png", &grey)]).scene.objects()[0]
            .clone()
    };
    let base = Material::default().with_color(Color::linear([0.5, 0.2, 0.1]));
    let lamp = Light::shining_from([0.3, 0.0, 1.0]).unwrap();
    for (more, material) in [
        ("", base.clone().with_roughness((2.0_f32 / 52.0).powf(0.25))),
        ("Pr 0.3\nPm 1\n", base.clone().with_roughness(0.3).with_metallic(1.0)),
        (
            "map_Pr grey.png\nPm 0\nmap_Pm grey.png\n",
            base.clone().with_roughness(0.4).with_metallic(0.4),
        ),
        (
            "Pr 1\nPc 1\nPcr 0.3\n",
            base.clone().with_roughness(1.0).with_clearcoat(1.0).with_clearcoat_roughness(0.3),
        ),
    ] {
        let [found, wanted] = [object(more), wall(0.0, material)]
            .map(|it| middles(&with(under_even_sky().with_lights([lamp]), [it])).concat());
        found
            .iter()
            .zip(wanted)
            .for_each(|(&found, wanted)| assert_near(found, wanted.into(), 0.003, more));
        assert_eq!(
            middles(&with(Scene::default(), [object(more)])),
            middles(&with(Scene::default(), [object("")]))
        );
    }
}

#[test]
fn lights_fade_with_distance_range_and_angle_under_both_models() {
    let point = Light::point([0.0, 0.0, 2.0]).unwrap();
    let aside = 30_f64.to_radians();
    let spot = |angles: [f64; 2]| {
        Light::spot(
            [0.0, 0.0, 2.0],
            [aside.sin(), 0.0, -aside.cos()],
            angles.map(Angle::from_degrees),
        )
    };
    let cosine = |degrees: f64| degrees.to_radians().cos();
    for (lamp, wanted) in [
        (point, 1.0),
        (point.with_falloff(true), 0.25),
        (point.with_falloff(true).with_range(4.0), 0.25 * (1.0 - 1.0 / 16.0)),
        (point.with_range(1.9), 0.0),
        (spot([35.0, 40.0]).unwrap(), 1.0),
        (
            spot([10.0, 40.0]).unwrap(),
            ((cosine(30.0) - cosine(40.0)) / (cosine(10.0) - cosine(40.0))).powi(2),
        ),
        (spot([25.0, 25.0]).unwrap(), 0.0),
    ] {
        for matte in [white().with_specular(Color::BLACK), white().with_specular_weight(0.0)] {
            let scene = Scene::default().with_ambient(Color::BLACK).with_lights([lamp]);
            assert_middle(&with(scene, [wall(0.0, matte)]), [wanted, wanted, wanted, 1.0], 1e-3);
        }
    }
    assert!(spot([40.0, 10.0]).is_err());
}

#[test]
fn the_neutral_curve_gives_the_values_of_its_specification() {
    for (light, stops, wanted) in [
        ([0.54, 0.24, 0.14], 0.0, [0.5, 0.2, 0.1]),
        ([0.27, 0.12, 0.07], 1.0, [0.5, 0.2, 0.1]),
        ([0.02, 0.02, 0.3], 0.0, [0.0025, 0.0025, 0.2825]),
        ([1.0, 0.0, 0.0], 0.0, [0.88, 0.01556, 0.01556]),
        ([1e5, 1e5, 1e5], 0.0, [1.0; 3]),
    ] {
        let scene = with(
            blank_scene(),
            [wall(0.0, white().with_color(Color::linear(light)).with_unlit(true))],
        );
        for method in METHODS {
            let mut renderer =
                renderer(method).with_exposure(stops).with_tone_mapping(ToneMapping::Neutral);
            let picture = renderer.render(&scene, &front_view(4.0, 5)).unwrap();
            assert_pixel(
                &picture,
                [2, 2],
                [srgb(wanted[0]), srgb(wanted[1]), srgb(wanted[2]), 255],
            );
            assert_near(
                self::light(renderer, &scene, &front_view(4.0, 5))[12][0],
                f64::from(light[0] * stops.exp2()),
                1e-5,
                stops,
            );
        }
    }
}

#[test]
fn the_edge_of_a_very_bright_ball_is_as_smooth_as_a_white_ones_on_the_same_background() {
    let background = Color::from_srgb8([10, 20, 30, 255]);
    let ball = |strength| {
        Object::from(Sphere::new([0.0; 3], 1.0).unwrap())
            .with_material(white().with_color(Color::WHITE.scaled(strength)).with_unlit(true))
    };
    for method in METHODS {
        let renderer = renderer(method).with_samples(Samples::Four);
        let plain = renderer.clone().render(
            &with(blank_scene().with_background(background), [ball(1.0)]),
            &front_view(3.0, 32),
        );
        let bright = renderer.with_exposure(3.0).render(
            &with(under_even_sky().with_background(background), [ball(1e4)]),
            &front_view(3.0, 32),
        );
        assert_eq!(share_differing(&plain.unwrap(), &bright.unwrap(), 1), 0.0);
    }
}

#[test]
fn glass_shows_through_glass_however_bright_the_light() {
    let tinted = |z, rgb| wall(z, glass().with_specular_weight(0.0).with_color(Color::linear(rgb)));
    let lamp = wall(-2.0, white().with_color(Color::WHITE.scaled(4096.0)).with_unlit(true));
    let scene =
        with(under_even_sky(), [tinted(-1.0, [1.0, 0.5, 0.5]), tinted(0.0, [1.0, 1.0, 0.5]), lamp]);
    for method in METHODS {
        let found = light(renderer(method).with_exposure(-12.0), &scene, &front_view(1.0, 5))[12];
        (0..4).for_each(|at| assert_near(found[at], [1.0, 0.5, 0.25, 1.0][at], 1e-3, method));
    }
}

#[test]
fn a_dark_background_keeps_its_colour_through_clear_glass() {
    let background = [0x20, 0x24, 0x28, 255];
    let scene = under_even_sky().with_background(Color::from_srgb8(background));
    let scene = with(scene, [wall(0.0, glass().with_specular_weight(0.0))]);
    for method in METHODS {
        let picture = renderer(method).with_exposure(2.0).render(&scene, &front_view(1.0, 5));
        assert_pixel(&picture.unwrap(), [2, 2], background);
    }
}

#[test]
fn a_bright_highlight_on_black_becomes_a_metal_of_its_colour() {
    let gold = Material::default()
        .with_color(Color::BLACK)
        .with_specular(Color::linear([1.0, 0.8, 0.2]))
        .with_shininess(1e4);
    assert_middle(&with(under_even_sky(), [wall(0.0, gold)]), [1.0, 0.8, 0.2, 1.0], 0.005);
}
