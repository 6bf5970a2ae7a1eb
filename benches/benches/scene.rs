//! Whole frames at 1024×768, as the window draws them.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use graver_benches::models;
use graver_scene::geometry::Mesh;
use graver_scene::projection::{Placement, Wrap};
use graver_scene::raster::{Samples, Texture};
use graver_scene::{Document, Method, Model, Object, Scene};

fn bunny() -> Object {
    let models::Model { positions, triangles } = models::bunny();
    Model::from_mesh(Mesh::new(positions, triangles).unwrap()).unwrap().into()
}

/// The bunny with a chequered decal of `side` texels, at the size that fits it.
fn decorated(side: u32, wrap: Wrap) -> Object {
    let is_ink = |texel: u32| (texel % side * 8 / side + texel / side * 8 / side).is_multiple_of(2);
    let texels = (0..side * side).flat_map(|texel| [200, 30, 30, 255 * u8::from(is_ink(texel))]);
    let texture = Texture::color(&texels.collect::<Vec<_>>(), side, side).unwrap();
    let mut bunny = bunny();
    bunny.add_decal(texture.into(), &Placement::default().with_wrap(wrap)).unwrap();
    bunny
}

fn alone(object: Object) -> Document {
    let mut scene = Scene::default();
    scene.add(object);
    scene.into()
}

fn demo(name: &str) -> Document {
    let file = format!("{}/../viewer/demos/{name}/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let mut document = Document::open(file).unwrap();
    document.size = [1024, 768];
    document
}

fn cast(mut document: Document, samples: Samples) -> Document {
    document.renderer = document.renderer.with_method(Method::Ray).with_samples(samples);
    document
}

fn frames(criterion: &mut Criterion) {
    let cases: [(_, fn() -> _); _] = [
        ("raster/bunny", || alone(bunny())),
        ("raster/bunny with a decal", || alone(decorated(512, Wrap::Flat))),
        ("raster/bunny with a 4096² decal", || alone(decorated(4096, Wrap::Flat))),
        ("raster/bunny with a wrapped decal", || alone(decorated(512, Wrap::Cylinder))),
        ("raster/plane demo", || demo("plane")),
        ("raster/sprites demo", || demo("sprites")),
        ("ray/bunny, one sample", || cast(alone(bunny()), Samples::One)),
        ("ray/engrave demo, one sample", || cast(demo("engrave"), Samples::One)),
        ("ray/engrave demo, four samples", || cast(demo("engrave"), Samples::Four)),
    ];
    let mut group = criterion.benchmark_group("frame");
    group.sample_size(20);
    for (name, make) in cases {
        // Made on first use, so that a filtered run does not wait for the other scenes.
        let mut made = None;
        group.bench_function(name, |bencher| {
            let document = made.get_or_insert_with(make);
            let (view, mut pixels) = (document.view().unwrap(), vec![0; 1024 * 768]);
            let Document { scene, renderer, .. } = document;
            bencher.iter(|| renderer.render_xrgb(scene, &view, black_box(&mut pixels)).unwrap());
        });
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);
