//! Reading the cameras of a data set.

mod bop;
mod colmap;
mod json;
mod nerf;
mod record;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use graver_projection::Distortion;

use super::text::decode;
use crate::{Axis, Error, Scene, Views, Warning};
use json::Json;
use record::{Listing, Record, read};

/// What a folder is searched for, in order.
const NAMES: [&str; 8] = [
    "transforms.json",
    "scene_camera.json",
    "images.bin",
    "images.txt",
    "sparse/0/images.bin",
    "sparse/0/images.txt",
    "sparse/images.bin",
    "sparse/images.txt",
];

/// The cameras of a NeRF, nerfstudio, COLMAP or BOP data set, each checked as it is read.
///
/// Their positions are taken to be in the model's own coordinates and units.
///
/// ```no_run
/// use graver_scene::{CameraFile, Document};
///
/// let cameras = CameraFile::open("garden/sparse/0")?;
/// let mut document = Document::open("garden.ply")?.with_fixed_lights()?;
/// let views = document.views_through(&cameras)?;
/// for (index, name) in cameras.names().enumerate() {
///     document.renderer.render(&document.scene, &views.get(index)?)?.save(format!("{name}.png"))?;
/// }
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CameraFile {
    records: Arc<Vec<Record>>,
    files: Vec<PathBuf>,
    notes: Vec<Warning>,
}

impl CameraFile {
    /// Reads a `transforms.json`, a COLMAP model or a BOP `scene_camera.json`, or a folder that has one.
    ///
    /// A BOP frame with no pose of its own takes its object's from `scene_gt.json`, as every frame
    /// does if that file is the one named. An error names the file and the frame.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(path.as_ref(), None)
    }

    /// As [`open`](Self::open), for a BOP scene of several objects. The frames that need the pose of
    /// object `obj_id`, and lack it, are left out with a note.
    pub fn open_for_object(path: impl AsRef<Path>, obj_id: u32) -> Result<Self, Error> {
        Self::read(path.as_ref(), Some(obj_id))
    }

    fn read(path: &Path, object: Option<u32>) -> Result<Self, Error> {
        let path = &locate(path)?;
        let mut listing = Listing::default();
        if colmap::is_part(path) {
            colmap::list(path, &mut listing)?;
        } else {
            let bytes = read(path, &mut listing)?;
            let json = Json { name: path, text: &decode(&bytes, path)? };
            let members = json.members()?;
            if members.contains_key("frames") {
                nerf::list(json, members, &mut listing)?;
            } else if members.keys().any(|key| key.parse::<u64>().is_ok()) {
                bop::list(json, members, object, &mut listing)?;
            } else {
                let cause = "it has no `frames`, as a transforms.json does, and no numbered frames, as BOP's files do";
                return Err(Error::malformed(cause).at(&**path));
            }
        }
        let Listing { records, files, notes } = listing;
        if records.is_empty() {
            return Err(Error::malformed("it has no frames").at(&**path));
        }
        Ok(Self { records: records.into(), files, notes })
    }

    /// Gives every camera this distortion, in place of its own. It is an error if one is orthographic.
    pub fn with_distortion(mut self, distortion: Distortion<f64>) -> Result<Self, Error> {
        for record in Arc::make_mut(&mut self.records) {
            if record.lens.is_orthographic {
                let cause = format!(
                    "frame {}: an orthographic camera cannot have lens distortion",
                    record.name
                );
                return Err(Error::invalid(cause).at(&*self.files[0]));
            }
            record.lens.distortion = Some(distortion);
        }
        Ok(self)
    }

    /// Returns each camera's name: the stem of its picture, or else its number. None can lead to
    /// another folder, but two may be alike. COLMAP's cameras are in the order of their pictures' names.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.records.iter().map(|record| record.name.as_str())
    }

    /// Returns each camera's width and height in pixels, if the file states them.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = Option<[u32; 2]>> {
        self.records.iter().map(|record| record.lens.size)
    }

    /// Returns where each camera's own pictures would lie in its format's layout, with any `file_path`
    /// first. They need not exist, and are never read.
    pub fn pictures(&self) -> impl ExactSizeIterator<Item = &[PathBuf]> {
        self.records.iter().map(|record| &record.pictures[..])
    }

    /// Returns the files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Returns remarks on what was left out.
    pub fn notes(&self) -> &[Warning] {
        &self.notes
    }

    pub(crate) fn views(&self, scene: &Scene, up: Axis, size: [u32; 2]) -> Result<Views, Error> {
        scene.check_drawable()?;
        let (records, center) = (self.records.clone(), scene.center());
        Ok(Views::from_fn(records.len(), move |index| {
            Ok(records[index].view(size, center)?.with_up(up))
        }))
    }
}

fn locate(path: &Path) -> Result<PathBuf, Error> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    NAMES.iter().map(|name| path.join(name)).find(|file| file.is_file()).ok_or_else(|| {
        let cause = "the folder has no transforms.json, scene_camera.json, or COLMAP's images.bin or images.txt; name the file";
        Error::invalid(cause).at(path)
    })
}
