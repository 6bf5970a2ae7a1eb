//! What can be loaded, and from where.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use graver_formats::{Asset, Reader};

use crate::Error;

/// A kind of file that can be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ, with its MTL files and textures.
    Obj,
    /// STL, binary or text.
    Stl,
    /// A TOML scene file, which needs the `file` feature.
    Scene,
    /// glTF 2.0, as JSON or as GLB, which needs the `gltf` feature.
    Gltf,
    /// PLY, binary or text, which needs the `ply` feature.
    Ply,
    /// 3MF, which needs the `3mf` feature.
    ThreeMf,
}

const MODEL_FORMATS: [(Format, graver_formats::Format); 5] = [
    (Format::Obj, graver_formats::Format::Obj),
    (Format::Stl, graver_formats::Format::Stl),
    (Format::Gltf, graver_formats::Format::Gltf),
    (Format::Ply, graver_formats::Format::Ply),
    (Format::ThreeMf, graver_formats::Format::ThreeMf),
];

impl Format {
    /// Tells the format by the extension, in any letter case. A scene file's is `.toml`.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        if path.as_ref().extension()?.eq_ignore_ascii_case("toml") {
            return Some(Self::Scene);
        }
        let format = graver_formats::Format::of(path)?;
        MODEL_FORMATS.into_iter().find(|it| it.1 == format).map(|it| it.0)
    }

    /// Returns its usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        self.of_model().map_or("toml", graver_formats::Format::extension)
    }

    /// `None` for a scene file.
    pub(crate) fn of_model(self) -> Option<graver_formats::Format> {
        MODEL_FORMATS.into_iter().find(|it| it.0 == self).map(|it| it.1)
    }
}

/// A file to load. Any path converts to one.
pub struct Input<'a> {
    name: PathBuf,
    format: Option<Format>,
    reader: Option<Box<dyn Read + Send + 'a>>,
}

impl<P: AsRef<Path>> From<P> for Input<'_> {
    fn from(path: P) -> Self {
        Self { name: path.as_ref().to_owned(), format: Format::of(path), reader: None }
    }
}

impl<'a> Input<'a> {
    /// Takes the content from a reader, such as a byte slice.
    ///
    /// `name` stands in messages, and its folder is where the files that it names are looked for.
    pub fn new(name: impl Into<PathBuf>, format: Format, reader: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), format: Some(format), reader: Some(Box::new(reader)) }
    }

    pub(crate) fn name(&self) -> &Path {
        &self.name
    }

    pub(crate) fn format(&self) -> Result<Format, Error> {
        let cause = "cannot tell what this is: \
            the name must end in .obj, .stl, .gltf, .glb, .ply, .3mf or .toml";
        let cause = || unreadable_format(&self.name).unwrap_or_else(|| cause.into());
        self.format.ok_or_else(|| Error::invalid(cause()).at(self.name()))
    }

    /// Reads it as a model, in any format.
    pub(crate) fn into_asset(self, reader: Reader<'_>) -> Result<Asset, Error> {
        let (format, name) = (self.model_format()?, self.name.clone());
        Ok(reader.read(name, format, self.open()?)?)
    }

    pub(crate) fn model_format(&self) -> Result<graver_formats::Format, Error> {
        let cause = "this is a scene file, where a model is needed";
        self.format()?.of_model().ok_or_else(|| Error::invalid(cause).at(self.name()))
    }

    pub(crate) fn open(self) -> Result<Box<dyn Read + Send + 'a>, Error> {
        match self.reader {
            Some(reader) => Ok(reader),
            None => Ok(Box::new(File::open(&self.name).map_err(unreadable(&self.name))?)),
        }
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>, Error> {
        let (name, mut bytes) = (self.name.clone(), Vec::new());
        self.open()?.read_to_end(&mut bytes).map_err(unreadable(&name))?;
        Ok(bytes)
    }
}

/// Says what a model file is, if its extension is that of a common format which we do not read.
pub(super) fn unreadable_format(path: &Path) -> Option<String> {
    let format = match path.extension()?.to_ascii_lowercase().to_str()? {
        "fbx" => "an FBX",
        "dae" => "a COLLADA",
        "step" | "stp" => "a STEP",
        "usd" | "usda" | "usdc" | "usdz" => "a USD",
        "blend" => "a Blender",
        _ => return None,
    };
    Some(format!(
        "this is {format} file, which Graver does not read; export the model as glTF, OBJ or STL"
    ))
}

fn unreadable(name: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |error| Error::unreadable("the file", error).at(name)
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
