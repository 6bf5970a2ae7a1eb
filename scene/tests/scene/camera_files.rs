//! One camera in every format, each written out from its own documentation.
//!
//! The eye is at (5, 1, 2) and looks down −x with +z up, so +y is to its right. The point (1, 2, 4)
//! is then 4 ahead, 1 to the right and 2 up.

use std::path::Path;

use graver_scene::geometry::Sphere;
use graver_scene::nalgebra::{Matrix3x4, Point3};
use graver_scene::projection::{Angle, Camera, Distortion, Viewport};
use graver_scene::{CameraFile, Document, Error, Pass, View, Views};

use crate::support::*;

const NERF_POSE: &str =
    r#""transform_matrix": [[0, 0, 1, 5], [1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 0, 1]]"#;
const NERF_LENS: &str =
    r#""camera_model": "OPENCV", "fl_x": 40, "fl_y": 20, "cx": 30, "cy": 25, "w": 64.0, "h": 48"#;
const COLMAP_POSE: [f64; 7] = [0.5, 0.5, 0.5, -0.5, -1.0, 2.0, 5.0];
const COLMAP_IMAGE: &str = "7 0.5 0.5 0.5 -0.5 -1 2 5 3";
const BOP_LENS: &str = r#""cam_K": [40, 0, 29.5, 0, 20, 24.5, 0, 0, 1], "depth_scale": 0.1"#;
const BOP_POSE: &str = r#""cam_R_w2c": [0, 1, 0, 0, 0, -1, -1, 0, 0], "cam_t_w2c": [-1, 2, 5]"#;

type Files = Vec<(&'static str, Vec<u8>)>;

fn nerf(shared: &str, frame: &str) -> Files {
    vec![(
        "transforms.json",
        format!("{{{shared},\n\"frames\": [\n{{\"file_path\": \"./train/r_0\", {frame}}}]}}")
            .into(),
    )]
}

fn colmap_text(camera: &str, images: &str) -> Files {
    vec![
        ("cameras.txt", format!("# A comment\n3 {camera}\n").into()),
        ("images.txt", images.into()),
    ]
}

fn colmap_binary(model: u32, parameters: &[f64]) -> Files {
    let floats = |numbers: &[f64]| Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
    let (long, short) = (|it: u64| it.to_le_bytes().to_vec(), |it: u32| it.to_le_bytes().to_vec());
    let cameras = [long(1), short(3), short(model), long(64), long(48), floats(parameters)];
    let images = [
        long(1),
        short(7),
        floats(&COLMAP_POSE),
        short(3),
        b"left/r_0.JPG\0".into(),
        long(2),
        vec![9; 48],
    ];
    vec![("sparse/0/cameras.bin", cameras.concat()), ("sparse/0/images.bin", images.concat())]
}

fn bop(camera: &str, objects: &[(u32, &str)]) -> Files {
    let object =
        |(id, pose): &(u32, &str)| format!("{{\"obj_id\": {id}, {}}}", pose.replace("w2c", "m2c"));
    let poses = format!("{{\"12\": [{}]}}", Vec::from_iter(objects.iter().map(object)).join(", "));
    let files = [
        ("scene_camera.json", format!("{{\"12\": {{{camera}}}}}").into()),
        ("scene_gt.json", poses.into()),
    ];
    files[..1 + usize::from(!objects.is_empty())].to_vec()
}

fn open_with(
    files: &Files,
    open: impl Fn(&Path) -> Result<CameraFile, Error>,
) -> Result<CameraFile, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("sparse/0")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    open(folder.path())
}

fn open(files: &Files) -> Result<CameraFile, Error> {
    open_with(files, |folder| CameraFile::open(folder))
}

fn document() -> Document {
    let mut scene = blank_scene();
    scene.add(Sphere::new([1.0, 2.0, 4.0], 0.5).unwrap());
    scene.add(Sphere::new([0.0, 1.0, 2.0], 1.0).unwrap());
    let mut document = Document::from(scene);
    document.size = [64, 48];
    document
}

