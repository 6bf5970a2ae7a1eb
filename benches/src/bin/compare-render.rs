//! Times the whole process of making a picture of a model: `graver render` beside F3D.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use graver_benches::models;
use graver_benches::report::Report;
use graver_benches::timing::{medians_in_turn, milliseconds};

const INSTALL: &str = "install the peer with `apt-get install f3d xvfb xauth time`";
/// One view for both, to compare what they cover. The timed runs each frame the model themselves.
const SAME_VIEW: [&str; 4] = [
    "--camera-position=0.1,0.25,0.4",
    "--camera-focal-point=-0.017,0.11,0",
    "--camera-view-up=0,1,0",
    "--camera-view-angle=30",
];

/// A program, and the flags with which it draws a model at 1024×768.
struct Contender {
    /// What must wrap it, since F3D needs a display.
    launcher: &'static [&'static str],
    words: Vec<OsString>,
    no_background: &'static str,
    picture: PathBuf,
}

impl Contender {
    fn graver(model: &Path) -> Result<Self> {
        let program = std::env::current_exe()?.with_file_name("graver");
        let words = vec![program.into(), "render".into(), model.into()];
        let picture = model.with_extension("graver.png");
        Ok(Self { launcher: &[], words, no_background: "--background=transparent", picture })
    }

    fn f3d(model: &Path) -> Self {
        let (words, picture) = (vec!["f3d".into(), model.into()], model.with_extension("f3d.png"));
        Self { launcher: &["xvfb-run", "-a"], words, no_background: "--no-background", picture }
    }

    fn run(&self, wrapper: &[&str], flags: &[&str]) -> Result<()> {
        let mut words =
            self.launcher.iter().chain(wrapper).map(Into::into).chain(self.words.clone());
        let mut command = Command::new::<OsString>(words.next().context("no program")?);
        command.args(words).arg("--resolution=1024,768").arg("--output").arg(&self.picture);
        let output = command.args(flags).output().context(INSTALL)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{command:?} failed: {complaint}\n{INSTALL}");
        Ok(())
    }

    fn time(&self) -> f64 {
        milliseconds(|| self.run(&[], &[]).expect("it ran a moment ago"))
    }

    /// Of the program alone, without its display server.
    fn peak_megabytes(&self) -> Result<f64> {
        let log = self.picture.with_extension("peak");
        self.run(&["time", "-f", "%M", "-o", &log.to_string_lossy()], &[])?;
        Ok(std::fs::read_to_string(log)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }

    fn coverage(&self) -> Result<Vec<bool>> {
        self.run(&[], &[&SAME_VIEW[..], &[self.no_background]].concat())?;
        Ok(image::open(&self.picture)?.into_rgba8().pixels().map(|it| it[3] >= 128).collect())
    }
}

fn compare(report: &mut Report, case: &str, model: &Path) -> Result<()> {
    let (ours, peer) = (Contender::graver(model)?, Contender::f3d(model));
    let (our_pixels, peer_pixels) = (ours.coverage()?, peer.coverage()?);
    let covered = peer_pixels.iter().filter(|&&is_covered| is_covered).count();
    let differing = our_pixels.iter().zip(&peer_pixels).filter(|(a, b)| a != b).count();
    ensure!(100 * differing < covered, "{case}: {differing} of {covered} covered pixels differ");

    let [our_peak, peer_peak] = [ours.peak_megabytes()?, peer.peak_megabytes()?];
    let [our_time, peer_time] =
        medians_in_turn(Duration::from_secs(6), [&mut || ours.time(), &mut || peer.time()]);
    report.add(case, "f3d", our_time, peer_time);
    report.note(format!(
        "{case}: graver peaks at {our_peak:.0} MB, and f3d at {peer_peak:.0} MB; \
         {differing} of {covered} covered pixels differ"
    ));
    Ok(())
}

fn main() -> Result<()> {
    let (mut report, folder) = (Report::from_arguments(), tempfile::tempdir()?);
    let cases: [(_, fn() -> _); _] = [("bunny", models::bunny), ("dense", models::dense)];
    for (case, make) in cases {
        if report.wants(case) {
            let model = folder.path().join(case).with_extension("obj");
            make().save(&model)?;
            compare(&mut report, case, &model)?;
        }
    }
    report.print();
    Ok(())
}
