//! A scene file's picture.

use graver_formats::ColorSpace;
use graver_geometry::CreaseAngle;
use graver_raster::Samples;

use super::given::Given;
use super::schema;
use super::text::Text;
use crate::import::contents::{Contents, Rendering};
use crate::import::model::Overrides;
use crate::{EdgeKind, Error, Framing, Scene};

/// Returns all but the scene itself and the camera.
pub(super) fn contents(file: &schema::File, text: Text<'_>) -> Result<Contents, Error> {
    let mut contents = Contents::from(Scene::default());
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
        skips_physical_maps: given.skips_physical_maps
            && !file.studio
            && file.environment.is_none(),
        ..given
    })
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
    Ok(Rendering {
        casts_rays,
        samples,
        edges: edges.and_then(|edges| match edges {
            schema::Edges::Switch(is_on) => is_on.then_some(EdgeKind::Triangles),
            schema::Edges::Kind(kind) => Some(kind.0),
        }),
        shadows,
        occlusion,
        soft_shadows: file.studio,
        ground: file.ground.unwrap_or(file.studio),
        exposure: file.exposure.map_or(0.0, |it| it.0 as f32),
        tone_mapping: file.tone_mapping.map(|it| it.0),
        pixelated,
        point_size,
    })
}
