//! The models, pictures and fonts that a scene file names, each loaded once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graver_engrave::{Artwork, Font, decode_data_uri};
use graver_formats::{Asset, Image};
use graver_raster::Texture;
use toml::Spanned;

use super::schema::{self, Choice};
use super::text::Text;
use crate::import::cameras::PlacedCamera;
use crate::import::input::unreadable_format;
use crate::import::model::{ModelLoader, Overrides};
use crate::import::texture_cache;
use crate::import::textures::Role;
use crate::import::{artwork, choice, lights};
use crate::world::decal::Decal;
use crate::{Environment, Error, Format, Input, Light, Model, Warning};

pub(super) struct Assets<'a> {
    pub text: Text<'a>,
    loader: ModelLoader<'a>,
    /// What each name led to.
    paths: HashMap<String, PathBuf>,
    models: HashMap<ModelKey, Loaded>,
    pub labels: HashMap<Label, Painted>,
    /// The texture of each SVG, by its name.
    drawings: HashMap<String, Arc<Texture>>,
    /// Each decal on a model.
    pub decals: HashMap<DecalKey, Arc<Decal>>,
    pub warnings: Vec<Warning>,
    pub notes: Vec<Warning>,
    pub files: Vec<PathBuf>,
    /// The cameras of each object's model, in the scene's coordinates.
    pub cameras: Vec<PlacedCamera>,
    /// Their lights, likewise.
    pub lights: Vec<Light>,
}

/// What a model's file gives.
#[derive(Clone)]
pub(super) struct Loaded {
    pub model: Model,
    pub cameras: Vec<PlacedCamera>,
    pub lights: Vec<Light>,
}

/// A model's file, its animation, and the bits of its time.
type ModelKey = (PathBuf, Option<String>, Option<u64>);

/// Artwork's texture and, for text, its letter height.
pub(super) type Painted = (Arc<Texture>, Option<f32>);

/// All that decides how a decal's text looks.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Label {
    pub words: String,
    pub font: Option<String>,
    pub weight: Option<u32>,
    pub font_size_bits: Option<u64>,
    pub align: Option<schema::Align>,
    pub ink: Option<schema::Ink>,
}

/// Identifies a decal on a model. Models and textures are cached until the whole file has been
/// read, so their addresses cannot be reused.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct DecalKey {
    pub model_address: usize,
    pub texture_address: usize,
    /// Its `Debug` text, since floats do not implement `Hash`.
    pub placement: String,
}

impl<'a> Assets<'a> {
    pub fn new(text: Text<'a>, loader: ModelLoader<'a>) -> Self {
        let (paths, models, labels, drawings, decals, warnings, notes, files, cameras, lights) =
            Default::default();
        Self {
            text,
            loader,
            paths,
            models,
            labels,
            drawings,
            decals,
            warnings,
            notes,
            files,
            cameras,
            lights,
        }
    }

    /// The model that an object names, in that object's pose.
    pub fn model(
        &mut self,
        name: &Spanned<String>,
        entry: &schema::Object,
    ) -> Result<Loaded, Error> {
        { self.text }.within(name, |name| {
            let (format, path) = (model_format(name)?, self.find(name)?);
            let (animation, time) = self.pose(entry);
            let key = (path.clone(), animation, time.map(f64::to_bits));
            if let Some(known) = self.models.get(&key) {
                return Ok(known.clone());
            }
            let asset = self.asset(name, entry)?;
            self.notes.extend(asset.notes.iter().map(Warning::from));
            let (cameras, lights) = (PlacedCamera::all(&asset), lights::placed(&asset));
            let model = self.loader.model(asset, format).map_err(|error| error.at(&*path))?;
            self.warnings.extend_from_slice(model.warnings());
            self.files.extend_from_slice(&model.0.source.files);
            Ok(self.models.entry(key).or_insert(Loaded { model, cameras, lights }).clone())
        })
    }

    /// The animation and the time that an object's model is posed by.
    fn pose(&self, entry: &schema::Object) -> (Option<String>, Option<f64>) {
        let Overrides { animation, time, .. } = self.loader.overrides;
        let animation = animation.map(String::from).or(entry.animation.as_ref().map(Choice::text));
        (animation, time.or(entry.time.map(|it| it.0)))
    }

