//! A scene with the way that it asks to be seen.

use std::path::{Path, PathBuf};

use crate::import::contents::Contents;
use crate::import::model::Purpose;
use crate::{
    Environment, Error, Framing, Importer, Input, Method, Picture, Renderer, Scene, View, Warning,
};

/// What opening a model or a scene file gives: all that is needed for a picture.
///
/// ```no_run
/// let mut document = graver_scene::Document::open("part.stl")?;
/// document.size = [256, 256];
/// document.render()?.save_png("thumbnail.png")?;
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    /// What to draw. A lone model is its one object, or has one for each mesh that its nodes place.
    pub scene: Scene,
    /// Where to look from.
    pub framing: Framing,
    /// How to draw.
    pub renderer: Renderer,
    /// The width and height in pixels: 1024×768, unless a scene file or a model's camera says otherwise.
    pub size: [u32; 2],
    /// The faults that loading survived.
    pub warnings: Vec<Warning>,
    /// What sound files have that was left out, such as an unknown optional extension.
    pub notes: Vec<Warning>,
    /// The other files that were read or looked for: models, their own files, pictures and fonts.
    pub files: Vec<PathBuf>,
}

impl From<Scene> for Document {
    fn from(scene: Scene) -> Self {
        Self::new(scene.into())
    }
}

impl Importer<'_> {
    /// Loads any input. A lone model gets the default lights and framing, with +Z up for STL and 3MF.
    /// A glTF gets the studio environment, and its own lights.
    pub fn document<'i>(&self, input: impl Into<Input<'i>>) -> Result<Document, Error> {
        self.contents(input.into(), Purpose::Drawing).map(Document::new)
    }
}

impl Document {
    fn new(contents: Contents) -> Self {
        let Contents { scene, framing, size, rendering, warnings, notes, files, .. } = contents;
        let mut renderer = Renderer::default()
            .with_method(if rendering.casts_rays { Method::Ray } else { Method::Raster })
            .with_edges(rendering.edges)
            .with_shadows(rendering.shadows)
            .with_occlusion(rendering.occlusion)
            .with_soft_shadows(rendering.soft_shadows)
            .with_ground(rendering.ground)
            .with_exposure(rendering.exposure)
            .with_pixelated(rendering.pixelated);
        if let Some(tone_mapping) = rendering.tone_mapping {
            renderer = renderer.with_tone_mapping(tone_mapping);
        }
        if let Some(pixels) = rendering.point_size {
            renderer = renderer.with_point_size(pixels);
        }
        if let Some(samples) = rendering.samples {
            renderer = renderer.with_samples(samples);
        }
        Self { scene, framing, renderer, size, warnings, notes, files }
    }

    /// Opens a model or a scene file, by its extension. [`Importer`] has the options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Importer::default().document(path)
    }

    /// Turns on the studio look: soft shadows, the ground's shadow, and the built-in
    /// [environment](Environment::studio) unless the scene has one.
    #[must_use]
    pub fn with_studio(mut self) -> Self {
        self.scene.environment.get_or_insert_with(Environment::studio);
        Self { renderer: self.renderer.with_soft_shadows(true).with_ground(true), ..self }
    }

    /// Returns the view that the framing and the size give.
    pub fn view(&self) -> Result<View, Error> {
        self.framing.view(&self.scene, self.size)
    }

    /// Draws the picture.
    pub fn render(&mut self) -> Result<Picture, Error> {
        let view = self.view()?;
        self.renderer.render(&self.scene, &view)
    }
}
