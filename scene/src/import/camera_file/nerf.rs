//! The `transforms.json` of NeRF, Instant NGP and nerfstudio.
//!
//! A pose takes the camera, which looks down −z with y up, to the world. Pixel centres are at +0.5.
//! Any of a lens's keys may be the file's, or a frame's own.

use std::f64::consts::PI;
use std::path::Path;

use graver_projection::{Camera, Distortion};
use nalgebra::{Matrix3, Vector3};
use serde_json::value::RawValue;

use super::json::{Json, Keys, Members, missing, parse};
use super::record::{Focal, Lens, Listing, Record, picture_size, pose, stem};
use crate::Error;

pub(super) fn list(
    json: Json<'_>,
    shared: Members<'_>,
    listing: &mut Listing,
) -> Result<(), Error> {
    let frames: Vec<&RawValue> = parse(shared["frames"], "`frames` must be a list")
        .map_err(|it| it.at(json.place(shared["frames"])))?;
    for (index, frame) in frames.into_iter().enumerate() {
        let keys =
            Keys(Keys::of(frame).map_err(|error| json.blame(index, frame, error))?.0, &shared);
        let path = keys
            .value::<String>("file_path", "text")
            .map_err(|error| json.blame(index, frame, error))?;
        let added = record(&keys, stem(path.as_deref().unwrap_or_default(), index), json.name)
            .and_then(|it| listing.add(it));
        added.map_err(|error| {
            let path = path.map(|path| format!(" ({path})")).unwrap_or_default();
            json.blame(format_args!("{index}{path}"), frame, error)
        })?;
    }
    Ok(())
}

fn record(keys: &Keys<'_>, name: String, file: &Path) -> Result<Record, Error> {
    let path = |key| keys.value::<String>(key, "text").ok().flatten();
    // NeRF's own paths lack their `.png`.
    let with_extension = path("file_path").filter(|it| it.ends_with(&name)).map(|it| it + ".png");
    let paths = [path("file_path"), with_extension, path("depth_file_path"), path("mask_path")];
    let folder = file.parent().unwrap_or(file);
    let pictures =
        paths.iter().flatten().map(|path| folder.join(path.replace('\\', "/"))).collect();
    let depth_range = keys.numbers("depth_range")?.map(|[near, far]| near..far);
    Ok(Record { name, pictures, pose: camera(keys)?, lens: lens(keys)?, depth_range })
}

fn camera(keys: &Keys<'_>) -> Result<Camera<f64>, Error> {
    const KEY: &str = "transform_matrix";
    let numbers = keys.list(KEY)?.ok_or_else(|| missing(KEY))?;
    let (rows, last) = match numbers.as_chunks::<4>() {
        (&[x, y, z], []) => ([x, y, z], [0.0, 0.0, 0.0, 1.0]),
        (&[x, y, z, last], []) => ([x, y, z], last),
        _ => {
            return Err(Error::malformed(format!("`{KEY}` has {} numbers, not 16", numbers.len())));
        }
    };
    // Inverting a matrix in single precision leaves this much.
    if last.iter().zip([0.0, 0.0, 0.0, 1.0]).any(|(found, wanted)| (found - wanted).abs() > 1e-4) {
        return Err(Error::malformed(format!(
            "the last row of `{KEY}` must be 0, 0, 0, 1; check that it is not transposed"
        )));
    }
    let to_opencv =
        Matrix3::from_fn(|axis, row| rows[row][axis] * if axis == 0 { 1.0 } else { -1.0 });
    // The eye is added last, so that mending a rounded rotation does not move it.
    Ok(pose("`transform_matrix`", to_opencv, Vector3::zeros())?
        .translate(rows.map(|row| row[3]))?)
}

fn lens(keys: &Keys<'_>) -> Result<Lens, Error> {
    let model = keys.value::<String>("camera_model", "text")?;
    let is_fisheye = keys.value("is_fisheye", "true or false")? == Some(true);
    let name = model.as_deref().unwrap_or(if is_fisheye { "OPENCV_FISHEYE" } else { "OPENCV" });
    let distortion = distortion(keys, name)?;
    let focal_x = focal(keys, "fl_x", "camera_angle_x")?;
    let focal_x =
        focal_x.ok_or_else(|| Error::malformed("`fl_x` or `camera_angle_x` is missing"))?;
    // Nerfstudio, whose key the model is, has no defaults for these.
    if model.is_some() && !keys.has("camera_angle_x") {
        ["fl_y", "cx", "cy"].into_iter().try_for_each(|key| keys.required::<1>(key).map(drop))?;
    }
    Ok(Lens {
        size: keys.pair(["w", "h"])?.map(picture_size).transpose()?,
        focal_x,
        focal_y: focal(keys, "fl_y", "camera_angle_y")?,
        center: keys.pair(["cx", "cy"])?,
        distortion,
        is_orthographic: name.eq_ignore_ascii_case("ORTHOPHOTO"),
    })
}

fn focal(keys: &Keys<'_>, length: &str, angle: &str) -> Result<Option<Focal>, Error> {
    let has_own_angle = keys.0.contains_key(angle) && !keys.0.contains_key(length);
    if keys.has(length) && !has_own_angle {
        return Ok(keys.number(length)?.map(Focal::Pixels));
    }
    match keys.number(angle)? {
        Some(radians) if radians <= 0.0 || radians >= PI => Err(Error::malformed(format!(
            "`{angle}` is {radians}; it must be in radians, between 0 and π"
        ))),
        radians => Ok(radians.map(Focal::Angle)),
    }
}

fn distortion(keys: &Keys<'_>, model: &str) -> Result<Option<Distortion<f64>>, Error> {
    let mut terms = [0.0; 8];
    for (term, key) in terms.iter_mut().zip(["k1", "k2", "k3", "k4", "p1", "p2", "k5", "k6"]) {
        *term = keys.number(key)?.unwrap_or(0.0);
    }
    keys.numbers::<6>("distortion_params")?.inspect(|given| terms[..6].copy_from_slice(given));
    let [k1, k2, k3, k4, p1, p2, k5, k6] = terms;
    let refuse = |cause: String| Err(Error::malformed(cause));
    let distortion = match model.to_ascii_uppercase().as_str() {
        "ORTHOPHOTO" if terms == [0.0; 8] => return Ok(None),
        "OPENCV_FISHEYE" if [p1, p2, k5, k6] != [0.0; 4] => {
            return refuse("a fisheye has only `k1` to `k4`".into());
        }
        "OPENCV_FISHEYE" => Distortion::fisheye([k1, k2, k3, k4]),
        "FULL_OPENCV" => Distortion::from_opencv(&[k1, k2, p1, p2, k3, k4, k5, k6]),
        "OPENCV" | "PINHOLE" | "SIMPLE_PINHOLE" | "RADIAL" | "SIMPLE_RADIAL" | "ORTHOPHOTO" => {
            // To nerfstudio `k4` is a term in r⁸, and to OpenCV it divides.
            if [k4, k5, k6] != [0.0; 3] {
                return refuse("`k4`, `k5` and `k6` are ambiguous here; for OpenCV's, set `camera_model` to FULL_OPENCV".into());
            }
            Distortion::from_opencv(&[k1, k2, p1, p2, k3])
        }
        _ => {
            return refuse(format!(
                "the camera model `{model}` is unknown; Graver reads PINHOLE, OPENCV, FULL_OPENCV, OPENCV_FISHEYE and ORTHOPHOTO"
            ));
        }
    };
    Ok(Some(distortion?))
}
