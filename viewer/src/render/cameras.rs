//! Which views of each input the flags ask for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use graver_scene::projection::Angle;
use graver_scene::{CameraFile, Document, Error, Views};

use crate::arguments::Render;
use crate::loader::Loader;
use crate::messages::{Failure, Messages};
use crate::output::FileSet;
use crate::source::Source;

pub enum Cameras {
    /// The one that the flags place.
    Placed,
    /// A scene file's several views, or else the input's one.
    Own,
    Turntable(usize),
    Spread(usize, [Angle<f64>; 2]),
    File {
        file: CameraFile,
        labels: Labels,
        /// Its own pictures, which are looked for only once some output exists.
        pictures: OnceLock<FileSet>,
    },
}

/// What an input's views are called. That is known before it is loaded.
#[derive(Clone, Debug)]
pub enum Labels {
    /// A still or a turntable. Its files appear together.
    Frames(usize),
    Numbered(usize),
    Named(Arc<[String]>),
}

impl Labels {
    pub fn count(&self) -> usize {
        match self {
            Self::Frames(count) | Self::Numbered(count) => *count,
            Self::Named(names) => names.len(),
        }
    }

    pub fn name(&self, view: usize) -> String {
        match self {
            Self::Named(names) => names[view].clone(),
            _ => format!("{view:04}"),
        }
    }

    /// Whether each view is a result of its own, as in a data set.
    pub fn are_separate(&self) -> bool {
        !matches!(self, Self::Frames(_))
    }
}

impl Cameras {
    pub fn new(render: &Render, messages: &Messages) -> Result<Self, Failure> {
        let elevations = render.many.elevations.unwrap_or([-90.0, 90.0]).map(Angle::from_degrees);
        Ok(match (&render.many.cameras, render.many.views, render.turntable) {
            (Some(path), ..) => {
                let file = open(path, render, messages)?;
                let labels = Labels::Named(file.names().map(str::to_owned).collect());
                Self::File { file, labels, pictures: OnceLock::new() }
            }
            (_, Some(count), _) => Self::Spread(count as usize, elevations),
            (.., Some(frames)) => Self::Turntable(frames as usize),
            _ if render.picture.camera.places_eye() => Self::Placed,
            _ => Self::Own,
        })
    }

    pub fn files(&self) -> &[PathBuf] {
        if let Self::File { file, .. } = self { file.files() } else { &[] }
    }

    /// Whether `path` is one of the data set's own pictures, which are often photographs.
    pub fn has_picture(&self, path: &Path) -> bool {
        let Self::File { file, pictures, .. } = self else { return false };
        path.exists() && pictures.get_or_init(|| file.pictures().flatten().collect()).contains(path)
    }

    /// A scene file's faults are left for its loading to report.
    pub fn labels(&self, source: &Source, loader: &Loader<'_>) -> Labels {
        match self {
            Self::File { labels, .. } => labels.clone(),
            Self::Spread(count, _) => Labels::Numbered(*count),
            Self::Turntable(frames) => Labels::Frames(*frames),
            // A pipe cannot be read twice.
            Self::Own if source.path().is_none_or(Path::is_file) => {
                let names = loader.import(source, |importer, input| importer.view_names(input));
                let names = names.ok().filter(|names| !names.is_empty());
                names.map_or(Labels::Frames(1), |names| Labels::Named(names.into()))
            }
            Self::Own | Self::Placed => Labels::Frames(1),
        }
    }

    pub fn views(&self, document: &Document) -> Result<Views, Error> {
        match self {
            Self::Placed => Ok(vec![document.view()?].into()),
            Self::Own => document.views(),
            Self::Turntable(frames) => document.turntable(*frames),
            Self::Spread(count, elevations) => document.views_between(*count, *elevations),
            Self::File { file, .. } => document.views_through(file),
        }
    }
}

fn open(path: &Path, render: &Render, messages: &Messages) -> Result<CameraFile, Failure> {
    // BOP's own models are named for their numbers.
    let named = || match &render.inputs[..] {
        [input] => input.file_stem()?.to_str()?.strip_prefix("obj_")?.parse().ok(),
        _ => None,
    };
    let opened = match render.many.obj_id.or_else(named) {
        Some(id) => CameraFile::open_for_object(path, id),
        None => CameraFile::open(path),
    };
    let file = opened.map_err(|error| Failure::loading(path, &error))?;
    messages.note_all(path, || Ok(file.notes().to_vec()))?;
    let (name, resolution) = (path.display(), render.picture.resolution);
    if resolution.is_none() && file.sizes().any(|size| size.is_none()) {
        messages.note(format!("{name} states no size, so the default one is drawn; give its pictures' own with --resolution"));
    } else if resolution.is_some() && file.sizes().any(|size| size.is_some() && size != resolution)
    {
        messages
            .note(format!("{name} states its own sizes, which are drawn in place of --resolution"));
    }
    let distortion = render.picture.camera.distortion();
    distortion
        .into_iter()
        .try_fold(file, CameraFile::with_distortion)
        .map_err(|error| Failure::loading(path, &error))
}
