//! `graver carve`.

use std::path::Path;

use graver_engrave::{CarveOptions, Relief};
use graver_scene::formats::{Asset, Format};

use crate::arguments::Carve;
use crate::loader::Loader;
use crate::messages::Failure;
use crate::output::{self, FileSet, Staged};
use crate::source::Source;
use crate::wildcards;

pub fn run(carve: &Carve, loader: &Loader<'_>) -> Result<(), Failure> {
    let path = &carve.output;
    let format = Format::of(path).filter(|&format| format != Format::Gltf);
    let format =
        format.ok_or_else(|| Failure::usage("the output must end in .stl, .3mf, .ply or .obj"))?;
    let source = Source::from(wildcards::expand_one(&carve.input)?);
    let (name, messages) = (source.name(), loader.messages);
    let artwork =
        carve.artwork.artwork()?.ok_or_else(|| Failure::usage("give --text or --image"))?;
    let asset = loader.import(&source, |importer, input| importer.asset(input));
    let asset = asset.map_err(|error| Failure::loading(name, &error))?;
    messages.warn_all(name, &asset.warnings.iter().map(Into::into).collect::<Vec<_>>())?;
    messages.note_all(name, || Ok(asset.notes.iter().map(Into::into).collect()))?;
    let named = asset.files.iter().cloned().chain(carve.artwork.files());
    let inputs: FileSet = named.chain(source.path().map(Into::into)).collect();
    inputs.protect(path)?;

    let placement = carve.artwork.placement(carve.up.unwrap_or(asset.up.into()));
    let relief = if carve.raise { Relief::Raised } else { Relief::Cut };
    let mut options = CarveOptions::default().with_relief(relief);
    if let Some(depth) = carve.depth {
        options = options.with_depth(depth as f32);
    }
    let carved = graver_scene::carve(&asset, &artwork, &placement, &options);
    let carved = carved.map_err(|error| Failure::loading(name, &error))?;
    carved.warnings.iter().try_for_each(|warning| messages.warn(name, warning))?;

    let mut files = Staged::default();
    let folder = output::folder_of(path);
    match format {
        Format::Stl => files.write(path, |out| carved.asset.write_stl(out))?,
        Format::Ply => files.write(path, |out| carved.asset.write_ply(out, folder))?,
        Format::ThreeMf => files.write(path, |out| carved.asset.write_3mf(out))?,
        _ => {
            let library = path.with_extension("mtl");
            inputs.protect(&library)?;
            files.write(&library, |out| carved.asset.write_mtl(out, folder))?;
            files.write(path, |out| {
                carved.asset.write_obj(out, library.file_name().map(Path::new))
            })?;
        }
    }
    files.commit()?;
    if let Some(what) = left_out(&carved.asset, format) {
        messages.note(format!("{} lacks {what} of {}", path.display(), name.display()));
    }
    let triangles: usize = carved.asset.meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    messages.tell(format!("Wrote {}: {triangles} triangles", path.display()));
    Ok(())
}

/// What a format has no room for. STL has no colours at all, and whoever asks for it knows that.
fn left_out(asset: &Asset, format: Format) -> Option<&'static str> {
    let mut maps = asset.materials.iter().flat_map(|material| &material.maps);
    let has_face_colors = asset.meshes.iter().any(|mesh| !mesh.triangle_colors.is_empty());
    match format {
        Format::Stl => None,
        Format::ThreeMf => (!asset.images.is_empty()).then_some("the textures"),
        _ if asset.images.iter().any(|image| image.embedded.is_some()) => Some("the textures"),
        Format::Obj if has_face_colors => Some("the colours of the faces"),
        Format::Obj if maps.any(|map| map.rotation != 0.0) => Some("the rotation of the textures"),
        _ => None,
    }
}
