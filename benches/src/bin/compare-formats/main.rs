//! Loads generated PLY, STL and GLB files of 100 MB with Graver, `ply-rs-bw`, `stl_io` and `gltf`.

mod files;

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use files::Surface;
use graver_benches::loads::{self, Outcome, Threads};
use graver_benches::report::Report;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{PropertyAccess, PropertyAccessResult};

type Writer = fn(&Surface, &mut dyn Write) -> io::Result<()>;

/// A name, an extension, a peer, the vertices that make 100 MB, and how to write them.
const CASES: [(&str, &str, &str, usize, Writer); 6] = [
    ("ply/binary", "ply", "ply-rs-bw", 2_000_000, Surface::write_binary_ply),
    ("ply/text", "ply", "ply-rs-bw", 962_000, Surface::write_text_ply),
    ("stl/binary", "stl", "stl_io", 1_000_000, Surface::write_binary_stl),
    ("stl/text", "stl", "stl_io", 213_000, Surface::write_text_stl),
    ("glb/one", "glb", "gltf", 1_790_000, |surface, out| surface.write_glb(1, out)),
    ("glb/many", "glb", "gltf", 1156, |surface, out| surface.write_glb(2000, out)),
];

fn load_with_graver(path: &str) -> Result<Outcome> {
    let start = Instant::now();
    let asset = graver_formats::Asset::open(path)?;
    let (mut outcome, mut bytes) = (Outcome::since(start), 0);
    for mesh in &asset.meshes {
        let (positions, normals) = (mesh.positions.as_flattened(), mesh.normals.as_flattened());
        let uvs: Vec<_> = mesh.uvs.iter().flat_map(|&[u, v]| [u, 1.0 - v]).collect();
        outcome.add(mesh.triangles.as_flattened(), [(positions, 3), (normals, 3), (&uvs, 2)]);
        bytes += 4 * (positions.len() + normals.len() + uvs.len() + 3 * mesh.triangles.len());
    }
    outcome.mesh_bytes = Some(bytes);
    Ok(outcome)
}

/// Structs of our own are the peer's fastest way, and these hold nothing on the heap.
struct PlyVertex([f32; 6]);
struct PlyFace([u32; 3]);

impl PropertyAccess for PlyVertex {
    fn new() -> Self {
        Self([0.0; 6])
    }

    fn set_float(&mut self, name: &str, value: f32) -> PropertyAccessResult {
        match name {
            "x" => self.0[0] = value,
            "y" => self.0[1] = value,
            "z" => self.0[2] = value,
            "nx" => self.0[3] = value,
            "ny" => self.0[4] = value,
            _ => self.0[5] = value,
        }
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for PlyFace {
    fn new() -> Self {
        Self([0; 3])
    }

    fn set_list_int(&mut self, _: &str, list: Vec<i32>) -> PropertyAccessResult {
        self.0 = [0, 1, 2].map(|corner| list[corner] as u32);
        PropertyAccessResult::Set
    }
}

fn load_with_ply_rs(path: &str) -> Result<Outcome> {
    let start = Instant::now();
    let mut reader = Reader::new(BufReader::with_capacity(1 << 16, File::open(path)?));
    let header = Parser::<PlyVertex>::new().read_header(&mut reader)?;
    let element = |name: &str| header.elements.get(name).context("an element is missing");
    let vertices = Parser::<PlyVertex>::new().read_payload_for_element(
        &mut reader,
        element("vertex")?,
        &header,
    )?;
    let faces = Parser::<PlyFace>::new().read_payload_for_element(
        &mut reader,
        element("face")?,
        &header,
    )?;
    let mut outcome = Outcome::since(start);
    outcome.triangles = faces.len();
    for vertex in faces.iter().flat_map(|face| face.0) {
        outcome.add_corner(vertices[vertex as usize].0.into_iter().map(f64::from));
    }
    Ok(outcome)
}

fn load_with_stl_io(path: &str) -> Result<Outcome> {
    let start = Instant::now();
    let mesh = stl_io::read_stl(&mut BufReader::with_capacity(1 << 16, File::open(path)?))?;
    let mut outcome = Outcome::since(start);
    outcome.triangles = mesh.faces.len();
    for vertex in mesh.faces.iter().flat_map(|face| face.vertices) {
        outcome.add_corner(mesh.vertices[vertex].0.into_iter().map(f64::from));
    }
    Ok(outcome)
}

fn load_with_gltf(path: &str) -> Result<Outcome> {
    let start = Instant::now();
    let file = gltf::Gltf::open(path)?;
    let mut meshes = Vec::new();
    for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let positions: Vec<_> = reader.read_positions().context("no positions")?.collect();
        let normals: Vec<_> = reader.read_normals().context("no normals")?.collect();
        let uvs: Vec<_> = reader.read_tex_coords(0).context("no uvs")?.into_f32().collect();
        let indices: Vec<_> = reader.read_indices().context("no indices")?.into_u32().collect();
        meshes.push((indices, positions, normals, uvs));
    }
    let mut outcome = Outcome::since(start);
    for (indices, positions, normals, uvs) in &meshes {
        outcome.add(
            indices,
            [(positions.as_flattened(), 3), (normals.as_flattened(), 3), (uvs.as_flattened(), 2)],
        );
    }
    Ok(outcome)
}

fn main() -> Result<()> {
    let is_child = loads::serve(|loader, path| match loader {
        "graver" => load_with_graver(path),
        "ply-rs-bw" => load_with_ply_rs(path),
        "stl_io" => load_with_stl_io(path),
        "gltf" => load_with_gltf(path),
        _ => bail!("unknown loader {loader}"),
    })?;
    if is_child {
        return Ok(());
    }
    let mut report = Report::from_arguments();
    for (case, extension, peer, vertices, write) in CASES {
        if report.wants(case) {
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("scan").with_extension(extension);
            loads::write(&path, |file| write(&Surface::new(vertices), file))?;
            loads::compare(&mut report, case, &path, ["graver", peer], Threads::All)?;
        }
    }
    report.print();
    Ok(())
}
