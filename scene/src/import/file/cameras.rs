//! A scene file's camera, and its several views.

use graver_projection::{Angle, Camera, Distortion, Intrinsics};

use super::given::Given;
use super::schema::{self, Choice};
use super::text::Text;
use crate::camera::framing::level_with;
use crate::camera::view::viewport;
use crate::camera::views::{MOST_VIEWS, safe_name};
use crate::import::contents::Contents;
use crate::{Error, Framing, NamedFraming};

/// A camera that the caller has `chosen` takes the place of the file's own, and of its views.
pub(super) fn apply(
    file: &schema::File,
    text: Text<'_>,
    chosen: Option<&str>,
    contents: &mut Contents,
) -> Result<(), Error> {
    if let Some(wanted) = chosen {
        contents.look_through(wanted, text.name).map_err(|error| error.at(text.name))?;
        if !contents.cameras.is_empty() {
            return Ok(());
        }
    }
    if let Some(camera) = &file.camera {
        contents.framing = text.within(camera, |camera| {
            if let Some(choice) = &camera.name {
                contents.look_through(&choice.text(), text.name)?;
            }
            checked_framing(camera, contents)
        })?;
    }
    for (name, view) in view_names(file, text)?.into_iter().zip(&file.view) {
        let framing = text.within(view, |view| checked_framing(view, contents))?;
        contents.framings.push(NamedFraming { name, framing });
    }
    Ok(())
}

pub(super) fn view_names(file: &schema::File, text: Text<'_>) -> Result<Vec<String>, Error> {
    if let Some(view) = file.view.get(MOST_VIEWS) {
        return Err(
            text.fault(view, format!("there are over {MOST_VIEWS} views, which is the limit"))
        );
    }
    let names = file
        .view
        .iter()
        .map(|view| view.get_ref().name.as_ref().map(Choice::text).unwrap_or_default());
    Ok(names.enumerate().map(|(index, name)| safe_name(&name, index)).collect())
}

fn checked_framing(camera: &schema::Camera, contents: &Contents) -> Result<Framing, Error> {
    let framing = framing(camera, contents.framing.clone(), contents)?;
    if !contents.scene.is_empty() {
        framing.view(&contents.scene, contents.size)?;
    }
    Ok(framing)
}

/// Lays the keys that are given over a framing.
fn framing(camera: &schema::Camera, start: Framing, contents: &Contents) -> Result<Framing, Error> {
    let depth_range = match (camera.near, camera.far) {
        (Some(near), Some(far)) => Some(near.0..far.0),
        (None, None) => None,
        _ => return Err(Error::malformed("give both `near` and `far`, or neither")),
    };
    if camera.view_height.is_some() && camera.orthographic == Some(false) {
        return Err(Error::malformed(
            "`view_height` is for an orthographic camera; use `view_angle`",
        ));
    }
    Ok(calibrated(camera, start, contents)?
        .given(camera.position.map(|it| it.0), Framing::with_position)
        .given(camera.focal_point.map(|it| it.0), Framing::with_focal_point)
        .given(camera.view_up.map(|it| it.0), Framing::with_view_up)
        .given(camera.view_angle.map(|it| Angle::from_degrees(it.0)), Framing::with_view_angle)
        .given(camera.orthographic, Framing::with_orthographic)
        .given(camera.view_height.map(|it| it.0), Framing::with_view_height)
        .given(camera.azimuth.map(|it| Angle::from_degrees(it.0)), Framing::with_azimuth)
        .given(camera.elevation.map(|it| Angle::from_degrees(it.0)), Framing::with_elevation)
        .given(camera.zoom.map(|it| it.0), Framing::with_zoom)
        .given(depth_range, Framing::with_depth_range))
}

/// Applies the keys that are in OpenCV's terms, so that later keys and flags can override them.
fn calibrated(
    camera: &schema::Camera,
    mut framing: Framing,
    contents: &Contents,
) -> Result<Framing, Error> {
    if let Some(rows) = camera.extrinsics {
        if camera.position.or(camera.focal_point).or(camera.view_up).is_some() {
            return Err(Error::malformed(
                "`extrinsics` takes the place of `position`, `focal_point` and `view_up`",
            ));
        }
        let pose = level_with(Camera::from_extrinsics(rows.0)?, contents.scene.center());
        framing = framing
            .with_position(pose.eye())
            .with_focal_point(pose.target())
            .with_view_up(pose.up());
    }
    if let Some(schema::Exactly([fx, fy, cx, cy])) = camera.intrinsics {
        if camera.view_angle.or(camera.view_height).is_some() || camera.orthographic == Some(true) {
            return Err(Error::malformed(
                "`intrinsics` takes the place of `view_angle`, `view_height` and `orthographic`",
            ));
        }
        framing = framing.with_calibration(Intrinsics::from_opencv(
            [fx, fy],
            [cx, cy],
            viewport(contents.size)?,
        )?);
    }
    let distortion = match (&camera.distortion, camera.fisheye) {
        (Some(_), Some(_)) => {
            return Err(Error::malformed("give `distortion` or `fisheye`, not both"));
        }
        (Some(numbers), None) => {
            Some(Distortion::from_opencv(&Vec::from_iter(numbers.iter().map(|it| it.0)))?)
        }
        (None, fisheye) => fisheye.map(|it| Distortion::fisheye(it.0)).transpose()?,
    };
    Ok(framing.given(distortion, Framing::with_distortion))
}
