//! Reading STL. Its normals are often wrong or zero, so they are not used.
//!
//! It is read here rather than by a crate so that an error can name its line, and so that binary
//! files whose header begins with `solid`, as many do, are told apart by their length.

use std::path::Path;

use graver_geometry::Mesh;

use crate::{Error, Place};

const HEADER: usize = 84;
const RECORD: usize = 50;

pub(super) fn read(bytes: &[u8], name: &Path) -> Result<graver_objparse::Mesh, Error> {
    let stated =
        bytes.first_chunk::<HEADER>().map(|&[.., a, b, c, d]| u32::from_le_bytes([a, b, c, d]));
    let stated = stated.map(|count| count as usize);
    // Text in the count's place states far more triangles than a file that fits in memory holds.
    let corners = match stated.filter(|&count| count <= (bytes.len() - HEADER) / RECORD) {
        Some(0) if bytes.len() >= HEADER + RECORD => binary(&bytes[HEADER..], usize::MAX)?,
        Some(count) => binary(&bytes[HEADER..], count)?,
        None => {
            let (decoded, ..) = encoding_rs::UTF_8.decode(bytes);
            if let Some(count) = stated.filter(|_| decoded.contains('\0')) {
                let held = (bytes.len() - HEADER) / RECORD;
                return Err(Error::malformed(format!(
                    "this is not STL, or was cut short: it states {count} triangles and has room for {held}"
                )));
            }
            text(&decoded.replace("\r\n", "\n").replace('\r', "\n"), name)?
        }
    };
    joined(corners)
}

fn binary(records: &[u8], count: usize) -> Result<Vec<[f32; 3]>, Error> {
    let records = records.as_chunks::<RECORD>().0.iter().take(count);
    let points = records.flat_map(|record| record[12..48].as_chunks::<4>().0.as_chunks::<3>().0);
    let corners: Vec<_> = points.map(|point| point.map(f32::from_le_bytes)).collect();
    match corners.iter().position(|point| !point.iter().all(|value| value.is_finite())) {
        Some(corner) => Err(Error::malformed(format!(
            "triangle {} has a corner that is not finite; export the model again",
            corner / 3 + 1
        ))),
        None => Ok(corners),
    }
}

fn text(text: &str, name: &Path) -> Result<Vec<[f32; 3]>, Error> {
    let (mut corners, mut in_facet, mut offset) = (Vec::new(), 0, 0);
    let mut open_facet = None;
    for line in text.split_inclusive('\n') {
        let fault = |cause: &str| Error::malformed(cause).at(Place::in_text(name, text, offset));
        let mut words = line.split_whitespace();
        match words.next().map(str::to_ascii_lowercase).as_deref() {
            Some("vertex") => {
                let number = |word: &str| {
                    word.replace(',', ".").parse().ok().filter(|it: &f32| it.is_finite())
                };
                let point =
                    words.map(number).collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
                corners.push(point.ok_or_else(|| fault("a vertex needs three finite numbers"))?);
                in_facet += 1;
                open_facet = Some(offset);
            }
            Some("endfacet") if in_facet == 3 => (in_facet, open_facet) = (0, None),
            Some("endfacet") => return Err(fault("a facet needs three vertices")),
            Some("facet" | "outer" | "endloop" | "color") | None => {}
            Some(word) if word.starts_with("solid") || word.starts_with("end") => {}
            Some(_) => {
                return Err(fault(
                    "this is not STL: a line must start with solid, facet or vertex",
                ));
            }
        }
        offset += line.len();
    }
    match open_facet {
        Some(offset) => {
            Err(Error::malformed("the file ends inside a facet; check whether it was cut short")
                .at(Place::in_text(name, text, offset)))
        }
        None => Ok(corners),
    }
}

/// Joins equal corners, and keeps every triangle.
fn joined(corners: Vec<[f32; 3]>) -> Result<graver_objparse::Mesh, Error> {
    let count = u32::try_from(corners.len()).unwrap_or(u32::MAX) / 3;
    let soup = (0..count).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
    let welded = Mesh::new(corners, soup)?.welded(0.0)?;
    let mut mesh = graver_objparse::Mesh::default();
    mesh.triangles = welded.vertex_map.as_chunks().0.to_vec();
    mesh.positions = welded.mesh.into_parts().0;
    mesh.position_count = mesh.positions.len();
    Ok(mesh)
}
