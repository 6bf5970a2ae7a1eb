use serde_json::json;

use super::File;
use crate::support::*;

#[test]
fn each_fault_is_named_with_its_path() {
    let chain: Vec<_> = (1..=1025)
        .map(|next| json!({"children": (next < 1025).then_some([next]).as_slice().concat()}))
        .collect();
    let zeros = |count: u64| json!({"type": "VEC3", "componentType": 5126, "count": count});
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "this is glTF `1.0`"),
        (
            "/accessors/0/count",
            json!(4),
            "accessors[0]: its 4 items reach past the 36 bytes of bufferViews[0]",
        ),
        ("/accessors/0/count", json!(1e19), "accessors[0]: its"),
        ("/accessors/0/count", json!(-1), "accessors[0].count: -1 is not a whole number"),
        (
            "/accessors/0/type",
            json!("VEC2"),
            "POSITION: accessors[0]: its items have 2 components, not 3",
        ),
        ("/accessors/0", zeros(900_000_000), "the limit for its size"),
        (
            "/bufferViews/0/byteLength",
            json!(400),
            "bufferViews[0]: it reaches past the 40 bytes of buffers[0]",
        ),
        (
            "/meshes/0/primitives/0",
            json!({"attributes": {"POSITION": 0}, "indices": 1}),
            "meshes[0].primitives[0]: indices: there is no vertex 3",
        ),
        (
            "/meshes/0/primitives/0",
            json!({"attributes": {"POSITION": 0}, "material": 0}),
            "there is no materials[0]",
        ),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(2), "there is no accessors[2]"),
        ("/nodes/0/mesh", json!(1), "nodes[0]: there is no meshes[1]"),
        (
            "/nodes",
            json!([{"children": [1]}, {"children": [0]}]),
            "nodes[0]: its parents form a cycle",
        ),
        ("/nodes", json!([{"children": [1, 1]}, {}]), "nodes[1]: it is a child of"),
        ("/nodes", json!(chain), "nodes[1024]: it is nested more than 1024 deep"),
        (
            "/nodes/0",
            json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 9}}}}),
            "there is no accessors[9]",
        ),
        (
            "/nodes",
            json!([{"scale": [1e300, 1, 1], "children": [1]}, {"scale": [1e300, 1, 1]}]),
            "nodes[1]: its transform is not finite",
        ),
    ] {
        let mut file = File::new();
        file.accessor("SCALAR", 5121, 3, &[0, 1, 3]);
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_fails(file.read(), &["a.glb:", cause]);
    }
}

#[test]
fn unknown_extensions_fail_only_if_they_are_required() {
    let mut file = File::new();
    file.json["extensionsUsed"] = json!(["KHR_materials_unlit", "ACME_fur\u{1b}"]);
    let asset = file.read().unwrap();
    assert!(
        asset.warnings.is_empty() && asset.notes[0].message().ends_with(r"optional `ACME_fur\x1B`")
    );
    file.json["extensionsRequired"] = file.json["extensionsUsed"].clone();
    assert_fails(file.read(), &["it needs `ACME_fur"]);
}

#[test]
fn no_file_that_is_cut_short_is_read() {
    let (glb, text) = (File::new().glb(), File::new().text("data:,"));
    assert!((0..glb.len()).all(|length| read("a.glb", &glb[..length]).is_err()));
    assert_fails(
        read("a.gltf", &text[..text.find("\"meshes").unwrap()]),
        &["a.gltf:", "cut short"],
    );
    assert_fails(read("a.gltf", text), &["buffers[0]: it has fewer than its 36 bytes"]);
}

#[test]
fn a_buffer_that_is_not_there_is_an_error() {
    assert_fails(
        read("a.gltf", File::new().text("lost.bin")),
        &["buffers[0]: cannot open `lost.bin`"],
    );
    assert_fails(read("a.gltf", File::new().text("https://example.com/a.bin")), &["never fetched"]);
}

#[test]
fn instances_are_limited_before_they_are_made_or_merged() {
    let mut file = File::new();
    let zeros = |count: u64| json!({"type": "VEC3", "componentType": 5126, "count": count});
    let moves = file.push("accessors", zeros(1_000_000));
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}});
    assert_fails(file.read(), &["more than 1000000 objects"]);
    (file.json["accessors"][0], file.json["accessors"][moves]) = (zeros(30_000), zeros(10_000));
    assert!(file.read().unwrap().merged_mesh().unwrap_err().to_string().contains("over 100000000"));
}
