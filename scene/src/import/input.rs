//! What can be loaded, and from where.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind};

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
}

impl Format {
    /// Tells the format by the extension: `.obj`, `.stl` or `.toml`, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "toml" => Some(Self::Scene),
            _ => None,
        }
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
        let cause = "cannot tell what this is: the name must end in .obj, .stl or .toml";
        self.format.ok_or_else(|| Error::invalid(cause).at(self.name()))
    }

    /// `None` for a path.
    pub(crate) fn into_reader(self) -> Option<Box<dyn Read + Send + 'a>> {
        self.reader
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let bytes = match self.reader {
            Some(mut reader) => reader.read_to_end(&mut bytes).map(|_| bytes),
            None => std::fs::read(&self.name),
        };
        let unreadable =
            |error| Error::new(ErrorKind::Io, format!("cannot read the file: {error}"));
        bytes.map_err(|error| unreadable(error).at(&*self.name))
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
