//! `graver carve`.

mod advice;

use std::path::Path;

use graver_engrave::{CarveOptions, Error, Relief};
use graver_scene::formats::{Asset, Format};
use graver_scene::{Carved, Engraving};

use crate::arguments::{Carve, Given};
use crate::loader::Loader;
use crate::messages::Failure;
use crate::output::{self, FileSet, Staged};
use crate::source::Source;
use crate::wildcards;

pub fn run(carve: &Carve, loader: &Loader<'_>) -> Result<(), Failure> {
    let (path, flags) = (&carve.output, &carve.artwork);
    let format = Format::of(path).filter(|&format| format != Format::Gltf);
    let format =
        format.ok_or_else(|| Failure::usage("the output must end in .stl, .3mf, .ply or .obj"))?;
    flags.check()?;
    let is_scene = graver_scene::Format::of(&carve.input) == Some(graver_scene::Format::Scene);
    if !flags.is_given() && !is_scene {
        return Err(Failure::usage("give --text or --image, or a scene file that has decals"));
    }
    let source = Source::from(wildcards::expand_one(&carve.input)?);
    let (name, messages) = (source.name(), loader.messages);
    let (artwork, linked) = flags.artwork(loader.importer())?;
    let workpiece = loader.import(&source, |importer, input| importer.workpiece(input));
    let mut workpiece = workpiece.map_err(|error| Failure::loading(name, &error))?;
    messages.warn_all(name, &workpiece.warnings)?;
    messages.note_all(name, || Ok(workpiece.notes.clone()))?;
    let named = workpiece.files.iter().cloned().chain(flags.files()).chain(linked);
    let inputs: FileSet = named.chain(source.path().map(Into::into)).collect();
    inputs.protect(path)?;

    let up = carve.up.unwrap_or(workpiece.up);
    if let Some(artwork) = artwork {
        messages.note_each(|| advice::better_side(&workpiece.asset, &artwork, flags, up));
        let placement = flags.placement(up, artwork.letter_height());
        let options = CarveOptions::default().with_defects_allowed(true);
        workpiece.engravings.push(Engraving::new(artwork, placement, options));
    } else if workpiece.engravings.is_empty() {
        return Err(Failure::in_file(
            name,
            "it has no decal to carve; add one, or give --text or --image",
        ));
    }
    for Engraving { options, .. } in &mut workpiece.engravings {
        *options = (*options)
            .given(carve.raise.then_some(Relief::Raised), CarveOptions::with_relief)
            .given(carve.depth.map(|it| it as f32), CarveOptions::with_depth);
    }
    let mut carved = workpiece.carve().map_err(|error| {
        let cause = std::error::Error::source(&error).and_then(|it| it.downcast_ref());
        let is_about_place =
            matches!(cause, Some(Error::Missed | Error::DefectUnderArtwork { .. }));
        if is_about_place && flags.has_default_place() && error.place().file().is_none() {
            return Failure::in_file(
                name,
                format!("{error}; --from auto looks for a better place"),
            );
        }
        let is_about_artwork = matches!(cause, Some(Error::NoInk | Error::TooDetailed { .. }));
        Failure::loading(flags.image_file().filter(|_| is_about_artwork).unwrap_or(name), &error)
    })?;
    messages.warn_all(name, &carved.warnings)?;
    messages.note_each(|| advice::thin_strokes(&workpiece, &carved, carve.nozzle));

    write(&mut carved, format, path, &inputs)?;
    if let Some(what) = left_out(&carved.asset, format) {
        messages.note(format!("{} lacks {what} of {}", path.display(), name.display()));
    }
    let triangles: usize = carved.asset.meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    messages.tell(format!("Wrote {}: {triangles} triangles", path.display()));
    Ok(())
}

fn write(
    carved: &mut Carved,
    format: Format,
    path: &Path,
    inputs: &FileSet,
) -> Result<(), Failure> {
    let mut files = Staged::default();
    let folder = output::folder_of(path);
    match format {
        Format::Stl => files.write(path, |out| carved.asset.write_stl(out))?,
        Format::Ply => files.write(path, |out| carved.asset.write_ply(out, folder))?,
        Format::ThreeMf => files.write(path, |out| carved.asset.write_3mf(out))?,
        _ => {
            carved.add_body_material();
            let library = path.with_extension("mtl");
            inputs.protect(&library)?;
            files.write(&library, |out| carved.asset.write_mtl(out, folder))?;
            files.write(path, |out| {
                carved.asset.write_obj(out, library.file_name().map(Path::new))
            })?;
        }
    }
    files.commit()
}

/// What a format has no room for. STL has no colours at all, and whoever asks for it knows that.
fn left_out(asset: &Asset, format: Format) -> Option<&'static str> {
    let mut maps = asset.materials.iter().flat_map(|material| &material.maps);
    let has_face_colors = asset.meshes.iter().any(|mesh| !mesh.triangle_colors.is_empty());
    let has_lines = asset.meshes.iter().any(|mesh| mesh.lines.len() + mesh.points.len() > 0);
    match format {
        Format::Stl => None,
        Format::ThreeMf if has_lines && asset.images.is_empty() => Some("the lines and points"),
        Format::ThreeMf => (!asset.images.is_empty()).then_some("the textures"),
        _ if asset.images.iter().any(|image| image.embedded.is_some()) => Some("the textures"),
        Format::Obj if has_face_colors => Some("the colours of the faces"),
        Format::Obj if maps.any(|map| map.rotation != 0.0) => Some("the rotation of the textures"),
        _ => None,
    }
}
