//! Cuts text into a tag of 60 × 20 × 3 mm, and saves it for a slicer.
//!
//! `cargo run -p graver-engrave --features carve --example name_tag -- "No. 042" tag.stl`

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};

use graver_engrave::projection::Placement;
use graver_engrave::projection::nalgebra::Vector3;
use graver_engrave::{Artwork, CarveOptions, TextStyle, carve};

/// A box whose corner `i` is at the far end of x, y and z as its bits 0, 1 and 2 say.
const SIDES: [[u32; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let text = arguments.next().unwrap_or_else(|| "No. 042".to_owned());
    let output = arguments.next().unwrap_or_else(|| "tag.stl".to_owned());

    let corner = |i: u8| [60 * (i & 1), 20 * (i >> 1 & 1), 3 * (i >> 2)].map(f32::from);
    let positions: Vec<_> = (0..8).map(corner).collect();
    let triangles = SIDES.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();

    let artwork = Artwork::from_text(&text, &TextStyle::default())?;
    let on_top = Placement::default().with_up([0.0, 0.0, 1.0]).with_from([0.0, 0.0, 1.0]);
    let projector = on_top.projector(artwork.aspect(), &positions, &triangles)?;
    let options = CarveOptions::default().with_depth(0.6);
    let tag = carve(&positions, &triangles, &artwork, &projector, &options)?;
    for warning in &tag.warnings {
        eprintln!("warning: {warning}");
    }

    let facets = tag.triangles.iter().map(|triangle| {
        let corners = triangle.map(|index| tag.positions[index as usize]);
        let [a, b, c] = corners.map(Vector3::from);
        let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        stl_io::Triangle {
            normal: stl_io::Normal::new(normal.into()),
            vertices: corners.map(stl_io::Vertex::new),
        }
    });
    let mut file = BufWriter::new(File::create(&output)?);
    stl_io::write_stl(&mut file, facets)?;
    file.flush()?;
    println!("{output}: {} triangles", tag.triangles.len());
    Ok(())
}
