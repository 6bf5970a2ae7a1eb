//! Pictures and SVG drawings as artwork.

use std::path::{Path, PathBuf};

use graver_engrave::{Artwork, decode_data_uri};
use graver_formats::Resolver;

use crate::{Error, Picture};

pub(super) fn is_data_uri(name: &str) -> bool {
    name.trim_start().starts_with("data:")
}

/// Goes by a file's extension, or by the type that a `data:` URI states.
pub(super) fn is_svg(name: &str) -> bool {
    let has_extension =
        Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
    if is_data_uri(name) { name.trim_start().starts_with("data:image/svg") } else { has_extension }
}

/// An SVG's links are found from `folder`, and added to `files`.
pub(super) fn from_data_uri(
    uri: &str,
    folder: &Path,
    resolver: &dyn Resolver,
    files: &mut Vec<PathBuf>,
) -> Result<Artwork, Error> {
    let bytes = decode_data_uri(uri)?;
    if is_svg(uri) {
        drawing(&bytes, folder, resolver, files)
    } else {
        picture(&bytes, Path::new(""))
    }
}

/// An SVG's links are found beside it, and added to `files`.
pub(super) fn from_file(
    bytes: &[u8],
    path: &Path,
    resolver: &dyn Resolver,
    files: &mut Vec<PathBuf>,
) -> Result<Artwork, Error> {
    if is_svg(&path.to_string_lossy()) {
        drawing(bytes, path.parent().unwrap_or(Path::new("")), resolver, files)
    } else {
        picture(bytes, path)
    }
}

fn picture(bytes: &[u8], name: &Path) -> Result<Artwork, Error> {
    let picture = Picture::decode_upright(bytes, name)?;
    let [width, height] = picture.size();
    Ok(Artwork::from_rgba(picture.into_pixels(), width, height)?)
}

#[cfg(feature = "svg")]
fn drawing(
    bytes: &[u8],
    folder: &Path,
    resolver: &dyn Resolver,
    files: &mut Vec<PathBuf>,
) -> Result<Artwork, Error> {
    let (found, linked) = std::sync::mpsc::channel();
    let artwork = Artwork::from_svg(bytes, |link| {
        let path = resolver.find(folder, link.as_bytes())?;
        _ = found.send(path.clone());
        resolver.read(&path)
    });
    files.extend(linked.try_iter());
    Ok(artwork?)
}

#[cfg(not(feature = "svg"))]
fn drawing(_: &[u8], _: &Path, _: &dyn Resolver, _: &mut Vec<PathBuf>) -> Result<Artwork, Error> {
    Err(Error::invalid("SVG needs graver-scene's `svg` feature"))
}
