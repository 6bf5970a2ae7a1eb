use graver_scene::geometry::{Aabb, Plane, Sphere};
use graver_scene::nalgebra::{Matrix4, Vector3};
use graver_scene::projection::{Angle, Camera};
use graver_scene::{Color, Light, Material, Method, Object, Scene, View};

use crate::support::*;

fn matte(value: f32) -> Material {
    Material::default().with_color(Color::linear([value; 3])).with_specular(Color::BLACK)
}

fn dark_room(light: Light) -> Scene {
    Scene::default().with_lights([light]).with_ambient(Color::BLACK).with_background(Color::BLACK)
}

/// The colour at P = N = (0, 0, 1), seen from (0, 0, 10).
fn assert_front_of_cube(mut scene: Scene, material: Material, wanted: [u8; 4]) {
    scene.add(Object::from(Aabb::cube([0.0; 3], 2.0).unwrap()).with_material(material));
    let view =
        View::new(Camera::look_at([0.0, 0.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap(), [9, 9])
            .unwrap();
    for method in METHODS {
        assert_eq!(draw(method, &scene, &view).pixel(4, 4), Some(wanted), "{method:?}");
    }
}

#[test]
fn the_highlight_is_measured_towards_the_eye() {
    let glossy = matte(0.0).with_specular(Color::WHITE).with_shininess(30.0);
    assert_front_of_cube(dark_room(Light::point([0.0, 2.0, 12.0]).unwrap()), glossy, grey(0.614));
}

#[test]
fn ambient_and_diffuse_add_in_linear_light() {
    let lit =
        dark_room(Light::point([0.0, 2.0, 12.0]).unwrap()).with_ambient(Color::linear([0.5; 3]));
    assert_front_of_cube(lit.clone(), matte(0.4), grey(0.4 * (0.5 + 11.0 / 125_f64.sqrt())));
    assert_front_of_cube(lit.with_lights([]), matte(1.0), [188, 188, 188, 255]);
}

#[test]
fn a_light_behind_the_surface_makes_no_highlight() {
    let mut scene = dark_room(Light::shining_from([0.0, -0.02, -1.0]).unwrap());
    let glossy = matte(0.0).with_specular(Color::WHITE).with_shininess(1.0);
    scene.add(Object::from(Plane::new([0.0; 3], [0.0, 1.0, 0.0]).unwrap()).with_material(glossy));
    let view =
        View::new(Camera::look_at([0.0, 1.0, 10.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap(), [9, 9])
            .unwrap();
    for method in METHODS {
        assert_pixel(&draw(method, &scene, &view), [4, 4], BLACK);
        let above = scene.clone().with_lights([Light::shining_from([0.0, 0.1, -1.0]).unwrap()]);
        assert_pixel(&draw(method, &above, &view), [4, 4], WHITE);
    }
}

#[test]
fn normals_go_through_the_inverse_transpose_even_when_mirrored() {
    for stretch in [3.0, -3.0] {
        let mut scene = dark_room(Light::shining_from([0.0, 0.0, 1.0]).unwrap());
        let transform = Matrix4::new_nonuniform_scaling(&Vector3::new(stretch, 1.0, 1.0));
        let ball = Object::from(Sphere::new([0.0; 3], 1.0).unwrap()).with_material(matte(1.0));
        scene.add(ball.with_transform(transform).unwrap());
        // The gradient of x²/9 + y² + z² at x = 2.5.
        let z = (1.0 - 2.5 * 2.5 / 9.0_f64).sqrt();
        for method in METHODS {
            let picture = draw(method, &scene, &front_view(10.1, 101));
            assert_pixel(&picture, [75, 50], grey(z / z.hypot(2.5 / 9.0)));
        }
    }
}

#[test]
fn both_sides_are_lit_whatever_the_winding_and_the_normals() {
    let corners = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nvn 0 0 1\nvn 0 0 -1\nvn 0 0 0\n";
    for face in
        ["1 2 3", "3 2 1", "1//1 2//1 3//1", "3//1 2//1 1//1", "1//2 2//2 3//2", "1//3 2//1 3"]
    {
        let scene =
            load(&format!("{corners}f {face}\n"), &[]).scene.with_default_material(matte(0.5));
        let scene = scene
            .with_lights([Light::shining_from([0.0, 0.0, 1.0]).unwrap()])
            .with_ambient(Color::BLACK);
        for method in METHODS {
            assert_pixel(&draw(method, &scene, &front_view(2.0, 9)), [4, 4], grey(0.5));
        }
    }
}

#[test]
fn turning_the_scene_leaves_the_light_where_it_is() {
    let mut scene = dark_room(Light::shining_from([0.0, 0.0, 1.0]).unwrap());
    scene.add(Object::from(Aabb::cube([0.0; 3], 2.0).unwrap()).with_material(matte(1.0)));
    let turned = front_view(1.0, 9).turned([0.0, 1.0, 0.0], Angle::from_degrees(90.0));
    let orbited = square_view([-10.0, 0.0, 0.0], [0.0, 1.0, 0.0], 1.0, 9);
    assert_pixel(&draw(Method::Raster, &scene, &turned), [4, 4], WHITE);
    assert_pixel(&draw(Method::Raster, &scene, &orbited), [4, 4], BLACK);
}

/// A floor seen from above, with `count` balls of radius 1 in a row, 2 above it.
fn balls_over_floor(count: u8, ball: &Material) -> (Scene, View) {
    let mut scene = dark_room(Light::shining_from([-1.0, 0.0, 1.0]).unwrap())
        .with_ambient(Color::linear([0.1; 3]));
    scene.add(
        Object::from(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap()).with_material(matte(1.0)),
    );
    for index in 0..count {
        let sphere = Sphere::new([-2.0, 10.0 * f32::from(index), 2.0], 1.0).unwrap();
        scene.add(Object::from(sphere).with_material(ball.clone()));
    }
    (scene, front_view(10.1, 101))
}

#[test]
fn a_shadow_is_the_ellipse_that_geometry_gives() {
    for count in [1, 40] {
        let (scene, view) = balls_over_floor(count, &matte(1.0));
        let picture = renderer(Method::Ray).with_shadows(true).render(&scene, &view).unwrap();
        let (shadow, light) = (grey(0.1), grey(0.1 + 0.5_f64.sqrt()));
        for (pixel, wanted) in
            [([64, 50], shadow), ([65, 50], light), ([50, 41], shadow), ([50, 39], light)]
        {
            assert_pixel(&picture, pixel, wanted);
        }
    }
}

#[test]
fn glass_casts_no_shadow() {
    let (scene, view) =
        balls_over_floor(1, &Material::default().with_color(Color::WHITE.with_alpha(0.3)));
    let picture = renderer(Method::Ray).with_shadows(true).render(&scene, &view).unwrap();
    assert_pixel(&picture, [50, 50], grey(0.1 + 0.5_f64.sqrt()));
}

#[test]
fn occlusion_halves_the_ambient_light_at_the_foot_of_a_wall() {
    let mut scene = Scene::default()
        .with_lights([])
        .with_ambient(Color::WHITE)
        .with_default_material(matte(1.0));
    scene.add(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap());
    scene.add(Aabb::new([-8.0, -8.0, 0.0], [0.0, 8.0, 8.0]).unwrap());
    let picture =
        renderer(Method::Ray).with_occlusion(true).render(&scene, &front_view(0.1, 16)).unwrap();
    let mean = (0..16).map(|y| f64::from(picture.pixel(9, y).unwrap()[0])).sum::<f64>() / 16.0;
    assert!((mean - f64::from(srgb(0.5))).abs() < 5.0, "{mean}");
    assert_pixel(&picture, [3, 8], WHITE);
}
