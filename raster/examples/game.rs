//! Draws a game's frame, and saves `game.png`. The passes are in `arena/mod.rs`.
//!
//! It has 200 instanced, normal-mapped meshes, a shadow map, deferred lights, a sky box, an
//! anisotropic floor, a stencil outline, a post-process and sprites.

mod arena;

use std::time::Instant;

use arena::{Assets, Renderer, World};
use graver_raster::Target;

const SIZE: [u32; 2] = [1920, 1080];
const FRAMES: u32 = 30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut renderer = Renderer::new(&Assets::new(), SIZE)?;
    let mut image = image::RgbaImage::new(SIZE[0], SIZE[1]);
    let start = Instant::now();
    for frame in 0..FRAMES {
        let world = World::at(frame as f32 / 60.0, SIZE);
        renderer.draw(&world, &mut Target::srgb8(&mut image, SIZE[0], SIZE[1])?)?;
    }
    println!("{:.1?} a frame", start.elapsed() / FRAMES);
    Ok(image.save("game.png")?)
}
