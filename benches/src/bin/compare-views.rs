//! Times a data set of colour and depth, written to files: `graver render --views` beside pyrender.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use graver_benches::models;
use graver_benches::report::Report;
use graver_benches::timing::{medians_in_turn, milliseconds};

const VIEWS: usize = 200;
const INSTALL: &str =
    "install what the peer needs with `apt-get install libosmesa6 time python3-venv`";

/// Returns what it printed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().context(INSTALL)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {complaint}\n{INSTALL}");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a program in `folder`, under the `time` that records its peak memory there.
fn measured(program: &str, folder: &Path) -> Result<Command> {
    let mut command = Command::new("time");
    command.args(["-f", "%M", "-o", "peak"]).current_dir(folder);
    command.arg(std::env::current_exe()?.with_file_name("..").join(program));
    Ok(command)
}

/// Each run makes a new data set, and replaces no file.
fn clear(folder: &Path) -> Result<()> {
    _ = std::fs::remove_dir_all(folder);
    Ok(std::fs::create_dir(folder)?)
}

fn peak_megabytes(folder: &Path) -> Result<f64> {
    Ok(std::fs::read_to_string(folder.join("peak"))?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// The milliseconds of the whole process.
fn graver(folder: &Path, views: usize) -> Result<f64> {
    clear(&folder.join("ours"))?;
    let mut command = measured("release/graver", folder)?;
    command.args(["render", "model.obj", "--resolution=640x480", "--pass=color,depth16"]);
    command.args(["--output=ours/{view}-{pass}.png", "--cameras-out=cameras.json"]);
    let mut result = Ok(String::new());
    let time = milliseconds(|| result = run(command.arg(format!("--views={views}"))));
    result.map(|_| time)
}

/// The milliseconds of its views alone, through the cameras that Graver last wrote.
fn pyrender(folder: &Path) -> Result<f64> {
    clear(&folder.join("peer"))?;
    let mut command = measured("python/bin/python", folder)?;
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("python/pyrender_peer.py"));
    command.args(["model.obj", "cameras.json", "peer"]).env("PYOPENGL_PLATFORM", "osmesa");
    Ok(run(&mut command)?.trim().parse()?)
}

/// How many depth pixels the peer covers, and how many differ by over a step.
fn compare_depths(folder: &Path) -> Result<[usize; 2]> {
    let (mut covered, mut differing) = (0, 0);
    for view in 0..VIEWS {
        let open = |side| image::open(folder.join(format!("{side}/{view:04}-depth16.png")));
        let [ours, peer] = [open("ours")?, open("peer")?].map(|it| it.into_luma16().into_raw());
        covered += peer.iter().filter(|&&depth| depth > 0).count();
        differing += ours.iter().zip(peer).filter(|&(a, b)| a.abs_diff(b) > 1).count();
    }
    Ok([covered, differing])
}

fn main() -> Result<()> {
    let (mut report, folder) = (Report::from_arguments(), tempfile::tempdir()?);
    let folder = folder.path();
    if report.wants("bunny") {
        models::bunny().save(&folder.join("model.obj"))?;
        let peak = |views| graver(folder, views).and_then(|_| peak_megabytes(folder));
        let [few, many, usual] = [peak(VIEWS / 10)?, peak(VIEWS * 10)?, peak(VIEWS)?];
        let peer_peak = pyrender(folder).and_then(|_| peak_megabytes(folder))?;
        let [covered, differing] = compare_depths(folder)?;
        ensure!(100 * differing < covered, "{differing} of {covered} covered pixels differ");

        let mut ours = || graver(folder, VIEWS).expect("it ran a moment ago");
        let mut peer = || pyrender(folder).expect("it ran a moment ago");
        let [our_time, peer_time] = medians_in_turn(Duration::ZERO, [&mut ours, &mut peer]);
        report.add("bunny", "pyrender", our_time, peer_time);
        report.note(format!(
            "bunny: graver peaks at {usual:.0} MB, at {few:.0} with a tenth of the views and {many:.0} \
             with ten times as many; pyrender at {peer_peak:.0} MB\n\
             bunny: {differing} of {covered} covered depth pixels differ"
        ));
    }
    report.print();
    Ok(())
}
