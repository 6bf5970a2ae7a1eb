mod desktop;
mod inspecting;

use image::RgbaImage;

use crate::support::*;
use desktop::{Desktop, wait_for};

const CUBE_VIEW: &str = "cube.obj --resolution 400x300 --background gray";
const BOTTOM: Hue = [true, true, false];

/// Whether exactly these of the cube's faces show.
fn shows(faces: &[Hue]) -> impl Fn(&RgbaImage) -> bool {
    move |screen| {
        let all = [FRONT, RIGHT, TOP, LEFT, BOTTOM];
        all.iter().all(|face| (area(screen, *face) > 300) == faces.contains(face))
    }
}

fn middle(screen: &RgbaImage) -> [i32; 2] {
    let [left, top, right, bottom] = extent(screen, FRONT).map(|side| side as i32);
    [left.wrapping_add(right) / 2, top.wrapping_add(bottom) / 2]
}

fn presses(key: &str) -> String {
    format!("key 1 key --repeat 15 --repeat-delay 5 {key}")
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_plane_spins_until_a_key_and_then_rests() {
    let mut desktop = Desktop::open("--demo plane --resolution 400x300");
    desktop.assert_moving();
    let title = desktop.title();
    assert!(title.starts_with("plane.toml - ") && title.contains(" ms "), "{title}");
    for key in ["d", "Up"] {
        let still = desktop.after(&format!("key {key}"), |_| true);
        let ticks = desktop.ticks();
        std::thread::sleep(std::time::Duration::from_millis(600));
        assert!(desktop.screen() == still && desktop.ticks() == ticks, "{key}");
        desktop.xdotool("key space");
        desktop.assert_moving();
    }
    desktop.xdotool("key Escape");
    assert_eq!(desktop.exit_code(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_key_does_its_job() {
    let desktop = Desktop::open(CUBE_VIEW);
    let start = desktop.after("key Return", shows(&[FRONT, RIGHT, TOP]));
    desktop.after("key 3", shows(&[RIGHT]));
    desktop.after("key 7", shows(&[TOP]));
    let is_even = |it: &RgbaImage| area(it, FRONT).abs_diff(area(it, TOP)) < area(it, TOP) / 50;
    desktop.after("key 9", |it| shows(&[FRONT, RIGHT, TOP])(it) && is_even(it));
    for (key, face) in [("a", RIGHT), ("w", BOTTOM), ("s", TOP), ("Right", RIGHT), ("Down", BOTTOM)]
    {
        desktop.after(&presses(key), shows(&[FRONT, face]));
    }
    desktop.after(&presses("Up"), shows(&[FRONT, TOP]));

    // The same faces show, but only turning the model changes the light on them.
    let turned = desktop.after(&presses("d"), shows(&[FRONT, LEFT]));
    let front = desktop.after("key 1", shows(&[FRONT]));
    let orbited = desktop.after(&presses("Left"), shows(&[FRONT, LEFT]));
    assert_eq!(extent(&turned, FRONT), extent(&orbited, FRONT));
    let [turned, first, orbited] = [&turned, &front, &orbited].map(|it| it.get_pixel(220, 150)[0]);
    assert!(orbited == first && turned.abs_diff(first) > 5, "{turned} {first} {orbited}");

    let size = area(&desktop.after("key 1", |it| *it == front), FRONT);
    desktop.after("key plus", |it| area(it, FRONT) > size);
    desktop.after("key KP_Subtract minus", |it| area(it, FRONT) < size);
    desktop.after("key KP_Add", |it| area(it, FRONT) == size);
    desktop.after("key 5", |it| (size / 2..size * 9 / 10).contains(&area(it, FRONT)));
    desktop.after("key 5 e", |it| (size * 9 / 10..size).contains(&area(it, FRONT)));
    desktop.after("key e h", |it| it.get_pixel(3, 3)[0] < 60);
    desktop.after("key h Return", |it| *it == start);

    desktop.xdotool("key F12");
    wait_for("F12 saved", || desktop.folder.path("cube-001.png").exists().then_some(()));
    let shown = image::imageops::crop_imm(&start, 0, 0, 400, 300).to_image();
    assert!(desktop.folder.picture("cube-001.png") == shown);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_mouse_orbits_pans_zooms_and_recentres() {
    let desktop = Desktop::open(CUBE_VIEW);
    let drag = |button, to| {
        format!("mousemove 200 150 mousedown {button} mousemove {to} mouseup {button}")
    };
    desktop.after("key 1", shows(&[FRONT]));
    desktop.after(&drag(1, "150 150"), shows(&[FRONT, RIGHT]));
    let size = area(&desktop.after("key 1", shows(&[FRONT])), FRONT);
    desktop.after("click 5", |it| area(it, FRONT) < size * 8 / 10);
    desktop.after("click 4", |it| area(it, FRONT) == size);

    desktop.after("key 5", |it| middle(it) == [200, 150] && area(it, FRONT) < size);
    desktop.after(&drag(2, "230 170"), |it| middle(it) == [230, 170]);
    let shifted = format!("keydown shift {} keyup shift", drag(1, "190 110"));
    desktop.after(&shifted, |it| middle(it) == [220, 130]);
    desktop.after("mousemove 260 100 click --repeat 2 --delay 30 1", |it| middle(it) == [160, 180]);

    let resize = format!("key Return 1 windowsize {} 640 400", desktop.window);
    desktop.after(&resize, |it| middle(it) == [320, 200]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_flat_scene_pans_and_zooms() {
    let desktop = Desktop::open("--demo sprites --resolution 640x480");
    let start = desktop.until("the sprites show", |it| it.get_pixel(320, 240)[2] > 0);
    let part = |screen: &RgbaImage, x| image::imageops::crop_imm(screen, x, 200, 80, 80).to_image();
    let is_moved = |it: &RgbaImage| {
        part(it, 330).iter().zip(&*part(&start, 280)).all(|(a, b)| a.abs_diff(*b) < 3)
    };
    desktop.after("mousemove 300 200 mousedown 1 mousemove 350 200 mouseup 1", is_moved);
    desktop.after("key Return", |it| *it == start);
    let background =
        |it: &RgbaImage| it.pixels().filter(|&pixel| pixel == start.get_pixel(0, 0)).count();
    desktop.after("click --repeat 4 4", |it| background(it) < background(&start) / 2);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn watching_reloads_and_survives_a_broken_save() {
    let desktop = Desktop::open(&format!("{CUBE_VIEW} --watch --renderer ray"));
    let front = desktop.after("key 1", shows(&[FRONT]));
    desktop.folder.write("cube.mtl", CUBE_MTL.replace("Kd 1 0 0", "Kd 0 0 1"));
    let blue = desktop.until("the face turned blue", shows(&[TOP]));

    desktop.folder.write("cube.obj", "f 1 2 3\n");
    let broken =
        desktop.until("the error shows", |it| it.get_pixel(3, 297) != blue.get_pixel(3, 297));
    assert_eq!(broken.get_pixel(200, 150), blue.get_pixel(200, 150));

    desktop.folder.write("cube.mtl", CUBE_MTL);
    desktop.folder.write("cube.obj", CUBE);
    desktop.until("the first picture is back", |it| *it == front);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_opens_still_unless_it_is_told_to_spin() {
    let desktop = Desktop::open(&format!("{CUBE_VIEW} --watch --text A --ink white"));
    let first = desktop.until("the artwork faces the eye", shows(&[FRONT]));
    std::thread::sleep(std::time::Duration::from_millis(600));
    assert!(desktop.screen() == first);
    Desktop::open(&format!("{CUBE_VIEW} --spin")).assert_moving();
}

/// xdotool takes numbers for the keys' places: 10 and 12 are 1 and 3, 25 is W and 38 is A.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_keys_work_on_russian_and_french_layouts() {
    for layout in ["ru", "fr"] {
        let desktop = Desktop::open_in(Folder::new(), CUBE_VIEW, layout);
        desktop.after("key 12", shows(&[RIGHT]));
        for (key, face) in [(25, BOTTOM), (38, RIGHT)] {
            desktop.after(
                &format!("key 10 key --repeat 15 --repeat-delay 5 {key}"),
                shows(&[FRONT, face]),
            );
        }
        desktop.after("key 43", |it| it.get_pixel(3, 3)[0] < 60);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_folder_is_stepped_through_past_a_bad_model() {
    let folder = Folder::new();
    folder.write("models/a.obj", "f 1 2 3\n");
    for (name, color) in [("b", "1 0 0"), ("c/d", "0 0 1")] {
        folder.write(
            &format!("models/{name}.obj"),
            TRIANGLE.replace(" 0\n", &format!(" 0 {color}\n")),
        );
    }
    let desktop = Desktop::open_in(folder, "models --resolution 400x300", "us");
    let step = |keys: &str, hue, title: &str| {
        desktop.after(keys, shows(&[hue]));
        wait_for(title, || desktop.title().starts_with(title).then_some(()));
    };
    step("key 1", FRONT, "b.obj (2 of 3) - ");
    step("key Next", TOP, "d.obj (3 of 3) - ");
    desktop.xdotool("key Next");
    wait_for("the error shows", || {
        desktop.title().starts_with("a.obj (1 of 3) (error)").then_some(())
    });
    step("key Prior Prior", FRONT, "b.obj (2 of 3) - ");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_animation_plays_and_pauses() {
    let open = |flags| {
        Desktop::open_in(
            Folder::with_case("animated"),
            &format!("card.gltf --resolution 400x300 --tone-mapping none {flags}"),
            "us",
        )
    };
    let desktop = open("");
    desktop.until("it stands still", shows(&[FRONT]));
    desktop.xdotool("key p");
    desktop.assert_moving();
    desktop.after("key p", |_| true);
    open("--animation Squash").assert_moving();
}
