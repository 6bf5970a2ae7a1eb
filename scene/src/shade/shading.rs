//! Shading one part of an object: maps, then decals, then the material's model.

use graver_raster::{Filter, Float, Float3, Float4, vectorized};

use super::decals::ViewDecal;
use super::lanes::{in_memory, unit_or};
use super::lights::{LightVisibility, Lighting};
use super::phong;
use super::surface::{ShadingPoint, Surface, TexCoords};
use crate::camera::rays::CameraRays;
use crate::prepare::materials::PreparedMaterial;

/// All that is the same across a part of an object.
#[derive(Clone, Copy)]
pub(crate) struct Shading<'a> {
    pub material: &'a PreparedMaterial,
    pub decals: &'a [ViewDecal<'a>],
    pub lighting: &'a Lighting,
    pub camera: &'a CameraRays,
    pub filter: Filter,
}

impl Shading<'_> {
    pub fn is_lit(&self) -> bool {
        !(self.material.source.unlit || self.lighting.is_off)
    }

    /// Returns the light that leaves for the eye, premultiplied by the surface's opacity.
    #[inline(always)]
    pub fn shade(
        &self,
        surface: &Surface,
        coords: Option<&TexCoords<'_>>,
        visibility: Option<&LightVisibility<'_>>,
    ) -> Float4 {
        let point = self.point(surface, coords);
        let mut light = point.emissive * point.base.w;
        if self.is_lit() {
            light += phong::reflected(&point, &self.material.source, self.lighting, visibility);
        } else {
            light += point.base.xyz();
        }
        light.extend(point.base.w)
    }

    #[inline(always)]
    fn point(&self, surface: &Surface, coords: Option<&TexCoords<'_>>) -> ShadingPoint {
        let (material, position) = (&*self.material.source, surface.position);
        let to_eye = self.camera.to_eye(position);
        let mut normal = unit_or(surface.normal, to_eye);
        let mut base = surface.vertex_color * Float4::splat(self.material.color);
        let mut colors =
            [Float3::splat(material.specular.rgb), Float3::splat(material.emissive.rgb)];
        let [specular, emissive] = in_memory(&mut colors);
        if let Some(coords) = coords {
            base *= material.maps.tint(coords, self.filter);
        }
        if !self.decals.is_empty() || material.alpha_cutoff.is_some() {
            base = self.with_mask_and_decals(base, position, normal);
        }
        if let Some(coords) = coords {
            if let Some(map) = &material.maps.specular {
                *specular *= map.sample(coords, self.filter).xyz();
            }
            if let Some(map) = &material.maps.emissive {
                *emissive *= map.sample(coords, self.filter).xyz();
            }
            if let Some((map, strength)) = &material.maps.normal {
                normal = map.perturb(normal, *strength, coords, self.filter);
            }
        }
        ShadingPoint { position, normal, to_eye, base, specular: *specular, emissive: *emissive }
    }

    /// Few parts have either, so that code is kept out of every shader.
    #[inline(never)]
    fn with_mask_and_decals(&self, mut base: Float4, position: Float3, normal: Float3) -> Float4 {
        vectorized(
            #[inline(always)]
            || {
                if let Some(cutoff) = self.material.source.alpha_cutoff {
                    base = base.w.ge(cutoff).select(base / base.w, Float4::splat([0.0; 4]));
                }
                for decal in self.decals {
                    base = decal.over(base, position, normal, self.camera, self.filter);
                }
                base
            },
        )
    }

    /// The opacity that maps and vertex colours give, without that of the base colour.
    #[inline(always)]
    pub fn coverage(&self, vertex_alpha: Float, coords: &TexCoords<'_>) -> Float {
        let alpha = vertex_alpha * self.material.source.maps.tint(coords, self.filter).w;
        match self.material.source.alpha_cutoff {
            Some(cutoff) => alpha.ge(cutoff).select(Float::splat(1.0), Float::splat(0.0)),
            None => alpha,
        }
    }
}

/// A surface counts for depth, picking and shadows where it is at least this opaque.
pub(crate) const SOLID: f32 = 0.5;
