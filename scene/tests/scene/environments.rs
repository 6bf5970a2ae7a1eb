//! Environments: where their light comes from, how it is blurred, and their files.

use std::f64::consts::{PI, TAU};

use graver_scene::geometry::{Plane, Sphere};
use graver_scene::nalgebra::Vector3;
use graver_scene::projection::Angle;
use graver_scene::{Axis, Color, Environment, Light, Material, Method, Object, Scene, View};

use crate::support::*;

const SIZE: [u32; 2] = [256, 128];

fn direction(texel: usize) -> Vector3<f64> {
    let (u, v) = (((texel % 256) as f64 + 0.5) / 256.0, ((texel / 256) as f64 + 0.5) / 128.0);
    Vector3::new(
        ((u - 0.5) * TAU).cos() * (v * PI).sin(),
        (v * PI).cos(),
        ((u - 0.5) * TAU).sin() * (v * PI).sin(),
    )
}

fn sky(light: impl Fn(usize) -> [f32; 3]) -> Environment {
    Environment::from_pixels((0..256 * 128).map(light).collect(), SIZE).unwrap()
}

fn looking_from(side: Vector3<f64>) -> View {
    square_view(side.into(), [0.3, 0.5, 0.7], 0.1, 1)
}

/// A white plate that faces the eye.
fn plate(environment: &Environment, normal: Vector3<f64>, material: Material) -> Scene {
    let mut scene = Scene::default().with_environment(environment.clone());
    let plane = Plane::new([0.0; 3], normal.cast::<f32>()).unwrap();
    scene.add(Object::from(plane).with_material(material.with_color(Color::WHITE)));
    scene
}

#[test]
fn a_mirror_and_the_background_show_the_direction_that_the_formula_gives() {
    let compass = sky(|texel| direction(texel).add_scalar(1.0).cast::<f32>().into());
    let turned = compass.clone().with_angle(Angle::from_degrees(90.0)).with_intensity(2.0);
    let way = Vector3::new(0.48, 0.6, -0.64);
    for (environment, up, wanted) in [
        (&compass, Axis::PlusY, [1.48, 1.6, 0.36]),
        (&compass, Axis::PlusZ, [1.48, 0.36, 0.4]),
        // Counter-clockwise about +Y takes +X to −Z.
        (&turned, Axis::PlusY, [3.28, 3.2, 2.96]),
    ] {
        let mirror =
            plate(environment, way, Material::default().with_metallic(1.0).with_roughness(0.0));
        let empty =
            Scene::default().with_environment(environment.clone()).with_visible_environment(true);
        for (method, (scene, eye)) in
            METHODS.into_iter().flat_map(|it| [(it, (&mirror, way)), (it, (&empty, -way))])
        {
            let found = light(renderer(method), scene, &looking_from(eye).with_up(up))[0];
            (0..3).for_each(|at| assert_near(found[at], wanted[at], 0.005, (up, method, found)));
        }
    }
}

/// The suns lie on the equator, on the seam and by a pole.
#[test]
fn a_rough_reflection_is_the_sum_of_the_sky_under_its_lobe() {
    let suns = [
        Vector3::new(0.6, 0.0, 0.8),
        Vector3::new(-0.8, 0.6, 0.0),
        Vector3::new(0.05, 1.0, 0.1).normalize(),
    ];
    let value = |way: Vector3<f64>| {
        0.2 + suns.iter().map(|sun| 50.0 * way.dot(sun).max(0.0).powi(200)).sum::<f64>()
    };
    let environment = sky(|texel| [value(direction(texel)) as f32; 3]);
    let ways = suns
        .iter()
        .flat_map(|sun| [0.0, 0.12, 0.5].map(|it| (sun + Vector3::z() * it).normalize()));
    for (way, alpha) in
        ways.flat_map(|way| [1.0, 0.35, 0.125, 0.0625, 0.03125].map(|it: f64| (way, it)))
    {
        let (mut sum, mut weights) = (0.0, 0.0);
        for toward in (0..256 * 128).map(direction) {
            let half = (toward + way).normalize().dot(&way);
            let lobe =
                (half * half * (alpha * alpha - 1.0) + 1.0).powi(-2) * toward.dot(&way).max(0.0);
            let weight = lobe * (1.0 - toward.y * toward.y).sqrt();
            (sum, weights) = (sum + weight * value(toward), weights + weight);
        }
        // What meets several facets comes from all over, so only a smooth or a matte plate is plain.
        let material = match alpha {
            1.0 => Material::default().with_specular_weight(0.0),
            _ => Material::default().with_metallic(1.0).with_roughness(alpha.sqrt() as f32),
        };
        let found =
            light(renderer(Method::Ray), &plate(&environment, way, material), &looking_from(way))
                [0][0];
        let share = if alpha == 1.0 { 0.01 } else { 0.15 };
        assert_near(found, sum / weights, share * sum / weights, (way, alpha));
    }
}

fn ball_under(environment: Environment, roughness: f32) -> Vec<[f32; 4]> {
    let mut scene = Scene::default().with_environment(environment).with_visible_environment(true);
    let metal = Material::default().with_metallic(1.0).with_roughness(roughness);
    scene.add(Object::from(Sphere::new([0.0; 3], 1.0).unwrap()).with_material(metal));
    light(renderer(Method::Raster), &scene, &front_view(2.2, 96))
}

