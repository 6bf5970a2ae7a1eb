//! A scene with the way that it asks to be seen.

use std::path::{Path, PathBuf};

use graver_formats::Name;
use graver_projection::Angle;

use crate::import::contents::Contents;
use crate::import::model::Purpose;
use crate::{
    Environment, Error, Framing, Importer, Input, Light, Method, NamedFraming, Picture, Player,
    Renderer, Scene, View, Views, Warning,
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
    /// A scene file's several views, if it has any.
    pub framings: Vec<NamedFraming>,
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
    /// The names of a lone model's groups or nodes. That of [part](crate::Pick::part) 1 is first.
    pub part_names: Vec<Name>,
    /// What plays a lone model's animations, if it has any and [`Importer::with_player`] asked.
    pub player: Option<Player>,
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
        let Contents { scene, framing, framings, size, rendering, warnings, notes, files, .. } =
            contents;
        let Contents { nodes, groups, player, .. } = contents;
        let part_names = if nodes.is_empty() { groups } else { nodes };
        let mut renderer = Renderer::default()
            .with_method(if rendering.casts_rays { Method::Ray } else { Method::Raster })
            .with_edges(rendering.edges.is_some())
            .with_edge_kind(rendering.edges.unwrap_or_default())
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
        Self {
            scene,
            framing,
            framings,
            renderer,
            size,
            warnings,
            notes,
            files,
            part_names,
            player,
        }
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

    /// Returns the views of the [`framings`](Self::framings), or else the one [`view`](Self::view).
    pub fn views(&self) -> Result<Views, Error> {
        let own = self.framings.iter().map(|it| &it.framing);
        let framings = own.chain(self.framings.is_empty().then_some(&self.framing));
        framings
            .map(|it| it.view(&self.scene, self.size))
            .collect::<Result<Vec<_>, _>>()
            .map(Views::from)
    }

    /// Returns the frames of one turn of the scene about its up axis, in a framing that fits them all.
    pub fn turntable(&self, frames: usize) -> Result<Views, Error> {
        self.framing.turntable(&self.scene, self.size, frames)
    }

    /// Returns from 1 to 100,000 upright views, spread evenly over a sphere round the scene.
    ///
    /// They have the framing's lens, zoom and focal point, and all stand at the one distance from
    /// which the scene fits whichever way it is seen.
    pub fn views_around(&self, count: usize) -> Result<Views, Error> {
        self.views_between(count, [-90.0, 90.0].map(Angle::from_degrees))
    }

    /// As [`views_around`](Self::views_around), between the least and the greatest angle above the
    /// horizon. Equal angles give a ring.
    pub fn views_between(&self, count: usize, elevations: [Angle<f64>; 2]) -> Result<Views, Error> {
        self.framing.spread(&self.scene, self.size, count, elevations)
    }

    /// Returns the views through a file's cameras, at the sizes that it states, or else at this
    /// document's.
    #[cfg(feature = "cameras")]
    pub fn views_through(&self, cameras: &crate::CameraFile) -> Result<Views, Error> {
        cameras.views(&self.scene, self.framing.up(), self.size)
    }

    /// Leaves the default lights where they stand for the one [`view`](Self::view), so that light and
    /// shadows are the same from every other. Lights that were told to follow the camera still do.
    pub fn with_fixed_lights(mut self) -> Result<Self, Error> {
        let view = self.view()?;
        let fixed = |light: &Light| if light.is_default { light.left_at(&view) } else { *light };
        self.scene.lights = self.scene.lights.iter().map(fixed).collect();
        Ok(self)
    }

    /// Draws the picture.
    pub fn render(&mut self) -> Result<Picture, Error> {
        let view = self.view()?;
        self.renderer.render(&self.scene, &view)
    }
}
