//! Reading cameras, and the lights of `KHR_lights_punctual`.

use std::f32::consts::FRAC_PI_4;

use serde_json::Value;

use super::json::{Root, color, get, name, number};
use crate::error::{Locate, quoted};
use crate::{Camera, Lens, Light, LightKind};

pub(super) fn cameras(root: &Root) -> Result<Vec<Camera>, String> {
    let cameras = root.cameras.iter().enumerate();
    cameras.map(|(index, it)| camera(it).at(format_args!("cameras[{index}]"))).collect()
}

pub(super) fn lights(root: &Root) -> Result<Vec<Light>, String> {
    let lights =
        get::<Vec<Value>>(&root.extensions, "/KHR_lights_punctual/lights")?.unwrap_or_default();
    let place = |index| format!("extensions.KHR_lights_punctual.lights[{index}]");
    lights.iter().enumerate().map(|(index, it)| light(it).at(place(index))).collect()
}

fn camera(value: &Value) -> Result<Camera, String> {
    let kind = get::<&str>(value, "/type")?.unwrap_or_default();
    let field = |name: &str| get::<f64>(value, &format!("/{kind}/{name}"));
    let required = |name| field(name)?.ok_or_else(|| format!("it has no `{kind}.{name}`"));
    let (lens, aspect) = match kind {
        "perspective" => (Lens::Perspective(required("yfov")?), field("aspectRatio")?),
        "orthographic" => {
            let (half_width, half_height) = (required("xmag")?.abs(), required("ymag")?.abs());
            (Lens::Orthographic((2.0 * half_height).min(f64::MAX)), Some(half_width / half_height))
        }
        other => return Err(format!("{} is not a `type` of camera", quoted(other))),
    };
    let aspect = aspect.filter(|it| it.is_normal() && *it > 0.0);
    Ok(Camera {
        name: name(value)?,
        lens,
        aspect,
        near: field("znear")?.unwrap_or(0.0),
        far: field("zfar")?,
    })
}

fn light(value: &Value) -> Result<Light, String> {
    let kind = match get::<&str>(value, "/type")?.unwrap_or_default() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot([
            number(value, "/spot/innerConeAngle")?.unwrap_or(0.0),
            number(value, "/spot/outerConeAngle")?.unwrap_or(FRAC_PI_4),
        ]),
        other => return Err(format!("{} is not a `type` of light", quoted(other))),
    };
    Ok(Light {
        name: name(value)?,
        kind,
        color: color(value, "/color")?.unwrap_or([1.0; 3]),
        intensity: number(value, "/intensity")?.unwrap_or(1.0),
        range: number(value, "/range")?.filter(|&range| range > 0.0),
    })
}