#[test]
fn texels_that_are_not_light_leave_no_mark() {
    let faults =
        [[f32::NAN, 0.5, 0.5], [f32::INFINITY; 3], [-3.0; 3], [0.5, f32::NEG_INFINITY, 0.5]];
    let is_faulty =
        |texel: usize| texel.is_multiple_of(7) || matches!(texel / 256, 0 | 1 | 64 | 127);
    let spoilt = sky(|texel| if is_faulty(texel) { faults[texel % 4] } else { [0.5; 3] });
    assert!(ball_under(spoilt, 0.0) == ball_under(sky(|_| [0.5; 3]), 0.0));
    let refusal = Environment::from_pixels(vec![[f32::NAN; 3]; 2], [2, 1]).unwrap_err();
    assert!(refusal.to_string().contains("every pixel"));
    assert!(Environment::from_pixels(vec![[1.0; 3]; 3], [2, 1]).is_err());
    assert!(Environment::from_pixels(Vec::new(), [0, 0]).is_err());
}

#[test]
fn a_sun_makes_one_smooth_highlight() {
    let sunny = sky(|texel| if texel == 40 * 256 + 170 { [1e5; 3] } else { [0.3; 3] });
    for roughness in [0.0, 0.15, 0.3, 0.5, 1.0] {
        let pixels = ball_under(sunny.clone(), roughness);
        assert!(pixels.iter().all(|it| it[0] > 0.1 && it[0].is_finite()), "{roughness}");
        let is_peak = |at: &usize| {
            [1, 95, 96, 97]
                .iter()
                .all(|step| pixels[*at][0] > 1.1 * pixels[at - step][0].max(pixels[at + step][0]))
        };
        let peaks = (97..95 * 96 - 1).filter(is_peak).count();
        assert!(peaks <= 1 && pixels.iter().any(|it| it[0] > 2.0), "{roughness}: {peaks}");
    }
}

#[test]
fn it_replaces_the_default_lights_and_the_ambient_light_but_no_others() {
    let (way, dark) = (Vector3::z(), sky(|_| [0.0; 3]));
    let scene =
        plate(&dark, way, Material::default().with_specular_weight(0.0)).with_ambient(Color::WHITE);
    let lamp = Light::shining_from(way).unwrap().with_color(Color::WHITE.scaled(0.25));
    let with_lamp = scene.clone().with_lights(scene.lights().iter().copied().chain([lamp]));
    for (scene, wanted) in [(scene, 0.0), (with_lamp, 0.25)] {
        assert_near(
            light(renderer(Method::Raster), &scene, &looking_from(way))[0][0],
            wanted,
            1e-5,
            (),
        );
    }
}

#[test]
fn a_file_is_read_or_refused_by_its_cause() {
    let hdr = |mark: &str, size: &str| {
        [
            format!("{mark}\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").as_bytes(),
            &[128, 64, 32, 131].repeat(2),
        ]
        .concat()
    };
    let mut files =
        vec![hdr("#?RADIANCE", "-Y 1 +X 2"), hdr("#?RGBE\n# made by hand", "-Y 1 +X 2")];
    let shown = |bytes: &[u8]| {
        Scene::default()
            .with_environment(Environment::decode(bytes).unwrap())
            .with_visible_environment(true)
    };
    if cfg!(feature = "exr") {
        let picture = renderer(Method::Ray).linear_picture(&shown(&files[0]), &front_view(1.0, 3));
        files.push(Vec::new());
        picture.unwrap().write_exr(&mut files[2]).unwrap();
    }
    for file in &files {
        assert_eq!(
            light(renderer(Method::Ray), &shown(file), &front_view(1.0, 1)),
            [[4.0, 2.0, 1.0, 1.0]]
        );
        for length in 0..file.len() {
            assert!(Environment::decode(&file[..length]).is_err(), "{length}");
        }
    }
    for (bytes, cause) in [
        (hdr("#?RADIANCE", "-Y 16384 +X 16384"), "over the limit of 16384x8192"),
        (hdr("#?RADIANCE", "-Y 1 +X 20000"), "over the limit"),
        (hdr("#?RADIANCE", "-Y 0 +X 0"), "cannot be 0x0"),
        (png(2, |_, _| WHITE), ".hdr or an OpenEXR"),
    ] {
        let message = Environment::decode(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[cfg(feature = "exr")]
#[test]
fn an_exr_whose_data_window_is_not_its_picture_is_refused() {
    let (picture, mut file) =
        (draw(Method::Raster, &blank_scene(), &front_view(1.0, 4)), Vec::new());
    picture.write(&mut file, graver_scene::Encoding::Exr).unwrap();
    let name = b"dataWindow\0box2i\0";
    // Past the name, the length and the least corner lies the greatest x.
    let at = file.windows(name.len()).position(|it| it == name).unwrap() + name.len() + 12;
    file[at..at + 4].copy_from_slice(&9_i32.to_le_bytes());
    let message = Environment::decode(&file).unwrap_err().to_string();
    assert!(message.contains("data window"), "{message}");
}
