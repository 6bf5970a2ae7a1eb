//! Whole pictures. Set `GRAVER_BLESS=1` to write them anew, then look at what changed.

use std::path::Path;

use graver_raster::{
    Blend, Draw, Filter, Float2, Pass, Sampler, Samples, Sprite, SpriteLayer, Texture,
};
use image::RgbaImage;

use crate::support::{Paint, at, in_pixels, srgb_bytes};

const SIDE: u32 = 96;
/// Rounding may move a filter's weights by a step, which is several sRGB codes in dark colours.
const TOLERANCE: u8 = 5;

fn check(name: &str, pass: &Pass<'_>) {
    let ours = RgbaImage::from_raw(SIDE, SIDE, srgb_bytes(pass, SIDE, SIDE)).unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"));
    if std::env::var_os("GRAVER_BLESS").is_some() {
        ours.save(&path).unwrap();
    }
    let golden = image::open(&path).unwrap().into_rgba8();
    if golden.dimensions() != ours.dimensions()
        || golden.iter().zip(ours.iter()).any(|(a, b)| a.abs_diff(*b) > TOLERANCE)
    {
        let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        ours.save(&actual).unwrap();
        panic!("{} differs from {}", actual.display(), path.display());
    }
}

fn chequers() -> Texture {
    let texel = |at: usize| {
        if (at / 4 + at / 64).is_multiple_of(2) { [240, 230, 200, 255] } else { [30, 60, 140, 255] }
    };
    Texture::color(&Vec::from_iter((0..256).flat_map(texel)), 16, 16).unwrap()
}

#[test]
fn a_floor_with_glass_lines_and_points() {
    let texture = chequers();
    let mut pass = Pass::new().with_samples(Samples::Four).with_clear_color([0.3, 0.5, 0.8, 1.0]);
    let corners = [[-90.0, -1.0], [90.0, -1.0], [90.0, 90.0], [-90.0, 90.0]];
    let floor = Paint::new(
        corners.map(|[x, z]| ([x, 0.4 * z - 1.0, z - 0.1, z], [x / 2.0, z / 2.0, 0.0, 0.0])),
    )
    .shaded(|uv, fragment| fragment.sample(&texture, Sampler::default(), Float2::new(uv.x, uv.y)));
    floor.add_to(&mut pass, |_| Draw::triangles(0..4).with_indices(&[0, 1, 2, 0, 2, 3]));
    let glass = [
        (14.0, 80.0, [0.6, 0.0, 0.0, 0.6]),
        (84.0, 66.0, [0.0, 0.6, 0.0, 0.6]),
        (40.0, 8.0, [0.6; 4]),
    ];
    let glass = || Paint::new(glass.map(|(x, y, color)| (at(x, y, 0.5, 1.0), color)));
    glass().add_to(&mut pass, |draw| draw.with_blend(Blend::OVER));
    let opaque = || glass().shaded(|color, _| color / 0.6);
    opaque()
        .add_to(&mut pass, |_| in_pixels(Draw::lines(0..3, 2.0)).with_indices(&[0, 1, 1, 2, 2, 0]));
    opaque().add_to(&mut pass, |_| in_pixels(Draw::points(0..3, 7.0)));
    check("floor", &pass);
}

#[test]
fn sprites_turned_skewed_and_tinted() {
    let (texture, mut layer) = (chequers(), SpriteLayer::pixels(SIDE, SIDE));
    let sprite = |x, y| Sprite::new(&texture).with_position([x, y]).with_scale([2.2; 2]);
    layer.push(sprite(26.0, 26.0).with_rotation_radians(0.4));
    layer.push(sprite(68.0, 26.0).with_skew([0.4, 0.0]).with_filter(Filter::Nearest));
    layer.push(sprite(26.0, 72.0).with_region(2, 2, 8, 12));
    layer.push(sprite(72.0, 72.0).with_scale([0.7; 2]).with_rotation_radians(1.0));
    layer.push(sprite(48.0, 52.0).with_tint([1.0, 0.2, 0.1, 0.6]).with_order(1));
    let mut pass =
        Pass::new().with_samples(Samples::Four).with_clear_color([0.02, 0.02, 0.02, 1.0]);
    pass.draw_sprites(&layer).unwrap();
    check("sprites", &pass);
}
