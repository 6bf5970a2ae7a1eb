//! Whole frames, the cost of a shader that is not inlined, many draws, sprites and textures.

use criterion::Criterion;
use graver_benches::raster::{
    Encoding, HEIGHT, Material, NAMES, Phong, PhongOutOfLine, Renderer, Scene, WIDTH,
};
use graver_raster::{Draw, Pass, Sprite, SpriteLayer, Texture};

fn frames(criterion: &mut Criterion) {
    for name in NAMES {
        let scene = Scene::named(name);
        for (encoding, label) in [(Encoding::Plain, "plain"), (Encoding::Srgb, "srgb")] {
            let mut renderer = Renderer::new(&scene, encoding);
            criterion.bench_function(&format!("frame/{name}/{label}"), |bencher| {
                bencher.iter(|| renderer.frame())
            });
        }
    }
}

/// One lit quad over the whole frame, from a shader outside the rasterizer's crate.
fn inlining(criterion: &mut Criterion) {
    let mut scene = Scene::named("layers");
    scene.triangles.truncate(2);
    let mut renderer = Renderer::new(&scene, Encoding::Plain);
    let (mut inlined, mut out_of_line) = (Pass::new(), Pass::new());
    inlined.draw(Phong(&scene), scene.draw()).expect("the draw is valid");
    out_of_line.draw(PhongOutOfLine(&scene), scene.draw()).expect("the draw is valid");
    for (name, pass) in [("shader/inlined", inlined), ("shader/not-inlined", out_of_line)] {
        criterion.bench_function(name, |bencher| bencher.iter(|| renderer.render(&pass)));
    }
}

fn draws(criterion: &mut Criterion) {
    let scene = Scene::squares(10_000, 16, Material::Phong);
    let mut renderer = Renderer::new(&scene, Encoding::Plain);
    for (name, quads_per_draw) in [("draws/1", 10_000), ("draws/10000", 1)] {
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| renderer.render(&scene.pass_of_quads(quads_per_draw)))
        });
    }
}

fn wireframe(criterion: &mut Criterion) {
    let scene = Scene::named("bunny");
    let edges: Vec<_> = scene.triangles.iter().flat_map(|&[a, b, _]| [a, b]).collect();
    let (mut renderer, mut pass) = (Renderer::new(&scene, Encoding::Plain), Pass::new());
    let lines = Draw::lines(0..scene.vertices.len(), 1.0).with_indices(&edges);
    pass.draw(Phong(&scene), lines).expect("the draw is valid");
    criterion.bench_function("lines/bunny", |bencher| bencher.iter(|| renderer.render(&pass)));
}

fn sprites(criterion: &mut Criterion) {
    let scene = Scene::named("sprites");
    let (side, bytes) = scene.material.texture().expect("sprites have a texture");
    let texture = Texture::color(&bytes, side, side).expect("the size is right");
    let mut layer = SpriteLayer::pixels(WIDTH, HEIGHT);
    for (number, &[x, y, ..]) in scene.vertices.iter().step_by(4).enumerate() {
        let sprite = Sprite::new(&texture).with_position([x, y]).with_scale([0.5; 2]);
        layer.push(sprite.with_rotation_radians(number as f32));
    }
    let mut renderer = Renderer::new(&scene, Encoding::Srgb);
    criterion.bench_function("sprite-layer/2000", |bencher| {
        bencher.iter(|| {
            let mut pass = Pass::new();
            pass.draw_sprites(&layer).expect("the regions are valid");
            renderer.render(&pass);
        });
    });
}

fn textures(criterion: &mut Criterion) {
    for side in [2048, 2047] {
        let bytes: Vec<_> =
            (0..side * side).flat_map(|texel: u32| (texel | 255).to_be_bytes()).collect();
        criterion.bench_function(&format!("texture/{side}"), |bencher| {
            bencher.iter(|| Texture::color(&bytes, side, side))
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for group in [frames, inlining, draws, wireframe, sprites, textures] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
