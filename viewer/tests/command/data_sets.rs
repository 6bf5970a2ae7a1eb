//! Many views in one run, and their cameras.

use std::process::Command;

use image::AnimationDecoder;
use serde_json::Value;

use crate::support::*;

const SET: &str = "--resolution 48x36 -o set/rgb/{view}.png --write depth16=set/depth/{view}.png \
    --write camera-normal=set/normal/{view}.npy --cameras-out set/transforms.json";

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

/// The names and bytes of the files under a folder.
fn contents(folder: &Folder, under: &str) -> Vec<(String, Vec<u8>)> {
    let own = |name: &String| Some((name.strip_prefix(under)?.to_owned(), folder.read(name)));
    folder.files().iter().filter_map(own).collect()
}

fn assert_same_sets(folder: &Folder, count: usize) {
    let [first, second] = ["set/", "again/"].map(|name| contents(folder, name));
    assert!(first.len() == count && first == second, "{:?}", folder.files());
}

#[test]
fn written_cameras_give_the_same_files_again() {
    for flags in
        ["--views 5", "--views 5 --distortion -0.3,0.1,0.01,0", "--views 5 --camera-orthographic"]
    {
        let folder = Folder::new();
        folder.succeed(&format!("render cube.obj {flags} {SET}"));
        let frame = &json(&folder, "set/transforms.json")["frames"][4];
        assert_eq!(
            [&frame["file_path"], &frame["depth_file_path"]],
            ["rgb/0004.png", "depth/0004.png"]
        );
        folder.succeed(&format!("render cube.obj --cameras set {}", SET.replace("set/", "again/")));
        ["set", "again"]
            .iter()
            .for_each(|it| std::fs::remove_file(folder.path(it).join("transforms.json")).unwrap());
        assert_same_sets(&folder, 15);
    }
}

#[test]
fn a_still_and_a_turntable_write_their_cameras() {
    let folder = Folder::new();
    folder.write("out/keep", "");
    folder.succeed("render cube.obj --resolution 48x36 --cameras-out out/still.json");
    assert_eq!(json(&folder, "out/still.json")["frames"][0]["file_path"], "../cube.png");
    // The lights stand as they do for this view.
    folder.succeed("render cube.obj --cameras out/still.json");
    assert_eq!(folder.picture("cube-cube.png"), folder.picture("cube.png"));

    folder.succeed("render cube.obj --turntable 5 --resolution 48x36 --pass depth16 -o set/{frame}.png --cameras-out turn.json");
    folder.succeed("render cube.obj --cameras turn.json --pass depth16 -o again/{view}.png");
    assert_same_sets(&folder, 5);
}

#[test]
fn colour_and_passes_agree_pixel_for_pixel() {
    for flags in ["", "--renderer ray", "--fisheye 0.1,0,0,0"] {
        let folder = Folder::new();
        let passes = "--pass color,depth16,id,part-id -o {view}-{pass}.png --samples 1 --background transparent";
        folder.succeed(&format!("render cube.obj --views 2 --resolution 64x48 {passes} {flags}"));
        let covered = Vec::from_iter(folder.picture("0001-color.png").pixels().map(|it| it[3] > 0));
        for pass in ["depth16", "id", "part-id"] {
            let picture = image::open(folder.path(&format!("0001-{pass}.png"))).unwrap();
            assert_eq!(
                Vec::from_iter(picture.as_luma16().unwrap().iter().map(|&it| it > 0)),
                covered
            );
        }
    }
}

const BATCH: &str =
    "render cube.obj triangle.obj --views 5 --resolution 48x36 --pass color,id -o set/";

