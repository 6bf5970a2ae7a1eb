//! glTF's metallic-roughness model, with its sheen, clear coat, specular and transmission.
//!
//! It departs from the specification's sample formulas only to conserve energy. What rough facets
//! would lose is put back, and each layer gets what the layers above it do not reflect. So a white
//! surface under an even sky is as bright as the sky.

use graver_raster::{Float, Float3, Float4, vectorized};

use super::lanes::{greatest, in_memory, least, unit_or};
use super::lights::{LightVisibility, Lighting};
use super::microfacet::{self, Albedo, LEAST_COSINE, LEAST_SHEEN_ROUGHNESS};
use super::parameters::Parameters;
use super::surface::ShadingPoint;
use super::transmission::{Behind, Units, blur_share};
use crate::world::physical::{DIELECTRIC_F0, Physical};

/// A light has no size, so a true mirror would never show it. This is glTF's usual least α.
const LEAST_ALPHA_FOR_LIGHTS: f32 = 0.003;

/// Points to shade, with all that the model reads.
pub(super) struct PhysicalPoint<'a> {
    pub point: &'a ShadingPoint,
    pub parameters: &'a Parameters,
    pub values: &'a Physical,
    /// How far the normal turns across a pixel, in radians.
    pub normal_spread: Float,
    pub units: Units,
}

/// The shape of a GGX reflection.
#[derive(Clone, Copy)]
struct Lobe {
    normal: Float3,
    n_v: Float,
    alpha: Float,
}

/// A lobe, and how much it reflects.
struct Specular {
    lobe: Lobe,
    /// What a facet reflects head-on and edge-on.
    f0: Float3,
    f90: Float,
    /// The albedo off one facet, and off any number.
    single: Float3,
    total: Float3,
}

struct Sheen {
    /// Dimmed where the lobe would give more light than it gets.
    color: Float3,
    alpha: Float,
    albedo: Float3,
}

/// The layers of a surface. Each one's colours are those that the eye sees through the ones above.
struct Layers {
    clearcoat: Option<(Specular, Float)>,
    sheen: Option<Sheen>,
    specular: Specular,
    /// The share that the clear coat lets through, and that it and the sheen do.
    under_clearcoat: Float,
    under_sheen: Float,
    diffuse: Float3,
    transmitted: Float3,
}

impl PhysicalPoint<'_> {
    /// Returns the light that leaves for the eye, premultiplied.
    #[inline(never)]
    pub fn shade(&self, lighting: &Lighting, visibility: &LightVisibility<'_>) -> Float4 {
        vectorized(
            #[inline(always)]
            || {
                let layers = self.layers();
                let light = &mut (self.point.emissive * layers.under_clearcoat);
                let light = in_memory(light);
                let occlusion = self.parameters.occlusion.min(visibility.ambient);
                *light += layers.under_sky(self.point, lighting, occlusion);
                for (index, source) in lighting.lights.iter().enumerate() {
                    let share = lighting.share(index, self.point.position, visibility);
                    if share.gt(0.0).any() {
                        let to_light = source.direction_from(self.point.position);
                        *light += layers.under_light(self.point, to_light)
                            * Float3::splat(source.color)
                            * share;
                    }
                }
                let leaving = match &lighting.behind {
                    Some(behind) if self.values.transmission > 0.0 => {
                        self.over(behind, *light, layers.transmitted)
                    }
                    _ => light.extend(1.0),
                };
                leaving * self.point.base.w
            },
        )
    }

    #[inline(always)]
    fn layers(&self) -> Layers {
        let (ShadingPoint { base, normal, .. }, values) = (*self.point, self.parameters);
        let (color, one) = (base.xyz() / base.w.max(1e-6), Float::splat(1.0));

        let (mut clearcoat, mut under_clearcoat) = (None, one);
        if self.values.clearcoat > 0.0 {
            let (lobe, albedo) = self.lobe(values.clearcoat_normal, values.clearcoat_roughness);
            let (f0, f90) = (DIELECTRIC_F0.into(), one);
            let (single, total) = (albedo.single(f0, f90), albedo.total(f0, f90));
            under_clearcoat = 1.0 - total.x * values.clearcoat;
            clearcoat = Some((Specular { lobe, f0, f90, single, total }, values.clearcoat));
        }

        let (lobe, albedo) = self.lobe(normal, values.roughness);
        let (mut sheen, mut under_sheen) = (None, under_clearcoat);
        if self.values.sheen_color != [0.0; 3] {
            let roughness = values.sheen_roughness.max(LEAST_SHEEN_ROUGHNESS);
            let share = Albedo::at(lobe.n_v, roughness).sheen;
            let color = values.sheen_color / share.max(1.0);
            under_sheen *= 1.0 - greatest(color) * share;
            let color = color * under_clearcoat;
            sheen = Some(Sheen { color, alpha: roughness * roughness, albedo: color * share });
        }

        let (ior, weight) = (self.values.ior, values.specular_weight);
        let f0 = (values.specular_tint * ((ior - 1.0) / (ior + 1.0)).powi(2)).at_most(1.0) * weight;
        let (dielectric, metal) = (albedo.total(f0, weight), color.at_most(1.0));
        let (f0, f90) = (f0.lerp(metal, values.metallic), weight.lerp(1.0, values.metallic));
        let total = dielectric.lerp(albedo.total(metal, one), values.metallic);
        let specular = Specular { lobe, f0, f90, single: albedo.single(f0, f90), total };

        let entering =
            color * ((1.0 - greatest(dielectric)).max(0.0) * (1.0 - values.metallic) * under_sheen);
        let transmitted = entering * values.transmission;
        let diffuse = entering - transmitted;
        Layers { clearcoat, sheen, specular, under_clearcoat, under_sheen, diffuse, transmitted }
    }

    /// A normal that turns within a pixel widens the lobe, or small highlights would sparkle
    /// (Kaplanyan et al., 2016).
    #[inline(always)]
    fn lobe(&self, normal: Float3, roughness: Float) -> (Lobe, Albedo) {
        const MOST_WIDENING: f32 = 0.3;
        let n_v = normal.dot(self.point.to_eye).clamp(LEAST_COSINE, 1.0);
        // At an outline the spread has no bound, and would draw a bright line. The cosine undoes that.
        let widening = (0.5 * self.normal_spread * n_v).clamp(0.0, MOST_WIDENING);
        let own = roughness * roughness;
        let alpha = (own * own + widening * widening).sqrt().min(1.0);
        (Lobe { normal, n_v, alpha }, Albedo::at(n_v, alpha.sqrt()))
    }

    /// Adds what shows through. Where that is a clear background, the surface is as clear as it
    /// can be while it keeps its tint and its highlights.
    #[inline(always)]
    fn over(&self, behind: &Behind, reflected: Float3, transmitted: Float3) -> Float4 {
        let (ShadingPoint { position, normal, to_eye, .. }, values) =
            (*self.point, self.parameters);
        let depth = values.thickness * self.units.object_in_view;
        let exit = position + (-to_eye).refract(normal, self.values.ior.recip()) * depth;
        let blur = values.roughness * values.roughness * blur_share(self.values.ior);
        let seen = behind.light_at(&exit, &blur);
        let halvings = Float3::splat(self.values.absorption) * (depth * self.units.view_in_scene);
        let transmitted = transmitted * (-halvings).exp2();
        let clear = transmitted.at_most(1.0) * (1.0 - seen.w).max(0.0);
        let light = reflected + transmitted * seen.xyz() + clear - least(clear);
        light.extend((1.0 - least(clear)).max(greatest(light).min(1.0)))
    }
}

