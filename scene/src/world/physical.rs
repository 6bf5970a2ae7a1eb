//! The values of glTF's metallic-roughness model and its extensions.

use super::material::Maps;
use crate::color::bounded;
use crate::{Color, Map, Material};

/// The roughness that stands for a Phong material with no highlights.
const MATTE_ROUGHNESS: f32 = 0.9;
/// Phong highlights at least this bright count in full. Fainter ones make the surface rougher.
const GLOSSY_SPECULAR: f32 = 0.1;
/// What a dielectric with the usual index of refraction reflects head-on.
pub(crate) const DIELECTRIC_F0: f32 = 0.04;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Physical {
    pub metallic: f32,
    /// `None` if it follows from Phong's values.
    pub roughness: Option<f32>,
    pub ior: f32,
    pub specular_weight: f32,
    pub specular_tint: [f32; 3],
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub sheen_color: [f32; 3],
    pub sheen_roughness: f32,
    pub transmission: f32,
    /// In the object's own units.
    pub thickness: f32,
    /// How many times light is halved by a unit of the scene's length inside.
    pub absorption: [f32; 3],
}

impl Default for Physical {
    fn default() -> Self {
        Self {
            metallic: 0.0,
            roughness: None,
            ior: 1.5,
            specular_weight: 1.0,
            specular_tint: [1.0; 3],
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            sheen_color: [0.0; 3],
            sheen_roughness: 0.5,
            transmission: 0.0,
            thickness: 0.0,
            absorption: [0.0; 3],
        }
    }
}

/// What a map of a physically based [`Material`] controls. Most multiply the value that they are
/// named for.
///
/// A single value is read from one channel of a data texture. The channels are glTF's, so that one
/// texture can hold occlusion, roughness and metallic. A grey texture suits any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicalMap {
    /// Red: the share of the environment's and the ambient light that reaches the surface.
    Occlusion,
    /// Green.
    Roughness,
    /// Blue.
    Metallic,
    /// Red.
    SpecularWeight,
    /// A colour texture.
    SpecularTint,
    /// Red.
    Clearcoat,
    /// Green.
    ClearcoatRoughness,
    /// The tangent-space normals of the clear coat, with green up.
    ClearcoatNormal,
    /// A colour texture.
    SheenColor,
    /// Red.
    SheenRoughness,
    /// Red.
    Transmission,
    /// Green.
    Thickness,
}

/// A map, and how it applies.
#[derive(Clone, Debug)]
pub(crate) struct BoundMap {
    pub kind: PhysicalMap,
    pub map: Map,
    /// Where a single value lies, from 0 for red to 3 for alpha.
    pub channel: usize,
    /// The factor on how much occlusion darkens, or on a normal's slopes.
    pub strength: f32,
}

impl BoundMap {
    pub fn new(kind: PhysicalMap, map: Map) -> Self {
        let channel = match kind {
            PhysicalMap::Metallic => 2,
            PhysicalMap::Roughness | PhysicalMap::ClearcoatRoughness | PhysicalMap::Thickness => 1,
            _ => 0,
        };
        Self { kind, map, channel, strength: 1.0 }
    }
}

impl Maps {
    pub fn bind(&mut self, bound: BoundMap) {
        self.physical.retain(|it| it.kind != bound.kind);
        self.physical.push(bound);
        self.physical.sort_by_key(|it| it.kind as u8);
    }

    /// The normal map, or else the clear coat's.
    pub fn tilting(&self) -> Option<&Map> {
        let of_clearcoat = || self.bound(PhysicalMap::ClearcoatNormal).map(|it| &it.map);
        self.normal.as_ref().map(|it| &it.0).or_else(of_clearcoat)
    }

    pub fn bound(&self, kind: PhysicalMap) -> Option<&BoundMap> {
        self.physical.iter().find(|it| it.kind == kind)
    }
}

fn brightest(color: Color) -> f32 {
    color.rgb.into_iter().fold(0.0, f32::max)
}

macro_rules! shares {
    ($($(#[$doc:meta])* $name:ident($field:ident);)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self, $field: f32) -> Self {
            self.with_physical(|it| it.$field = bounded($field, 1.0).into())
        }
    )*};
}

