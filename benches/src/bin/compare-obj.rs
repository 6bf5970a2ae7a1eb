//! Loads OBJ files with Graver, tobj and ufbx. The case `gigabyte` runs only when it is named.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use graver_benches::loads::{self, MEGABYTE, Outcome, Threads};
use graver_benches::models;
use graver_benches::obj_files::{self, Style};
use graver_benches::report::Report;

fn load_with_graver(path: &str) -> Result<Outcome> {
    let start = Instant::now();
    let mesh: graver_objparse::Mesh = graver_objparse::load(path)?;
    let mut outcome = Outcome::since(start);
    let (uvs, normals) = (mesh.uvs.as_flattened(), mesh.normals.as_flattened());
    outcome.add(
        mesh.triangles.as_flattened(),
        [(mesh.positions.as_flattened(), 3), (uvs, 2), (normals, 3)],
    );
    Ok(outcome)
}

fn load_with_tobj(path: &str) -> Result<Outcome> {
    let start = Instant::now();
    let (models, _materials) = tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS)?;
    let mut outcome = Outcome::since(start);
    for tobj::Model { mesh, .. } in &models {
        outcome
            .add(&mesh.indices, [(&mesh.positions, 3), (&mesh.texcoords, 2), (&mesh.normals, 3)]);
    }
    Ok(outcome)
}

/// Only its load is timed, though it stops short of triangles and of a single index.
fn load_with_ufbx(path: &str) -> Result<Outcome> {
    // A mesh for each group would cost it many times the time and memory on `mixed`.
    let options =
        ufbx::LoadOpts { load_external_files: true, obj_merge_groups: true, ..Default::default() };
    let start = Instant::now();
    let scene = ufbx::load_file(path, options).map_err(|error| anyhow!("{error:?}"))?;
    let mut outcome = Outcome::since(start);
    for mesh in &scene.meshes {
        outcome.triangles += mesh.num_triangles;
        for face in &mesh.faces {
            let fan = (2..face.num_indices).flat_map(|corner| [0, corner - 1, corner]);
            for corner in fan.map(|corner| (face.index_begin + corner) as usize) {
                let position = mesh.vertex_position[corner];
                let uv = mesh.vertex_uv.exists.then(|| mesh.vertex_uv[corner]);
                let normal = mesh.vertex_normal.exists.then(|| mesh.vertex_normal[corner]);
                let numbers = [position.x, position.y, position.z].into_iter();
                let numbers = numbers.chain(uv.into_iter().flat_map(|uv| [uv.x, uv.y]));
                outcome.add_corner(numbers.chain(normal.into_iter().flat_map(|n| [n.x, n.y, n.z])));
            }
        }
    }
    Ok(outcome)
}

/// Returns the file's path.
fn generate(folder: &Path, style: Style, bytes: usize) -> Result<PathBuf> {
    let path = folder.join("model.obj");
    loads::write(&path, |file| style.write(bytes, file))?;
    fs::write(folder.join(obj_files::LIBRARY), obj_files::library())?;
    Ok(path)
}

fn compare(report: &mut Report, case: &str, path: &Path) -> Result<()> {
    for (case, threads) in [(case, Threads::All), (&format!("{case}, one thread"), Threads::One)] {
        if loads::baseline().is_some() {
            loads::compare(report, case, path, ["graver", loads::BASELINE], threads)?;
        } else {
            loads::compare(report, case, path, ["graver", "tobj", "ufbx"], threads)?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let is_child = loads::serve(|loader, path| match loader {
        "graver" => load_with_graver(path),
        "tobj" => load_with_tobj(path),
        "ufbx" => load_with_ufbx(path),
        _ => bail!("unknown loader {loader}"),
    })?;
    if is_child {
        return Ok(());
    }
    let (mut report, folder) = (Report::from_arguments(), tempfile::tempdir()?);
    for (case, style) in Style::ALL {
        if report.wants(case) {
            compare(&mut report, case, &generate(folder.path(), style, 100 * MEGABYTE)?)?;
        }
    }
    if report.wants("bunny") {
        match models::real("bunny/bunny.obj") {
            Some(path) => compare(&mut report, "bunny", &path)?,
            None => eprintln!("GRAVER_MODELS is not set, so `bunny` is left out"),
        }
    }
    if std::env::args().any(|case| case == "gigabyte") {
        let path = generate(folder.path(), Style::Full, 1000 * MEGABYTE)?;
        loads::compare(&mut report, "gigabyte", &path, ["graver"], Threads::All)?;
    }
    report.print();
    Ok(())
}
