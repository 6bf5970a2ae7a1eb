//! Any bytes give an error that names the file, or a scene that both renderers draw or refuse.

#![no_main]

use graver_scene::objparse::MemoryResolver;
use graver_scene::{Document, Format, Importer, Input, Method};

/// The files that the seeds name.
fn files() -> MemoryResolver {
    let picture = &include_bytes!("../../viewer/tests/released/inputs/tiles.png")[..];
    let wedge = &include_bytes!("../../scene/tests/scene/version1/wedge.obj")[..];
    MemoryResolver::default()
        .with_file("tiles.png", picture)
        .with_file("quadrants.png", picture)
        .with_file("vase.obj", wedge)
        .with_file("parts/wedge.obj", wedge)
        .with_file("nut.stl", &include_bytes!("../../viewer/tests/released/inputs/nut.stl")[..])
}

fn draw(mut document: Document) {
    document.size = [8, 4];
    let Ok(view) = document.views().and_then(|views| views.get(0)) else { return };
    let Document { scene, renderer, .. } = document;
    for method in [Method::Ray, Method::Raster] {
        let mut renderer = renderer.clone().with_method(method);
        if renderer.render(&scene, &view).is_ok() {
            let passes = renderer.passes(&scene, &view).unwrap();
            assert!(passes.mask.iter().all(|&number| number as usize <= scene.objects().len()));
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::new("scene.toml", Format::Scene, bytes);
    match Importer::default().with_resolver(&files()).document(input) {
        Ok(document) => draw(document),
        Err(error) => {
            assert!(error.place().file().is_some(), "{error}");
            assert!(!error.to_string().contains(char::is_control), "{error}");
        }
    }
});
