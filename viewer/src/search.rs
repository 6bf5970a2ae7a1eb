//! Finding the models that the command line's inputs stand for.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use graver_scene::Format;
use walkdir::{DirEntry, WalkDir};

use crate::loader::Loader;
use crate::messages::Failure;
use crate::source::Source;
use crate::wildcards;

/// The extensions of model files that we do not read.
const UNREAD: [&str; 22] = [
    "3dm", "3ds", "abc", "amf", "blend", "dae", "dxf", "fbx", "iges", "igs", "max", "off", "skp",
    "step", "stp", "usd", "usda", "usdc", "usdz", "vox", "wrl", "x3d",
];

/// What the inputs stand for.
#[derive(Default)]
pub struct Found {
    /// The inputs with folders searched, in a fixed order.
    pub sources: Vec<Source>,
    /// A failure for each part that could not be searched.
    pub failures: Vec<Failure>,
    /// The glTF, PLY and 3MF files of folders that have OBJ or STL files too. Scripts rely on the
    /// outputs and the exit status that those give alone, so these may change neither.
    incidental: HashSet<PathBuf>,
    /// How many files have each extension that we do not read.
    unread: BTreeMap<&'static str, usize>,
}

impl Found {
    pub fn new(inputs: &[PathBuf], loader: &Loader<'_>) -> Self {
        let (mut found, mut named) = (Self::default(), Vec::new());
        for input in inputs {
            match wildcards::expand(input) {
                Ok(paths) => named.extend(paths),
                Err(failure) => found.failures.push(failure),
            }
        }
        for input in &named {
            if input.is_dir() {
                found.search(input, loader);
            } else {
                found.sources.push(input.clone().into());
            }
        }
        named.iter().for_each(|path| _ = found.incidental.remove(path));
        if !found.unread.is_empty() {
            let counts: Vec<_> =
                found.unread.iter().map(|(it, count)| format!("{count} .{it}")).collect();
            loader.messages.note(format!(
                "skipped the models that Graver does not read: {}",
                counts.join(", ")
            ));
        }
        found
    }

    pub fn is_incidental(&self, source: &Source) -> bool {
        source.path().is_some_and(|path| self.incidental.contains(path))
    }

    fn search(&mut self, folder: &Path, loader: &Loader<'_>) {
        let found_before = self.sources.len() + self.failures.len();
        // Hidden entries include the `._` metadata files that macOS leaves in archives.
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut models = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if Format::of(entry.path()).is_some_and(|it| it != Format::Scene) => {
                    models.push(entry)
                }
                Ok(entry) if !entry.file_type().is_dir() => {
                    let extension = entry.path().extension().unwrap_or_default();
                    let unread = UNREAD.into_iter().filter(|it| extension.eq_ignore_ascii_case(it));
                    unread.for_each(|it| *self.unread.entry(it).or_default() += 1);
                }
                Ok(_) => {}
                Err(error) => self.failures.push(Failure::in_file(folder, error)),
            }
        }
        let is_obj_or_stl =
            |it: &DirEntry| matches!(Format::of(it.path()), Some(Format::Obj | Format::Stl));
        let has_obj_or_stl = models.iter().any(|it| is_obj_or_stl(it) && !it.file_type().is_dir());
        let lenient = loader.messages.lenient();
        for entry in models {
            let is_incidental = has_obj_or_stl && !is_obj_or_stl(&entry);
            if leads_outside(&entry, folder, loader) {
                let cause = "the link is skipped: --confine allows none that leads outside";
                let messages = if is_incidental { &lenient } else { loader.messages };
                self.failures.extend(messages.warn(entry.path(), cause).err());
            } else if entry.path().is_file() {
                self.incidental.extend(is_incidental.then(|| entry.path().to_owned()));
                self.sources.push(Source::File(entry.into_path()));
            }
        }
        if self.sources.len() + self.failures.len() == found_before {
            let cause = "the folder holds no .obj, .stl, .gltf, .glb, .ply or .3mf file";
            self.failures.push(Failure::in_file(folder, cause));
        }
    }
}

/// Whether `--confine` forbids a link that was found in `folder`. A broken one counts as leading
/// outside, so that the message does not reveal which files exist there.
fn leads_outside(entry: &DirEntry, folder: &Path, loader: &Loader<'_>) -> bool {
    let Some(root) = loader.confinement.as_ref().filter(|_| entry.path_is_symlink()) else {
        return false;
    };
    !entry.path().canonicalize().is_ok_and(|target| {
        target.starts_with(root) || folder.canonicalize().is_ok_and(|it| target.starts_with(it))
    })
}
