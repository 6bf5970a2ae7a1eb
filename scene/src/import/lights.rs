//! The lights of a model's own file.

use std::f32::consts::PI;

use graver_formats::{Asset, LightKind};
use graver_projection::Angle;
use nalgebra::{Matrix4, Vector3};

use crate::{Color, Light, Place, Scene, Warning};

/// Every pixel is shaded by every light, and a small file can place far more than this.
const MOST_LIGHTS: usize = 256;

/// The lights that nodes place, in the model's coordinates.
pub(super) fn placed(asset: &Asset) -> Vec<Light> {
    if asset.lights.is_empty() {
        return Vec::new();
    }
    let nodes = asset.nodes.iter().zip(asset.world_transforms());
    let place = |(node, world): (&graver_formats::Node, _)| {
        let light = convert(asset.lights.get(node.light?)?)?.transformed(&Matrix4::from(world));
        // A node with a scale of 0 has no direction.
        let axis = light.cone.map_or(light.place, |cone| cone.axis.to_homogeneous());
        axis.normalize().iter().all(|it| it.is_finite()).then_some(light)
    };
    nodes.filter_map(place).take(MOST_LIGHTS + 1).collect()
}

fn convert(source: &graver_formats::Light) -> Option<Light> {
    let light = match source.kind {
        LightKind::Directional => Light::shining_from(Vector3::z()),
        LightKind::Spot([inner, outer]) => {
            let outer = outer.clamp(0.0, 0.5 * PI);
            let angles = [inner.clamp(0.0, outer), outer].map(|it| Angle::from_radians(it.into()));
            Light::spot([0.0; 3], -Vector3::z(), angles)
        }
        _ => Light::point([0.0; 3]),
    };
    let light = light.ok()?.with_color(Color::linear(source.color).scaled(source.intensity / PI));
    let light = light.with_falloff(true).with_range(source.range.unwrap_or(0.0).into());
    Some(Light { is_in_world: true, ..light })
}

/// Adds models' lights to a scene's. Returns a warning if there are too many.
pub(super) fn add(scene: &mut Scene, lights: Vec<Light>) -> Option<Warning> {
    let warning = (lights.len() > MOST_LIGHTS).then(|| {
        let cause =
            format!("only the first {MOST_LIGHTS} of the model's lights shine, which is the limit");
        Warning::new(Place::default(), cause)
    });
    scene.lights.extend(lights.into_iter().take(MOST_LIGHTS));
    warning
}
