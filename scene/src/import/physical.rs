//! From an asset's physically based values to ours.

use graver_formats::{Channel, MapKind, Pbr};

use super::textures::Role;
use crate::world::physical::BoundMap;
use crate::{Color, Map, Material, PhysicalMap};

const KINDS: [(MapKind, PhysicalMap); 12] = [
    (MapKind::Occlusion, PhysicalMap::Occlusion),
    (MapKind::Roughness, PhysicalMap::Roughness),
    (MapKind::Metallic, PhysicalMap::Metallic),
    (MapKind::SpecularWeight, PhysicalMap::SpecularWeight),
    (MapKind::SpecularTint, PhysicalMap::SpecularTint),
    (MapKind::Clearcoat, PhysicalMap::Clearcoat),
    (MapKind::ClearcoatRoughness, PhysicalMap::ClearcoatRoughness),
    (MapKind::ClearcoatNormal, PhysicalMap::ClearcoatNormal),
    (MapKind::SheenColor, PhysicalMap::SheenColor),
    (MapKind::SheenRoughness, PhysicalMap::SheenRoughness),
    (MapKind::Transmission, PhysicalMap::Transmission),
    (MapKind::Thickness, PhysicalMap::Thickness),
];

pub(super) fn role_of(kind: PhysicalMap) -> Role {
    match kind {
        PhysicalMap::SpecularTint | PhysicalMap::SheenColor => Role::Opaque,
        PhysicalMap::ClearcoatNormal => Role::Normal,
        _ => Role::Data,
    }
}

/// The maps that have any effect on a material.
pub(super) fn maps(
    material: &graver_formats::Material,
) -> impl Iterator<Item = (&graver_formats::Map, PhysicalMap, Role)> {
    use PhysicalMap::*;
    let pbr = material.pbr.unwrap_or_default();
    let has_effect = move |kind| match kind {
        Clearcoat | ClearcoatRoughness | ClearcoatNormal => pbr.clearcoat > 0.0,
        SheenColor | SheenRoughness => pbr.sheen_color != [0.0; 3],
        Transmission | Thickness => pbr.transmission > 0.0,
        _ => true,
    };
    let kinds = KINDS.into_iter().filter(move |it| !material.is_unlit && has_effect(it.1));
    kinds.filter_map(|(theirs, ours)| Some((material.map(theirs)?, ours, role_of(ours))))
}

pub(super) fn bound(source: &graver_formats::Map, kind: PhysicalMap, map: Map) -> BoundMap {
    let usual = BoundMap::new(kind, map);
    let channel = match source.channel {
        Some(Channel::Red) => 0,
        Some(Channel::Green) => 1,
        Some(Channel::Blue) => 2,
        Some(Channel::Matte) => 3,
        _ => usual.channel,
    };
    BoundMap { channel, strength: source.strength, ..usual }
}

/// Gives `material`, which has its maps already, the values of `source`.
pub(super) fn with_values(material: Material, source: &graver_formats::Material) -> Material {
    match (&source.pbr, &source.mtl) {
        (Some(pbr), _) => with_pbr(material, pbr),
        // With no environment, an OBJ file is drawn by Phong's model whatever else it has.
        (None, Some(mtl)) => Material { is_physical: false, ..with_mtl(material, mtl) },
        (None, None) => material,
    }
}

fn with_pbr(material: Material, pbr: &Pbr) -> Material {
    let distance = pbr.attenuation_distance.filter(|&it| it > 0.0).unwrap_or(f32::INFINITY);
    material
        .with_metallic(pbr.metallic)
        .with_roughness(pbr.roughness)
        .with_ior(pbr.ior)
        .with_specular_weight(pbr.specular_weight)
        .with_specular_tint(Color::linear(pbr.specular_tint))
        .with_clearcoat(pbr.clearcoat)
        .with_clearcoat_roughness(pbr.clearcoat_roughness)
        .with_sheen_color(Color::linear(pbr.sheen_color))
        .with_sheen_roughness(pbr.sheen_roughness)
        .with_transmission(pbr.transmission)
        .with_thickness(pbr.thickness)
        .with_attenuation(Color::linear(pbr.attenuation_color), distance)
}

fn with_mtl(mut material: Material, mtl: &graver_objparse::Material) -> Material {
    // Exporters leave a value out, or write 0, where a map gives it.
    let factor = |value: Option<f32>, kind| match material.maps.bound(kind) {
        Some(_) => value.filter(|&it| it > 0.0).or(Some(1.0)),
        None => value,
    };
    let roughness = factor(mtl.roughness, PhysicalMap::Roughness);
    let metallic = factor(mtl.metallic, PhysicalMap::Metallic);
    if let Some(roughness) = roughness {
        material = material.with_roughness(roughness);
    }
    material
        .with_metallic(metallic.unwrap_or(0.0))
        .with_clearcoat(mtl.clearcoat.unwrap_or(0.0))
        .with_clearcoat_roughness(mtl.clearcoat_roughness.unwrap_or(0.0))
        .with_sheen_color(Color::WHITE.scaled(mtl.sheen.unwrap_or(0.0)))
}
