//! Tests of `graver-engrave`, through its public API.

#[cfg(feature = "carve")]
mod carving;
mod picture;
#[cfg(feature = "svg")]
mod svg;
mod text;

use graver_engrave::{Artwork, TextStyle};

fn set(text: &str) -> Artwork {
    Artwork::from_text(text, &TextStyle::default()).unwrap()
}

/// The share of the artwork that is ink, by adding up its pixels' alpha.
fn painted_share(artwork: &Artwork) -> f64 {
    let alphas = artwork.pixels().chunks(4).map(|pixel| f64::from(pixel[3]) / 255.0);
    alphas.sum::<f64>() / f64::from(artwork.width() * artwork.height())
}

/// The signed area of each outline, positive if clockwise as the reader sees it.
fn areas(artwork: &Artwork) -> Vec<f64> {
    let area = |outline: &Vec<[f32; 2]>| {
        let at = |index: usize| outline[index % outline.len()].map(f64::from);
        (0..outline.len()).map(|i| at(i)[0] * at(i + 1)[1] - at(i)[1] * at(i + 1)[0]).sum::<f64>()
            / 2.0
    };
    artwork.outlines().iter().map(area).collect()
}

/// A black picture that is transparent wherever `is_ink` says no.
fn stencil(width: u32, height: u32, mut is_ink: impl FnMut(u32, u32) -> bool) -> Artwork {
    let pixels =
        (0..width * height).flat_map(|i| [0, 0, 0, 255 * u8::from(is_ink(i % width, i / width))]);
    Artwork::from_rgba(Vec::from_iter(pixels), width, height).unwrap()
}
