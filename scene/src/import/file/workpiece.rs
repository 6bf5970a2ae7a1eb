//! A scene file as something to carve: the object that has decals, and those decals.

use std::path::Path;

use graver_engrave::{CarveOptions, Relief};
use graver_formats::{Asset, Mesh, Up};

use super::assets::Assets;
use super::decals::{self, Content};
use super::given::Given;
use super::text::Text;
use super::{objects, schema, settings};
use crate::import::model::ModelLoader;
use crate::import::text::decode;
use crate::{Axis, Engraving, Error, Warning, Workpiece};

/// A sphere gets the triangles of one that is this many pixels wide, which are the finest.
const FINEST: f32 = f32::INFINITY;

pub(crate) fn read(
    bytes: &[u8],
    name: &Path,
    mut loader: ModelLoader<'_>,
) -> Result<Workpiece, Error> {
    let text = Text { name, text: &decode(bytes, name)? };
    let file = text.parse_file()?;
    loader.overrides = settings::overrides(&file, text, loader.overrides)?;
    let mut assets = Assets::new(text, loader);
    let up = file.up.map(|it| it.0).unwrap_or_default();

    let mut decorated = file.object.iter().filter(|object| !object.get_ref().decal.is_empty());
    let object = decorated.next().or(file.object.first());
    let object =
        object.ok_or_else(|| Error::malformed("the scene has no object to carve").at(name))?;
    if let Some(second) = decorated.next() {
        let cause = "only one object can be carved, and this is the second that has decals";
        return Err(text.fault(second, cause));
    }
    let mut workpiece = Workpiece::from(text.within(object, |it| asset(it, up, &mut assets))?);
    for entry in &object.get_ref().decal {
        let engraving = text.within(entry, |entry| engraving(entry, up, &mut assets))?;
        workpiece.engravings.push(Engraving { place: text.place(entry.span()), ..engraving });
    }
    let notes = [
        (file.object.len() > 1, "only this object is carved, and the others are left out"),
        (object.get_ref().scale.is_some(), "the object is carved at its own size, without `scale`"),
    ];
    let notes = notes.iter().filter(|(applies, _)| *applies);
    workpiece.notes.extend(notes.map(|(_, note)| Warning::new(text.place(object.span()), note)));
    workpiece.warnings.extend(assets.warnings);
    workpiece.files.extend(assets.files);
    Ok(Workpiece { up, ..workpiece })
}

fn asset(entry: &schema::Object, up: Axis, assets: &mut Assets<'_>) -> Result<Asset, Error> {
    if let (Some(name), None) = (&entry.model, entry.shape) {
        objects::check_keys(entry)?;
        return { assets.text }.within(name, |name| assets.asset(name, entry));
    } else if entry.shape == Some(schema::Shape::Plane) {
        return Err(Error::malformed("a plane has no thickness to carve; use a box"));
    }
    let object = objects::bare_object(entry, up, assets)?;
    let tessellation = object.shape.tessellation(FINEST);
    let local = tessellation.mesh()?.transformed(&tessellation.local_from_mesh.cast())?;
    let (positions, triangles) = local.into_parts();
    let mut mesh = Mesh::new(positions, triangles);
    mesh.origin = object.world_from_local.column(3).xyz().into();
    let mut asset = Asset::from(mesh);
    asset.up = if up == Axis::PlusZ { Up::Z } else { Up::Y };
    Ok(asset)
}

fn engraving(entry: &schema::Decal, up: Axis, assets: &mut Assets<'_>) -> Result<Engraving, Error> {
    let artwork = match decals::content(entry)? {
        Content::Text(words) => decals::typeset(words, entry, assets)?,
        Content::Image(name) => { assets.text }.within(name, |name| assets.artwork(name))?,
    };
    let placement = decals::placement(entry, up, artwork.letter_height())?;
    let options = CarveOptions::default()
        .with_defects_allowed(true)
        .with_relief(if entry.raise { Relief::Raised } else { Relief::Cut })
        .given(entry.depth.map(|it| it.0 as f32), CarveOptions::with_depth);
    Ok(Engraving::new(artwork, placement, options))
}
