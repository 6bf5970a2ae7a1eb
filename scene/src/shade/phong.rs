//! Phong's material model.

use graver_raster::{Float, Float3};

use super::lanes::in_memory;
use super::lights::Lighting;
use super::surface::ShadingPoint;
use crate::Material;

/// Returns the light that is reflected to the eye, premultiplied. The shares are those of the
/// ambient light and of each other that arrive. `None` is all of it.
#[inline(always)]
pub(super) fn reflected(
    point: &ShadingPoint,
    material: &Material,
    lighting: &Lighting,
    ambient_share: Option<Float>,
    share_of: Option<impl Fn(usize) -> Float>,
) -> Float3 {
    let ShadingPoint { position, normal, to_eye, .. } = *point;
    let (is_glossy, shininess) = (material.specular.rgb != [0.0; 3], material.shininess);
    let mut sums = [Float3::splat(lighting.ambient), Float3::splat([0.0; 3])];
    let [diffuse, highlight] = in_memory(&mut sums);
    if let Some(share) = ambient_share {
        *diffuse *= share;
    }
    // R·V equals L·(V reflected), which needs one reflection for all the lights.
    let mirrored_eye = normal * (normal.dot(to_eye) * 2.0) - to_eye;
    for (index, light) in lighting.lights.iter().enumerate() {
        let to_light = light.direction_from(position);
        let facing = normal.dot(to_light);
        let mut color = Float3::splat(light.color);
        if let Some(share_of) = &share_of {
            color *= share_of(index);
        }
        *diffuse += color * facing.max(0.0);
        if is_glossy {
            let alignment = mirrored_eye.dot(to_light).min(1.0);
            // As x^n ≤ e^(−n(1 − x)), most lanes can be seen to be dark without the power.
            let shines = facing.gt(0.0) & alignment.gt((1.0 - 10.0 / shininess).max(0.0));
            if shines.any() {
                *highlight += color * shines.select(alignment.powf(shininess), Float::splat(0.0));
            }
        }
    }
    point.base.xyz() * *diffuse + point.specular * *highlight * point.base.w
}
