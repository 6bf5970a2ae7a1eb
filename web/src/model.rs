//! A model of the user's: loading it, painting text on it, and carving it.

use std::path::Path;

use graver_scene::raster::Texture;
use graver_scene::{Document, Engraving, Framing, Importer, Warning};
use wasm_bindgen::prelude::*;

use crate::files::{FileSource, Files};
use crate::label::Label;
use crate::lettering::Fonts;

/// An animation's number, and a time in it.
pub type Moment = Option<(usize, f64)>;

pub struct UserModel {
    files: Files,
    pub plain: Document,
    /// While there is text.
    labelled: Option<Labelled>,
}

/// Text needs the model as one object, so it stands still in the pose that it had.
struct Labelled {
    merged: Document,
    moment: Moment,
    framing: Framing,
}

/// A carved model's file.
#[wasm_bindgen(getter_with_clone)]
pub struct CarvedFile {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// What did not stop the carving, but may not be what was meant.
    pub warnings: Vec<String>,
}

impl UserModel {
    pub fn open(source: FileSource) -> Result<Self, JsError> {
        let files = Files::new(source);
        let importer = Importer::default().with_resolver(&files).with_player(true);
        let plain = importer.document(files.input()?)?;
        Ok(Self { files, plain, labelled: None })
    }

    pub fn is_scene_file(&self) -> bool {
        self.files.has_scene_file()
    }

    pub fn name(&self) -> &Path {
        &self.files.main
    }

    pub fn has_label(&self) -> bool {
        self.labelled.is_some()
    }

    /// The pose that the text was put on.
    pub fn moment(&self) -> Moment {
        self.labelled.as_ref()?.moment
    }

    /// Returns the document to show, facing the text unless a click has placed it.
    pub fn with_label(
        &mut self,
        label: &Label,
        fonts: &Fonts,
        moment: Moment,
    ) -> Result<Document, JsError> {
        let Some(artwork) = label.artwork(fonts)? else {
            let mut document = self.plain.clone();
            let moment = self.labelled.take().and_then(|labelled| labelled.moment);
            if let Some((player, (animation, seconds))) = document.player.as_mut().zip(moment) {
                player.pose(&mut document.scene, Some(animation), seconds)?;
            }
            return Ok(document);
        };
        let labelled = match &mut self.labelled {
            Some(labelled) => labelled,
            none => {
                let merged = posed(&self.files, moment, |it| {
                    Ok(it.with_merged(true).document(self.files.input()?)?)
                })?;
                none.insert(Labelled { framing: merged.framing.clone(), merged, moment })
            }
        };
        let mut document = Document::clone(&labelled.merged);
        let placement = label.placement(document.framing.up())?;
        let Some(object) = document.scene.objects_mut().first_mut() else {
            return Err(JsError::new("there is no model to put the text on"));
        };
        let texture = Texture::color(artwork.pixels(), artwork.width(), artwork.height())?;
        if object.add_decal(texture.into(), &placement)? == 0.0 {
            return Err(JsError::new("the text misses the model; choose another place or width"));
        }
        if !label.is_placed_by_click() {
            labelled.framing = labelled.merged.framing.clone().facing_decal(object);
        }
        (document.framing, document.size) = (labelled.framing.clone(), self.plain.size);
        Ok(document)
    }
}

/// Carves a label into a model, as `stl`, `3mf` or `ply`. `moment` is what `Page::moment` gave.
#[wasm_bindgen]
pub fn carve(
    source: FileSource,
    label: &Label,
    fonts: &Fonts,
    moment: &[f64],
    format: &str,
) -> Result<CarvedFile, JsError> {
    let files = Files::new(source);
    let moment = moment.first_chunk().map(|&[animation, seconds]| (animation as usize, seconds));
    let artwork = label.artwork(fonts)?.ok_or_else(|| JsError::new("type the text to carve"))?;
    let mut workpiece = posed(&files, moment, |importer| Ok(importer.workpiece(files.input()?)?))?;
    let placement = label.placement(workpiece.up)?;
    workpiece.engravings.push(Engraving::new(artwork, placement, label.carve_options()));
    let (carved, mut bytes) = (workpiece.carve()?, Vec::new());
    match format {
        "3mf" => carved.asset.write_3mf(&mut bytes)?,
        "ply" => carved.asset.write_ply(&mut bytes, Path::new(""))?,
        _ => carved.asset.write_stl(&mut bytes)?,
    }
    Ok(CarvedFile { bytes, warnings: carved.warnings.iter().map(Warning::to_string).collect() })
}

fn posed<T>(
    files: &Files,
    moment: Moment,
    load: impl FnOnce(Importer<'_>) -> Result<T, JsError>,
) -> Result<T, JsError> {
    let importer = Importer::default().with_resolver(files);
    match moment {
        Some((index, seconds)) => {
            load(importer.with_animation(&index.to_string()).with_time(seconds))
        }
        None => load(importer),
    }
}
