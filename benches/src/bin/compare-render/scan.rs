//! A model as photogrammetry leaves it: a few thousand triangles, and one large photograph.

use std::f32::consts::{PI, TAU};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use graver_benches::{loads, models};
use image::{Rgb, RgbImage};

const RINGS: u32 = 36;
const SEGMENTS: u32 = 64;
const TEXTURE_SIDE: u32 = 4096;

/// Writes the OBJ file, with its library and its PNG beside it.
pub fn save(path: &Path) -> Result<()> {
    photograph().save(path.with_file_name("scan.png"))?;
    // F3D 1.3 finds a library only if it is named after the model.
    let library = path.with_extension("mtl");
    std::fs::write(&library, "newmtl scan\nKd 1 1 1\nmap_Kd scan.png\n")?;
    loads::write(path, |file| {
        writeln!(
            file,
            "mtllib {}\nusemtl scan",
            library.file_name().unwrap_or_default().display()
        )?;
        for ring in 0..=RINGS {
            for segment in 0..=SEGMENTS {
                let (u, v) = (segment as f32 / SEGMENTS as f32, ring as f32 / RINGS as f32);
                let [x, y, z] = models::on_lumpy_ball(PI * v, TAU * u);
                writeln!(file, "v {x:.6} {y:.6} {z:.6}\nvt {u:.6} {:.6}", 1.0 - v)?;
            }
        }
        for a in (0..RINGS * (SEGMENTS + 1)).filter(|it| it % (SEGMENTS + 1) < SEGMENTS) {
            let [a, b, c, d] = [a + 1, a + 2, a + SEGMENTS + 2, a + SEGMENTS + 3];
            writeln!(file, "f {a}/{a} {c}/{c} {b}/{b}\nf {b}/{b} {c}/{c} {d}/{d}")?;
        }
        Ok(())
    })
}

/// Broad patches of colour under a sensor's grain, which is what makes such a PNG large.
fn photograph() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, y| {
        let (x, y, grain) = (x as f32, y as f32, 8.0 * random.f32());
        let detail = 12.0 * (x / 7.0 + 3.0 * (y / 23.0).sin()).sin() + grain;
        Rgb([(150.0, 310.0), (120.0, 190.0), (90.0, 470.0)].map(|(mean, period)| {
            let patch = 50.0 * (x / period).sin() * (y / period).cos();
            (mean + patch + detail + 3.0 * random.f32()) as u8
        }))
    })
}
