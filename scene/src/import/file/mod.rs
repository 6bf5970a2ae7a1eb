//! Reading TOML scene files.

mod advice;
mod assets;
mod cameras;
mod decals;
mod given;
mod lighting;
mod materials;
mod objects;
mod schema;
mod settings;
mod text;
mod values;
#[cfg(feature = "carve")]
pub(super) mod workpiece;

use std::path::{Path, PathBuf};

use graver_formats::{Reader, Resolver};

use super::contents::Contents;
use super::lights;
use super::model::ModelLoader;
use super::text::decode;
use crate::{Error, Format};
use assets::Assets;
use text::Text;

pub(super) fn read(
    bytes: &[u8],
    name: &Path,
    mut loader: ModelLoader<'_>,
) -> Result<Contents, Error> {
    let decoded = decode(bytes, name)?;
    let text = Text { name, text: &decoded };
    let file = text.parse_file()?;

    let mut contents = settings::contents(&file, text)?;
    loader.overrides = settings::overrides(&file, text, loader.overrides)?;
    let chosen_camera = loader.overrides.camera;
    let mut assets = Assets::new(text, loader);
    contents.scene = lighting::apply(&file, contents.scene, &mut assets)?;
    objects::add_all(&file, &mut contents.scene, &mut assets)?;
    (contents.warnings, contents.files) = (assets.warnings, assets.files);
    contents.warnings.extend(lights::add(&mut contents.scene, assets.lights));
    (contents.notes, contents.cameras) = (assets.notes, assets.cameras);
    cameras::apply(&file, text, chosen_camera, &mut contents)?;
    Ok(contents)
}

pub(super) fn view_names(bytes: &[u8], name: &Path) -> Result<Vec<String>, Error> {
    let text = Text { name, text: &decode(bytes, name)? };
    // Most files lack the word, and a long one is slow to parse twice.
    if text.text.split("view").skip(1).all(|rest| rest.starts_with('_')) {
        return Ok(Vec::new());
    }
    cameras::view_names(&text.parse_file()?, text)
}

/// The files that a scene file names, and those that its models do.
pub(super) fn named_files(
    bytes: &[u8],
    name: &Path,
    resolver: &dyn Resolver,
) -> Result<Vec<PathBuf>, Error> {
    let file = Text { name, text: &decode(bytes, name)? }.parse_file()?;
    let objects = || file.object.iter().map(|object| object.get_ref());
    let decals = objects().flat_map(|object| &object.decal).map(|decal| decal.get_ref());
    let names = (objects().flat_map(|object| &object.model))
        .chain(file.material.values().flat_map(materials::textures))
        .chain(&file.environment)
        .chain(&file.texture)
        .chain(decals.flat_map(|decal| decal.image.iter().chain(&decal.font)))
        .chain(file.sprite.iter().map(|sprite| &sprite.get_ref().image));
    let names: std::collections::BTreeSet<_> = names.map(|name| name.get_ref()).collect();

    let (folder, mut files) = (name.parent().unwrap_or(Path::new("")), Vec::new());
    for path in names.into_iter().flat_map(|name| resolver.find(folder, name.as_bytes())) {
        if let Some(format) = Format::of(&path).and_then(Format::of_model)
            && let Ok(stream) = resolver.open(&path)
        {
            files.extend(
                Reader::default().with_resolver(resolver).named_files(&path, format, stream),
            );
        }
        files.push(path);
    }
    Ok(files)
}
