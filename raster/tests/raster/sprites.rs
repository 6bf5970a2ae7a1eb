//! Placing, ordering and picking sprites.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use graver_raster::{Error, Filter, Pass, Sprite, SpriteLayer, Texture};

use crate::support::{Picture, RED, near, noise, srgb_bytes};

fn pass<'a>(layer: &SpriteLayer<'a>) -> Pass<'a> {
    let mut pass = Pass::new();
    pass.draw_sprites(layer).unwrap();
    pass
}

/// Red, green; blue, and a transparent texel.
fn quarters() -> Texture {
    Texture::color(&[255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 0], 2, 2).unwrap()
}

#[test]
fn a_picture_of_512_texels_comes_out_texel_for_texel() {
    let mut bytes = noise(512 * 512 * 4);
    bytes.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
    let texture = Texture::color(&bytes, 512, 512).unwrap();
    let y_up = [
        [0.75, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0 / 1010.0, 0.0],
        [0.0, 0.0, 10.0 / 1010.0, 1.0],
    ];
    for (mut layer, sprite) in [
        (SpriteLayer::new(y_up), Sprite::new(&texture).with_scale([2.0 / 768.0; 2])),
        (
            SpriteLayer::pixels(1024, 768),
            Sprite::new(&texture).with_position([512.0, 384.0]).with_filter(Filter::Nearest),
        ),
    ] {
        layer.push(sprite);
        let mut expected = vec![0; 1024 * 768 * 4];
        for (row, texels) in expected.chunks_mut(1024 * 4).skip(128).zip(bytes.chunks(512 * 4)) {
            row[256 * 4..768 * 4].copy_from_slice(texels);
        }
        assert!(srgb_bytes(&pass(&layer), 1024, 768) == expected);
    }
}

#[test]
fn transforms_apply_about_the_pivot() {
    let sprite = Sprite::new(Arc::new(quarters())).with_pivot([0.0, 1.0]).with_scale([2.0, 3.0]);
    assert_eq!(sprite.corners(), [[0.0, 6.0], [4.0, 6.0], [4.0, 0.0], [0.0, 0.0]]);
    let moved = sprite
        .by_ref()
        .with_skew([0.5, 0.0])
        .with_rotation_radians(FRAC_PI_2)
        .with_position([10.0, 20.0]);
    assert_eq!(
        moved.corners().map(|corner| corner.map(f32::round)),
        [[4.0, 23.0], [4.0, 27.0], [10.0, 24.0], [10.0, 20.0]]
    );
}

#[test]
fn an_atlas_region_does_not_bleed() {
    let (texture, mut layer) = (quarters(), SpriteLayer::pixels(9, 9));
    layer.push(
        Sprite::new(&texture)
            .with_region(0, 0, 1, 1)
            .with_scale([12.0; 2])
            .with_position([4.3, 4.6]),
    );
    assert!(Picture::of(&pass(&layer), 9, 9).colors.iter().all(|&color| color == RED));
    for [x, y, width, height] in [[1, 0, 2, 1], [0, 0, 1, 0], [u32::MAX, 0, 2, 1]] {
        let mut layer = layer.clone();
        layer.push(Sprite::new(&texture).with_region(x, y, width, height));
        assert!(matches!(Pass::new().draw_sprites(&layer), Err(Error::InvalidSetting { .. })));
    }
}

#[test]
fn order_then_arrival_decides_what_is_on_top() {
    let (white, mut layer) = (Texture::color(&[255; 4], 1, 1).unwrap(), SpriteLayer::pixels(1, 1));
    let sprite =
        |tint, order| Sprite::new(&white).with_pivot([0.0; 2]).with_tint(tint).with_order(order);
    let veil = layer.push(sprite([0.0, 0.0, 1.0, 0.25], 1));
    layer.push(sprite([0.0, 1.0, 0.0, 1.0], 0));
    let red = layer.push(sprite(RED, 0));
    assert!(near(Picture::of(&pass(&layer), 1, 1).colors[0], [0.75, 0.0, 0.25, 1.0], 1e-6));
    assert_eq!([0.2, 0.5].map(|alpha| layer.hit_test([0.5, 0.5], alpha)), [Some(veil), Some(red)]);
}

#[test]
fn the_hit_test_agrees_with_the_picture() {
    let (texture, mut layer) = (quarters(), SpriteLayer::pixels(64, 64));
    let sprite = Sprite::new(&texture).with_filter(Filter::Nearest).with_position([30.3, 33.1]);
    layer.push(
        sprite.clone().with_scale([-13.0, 17.0]).with_skew([0.3, 0.1]).with_rotation_radians(0.4),
    );
    layer.push(sprite.with_scale([0.0, 5.0]));
    let picture = Picture::of(&pass(&layer), 64, 64);
    let hits =
        |x: usize, y: usize| layer.hit_test([x as f32 + 0.5, y as f32 + 0.5], 0.5) == Some(0);
    assert!(picture.pixels().filter(|&(x, y, _)| hits(x, y)).count() > 600);
    assert!(picture.pixels().filter(|&(x, y, color)| hits(x, y) != (color[3] == 1.0)).count() <= 2);
}