impl Specular {
    /// The lobe is scaled so that it reflects its total albedo (Turquin, 2019).
    #[inline(always)]
    fn under_light(&self, to_light: Float3, half: Float3) -> Float3 {
        let Lobe { normal, n_v, alpha } = self.lobe;
        let n_l = normal.dot(to_light).max(0.0);
        let lobe = microfacet::ggx(alpha.max(LEAST_ALPHA_FOR_LIGHTS), normal.dot(half), n_l, n_v);
        let fresnel = self.f0.lerp(self.f90.into(), microfacet::schlick(to_light.dot(half)));
        fresnel * self.total / self.single.at_least(1e-6) * (lobe * n_l)
    }

    /// What it reflects of the environment or the ambient light.
    #[inline(always)]
    fn under_sky(
        &self,
        to_eye: Float3,
        lighting: &Lighting,
        irradiance: Float3,
        occlusion: Float,
    ) -> Float3 {
        let Lobe { normal, n_v, alpha } = self.lobe;
        let sky = match &lighting.environment {
            // A rough lobe leans from the mirror's direction towards the normal.
            Some(environment) => {
                let mirrored = (-to_eye).reflect(normal);
                environment.specular(&mirrored.lerp(normal, alpha * alpha), &alpha)
            }
            None => lighting.ambient.into(),
        };
        // A smooth surface that faces the eye mirrors the open side (after Lagarde and de Rousiers, 2014).
        let smoothness = (1.0 - 2.0 * alpha).max(0.0);
        let open = occlusion + occlusion * (1.0 - occlusion) * (smoothness * n_v);
        // Light that has met several rough facets has lost its direction.
        let scattered = irradiance.lerp(sky, smoothness) * (self.total - self.single);
        (sky * self.single + scattered) * open
    }
}

impl Layers {
    #[inline(always)]
    fn under_sky(&self, point: &ShadingPoint, lighting: &Lighting, occlusion: Float) -> Float3 {
        let irradiance = match &lighting.environment {
            Some(environment) => environment.diffuse(&point.normal),
            None => lighting.ambient.into(),
        };
        let mut light = self.specular.under_sky(point.to_eye, lighting, irradiance, occlusion)
            * self.under_sheen;
        if let Some((coat, weight)) = &self.clearcoat {
            light += coat.under_sky(point.to_eye, lighting, irradiance, occlusion) * *weight;
        }
        let mut matte = self.diffuse;
        if let Some(sheen) = &self.sheen {
            matte += sheen.albedo;
        }
        light + matte * irradiance * occlusion
    }

    /// The share of a light's colour that reaches the eye.
    #[inline(always)]
    fn under_light(&self, point: &ShadingPoint, to_light: Float3) -> Float3 {
        let half = unit_or(to_light + point.to_eye, point.normal);
        let n_l = point.normal.dot(to_light).max(0.0);
        let mut light =
            self.diffuse * n_l + self.specular.under_light(to_light, half) * self.under_sheen;
        if let Some(sheen) = &self.sheen {
            let lobe =
                microfacet::sheen(sheen.alpha, point.normal.dot(half), n_l, self.specular.lobe.n_v);
            light += sheen.color * (lobe * n_l);
        }
        if let Some((coat, weight)) = &self.clearcoat {
            light += coat.under_light(to_light, half) * *weight;
        }
        light
    }
}
