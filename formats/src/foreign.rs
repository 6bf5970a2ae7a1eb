//! Naming the format of a file that has the extension of another.

use std::path::Path;

use graver_objparse::Place;

use crate::{Error, ErrorKind};

const EXPORT: &str = "export the model as glTF, OBJ or STL";

/// How a format starts, what it is called, and what to do about it.
const SIGNATURES: [(&[u8], &str, &str); 8] = [
    (b"glTF", "a binary glTF (GLB)", "rename it to end in .glb"),
    (b"Kaydara FBX Binary", "an FBX", EXPORT),
    (b"; FBX", "an FBX", EXPORT),
    (b"ply\n", "a PLY", "rename it to end in .ply"),
    (b"ply\r", "a PLY", "rename it to end in .ply"),
    (b"PK\x03\x04", "a 3MF or ZIP", "rename it to end in .3mf, or unpack it"),
    (b"ISO-10303-21", "a STEP", EXPORT),
    (b"BLENDER", "a Blender", EXPORT),
];

/// Keys of which a glTF file has one near its start, whatever their order.
const GLTF_KEYS: [&str; 4] = ["\"asset\"", "\"accessors\"", "\"bufferViews\"", "\"scenes\""];

/// Replaces the error of a failed read if the file's `start` shows it to be in another format.
pub(crate) fn explain(error: Error, start: &[u8], name: &Path) -> Error {
    recognize(start, name).filter(|_| error.kind() == ErrorKind::Malformed).unwrap_or(error)
}

/// Returns an error that names the format which a file's `start` shows, if any.
pub(crate) fn recognize(start: &[u8], name: &Path) -> Option<Error> {
    let text = encoding_rs::UTF_8.decode(&start[..start.len().min(4096)]).0;
    let text = text.trim_start();
    let is_gltf = text.starts_with('{') && GLTF_KEYS.iter().any(|key| text.contains(key));
    let signed = SIGNATURES.iter().find(|it| text.as_bytes().starts_with(it.0));
    let gltf = is_gltf.then_some(("a glTF", "rename it to end in .gltf"));
    let (format, remedy) = signed.map(|it| (it.1, it.2)).or(gltf)?;
    let cause = format!("this is {format} file, whatever its name says; {remedy}");
    Some(Error::malformed(Place::in_file(name), cause))
}

/// The error for a file that does not start as `format` must.
pub(crate) fn is_not(format: &str, start: &[u8], name: &Path) -> Error {
    let cause = match start {
        [] => "the file is empty".into(),
        _ => format!("this is not {format} file: it does not start as one"),
    };
    explain(Error::malformed(Place::in_file(name), cause), start, name)
}