#[test]
fn shards_write_what_one_run_does_and_each_has_all_the_cameras() {
    for (cameras, count) in [("set/all.json", 21), ("set/{model}.json", 22)] {
        let folder = Folder::new();
        let command = format!("{BATCH} --cameras-out {cameras}");
        folder.succeed(&command);
        let shard = |index| {
            folder.succeed(&format!("{} --shard {index}/3", command.replace("set/", "again/")))
        };
        shard(2);
        let first = contents(&folder, "again/");
        assert_eq!(first.len(), 4 * 2 + 1);
        assert!(first.iter().all(|(name, bytes)| folder.read(&format!("set/{name}")) == *bytes));
        (0..2).for_each(|index| _ = shard(index));
        assert_same_sets(&folder, count);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_under_gnu_parallel_write_what_one_run_does() {
    let folder = Folder::new();
    let command = format!("{BATCH} --shadows --cameras-out set/all.json");
    folder.succeed(&command);
    let mut parallel = Command::new("parallel");
    parallel
        .args(["-j4", "--quote", env!("CARGO_BIN_EXE_graver")])
        .args(command.replace("set/", "again/").split(' '));
    parallel.args(["--shard", "{}/4", ":::", "0", "1", "2", "3"]).current_dir(folder.path(""));
    assert!(parallel.status().unwrap().success());
    assert_same_sets(&folder, 21);
}

#[test]
fn skipping_resumes_at_the_views_that_lack_a_file() {
    let folder = Folder::new();
    let command = format!("render cube.obj --views 4 --skip-existing {SET}");
    folder.succeed(&command);
    let whole = contents(&folder, "set/");
    folder.write("set/rgb/0001.png", "done before");
    folder.write("set/rgb/0002.png", "half done");
    for name in ["set/depth/0002.png", "set/transforms.json"] {
        std::fs::remove_file(folder.path(name)).unwrap();
        folder.succeed(&command);
    }
    let changed =
        whole.iter().filter(|(name, bytes)| folder.read(&format!("set/{name}")) != *bytes);
    assert!(changed.map(|it| &it.0).eq(["rgb/0001.png"]));
}

#[test]
fn skipping_never_pairs_a_picture_with_another_camera() {
    let folder = Folder::new();
    let flags = "--resolution 48x36 -o set/ --cameras-out set/all.json --skip-existing";
    for input in ["cube.obj", "triangle.obj", "cube.obj triangle.obj"] {
        folder.succeed(&format!("render {input} --views 2 --distortion 0.1,0,0,0 {flags}"));
    }
    assert_eq!(json(&folder, "set/all.json")["frames"].as_array().unwrap().len(), 4);
    let before = contents(&folder, "set/");
    for other in [
        "--views 4 --distortion 0.1,0,0,0",
        "--views 2",
        "--views 2 --distortion 0.1,0,0,0 --camera-zoom-factor 2",
    ] {
        let message = folder.fail(&format!("render cube.obj {other} {flags}"), 1);
        assert_says(
            &message,
            "cube-0000.png: set/all.json says that it was drawn from another camera",
        );
    }
    assert!(contents(&folder, "set/") == before);
    for same in ["--turntable 3", "--views 3 --camera-orthographic"] {
        let command = format!(
            "render cube.obj {same} {}",
            flags.replace("set/", &format!("{}/", &same[2..6]))
        );
        (0..2).for_each(|_| _ = folder.succeed(&command));
    }
}

#[test]
fn a_data_sets_own_pictures_are_never_replaced() {
    let folder = Folder::new();
    folder.write("nerf/transforms.json", r#"{"camera_angle_x": 1, "frames": [{"file_path": "./images/a", "transform_matrix": [1,0,0,0, 0,1,0,0, 0,0,1,9]}]}"#);
    folder.write("colmap/sparse/0/cameras.txt", "1 SIMPLE_PINHOLE 16 12 20 8 6");
    folder.write("colmap/sparse/0/images.txt", "1 1 0 0 0 0 0 9 1 a.png");
    for set in ["nerf", "colmap"] {
        let command = format!(
            "render cube.obj --cameras {set} --resolution 16x12 -o {set}/images/{{view}}.png"
        );
        folder.succeed(&command);
        folder.write(&format!("{set}/images/a.png"), "a photograph");
        assert_says(&folder.fail(&command, 1), "not replaced");
        assert_says(
            &folder.fail(&format!("{command} --skip-existing --write depth=a.npy"), 1),
            "not replaced",
        );
        folder.succeed(&format!("{command} --skip-existing"));
        assert_eq!(folder.read(&format!("{set}/images/a.png")), b"a photograph");
    }
}

#[test]
fn faults_are_refused_before_anything_is_written() {
    let folder = Folder::new();
    let frame = |path: &str, scale| {
        format!(
            r#"{{"file_path": "{path}", "transform_matrix": [{scale},0,0,0, 0,1,0,0, 0,0,1,9]}}"#
        )
    };
    let cameras = |frames: [String; 2]| {
        format!(r#"{{"fl_x": 30, "w": 16, "h": 12, "frames": [{}]}}"#, frames.join(","))
    };
    folder.write("bad.json", cameras([frame("a", 1), frame("b", 2)]));
    folder.write("rig.json", cameras([frame("left/0.png", 1), frame("../right/0.jpg", 1)]));
    let cases = [
        ("--cameras bad.json", 1, "bad.json:1: frame 1 (b): `transform_matrix` is not a rotation"),
        (
            "--cameras rig.json",
            2,
            "views 0 and 1 of cube.obj would both write cube-0.png; number them with {frame}",
        ),
        ("--cameras rig.json -o {frame}.png --cameras-out rig.json", 1, "this is an input"),
        ("--views 2 -o a.png", 2, "put {view} in"),
        ("--write depth=a.png --write mask=./a.png", 2, "depth and mask would both write"),
        ("-o {view}.png --write mask=a/../{view}.png", 2, "would both write"),
        ("--cameras rig.json --elevations 0,90", 2, "cannot be used with"),
        ("--views 2 --obj-id 1", 2, "cannot be used with"),
        ("--cameras-out cube.obj/a.json", 1, "there is no folder"),
        ("--pass depth16 -o a.npy", 2, "16-bit PNG"),
        ("-o a.png --cameras-out no/a.json", 1, "there is no folder no"),
        ("--cameras-out {view}.json", 2, "one file"),
        ("--views 2 --turntable 2", 2, "cannot be used with"),
        ("--cameras rig.json --intrinsics 1,1,0,0", 2, "cannot be used with"),
        ("--distortion 0.1,0,0,0 --renderer raster", 2, "needs rays"),
        ("--distortion 0.1,0,0", 2, "4, 5 or 8"),
        ("--shard 2/2", 2, "count from 0"),
        ("--views 100001", 2, "100000"),
    ];
    for (flags, status, part) in cases {
        assert_says(&folder.fail(&format!("render cube.obj {flags}"), status), part);
    }
}

#[test]
fn too_much_depth_is_one_warning_with_the_scale_to_use() {
    let folder = Folder::new();
    let command = "render cube.obj --views 6 --resolution 32x24 --pass depth16";
    assert_says(
        &folder.fail(&format!("{command} --depth-scale 1e5 --strict"), 1),
        "--depth-scale 1000\n",
    );
    let message = folder.messages(&format!("{command} --depth-scale 1e5"));
    assert_eq!((message.lines().count(), message.contains("warning: a depth of")), (1, true));
    folder.succeed(&format!("{command} --depth-scale 1000 --strict"));
    assert_says(
        &folder.messages(&format!("{command} --depth-scale 0.1 --strict")),
        "only a few steps",
    );
}

#[test]
fn a_scene_file_has_several_views_and_opencvs_terms() {
    let folder = Folder::new();
    let pose = "[[0, 0, -1, 0], [0, -1, 0, 0], [-1, 0, 0, 7]]";
    let scene = format!(
        "version = 1\nresolution = [64, 48]\n[camera]\nintrinsics = [60, 50, 30, 20]\ndistortion = [0.2, 0, 0, 0]\n\
         [[view]]\nname = '../side'\nextrinsics = {pose}\n[[view]]\nposition = [0, 9, 1]\n[[object]]\nmodel = 'cube.obj'\n"
    );
    folder.write(
        "a.toml",
        format!("{scene}matrix = [[0, 0, 2, 0], [0, 2, 0, 1], [-2, 0, 0, 0], [0, 0, 0, 1]]"),
    );
    folder.write("b.toml", "version = 1\n[[object]]\nmodel = 'cube.obj'\nscale = 2\nrotate = [0, 90, 0]\ntranslate = [0, 1, 0]");
    folder.succeed("render a.toml --unlit --cameras-out a.json");
    let lens = "--resolution 64x48 --intrinsics 60,50,30,20 --distortion 0.2,0,0,0";
    folder.succeed(&format!("render b.toml --unlit {lens} --extrinsics {}", pose.replace(' ', "")));
    assert_eq!(folder.picture("a-.._side.png"), folder.picture("b.png"));
    assert_eq!(json(&folder, "a.json")["frames"][1]["file_path"], "a-0001.png");

    // The lens follows the size, and a flag that places the eye leaves one view.
    folder
        .succeed("render a.toml --resolution 128x96 --camera-position 0,0,9 --cameras-out a.json");
    let cameras = json(&folder, "a.json");
    assert_eq!([&cameras["fl_y"], &cameras["cx"]], [100.0, 61.0]);
    assert_eq!(cameras["frames"].as_array().unwrap().len(), 1);
    folder.write(
        "a.toml",
        format!("{scene}matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1]"),
    );
    assert_says(&folder.fail("render a.toml", 1), "a.toml:13: the matrix's last row");
}

#[test]
fn animations_keep_their_rate_and_apng_keeps_every_pixel() {
    let folder = Folder::new();
    let command = "render cube.obj --turntable 6 --resolution 48x36 --background transparent";
    folder.succeed(&format!(
        "{command} --fps 30 -o {{frame}}.png --write color=a.apng --write color=a.gif"
    ));
    let file = |name| std::io::Cursor::new(folder.read(name));
    let apng = image::codecs::png::PngDecoder::new(file("a.apng")).unwrap().apng().unwrap();
    let frames = apng.into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 6);
    for (index, frame) in frames.iter().enumerate() {
        assert_eq!(frame.delay().numer_denom_ms(), (100, 3));
        assert_eq!(*frame.buffer(), folder.picture(&format!("{index:04}.png")));
    }
    let gif = image::codecs::gif::GifDecoder::new(file("a.gif")).unwrap().into_frames();
    assert_eq!(gif.map(|frame| frame.unwrap().delay().numer_denom_ms().0).sum::<u32>(), 200);

    let size = |quality| {
        folder.succeed(&format!("render cube.obj -o a.jpg --quality {quality}")).len()
            + folder.read("a.jpg").len()
    };
    assert!(size(10) < size(100));
}

#[test]
#[ignore = "needs OpenCV, trimesh and rtree, in python3 or in the Python that GRAVER_PYTHON names"]
fn the_manuals_script_finds_the_depth_on_the_model() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/data-sets.md"))
            .unwrap();
    let block = |language: &str| {
        page.split_once(&format!("```{language}")).unwrap().1.split_once("```").unwrap().0
    };
    let folder = Folder::new();
    folder.write("model.obj", CUBE);
    folder
        .succeed(&block("sh").replace(['\\', '\''], "").replace("graver", "").replace("200", "21"));
    folder.python(block("python"));
    // It must be able to fail: half a pixel is enough.
    let shifted = block("python")
        .replace("- 0.5", "")
        .replace("assert ", "print(")
        .replace("mesh.scale", "mesh.scale)");
    assert_eq!(folder.python(&shifted).lines().collect::<Vec<_>>(), ["False"; 3]);
}
