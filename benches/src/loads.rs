//! Timing loaders of model files.
//!
//! Each load has a process of its own, so that none inherits another's heap and each has its own
//! peak memory.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::report::Report;
use crate::timing::medians_in_turn;

/// In bytes.
pub const MEGABYTE: usize = 1_000_000;

/// The name of the loader that is Graver at another commit.
pub const BASELINE: &str = "baseline";

/// Returns this suite's program as built at another commit, if `GRAVER_BASELINE` names it.
pub fn baseline() -> Option<PathBuf> {
    std::env::var_os("GRAVER_BASELINE").map(PathBuf::from)
}

/// How many threads Graver may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    /// One for each core.
    All,
    /// One, as the peers use.
    One,
}

/// What one load took and gave.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Outcome {
    milliseconds: f64,
    /// Known on Linux only.
    peak_megabytes: Option<f64>,
    /// How many triangles it gave.
    pub triangles: usize,
    /// The size of the arrays that it gave, if that is to be reported.
    pub mesh_bytes: Option<usize>,
    /// Over all triangles, the sum of every number at their corners, each weighted by its place.
    checksum: f64,
}

impl Outcome {
    /// Stops the clock, and reads the peak of memory.
    pub fn since(start: Instant) -> Self {
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        let peak_megabytes = fs::read_to_string("/proc/self/status").ok().and_then(|status| {
            let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
            Some(kibibytes.parse::<f64>().ok()? * 1024.0 / MEGABYTE as f64)
        });
        Self { milliseconds, peak_megabytes, ..Self::default() }
    }

    /// Adds up meshes given as indices and as flat positions, uvs and normals.
    pub fn add(&mut self, indices: &[u32], attributes: [(&[f32], usize); 3]) {
        self.triangles += indices.len() / 3;
        for vertex in indices.iter().map(|&index| index as usize) {
            let of_vertex = |&(values, size): &(_, usize)| {
                <[f32]>::get(values, vertex * size..(vertex + 1) * size)
            };
            self.add_corner(attributes.iter().filter_map(of_vertex).flatten().map(|&x| x.into()));
        }
    }

    /// Adds the numbers of one corner to the checksum.
    pub fn add_corner(&mut self, numbers: impl Iterator<Item = f64>) {
        self.checksum += numbers.zip(1..).map(|(x, place)| x.abs() * f64::from(place)).sum::<f64>();
    }
}

/// If this process was started for one load, makes it with the loader's name and the file's path,
/// and returns true.
pub fn serve(load: impl FnOnce(&str, &str) -> Result<Outcome>) -> Result<bool> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [flag, loader, path] if flag == "--load" => {
            serde_json::to_writer(io::stdout(), &load(loader, path)?)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Writes a file to be loaded.
pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    fill(&mut file)?;
    file.flush()?;
    // Or the system would be writing it out during the measurements.
    Ok(file.get_ref().sync_all()?)
}

fn load_in_child(loader: &str, path: &Path, threads: Threads) -> Result<Outcome> {
    let (program, name) = match baseline().filter(|_| loader == BASELINE) {
        Some(program) => (program, "graver"),
        None => (std::env::current_exe()?, loader),
    };
    let mut child = Command::new(program);
    if threads == Threads::One {
        child.env("RAYON_NUM_THREADS", "1");
    }
    let output = child.args(["--load", name]).arg(path).stderr(Stdio::inherit()).output()?;
    serde_json::from_slice(&output.stdout).with_context(|| format!("{loader} failed"))
}

/// Times the loaders of these names on one file. Graver's comes first.
pub fn compare<const N: usize>(
    report: &mut Report,
    case: &str,
    path: &Path,
    names: [&str; N],
    threads: Threads,
) -> Result<()> {
    let mut outcomes: [Result<Outcome>; N] = std::array::from_fn(|_| Ok(Outcome::default()));
    let mut loaders = names.iter();
    let mut contenders = outcomes.each_mut().map(|outcome| {
        let loader = loaders.next().unwrap_or(&"");
        move || {
            if outcome.is_ok() {
                *outcome = load_in_child(loader, path, threads);
            }
            outcome.as_ref().map_or(f64::NAN, |outcome| outcome.milliseconds)
        }
    });
    let contenders = contenders.each_mut().map(|contender| contender as &mut dyn FnMut() -> f64);
    let medians = medians_in_turn(Duration::from_secs(3), contenders);
    let outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;

    let megabytes = fs::metadata(path)?.len() as f64 / MEGABYTE as f64;
    let rate = megabytes / medians[0] * 1e3;
    let mut note = format!("{case}: {megabytes:.0} MB at {rate:.0} MB/s");
    note.extend(outcomes[0].mesh_bytes.map(|it| format!("; the mesh has {} MB", it / MEGABYTE)));
    for (index, (outcome, loader)) in outcomes.iter().zip(names).enumerate() {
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
