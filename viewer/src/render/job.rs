//! Rendering one input to its outputs.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use graver_scene::{Animation, Document, Encoding, Error, Renderer, View, Views};
use indicatif::ProgressBar;

use super::cameras::Cameras;
use super::drawn::{Drawn, Shot, depth_scale};
use super::findings::Findings;
use super::names::Output;
use super::recorded::Recorded;
use super::task::Task;
use crate::arguments::{PassName, Render};
use crate::loader::Loader;
use crate::messages::{Failure, Messages};
use crate::output::{self, FileSet, Staged};
use crate::overrides::Overrides;

/// How many of an input's views are searched for its artwork.
const VIEWS_SEARCHED: usize = 12;

/// What is the same for every input of a batch.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub render: &'a Render,
    pub loader: &'a Loader<'a>,
    pub messages: &'a Messages,
    pub cameras: &'a Cameras,
    pub overrides: &'a Overrides<'a>,
    /// What the rest of the batch reads, and the textures beside it.
    pub inputs: &'a FileSet,
    pub recorded: &'a Recorded,
    pub progress: &'a ProgressBar,
}

/// One input, ready to draw from each view.
struct Loaded<'a> {
    job: Job<'a>,
    task: &'a Task<'a>,
    document: Document,
    views: Views,
    findings: Mutex<Findings>,
    /// The files that wait for the last view.
    files: Mutex<Staged>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Job<'a> {
    /// Returns all of the input's views, those of other shards too.
    pub fn run(self, task: &'a Task<'a>) -> Result<Views, Failure> {
        let pending =
            Vec::from_iter(task.pending(self.render.skip_existing.then_some(self.inputs)));
        let loaded = self.load(task, &pending)?;
        let (animations, stills): (Vec<_>, Vec<_>) =
            task.names.outputs.iter().partition(|it| it.is_animation());
        if !task.share.is_empty() {
            animations.iter().try_for_each(|output| loaded.write_animation(output))?;
        }
        let pending = pending.into_iter().filter(|_| !stills.is_empty());
        let Document { renderer, scene, .. } = &loaded.document;
        renderer.for_each_view(scene, &loaded.views, pending, |renderer, index, view| {
            loaded.write_view(renderer, index, view, &stills)
        })?;

        loaded.warn()?;
        let note = lock(&loaded.findings).note(scene, &loaded.views, depth_scale(self.render))?;
        self.messages
            .note_each(|| note.map(|note| format!("{}: {note}", task.source.name().display())));
        std::mem::take(&mut *lock(&loaded.files)).commit()?;
        Ok(loaded.views)
    }

    /// Refuses outputs that would replace an input.
    fn protect(
        self,
        task: &Task<'_>,
        pending: &[usize],
        document: &Document,
    ) -> Result<(), Failure> {
        let own: FileSet =
            document.files.iter().map(AsRef::as_ref).chain(task.source.path()).collect();
        for path in task.paths().chain(task.cameras_path()) {
            own.protect(&path).and(self.inputs.protect(&path))?;
        }
        let mut paths = pending.iter().flat_map(|&view| task.paths_of(view));
        let cause = "this is a picture of the data set that --cameras names, so it is not replaced; remove it, or write to another folder";
        paths
            .find(|path| self.cameras.has_picture(path))
            .map_or(Ok(()), |path| Err(Failure::in_file(&path, cause)))
    }

    fn load(self, task: &'a Task<'a>, pending: &[usize]) -> Result<Loaded<'a>, Failure> {
        let source = &task.source;
        let failure = |error| Failure::loading(source.name(), &error);
        let document = self.loader.document(source).map_err(failure)?;
        let mut document = self.overrides.apply(source, document, self.messages)?;
        self.protect(task, pending, &document)?;
        let views = self.cameras.views(&document).map_err(failure)?;
        if views.len() != task.labels.count() {
            return Err(Failure::in_file(
                source.name(),
                "its views changed while it was being read",
            ));
        }
        if self.render.skip_existing {
            self.recorded.check(task, &document, &views, self.inputs)?;
        }
        if self.render.picture.asks_for_raster()
            && (0..views.len()).flat_map(|it| views.get(it)).any(|it| it.distortion().is_some())
        {
            let name = source.name().display();
            self.messages.note(format!("the views of {name} that have distortion are cast as rays, in spite of --renderer raster"));
        }
        if task.labels.are_separate() {
            document = document.with_fixed_lights().map_err(failure)?;
        }
        self.messages.note_all(source.name(), || {
            let searched = (0..views.len()).step_by(views.len().div_ceil(VIEWS_SEARCHED));
            document
                .scene
                .notes(&searched.map(|index| views.get(index)).collect::<Result<Vec<_>, _>>()?)
        })?;
        Ok(Loaded {
            job: self,
            task,
            document,
            views,
            findings: Mutex::default(),
            files: Mutex::default(),
        })
    }
}

