//! Which versions and extensions are read.

use serde_json::Value;

use super::json::{About, Root};
use crate::error::quoted;

const EXTENSIONS: [&str; 21] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    // Its images are not decoded, but the model can be drawn without them.
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // It has no effect on the model.
    "KHR_xmp_json_ld",
];

pub(super) fn check_version(about: &About) -> Result<(), String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let (version, least) = (text(&about.version), text(&about.min_version));
    if about.version.is_null() {
        Err("this is JSON, but not glTF: it has no `asset.version`".into())
    } else if version.split('.').next() != Some("2") {
        Err(format!("this is glTF {}; export the model as glTF 2.0", quoted(version)))
    } else if !(about.min_version.is_null() || least == "2.0") {
        Err(format!("it needs glTF {}; export the model as glTF 2.0", quoted(least)))
    } else {
        Ok(())
    }
}

/// Returns a note on the optional extensions that are not read, if there are any.
pub(super) fn check_extensions(root: &Root) -> Result<Option<String>, String> {
    let unknown = |names: &[String]| {
        let names: Vec<_> =
            names.iter().filter(|it| !EXTENSIONS.contains(&&***it)).take(20).map(quoted).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    if let Some(names) = unknown(&root.extensions_required) {
        return Err(format!("extensionsRequired: it needs {names}, which Graver does not read"));
    }
    Ok(unknown(&root.extensions_used)
        .map(|names| format!("it is read without its optional {names}")))
}
