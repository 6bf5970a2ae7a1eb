//! Warnings, notes and advice say what is the matter, and say it once.

use crate::support::*;

const RENDER: &str = "render -o out.png --resolution 64x48";

#[test]
fn a_flag_that_drops_an_earlier_value_gets_a_note() {
    let folder = Folder::new();
    let messages =
        folder.messages(&format!("{RENDER} cube.obj --text A --text=B -ob.png --strict"));
    assert_says(&messages, "note: --text is given more than once");
    assert_says(&messages, "note: --output is given more than once");
    assert_says(&folder.messages("info cube.obj --threads 1 --threads 2"), "note: --threads");
    folder.succeed(&format!("{RENDER} cube.obj --text A --text B --quiet"));
    folder.succeed(&format!(
        "{RENDER} cube.obj --text A --text A --pass mask --pass mask --edges --edges"
    ));
}

#[test]
fn a_warning_that_repeats_is_printed_once_with_its_count() {
    let folder = Folder::new();
    folder.write("odd.obj", format!("{TRIANGLE}{}", "vc 1\nf 1\n".repeat(2500)));
    let messages = folder.messages("info odd.obj");
    assert_eq!((messages.lines().count(), messages.matches("(2500 times)").count()), (4, 2));

    let missing = "[[object]]\nshape = 'box'\n[[object.decal]]\ntext = 'A'\nat = [9, 9, 0]\n";
    folder.write("many.toml", format!("version = 1\n{}", missing.repeat(30)));
    let messages = folder.messages(&format!("{RENDER} many.toml"));
    assert!(messages.starts_with("many.toml:4: warning: the decal misses"), "{messages}");
    assert_eq!((messages.lines().count(), messages.matches("(30 times)").count()), (2, 1));
}

#[test]
fn a_scene_file_is_told_what_to_write() {
    let folder = Folder::new();
    for (lines, advice) in [
        ("[[camera]]\nzoom = 2", "write [camera], with single"),
        ("[[material.oak]]\ncolor = 'red'", "write [material.oak], with single"),
        ("[object]\nshape = 'box'", "write [[object]], with double"),
        ("ambient = oops", "`oops` is not a number"),
        ("ambient = oops\nbackground = red", "`oops` is not a number"),
        ("ambient = '0.5'", "expected a number"),
        ("shadows = True", "`True` is not true or false"),
        ("background = red", "write \"red\""),
        ("background = teal", "write \"teal\""),
        ("background = oops", "`oops` is not a colour"),
        ("[[object]]\nshape = box", "write \"box\""),
        ("[[object]]\nmodel = 'a.fbx'", "this is an FBX file"),
    ] {
        folder.write("bad.toml", format!("version = 1\n{lines}\n"));
        assert_says(&folder.fail("info bad.toml", 1), advice);
    }
    folder.write("padded.toml", "version = 1\r[[object]]\rshape = 'box'\0\0\0\0");
    assert_eq!(folder.info("padded.toml")["volume"], 1.0);
}

#[test]
fn another_format_is_called_what_it_is_under_any_name() {
    let folder = Folder::new();
    let binary = |mark: &[u8]| [mark, &[2, 0, 0, 0], &[0; 80], &[7; 200]].concat();
    for (extension, content, format) in [
        ("gltf", b"{\n  \"asset\": {\"version\": \"2.0\"}\n}".to_vec(), "a glTF file"),
        ("glb", binary(b"glTF"), "a binary glTF"),
        ("fbx", binary(b"Kaydara FBX Binary  \0"), "an FBX file"),
        ("FBX", b"; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n".to_vec(), "an FBX file"),
    ] {
        let is_unread = extension.eq_ignore_ascii_case("fbx");
        for extension in
            ["obj", "stl", "ply", "3mf"].into_iter().chain(is_unread.then_some(extension))
        {
            folder.write(&format!("model.{extension}"), &content);
            assert_says(&folder.fail(&format!("render model.{extension}"), 1), format);
        }
    }
}

#[test]
fn a_blank_picture_names_the_material_that_did_it() {
    let folder = Folder::with_case("lone_tr");
    image::GrayImage::new(4, 4).save(folder.path("black.png")).unwrap();
    for statement in ["d 0", "map_d black.png"] {
        folder.write("scan.mtl", format!("newmtl skin\n{statement}"));
        assert_says(
            &folder.messages(&format!("{RENDER} scan.obj")),
            "the opacity of material `skin` is 0",
        );
    }
    let away = folder
        .messages(&format!("{RENDER} scan.obj --camera-position 0,0,5 --camera-focal-point 0,0,9"));
    assert!(away.ends_with("nothing shows in the picture: check the camera\n"), "{away}");
}

#[test]
fn artwork_that_is_clipped_or_out_of_sight_gets_a_note() {
    let folder = Folder::new();
    let notes = |flags: &str| folder.messages(&format!("{RENDER} --strict {flags}"));
    assert_eq!(notes("cube.obj --text Ada"), "");
    folder.succeed("render cube.obj --text Ada --from -z --turntable 4 --resolution 64x48");
    for flags in ["--width 4", "--wrap cylinder --at 0,1,0"] {
        assert_says(
            &notes(&format!("cube.obj --text Adalbert {flags}")),
            "of the artwork is cut off",
        );
    }
    for flags in [
        "cube.obj --from -z",
        "triangle.obj --from -z --at 1,1,0 --width 1",
        "cube.obj --from +y --camera-position 0,0,5",
    ] {
        assert_says(
            &notes(&format!("--text Ada {flags}")),
            "note: the camera cannot see the artwork",
        );
    }
    folder.write(
        "back.toml",
        "version = 1\n[[object]]\nshape = 'box'\n[[object.decal]]\ntext = 'A'\nface = 'back'",
    );
    assert!(notes("back.toml").starts_with("back.toml:4: note: the camera cannot see"));
}

#[test]
fn a_texture_flag_that_does_nothing_gets_a_note() {
    let folder = Folder::with_case("lone_tr");
    assert_says(
        &folder.messages(&format!("{RENDER} triangle.obj --texture t.png")),
        "no texture coordinates",
    );
    assert_says(
        &folder.messages(&format!("{RENDER} scan.obj --texture t.png")),
        "every face has a material",
    );
    assert_says(
        &folder.fail("render triangle.obj --texture t.png -o t.png", 1),
        "this is an input",
    );
    assert!(folder.fail("render triangle.obj --texture gone.png", 1).starts_with("gone.png: "));
}
