//! Applying the command line's flags, artwork, texture and environment to a document.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use graver_scene::raster::Texture;
use graver_scene::{Document, Environment, Importer};

use crate::arguments::{Background, PictureFlags};
use crate::messages::{Failure, Messages};
use crate::source::Source;

/// The flags with their pictures made once, for any number of inputs.
#[derive(Debug)]
pub struct Overrides<'a> {
    flags: &'a PictureFlags,
    artwork: Option<Arc<Texture>>,
    letter_height: Option<f32>,
    /// The pictures that an SVG links to.
    linked: Vec<PathBuf>,
    texture: Option<Arc<Texture>>,
    environment: Option<Environment>,
}

impl<'a> Overrides<'a> {
    pub fn new(flags: &'a PictureFlags, importer: Importer<'_>) -> Result<Self, Failure> {
        let (artwork, linked) = flags.artwork.artwork(importer)?;
        let letter_height = artwork.as_ref().and_then(|it| it.letter_height());
        let artwork = artwork.map(|it| Texture::color(it.pixels(), it.width(), it.height()));
        let texture = flags.texture.as_deref().map(|path| {
            let texture = importer.texture(path);
            texture.map_err(|error| Failure::loading(path, &error))
        });
        let artwork = artwork.transpose().map_err(Failure::new)?.map(Arc::new);
        Ok(Self {
            flags,
            artwork,
            letter_height,
            linked,
            texture: texture.transpose()?,
            environment: flags.light.environment()?,
        })
    }

    /// Reports a loaded document's warnings, and applies the flags.
    pub fn apply(
        &self,
        source: &Source,
        document: Document,
        messages: &Messages,
    ) -> Result<Document, Failure> {
        messages.warn_all(source.name(), &document.warnings)?;
        messages.note_all(source.name(), || Ok(document.notes.clone()))?;
        let document = self.flags.apply(document, self.texture.clone());
        let mut document = self.flags.light.apply(document, self.environment.clone());
        if document.scene.environment().is_none() {
            self.check_without_environment(source.name(), messages)?;
        }
        document.files.extend(self.flags.files().chain(self.linked.clone()));
        self.add_artwork(&mut document, source.name(), messages)?;
        Ok(document)
    }

    fn check_without_environment(&self, name: &Path, messages: &Messages) -> Result<(), Failure> {
        let remedy = "add --studio or --environment";
        if matches!(self.flags.background, Some(Background::Environment)) {
            return Err(Failure::in_file(name, format!("it has no environment to show; {remedy}")));
        } else if self.flags.light.adjusts_environment() {
            messages
                .note(format!("{} has no environment to turn or dim; {remedy}", name.display()));
        }
        Ok(())
    }

    /// Lays any artwork on a lone model, or on a scene's first object.
    fn add_artwork(
        &self,
        document: &mut Document,
        name: &Path,
        messages: &Messages,
    ) -> Result<(), Failure> {
        let Some(artwork) = self.artwork.clone() else { return Ok(()) };
        let placement = self.flags.artwork.placement(document.framing.up(), self.letter_height);
        let Some(object) = document.scene.objects_mut().first_mut() else {
            return Err(Failure::in_file(name, "the scene has no object to put the artwork on"));
        };
        let landed = object.add_decal(artwork, &placement);
        if landed.map_err(|error| Failure::loading(name, &error))? == 0.0 {
            messages.warn(name, "the artwork misses the model; check --at, --from and its size")?;
        }
        Ok(())
    }
}
