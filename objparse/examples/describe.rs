//! Describes a model: `cargo run -p graver-objparse --example describe -- model.obj`.

use std::process::ExitCode;

use graver_objparse::Mesh;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else {
        eprintln!("usage: describe MODEL.obj");
        return ExitCode::from(2);
    };
    match graver_objparse::load(path) {
        Ok(mesh) => describe(&mesh),
        Err(error) => {
            eprintln!("{error}");
            error.place().text().inspect(|line| eprintln!("    {line}"));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn describe(mesh: &Mesh) {
    for warning in &mesh.warnings {
        eprintln!("warning: {warning}");
    }
    println!("{} vertices, measured from {:?}", mesh.positions.len(), mesh.origin);
    for part in &mesh.parts {
        let (triangles, lines, points) =
            (part.triangles.len(), part.lines.len(), part.points.len());
        println!("{triangles} triangles, {lines} lines and {points} points");
        let Some(material) = part.material.map(|index| &mesh.materials[index]) else { continue };
        println!("    in {}, of colour {:?}", material.name, material.diffuse_or_default());
        for map in &material.maps {
            let state = if map.found.is_some() { "found" } else { "missing" };
            println!("    {:?} map {} ({state})", map.kind, map.path);
        }
    }
}
