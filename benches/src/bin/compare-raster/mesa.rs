//! Mesa's llvmpipe in a child process. `gl/peer.h` describes what passes between the two.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bytemuck::NoUninit;
use graver_benches::timing::median;
use tempfile::TempDir;

const TRIAL_FRAMES: usize = 7;
const INSTALL: &str = "the Mesa peer needs a C compiler, EGL and llvmpipe; on Debian: \
    apt-get install gcc libegl-dev libgl-dev libopengl-dev libegl-mesa0 libgl1-mesa-dri";

/// What a peer program reads before its first command.
pub struct Input(Vec<u8>);

impl Input {
    /// Starts with the shaders, and then the numbers that the program takes as a struct.
    pub fn new(glsl: &str, header: &[u32]) -> Self {
        let mut input = Self(Vec::new());
        input.block(format!("{glsl}\0").as_bytes());
        input.0.extend(bytemuck::cast_slice(header));
        input
    }

    /// Adds the length of `items` in bytes, and then them.
    pub fn block(&mut self, items: &[impl NoUninit]) {
        self.0.extend((size_of_val(items) as u32).to_ne_bytes());
        self.0.extend(bytemuck::cast_slice::<_, u8>(items));
    }
}

/// A peer program, compiled.
pub struct Program {
    path: PathBuf,
    _folder: TempDir,
}

/// The peer with one scene loaded.
pub struct Mesa {
    child: Child,
    pub tuning: Tuning,
}

/// The settings of llvmpipe that change its speed.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub threads: usize,
    pub vector_bits: u32,
}

/// The widths that this processor has. Left alone, llvmpipe stops at 256 bits.
fn vector_widths() -> impl Iterator<Item = u32> {
    #[cfg(target_arch = "x86_64")]
    let has = [
        true,
        is_x86_feature_detected!("avx"),
        is_x86_feature_detected!("avx512f") && !cfg!(disable_dispatch_avx512),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let has = [true, false, false];
    [128, 256, 512].into_iter().zip(has).filter_map(|(bits, has)| has.then_some(bits))
}

impl Program {
    pub fn build(code: &str) -> Result<Self> {
        let folder = TempDir::new()?;
        let (source, path) = (folder.path().join("peer.c"), folder.path().join("peer"));
        std::fs::write(&source, code)?;
        std::fs::write(folder.path().join("peer.h"), include_str!("gl/peer.h"))?;
        let mut compiler = Command::new("cc");
        compiler.arg("-O2").arg(source).arg("-o").arg(&path).args(["-lEGL", "-lOpenGL"]);
        ensure!(compiler.status().context(INSTALL)?.success(), INSTALL);
        Ok(Self { path, _folder: folder })
    }

    /// Loads `scene` with the vector width, and then the number of threads, that draw it fastest.
    pub fn start_fastest(&self, scene: &Input) -> Result<Mesa> {
        let cores = std::thread::available_parallelism()?.get();
        let widths = vector_widths().map(|vector_bits| Tuning { threads: cores, vector_bits });
        let best = self.fastest_of(scene, widths)?.tuning;
        // With none, the calling thread rasterizes.
        self.fastest_of(scene, [0, cores, 2 * cores].map(|threads| Tuning { threads, ..best }))
    }

    fn fastest_of(&self, scene: &Input, tunings: impl IntoIterator<Item = Tuning>) -> Result<Mesa> {
        let mut trials = Vec::new();
        for tuning @ Tuning { threads, vector_bits } in tunings {
            // With 512 bits, llvmpipe crashes on some scenes.
            match self.start(scene, tuning).and_then(|mut mesa| mesa.frame().map(|_| mesa)) {
                Ok(mesa) => trials.push((Vec::new(), mesa)),
                Err(error) => {
                    eprintln!(
                        "llvmpipe fails with {threads} threads of {vector_bits} bits: {error}"
                    );
                }
            }
        }
        // In turn, so that a slow spell hits them all.
        for _ in 0..TRIAL_FRAMES {
            for (times, mesa) in &mut trials {
                times.push(mesa.frame().context(INSTALL)?);
            }
        }
        let medians = trials.into_iter().map(|(times, mesa)| (median(times), mesa));
        Ok(medians.min_by(|a, b| a.0.total_cmp(&b.0)).context(INSTALL)?.1)
    }

    pub fn start(&self, scene: &Input, tuning: Tuning) -> Result<Mesa> {
        let mut command = Command::new(&self.path);
        if let Some(prefix) = std::env::var_os("GRAVER_MESA").map(PathBuf::from) {
            command.env("LD_LIBRARY_PATH", prefix.join("lib"));
            command.env("__EGL_VENDOR_LIBRARY_DIRS", prefix.join("share/glvnd/egl_vendor.d"));
        }
        let child = command
            .envs([("LIBGL_ALWAYS_SOFTWARE", "1"), ("GALLIUM_DRIVER", "llvmpipe")])
            .env("LP_NUM_THREADS", tuning.threads.to_string())
            .env("LP_NATIVE_VECTOR_WIDTH", tuning.vector_bits.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut mesa = Mesa { child, tuning };
        mesa.exchange(&scene.0, &mut [])?;
        Ok(mesa)
    }
}

impl Tuning {
    /// For a frame that is not timed.
    pub const ANY: Self = Self { threads: 0, vector_bits: 128 };
}

impl Mesa {
    /// Draws a frame, and returns the milliseconds that it took by the peer's own clock.
    pub fn frame(&mut self) -> Result<f64> {
        let mut milliseconds = [0; 8];
        self.exchange(b"f", &mut milliseconds)?;
        Ok(f64::from_ne_bytes(milliseconds))
    }

    /// Returns the last frame's pixels, which take so many `bytes`.
    pub fn pixels(&mut self, bytes: usize) -> Result<Vec<u8>> {
        let mut pixels = vec![0; bytes];
        self.exchange(b"p", &mut pixels)?;
        Ok(pixels)
    }

    pub fn version(&mut self) -> Result<String> {
        let mut name = [0; 256];
        self.exchange(b"v", &mut name)?;
        Ok(String::from_utf8_lossy(&name).trim_end_matches('\0').to_owned())
    }

    fn exchange(&mut self, request: &[u8], answer: &mut [u8]) -> Result<()> {
        self.child.stdin.as_mut().context("no pipe")?.write_all(request)?;
        Ok(self.child.stdout.as_mut().context("no pipe")?.read_exact(answer)?)
    }
}

impl Drop for Mesa {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
