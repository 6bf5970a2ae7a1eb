//! The values of a material, and where its maps are named.

use serde_json::Value;

use super::json::{color, dotted, get, name, number};
use crate::error::{Locate, quoted};
use crate::{AlphaMode, Channel, Map, MapKind, Material, Pbr};

const CORE: &str = "/pbrMetallicRoughness";
const GLOSSY: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";

/// An index of refraction at which a surface reflects nearly all of its tint, whatever the angle.
const MIRROR_IOR: f32 = 1000.0;

/// A map: what it controls, its key, and the channel of a single value.
type Slot = (MapKind, &'static str, Option<Channel>);

const CORE_MAPS: [Slot; 3] = [
    (MapKind::Color, "baseColorTexture", None),
    (MapKind::Metallic, "metallicRoughnessTexture", Some(Channel::Blue)),
    (MapKind::Roughness, "metallicRoughnessTexture", Some(Channel::Green)),
];
const GLOSSY_MAPS: [Slot; 3] = [
    (MapKind::Color, "diffuseTexture", None),
    (MapKind::SpecularTint, "specularGlossinessTexture", None),
    (MapKind::Roughness, "specularGlossinessTexture", Some(Channel::Matte)),
];
/// A key with a slash starts with the rest of an extension's name.
const OTHER_MAPS: [Slot; 15] = [
    (MapKind::Normal, "normalTexture", None),
    (MapKind::Emissive, "emissiveTexture", None),
    (MapKind::Occlusion, "occlusionTexture", Some(Channel::Red)),
    (MapKind::SpecularWeight, "specular/specularTexture", Some(Channel::Matte)),
    (MapKind::SpecularTint, "specular/specularColorTexture", None),
    (MapKind::Clearcoat, "clearcoat/clearcoatTexture", Some(Channel::Red)),
    (MapKind::ClearcoatRoughness, "clearcoat/clearcoatRoughnessTexture", Some(Channel::Green)),
    (MapKind::ClearcoatNormal, "clearcoat/clearcoatNormalTexture", None),
    (MapKind::SheenColor, "sheen/sheenColorTexture", None),
    (MapKind::SheenRoughness, "sheen/sheenRoughnessTexture", Some(Channel::Matte)),
    (MapKind::Transmission, "transmission/transmissionTexture", Some(Channel::Red)),
    (MapKind::Thickness, "volume/thicknessTexture", Some(Channel::Green)),
    (MapKind::Anisotropy, "anisotropy/anisotropyTexture", None),
    (MapKind::Iridescence, "iridescence/iridescenceTexture", Some(Channel::Red)),
    (
        MapKind::IridescenceThickness,
        "iridescence/iridescenceThicknessTexture",
        Some(Channel::Green),
    ),
];

fn pointer(key: &str) -> String {
    if key.contains('/') { format!("/extensions/KHR_materials_{key}") } else { format!("/{key}") }
}

/// `read_map` is given a map's kind, and the object that names its texture.
pub(super) fn read(
    value: &Value,
    mut read_map: impl FnMut(MapKind, &Value) -> Result<Option<Map>, String>,
) -> Result<Material, String> {
    let is_glossy = value.pointer(GLOSSY).is_some();
    let (model, color_key, own_maps) = if is_glossy {
        (GLOSSY, "diffuseFactor", GLOSSY_MAPS)
    } else {
        (CORE, "baseColorFactor", CORE_MAPS)
    };
    let base = get::<Vec<f32>>(value, &format!("{model}/{color_key}"))?.unwrap_or_default();
    let [red, green, blue, opacity] =
        [0, 1, 2, 3].map(|at| base.get(at).map_or(1.0, |it| it.clamp(0.0, 1.0)));
    let strength = number(value, &pointer("emissive_strength/emissiveStrength"))?.unwrap_or(1.0);
    let mut emissive = color(value, "/emissiveFactor")?.unwrap_or_default();
    let mut pbr = pbr(value)?;
    let glossiness =
        number(value, &format!("{GLOSSY}/glossinessFactor"))?.unwrap_or(1.0).clamp(0.0, 1.0);

    let mut maps = Vec::<Map>::new();
    let own_maps = own_maps.map(|(kind, key, channel)| (kind, format!("{model}/{key}"), channel));
    let other_maps = OTHER_MAPS.map(|(kind, key, channel)| (kind, pointer(key), channel));
    for (kind, pointer, channel) in own_maps.into_iter().chain(other_maps) {
        let is_new = maps.iter().all(|map| map.kind != kind);
        let Some(reference) = value.pointer(&pointer).filter(|it| is_new && !it.is_null()) else {
            continue;
        };
        let map = read_map(kind, reference).at(dotted(&pointer))?;
        // Light that a lost map was to confine to a few spots would flood the whole surface.
        if kind == MapKind::Emissive && map.is_none() {
            emissive = [0.0; 3];
        }
        maps.extend(map.map(|map| Map { channel, ..map }));
    }
    // A dielectric with a tinted mirror's reflection is the same material, and no image need change.
    if is_glossy {
        let specular_tint = color(value, &format!("{GLOSSY}/specularFactor"))?.unwrap_or([1.0; 3]);
        pbr = Pbr {
            metallic: 0.0,
            roughness: 1.0 - glossiness,
            ior: MIRROR_IOR,
            specular_tint,
            ..pbr
        };
        if let Some(map) = maps.iter_mut().find(|map| map.kind == MapKind::Roughness) {
            (map.gain, map.base, pbr.roughness) = (-glossiness, 1.0, 1.0);
        }
    }
    Ok(Material {
        color: Some([red, green, blue]),
        opacity,
        alpha_mode: match get::<&str>(value, "/alphaMode")? {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask(number(value, "/alphaCutoff")?.unwrap_or(0.5)),
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => return Err(format!("{} is not an `alphaMode` of glTF", quoted(other))),
        },
        is_single_sided: get(value, "/doubleSided")? != Some(true),
        is_unlit: value.pointer("/extensions/KHR_materials_unlit").is_some(),
        emissive: Some(emissive.map(|it| (it * strength).clamp(0.0, f32::MAX))),
        pbr: Some(pbr),
        maps,
        ..Material::new(name(value)?)
    })
}

fn pbr(value: &Value) -> Result<Pbr, String> {
    let mut pbr = Pbr::default();
    for (field, pointer) in [
        (&mut pbr.metallic, format!("{CORE}/metallicFactor")),
        (&mut pbr.roughness, format!("{CORE}/roughnessFactor")),
        (&mut pbr.specular_weight, pointer("specular/specularFactor")),
        (&mut pbr.clearcoat, pointer("clearcoat/clearcoatFactor")),
        (&mut pbr.clearcoat_roughness, pointer("clearcoat/clearcoatRoughnessFactor")),
        (&mut pbr.sheen_roughness, pointer("sheen/sheenRoughnessFactor")),
        (&mut pbr.transmission, pointer("transmission/transmissionFactor")),
        (&mut pbr.anisotropy, pointer("anisotropy/anisotropyStrength")),
        (&mut pbr.iridescence, pointer("iridescence/iridescenceFactor")),
    ] {
        *field = number(value, &pointer)?.unwrap_or(*field).clamp(0.0, 1.0);
    }
    let [thinnest, thickest] = &mut pbr.iridescence_thickness;
    for (field, key) in [
        (&mut pbr.ior, "ior/ior"),
        (&mut pbr.thickness, "volume/thicknessFactor"),
        (&mut pbr.anisotropy_rotation, "anisotropy/anisotropyRotation"),
        (&mut pbr.iridescence_ior, "iridescence/iridescenceIor"),
        (thinnest, "iridescence/iridescenceThicknessMinimum"),
        (thickest, "iridescence/iridescenceThicknessMaximum"),
    ] {
        *field = number(value, &pointer(key))?.unwrap_or(*field);
    }
    for (field, key) in [
        (&mut pbr.specular_tint, "specular/specularColorFactor"),
        (&mut pbr.sheen_color, "sheen/sheenColorFactor"),
        (&mut pbr.attenuation_color, "volume/attenuationColor"),
    ] {
        *field = color(value, &pointer(key))?.unwrap_or(*field);
    }
    pbr.attenuation_distance = number(value, &pointer("volume/attenuationDistance"))?;
    // glTF writes 0 for an index without bound.
    pbr.ior = if pbr.ior == 0.0 { MIRROR_IOR } else { pbr.ior.max(1.0) };
    Ok(pbr)
}
