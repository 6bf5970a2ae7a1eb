//! A camera as every format is turned into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use graver_projection::{Camera, Distortion, Intrinsics};
use nalgebra::{Matrix3, Point3, Vector3};

use crate::camera::framing::level_with;
use crate::camera::view::viewport;
use crate::camera::views::{MOST_VIEWS, safe_name};
use crate::import::contents::DEFAULT_SIZE;
use crate::{Error, Input, View, Warning};

/// What has been read so far.
#[derive(Default)]
pub(super) struct Listing {
    pub records: Vec<Record>,
    pub files: Vec<PathBuf>,
    pub notes: Vec<Warning>,
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub name: String,
    /// Where its pictures may lie.
    pub pictures: Vec<PathBuf>,
    pub pose: Camera<f64>,
    pub lens: Lens,
    pub depth_range: Option<Range<f64>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub size: Option<[u32; 2]>,
    pub focal_x: Focal,
    /// `None` for square pixels.
    pub focal_y: Option<Focal>,
    /// From the picture's corner, so that pixel centres are at +0.5. `None` for the middle.
    pub center: Option<[f64; 2]>,
    pub distortion: Option<Distortion<f64>>,
    /// If so, a focal length is the pixels to a unit.
    pub is_orthographic: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Focal {
    Pixels(f64),
    /// The angle of view in radians.
    Angle(f64),
}

pub(super) fn read(path: &Path, listing: &mut Listing) -> Result<Vec<u8>, Error> {
    listing.files.push(path.to_owned());
    Input::from(path).into_bytes()
}

impl Listing {
    /// Refuses a record that makes no view, or one too many.
    pub fn add(&mut self, record: Record) -> Result<(), Error> {
        if self.records.len() == MOST_VIEWS {
            return Err(Error::malformed(format!(
                "there are over {MOST_VIEWS} frames, which is the limit"
            )));
        }
        record.view(DEFAULT_SIZE, Point3::origin())?;
        self.records.push(record);
        Ok(())
    }
}

impl Record {
    /// `size` is for a lens that states none, and `center` is the scene's.
    pub fn view(&self, size: [u32; 2], center: Point3<f64>) -> Result<View, Error> {
        let size = self.lens.size.unwrap_or(size);
        let view = View::new(self.lens.fitted_to(level_with(self.pose, center), size)?, size)?;
        let view = self.lens.distortion.into_iter().try_fold(view, View::with_distortion)?;
        self.depth_range.clone().into_iter().try_fold(view, View::with_depth_range)
    }
}

impl Lens {
    pub fn pinhole(size: Option<[u32; 2]>, [fx, fy]: [f64; 2], center: [f64; 2]) -> Self {
        let (focal_x, focal_y) = (Focal::Pixels(fx), Some(Focal::Pixels(fy)));
        Self {
            size,
            focal_x,
            focal_y,
            center: Some(center),
            distortion: None,
            is_orthographic: false,
        }
    }

    pub fn fitted_to(&self, camera: Camera<f64>, size: [u32; 2]) -> Result<Camera<f64>, Error> {
        let [width, height] = size.map(f64::from);
        let fx = self.focal_x.pixels(width);
        let fy = self.focal_y.map_or(fx, |focal| focal.pixels(height));
        let [cx, cy] = self.center.unwrap_or([0.5 * width, 0.5 * height]);
        let intrinsics = Intrinsics::from_opencv([fx, fy], [cx - 0.5, cy - 0.5], viewport(size)?)?;
        if !self.is_orthographic {
            return Ok(camera.with_intrinsics(&intrinsics)?);
        } else if (fx / fy - 1.0).abs() > 1e-9 {
            return Err(Error::malformed(
                "an orthographic camera's two focal lengths must be equal",
            ));
        }
        let to_middle = camera.right() * (0.5 * width - cx) + camera.up() * (cy - 0.5 * height);
        Ok(camera.translate(to_middle / fy)?.with_orthographic(height / fy)?)
    }
}

impl Focal {
    fn pixels(self, side: f64) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Angle(radians) => 0.5 * side / (0.5 * radians).tan(),
        }
    }
}

/// The camera of OpenCV's R and t. `name` is what the file calls R.
pub(super) fn pose(
    name: &str,
    rotation: Matrix3<f64>,
    translation: Vector3<f64>,
) -> Result<Camera<f64>, Error> {
    let rows = [0, 1, 2].map(|row| rotation.row(row).transpose().push(translation[row]).into());
    Camera::from_extrinsics(rows).map_err(|error| match error {
        graver_projection::Error::NotRotation => Error::malformed(format!(
            "{name} is not a rotation: its axes must be perpendicular, of length 1 and right-handed"
        )),
        _ => error.into(),
    })
}

pub(super) fn picture_size(sides: [f64; 2]) -> Result<[u32; 2], Error> {
    if sides.iter().any(|&side| f64::from(side as u32) != side) {
        let [width, height] = sides;
        return Err(Error::malformed(format!("a picture cannot be {width}x{height} pixels")));
    }
    let size = sides.map(|side| side as u32);
    viewport(size).map(|_| size)
}

/// A picture's file name without its extension. NeRF's paths have none, and may end in a time
/// such as `12.5`.
pub(super) fn stem(path: &str, index: usize) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_extension = |text: &str| {
        text.len() <= 4
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(char::is_alphanumeric)
    };
    safe_name(name.rsplit_once('.').filter(|it| is_extension(it.1)).map_or(name, |it| it.0), index)
}
