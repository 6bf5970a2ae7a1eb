//! Running a program that draws a model at 1024×768.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use graver_benches::timing::milliseconds;

const INSTALL: &str =
    "install the peers with `apt-get install f3d xvfb xauth time libosmesa6 python3-venv`";

pub struct Contender {
    /// What must wrap it, since an old F3D needs a display.
    launcher: &'static [&'static str],
    words: Vec<OsString>,
    no_background: &'static str,
    pub picture: PathBuf,
}

impl Contender {
    pub fn graver(model: &Path, folder: &Path) -> Result<Self> {
        let words = vec![
            std::env::current_exe()?.with_file_name("graver").into(),
            "render".into(),
            model.into(),
        ];
        let picture = folder.join("graver.png");
        Ok(Self { launcher: &[], words, no_background: "--background=transparent", picture })
    }

    /// The system's.
    pub fn f3d(model: &Path, folder: &Path) -> Self {
        let (words, picture) = (vec!["f3d".into(), model.into()], folder.join("f3d.png"));
        Self { launcher: &["xvfb-run", "-a"], words, no_background: "--no-background", picture }
    }

    /// The one that `benches/compare` has installed.
    pub fn f3d_4(model: &Path, folder: &Path) -> Result<Self> {
        let python = std::env::current_exe()?.with_file_name("..").join("python/bin/python");
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("python/f3d_peer.py");
        let (words, picture) =
            (vec![python.into(), script.into(), model.into()], folder.join("f3d-4.png"));
        Ok(Self { launcher: &[], words, no_background: "--background=transparent", picture })
    }

    /// Adds flags to every run.
    pub fn with(mut self, flags: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.words.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Returns what it printed.
    pub fn run(&self, wrapper: &[&str], flags: &[&str]) -> Result<String> {
        let mut words =
            self.launcher.iter().chain(wrapper).map(Into::into).chain(self.words.clone());
        let mut command = Command::new::<OsString>(words.next().context("no program")?);
        command.args(words).arg("--resolution=1024,768").arg("--output").arg(&self.picture);
        let output = command.args(flags).output().context(INSTALL)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{command:?} failed: {complaint}\n{INSTALL}");
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn time(&self, flags: &[&str]) -> f64 {
        let time = milliseconds(|| self.run(&[], flags).expect("it ran a moment ago"));
        if !self.launcher.is_empty() {
            // The X server is still ending, and would take a core from the next contender.
            std::thread::sleep(Duration::from_millis(200));
        }
        time
    }

    /// Of the program alone, without any display server.
    pub fn peak_megabytes(&self) -> Result<f64> {
        let log = self.picture.with_extension("peak");
        self.run(&["time", "-f", "%M", "-o", &log.to_string_lossy()], &[])?;
        Ok(std::fs::read_to_string(log)?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }

    /// Whether much of the latest picture is far from grey.
    pub fn has_drawn_color(&self) -> Result<bool> {
        let picture = image::open(&self.picture)?.into_rgb8();
        let colorful = picture.pixels().filter(|it| it[0].abs_diff(it[2]) > 24).count();
        Ok(colorful > picture.pixels().len() / 20)
    }

    pub fn coverage(&self, view: &[&str]) -> Result<Vec<bool>> {
        self.run(&[], &[view, &[self.no_background]].concat())?;
        Ok(image::open(&self.picture)?.into_rgba8().pixels().map(|it| it[3] >= 128).collect())
    }
}
