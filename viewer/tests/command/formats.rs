//! glTF, PLY and 3MF, wherever an OBJ goes.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

const PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 3
property float x\nproperty float y\nproperty float z\nproperty float s\nproperty float t
element face 1\nproperty list uchar int vertex_indices\nend_header
0 0 0 0 0\n4 0 0 1 0\n0 3 0 0 1\n3 0 1 2\n";

/// Writes a textured triangle that an animation moves, with `skin.png` and `a.bin` under `prefix`.
fn write_gltf(folder: &Folder, name: &str, prefix: &str) {
    let numbers = [0.0_f32, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 3.0, 0.0, 0.0, 2.0];
    let beside = |file: &str| {
        PathBuf::from(name).with_file_name(format!("{prefix}{file}")).display().to_string()
    };
    folder.write(&beside("a.bin"), numbers.map(f32::to_le_bytes).concat());
    image::RgbImage::from_pixel(2, 2, [255, 0, 0].into())
        .save(folder.path(&beside("skin.png")))
        .unwrap();
    let accessor = |offset, shape, count| json!({"bufferView": 0, "byteOffset": offset, "type": shape, "count": count, "componentType": 5126});
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "name": "sail"}, {"camera": 0, "name": "eye", "translation": [1, 1, 9]}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 8, "ymag": 6, "znear": 1, "zfar": 20}}],
        "animations": [{"name": "drift", "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}], "samplers": [{"input": 2, "output": 3}]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": format!("{prefix}skin.png")}],
        "accessors": [accessor(0, "VEC3", 3), accessor(0, "VEC2", 3), accessor(36, "SCALAR", 2), accessor(0, "VEC3", 2)],
        "bufferViews": [{"buffer": 0, "byteLength": 44}],
        "buffers": [{"byteLength": 44, "uri": format!("{prefix}a.bin")}],
    });
    folder.write(name, gltf.to_string());
}

#[test]
fn info_lists_what_the_flags_can_choose_and_they_take_effect() {
    let folder = Folder::new();
    write_gltf(&folder, "a.gltf", "");
    let info = folder.info("a.gltf");
    let found = ["format", "unit", "area", "nodes", "cameras", "animations"].map(|key| &info[key]);
    let wanted = json!(["gltf", "meter", 6.0, [{"name": "sail"}, {"name": "eye"}], [{"name": "eye"}], [{"name": "drift", "duration": 2.0}]]);
    assert_eq!(json!(found), wanted);
    let left =
        |flags: &str| extent(&folder.render(&format!("a.gltf --camera eye {flags}")), FRONT)[0];
    assert_eq!(["", "--animation drift --time 1", "--time 9"].map(left), [70, 90, 110]);
    assert_says(
        &folder.fail("render a.gltf --animation 1", 1),
        "no animation `1`; choose from 0 `drift`",
    );
    assert_says(&folder.messages("render cube.obj --camera 0"), "warning: it has no camera");
}

#[test]
fn new_formats_do_not_change_what_a_folder_of_obj_files_gives() {
    let folder = Folder::new();
    write_gltf(&folder, "cube.gltf", "");
    [("scan.ply", PLY), ("bad.3mf", "PK"), ("a.FBX", ""), ("b.fbx", ""), ("c.step", "")]
        .into_iter()
        .for_each(|(name, text)| folder.write(name, text));
    folder.write("lost.ply", PLY.replace("skin", "lost"));
    let notes = folder.messages("render . -o out/ --strict --resolution 64x48");
    for part in [
        "2 .fbx, 1 .step",
        "cube.gltf is skipped",
        "note: skipped ./bad.3mf: ",
        "note: cannot open the texture `lost.png`",
    ] {
        assert_says(&notes.replace('\\', "/"), part);
    }
    assert_eq!(
        folder.read("out/cube.png"),
        folder.succeed("render cube.obj -o - --resolution 64x48")
    );
    assert!(area(&folder.picture("out/scan.png"), FRONT) > 100);
    folder.succeed("render . -q -o named/{name}.png --resolution 64x48");
    assert!(
        folder.path("named/cube.gltf.png").exists() && folder.path("named/cube.obj.png").exists()
    );

    assert_says(&folder.fail("render cube.obj cube.gltf", 2), "{name}");
    folder.write("new/bad.3mf", "PK");
    assert_says(&folder.fail("render new", 1), "cut short");
}

#[test]
fn no_output_replaces_a_texture_and_confinement_covers_buffers_and_images() {
    let folder = Folder::new();
    write_gltf(&folder, "in/skin.gltf", "");
    folder.write("in/scan.ply", PLY);
    folder.write("skin.obj", TRIANGLE);
    let skin = folder.read("in/skin.png");
    for arguments in ["in/skin.gltf -o in/", "in/scan.ply -o in/skin.png", "skin.obj -o in/"] {
        folder.fail(&format!("render {arguments}"), 1);
    }
    assert_eq!(folder.read("in/skin.png"), skin);

    write_gltf(&folder, "jail/a.gltf", "../");
    assert!(area(&folder.render("jail/a.gltf"), FRONT) > 100);
    assert_says(
        &folder.fail("render jail/a.gltf --confine jail", 1),
        "`../a.bin`: it lies outside",
    );
    folder.write("jail/a.bin", folder.read("a.bin"));
    assert_says(
        &folder.messages("render jail/a.gltf --confine jail"),
        "`../skin.png`: it lies outside",
    );
}

#[test]
fn carving_reads_and_writes_3mf_and_ply() {
    let folder = Folder::new();
    folder.succeed("carve cube.obj --text A -o first.stl");
    let volume = |name: &str| folder.info(name)["volume"].as_f64().unwrap();
    for format in ["3mf", "ply"] {
        folder.succeed(&format!("carve cube.obj --text A -o first.{format}"));
        assert!((volume(&format!("first.{format}")) - volume("first.stl")).abs() < 1e-6);
        assert!(area(&folder.render(&format!("first.{format} --up +y")), RIGHT) > 500);
        folder.succeed(&format!(
            "carve first.{format} --up +y --from +x --text B -o second.{format}"
        ));
        assert!(volume(&format!("second.{format}")) < volume("first.stl") - 0.005);
        assert!(area(&folder.render(&format!("second.{format} --up +y")), TOP) > 300);
    }
    assert_eq!(folder.info("second.3mf")["unit"], "millimeter");
}

#[test]
#[ignore = "needs the real files in the folder that GRAVER_SAMPLES names"]
fn real_models_agree_with_their_measures() {
    let samples = PathBuf::from(std::env::var_os("GRAVER_SAMPLES").expect("set GRAVER_SAMPLES"));
    let measures: Value =
        serde_json::from_slice(&std::fs::read(samples.join("measures.json")).unwrap()).unwrap();
    for (name, wanted) in measures.as_object().unwrap() {
        let (folder, path) = (Folder::new(), samples.join(name));
        folder.copy_from(path.parent().unwrap());
        let found = folder.info(path.file_name().unwrap().to_str().unwrap());
        for pointer in [
            "/triangles",
            "/points",
            "/area",
            "/bounds/0/0",
            "/bounds/0/1",
            "/bounds/0/2",
            "/bounds/1/0",
            "/bounds/1/1",
            "/bounds/1/2",
        ] {
            let Some(wanted) = wanted.pointer(pointer).and_then(Value::as_f64) else { continue };
            let found = found.pointer(pointer).unwrap().as_f64().unwrap();
            assert!((found - wanted).abs() <= 1e-5 * wanted.abs(), "{name}{pointer}: {found}");
        }
        assert_eq!(found["warnings"], json!([]), "{name}");
    }
}
