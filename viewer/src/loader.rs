//! Loading an input as the flags ask.

use std::path::{Path, PathBuf};

use graver_scene::formats::{self, Reader, Resolver};
use graver_scene::objparse::DiskResolver;
use graver_scene::{Document, Error, Format, Importer, Input};

use crate::arguments::PictureFlags;
use crate::messages::{Failure, Messages};
use crate::source::Source;

#[derive(Debug)]
pub struct Loader<'a> {
    disk: DiskResolver,
    /// The folder of `--confine`, with its links followed.
    pub confinement: Option<PathBuf>,
    flags: Option<&'a PictureFlags>,
    is_for_window: bool,
    pub messages: &'a Messages,
}

impl<'a> Loader<'a> {
    pub fn new(confine: Option<&Path>, messages: &'a Messages) -> Result<Self, Failure> {
        let confined = confine.map(|folder| {
            let cannot =
                |error| Failure::in_file(folder, format!("cannot confine reading to it: {error}"));
            DiskResolver::confined(folder).map_err(cannot)
        });
        let confinement = confine.and_then(|folder| folder.canonicalize().ok());
        Ok(Self {
            disk: confined.transpose()?.unwrap_or_default(),
            confinement,
            flags: None,
            is_for_window: false,
            messages,
        })
    }

    /// Takes the flags that change how a model is read.
    pub fn with_flags(self, flags: &'a PictureFlags) -> Self {
        Self { flags: Some(flags), ..self }
    }

    /// Lists each folder only once. A batch that writes beside its models changes their folder
    /// with every picture, and would otherwise list it again for every model.
    pub fn for_batch(self) -> Self {
        Self { disk: self.disk.with_single_listing(true), ..self }
    }

    /// Also loads what only a key would show: animations, and the maps that the studio needs.
    #[cfg(feature = "window")]
    pub fn for_window(self) -> Self {
        Self { is_for_window: true, ..self }
    }

    /// An importer that finds files on the disk, within any confinement.
    pub fn importer(&self) -> Importer<'_> {
        Importer::default().with_resolver(&self.disk)
    }

    /// Hands `load` the input, and an importer that finds the files that it names.
    pub fn import<T>(
        &self,
        source: &Source,
        load: impl FnOnce(Importer<'_>, Input<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut plain = self.flags.map_or_else(Importer::default, PictureFlags::importer);
        if self.is_for_window {
            plain = plain.with_player(true).with_physical_maps(true);
        }
        let (importer, name) = (plain.with_resolver(&self.disk), source.name());
        match source {
            Source::File(path) => load(importer, path.into()),
            Source::StandardInput => {
                load(importer, Input::new(name, Format::Obj, std::io::stdin()))
            }
            Source::Demo(demo) => {
                let input = Input::new(name, Format::Scene, demo.scene_file().1);
                load(plain.with_resolver(&demo.resolver()), input)
            }
        }
    }

    /// The pictures that the material libraries, glTF and PLY files in `folder` name. It has no
    /// links in its path.
    pub fn textures_named_in(&self, folder: &Path) -> Vec<PathBuf> {
        // The user chose a folder outside the confinement, but not what its files lead to.
        let is_outside = self.confinement.as_ref().is_some_and(|root| !folder.starts_with(root));
        let own = is_outside.then(|| DiskResolver::confined(folder).ok()).flatten();
        let disk = own.as_ref().unwrap_or(&self.disk);
        let reader = Reader::default().with_resolver(disk);
        let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let named = |file: PathBuf| match formats::Format::of(&file) {
            Some(format @ (formats::Format::Gltf | formats::Format::Ply)) => {
                disk.open(&file).map(|it| reader.named_files(&file, format, it)).unwrap_or_default()
            }
            _ if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("mtl")) => {
                reader.textures_of_library(file)
            }
            _ => Vec::new(),
        };
        files.flat_map(named).collect()
    }

    pub fn document(&self, source: &Source) -> Result<Document, Error> {
        let mut document = self.import(source, |importer, input| importer.document(input))?;
        if matches!(source, Source::Demo(_)) {
            // Its files are in memory, so disk files of the same names are not its inputs.
            document.files.clear();
        }
        Ok(document)
    }
}
