//! Describes a model, and converts it: `cargo run -p graver-formats --example convert -- IN [OUT]`.

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;

use graver_formats::{Asset, Format};

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let asset = Asset::open(paths.next().ok_or("usage: convert IN [OUT.stl|OUT.ply|OUT.3mf]")?)?;
    asset.warnings.iter().chain(&asset.notes).for_each(|remark| eprintln!("{remark}"));
    for instance in asset.instances() {
        let (mesh, [x, y, z, _]) = (&asset.meshes[instance.mesh], instance.transform[3]);
        println!("mesh {}: {} triangles at {x}, {y}, {z}", instance.mesh, mesh.triangles.len());
    }

    let Some(path) = paths.next() else { return Ok(()) };
    let create = || File::create_new(&path);
    match Format::of(&path) {
        Some(Format::Stl) => asset.write_stl(create()?)?,
        Some(Format::Ply) => asset.write_ply(create()?, path.with_file_name(""))?,
        Some(Format::ThreeMf) => asset.write_3mf(create()?)?,
        _ => return Err("the output must end in .stl, .ply or .3mf".into()),
    }
    Ok(())
}
