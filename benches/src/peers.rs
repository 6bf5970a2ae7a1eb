//! The process that runs `graver-geometry`'s peers. `benches/ray-peers` describes its commands.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use graver_geometry::Ray;
use tempfile::TempDir;

/// A running process, and the folder that is shared with it.
#[derive(Debug)]
pub struct Peers {
    child: Child,
    answers: BufReader<ChildStdout>,
    folder: TempDir,
}

impl Peers {
    /// Starts the process that `benches/compare` has built.
    pub fn start() -> Result<Self> {
        let program =
            std::env::current_exe()?.with_file_name("..").join("native/release/graver-ray-peers");
        let folder = tempfile::tempdir()?;
        let mut child = Command::new(program)
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("the peers are not built; run this through benches/compare")?;
        let answers = BufReader::new(child.stdout.take().context("no pipe from the peers")?);
        Ok(Self { child, answers, folder })
    }

    /// Returns the milliseconds that a command took.
    pub fn run(&mut self, command: &str) -> Result<f64> {
        writeln!(self.child.stdin.as_ref().context("no pipe to the peers")?, "{command}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        answer.trim().parse().ok().with_context(|| format!("the peers stopped at `{command}`"))
    }

    /// Hands over a mesh and some rays.
    pub fn load(
        &mut self,
        positions: &[[f32; 3]],
        triangles: &[[u32; 3]],
        rays: &[Ray],
    ) -> Result<()> {
        let numbers = |ray: &Ray| -> [[f32; 4]; 2] {
            let (start, end) = ray.range().into_inner();
            [ray.origin().coords.push(start).into(), ray.direction().push(end).into()]
        };
        let rays: Vec<_> = rays.iter().map(numbers).collect();
        let write = |name, bytes: &[u8]| std::fs::write(self.folder.path().join(name), bytes);
        write("positions", bytemuck::cast_slice(positions))?;
        write("triangles", bytemuck::cast_slice(triangles))?;
        write("rays", bytemuck::cast_slice(&rays))?;
        self.run("load").map(drop)
    }

    /// Hands over instances' matrices, or collision queries.
    pub fn load_numbers(&mut self, numbers: &[f32]) -> Result<()> {
        std::fs::write(self.folder.path().join("numbers"), bytemuck::cast_slice(numbers))?;
        self.run("numbers").map(drop)
    }

    /// Runs a command, and returns its answers, such as each ray's `t`.
    pub fn results(&mut self, command: &str) -> Result<Vec<f32>> {
        self.run(command)?;
        self.run("save")?;
        let bytes = std::fs::read(self.folder.path().join("results"))?;
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect())
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.child.wait();
    }
}
