//! A scene file's materials.

use toml::Spanned;

use super::assets::Assets;
use super::given::Given;
use super::schema::{self, Share};
use crate::import::physical;
use crate::import::textures::Role;
use crate::{Color, Error, Map, Material, PhysicalMap};

type FileName<'a> = Option<&'a Spanned<String>>;

fn physical_textures(entry: &schema::Material) -> [(PhysicalMap, FileName<'_>); 12] {
    [
        (PhysicalMap::Occlusion, entry.occlusion_texture.as_ref()),
        (PhysicalMap::Roughness, entry.roughness_texture.as_ref()),
        (PhysicalMap::Metallic, entry.metallic_texture.as_ref()),
        (PhysicalMap::SpecularWeight, entry.specular_weight_texture.as_ref()),
        (PhysicalMap::SpecularTint, entry.specular_tint_texture.as_ref()),
        (PhysicalMap::Clearcoat, entry.clearcoat_texture.as_ref()),
        (PhysicalMap::ClearcoatRoughness, entry.clearcoat_roughness_texture.as_ref()),
        (PhysicalMap::ClearcoatNormal, entry.clearcoat_normal_texture.as_ref()),
        (PhysicalMap::SheenColor, entry.sheen_color_texture.as_ref()),
        (PhysicalMap::SheenRoughness, entry.sheen_roughness_texture.as_ref()),
        (PhysicalMap::Transmission, entry.transmission_texture.as_ref()),
        (PhysicalMap::Thickness, entry.thickness_texture.as_ref()),
    ]
}

pub(super) fn textures(entry: &schema::Material) -> impl Iterator<Item = &Spanned<String>> {
    let others = [&entry.texture, &entry.emissive_texture, &entry.normal_texture];
    others.into_iter().flatten().chain(physical_textures(entry).into_iter().filter_map(|it| it.1))
}

pub(super) fn material(
    entry: &schema::Material,
    assets: &mut Assets<'_>,
) -> Result<Material, Error> {
    let plain = if entry.texture.is_some() { Color::WHITE } else { Material::default().color };
    let mut color = entry.color.map_or(plain, |it| it.0);
    if let Some(opacity) = &entry.opacity {
        if opacity.get_ref().0 > 1.0 {
            return Err(assets.text.fault(opacity, "opacity must be from 0 to 1"));
        }
        color = color.with_alpha(color.alpha * opacity.get_ref().0 as f32);
    }
    let dark = if entry.emissive_texture.is_some() { Color::WHITE } else { Color::BLACK };
    let emissive = entry
        .emissive
        .map_or(dark, |it| it.0)
        .scaled(entry.emissive_strength.map_or(1.0, |it| it.0 as f32));
    let repeats = entry.texture_repeats.map_or([1.0; 2], |it| it.0.map(|it| it as f32));
    let mut map = |name: FileName<'_>, role| {
        name.map(|name| Ok::<_, Error>(Map::new(assets.texture(name, role)?).with_scale(repeats)))
            .transpose()
    };
    let strength = entry.normal_strength.map_or(1.0, |it| it.0 as f32);
    let mut material = Material::default()
        .with_color(color)
        .with_unlit(entry.unlit)
        .with_emissive(emissive)
        .given(entry.specular.map(|it| it.0), Material::with_specular)
        .given(entry.shininess.map(|it| it.0 as f32), Material::with_shininess)
        .given(map(entry.texture.as_ref(), Role::Color)?, Material::with_color_map)
        .given(map(entry.emissive_texture.as_ref(), Role::Color)?, Material::with_emissive_map)
        .given(map(entry.normal_texture.as_ref(), Role::Normal)?, |it, map| {
            it.with_normal_map(map, strength)
        });
    for (kind, name) in physical_textures(entry) {
        material = material
            .given(map(name, physical::role_of(kind))?, |it, map| it.with_physical_map(kind, map));
    }
    Ok(with_physical_values(material, entry))
}

/// A value that has only a texture is 1, so that the texture shows.
fn with_physical_values(material: Material, entry: &schema::Material) -> Material {
    let share = |value: Option<Share>, texture: &Option<_>| {
        value.map(|it| it.0 as f32).or(texture.as_ref().map(|_| 1.0))
    };
    let sheen_color = entry
        .sheen_color
        .map(|it| it.0)
        .or(entry.sheen_color_texture.as_ref().map(|_| Color::WHITE));
    let distance = entry.attenuation_distance.map_or(1.0, |it| it.0 as f32);
    material
        .given(share(entry.metallic, &entry.metallic_texture), Material::with_metallic)
        .given(share(entry.roughness, &entry.roughness_texture), Material::with_roughness)
        .given(entry.ior.map(|it| it.0 as f32), Material::with_ior)
        .given(
            share(entry.specular_weight, &entry.specular_weight_texture),
            Material::with_specular_weight,
        )
        .given(entry.specular_tint.map(|it| it.0), Material::with_specular_tint)
        .given(share(entry.clearcoat, &entry.clearcoat_texture), Material::with_clearcoat)
        .given(
            share(entry.clearcoat_roughness, &entry.clearcoat_roughness_texture),
            Material::with_clearcoat_roughness,
        )
        .given(sheen_color, Material::with_sheen_color)
        .given(
            share(entry.sheen_roughness, &entry.sheen_roughness_texture),
            Material::with_sheen_roughness,
        )
        .given(share(entry.transmission, &entry.transmission_texture), Material::with_transmission)
        .given(entry.thickness.map(|it| it.0 as f32), Material::with_thickness)
        .given(entry.attenuation_color, |it, color| it.with_attenuation(color.0, distance))
}
