//! Finding the textures and other inputs that a batch could mistake for its own outputs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use graver_scene::Format;

use super::task::Task;
use crate::loader::Loader;
use crate::output::{FileSet, folder_of};
use crate::source::Source;

/// The folders in which some output exists already.
pub fn folders_in_use(tasks: &[Task<'_>]) -> BTreeSet<PathBuf> {
    let existing = tasks.iter().flat_map(Task::paths).filter(|path| path.exists());
    let mut folders = BTreeSet::new();
    existing.for_each(|path| _ = folders.insert(folder_of(&path).to_owned()));
    folders
}

/// The files that the models name, used or not, and the pictures that any file names from
/// near the `folders` of outputs. No geometry is parsed.
pub fn named_files(
    sources: &[Source],
    folders: &BTreeSet<PathBuf>,
    loader: &Loader<'_>,
) -> FileSet {
    let models = sources.iter().filter(|source| source.path().is_some());
    let named = models.flat_map(|source| {
        loader.import(source, |importer, input| importer.named_files(input)).unwrap_or_default()
    });

    let folders: Vec<_> = folders.iter().filter_map(|it| it.canonicalize().ok()).collect();
    // Textures often lie in a folder of their own, one or two under their library.
    let folders: BTreeSet<&Path> = folders.iter().flat_map(|it| it.ancestors().take(3)).collect();
    named.chain(folders.into_iter().flat_map(|folder| loader.textures_named_in(folder))).collect()
}

/// The other files that loading a source reads. Faults are left for the rendering to report.
pub fn files_read(source: &Source, loader: &Loader<'_>) -> Vec<PathBuf> {
    let files = match source.path().and_then(Format::of) {
        None | Some(Format::Stl) => return Vec::new(),
        Some(Format::Scene) => loader.document(source).map(|document| document.files),
        Some(Format::Obj) => {
            loader.import(source, |importer, input| Ok(importer.asset(input)?.files))
        }
        Some(_) => loader.import(source, |importer, input| importer.named_files(input)),
    };
    files.unwrap_or_default()
}
