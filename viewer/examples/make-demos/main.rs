//! Generates the demos' model and pictures into `demos/`.
//!
//! Run it with `cargo run -p graver --example make-demos`.

mod canvas;
mod livery;
mod loft;
mod pictures;
mod plane;

use std::error::Error;
use std::fs::File;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let demos = Path::new(env!("CARGO_MANIFEST_DIR")).join("demos");
    plane::build().write(File::create(demos.join("plane/plane.obj"))?, "plane.mtl")?;
    plane::materials().write(File::create(demos.join("plane/plane.mtl"))?)?;
    livery::paint().save(&demos.join("plane/livery.png"))?;
    pictures::rosette().save(&demos.join("engrave/rosette.png"))?;
    pictures::landscape().save(&demos.join("sprites/landscape.png"))?;
    pictures::atlas().save(&demos.join("sprites/atlas.png"))?;
    Ok(())
}