/// Where the point shows, with whole numbers at pixel centres.
#[track_caller]
fn assert_shows_at(cameras: Result<CameraFile, Error>, wanted: [f64; 2]) {
    let view = document().views_through(&cameras.unwrap()).unwrap().get(0).unwrap();
    assert_eq!(view.size(), [64, 48]);
    let lens = view.camera().intrinsics(Viewport::new(64, 48).unwrap()).unwrap();
    let seen = Matrix3x4::from_row_slice(view.camera().extrinsics().as_flattened())
        * Point3::new(1.0, 2.0, 4.0).to_homogeneous();
    let distortion =
        view.distortion().copied().unwrap_or(Distortion::from_opencv(&[0.0; 4]).unwrap());
    let pixel = distortion.project(&lens, seen).unwrap();
    assert!((pixel - Point3::new(wanted[0], wanted[1], 0.0).xy()).norm() < 1e-9, "{pixel}");
}

#[test]
fn every_format_gives_the_same_camera() {
    let both = format!("{BOP_LENS}, {BOP_POSE}");
    let other_pose = &BOP_POSE.replace("-1, 2, 5", "0, 0, 9");
    let cases = [
        (nerf(NERF_LENS, NERF_POSE), "r_0"),
        (
            nerf(
                r#""fl_x": 9, "k1": null"#,
                &format!("{NERF_LENS}, {}", NERF_POSE.replace(", [0, 0, 0, 1]", "")),
            ),
            "r_0",
        ),
        (
            colmap_text(
                "PINHOLE 64 48 40 20 30 25",
                &format!("{COLMAP_IMAGE} my  r_0.png\n1.5 2.5 -1 3.5 4.5 8\n"),
            ),
            "my  r_0",
        ),
        (colmap_binary(1, &[40.0, 20.0, 30.0, 25.0]), "r_0"),
        (bop(&both, &[(1, other_pose)]), "000012"),
        (bop(BOP_LENS, &[(1, BOP_POSE)]), "000012"),
    ];
    for (files, name) in cases {
        assert!(open(&files).unwrap().names().eq([name]));
        assert_shows_at(open(&files), [39.5, 14.5]);
        let as_on_windows = |(name, bytes): &(&'static str, Vec<u8>)| {
            let text = format!("\u{feff}{}", String::from_utf8_lossy(bytes).replace('\n', "\r\n"));
            (
                *name,
                if name.ends_with("bin") {
                    bytes.clone()
                } else {
                    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
                },
            )
        };
        assert_shows_at(open(&files.iter().map(as_on_windows).collect()), [39.5, 14.5]);
    }

    let crowded = bop(&format!("{BOP_LENS}, {other_pose}"), &[(1, other_pose), (5, BOP_POSE)]);
    assert_shows_at(
        open_with(&crowded, |it| CameraFile::open_for_object(it.join("scene_gt.json"), 5)),
        [39.5, 14.5],
    );
    // An angle of 90° across 64 pixels is a focal length of 32.
    assert_shows_at(open(&nerf(r#""camera_angle_x": 1.5707963267948966"#, NERF_POSE)), [39.5, 7.5]);
}

#[test]
fn each_format_has_its_own_order_of_coefficients() {
    // The point is (0.25, −0.5), so r² = 0.3125.
    let pixel = |[x, y]: [f64; 2]| [29.5 + 40.0 * x, 24.5 + 20.0 * y];
    let (radial, angle) = (1.0 + 0.1 * 0.3125, 0.3125_f64.sqrt().atan());
    let tangential = pixel([0.25 * radial + 0.02 * (0.3125 + 0.125), -0.5 * radial - 0.02 * 0.25]);
    let fisheye =
        pixel([0.25, -0.5].map(|it| it / 0.3125_f64.sqrt() * (angle + 0.1 * angle.powi(7))));
    let rational = pixel([0.25 / radial, -0.5 / radial]);
    let with = |keys: &str| open(&nerf(NERF_LENS, &format!("{keys}, {NERF_POSE}")));
    let colmap = |camera: &str| open(&colmap_text(camera, &format!("{COLMAP_IMAGE} a")));
    assert_shows_at(with(r#""k1": 0.1, "p2": "0.02""#), tangential);
    assert_shows_at(with(r#""distortion_params": [0.1, 0, 0, 0, 0, 0.02]"#), tangential);
    assert_shows_at(with(r#""camera_model": "OPENCV_FISHEYE", "k3": 0.1"#), fisheye);
    assert_shows_at(with(r#""camera_model": "FULL_OPENCV", "k4": 0.1"#), rational);
    assert_shows_at(colmap("OPENCV 64 48 40 20 30 25 0.1 0 0 0.02"), tangential);
    assert_shows_at(colmap("OPENCV_FISHEYE 64 48 40 20 30 25 0 0 0.1 0"), fisheye);
    assert_shows_at(colmap("FULL_OPENCV 64 48 40 20 30 25 0 0 0 0 0 0.1 0 0"), rational);
    assert_shows_at(
        open(&colmap_binary(2, &[40.0, 30.0, 25.0, 0.1])),
        [29.5 + 10.0 * radial, 24.5 - 20.0 * radial],
    );
}

#[test]
fn a_fault_names_its_file_and_frame() {
    let pinhole = "PINHOLE 64 48 40 20 30 25";
    let cases = [
        (
            nerf(NERF_LENS, &NERF_POSE.replace("[1, 0,", "[2, 0,")),
            "transforms.json:3: frame 0 (./train/r_0): `transform_matrix` is not a rotation",
        ),
        (nerf(NERF_LENS, &NERF_POSE.replace("[1, 0,", "[-1, 0,")), "right-handed"),
        (nerf(NERF_LENS, &NERF_POSE.replace("[0, 0, 0, 1]", "[5, 1, 2, 1]")), "transposed"),
        (nerf(NERF_LENS, r#""a": 1"#), "frame 0 (./train/r_0): `transform_matrix` is missing"),
        (nerf(&NERF_LENS.replace("fl_y", "fy"), NERF_POSE), "`fl_y` is missing"),
        (
            nerf(&NERF_LENS.replace("OPENCV", "EQUIRECTANGULAR"), NERF_POSE),
            "`EQUIRECTANGULAR` is unknown",
        ),
        (nerf(&NERF_LENS.replace("64.0", "64.5"), NERF_POSE), "cannot be 64.5x48"),
        (nerf(r#""camera_angle_x": 40"#, NERF_POSE), "radians"),
        (nerf(r#""fl_x": 40, "k4": 0.1"#, NERF_POSE), "ambiguous"),
        (
            nerf(NERF_LENS, &NERF_POSE.replace('5', "NaN")),
            "transforms.json:3: this is not valid JSON in frames[0].transform_matrix[0][3]",
        ),
        (
            colmap_text("FOV 64 48 40 20 30 25 1", ""),
            "cameras.txt:2: camera 3: the camera model `FOV`",
        ),
        (colmap_text("PINHOLE 64 48 40 20 30", ""), "takes 4 parameters, not 3"),
        (
            colmap_text(pinhole, "7 1 1 0 0 0 0 0 3 a.png"),
            "images.txt:1: frame 7 (a.png): QW, QX, QY, QZ is not a rotation",
        ),
        (colmap_text(pinhole, "7 1 0 0 0 0 0 0 4 a.png"), "there is no camera 4"),
        (
            colmap_text(pinhole, "6 1 0 0 0 0 0 0 3 a.png\n\n7 1 0 0 0 0 0 0 3"),
            "images.txt:3: frame 7: the line must be",
        ),
        (colmap_text(pinhole, "# Nothing"), "no frames"),
        (colmap_binary(10, &[1.0; 12]), "cameras.bin: camera 3: the camera model number 10"),
        (
            bop(BOP_LENS, &[]),
            "scene_camera.json:1: frame 12: `cam_R_w2c` is missing, and there is no scene_gt.json",
        ),
        (bop(BOP_POSE, &[]), "frame 12: `cam_K` is missing"),
        (
            bop(BOP_LENS, &[(1, &BOP_POSE.replace("[0, 1,", "[0, 3,"))]),
            "scene_gt.json:1: frame 12: `cam_R_m2c` is not a rotation",
        ),
        (bop(BOP_LENS, &[(1, BOP_POSE), (5, BOP_POSE)]), "objects {1, 5}"),
    ];
    for (files, wanted) in cases {
        let message = open(&files).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_by_name() {
    let mut random = fastrand::Rng::with_seed(22);
    let text = colmap_text(
        "OPENCV 64 48 40 20 30 25 0.1 0 0 0",
        &format!("{COLMAP_IMAGE} a.png\n1 2 3\n"),
    );
    for files in [
        nerf(NERF_LENS, NERF_POSE),
        text,
        colmap_binary(2, &[40.0, 30.0, 25.0, 0.1]),
        bop(BOP_LENS, &[(1, BOP_POSE)]),
    ] {
        for round in 0..150 {
            let mut damaged = files.clone();
            let (name, bytes) = &mut damaged[round % files.len()];
            let (at, is_cut) = (random.usize(..bytes.len()), random.u8(..4) == 0);
            let must_fail = is_cut && !name.ends_with("txt");
            bytes[at] =
                if random.bool() { random.u8(..) } else { b"09e-.[\"\n\xff"[random.usize(..9)] };
            bytes.truncate(if is_cut { at } else { usize::MAX });
            match open(&damaged) {
                Ok(cameras) => assert!(!must_fail && document().views_through(&cameras).is_ok()),
                Err(error) => assert!(error.place().file().is_some(), "{error}"),
            }
        }
    }
}

#[test]
fn a_name_stays_in_its_folder() {
    let names = [
        ("../../etc/a.b.png", "a.b"),
        (r"C:\\b\\..", "__"),
        ("..png", "_"),
        ("x/", "0000"),
        ("12.5", "12.5"),
        (r"a:\u001b.jpg", "a__"),
    ];
    for (path, wanted) in names {
        let files = nerf(NERF_LENS, &format!("{NERF_POSE}, \"file_path\": \"{path}\""));
        assert_eq!(Vec::from_iter(open(&files).unwrap().names()), [wanted]);
    }
}

#[test]
fn written_cameras_give_the_same_passes_again() {
    let mut document = document();
    let plain = document.view().unwrap();
    let wide = Camera::look_at([3.0, 1.0, 2.0], [0.0, 1.0, 3.0], [0.0, 1.0, 1.0])
        .unwrap()
        .with_perspective(Angle::from_degrees(100.0));
    let wide = View::new(wide.unwrap(), [30, 50]).unwrap();
    let views = [
        document
            .framing
            .clone()
            .with_intrinsics([70.0, 50.0], [20.25, 30.0])
            .view(&document.scene, [64, 48])
            .unwrap(),
        document.framing.clone().with_orthographic(true).view(&document.scene, [20, 30]).unwrap(),
        plain.clone().turned([0.0, 1.0, 0.0], Angle::from_degrees(70.0)),
        plain.clone().with_depth_range(0.1..plain.camera().target_distance()).unwrap(),
        wide.clone().with_distortion(Distortion::fisheye([0.1, 0.0, 0.0, -0.01]).unwrap()).unwrap(),
        wide.clone()
            .with_distortion(Distortion::from_opencv(&[0.1, 0.0, 0.01, 0.0, 0.02]).unwrap())
            .unwrap(),
        wide.with_distortion(
            Distortion::from_opencv(&[0.0, 0.0, 0.0, 0.01, 0.0, 0.0, 0.0, 0.02]).unwrap(),
        )
        .unwrap(),
    ];
    // A lens is written once if all share it, and otherwise for each frame.
    for views in views.chunks(1).chain([&views[..], &views[2..4], &views[5..]]) {
        let mut bytes = Vec::new();
        Views::from(views.to_vec())
            .write_transforms(&mut bytes, |it| [("file_path", format!("\"{it}\".png"))])
            .unwrap();
        let read =
            document.views_through(&open(&vec![("transforms.json", bytes)]).unwrap()).unwrap();
        for (index, view) in views.iter().enumerate() {
            let [before, after] = [view, &read.get(index).unwrap()].map(|it| {
                document
                    .renderer
                    .selected_passes(&document.scene, it, &[Pass::Depth, Pass::Mask])
                    .unwrap()
            });
            assert!(!before.is_blank() && before.size == after.size && before.mask == after.mask);
            before
                .depth
                .iter()
                .zip(after.depth)
                .for_each(|(&a, b)| assert_near(a, b.into(), 1e-5, view));
        }
    }
}
