//! Sets text with a gradient and saves it as a picture.
//!
//! `cargo run -p graver-engrave --example label -- "Ada Lovelace" label.png`

use std::error::Error;

use graver_engrave::{Artwork, Ink, TextStyle};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let text = arguments.next().unwrap_or_else(|| "Graver".to_owned());
    let output = arguments.next().unwrap_or_else(|| "label.png".to_owned());

    let ink = Ink::gradient(&[[0, 0, 255, 255], [255, 255, 0, 255], [255, 0, 0, 255]])?;
    let artwork = Artwork::from_text(&text, &TextStyle::default().with_size(96.0).with_ink(ink))?;
    let (width, height) = (artwork.width(), artwork.height());
    image::save_buffer(&output, artwork.pixels(), width, height, image::ColorType::Rgba8)?;
    println!("{output}: {width}×{height} pixels, {} outlines", artwork.outlines().len());
    Ok(())
}
