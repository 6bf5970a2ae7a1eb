//! Draws sprites from an atlas, picks one, and saves the picture as `sprites.png`.

use std::f32::consts::TAU;

use graver_raster::{Pass, Rasterizer, Sprite, SpriteLayer, Target, Texture};
use image::RgbaImage;

/// A ring on the left and a flower on the right, each 128 texels a side and white.
fn atlas() -> RgbaImage {
    RgbaImage::from_fn(256, 128, |column, row| {
        let (x, y) = ((column % 128) as f32 - 63.5, row as f32 - 63.5);
        let inside = match column / 128 {
            0 => 10.0 - (x.hypot(y) - 50.0).abs(),
            _ => 46.0 + 14.0 * (5.0 * y.atan2(x)).cos() - x.hypot(y),
        };
        [255, 255, 255, (inside.clamp(0.0, 1.0) * 255.0) as u8].into()
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let atlas = Texture::color(&atlas(), 256, 128)?;
    let mut layer = SpriteLayer::pixels(640, 480);
    let ring = Sprite::new(&atlas).with_region(0, 0, 128, 128).with_position([320.0, 240.0]);
    let ring = layer.push(
        ring.with_scale([2.6, 2.0])
            .with_skew([0.3, 0.0])
            .with_tint([1.0, 1.0, 1.0, 0.6])
            .with_order(1),
    );
    for step in 0..12 {
        let angle = step as f32 / 12.0 * TAU;
        let flower = Sprite::new(&atlas)
            .with_region(128, 0, 128, 128)
            .with_position([320.0 + 190.0 * angle.cos(), 240.0 + 150.0 * angle.sin()])
            .with_scale([0.5 + step as f32 / 20.0; 2])
            .with_rotation_radians(angle)
            .with_tint([0.5 + 0.5 * angle.cos(), 0.5 + 0.5 * angle.sin(), 0.3, 1.0]);
        layer.push(flower);
    }
    // A click on the ring finds it, and one through its hole does not.
    assert_eq!(layer.hit_test([450.0, 240.0], 0.5), Some(ring));
    assert_eq!(layer.hit_test([320.0, 240.0], 0.5), None);

    let mut pass = Pass::new().with_clear_color([0.02, 0.03, 0.05, 1.0]);
    pass.draw_sprites(&layer)?;
    let mut image = RgbaImage::new(640, 480);
    Rasterizer::new().render(&pass, &mut Target::srgb8(&mut image, 640, 480)?)?;
    Ok(image.save("sprites.png")?)
}
