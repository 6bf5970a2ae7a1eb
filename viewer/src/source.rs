//! Where an input comes from, and loading it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use graver_scene::objparse::DiskResolver;
use graver_scene::{Document, Error, Format, Importer, Input};

use crate::arguments::Looking;
use crate::artwork::Decal;
use crate::demos::Demo;
use crate::messages::{Failure, Messages};

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    StandardInput,
    Demo(Demo),
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Self {
        if path.as_os_str() == "-" { Self::StandardInput } else { Self::File(path) }
    }
}

impl Source {
    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::StandardInput => Path::new("<stdin>"),
            Self::Demo(demo) => Path::new(demo.scene_file().0),
        }
    }

    /// What outputs are called after.
    pub fn stem(&self) -> &OsStr {
        match self {
            Self::StandardInput => OsStr::new("stdin"),
            _ => self.name().file_stem().unwrap_or_default(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        matches!(self, Self::File(_)).then(|| self.name())
    }
}

/// Loads inputs as the common flags ask.
#[derive(Debug)]
pub struct Loader<'a> {
    disk: DiskResolver,
    pub messages: &'a Messages,
}

impl<'a> Loader<'a> {
    pub fn new(confine: Option<&Path>, messages: &'a Messages) -> Result<Self, Failure> {
        let confined = confine.map(|folder| {
            let cannot =
                |error| Failure::in_file(folder, format!("cannot confine reading to it: {error}"));
            DiskResolver::confined(folder).map_err(cannot)
        });
        Ok(Self { disk: confined.transpose()?.unwrap_or_default(), messages })
    }

    /// Hands `load` the input, and an importer that finds the files that it names.
    pub fn import<T>(
        &self,
        source: &Source,
        load: impl FnOnce(Importer<'_>, Input<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (importer, name) = (Importer::default().with_resolver(&self.disk), source.name());
        match source {
            Source::File(path) => load(importer, path.into()),
            Source::StandardInput => {
                load(importer, Input::new(name, Format::Obj, std::io::stdin()))
            }
            Source::Demo(demo) => {
                let input = Input::new(name, Format::Scene, demo.scene_file().1);
                load(Importer::default().with_resolver(&demo.resolver()), input)
            }
        }
    }

    pub fn document(&self, source: &Source) -> Result<Document, Error> {
        let mut document = self.import(source, |importer, input| importer.document(input))?;
        if matches!(source, Source::Demo(_)) {
            // Its files are in memory, and have nothing to do with namesakes on the disk.
            document.files.clear();
        }
        Ok(document)
    }

    /// Reports a loaded document's warnings, and lays the flags over it.
    pub fn dress(
        &self,
        source: &Source,
        document: Document,
        looking: &Looking,
        decal: Option<&Decal<'_>>,
    ) -> Result<Document, Failure> {
        self.messages.warn_all(source.name(), &document.warnings)?;
        let mut document = looking.apply(document);
        if let Some(decal) = decal {
            decal.add_to(&mut document, source.name(), self.messages)?;
        }
        Ok(document)
    }
}
