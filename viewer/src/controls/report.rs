//! A point of the model and the camera, as the command's flags.

use graver_scene::nalgebra::{Point3, Vector3};
use graver_scene::projection::{Angle, Camera, Viewport};
use graver_scene::{Document, Error, Framing, Pick, Scene, View};

/// What a click found.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// The point, the normal and the part, in words.
    pub description: String,
    /// The same place as `--at` and `--from`.
    pub flags: String,
    pub at: Point3<f64>,
    pub from: Vector3<f64>,
    /// Whether artwork reaches it: that lands on the first surface along the normal, from outside.
    pub is_exposed: bool,
}

impl Spot {
    pub(crate) fn new(
        pick: &Pick,
        document: &Document,
        is_scene_file: bool,
    ) -> Result<Self, Error> {
        let is_exposed = is_exposed(pick, document, is_scene_file)?;
        let step = 1e-5 * document.scene.bounds().map_or(1.0, |it| it.size().amax());
        let name = document.part_names.get(pick.part as usize - 1).filter(|it| **it != "");
        let object =
            if is_scene_file { format!("object {}, ", pick.object + 1) } else { String::new() };
        let description = format!(
            "point {}; normal {}; {object}part {}{}{}",
            list(pick.point.coords, step),
            list(pick.normal, 1e-4),
            pick.part,
            name.map(|name| format!(" ({name})")).unwrap_or_default(),
            if is_exposed { "" } else { "; a surface in front of it would take any artwork" },
        );
        // Artwork is placed in an object's own coordinates. A lone model's nodes are merged for it.
        let own_from_world = document.scene.objects()[pick.object].transform().try_inverse();
        let (at, from, step) = match own_from_world.filter(|_| is_scene_file) {
            Some(matrix) => {
                let from = matrix.transform_vector(&pick.normal);
                (matrix.transform_point(&pick.point), from.normalize(), step * from.norm())
            }
            None => (pick.point, pick.normal, step),
        };
        let flags = format!("--at {} --from {}", list(at.coords, step), list(from, 1e-4));
        Ok(Self { description, flags, at, from, is_exposed })
    }
}

/// Looks at the point from outside, as a projector would.
fn is_exposed(pick: &Pick, document: &Document, is_scene_file: bool) -> Result<bool, Error> {
    let mut scene = document.scene.clone().with_back_faces(true);
    if is_scene_file {
        scene = Scene::default().with_back_faces(true);
        scene.add(document.scene.objects()[pick.object].clone());
    }
    let Some(size) = scene.bounds().map(|it| it.size().norm()) else { return Ok(true) };
    let up = Vector3::ith(pick.normal.iamin(), 1.0);
    let camera = Camera::look_at(pick.point + pick.normal * (2.0 * size), pick.point, up)?;
    let first = scene.pick(&View::new(camera.with_orthographic(size)?, [1, 1])?, [0.5; 2])?;
    Ok(first.is_none_or(|first| (first.point - pick.point).dot(&pick.normal) < 1e-3 * size))
}

/// The flags with which `graver render` sees the document as `view` does.
pub(crate) fn camera_flags(view: &View, document: &Document) -> Result<String, Error> {
    // This has the distance at which the angle of view spans an orthographic picture.
    let (camera, turn) = (view.camera().to_perspective(), view.turn().inverse());
    let (eye, target, up) = (turn * camera.eye(), turn * camera.target(), turn * camera.up());
    let ([width, height], step) = (view.size(), 1e-6 * camera.target_distance());
    let mut flags = format!(
        "--resolution {width}x{height} --camera-position {} --camera-focal-point {} --camera-view-up {}",
        list(eye.coords, step),
        list(target.coords, step),
        list(up, 1e-6),
    );
    let mut framing =
        document.framing.clone().with_position(eye).with_focal_point(target).with_view_up(up);
    let camera_of =
        |framing: &Framing| framing.view(&document.scene, view.size()).map(|view| *view.camera());
    // A scene file's own turn and zoom would apply on top.
    if (camera_of(&framing)?.forward() - turn * camera.forward()).norm() > 1e-6 {
        flags += " --camera-azimuth-angle 0 --camera-elevation-angle 0";
    }
    if let Some(numbers) = unusual_lens(view)? {
        return Ok(flags + " --intrinsics " + &numbers.map(|it| rounded(it, 1e-4)).join(","));
    }
    let degrees = camera.view_angle().degrees();
    flags += &format!(" --camera-view-angle {}", rounded(degrees, 1e-5));
    framing = framing.with_view_angle(Angle::from_degrees(degrees));
    if view.camera().is_orthographic() {
        flags += " --camera-orthographic";
        framing = framing.with_orthographic(true);
    }
    let zoom_needed =
        |framing| Ok::<_, Error>(camera_of(&framing)?.view_height() / view.camera().view_height());
    if (zoom_needed(framing.clone())? - 1.0).abs() > 1e-6 {
        let zoom = zoom_needed(framing.with_zoom(1.0))?;
        flags += &format!(" --camera-zoom-factor {}", rounded(zoom, 1e-6 * zoom));
    }
    Ok(flags)
}

/// OpenCV's fx, fy, cx and cy, if the lens is off centre or its pixels are not square.
fn unusual_lens(view: &View) -> Result<Option<[f64; 4]>, Error> {
    let [width, height] = view.size();
    Ok(view.camera().intrinsics(Viewport::new(width, height)?).and_then(|lens| {
        let ([fx, fy], [cx, cy]) = (lens.focal_lengths(), lens.principal_point());
        let [middle_x, middle_y] = [width, height].map(|side| (f64::from(side) - 1.0) / 2.0);
        let is_unusual = [fx - fy, cx - middle_x, cy - middle_y].iter().any(|it| it.abs() > 1e-3);
        is_unusual.then_some([fx, fy, cx, cy])
    }))
}

fn list(vector: Vector3<f64>, step: f64) -> String {
    <[f64; 3]>::from(vector).map(|value| rounded(value, step)).join(",")
}

/// With no more decimals than it takes to tell numbers `step` apart.
pub(crate) fn rounded(value: f64, step: f64) -> String {
    let scale = 10_f64.powf((-step.log10()).ceil().clamp(0.0, 40.0));
    // Adding zero drops the sign of a negative one.
    ((value * scale).round() / scale + 0.0).to_string()
}