/// Each of these makes the material physically based. A share is kept from 0 to 1.
impl Material {
    shares! {
        /// Sets the share that is metal, which is 0 at first. A metal mirrors in its base colour.
        with_metallic(metallic);
        /// Sets the roughness, from 0 for a mirror to 1. At first it follows from the shininess.
        with_roughness(roughness);
        /// Sets the factor on a dielectric's reflection, which is 1 at first.
        with_specular_weight(specular_weight);
        /// Sets how much of a clear varnish lies on top, which is 0 at first.
        with_clearcoat(clearcoat);
        /// Sets that varnish's roughness, which is 0 at first.
        with_clearcoat_roughness(clearcoat_roughness);
        /// Sets the roughness of the sheen, which is 0.5 at first.
        with_sheen_roughness(sheen_roughness);
        /// Sets the share of the light that enters a dielectric and passes through, tinted by the
        /// base colour. It is 0 at first. Unlike opacity, it leaves reflections as bright as they
        /// are.
        with_transmission(transmission);
    }

    /// Sets the index of refraction, from 1 to 1,000. It is 1.5 at first.
    #[must_use]
    pub fn with_ior(self, ior: f32) -> Self {
        self.with_physical(|it| it.ior = bounded(ior, 1e3).max(1.0))
    }

    /// Sets the factor on what a dielectric reflects head-on, which is white at first.
    #[must_use]
    pub fn with_specular_tint(self, tint: Color) -> Self {
        self.with_physical(|it| it.specular_tint = tint.rgb)
    }

    /// Sets the colour of a sheen like velvet's, which is black at first.
    #[must_use]
    pub fn with_sheen_color(self, color: Color) -> Self {
        self.with_physical(|it| it.sheen_color = color.rgb.map(|value| value.min(1.0)))
    }

    /// Sets how far transmitted light runs inside, in the object's own units, so that what lies
    /// behind is refracted. It is 0 at first, for a thin wall.
    #[must_use]
    pub fn with_thickness(self, thickness: f32) -> Self {
        self.with_physical(|it| it.thickness = bounded(thickness, f32::MAX))
    }

    /// Makes white light turn into `color` over each `distance` inside, in the scene's units.
    #[must_use]
    pub fn with_attenuation(self, color: Color, distance: f32) -> Self {
        let halvings = |share: f32| bounded(-share.log2() / distance, 1e20);
        self.with_physical(|it| it.absorption = color.rgb.map(halvings))
    }

    /// Sets the map of one kind.
    #[must_use]
    pub fn with_physical_map(mut self, kind: PhysicalMap, map: Map) -> Self {
        self.maps.bind(BoundMap::new(kind, map));
        Self { is_physical: true, ..self }
    }

    fn with_physical(mut self, change: impl FnOnce(&mut Physical)) -> Self {
        change(&mut self.physical);
        Self { is_physical: true, ..self }
    }

    /// The tint that was set, or else one that gives reflections the colour of its Phong highlights.
    pub(crate) fn specular_tint(&self) -> [f32; 3] {
        let (color, specular) = (brightest(self.color), brightest(self.specular));
        if self.is_physical || self.physical.roughness.is_some() || specular == 0.0 {
            return self.physical.specular_tint;
        }
        // Phong's way to write a metal is a bright highlight on black.
        let is_metal = color < 0.02 && specular > 0.6;
        self.specular.rgb.map(|value| value / if is_metal { DIELECTRIC_F0 } else { specular })
    }

    /// The roughness that was set, or else one whose highlights are like its Phong ones.
    pub(crate) fn roughness(&self) -> f32 {
        // Exporters mean Blinn's exponent, which is 2/α² − 2 (Walter et al., 2007).
        let glossy = (2.0 / (self.shininess + 2.0)).powf(0.25);
        let gloss = (brightest(self.specular) / GLOSSY_SPECULAR).min(1.0);
        self.physical.roughness.unwrap_or(MATTE_ROUGHNESS + (glossy - MATTE_ROUGHNESS) * gloss)
    }
}
