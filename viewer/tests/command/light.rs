//! The flags for light and film.

use crate::support::*;

/// An even sky of 4, 2 and 1.
const SKY: &[u8] = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x83";

#[test]
fn an_exr_holds_exposed_light_and_true_depth() {
    let folder = Folder::new();
    folder.write("sky.hdr", SKY);
    let flags = "--environment sky.hdr --background environment --exposure 1 --resolution 33x33";
    let camera = "--camera-position 0,0,9 --camera-orthographic --camera-zoom-factor 0.5";
    folder.succeed(&format!("render cube.obj {flags} {camera} --pass color,depth -o {{pass}}.exr"));
    let [color, depth] =
        ["color.exr", "depth.exr"].map(|it| image::open(folder.path(it)).unwrap().into_rgba32f());
    assert_eq!(color[(0, 0)].0, [8.0, 4.0, 2.0, 1.0]);
    assert!((color[(16, 16)][0] - 8.0).abs() < 0.05, "a red face returns all of the red");
    assert!((depth[(16, 16)][0] - 8.0).abs() < 1e-4 && depth[(0, 0)][0] == 0.0);
    // The picture is an environment in its turn.
    folder.render("cube.obj --environment color.exr");
}

#[test]
fn a_bad_environment_fails_once_by_name_and_none_is_replaced() {
    let folder = Folder::new();
    folder.write("cut.hdr", &SKY[..SKY.len() - 2]);
    for name in ["cut.hdr", "gone.hdr", "cube.mtl"] {
        let message = folder.fail(&format!("render cube.obj triangle.obj --environment {name}"), 1);
        assert_eq!(message.matches(name).count(), 1, "{message}");
    }
    assert_says(&folder.fail("render cube.obj --background environment", 1), "--studio");
    assert_says(&folder.fail("render cube.obj --tone-mapping aces", 2), "none or neutral");
    assert_says(
        &folder.messages("render cube.obj --strict --environment-angle 9"),
        "no environment",
    );
    folder.succeed("render cube.obj --resolution 8x4 -o sky.exr");
    let before = folder.read("sky.exr");
    folder.fail("render cube.obj --environment sky.exr -o sky.exr", 1);
    assert_eq!(folder.read("sky.exr"), before);
}

#[test]
fn the_studio_is_its_parts_in_stills_batches_and_turntables() {
    let folder = Folder::new();
    let parts = "--environment studio --tone-mapping neutral --occlusion --ground";
    assert!(
        folder.render("cube.obj --studio --renderer ray")
            == folder.render(&format!("cube.obj {parts}"))
    );
    folder.succeed("render . --studio --resolution 160x120 -o all/{model}.png");
    assert!(folder.picture("all/cube.png") == folder.render("cube.obj --studio"));
    folder.succeed("render cube.obj --studio --resolution 80x60 --turntable 4 --background transparent -o {frame}.png");
    let shadow =
        |name| folder.picture(name).pixels().filter(|it| it.0[..3] == [0; 3] && it[3] > 8).count();
    // A quarter turn leaves a cube as it was, under lights that stay put.
    assert!(shadow("0000.png") > 50 && shadow("0000.png").abs_diff(shadow("0001.png")) <= 3);
}

#[test]
fn a_shallow_cut_reads_from_straight_above_in_the_studio() {
    let folder = Folder::new();
    let corners = CUBE
        .replace("mtllib cube.mtl", "")
        .lines()
        .filter(|it| !it.starts_with("usemtl"))
        .map(|line| {
            let numbers: Vec<f32> = line
                .strip_prefix("v ")
                .into_iter()
                .flat_map(|it| it.split(' ').flat_map(str::parse))
                .collect();
            if let [x, y, z] = numbers[..] {
                format!("v {} {} {}\n", 20.0 * x, 10.0 * y, 1.5 * z)
            } else {
                format!("{line}\n")
            }
        })
        .collect::<String>();
    folder.write("tag.obj", corners);
    folder.succeed("carve tag.obj --text No.042 --from +z --depth 0.6 -o cut.stl");
    let flags = "cut.stl --camera-position 0,0,60 --camera-view-up 0,1,0 --camera-orthographic --resolution 320x240";
    folder.succeed(&format!("render {flags} --pass depth -o depth.npy"));
    folder.succeed(&format!("render {flags} --studio -o color.png"));
    let (picture, depths) = (folder.picture("color.png"), folder.read("depth.npy"));
    let mean_at = |depth: f32| {
        let is_there =
            |(bytes, _): &(&[u8; 4], _)| (f32::from_le_bytes(**bytes) - depth).abs() < 0.01;
        let values: Vec<_> = npy(&depths)
            .1
            .iter()
            .zip(picture.pixels())
            .filter(is_there)
            .map(|it| f32::from(it.1[1]))
            .collect();
        values.iter().sum::<f32>() / values.len() as f32
    };
    let (face, cut) = (mean_at(58.5), mean_at(59.1));
    assert!(face - cut > 50.0 && face < 240.0, "{face} {cut}");
}
