use std::io::Write;
use std::process::Stdio;

use crate::support::*;

#[test]
fn with_no_flags_a_model_is_framed_from_three_quarters() {
    let folder = Folder::new();
    folder.succeed("render cube.obj");
    let picture = folder.picture("cube.png");
    assert_eq!(picture.dimensions(), (1024, 768));
    let [front, right, top] = [FRONT, RIGHT, TOP].map(|hue| area(&picture, hue));
    assert!(front > right && right > top && top > 20_000, "{front} {right} {top}");
    let (highest, lowest) = (extent(&picture, TOP)[1], extent(&picture, FRONT)[3]);
    assert!((20..80).contains(&highest) && (688..748).contains(&lowest), "{highest} {lowest}");
}

#[test]
fn threads_change_no_pixel() {
    let folder = Folder::new();
    for input in [
        "--demo plane",
        "--demo engrave",
        "--demo sprites",
        "--demo materials",
        "cube.obj --occlusion",
    ] {
        let [one, two, seven] = [1, 2, 7].map(|n| folder.render(&format!("{input} --threads {n}")));
        assert!(one == two && two == seven, "{input}");
    }
}

#[test]
fn a_demo_written_out_draws_as_the_built_in_one() {
    let folder = Folder::new();
    for name in ["plane", "engrave", "sprites", "materials"] {
        folder.succeed(&format!("demo {name} mine"));
        let built_in = folder.render(&format!("--demo {name}"));
        assert!(built_in == folder.render(&format!("mine/{name}.toml")), "{name}");
    }
    folder.write("mine/plane.toml", "edited");
    assert_says(&folder.fail("demo plane mine", 1), "plane.toml: it exists");
    assert_eq!(folder.read("mine/plane.toml"), b"edited");
}

#[test]
fn the_sprites_demo_shows_its_picture_texel_for_pixel() {
    let folder = Folder::new();
    folder.succeed("demo sprites .");
    folder.succeed("render --demo sprites -o shown.png");
    let shown =
        image::imageops::crop_imm(&folder.picture("shown.png"), 256, 128, 512, 512).to_image();
    assert!(shown == folder.picture("landscape.png"));
}

#[test]
fn the_camera_flags_put_a_face_where_geometry_does() {
    let folder = Folder::new();
    let front = "cube.obj --unlit --camera-position 0,0,5 --camera-focal-point 0,0,0";
    // At 90°, a face 4 away that is 2 across spans a quarter of the height.
    let wide = folder.render(&format!("{front} --camera-view-angle 90"));
    assert_eq!(extent(&wide, FRONT), [65, 45, 95, 75]);
    assert_eq!(wide.get_pixel(80, 60).0, [255, 0, 0, 255]);
    for (flags, hue) in [
        ("--camera-azimuth-angle 90", RIGHT),
        ("--camera-azimuth-angle -90", LEFT),
        ("--camera-elevation-angle 90", TOP),
        ("--camera-position -5,0,0 --quiet", LEFT),
    ] {
        let turned = folder.render(&format!("{front} --camera-view-angle 90 {flags}"));
        assert_eq!(extent(&turned, hue), [65, 45, 95, 75], "{flags}");
    }
    let near = folder.render(&format!("{front} --camera-view-angle 90 --camera-zoom-factor 2"));
    assert!(area(&near, FRONT) > 4 * area(&wide, FRONT));
}

#[test]
fn the_up_axis_moves_the_camera() {
    let picture = Folder::new().render("cube.obj --up +z --unlit");
    let [_, top, _, bottom] = extent(&picture, FRONT);
    assert!(top < 15 && bottom < 50 && area(&picture, TOP) == 0, "+z is the lid");
}

#[test]
fn colours_are_css_colours() {
    let folder = Folder::new();
    let picture = folder.render("triangle.obj --unlit --color teal --background #fa08");
    assert_eq!(picture.get_pixel(0, 0).0, [255, 170, 0, 136]);
    assert!(picture.pixels().any(|pixel| pixel.0 == [0, 128, 128, 255]));
    assert_eq!(folder.render("cube.obj --background transparent").get_pixel(0, 0)[3], 0);
}

#[test]
fn one_sample_gives_hard_edges_and_four_give_soft() {
    let folder = Folder::new();
    let soft = |samples| {
        let picture = folder.render(&format!("cube.obj --background transparent {samples}"));
        picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count()
    };
    assert!(soft("--samples 1") == 0 && soft("") > 100);
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = Folder::new();
    let wanted = folder.render("cube.obj");
    for extension in ["png", "JPG", "webp", "bmp", "tga", "tiff", "gif"] {
        folder.succeed(&format!("render cube.obj --resolution 160,120 -o out.{extension}"));
        let found = folder.picture(&format!("out.{extension}"));
        let error: u32 = found.iter().zip(&*wanted).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(error < 160 * 120 * 4, "{extension} is off by {error}");
    }
}

#[test]
fn obj_text_comes_from_standard_input() {
    let folder = Folder::new();
    let mut command = folder.command("render - -o - --resolution 160x120");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(CUBE.as_bytes()).unwrap();
    let png = child.wait_with_output().unwrap().stdout;
    assert!(image::load_from_memory(&png).unwrap().into_rgba8() == folder.render("cube.obj"));
}
