//! What the window shows: an input, its view, and reloading it.

use std::path::PathBuf;

use graver_scene::Document;

use super::controls::Controls;
use super::watch::Watch;
use crate::arguments::View;
use crate::loader::Loader;
use crate::messages::Failure;
use crate::output::{self, Staged};
use crate::overrides::Overrides;
use crate::source::Source;

#[derive(Debug)]
pub struct Session<'a> {
    flags: &'a View,
    pub loader: &'a Loader<'a>,
    pub source: Source,
    pub document: Document,
    pub controls: Controls,
    pub watch: Option<Watch>,
    /// Why the latest load failed, while the last good picture stays up.
    pub error: Option<String>,
}

impl<'a> Session<'a> {
    pub fn open(flags: &'a View, loader: &'a Loader<'a>, source: Source) -> Result<Self, Failure> {
        let mut watch = flags.watch.then(Watch::new);
        let (document, controls) = load(flags, loader, &source, &mut watch)?;
        Ok(Self { flags, loader, source, document, controls, watch, error: None })
    }

    pub fn switch_to(&mut self, path: PathBuf) {
        match Self::open(self.flags, self.loader, Source::File(path)) {
            Ok(session) => *self = session,
            Err(failure) => self.report(&failure),
        }
    }

    /// Loads the input again if it has changed, and says whether it had.
    pub fn reload_if_changed(&mut self) -> bool {
        if !self.watch.as_mut().is_some_and(Watch::has_settled) {
            return false;
        }
        match load(self.flags, self.loader, &self.source, &mut self.watch) {
            Ok((document, mut controls)) => {
                controls.resume(&self.controls);
                (self.document, self.controls, self.error) = (document, controls, None);
            }
            Err(failure) => self.report(&failure),
        }
        true
    }

    pub fn report(&mut self, failure: &Failure) {
        if self.error.as_deref() != Some(failure.text()) {
            self.loader.messages.fail(failure);
            self.error = Some(failure.text().to_owned());
        }
    }

    /// Saves the view under the first free name in the working folder.
    pub fn screenshot(&mut self) -> Result<(), Failure> {
        let Document { scene, renderer, .. } = &mut self.document;
        let picture = self.controls.view().and_then(|view| renderer.render(scene, &view));
        let picture = picture.map_err(Failure::new)?;
        let stem = self.source.stem().to_string_lossy();
        let mut names = (1..).map(|number| PathBuf::from(format!("{stem}-{number:03}.png")));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        let mut file = Staged::default();
        file.write(&path, |out| picture.write_png(out))?;
        file.commit()?;
        self.loader.messages.tell(format!("Wrote {}", path.display()));
        Ok(())
    }
}

fn load(
    flags: &View,
    loader: &Loader<'_>,
    source: &Source,
    watch: &mut Option<Watch>,
) -> Result<(Document, Controls), Failure> {
    let mut watch_too =
        |paths: &[PathBuf]| watch.iter_mut().for_each(|it| it.add(paths.iter().cloned()));
    watch_too(&[source.name().to_owned()]);
    let failure = |error| Failure::loading(source.name(), &error);
    let overrides = Overrides::new(&flags.picture, loader.importer())?;
    let document = loader.document(source).map_err(|error| {
        // The user may fix this by editing the file, or by adding a missing one to its folder.
        let file = error.place().file().unwrap_or(source.name());
        watch_too(&[file.to_owned(), output::folder_of(file).to_owned()]);
        failure(error)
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
    let controls = Controls::new(&document).map_err(failure)?;
    document.scene = controls.fix_lights(document.scene);
    Ok((document, controls))
}
