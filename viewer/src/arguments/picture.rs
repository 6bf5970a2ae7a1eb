//! The flags that `view` and `render` share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use graver_scene::formats::ColorSpace;
use graver_scene::geometry::CreaseAngle;
use graver_scene::raster::{Samples, Texture};
use graver_scene::{
    Axis, Color, Document, EdgeKind, Framing, Importer, Material, Method, Renderer, Scene,
};

use super::artwork::ArtworkFlags;
use super::camera::CameraFlags;
use super::given::Given;
use super::light::{Background, LightFlags};
use super::values;
use crate::messages::Failure;

#[derive(Debug, Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureFlags {
    /// The picture's size in pixels [default: 1024x768, or the scene's]
    #[arg(long, value_name = "WxH", value_parser = values::resolution)]
    pub resolution: Option<[u32; 2]>,
    /// A CSS colour, transparent, or environment
    #[arg(long, value_name = "COLOR")]
    pub background: Option<Background>,
    /// How to draw [default: raster, or the scene's]
    #[arg(long)]
    renderer: Option<RendererName>,
    /// Samples in each pixel, for smooth edges: 1 or 4 [default: 4]
    #[arg(long, value_name = "N", value_parser = values::samples)]
    samples: Option<Samples>,
    /// The model's up axis, which moves the camera [default: +y; +z for STL and 3MF]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<Axis>,
    /// Draw edges on top: those of the triangles, of the file's own polygons, or only creases
    #[arg(long, value_name = "triangles|polygons|creases", num_args = 0..=1, require_equals = true,
        default_missing_value = "triangles")]
    edges: Option<EdgeKind>,
    /// The colour where there is no material
    #[arg(long, alias = "colour")]
    color: Option<Color>,
    /// A picture for the faces that have no material
    #[arg(long, value_name = "FILE")]
    pub texture: Option<PathBuf>,
    /// Show texels as sharp squares, for pixel art
    #[arg(long)]
    pixelated: bool,
    /// The side of each point of a point cloud, up to 256 [default: enough to close its gaps; 3
    /// in an OBJ file, or more in a large picture]
    #[arg(long, value_name = "PIXELS", value_parser = values::positive, allow_hyphen_values = true)]
    point_size: Option<f64>,
    /// Where a model has no normals, the sharpest bend that is smoothed; 0 is faceted [default: by
    /// its smoothing groups, or 40]
    #[arg(long, value_name = "DEGREES", value_parser = values::crease_angle, allow_hyphen_values = true)]
    crease_angle: Option<CreaseAngle>,
    /// How an MTL file's colours are read [default: by the exporter that it names, or linear]
    #[arg(long, alias = "mtl-colours", value_name = "SPACE", ignore_case = true)]
    mtl_colors: Option<ColorSpaceName>,
    /// Show colours as they are, with no lighting
    #[arg(long)]
    unlit: bool,
    /// Cast shadows; selects the ray renderer
    #[arg(long)]
    shadows: bool,
    /// Darken creases by ambient occlusion; selects the ray renderer
    #[arg(long)]
    occlusion: bool,
    /// Pose a glTF model by this animation, by its name or its number from 0 [default: the rest pose]
    #[arg(long, value_name = "NAME|N")]
    animation: Option<String>,
    /// The time of that pose; alone, it takes the first animation [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::number, allow_hyphen_values = true)]
    time: Option<f64>,
    #[command(flatten)]
    pub light: LightFlags,
    #[command(flatten)]
    pub camera: CameraFlags,
    #[command(flatten)]
    pub artwork: ArtworkFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum RendererName {
    Raster,
    Ray,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ColorSpaceName {
    Linear,
    Srgb,
}

impl PictureFlags {
    /// Refuses the contradictions that depend on flags' values.
    pub fn check(&self) -> Result<(), Failure> {
        if self.asks_for_raster() && (self.shadows || self.occlusion) {
            return Err(Failure::usage(
                "--shadows and --occlusion cast rays; drop --renderer raster",
            ));
        }
        if self.asks_for_raster() && self.camera.distortion().is_some() {
            return Err(Failure::usage("a lens's distortion needs rays; drop --renderer raster"));
        }
        self.camera.check()?;
        self.artwork.check()
    }

    pub fn asks_for_raster(&self) -> bool {
        self.renderer == Some(RendererName::Raster)
    }

    /// Whether an animation is named with no time, so that the window plays it.
    #[cfg(feature = "window")]
    pub fn asks_to_play(&self) -> bool {
        self.animation.is_some() && self.time.is_none()
    }

    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.artwork.files().chain(self.texture.clone()).chain(self.light.file().map(PathBuf::from))
    }

    pub fn importer(&self) -> Importer<'_> {
        let space = self.mtl_colors.map(|name| match name {
            ColorSpaceName::Linear => ColorSpace::Linear,
            ColorSpaceName::Srgb => ColorSpace::Srgb,
        });
        Importer::default()
            .given(self.crease_angle, Importer::with_crease_angle)
            .given(space, Importer::with_mtl_colors)
            .given(self.camera.camera.as_deref(), Importer::with_camera)
            .given(self.animation.as_deref(), Importer::with_animation)
            .given(self.time, Importer::with_time)
            .with_physical_maps(self.light.gives_environment())
            .with_merged(self.artwork.is_given())
    }

    /// Overrides what the input says with the flags that were given. `texture` is `--texture`'s.
    pub fn apply(&self, mut document: Document, texture: Option<Arc<Texture>>) -> Document {
        let color = self.color.or(texture.is_some().then_some(Color::WHITE));
        let material = color.map(|color| {
            Material::default()
                .with_color(color)
                .given(texture, |it, texture| it.with_texture(texture, [1.0; 2]))
        });
        let method = self.renderer.map(|name| match name {
            RendererName::Raster => Method::Raster,
            RendererName::Ray => Method::Ray,
        });
        document.size = self.resolution.unwrap_or(document.size);
        document.scene = (document.scene)
            .given(self.background, Background::apply)
            .given(material, Scene::with_default_material);
        document.renderer = (document.renderer)
            .with_unlit(self.unlit)
            .given(method.or(self.camera.distortion().map(|_| Method::Ray)), Renderer::with_method)
            .given(self.samples, Renderer::with_samples)
            .given(self.edges, |it, kind| it.with_edges(true).with_edge_kind(kind))
            .given(self.pixelated.then_some(true), Renderer::with_pixelated)
            .given(self.point_size.map(|it| it as f32), Renderer::with_point_size)
            .given(self.shadows.then_some(true), Renderer::with_shadows)
            .given(self.occlusion.then_some(true), Renderer::with_occlusion);
        let others = document.framings.iter_mut().map(|it| &mut it.framing);
        for framing in others.chain([&mut document.framing]) {
            *framing = self.camera.apply(framing.clone()).given(self.up, Framing::with_up);
        }
        document
    }
}