impl Loaded<'_> {
    fn failure(&self, error: &Error) -> Failure {
        Failure::loading(self.task.source.name(), error)
    }

    fn write_view(
        &self,
        renderer: &mut Renderer,
        index: usize,
        view: &View,
        outputs: &[&Output],
    ) -> Result<(), Failure> {
        let (mut shot, mut files) =
            (Shot::new(renderer, &self.document.scene, view, outputs), Staged::default());
        for output in outputs {
            let drawn = shot.draw(output).map_err(|error| self.failure(&error))?;
            self.inspect(&drawn, output, index)?;
            self.write(&mut files, output, index, |out| drawn.write(out, output, self.job.render))?;
            self.job.progress.inc(1);
        }
        if self.task.commits_each_view() {
            return files.commit();
        }
        lock(&self.files).append(files);
        Ok(())
    }

    fn write_animation(&self, output: &Output) -> Result<(), Failure> {
        let (mut renderer, scene) = (self.document.renderer.clone(), &self.document.scene);
        let first_view = self.views.get(0)?;
        let mut shot = Shot::new(&mut renderer, scene, &first_view, &[output]);
        let first = shot.draw(output).map_err(|error| self.failure(&error))?;
        self.inspect(&first, output, 0)?;
        let mut first = Some(first.into_picture().map_err(|error| self.failure(&error))?);
        drop(shot);
        let draw = |frame: u32| {
            self.job.progress.inc(1);
            match first.take_if(|_| frame == 0) {
                Some(picture) => Ok(picture),
                None => {
                    Shot::new(&mut renderer, scene, &self.views.get(frame as usize)?, &[output])
                        .draw(output)?
                        .into_picture()
                }
            }
        };
        let animation = Animation::new(self.views.len() as u32);
        let animation =
            self.job.render.fps.into_iter().try_fold(animation, Animation::with_frame_rate)?;
        let mut files = Staged::default();
        self.write(&mut files, output, 0, |out| match output.encoding {
            Encoding::Apng => animation.write_apng(out, draw),
            _ => animation.write_gif(out, draw),
        })?;
        lock(&self.files).append(files);
        Ok(())
    }

    /// Under `--strict`, the first fault stops the input before its view is written.
    fn inspect(&self, drawn: &Drawn<'_>, output: &Output, index: usize) -> Result<(), Failure> {
        // A flat model is rightly blank when a turntable shows its edge.
        let is_watched = std::ptr::eq(output, &self.task.names.outputs[0])
            && (index == 0 || self.task.labels.are_separate());
        if is_watched && drawn.is_blank(self.document.scene.background()) {
            lock(&self.findings).add_blank(index);
        }
        if let (Drawn::Data(passes, _), PassName::Depth16) = (drawn, output.pass) {
            let depth = passes.greatest_depth();
            lock(&self.findings).add_depth(depth);
        }
        if self.job.messages.is_strict() { self.warn() } else { Ok(()) }
    }

    fn warn(&self) -> Result<(), Failure> {
        let (findings, scale) = (*lock(&self.findings), depth_scale(self.job.render));
        let warnings =
            findings.warnings(&self.document.scene, &self.views, &self.task.labels, scale);
        let warnings = warnings.map_err(|error| self.failure(&error))?;
        warnings.iter().try_for_each(|cause| self.job.messages.warn(self.task.source.name(), cause))
    }

    fn write(
        &self,
        files: &mut Staged,
        output: &Output,
        index: usize,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let Some(path) = self.task.path(output, index) else {
            let mut bytes = Vec::new();
            fill(&mut bytes).map_err(Failure::new)?;
            return output::print(&bytes);
        };
        if output.template.is_pattern() {
            output::create_folder(output::folder_of(&path))?;
        }
        files.write(&path, fill)
    }
}
