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
        ("triangle.obj --text a --at 1,1,0 --width 0.5 -o out.stl --strict", 1, "1 hole"),
        ("triangle.obj --text a --at 2,1.5,0 --width 1 -o out.stl", 1, "faulty edge at ("),
        ("triangle.obj --text a -o out.stl", 1, "--from auto looks"),
        ("cube.obj --text a --inside -o out.stl", 1, "no inner wall"),
        ("cube.obj --text a --inside --wrap flat -o out.stl", 2, "--wrap flat"),
        ("cube.obj --text a --from auto --at 0,0,0 -o out.stl", 2, "--at"),
        ("cube.obj --text a --from above -o out.stl", 2, "top or bottom"),
        ("cube.obj --text a --letter-height 1 --width 1 -o out.stl", 2, "--width"),
        ("cube.obj --text a --weight 50 -o out.stl", 2, "100"),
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

const TWO_BOXES: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 1\nv 2 0 1\nv 2 2 1\nv 0 2 1
v 3 0 0\nv 5 0 0\nv 5 2 0\nv 3 2 0\nv 3 0 1\nv 5 0 1\nv 5 2 1\nv 3 2 1\nv 0 3 0\nv 5 3 0
o left\ng walls\nf 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\ng lid\nf 5 6 7 8
o right\ng all\nf 9 12 11 10\nf 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\nf 12 9 13 16\nf 13 14 15 16
o wire\ng guide\nl 17 18\np 17\n";

#[test]
fn an_obj_keeps_its_objects_groups_and_lines_and_has_a_material_throughout() {
    let folder = Folder::new();
    folder.write("two.obj", TWO_BOXES);
    let dots = r#"<svg viewBox="0 0 4 1"><path d="M0 0h1v1H0z M3 0h1v1H3z"/></svg>"#;
    folder.write("dots.svg", dots);
    folder.succeed("carve two.obj --image dots.svg --at 2.5,1,0 --width 4 -o out.obj");
    let written = text(&folder.read("out.obj"));
    let statements = written.lines().filter(|line| !line.starts_with(['v', 'f', 'm']));
    let statements: Vec<_> =
        statements.map(|it| if it.starts_with(['l', 'p']) { &it[..1] } else { it }).collect();
    let expected = "o left, g walls, usemtl body, g lid, usemtl cut, o right, g all, usemtl body, \
        usemtl cut, o wire, g guide, usemtl body, l, p";
    assert_eq!(statements.join(", "), expected);
    assert!(written.contains("v 5 3 0\n"));
    assert_eq!(
        folder.render("out.obj --camera-position 2,1,-12"),
        folder.render("two.obj --camera-position 2,1,-12")
    );
}

#[test]
fn every_face_of_an_obj_has_what_the_inputs_had() {
    let folder = Folder::new();
    let corner = |line: &str| match line.strip_prefix("f ") {
        Some(rest) => format!("f {}/1/1\n", rest.replace(' ', "/1/1 ")),
        None => format!("{line}\n"),
    };
    folder.write(
        "full.obj",
        format!("vt 0.5 0.5\nvn 0 0 1\n{}", CUBE.lines().map(corner).collect::<String>()),
    );
    folder.succeed("carve full.obj --text B -o out.obj");
    let written = text(&folder.read("out.obj"));
    let corners =
        written.lines().filter_map(|line| line.strip_prefix("f ")).flat_map(|it| it.split(' '));
    assert!(
        corners.into_iter().all(|it| it.split('/').filter(|index| !index.is_empty()).count() == 3)
    );
    assert_eq!(folder.info("out.obj")["closed"], true);
}

#[test]
fn a_scene_files_decals_are_carved_in_turn() {
    let folder = Folder::new();
    folder.write("square.svg", r#"<svg viewBox="0 0 2 2"><path d="M0 0h1v2H0z"/></svg>"#);
    let decal = |keys: &str| format!("[[object.decal]]\nimage = 'square.svg'\nwidth = 1\n{keys}\n");
    let decals = decal("depth = 0.2") + &decal("from = 'top'\nraise = true\ndepth = 0.6");
    for (object, name) in [("model = 'cube.obj'", "model"), ("shape = 'box'\nsize = 2", "box")] {
        folder.write("part.toml", format!("version = 1\n[[object]]\n{object}\n{decals}"));
        folder.succeed(&format!("carve part.toml -o {name}.3mf"));
        let info = folder.info(&format!("{name}.3mf"));
        assert!((info["volume"].as_f64().unwrap() - 8.2).abs() < 1e-3, "{info}");
    }
    folder.succeed("carve part.toml --depth 0.1 --raise -o flags.ply");
    assert!((folder.info("flags.ply")["volume"].as_f64().unwrap() - 8.1).abs() < 1e-3);

    let object = "[[object]]\nshape = 'box'\nsize = 2\n";
    for (body, cause) in [
        (object.to_owned(), "no decal to carve"),
        (format!("{object}{decals}{object}{decals}"), "bad.toml:15: only one object"),
        (format!("{object}{}", decal("at = [9, 0, 0]")), "bad.toml:5: the artwork misses"),
    ] {
        folder.write("bad.toml", format!("version = 1\n{body}"));
        assert_says(&folder.fail("carve bad.toml -o out.stl", 1), cause);
    }
}

#[test]
fn an_svg_is_refused_by_name_and_reads_nothing_outside_the_confinement() {
    let folder = Folder::new();
    folder.succeed("render cube.obj -o secret.png --resolution 8x8 --background black");
    folder.write("in/link.svg", r#"<svg viewBox="0 0 8 8"><image href="../secret.png"/></svg>"#);
    folder.write("in/empty.svg", r#"<svg viewBox="0 0 8 8"/>"#);
    folder.write(
        "in/scene.toml",
        "version = 1\n[[object]]\nshape = 'box'\n[[object.decal]]\nimage = 'link.svg'",
    );
    folder.succeed("render cube.obj --image in/link.svg -o painted.png");
    assert_says(&folder.fail("render cube.obj --image in/link.svg -o secret.png", 1), "secret.png");
    for command in ["render -o out.png", "carve -o out.stl"] {
        for input in ["cube.obj --image in/link.svg", "in/scene.toml"] {
            let message = folder.fail(&format!("{command} {input} --confine in"), 1);
            assert!(
                message.contains("link.svg") && message.contains("outside the folder"),
                "{message}"
            );
        }
        let message = folder.fail(&format!("{command} cube.obj --image in/empty.svg"), 1);
        assert_says(&message, "empty.svg: the SVG is empty");
    }
}
