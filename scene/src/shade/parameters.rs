//! A physically based material's values at each point, after its maps and decals.

use graver_raster::{Filter, Float, Float3, Float4, vectorized};

use super::surface::TexCoords;
use crate::prepare::materials::PreparedMaterial;
use crate::world::physical::BoundMap;
use crate::{Map, PhysicalMap};

/// Ink is a paint: a dielectric that lets no light through, and is at least this rough.
const INK_ROUGHNESS: f32 = 0.45;

pub(super) struct Parameters {
    pub occlusion: Float,
    pub roughness: Float,
    pub metallic: Float,
    pub specular_weight: Float,
    pub specular_tint: Float3,
    pub clearcoat: Float,
    pub clearcoat_roughness: Float,
    pub clearcoat_normal: Float3,
    pub sheen_color: Float3,
    pub sheen_roughness: Float,
    pub transmission: Float,
    pub thickness: Float,
}

impl Parameters {
    /// `normal` is the surface's own, without any map.
    #[inline(always)]
    pub fn new(material: &PreparedMaterial, normal: Float3) -> Self {
        let values = &material.source.physical;
        Self {
            occlusion: Float::splat(1.0),
            roughness: material.roughness.into(),
            metallic: values.metallic.into(),
            specular_weight: values.specular_weight.into(),
            specular_tint: material.specular_tint.into(),
            clearcoat: values.clearcoat.into(),
            clearcoat_roughness: values.clearcoat_roughness.into(),
            clearcoat_normal: normal,
            sheen_color: values.sheen_color.into(),
            sheen_roughness: values.sheen_roughness.into(),
            transmission: values.transmission.into(),
            thickness: values.thickness.into(),
        }
    }

    #[inline(never)]
    pub fn apply_maps(&mut self, maps: &[BoundMap], coords: &TexCoords<'_>, filter: Filter) {
        vectorized(
            #[inline(always)]
            || {
                // Occlusion, roughness and metallic come first, and often share a texture.
                let mut last: Option<(&Map, Float4)> = None;
                for bound @ BoundMap { map, .. } in maps {
                    if bound.kind == PhysicalMap::ClearcoatNormal {
                        self.clearcoat_normal =
                            map.perturb(self.clearcoat_normal, bound.strength, coords, filter);
                        continue;
                    }
                    let texel = match last {
                        Some((known, texel)) if known.samples_as(map) => texel,
                        _ => last.insert((map, map.sample(coords, filter))).1,
                    };
                    self.apply(bound, texel);
                }
            },
        );
    }

    #[inline(always)]
    fn apply(&mut self, bound: &BoundMap, texel: Float4) {
        let value = match bound.channel {
            0 => texel.x,
            1 => texel.y,
            2 => texel.z,
            _ => texel.w * bound.map.gain + bound.map.base,
        };
        let value = value.saturate();
        match bound.kind {
            PhysicalMap::Occlusion => {
                self.occlusion = (1.0 + (value - 1.0) * bound.strength).saturate()
            }
            PhysicalMap::Roughness => self.roughness *= value,
            PhysicalMap::Metallic => self.metallic *= value,
            PhysicalMap::SpecularWeight => self.specular_weight *= value,
            PhysicalMap::SpecularTint => self.specular_tint *= texel.xyz(),
            PhysicalMap::Clearcoat => self.clearcoat *= value,
            PhysicalMap::ClearcoatRoughness => self.clearcoat_roughness *= value,
            PhysicalMap::ClearcoatNormal => {}
            PhysicalMap::SheenColor => self.sheen_color *= texel.xyz(),
            PhysicalMap::SheenRoughness => self.sheen_roughness *= value,
            PhysicalMap::Transmission => self.transmission *= value,
            PhysicalMap::Thickness => self.thickness *= value,
        }
    }

    /// `ink` is the share of the surface that decals cover.
    #[inline(always)]
    pub fn paint(&mut self, ink: Float) {
        self.metallic *= 1.0 - ink;
        self.transmission *= 1.0 - ink;
        self.sheen_color *= 1.0 - ink;
        self.roughness = self.roughness.lerp(self.roughness.max(INK_ROUGHNESS), ink);
    }
}
