use crate::artwork::{BLUE_PIXEL, HEAD_ON};
use crate::support::*;

#[test]
fn a_square_changes_the_volume_by_its_area_and_depth() {
    let folder = Folder::new();
    let square = format!("carve cube.obj --image {BLUE_PIXEL} --width 0.5 --depth 0.2");
    for (flags, output, volume) in [("", "cut.stl", 7.95), ("--raise", "raised.obj", 8.05)] {
        folder.succeed(&format!("{square} {flags} -o {output}"));
        let found = folder.info(output)["volume"].as_f64().unwrap();
        assert!((found - volume).abs() < 5e-4, "{output}: {found}");
    }
    assert_eq!(folder.read("cube.obj"), CUBE.as_bytes());
}

#[test]
fn an_obj_keeps_its_materials_and_is_cut_where_the_preview_shows() {
    let folder = Folder::new();
    let placed = "--text R8 --at -0.2,0.3,0 --width 1.2 --rotate 20";
    folder.succeed(&format!("carve cube.obj {placed} --depth 0.001 -o out.obj"));
    let info = folder.info("out.obj");
    let names: Vec<_> =
        info["materials"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["front", "back", "right", "left", "top", "bottom", "cut"]);
    assert_eq!(info["closed"], true);

    let preview = folder.render(&format!("cube.obj {HEAD_ON} {placed} --ink rgb(203,56,39)"));
    let carved = folder.render(&format!("out.obj {HEAD_ON}"));
    assert!(area(&carved, FRONT) < 3400);
    assert!(preview.iter().zip(&*carved).all(|(a, b)| a.abs_diff(*b) < 32));
}

#[test]
fn an_stl_is_carved_from_its_own_front() {
    let folder = Folder::new();
    folder.succeed("carve cube.obj --text a --from -z -o once.stl");
    folder
        .succeed(&format!("carve once.stl --image {BLUE_PIXEL} --raise --depth 0.5 -o twice.stl"));
    let info = folder.info("twice.stl");
    assert!((info["bounds"][0][1].as_f64().unwrap() + 1.5).abs() < 1e-3, "{info}");
    assert_eq!(info["closed"], true);
}

#[test]
fn what_cannot_be_carved_is_refused() {
    let folder = Folder::new();
    for (arguments, status, cause) in [
        ("triangle.obj --text a -o out.stl", 1, "hole"),
        ("cube.obj --text a --at 9,0,0 --width 1 -o out.stl", 1, "misses"),
        ("cube.obj --text a --depth 5 -o out.stl --strict", 1, "through"),
        ("cube.obj --text a -o cube.obj", 1, "an input"),
        ("cube.obj --text a -o out.png", 2, ".ply or .obj"),
        ("cube.obj --text a --depth -1 -o out.stl", 2, "more than 0"),
        ("cube.obj -o out.stl", 2, "--text"),
    ] {
        assert_says(&folder.fail(&format!("carve {arguments}"), status), cause);
    }
}

#[test]
fn an_obj_names_its_maps_as_every_system_reads_them() {
    let folder = Folder::new();
    folder.write("cube.mtl", format!("{CUBE_MTL}map_Kd maps\\oak.png\n"));
    folder.write("maps/oak.png", "");
    folder.write("out/notes.txt", "");
    folder.succeed("carve cube.obj --text a -o out/cut.obj");
    assert_says(&text(&folder.read("out/cut.mtl")), "map_Kd ../maps/oak.png\n");
}
