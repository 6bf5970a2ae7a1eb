//! Choosing one of a file's cameras or animations, by its name or its number.

use std::path::Path;

use graver_formats::{Asset, Lens, Name};
use graver_projection::Angle;
use nalgebra::Point3;

use super::cameras::PlacedCamera;
use super::contents::Contents;
use crate::{Error, Warning};

/// How many names an error lists.
const MOST_LISTED: usize = 12;

/// A name wins over a number, which counts from 0.
fn choose(kind: &str, wanted: &str, names: &[&Name]) -> Result<usize, Error> {
    let numbered = || wanted.parse().ok().filter(|&index: &usize| index < names.len());
    names.iter().position(|name| **name == wanted).or_else(numbered).ok_or_else(|| {
        let describe = |(index, name): (usize, &&Name)| match name.as_bytes() {
            [] => index.to_string(),
            _ => format!("{index} `{name}`"),
        };
        let listed: Vec<_> = names.iter().enumerate().take(MOST_LISTED).map(describe).collect();
        let more = if names.len() > MOST_LISTED { ", …" } else { "" };
        Error::invalid(format!(
            "there is no {kind} `{wanted}`; choose from {}{more}",
            listed.join(", ")
        ))
    })
}

/// A time alone is one of the first animation, and with neither there is none.
pub(super) fn animation(
    asset: &Asset,
    wanted: Option<&str>,
    time: Option<f64>,
) -> Result<Option<usize>, Error> {
    let names: Vec<_> = asset.animations.iter().map(|it| &it.name).collect();
    wanted.map_or(Ok(time.map(|_| 0)), |wanted| choose("animation", wanted, &names).map(Some))
}

/// Returns a warning if there is no animation to choose from.
pub(super) fn pose(
    asset: &mut Asset,
    animation: Option<&str>,
    time: Option<f64>,
    file: &Path,
) -> Result<Option<Warning>, Error> {
    if animation.is_none() && time.is_none() {
        return Ok(None);
    } else if asset.animations.is_empty() {
        return Ok(Some(Warning::new(file, "it has no animation, so it stands as it is")));
    }
    asset.pose(self::animation(asset, animation, time)?, time.unwrap_or(0.0))?;
    Ok(None)
}

impl Contents {
    /// Looks through one of the models' cameras. Returns the shape of its picture, if it has one.
    pub(super) fn look_through(&mut self, wanted: &str, file: &Path) -> Result<Option<f64>, Error> {
        if self.cameras.is_empty() {
            self.warnings.push(Warning::new(file, "it has no camera, so the usual one is used"));
            return Ok(None);
        }
        let by_node =
            self.cameras.iter().position(|it| it.place.as_ref().is_some_and(|it| it.0 == wanted));
        let names: Vec<_> = self.cameras.iter().map(PlacedCamera::name).collect();
        let index = choose("camera", wanted, &names).or_else(|error| by_node.ok_or(error))?;
        let PlacedCamera { camera, place: Some((_, world)) } = &self.cameras[index] else {
            return Err(Error::invalid(format!("no node of the scene places camera `{wanted}`")));
        };
        if world.fixed_view::<3, 2>(0, 1).column_iter().any(|axis| axis.norm() == 0.0) {
            return Err(Error::invalid(format!("the node of camera `{wanted}` has a scale of 0")));
        }
        let is_parallel = matches!(camera.lens, Lens::Orthographic(_));
        let eye = Point3::from(world.column(3).xyz());
        let forward = -world.column(2).xyz().normalize();
        // The view turns about the point of its axis that is level with the middle of the scene.
        let (center, size) =
            self.scene.bounds().map_or((eye, 1.0), |it| (it.center(), it.size().norm()));
        let distance = (center - eye).dot(&forward).max(0.01 * size).max(camera.near).max(1e-9);

        let framing = std::mem::take(&mut self.framing)
            .with_position(eye)
            .with_focal_point(eye + forward * distance)
            .with_view_up(world.column(1).xyz());
        self.framing = match camera.lens {
            Lens::Orthographic(height) => framing.with_orthographic(true).with_view_height(height),
            Lens::Perspective(angle) => {
                framing.with_orthographic(false).with_view_angle(Angle::from_radians(angle))
            }
            _ => framing,
        };
        if let Some(far) =
            camera.far.filter(|&far| (camera.near > 0.0 || is_parallel) && far > camera.near)
        {
            self.framing = std::mem::take(&mut self.framing).with_depth_range(camera.near..far);
        }
        Ok(camera.aspect)
    }
}
