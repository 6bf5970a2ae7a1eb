//! Writes seeded random expressions as Rust source, each on lanes and on plain numbers.
//!
//! They must be source, with a `let` for each value, to reach the optimiser as a user's shader
//! does. The same steps on an array of registers do not provoke the faults that we know.

mod expression;
mod families;

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=generator");
    // Without the full optimiser, more expressions would only take longer to build.
    let count = if env::var("OPT_LEVEL").is_ok_and(|level| level == "3") { 60 } else { 3 };
    let case = |seed: u64| {
        let family = if seed % 3 == 2 { families::unplanned } else { families::ray_box };
        family(&mut Rng::with_seed(seed))
    };
    let cases: Vec<_> = (0..count).map(case).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("cases.rs"), format!("[{}]", cases.join(",\n")))
}
