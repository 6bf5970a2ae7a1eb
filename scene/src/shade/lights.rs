//! A scene's lights in view space.

use std::sync::Arc;

use graver_raster::{Float, Float3};
use nalgebra::Matrix4;

use super::environment::ViewEnvironment;
use super::occlusion::OcclusionMap;
use super::transmission::{Behind, FrontGlass};
use crate::{Light, Scene};

/// Without shadows, a light that could cast them keeps this share where it is wholly occluded.
/// Losing the rest stops objects from seeming to float.
const UNSHADOWED_SHARE: f32 = 0.4;

/// All the light that reaches the surfaces of a frame.
#[derive(Clone)]
pub(crate) struct Lighting {
    pub lights: Vec<ViewLight>,
    pub ambient: [f32; 3],
    /// It takes the place of `ambient`.
    pub environment: Option<ViewEnvironment>,
    pub occlusion: Option<Arc<OcclusionMap>>,
    /// What shows through transmissive surfaces.
    pub behind: Option<Arc<Behind>>,
    /// While that is being drawn, the glass that it must leave out.
    pub front_glass: Option<Arc<FrontGlass>>,
    pub is_off: bool,
}

#[derive(Clone)]
pub(crate) struct ViewLight {
    /// A position, or the unit vector towards the light.
    pub place: [f32; 3],
    pub is_point: bool,
    pub color: [f32; 3],
    pub casts_shadows: bool,
    /// `None` if it is as bright everywhere.
    fading: Option<Fading>,
}

/// How a light fades with distance and off its axis, as in glTF's `KHR_lights_punctual`.
#[derive(Clone)]
struct Fading {
    /// The square of a unit of view space, if it fades with the square of the distance.
    unit_squared: Option<f32>,
    per_range_squared: f32,
    /// The share in a direction is that direction times `axis`, plus `offset`, squared.
    axis: [f32; 3],
    offset: f32,
}

/// How much of the light is stopped before the surface.
#[derive(Clone, Copy)]
pub(crate) struct LightVisibility<'a> {
    /// The share of each light that shadow rays leave, if they are cast.
    pub shadows: Option<&'a [Float]>,
    /// The share of the ambient light or the environment that occlusion leaves.
    pub ambient: Float,
}

impl ViewLight {
    fn new(light: &Light, unit: f64) -> Self {
        let is_point = light.place.w != 0.0;
        let place = if is_point { light.place.xyz() } else { light.place.xyz().normalize() };
        let fades =
            is_point && (light.has_falloff || light.range.is_finite() || light.cone.is_some());
        let fading = fades.then(|| {
            let (axis, offset) = light.cone.map_or(([0.0; 3], 1.0), |cone| {
                let [inner, outer] = cone.cosines;
                let slope = (inner - outer).max(1e-3).recip();
                ((cone.axis * -slope).cast().into(), (-outer * slope) as f32)
            });
            let unit_squared = light.has_falloff.then_some((unit * unit) as f32);
            Fading {
                unit_squared,
                per_range_squared: (unit / light.range).powi(2) as f32,
                axis,
                offset,
            }
        });
        let Light { color, casts_shadows, .. } = *light;
        Self { place: place.cast().into(), is_point, color: color.rgb, casts_shadows, fading }
    }

    /// The vector to a point light, or the unit vector towards a directional one.
    #[inline(always)]
    pub fn vector_from(&self, position: Float3) -> Float3 {
        let place = Float3::splat(self.place);
        if self.is_point { place - position } else { place }
    }

    #[inline(always)]
    pub fn direction_from(&self, position: Float3) -> Float3 {
        let way = self.vector_from(position);
        if self.is_point { way.normalize() } else { way }
    }

    /// What distance and the cone multiply its colour by.
    #[inline(always)]
    pub fn share_at(&self, position: Float3) -> Float {
        const NEAREST_SQUARED: f32 = 1e-12;
        let Some(fading) = &self.fading else { return Float::splat(1.0) };
        let way = self.vector_from(position);
        let squared = way.dot(way);
        let in_cone = (way.dot(fading.axis.into()) / squared.sqrt() + fading.offset).saturate();
        let of_range = squared * fading.per_range_squared;
        let share = in_cone * in_cone * (1.0 - of_range * of_range).saturate();
        match fading.unit_squared {
            Some(unit_squared) => share / (squared * unit_squared).max(NEAREST_SQUARED),
            None => share,
        }
    }
}

impl Lighting {
    /// All but the environment and the maps, which only a picture needs.
    pub fn new(
        scene: &Scene,
        view_from_rig: &Matrix4<f64>,
        view_from_world: &Matrix4<f64>,
        unit: f64,
    ) -> Self {
        let view_from_camera = Matrix4::new_scaling(1.0 / unit);
        let lights = scene.lights.iter().filter(|it| !it.is_default || scene.environment.is_none());
        let lights = lights.map(|light| {
            let matrix = match light {
                Light { follows_camera: true, .. } => &view_from_camera,
                Light { is_in_world: true, .. } => view_from_world,
                _ => view_from_rig,
            };
            ViewLight::new(&light.transformed(matrix), unit)
        });
        Self {
            lights: lights.collect(),
            ambient: scene.ambient.rgb,
            environment: None,
            occlusion: None,
            behind: None,
            front_glass: None,
            is_off: false,
        }
    }

    /// Whether Phong's short path is enough for it.
    pub fn is_plain(&self) -> bool {
        let fades = |light: &ViewLight| light.fading.is_some();
        self.environment.is_none() && self.occlusion.is_none() && !self.lights.iter().any(fades)
    }

    /// The share of a light that reaches `position`.
    #[inline(always)]
    pub fn share(&self, index: usize, position: Float3, visibility: &LightVisibility<'_>) -> Float {
        let light = &self.lights[index];
        let unblocked = match visibility.shadows {
            Some(shadows) if light.casts_shadows => shadows[index],
            // An environment's occlusion is its own shadow, and says nothing of other lights.
            _ if self.environment.is_some() => Float::splat(1.0),
            _ if light.casts_shadows => visibility.ambient.lerp(1.0, UNSHADOWED_SHARE),
            _ => visibility.ambient,
        };
        unblocked * light.share_at(position)
    }
}
