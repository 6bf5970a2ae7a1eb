//! PLY, Greg Turk's polygon file format, with the properties that scanners and MeshLab add.

mod assemble;
mod colors;
mod faces;
mod header;
mod numbers;
mod records;
mod run;
mod text;
mod vertices;
mod write;

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::limits::MOST_ELEMENTS;
use crate::stream::{Window, decoded};
use crate::{Asset, Error, Name, Place, Resolver, Warning, threads};
use faces::Faces;
use header::{Element, Header};
use vertices::Vertices;

pub(crate) fn read(
    stream: &mut (dyn Read + Send),
    name: &Path,
    resolver: &dyn Resolver,
) -> Result<Asset, Error> {
    let mut stream = decoded(stream);
    let window = &mut Window::new(&mut stream, name);
    let header = Header::read(window)?;
    window.widen()?;
    threads::in_pool(!window.is_last, || read_elements(window, header, resolver))
}

fn read_elements(
    window: &mut Window<'_>,
    header: Header,
    resolver: &dyn Resolver,
) -> Result<Asset, Error> {
    let (Header { encoding, elements, textures }, name) = (header, window.name);
    let fault = |cause: String| Error::malformed(Place::in_file(name), cause);
    let is_vertex = |element: &&Element| element.name == "vertex";
    let vertex = elements.iter().find(is_vertex);
    let (vertex, mut vertices) = vertex
        .and_then(|element| Some((element, Vertices::new(element)?)))
        .ok_or_else(|| fault("the header has no `vertex` element with x, y and z".into()))?;

    let (mut faces, mut lines) = (Vec::new(), Vec::new());
    for element in &elements {
        let kind = Name::from(&*element.name);
        if element.count > MOST_ELEMENTS {
            let count = element.count;
            return Err(fault(format!(
                "it states {count} `{kind}` elements; the limit is {MOST_ELEMENTS}"
            )));
        }
        let mut read = |collect: &mut records::Collector<'_>| {
            records::read(window, element, encoding, collect)
        };
        if std::ptr::eq(element, vertex) {
            read(&mut |run| {
                vertices.add(run);
                Ok(())
            })?;
        } else if (kind == "face" || kind == "tristrips") && element.count > 0 {
            let lacking = || fault(format!("the `{kind}` element has no list `vertex_indices`"));
            let mut these = Faces::new(element, vertex.count).ok_or_else(lacking)?;
            read(&mut |run| these.add(run))?;
            faces.push(these);
        } else if let Some(ends) =
            element.find(&[["vertex1", "vertex2"]]).filter(|_| kind == "edge")
        {
            read(&mut |run| faces::add_edges(run, ends, vertex.count, &mut lines))?;
        } else {
            read(&mut |_| Ok(()))?;
        }
    }
    let (mut asset, end) = (Asset::default(), window.offset);
    if !window.is_rest_padding()? {
        let cause = format!("it goes on after byte {end}, where the elements that it states end");
        asset.warnings.push(Warning::new(Place::in_file(name), cause));
    }
    let images: Vec<_> =
        textures.into_iter().map(|(file, place)| asset.find_image(file, place, resolver)).collect();
    let mut mesh = vertices.finish();
    mesh.lines = lines;
    Ok(assemble::asset(asset, mesh, faces, &images, name))
}

pub(crate) fn named_files(
    stream: &mut (dyn Read + Send),
    name: &Path,
    resolver: &dyn Resolver,
) -> Vec<PathBuf> {
    let header = Header::read(&mut Window::new(&mut decoded(stream), name));
    let (textures, folder) = (header.into_iter().flat_map(|it| it.textures), name.parent());
    let folder = folder.unwrap_or(Path::new(""));
    textures.flat_map(|(file, _)| resolver.find_all(folder, file.as_bytes())).collect()
}
