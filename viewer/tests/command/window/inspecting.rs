//! The controls that look into a model.

use image::RgbaImage;

use super::desktop::Desktop;
use super::{CUBE_VIEW, shows};
use crate::support::*;

const BACK: Hue = [false, true, true];

/// The part of the window above any caption.
fn upper(screen: &RgbaImage) -> RgbaImage {
    image::imageops::crop_imm(screen, 0, 0, 400, 190).to_image()
}

fn rendered_by(desktop: &Desktop, flags: &str) -> RgbaImage {
    image::load_from_memory(&desktop.folder.succeed(&format!("render -o - {flags}")))
        .unwrap()
        .into_rgba8()
}

fn has_in_middle(hue: Hue) -> impl Fn(&RgbaImage) -> bool {
    move |screen| pixels_of(screen, hue).contains(&[200, 150])
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_eye_flies_into_the_cube_and_out_at_its_back() {
    let desktop = Desktop::open(&format!("{CUBE_VIEW} --unlit --camera-position 0,0,2"));
    desktop.after("key f key --repeat 50 --repeat-delay 2 w", has_in_middle(BACK));
    desktop.after("key --repeat 45 --repeat-delay 2 Right", has_in_middle(RIGHT));
    desktop.xdotool("keydown w");
    desktop.until("a held key has left the cube behind", shows(&[]));
    desktop.xdotool("keyup w");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_cut_the_back_faces_the_grid_and_the_studio_each_have_a_key() {
    let desktop = Desktop::open(&format!("{CUBE_VIEW} --unlit"));
    let start = desktop.until("the cube shows", shows(&[FRONT, RIGHT, TOP]));
    let cut = desktop.after("key c", |it| area(it, FRONT) == 0 && area(it, BACK) > 300);
    desktop.after("key --repeat 10 period", |it| {
        (1..area(&cut, TOP) * 8 / 10).contains(&area(it, TOP))
    });
    desktop.after("key b", |it| area(it, BACK) < 300 && area(it, TOP) > 300);
    desktop.after("key b c", |it| *it == start);

    let is_axis = |pixel: &&image::Rgba<u8>| {
        pixel[0] > 200 && (60..110).contains(&pixel[1]) && pixel[2] < 100
    };
    desktop.after("key g", |it| {
        upper(it) != upper(&start) && it.pixels().filter(is_axis).count() > 10
    });
    desktop.after("key g", |it| *it == start);

    let desktop = Desktop::open(&format!("{CUBE_VIEW} --camera-position 4,3,6"));
    let studio = rendered_by(&desktop, &format!("{CUBE_VIEW} --camera-position 4,3,6 --studio"));
    desktop.after("key l", |it| upper(it) == upper(&studio));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn shift_and_e_go_through_the_kinds_of_edges() {
    let flags = format!("{CUBE_VIEW} --camera-position 4,3,6");
    let desktop = Desktop::open(&flags);
    for (keys, kind) in [
        ("e", "--edges"),
        ("shift+e", "--edges polygons"),
        ("shift+e shift+e", "--edges=triangles"),
    ] {
        let wanted = rendered_by(&desktop, &format!("{kind} {flags}"));
        desktop.after(&format!("key {keys}"), |it| upper(it) == upper(&wanted));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_prints_the_flags_that_put_artwork_under_it() {
    let folder = Folder::new();
    folder.write(
        "cube.obj",
        CUBE.replace("usemtl front", "g walls\nusemtl front")
            .replace("usemtl top", "g lid\nusemtl top"),
    );
    let flags = format!("{CUBE_VIEW} --unlit --camera-position 3,5,6");
    RgbaImage::from_pixel(8, 8, [0, 0, 0, 255].into()).save(folder.path("black.png")).unwrap();
    let desktop = Desktop::open_in(folder, &flags, "us");
    desktop.xdotool("mousemove 210 90 click 1");
    assert_says(&desktop.printed(0), "; normal 0,1,0; part 2 (lid)");
    let marked = rendered_by(
        &desktop,
        &format!("{flags} --image black.png --width 0.3 {}", desktop.printed(1)),
    );
    let [left, top, right, bottom] = extent(&marked, [false; 3]);
    assert!((left + right).abs_diff(420) <= 3 && (top + bottom).abs_diff(180) <= 4);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_printed_camera_renders_what_the_window_shows() {
    let scene =
        "version = 1\n[camera]\nazimuth = 20\nzoom = 0.8\n[[object]]\nmodel = \"cube.obj\"\n";
    for (input, keys) in [
        ("cube.obj", "d d w Up"),
        ("cube.obj", "5 plus a"),
        ("cube.obj", "f w w Left"),
        ("cube.obj --intrinsics 500,450,180,140", "Right"),
        ("turned.toml", "s Left"),
    ] {
        let folder = Folder::new();
        folder.write("turned.toml", scene);
        let desktop =
            Desktop::open_in(folder, &format!("{input} --unlit --resolution 400x300"), "us");
        desktop.xdotool(&format!("key {keys} v"));
        let name = input.split(' ').next().unwrap();
        let rendered =
            upper(&rendered_by(&desktop, &format!("{name} --unlit {}", desktop.printed(0))));
        assert!(area(&rendered, FRONT) + area(&rendered, RIGHT) > 300);
        // The flags are a long caption.
        desktop.after("key h h", |it| {
            upper(it).pixels().zip(rendered.pixels()).filter(|(a, b)| a != b).count() < 20
        });
    }
}
