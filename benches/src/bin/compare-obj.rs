//! Loads generated OBJ files with Graver, tobj and ufbx.
//!
//! Each load has a process of its own, so that none inherits another's heap and each has its own
//! peak memory. The case `gigabyte` runs only when it is named.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use graver_benches::obj_files::{self, Style};
use graver_benches::report::Report;
use graver_benches::timing::medians_in_turn;
use serde::{Deserialize, Serialize};

const MEGABYTE: usize = 1_000_000;
const LOADERS: [&str; 3] = ["graver", "tobj", "ufbx"];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Outcome {
    milliseconds: f64,
    /// Known on Linux only.
    peak_megabytes: Option<f64>,
    triangles: usize,
    /// Over all triangles, the sum of every number at their corners, each weighted by its place.
    checksum: f64,
}

impl Outcome {
    fn since(start: Instant) -> Self {
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let peak_megabytes = fs::read_to_string("/proc/self/status").ok().and_then(|status| {
            let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
            Some(kibibytes.parse::<f64>().ok()? * 1024.0 / MEGABYTE as f64)
        });
        Self { milliseconds, peak_megabytes, ..Self::default() }
    }

    /// Adds up meshes given as indices and as flat positions, uvs and normals.
    fn add(&mut self, indices: &[u32], attributes: [(&[f32], usize); 3]) {
        self.triangles += indices.len() / 3;
        for vertex in indices.iter().map(|&index| index as usize) {
            let of_vertex = |&(values, size): &(_, usize)| {
                <[f32]>::get(values, vertex * size..(vertex + 1) * size)
            };
            self.add_corner(attributes.iter().filter_map(of_vertex).flatten().map(|&x| x.into()));
        }
    }

    fn add_corner(&mut self, numbers: impl Iterator<Item = f64>) {
        self.checksum += numbers.zip(1..).map(|(x, place)| x.abs() * f64::from(place)).sum::<f64>();
    }
}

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

fn load_in_child(loader: &str, path: &Path) -> Result<Outcome> {
    let mut child = Command::new(std::env::current_exe()?);
    let output = child.args(["--load", loader]).arg(path).stderr(Stdio::inherit()).output()?;
    serde_json::from_slice(&output.stdout).with_context(|| format!("{loader} failed"))
}

/// Times the first `N` loaders on one file.
fn compare<const N: usize>(
    report: &mut Report,
    case: &str,
    style: Style,
    bytes: usize,
) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(format!("{case}.obj"));
    let mut file = BufWriter::new(File::create(&path)?);
    style.write(bytes, &mut file)?;
    file.flush()?;
    // Or the system would be writing it out during the measurements.
    file.get_ref().sync_all()?;
    fs::write(folder.path().join(obj_files::LIBRARY), obj_files::library())?;
    let megabytes = fs::metadata(&path)?.len() as f64 / MEGABYTE as f64;

    let mut outcomes: [Result<Outcome>; N] = std::array::from_fn(|_| Ok(Outcome::default()));
    let (mut loaders, path) = (LOADERS.iter(), &path);
    let mut contenders = outcomes.each_mut().map(|outcome| {
        let loader = loaders.next().unwrap_or(&"");
        move || {
            if outcome.is_ok() {
                *outcome = load_in_child(loader, path);
            }
            outcome.as_ref().map_or(f64::NAN, |outcome| outcome.milliseconds)
        }
    });
    let contenders = contenders.each_mut().map(|contender| contender as &mut dyn FnMut() -> f64);
    let medians = medians_in_turn(Duration::from_secs(3), contenders);
    let outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;

    let rate = megabytes / medians[0] * 1e3;
    let mut note = format!("{case}: {megabytes:.0} MB at {rate:.0} MB/s");
    for (index, (outcome, loader)) in outcomes.iter().zip(LOADERS).enumerate() {
        let agrees = outcome.triangles == outcomes[0].triangles
            && (outcome.checksum / outcomes[0].checksum - 1.0).abs() < 1e-7;
        ensure!(agrees, "{loader} and Graver read different meshes from `{case}`");
        if index > 0 {
            report.add(case, loader, medians[0], medians[index]);
        }
        note.extend(outcome.peak_megabytes.map(|peak| format!("; {loader} peaks at {peak:.0} MB")));
    }
    report.note(note);
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, loader, path] = &arguments[..]
        && flag == "--load"
    {
        let outcome = match loader.as_str() {
            "graver" => load_with_graver(path)?,
            "tobj" => load_with_tobj(path)?,
            "ufbx" => load_with_ufbx(path)?,
            _ => bail!("unknown loader {loader}"),
        };
        return Ok(serde_json::to_writer(std::io::stdout(), &outcome)?);
    }
    let mut report = Report::from_arguments();
    for (case, style) in Style::ALL {
        if report.wants(case) {
            compare::<3>(&mut report, case, style, 100 * MEGABYTE)?;
        }
    }
    if arguments.iter().any(|case| case == "gigabyte") {
        compare::<1>(&mut report, "gigabyte", Style::Full, 1000 * MEGABYTE)?;
    }
    report.print();
    Ok(())
}
