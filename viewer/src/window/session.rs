//! What the window shows: an input or the models of a folder, and reloading them.

use std::path::PathBuf;

use graver::{Demo, Start, Viewer};
use graver_scene::{Document, Format};

use super::watch::Watch;
use crate::arguments::View;
use crate::loader::Loader;
use crate::messages::{Failure, printable};
use crate::output::{self, Staged};
use crate::overrides::Overrides;
use crate::search::Found;
use crate::source::Source;

#[derive(Debug)]
pub struct Session<'a> {
    flags: &'a View,
    loader: &'a Loader<'a>,
    /// The one input, or the models of a folder.
    sources: Vec<Source>,
    /// The one that was last asked for. It is not the one shown if it failed to load.
    index: usize,
    shown: Source,
    pub viewer: Viewer,
    pub watch: Option<Watch>,
    /// Why the latest load failed, while the last good picture stays up.
    pub error: Option<String>,
}

impl<'a> Session<'a> {
    /// Of a folder's models, it shows the first that loads.
    pub fn open(flags: &'a View, loader: &'a Loader<'a>, input: Source) -> Result<Self, Failure> {
        let (sources, mut failure) = (models_of(input, loader)?, Failure::Reported);
        for (index, source) in sources.iter().enumerate() {
            loader.messages.fail(&failure);
            let mut watch = flags.watch.then(Watch::new);
            let viewer = load(flags, loader, source, &mut watch).and_then(|document| {
                let viewer = Viewer::new(document, start(flags, source));
                viewer.map_err(|error| Failure::loading(source.name(), &error))
            });
            match viewer {
                Ok(viewer) => {
                    let shown = source.clone();
                    return Ok(Self {
                        flags,
                        loader,
                        sources,
                        index,
                        shown,
                        viewer,
                        watch,
                        error: None,
                    });
                }
                Err(latest) => failure = latest,
            }
        }
        Err(failure)
    }

    /// If none of its models loads, the session goes on as it was.
    pub fn switch_to(&mut self, path: PathBuf) {
        match Self::open(self.flags, self.loader, Source::File(path)) {
            Ok(session) => *self = session,
            Err(failure) => self.report(&failure),
        }
    }

    /// Goes to a later or an earlier model of the folder, and round at its ends.
    pub fn step(&mut self, step: isize) {
        let count = self.sources.len().cast_signed();
        if count > 1 {
            self.index = (self.index.cast_signed() + step).rem_euclid(count).cast_unsigned();
            self.watch = self.flags.watch.then(Watch::new);
            self.load_again();
        }
    }

    /// Loads the input again if it has changed, and says whether it had.
    pub fn reload_if_changed(&mut self) -> bool {
        let has_changed = self.watch.as_mut().is_some_and(Watch::has_settled);
        if has_changed {
            self.load_again();
        }
        has_changed
    }

    fn load_again(&mut self) {
        let source = self.sources[self.index].clone();
        let outcome =
            load(self.flags, self.loader, &source, &mut self.watch).and_then(|document| {
                let outcome = if source == self.shown {
                    self.viewer.reload(document, true)
                } else {
                    self.viewer.switch_to(document, start(self.flags, &source))
                };
                outcome.map_err(|error| Failure::loading(source.name(), &error))
            });
        match outcome {
            Ok(()) => (self.shown, self.error) = (source, None),
            Err(failure) => self.report(&failure),
        }
    }

    /// The input's name, with its place in the folder.
    pub fn title(&self) -> String {
        let name =
            printable(self.sources[self.index].name().file_name().unwrap_or_default().display());
        let count = self.sources.len();
        let place =
            if count > 1 { format!(" ({} of {count})", self.index + 1) } else { String::new() };
        format!("{name}{place}{}", if self.error.is_some() { " (error)" } else { "" })
    }

    pub fn report(&mut self, failure: &Failure) {
        if self.error.as_deref() != Some(failure.text()) {
            self.loader.messages.fail(failure);
            self.error = Some(failure.text().to_owned());
        }
    }

    /// Saves the view under the first free name in the working folder.
    pub fn screenshot(&mut self) -> Result<(), Failure> {
        let picture = self.viewer.picture()?;
        let stem = self.shown.stem().to_string_lossy();
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let mut file = Staged::default();
        file.write(&path, |out| picture.write_png(out))?;
        file.commit()?;
        self.loader.messages.tell(format!("Wrote {}", path.display()));
        Ok(())
    }
}

/// Never empty.
fn models_of(input: Source, loader: &Loader<'_>) -> Result<Vec<Source>, Failure> {
    let Some(folder) = input.path().filter(|path| path.is_dir()) else { return Ok(vec![input]) };
    let Found { sources, mut failures, .. } = Found::new(&[folder.to_owned()], loader);
    let fatal = failures.pop_if(|_| sources.is_empty());
    failures.iter().for_each(|failure| loader.messages.fail(failure));
    fatal.map_or(Ok(sources), Err)
}

fn start(flags: &View, source: &Source) -> Start {
    Start {
        spins: flags.spin || *source == Source::Demo(Demo::Plane),
        plays: flags.picture.asks_to_play(),
        is_scene_file: Format::of(source.name()) == Some(Format::Scene),
    }
}

fn load(
    flags: &View,
    loader: &Loader<'_>,
    source: &Source,
    watch: &mut Option<Watch>,
) -> Result<Document, Failure> {
    let mut watch_too =
        |paths: &[PathBuf]| watch.iter_mut().for_each(|it| it.add(paths.iter().cloned()));
    watch_too(&[source.name().to_owned()]);
    let overrides = Overrides::new(&flags.picture, loader.importer())?;
    let document = loader.document(source).map_err(|error| {
        // The user may fix this by editing the file, or by adding a missing one to its folder.
        let file = error.place().file().unwrap_or(source.name());
        watch_too(&[file.to_owned(), output::folder_of(file).to_owned()]);
        Failure::loading(source.name(), &error)
    })?;
    watch_too(&document.files);
    let mut document = overrides.apply(source, document, loader.messages)?;
    watch_too(&document.files);
    // The user can turn the model, so artwork that faces away needs no note.
    loader.messages.note_all(source.name(), || document.scene.notes(&[]))?;
    if let Some(object) =
        document.scene.objects().first().filter(|_| flags.picture.artwork.is_given())
    {
        document.framing = document.framing.facing_decal(object);
    }
    Ok(document)
}
