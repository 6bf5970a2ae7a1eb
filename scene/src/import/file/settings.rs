//! A scene file's picture, camera and lights.

use graver_formats::ColorSpace;
use graver_geometry::CreaseAngle;
use graver_projection::Angle;
use graver_raster::Samples;

use super::given::Given;
use super::schema::{self, Parsed};
use super::text::Text;
use crate::import::contents::{Contents, Rendering};
use crate::import::model::Overrides;
use crate::{Color, Error, Framing, Light, Scene};

/// The ambient light of a file that gives only its colour.
const AMBIENT: f32 = 0.2;

/// Returns all but the objects, the sprites and the camera.
pub(super) fn contents(file: &schema::File, text: Text<'_>) -> Result<Contents, Error> {
    let lights = file.light.as_ref().map(|lights| {
        lights.iter().map(|entry| text.within(entry, light)).collect::<Result<Vec<_>, _>>()
    });
    let ambient = (file.ambient.is_some() || file.ambient_color.is_some())
        .then(|| tinted(file.ambient_color, file.ambient.map_or(AMBIENT, |it| it.0 as f32)));
    let scene = Scene::default()
        .given(lights.transpose()?, Scene::with_lights)
        .given(ambient, Scene::with_ambient)
        .given(file.background.map(|it| it.0), Scene::with_background);

    let mut contents = Contents::from(scene);
    if let Some(resolution) = &file.resolution {
        contents.size =
            text.within(resolution, |&size| crate::camera::view::viewport(size).map(|_| size))?;
    }
    contents.framing = contents.framing.given(file.up.map(|it| it.0), Framing::with_up);
    contents.rendering = rendering(file, text)?;
    Ok(contents)
}

/// Fills in what the caller has not `given`.
pub(super) fn overrides<'a>(
    file: &schema::File,
    text: Text<'_>,
    given: Overrides<'a>,
) -> Result<Overrides<'a>, Error> {
    let crease_angle = file.crease_angle.as_ref().map(|entry| {
        text.within(entry, |degrees| Ok(CreaseAngle::from_degrees(degrees.0 as f32)?))
    });
    let mtl_colors = file.mtl_colors.map(|name| match name {
        schema::MtlColors::Linear => ColorSpace::Linear,
        schema::MtlColors::Srgb => ColorSpace::Srgb,
    });
    Ok(Overrides {
        crease_angle: given.crease_angle.or(crease_angle.transpose()?),
        mtl_colors: given.mtl_colors.or(mtl_colors),
        ..given
    })
}

fn tinted(color: Option<Parsed<Color>>, intensity: f32) -> Color {
    color.map_or(Color::WHITE, |it| it.0).scaled(intensity)
}

fn rendering(file: &schema::File, text: Text<'_>) -> Result<Rendering, Error> {
    let schema::File { edges, shadows, occlusion, pixelated, .. } = *file;
    let casts_rays =
        file.renderer.as_ref().is_some_and(|it| *it.get_ref() == schema::Renderer::Ray);
    if let Some(kind) = file.renderer.as_ref().filter(|_| !casts_rays && (shadows || occlusion)) {
        return Err(text.fault(kind, "shadows and occlusion need `renderer = \"ray\"`"));
    }
    let samples = file.samples.as_ref().map(|samples| match samples.get_ref() {
        1 => Ok(Samples::One),
        4 => Ok(Samples::Four),
        _ => Err(text.fault(samples, "samples must be 1 or 4")),
    });
    let (samples, point_size) = (samples.transpose()?, file.point_size.map(|it| it.0 as f32));
    Ok(Rendering { casts_rays, samples, edges, shadows, occlusion, pixelated, point_size })
}

/// Lays the keys that are given over a framing.
pub(super) fn framing(camera: &schema::Camera, start: Framing) -> Result<Framing, Error> {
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
    Ok(start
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

fn light(entry: &schema::Light) -> Result<Light, Error> {
    let light = match (entry.position, entry.from) {
        (Some(position), None) => Light::point(position.0)?,
        (None, Some(from)) => Light::shining_from(from.vector())?,
        _ => return Err(Error::malformed("a light needs either `position` or `from`")),
    };
    Ok(light
        .with_color(tinted(entry.color, entry.intensity.map_or(1.0, |it| it.0 as f32)))
        .with_follows_camera(entry.follows_camera)
        .given(entry.shadows, Light::with_casts_shadows))
}
