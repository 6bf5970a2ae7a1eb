use graver_scene::raster::{Samples, Sprite};
use graver_scene::{Color, Light, Method, Picture, Scene};

use crate::support::*;

fn square(mtl: &str, map: &[u8]) -> Scene {
    let document =
        load(SQUARE, &[("m.mtl", format!("newmtl m\n{mtl}\n").as_bytes()), ("t.png", map)]);
    assert_eq!(document.warnings, []);
    document.scene.with_lights([]).with_ambient(Color::WHITE).with_background(Color::BLACK)
}

#[track_caller]
fn assert_quadrants(scene: &Scene, wanted: [[u8; 4]; 4]) {
    for method in METHODS {
        let picture = draw(method, scene, &front_view(2.0, 32));
        for (pixel, wanted) in [[6, 6], [26, 6], [6, 26], [26, 26]].into_iter().zip(wanted) {
            assert_pixel(&picture, pixel, wanted);
        }
    }
}

#[test]
fn a_diffuse_map_is_upright_and_follows_its_options() {
    let map = png(64, quadrant);
    assert_quadrants(&square("map_Kd t.png", &map), [RED, GREEN, BLUE, BLACK]);
    assert_quadrants(&square("Kd 0 0 0\nmap_Kd t.png", &map), [RED, GREEN, BLUE, BLACK]);
    assert_quadrants(
        &square("Kd 0.5 0 1\nmap_Kd t.png", &map),
        [[188, 0, 0, 255], BLACK, BLUE, BLACK],
    );
    assert_quadrants(&square("map_Kd -o 0.5 0 t.png", &map), [GREEN, RED, BLACK, BLUE]);
    assert_quadrants(
        &square("map_Kd -o 0.5 0 -clamp on t.png", &map),
        [GREEN, GREEN, BLACK, BLACK],
    );
    assert_quadrants(&square("map_Kd -s 0.5 0.5 t.png", &map), [BLUE; 4]);
}

#[test]
fn emissive_and_specular_maps_multiply_their_terms() {
    let map = png(64, quadrant);
    assert_quadrants(&square("Kd 0 0 0\nKe 0.5 0.5 0.5", &map), [grey(0.5); 4]);
    assert_quadrants(&square("Kd 0 0 0\nmap_Ke t.png", &map), [RED, GREEN, BLUE, BLACK]);
    let head_on = [Light::shining_from([0.0, 0.0, 1.0]).unwrap()];
    assert_quadrants(
        &square("Kd 0 0 0\nKs 1 1 1\nNs 9\nmap_Ks t.png", &map).with_lights(head_on),
        [RED, GREEN, BLUE, BLACK],
    );
    assert_quadrants(&square("Kd 0 0 0\nKs 1 1 1\nNs 0", &map).with_lights(head_on), [BLACK; 4]);
}

#[test]
fn opacity_comes_from_d_an_alpha_map_or_the_texture_and_counts_once() {
    let half_clear = png(64, |x, _| [255, 255, 255, if x < 32 { 255 } else { 128 }]);
    let wanted = [WHITE, grey(0.5), WHITE, grey(0.5)];
    assert_quadrants(&square("Kd 1 1 1\nd 0.5", &half_clear), [grey(0.5); 4]);
    assert_quadrants(&square("map_Kd t.png", &half_clear), wanted);
    assert_quadrants(&square("map_Kd t.png\nmap_d t.png", &half_clear), wanted);
    assert_quadrants(&square("Kd 1 1 1\nmap_d t.png", &half_clear), wanted);
    let mask = png(64, |_, y| if y < 32 { WHITE } else { BLACK });
    let cut = square("Kd 1 1 1\nmap_d t.png", &mask);
    assert_quadrants(&cut, [WHITE, WHITE, BLACK, BLACK]);
    for method in METHODS {
        let mask = renderer(method).passes(&cut, &front_view(2.0, 32)).unwrap().mask;
        assert_eq!([mask[6 * 32], mask[26 * 32]], [1, 0]);
    }
}

#[test]
fn normal_and_bump_maps_tilt_the_surface_the_right_way() {
    let lit = |mtl: &str, map: &[u8], from: [f64; 3]| {
        square(&format!("Kd 1 1 1\n{mtl}"), map)
            .with_ambient(Color::BLACK)
            .with_lights([Light::shining_from(from).unwrap()])
    };
    let (right_and_out, up_and_out) =
        (png(8, |_, _| [204, 128, 230, 255]), png(8, |_, _| [128, 204, 230, 255]));
    for key in ["norm", "map_Bump"] {
        assert_quadrants(
            &lit(&format!("{key} t.png"), &right_and_out, [1.0, 0.0, 0.0]),
            [grey(0.6); 4],
        );
        assert_quadrants(
            &lit(&format!("{key} t.png"), &up_and_out, [0.0, 1.0, 0.0]),
            [grey(0.6); 4],
        );
    }
    // Height grows down the picture by all of its range, which `-bm 50` makes a slope of ½.
    let ramp = png(256, |_, y| [y as u8, y as u8, y as u8, 255]);
    let picture = draw(
        Method::Raster,
        &lit("bump -bm 50 t.png", &ramp, [0.0, 1.0, 0.0]),
        &front_view(1.0, 32),
    );
    assert!(difference(picture.pixel(16, 16).unwrap(), grey(0.5 / 1.25_f64.sqrt())) < 16);
}

