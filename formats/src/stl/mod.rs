//! STL. Its normals are often wrong or zero, so they are not read.
//!
//! It is read here rather than by a crate so that an error can name its line, and so that binary
//! files whose header begins with `solid`, as many do, are told apart by their content.

mod binary;
mod colors;
mod facets;
mod plain;
mod seams;
mod text;
mod write;

use std::io::Read;
use std::path::Path;

use graver_objparse::Place;

use crate::limits::MOST_ELEMENTS;
use crate::stream::{Window, decoded};
use crate::{Asset, Error, Mesh, Up, Warning, foreign};
use facets::Facets;

/// How much of a file shows whether it is text.
const START_BYTES: u64 = 16 << 10;

pub(crate) fn read(stream: &mut (dyn Read + Send), name: &Path) -> Result<Asset, Error> {
    let mut start = Vec::new();
    let read = stream.take(START_BYTES).read_to_end(&mut start);
    read.map_err(|error| Error::unreadable(name, error))?;
    let mut whole = start.chain(stream);
    let facets = if is_binary(&start) {
        binary::read(&mut Window::new(&mut whole, name))
    } else {
        text::read(&mut Window::new(&mut decoded(whole), name))
    };
    let Facets { positions, mut triangles, colors, warning } =
        facets.map_err(|error| foreign::explain(error, &start, name))?;
    // Another format may have a small number where the count would be.
    if let Some(error) = warning.as_ref().and_then(|_| foreign::recognize(&start, name)) {
        return Err(error);
    }
    if triangles.len() > MOST_ELEMENTS {
        let cause = format!("there are more than {MOST_ELEMENTS} triangles, which is the limit");
        return Err(Error::malformed(Place::in_file(name), cause));
    }
    let positions = seams::close(positions.into_values(), &mut triangles);
    let mesh = Mesh { triangle_colors: colors, ..Mesh::new(positions, triangles) };
    let warnings = Vec::from_iter(warning.map(|cause| Warning::new(Place::in_file(name), cause)));
    Ok(Asset { up: Up::Z, warnings, ..mesh.into() })
}

fn is_binary(start: &[u8]) -> bool {
    let Some(stated) = binary::stated_count(start) else { return false };
    let (decoded, ..) = encoding_rs::UTF_8.decode(start);
    let text = decoded.trim_end_matches(text::is_padding);
    let has_control_codes = text.contains(|it: char| it < ' ' && !it.is_whitespace());
    let is_padded_text = !has_control_codes && text::has_keywords(text);
    // A text STL fails the first test: four letters, read as a count, are over 150 million triangles.
    stated <= start.len() / size_of::<binary::Record>() || (start.contains(&0) && !is_padded_text)
}
