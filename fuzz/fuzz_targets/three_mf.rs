//! 3MF: a whole package, or its parts with zeros between them, since few changes to an archive get
//! past its checksums.

#![no_main]

mod sound;

use std::io::{Cursor, Write};

const PARTS: [&str; 4] =
    ["3D/3dmodel.model", "3D/part.model", "Metadata/Slic3r_PE_model.config", "3D/texture.png"];

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in PARTS.into_iter().zip(bytes.split(|&byte| byte == 0)) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(part).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match bytes {
    [b'P', b'K', ..] => sound::check("plate.3mf", bytes),
    _ => sound::check("plate.3mf", &packed(bytes)),
});
