//! COLMAP's sparse models: `cameras` has the lenses, and `images` the poses.
//!
//! A pose takes the world to OpenCV's camera frame, but pixel centres are at +0.5.

mod binary;
mod model;
mod text;

use std::path::Path;

use super::record::Listing;
use crate::Error;
use model::Model;

/// Whether it is one of a model's files.
pub(super) fn is_part(path: &Path) -> bool {
    let name = |part: Option<&'_ std::ffi::OsStr>, names: &[&str]| {
        part.is_some_and(|it| names.iter().any(|name| it == *name))
    };
    name(path.file_stem(), &["cameras", "images", "points3D"])
        && name(path.extension(), &["bin", "txt"])
}

pub(super) fn list(part: &Path, listing: &mut Listing) -> Result<(), Error> {
    let extension = part.extension().unwrap_or_default();
    let [cameras, images] =
        ["cameras", "images"].map(|stem| part.with_file_name(stem).with_extension(extension));
    let mut model = Model::new(listing, part.parent().unwrap_or(part));
    if extension == "bin" {
        binary::read(&cameras, &images, &mut model)?;
    } else {
        text::read(&cameras, &images, &mut model)?;
    }
    model.finish();
    Ok(())
}
