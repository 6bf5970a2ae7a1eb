#![allow(dead_code, reason = "each format's tests use some of it")]

use graver_formats::{Asset, Error, Format, MemoryResolver, Mesh, Reader};

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Asset, Error> {
    let (files, format) = (MemoryResolver::default(), Format::of(name).unwrap());
    Reader::default().with_resolver(&files).read(name, format, bytes.as_ref())
}

#[track_caller]
pub fn assert_fails(read: Result<Asset, Error>, parts: &[&str]) {
    let message = read.map(|asset| asset.warnings).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not in: {message}");
}

#[track_caller]
pub fn assert_near(found: &[f32], wanted: &[f32]) {
    let is_near =
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near, "{found:?} is not {wanted:?}");
}

/// An attribute at each corner of each triangle.
pub fn corners<T: Copy>(mesh: &Mesh, values: &[T]) -> Vec<[T; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|vertex| values[vertex as usize])).collect()
}

/// Each triangle's area as seen from +z. It is negative for one that runs clockwise.
pub fn signed_areas(mesh: &Mesh) -> Vec<f32> {
    let area = |[a, b, c]: [[f32; 3]; 3]| {
        0.5 * ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
    };
    corners(mesh, &mesh.positions).into_iter().map(area).collect()
}

/// The same text as editors and systems save it.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let plain = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n"),
        format!("\u{FEFF}{text}"),
        text.trim_end().into(),
        format!("\n{text}\0\0\x1a"),
    ];
    plain
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

/// Gives its bytes a few at a time, as a pipe may.
pub struct Trickle<'a>(pub &'a [u8]);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = buffer.len().min(1 + self.0.len() % 1000);
        self.0.read(&mut buffer[..count])
    }
}
