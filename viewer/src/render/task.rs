//! What is to be done for one input, and sharing that out.

use std::ops::Range;
use std::path::PathBuf;

use graver_scene::Shard;

use super::cameras::Labels;
use super::names::{Names, Output};
use super::template::Slot;
use crate::arguments::PassName;
use crate::output::FileSet;
use crate::source::Source;

pub struct Task<'a> {
    pub source: Source,
    pub labels: Labels,
    pub names: &'a Names,
    /// The views that are this process's to draw.
    pub share: Range<usize>,
    /// Whether this process writes its cameras, even if it draws nothing.
    pub writes_cameras: bool,
}

impl<'a> Task<'a> {
    pub fn new(source: Source, labels: Labels, names: &'a Names) -> Self {
        Self { source, share: 0..labels.count(), labels, names, writes_cameras: false }
    }

    /// `None` for standard output.
    pub fn path(&self, output: &Output, view: usize) -> Option<PathBuf> {
        output.template.path(&self.source, Slot { labels: &self.labels, view, pass: output.pass })
    }

    pub fn cameras_path(&self) -> Option<PathBuf> {
        let slot = Slot { labels: &self.labels, view: 0, pass: PassName::Color };
        self.names.cameras.as_ref()?.path(&self.source, slot)
    }

    /// The outputs that start at a view. An animation is the first one's.
    pub fn outputs(&self, view: usize) -> impl Iterator<Item = &'a Output> + use<'a> {
        self.names.outputs.iter().filter(move |output| view == 0 || !output.is_animation())
    }

    pub fn paths_of(&self, view: usize) -> impl Iterator<Item = PathBuf> {
        self.outputs(view).filter_map(move |output| self.path(output, view))
    }

    /// Every picture that its share has.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.share.clone().flat_map(|view| self.paths_of(view))
    }

    /// Whether each view's files appear as soon as it is drawn, so that a run can resume there.
    pub fn commits_each_view(&self) -> bool {
        self.labels.are_separate() && !self.names.has_animation()
    }

    /// One of the `inputs` that has an output's name is not finished work, so the clash is reported.
    pub fn has_finished(&self, view: usize, inputs: &FileSet) -> bool {
        let is_done = |path: PathBuf| path.is_file() && !inputs.contains(&path);
        self.outputs(view).all(|output| self.path(output, view).is_some_and(is_done))
    }

    /// The views that are left to draw. With `inputs`, finished ones are skipped.
    pub fn pending(&self, inputs: Option<&FileSet>) -> impl Iterator<Item = usize> {
        let inputs = inputs.filter(|_| self.commits_each_view());
        self.share
            .clone()
            .filter(move |&view| !inputs.is_some_and(|it| self.has_finished(view, it)))
    }

    /// How many parts it can be cut into. An animation needs all its frames.
    fn steps(&self) -> usize {
        if self.names.has_animation() { 1 } else { self.labels.count() }
    }
}

/// Leaves each task only the views that are the shard's. That never depends on what exists.
pub fn share_out(tasks: &mut [Task<'_>], shard: Shard) {
    let (own, mut first) = (shard.range(tasks.iter().map(Task::steps).sum()), 0);
    for task in tasks {
        let (steps, views) = (task.steps(), task.labels.count());
        let view_at = |step: usize| (step.clamp(first, first + steps) - first) * (views / steps);
        task.share = view_at(own.start)..view_at(own.end);
        first += steps;
    }
}