    /// Reads the model that an object names, and poses it.
    pub fn asset(&mut self, name: &str, entry: &schema::Object) -> Result<Asset, Error> {
        let (format, path) = (model_format(name)?, self.find(name)?);
        let reader = self.loader.resolver.open(&path).map_err(unreadable(name))?;
        let mut asset = Input::new(&path, format, reader).into_asset(self.loader.reader())?;
        // A caller's pose is for the models that have one, and the others may stand still.
        let is_asked = entry.animation.is_some() || entry.time.is_some();
        let (animation, time) = self.pose(entry);
        let warning = choice::pose(&mut asset, animation.as_deref(), time, &path)?;
        self.warnings.extend(warning.filter(|_| is_asked));
        Ok(asset)
    }

    /// A picture or an SVG, from a file or a `data:` URI.
    pub fn artwork(&mut self, name: &str) -> Result<Artwork, Error> {
        let resolver = self.loader.resolver;
        if artwork::is_data_uri(name) {
            let folder = self.text.name.parent().unwrap_or(Path::new(""));
            return artwork::from_data_uri(name, folder, resolver, &mut self.files);
        }
        let (path, bytes) = (self.find(name)?, self.read(name)?);
        artwork::from_file(&bytes, &path, resolver, &mut self.files).map_err(|error| {
            Error::malformed(format!("`{name}`: {}", error.message())).caused_by(error)
        })
    }

    /// A picture from a file or a `data:` URI. Artwork may be an SVG.
    pub fn texture(&mut self, name: &Spanned<String>, role: Role) -> Result<Arc<Texture>, Error> {
        { self.text }.within(name, |name| {
            if let Some(known) = self.drawings.get(name).filter(|_| role == Role::Artwork) {
                return Ok(known.clone());
            } else if role == Role::Artwork && artwork::is_svg(name) {
                let drawing = self.artwork(name)?;
                let texture = Texture::color(drawing.pixels(), drawing.width(), drawing.height())?;
                return Ok(self.drawings.entry(name.clone()).or_insert(texture.into()).clone());
            } else if artwork::is_data_uri(name) {
                return texture_cache::decode(&decode_data_uri(name)?, Path::new(""), role);
            }
            let image = Image::new(self.find(name)?);
            self.loader.textures.load(&[(&image, role)], self.loader.resolver).remove(0)
        })
    }

    /// The studio, or a file.
    pub fn environment(&mut self, name: &Spanned<String>) -> Result<Environment, Error> {
        { self.text }.within(name, |name| {
            if name.eq_ignore_ascii_case("studio") {
                Ok(Environment::studio())
            } else {
                Environment::decode(&self.read(name)?)
            }
        })
    }

    /// A font file if the name has a font's extension, or else an installed family.
    pub fn font(&mut self, name: &Spanned<String>) -> Result<Font, Error> {
        { self.text }.within(name, |name| {
            let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
            if ["ttf", "otf", "ttc", "otc", "woff", "woff2"].iter().any(|known| extension == *known)
            {
                Ok(Font::from_bytes(self.read(name)?)?)
            } else {
                Ok(Font::named(name))
            }
        })
    }

    fn find(&mut self, name: &str) -> Result<PathBuf, Error> {
        if let Some(path) = self.paths.get(name) {
            return Ok(path.clone());
        }
        if name.contains(char::is_control) {
            let cause = format!(
                "`{name}` holds an escape; in a path, write / for \\, or use 'single quotes'"
            );
            return Err(Error::malformed(cause));
        }
        let folder = self.text.name.parent().unwrap_or(Path::new(""));
        let path = self.loader.resolver.find(folder, name.as_bytes()).map_err(unreadable(name))?;
        self.files.push(path.clone());
        self.paths.insert(name.to_owned(), path.clone());
        Ok(path)
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let path = self.find(name)?;
        self.loader.resolver.read(&path).map_err(unreadable(name))
    }
}

fn model_format(name: &str) -> Result<Format, Error> {
    Format::of(name).filter(|&format| format != Format::Scene).ok_or_else(|| {
        let usual = "a model must be an .obj, .stl, .gltf, .glb, .ply or .3mf file";
        Error::malformed(unreadable_format(Path::new(name)).as_deref().unwrap_or(usual))
    })
}

fn unreadable(name: &str) -> impl FnOnce(std::io::Error) -> Error {
    move |error| Error::unreadable(format_args!("`{name}`"), error)
}
