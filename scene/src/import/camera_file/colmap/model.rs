//! What both of COLMAP's encodings hold.

use std::collections::HashMap;
use std::path::Path;

use graver_projection::{Camera, Distortion};
use nalgebra::{Quaternion, UnitQuaternion};

use crate::Error;
use crate::import::camera_file::record::{Lens, Listing, Record, picture_size, pose, stem};

/// How far from 1 a quaternion's length may be. Rounding to two decimals stays within it.
const UNIT_TOLERANCE: f64 = 0.01;

/// A camera model. Its parameters are its focal lengths, cx, cy, and its coefficients.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub id: u32,
    pub name: &'static str,
    focal_lengths: usize,
    coefficients: usize,
}

const KINDS: [Kind; 11] = [
    Kind::new(0, "SIMPLE_PINHOLE", 1, 0),
    Kind::new(1, "PINHOLE", 2, 0),
    Kind::new(2, "SIMPLE_RADIAL", 1, 1),
    Kind::new(3, "RADIAL", 1, 2),
    Kind::new(4, "OPENCV", 2, 4),
    Kind::new(5, "OPENCV_FISHEYE", 2, 4),
    Kind::new(6, "FULL_OPENCV", 2, 8),
    Kind::new(8, "SIMPLE_RADIAL_FISHEYE", 1, 1),
    Kind::new(9, "RADIAL_FISHEYE", 1, 2),
    Kind::new(14, "SIMPLE_FISHEYE", 1, 0),
    Kind::new(15, "FISHEYE", 2, 0),
];

impl Kind {
    const fn new(id: u32, name: &'static str, focal_lengths: usize, coefficients: usize) -> Self {
        Self { id, name, focal_lengths, coefficients }
    }

    /// `written` is how the file gives it.
    pub fn find(written: &str, is_it: impl Fn(&Self) -> bool) -> Result<Self, Error> {
        KINDS.into_iter().find(is_it).ok_or_else(|| {
            let known = KINDS.map(|it| it.name).join(", ");
            Error::malformed(format!("the camera model {written} is unknown; Graver reads {known}"))
        })
    }

    pub fn parameter_count(self) -> usize {
        self.focal_lengths + 2 + self.coefficients
    }
}

pub(super) struct Model<'a> {
    pub listing: &'a mut Listing,
    lenses: HashMap<u32, Lens>,
    /// The model's own.
    folder: &'a Path,
}

impl<'a> Model<'a> {
    pub fn new(listing: &'a mut Listing, folder: &'a Path) -> Self {
        Self { listing, lenses: HashMap::new(), folder }
    }

    pub fn add_camera(
        &mut self,
        id: u32,
        kind: Kind,
        size: [f64; 2],
        parameters: &[f64],
    ) -> Result<(), Error> {
        let (wanted, found) = (kind.parameter_count(), parameters.len());
        if found != wanted {
            return Err(Error::malformed(format!(
                "{} takes {wanted} parameters, not {found}",
                kind.name
            )));
        }
        let (focal, rest) = parameters.split_at(kind.focal_lengths);
        let terms: [f64; 8] = std::array::from_fn(|at| rest.get(2 + at).copied().unwrap_or(0.0));
        let distortion = match terms {
            [k1, k2, k3, k4, ..] if kind.name.ends_with("FISHEYE") => {
                Distortion::fisheye([k1, k2, k3, k4])
            }
            _ => Distortion::from_opencv(&terms),
        };
        let size = picture_size(size)?;
        let pinhole =
            Lens::pinhole(Some(size), [focal[0], focal[focal.len() - 1]], [rest[0], rest[1]]);
        // A fault of the lens is this file's, and not that of the first image to use it.
        pinhole.fitted_to(Camera::looking_from([0.0, 0.0, 1.0], [0.0, 1.0, 0.0])?, size)?;
        match self.lenses.insert(id, Lens { distortion: Some(distortion?), ..pinhole }) {
            Some(_) => Err(Error::malformed("an earlier camera has this number")),
            None => Ok(()),
        }
    }

    pub fn add_image(
        &mut self,
        [w, x, y, z, translation @ ..]: [f64; 7],
        camera: u32,
        path: &str,
    ) -> Result<(), Error> {
        let rotation = Quaternion::new(w, x, y, z);
        let is_unit = (rotation.norm() - 1.0).abs() <= UNIT_TOLERANCE;
        if !is_unit {
            return Err(Error::malformed("QW, QX, QY, QZ is not a rotation: its length must be 1"));
        }
        let rotation = UnitQuaternion::from_quaternion(rotation).to_rotation_matrix().into_inner();
        let pose = pose("the quaternion", rotation, translation.into())?;
        let lens = *self
            .lenses
            .get(&camera)
            .ok_or_else(|| Error::malformed(format!("there is no camera {camera}")))?;
        // A project's `images` lies beside its `sparse`, which may hold numbered models.
        let pictures =
            ["../images", "../../images"].map(|images| self.folder.join(images).join(path));
        let name = stem(path, self.listing.records.len());
        self.listing.add(Record { name, pictures: pictures.into(), pose, lens, depth_range: None })
    }

    /// COLMAP writes images in no fixed order, so they are sorted.
    pub fn finish(self) {
        self.listing.records.sort_by(|a, b| a.pictures.cmp(&b.pictures));
    }
}

/// Says which camera or frame an error is about.
pub(super) fn about(what: impl std::fmt::Display, error: &Error) -> Error {
    Error::malformed(format!("{what}: {}", error.message()))
}