#[test]
fn see_through_layers_blend_back_to_front_in_any_file_order() {
    let mtl = b"newmtl red\nKd 1 0 0\nd 0.5\nnewmtl green\nKd 0 1 0\nd 0.5\n";
    let layer = |(z, material): (i32, &str)| {
        format!("v -3 -3 {z}\nv 3 -3 {z}\nv 0 3 {z}\nusemtl {material}\nf -3 -2 -1\n")
    };
    for layers in [[(0, "red"), (1, "green"), (2, "red")], [(2, "red"), (0, "red"), (1, "green")]] {
        let scene =
            load(&format!("mtllib m.mtl\n{}", layers.map(layer).concat()), &[("m.mtl", mtl)]).scene;
        let scene = scene.with_lights([]).with_ambient(Color::WHITE).with_background(Color::BLACK);
        assert_quadrants(&scene, [[srgb(0.625), srgb(0.25), 0, 255]; 4]);
    }
}

#[test]
fn vertex_colours_are_srgb_and_show_as_written() {
    let obj = "v -9 -9 0 0.2 0.4 0.8\nv 9 -9 0 0.2 0.4 0.8\nv 0 9 0 0.2 0.4 0.8\nf 1 2 3\n";
    assert_quadrants(
        &load(obj, &[]).scene.with_lights([]).with_ambient(Color::WHITE),
        [[51, 102, 204, 255]; 4],
    );
}

#[test]
fn a_missing_or_broken_texture_is_a_warning_at_its_line() {
    for files in [&[][..], &[("t.png", &b"not a picture"[..])]] {
        let mut document =
            load(SQUARE, &[files, &[("m.mtl", b"newmtl m\nKd 1 0 0\nmap_Kd t.png\n")]].concat());
        assert_eq!(document.warnings.len(), 1);
        assert!(document.warnings[0].to_string().starts_with("m.mtl:3: "));
        document.size = [9, 9];
        assert!(matches!(document.render().unwrap().pixel(4, 4), Some([100..=255, 0, 0, 255])));
    }
}

#[test]
fn an_over_limit_texture_is_refused_before_decoding() {
    let error = Picture::decode(b"P6 16385 16385 255\n", "huge.ppm").unwrap_err();
    assert!(error.to_string().contains("16384"), "{error}");
}

#[test]
fn lines_points_and_edges_show_unless_something_hides_them() {
    let obj = "v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nf 1 2 3 4\n\
        v -1 0.53 -1 1 0 0\nv 1 0.53 -1 1 0 0\nl 5 6\nv -0.78 -0.34 0 0 0 1\np 7\n";
    let scene = load(obj, &[]).scene.with_background(Color::BLACK);
    for method in METHODS {
        let picture =
            renderer(method).with_unlit(true).render(&scene, &front_view(2.0, 32)).unwrap();
        for (pixel, wanted) in [([24, 7], RED), ([8, 7], WHITE), ([3, 21], BLUE), ([24, 12], BLACK)]
        {
            assert_pixel(&picture, pixel, wanted);
        }
        assert_eq!(
            renderer(method).passes(&scene, &front_view(2.0, 32)).unwrap().depth[7 * 32 + 24],
            11.0
        );
        let wired = renderer(method)
            .with_unlit(true)
            .with_edges(true)
            .render(&scene, &front_view(2.0, 32))
            .unwrap();
        assert!((0..16).any(|x| wired.pixel(x, 15).unwrap()[0] < 60), "the diagonal is drawn");
    }
}

#[test]
fn a_sprite_comes_out_texel_for_pixel() {
    let texel = |x: u32, y: u32| [(x * 37 + y) as u8, (y * 91) as u8, (x ^ y) as u8, 255];
    let mut scene = Scene::default();
    scene.add_sprite(Sprite::new(texture(64, texel)));
    for (method, samples) in METHODS.into_iter().zip([Samples::Four, Samples::One]) {
        let picture =
            renderer(method).with_samples(samples).render(&scene, &front_view(96.0, 96)).unwrap();
        assert!(
            (0..64 * 64).all(
                |at| picture.pixel(16 + at % 64, 16 + at / 64) == Some(texel(at % 64, at / 64))
            )
        );
    }
}
