//! Any bytes give an error or a library, and a library survives being written.

#![no_main]

use graver_objparse::{Loader, MemoryResolver, Mtl, Place};

fn load(bytes: &[u8]) -> Option<Mtl> {
    let files = MemoryResolver::default().with_file("maps/tile.png", b"");
    let mut library: Mtl = Loader::default().with_resolver(&files).parse(bytes).ok()?;
    assert!(library.warnings.iter().all(|warning| !warning.to_string().contains(char::is_control)));
    let maps = library.materials.iter_mut().flat_map(|material| &mut material.maps);
    maps.for_each(|map| map.place = Place::default());
    Some(library)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(library) = load(bytes) else { return };
    let mut text = Vec::new();
    library.write(&mut text).unwrap();
    let again = load(&text).unwrap();
    // The writer escapes what cannot stand in a line, and only that may change.
    if !text.windows(2).any(|pair| pair == b"\\x") {
        assert_eq!(again.materials, library.materials);
    }
});
