use graver_formats::{AlphaMode, Asset, Channel, Filter, MapKind, Wrap};
use serde_json::{Value, json};

use super::File;
use crate::support::*;

/// Texture 0 has an embedded image and a sampler, 1 prefers WebP, 2 is KTX2, and 3 is at a URL.
fn with(material: Value) -> Asset {
    let mut file = File::new();
    let view = file.view(b"png");
    let sets = [0.0, 0.25, 0.5].map(|u| file.floats("VEC2", &[u; 6]));
    *file.primitive() = json!({"material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": sets[0], "TEXCOORD_1": sets[1], "TEXCOORD_2": sets[2]}});
    file.json["materials"] = json!([material]);
    file.json["images"] = json!([{"bufferView": view}, {"uri": "data:image/webp;base64,d2VicA=="}, {"uri": "https://example.com/a.png"}]);
    file.json["samplers"] =
        json!([{"wrapS": 33648, "wrapT": 33071, "magFilter": 9728, "minFilter": 9729}]);
    file.json["textures"] = json!([
        {"source": 0, "sampler": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}},
        {"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}},
        {"extensions": {"KHR_texture_basisu": {"source": 1}}},
        {"source": 2},
    ]);
    file.read().unwrap()
}

#[test]
fn values_maps_and_images_are_kept() {
    let asset = with(json!({
        "alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "roughnessFactor": 0.25, "metallicRoughnessTexture": {"index": 0}},
        "normalTexture": {"index": 1, "scale": 2},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_clearcoat": {"clearcoatFactor": 0.5}},
    }));
    let (material, pbr) = (&asset.materials[0], asset.materials[0].pbr.unwrap());
    assert_eq!(
        (material.color, material.opacity, material.emissive),
        (Some([0.1, 0.2, 0.3]), 0.4, Some([4.0, 2.0, 0.0]))
    );
    assert_eq!((material.alpha_mode, material.is_single_sided), (AlphaMode::Mask(0.5), false));
    assert_eq!((pbr.metallic, pbr.roughness, pbr.clearcoat), (1.0, 0.25, 0.5));
    let [roughness, normal] =
        [MapKind::Roughness, MapKind::Normal].map(|kind| material.map(kind).unwrap());
    assert_eq!(
        (roughness.channel, roughness.sampler.wrap),
        (Some(Channel::Green), [Wrap::Mirror, Wrap::Clamp])
    );
    assert_eq!(
        (roughness.sampler.magnify, roughness.sampler.mipmap, normal.strength),
        (Filter::Nearest, None, 2.0)
    );
    let bytes = [roughness, normal].map(|map| asset.images[map.image].embedded.as_deref().unwrap());
    assert_eq!((bytes, asset.warnings.len()), ([&b"png"[..], b"webp"], 0));

    let default = &File::new().read().unwrap().materials[0];
    assert_eq!(
        (default.alpha_mode, default.is_single_sided, default.color),
        (AlphaMode::Opaque, true, Some([1.0; 3]))
    );
}

#[test]
fn a_texture_that_cannot_be_had_is_a_warning_and_emits_nothing() {
    for (index, cause) in [(2, "only as KTX2"), (3, "never fetched")] {
        let asset = with(json!({"emissiveTexture": {"index": index}, "emissiveFactor": [1, 1, 1]}));
        assert!(asset.warnings[0].message().contains(cause) && asset.materials[0].maps.is_empty());
        assert_eq!(asset.materials[0].emissive, Some([0.0; 3]));
    }
}

#[test]
fn a_transform_finds_the_texel_that_the_extension_does_on_any_set() {
    let transform = json!({"offset": [0.1, 0.2], "rotation": 0.3, "scale": [2, 5], "texCoord": 2});
    let color =
        json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
    let asset = with(
        json!({"pbrMetallicRoughness": {"baseColorTexture": color}, "occlusionTexture": {"index": 0, "texCoord": 1}}),
    );
    let ([color, occlusion], mesh) = (&asset.materials[0].maps[..], &asset.meshes[0]) else {
        panic!()
    };
    assert_eq!((color.uv_set, occlusion.uv_set, mesh.second_uvs[0]), (0, 1, [0.25, 0.75]));
    let ((sine, cosine), [u, v]) = (0.3_f32.sin_cos(), [2.0 * 0.5, 5.0 * 0.5]);
    assert_near(
        &color.place(mesh.uvs[0]),
        &[0.1 + cosine * u + sine * v, 1.0 - (0.2 - sine * u + cosine * v)],
    );
}

#[test]
fn specular_glossiness_keeps_its_reflectance() {
    let glossy = json!({"diffuseFactor": [0.5, 0.5, 0.5, 1], "specularFactor": [0.9, 0.6, 0.1], "glossinessFactor": 0.75});
    let material = |glossy: &Value| {
        with(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}))
            .materials
            .remove(0)
    };
    let pbr = material(&glossy).pbr.unwrap();
    let head_on = ((pbr.ior - 1.0) / (pbr.ior + 1.0)).powi(2) * pbr.specular_tint[0];
    assert!((head_on - 0.9).abs() < 0.005 && (pbr.metallic, pbr.roughness) == (0.0, 0.25));

    let mapped =
        material(&json!({"glossinessFactor": 0.75, "specularGlossinessTexture": {"index": 0}}));
    let map = mapped.map(MapKind::Roughness).unwrap();
    assert_eq!(mapped.pbr.unwrap().roughness * (map.gain * 0.5 + map.base), 1.0 - 0.75 * 0.5);
}
