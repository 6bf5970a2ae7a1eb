//! Checking that the pictures which `--skip-existing` keeps were drawn from this run's cameras.
//!
//! More `--views`, or another lens, would otherwise pair the old pictures with new poses.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use graver_scene::nalgebra::Matrix4;
use graver_scene::projection::Convention;
use graver_scene::{CameraFile, Document, View, Views};

use super::cameras_out::relative;
use super::task::Task;
use crate::messages::Failure;
use crate::output::{FileSet, folder_of};

/// What the `--cameras-out` of an earlier run says.
#[derive(Default)]
pub struct Recorded {
    /// Many models may share a file, so the last one is kept.
    latest: Mutex<Option<(PathBuf, Option<Arc<Frames>>)>>,
    contradicted: Mutex<HashSet<PathBuf>>,
}

struct Frames {
    cameras: CameraFile,
    by_picture: HashMap<PathBuf, usize>,
}

impl Recorded {
    pub fn check(
        &self,
        task: &Task<'_>,
        document: &Document,
        views: &Views,
        inputs: &FileSet,
    ) -> Result<(), Failure> {
        let keeps_any = task.commits_each_view() || task.share.is_empty();
        let Some(path) = task.cameras_path().filter(|_| keeps_any) else { return Ok(()) };
        let Some(frames) = self.frames(&path) else { return Ok(()) };
        let (earlier, output) = (document.views_through(&frames.cameras)?, &task.names.outputs[0]);
        let folder = path.parent().unwrap_or(&path);
        for view in 0..if output.is_animation() { 1 } else { views.len() } {
            let Some(picture) = task.path(output, view) else { continue };
            let Some(&frame) =
                frames.by_picture.get(&folder.join(relative(&picture, folder_of(&path))))
            else {
                continue;
            };
            if !are_alike(&earlier.get(frame)?, &views.get(view)?)
                && task.has_finished(view, inputs)
            {
                let cause = format!(
                    "{} says that it was drawn from another camera; remove it, or drop --skip-existing",
                    path.display()
                );
                self.contradicted.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
                return Err(Failure::in_file(&picture, cause));
            }
        }
        Ok(())
    }

    /// Whether a task's file must stay, as the only record of such pictures.
    pub fn must_stay(&self, task: &Task<'_>) -> bool {
        let contradicted = self.contradicted.lock().unwrap_or_else(PoisonError::into_inner);
        task.cameras_path().is_some_and(|path| contradicted.contains(&path))
    }

    /// `None` if there is no such file, or none that can be read.
    fn frames(&self, path: &Path) -> Option<Arc<Frames>> {
        let read = || {
            let cameras = CameraFile::open(path).ok()?;
            // An animation's frames all name one picture, of which the first counts.
            let mut by_picture = HashMap::new();
            for (frame, pictures) in cameras.pictures().enumerate() {
                by_picture.entry(pictures.first()?.clone()).or_insert(frame);
            }
            Some(Arc::new(Frames { cameras, by_picture }))
        };
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(known, _)| known != path);
        latest.get_or_insert_with(|| (path.to_owned(), read())).1.clone()
    }
}

/// Whether two views are the same, but for what storing one rounds off.
fn are_alike(a: &View, b: &View) -> bool {
    let pose =
        |view: &View| view.camera().view_matrix(Convention::WGPU) * view.turn().to_homogeneous();
    // The row for depth follows the target, which is not stored.
    let lens = |view: &View| {
        let mut matrix = view.camera().projection(Convention::WGPU).matrix();
        matrix.row_mut(2).fill(0.0);
        matrix
    };
    let is_near = |a: Matrix4<f64>, b: Matrix4<f64>| (a - b).amax() <= 1e-9 * a.amax();
    let bend = |view: &View| {
        view.distortion().map(|it| {
            (it.is_fisheye(), Vec::from_iter(it.coefficients().iter().map(|&it| it as f32)))
        })
    };
    a.size() == b.size()
        && is_near(pose(a), pose(b))
        && is_near(lens(a), lens(b))
        && bend(a) == bend(b)
}
