//! What frames allocate once the first is drawn. The count is the whole program's, so there is only
//! one test here.

#[path = "../examples/arena/mod.rs"]
mod arena;

use std::alloc::System;

use graver_raster::{
    Draw, Float, Float4, Fragment, Mipmaps, Pass, Rasterizer, Shader, Target, Texture,
    TextureFormat,
};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn bytes_allocated(work: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    work();
    region.change().bytes_allocated
}

/// A small triangle for each instance, in one of 64 places along the diagonal.
struct Confetti;

impl Shader<0> for Confetti {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        self.instance_vertex(index, 0)
    }

    fn instance_vertex(&self, index: usize, instance: usize) -> ([f32; 4], [f32; 0]) {
        let ([x, y], at) =
            ([[0.0, 0.0], [0.02, 0.0], [0.0, 0.02]][index], (instance % 64) as f32 / 32.0 - 1.0);
        ([at + x, at + y, 0.5, 1.0], [])
    }

    fn fragment(&self, []: [Float; 0], _: &Fragment) -> Float4 {
        Float4::splat([1.0; 4])
    }
}

fn confetti(instances: usize) -> Pass<'static> {
    let mut pass = Pass::new();
    pass.draw(Confetti, Draw::triangles(0..3).with_instances(0..instances)).unwrap();
    pass
}

fn the_games_second_frame_allocates_under_100_kb() {
    const SIZE: [u32; 2] = [1920, 1080];
    let mut renderer = arena::Renderer::new(&arena::Assets::new(), SIZE).unwrap();
    let mut window = vec![0; 1920 * 1080];
    let [first, second] = [0.0, 1.0 / 60.0].map(|seconds| {
        bytes_allocated(|| {
            let mut target = Target::xrgb(&mut window, SIZE[0], SIZE[1]).unwrap();
            renderer.draw(&arena::World::at(seconds, SIZE), &mut target).unwrap();
        })
    });
    println!("the game's first frame allocates {first} bytes, and its second {second}");
    assert!(first > 1_000_000 && second < 100_000);
}

fn drawing_into_a_texture_and_updating_it_allocate_nothing() {
    let mut texture = Texture::new(TextureFormat::Rgba8Srgb, 301, 200, Mipmaps::All).unwrap();
    let (mut rasterizer, pass) = (Rasterizer::new(), confetti(500));
    let [_, second] = [(); 2].map(|()| {
        bytes_allocated(|| {
            rasterizer.render(&pass, &mut Target::texture(&mut texture).unwrap()).unwrap();
            texture.update_region(0, 9, 2, 2, &[7_u8; 16]).unwrap();
        })
    });
    assert_eq!(second, 0);
}

fn memory_does_not_grow_with_the_number_of_instances() {
    let mut window = vec![0; 128 * 128];
    let [some, more] = [600_000, 2_400_000].map(|instances| {
        bytes_allocated(|| {
            let mut target = Target::xrgb(&mut window, 128, 128).unwrap();
            Rasterizer::new().render(&confetti(instances), &mut target).unwrap();
        })
    });
    assert!(more < some + some / 20, "{some} bytes grew to {more}");
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs threads")]
fn frames_reuse_their_memory() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    // With more threads, rayon itself allocates a little when each first steals a job.
    let (one, eight) = (pool(1), pool(8));
    eight.install(the_games_second_frame_allocates_under_100_kb);
    one.install(drawing_into_a_texture_and_updating_it_allocate_nothing);
    one.install(memory_does_not_grow_with_the_number_of_instances);
}
