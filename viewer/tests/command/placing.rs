//! Where artwork goes, how large it is, and the notes on a poor choice.

use crate::artwork::HEAD_ON;
use crate::support::*;

fn top_of(folder: &Folder, name: &str) -> f64 {
    folder.info(name)["bounds"][1][2].as_f64().unwrap()
}

#[test]
fn a_tags_edge_is_still_the_default_but_a_note_suggests_its_face() {
    let folder = Folder::with_case("fonts");
    let note = folder.messages("carve tag.stl --text Ada --raise --depth 1 --strict -o edge.stl");
    assert!(note.contains("note: ") && note.contains("--from auto"), "{note}");
    assert_eq!(top_of(&folder, "edge.stl"), 1.5);
    folder.succeed("carve tag.stl --text Ada --raise --depth 1 --from auto -o auto.stl");
    assert_eq!(top_of(&folder, "auto.stl"), 2.5);
    // Each of these shows that the edge was meant.
    folder.succeed("carve tag.stl --text Ada --from front -o front.stl");
    folder.succeed("carve tag.stl --text Ada --height 2 -o small.stl");
}

#[test]
fn thin_strokes_get_a_note() {
    let folder = Folder::with_case("fonts");
    let bar =
        "carve tag.stl --text I --font narrow.ttf --from top --strict -o out.stl --letter-height";
    folder.succeed(&format!("{bar} 2.1"));
    assert_says(&folder.messages(&format!("{bar} 2.1 --nozzle 0.4")), "only 0.3 wide");
    assert_says(&folder.messages(&format!("{bar} 0.7")), "less than 1/500 of the model");
}

#[test]
fn a_mirrored_preview_is_the_mirror_image() {
    let folder = Folder::new();
    let paint = |flags: &str| {
        folder.render(&format!("cube.obj {HEAD_ON} --text F7 --letter-height 0.6 {flags}"))
    };
    let (plain, mirrored) = (paint(""), image::imageops::flip_horizontal(&paint("--mirror")));
    assert!(plain.iter().zip(&*mirrored).all(|(a, b)| a.abs_diff(*b) < 16));
    assert_ne!(plain, paint("--mirror"));
}

#[test]
fn inside_a_ring_the_preview_shows_where_the_cut_goes() {
    let folder = Folder::new();
    let mut ring = String::new();
    for step in 0..48 {
        let (sin, cos) = (f64::from(step) * 7.5).to_radians().sin_cos();
        for [radius, y] in [[10.0, -3.0], [10.0, 3.0], [9.0, 3.0], [9.0, -3.0]] {
            ring += &format!("v {} {y} {}\n", radius * sin, radius * cos);
        }
    }
    for (step, side) in (0..48).flat_map(|step| (0..4).map(move |side| (step, side))) {
        let [a, b, c, d] =
            [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[i, j]| (step + i) % 48 * 4 + (side + j) % 4 + 1);
        ring += &format!("f {a} {b} {c} {d}\n");
    }
    folder.write("ring.obj", ring);
    let (placed, view) = (
        "--text F7 --inside --at 2,0,0",
        "--camera-position 0,0,5 --camera-focal-point 0,0,-9 --unlit",
    );
    folder.succeed(&format!("carve ring.obj {placed} --depth 0.01 -o out.obj"));
    let carved = folder.render(&format!("out.obj {view}"));
    for renderer in ["raster", "ray"] {
        let preview = folder.render(&format!(
            "ring.obj {placed} {view} --ink rgb(203,56,39) --renderer {renderer}"
        ));
        let is_red = |pixel: &image::Rgba<u8>| pixel[1] < 130 && pixel[0] > 180;
        let pairs = || preview.pixels().zip(carved.pixels());
        let differing = pairs().filter(|(a, b)| is_red(a) != is_red(b)).count();
        assert!(differing * 10 < pairs().filter(|(a, _)| is_red(a)).count());
    }
}
