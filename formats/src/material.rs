//! How a surface looks.

use crate::{Map, MapKind, Name};

/// How a surface looks, as its file's exporter meant it. Colours are linear.
///
/// A colour is `None` where the file leaves it to a map, or to the reader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// What the file calls it.
    pub name: Name,
    /// False if the model names it and nothing defines it, and for glTF's default material.
    pub is_defined: bool,
    /// The base colour.
    pub color: Option<[f32; 3]>,
    /// From 0 for invisible to 1 for opaque.
    pub opacity: f32,
    /// What the opacity does.
    pub alpha_mode: AlphaMode,
    /// Whether faces are seen only from the front.
    pub is_single_sided: bool,
    /// Whether the base colour is shown as it is, whatever the light.
    pub is_unlit: bool,
    /// The physically based values, which a glTF file has in place of Phong's.
    pub pbr: Option<Pbr>,
    /// The colour of Phong highlights.
    pub specular: Option<[f32; 3]>,
    /// The Phong exponent.
    pub shininess: Option<f32>,
    /// The light that the surface gives off. It may be over 1.
    pub emissive: Option<[f32; 3]>,
    /// At most one map of each kind.
    pub maps: Vec<Map>,
    /// The MTL statements that it was read from, with the keys that have no field here.
    ///
    /// [`Asset::write_mtl`](crate::Asset::write_mtl) writes these, with any changes that were made
    /// to the fields above.
    pub mtl: Option<graver_objparse::Material>,
    /// Whether the colours of `mtl` were read as sRGB.
    pub(crate) is_mtl_srgb: bool,
}

impl Material {
    /// Returns an opaque material with a name and no other values.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            is_defined: true,
            color: None,
            opacity: 1.0,
            alpha_mode: AlphaMode::Blend,
            is_single_sided: false,
            is_unlit: false,
            pbr: None,
            specular: None,
            shininess: None,
            emissive: None,
            maps: Vec::new(),
            mtl: None,
            is_mtl_srgb: false,
        }
    }

    /// Its opacity, for a format that has no alpha modes.
    pub(crate) fn shown_opacity(&self) -> f32 {
        if self.alpha_mode == AlphaMode::Blend { self.opacity } else { 1.0 }
    }

    /// Returns its map of this kind.
    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps.iter().find(|map| map.kind == kind)
    }
}

/// What the alpha of a material's colour, maps and vertices does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// It is the share of the background that the surface covers.
    #[default]
    Blend,
    /// Nothing.
    Opaque,
    /// The surface is opaque where alpha is at least this, and absent elsewhere.
    Mask(f32),
}

/// The values of glTF's metallic-roughness model and its extensions. The defaults are glTF's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pbr {
    /// From 0 for a dielectric to 1 for a metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1.
    pub roughness: f32,
    /// The index of refraction.
    pub ior: f32,
    /// The factor on a dielectric's reflection.
    pub specular_weight: f32,
    /// The factor on its reflection head-on.
    pub specular_tint: [f32; 3],
    /// How much of a clear layer lies on top.
    pub clearcoat: f32,
    /// That layer's roughness.
    pub clearcoat_roughness: f32,
    /// The colour of the sheen of cloth.
    pub sheen_color: [f32; 3],
    /// Its roughness.
    pub sheen_roughness: f32,
    /// The share of the light that enters which passes through.
    pub transmission: f32,
    /// The thickness of what lies behind the surface, in the mesh's units, or 0 for a thin wall.
    pub thickness: f32,
    /// What white light turns into over `attenuation_distance` inside.
    pub attenuation_color: [f32; 3],
    /// That distance in the world, unless nothing is absorbed.
    pub attenuation_distance: Option<f32>,
    /// How far highlights are drawn out, from 0 to 1.
    pub anisotropy: f32,
    /// Their direction, in radians counter-clockwise from the tangent.
    pub anisotropy_rotation: f32,
    /// How much of a thin film lies on top.
    pub iridescence: f32,
    /// That film's index of refraction.
    pub iridescence_ior: f32,
    /// Its least and greatest thickness, in nanometres. Without a map it has the greatest.
    pub iridescence_thickness: [f32; 2],
}

impl Default for Pbr {
    fn default() -> Self {
        Self {
            metallic: 1.0,
            roughness: 1.0,
            ior: 1.5,
            specular_weight: 1.0,
            specular_tint: [1.0; 3],
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            sheen_color: [0.0; 3],
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: [1.0; 3],
            attenuation_distance: None,
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness: [100.0, 400.0],
        }
    }
}
