//! What the command takes, and what it does without. `ulimit -d` bounds the heap on Linux alone.

use std::process::{Command, Output};

use crate::support::*;

/// Runs `graver` with at most this much heap.
fn within(megabytes: u32, folder: &Folder, arguments: &str) -> Output {
    let script = format!("ulimit -d {} && exec \"$0\" --threads 2 {arguments}", megabytes * 1024);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_graver")]).current_dir(folder.path(""));
    shell.output().unwrap()
}

#[track_caller]
fn assert_fits(megabytes: u32, folder: &Folder, arguments: &str) {
    let output = within(megabytes, folder, arguments);
    assert!(output.status.success() && output.stderr.is_empty(), "{}", text(&output.stderr));
}

#[test]
fn a_size_that_does_not_fit_is_an_error_that_names_it() {
    let folder = Folder::new();
    for flags in ["", "--renderer ray", "--pass depth", "--pass normal --renderer ray", "-o a.gif"]
    {
        let output =
            within(200, &folder, &format!("render cube.obj --resolution 16000x9000 {flags}"));
        assert_eq!(output.status.code(), Some(1), "{flags}");
        assert_says(&text(&output.stderr), "not enough memory for a picture of 16000x9000");
    }
    assert_eq!(folder.files(), Folder::new().files());
}

#[test]
fn a_depth_pass_takes_under_twelve_bytes_a_pixel() {
    for flags in ["-o a.npy", "-o a.png", "-o a.npy --renderer ray"] {
        let arguments = format!("render cube.obj --pass depth --resolution 3072x3072 {flags}");
        assert_fits(12 * 9, &Folder::new(), &arguments);
    }
}

#[test]
fn models_and_decals_share_their_pictures() {
    let (folder, mut scene) = (Folder::new(), String::from("version = 1\n"));
    image::RgbImage::new(1024, 1024).save(folder.path("atlas.png")).unwrap();
    for index in 0..40 {
        folder.write(&format!("{index}.mtl"), "newmtl m\nmap_Kd atlas.png\n");
        let model = format!("mtllib {index}.mtl\nusemtl m\nvt 0 0\n{TRIANGLE}f 1/1 2/1 3/1\n");
        folder.write(&format!("{index}.obj"), model);
        scene += &format!("[[object]]\nmodel = '{index}.obj'\n");
        scene += "[[object]]\nshape = 'box'\n[[object.decal]]\nimage = 'atlas.png'\n";
        scene += "[[object]]\nshape = 'box'\n[[object.decal]]\ntext = 'Fragile'\n";
    }
    folder.write("scene.toml", scene);
    assert_fits(100, &folder, "render scene.toml --resolution 64x48");
}

#[test]
fn instances_are_rasterized_in_bounded_memory() {
    let folder = Folder::new();
    let balls = "[[object]]\nshape = 'sphere'\n".repeat(10_000);
    folder.write("scene.toml", format!("version = 1\n{balls}"));
    assert_fits(200, &folder, "render scene.toml --resolution 8x8");
}

#[test]
fn many_views_take_no_more_than_a_few() {
    // Their pictures alone are 300 MB.
    assert_fits(
        60,
        &Folder::new(),
        "render cube.obj --views 1000 --resolution 320x240 --pass id -o {view}.png",
    );
}
