//! Writing cameras in nerfstudio's layout.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::{Error, View, Views};

type Keys = Vec<(&'static str, Value)>;

impl Views {
    /// Writes the cameras as a nerfstudio `transforms.json`, which [`CameraFile`](crate::CameraFile) reads back.
    ///
    /// `paths` gives each frame's own keys, such as `file_path`. Poses take the camera, which looks
    /// down −z with y up, to the scene's coordinates, however a turntable has turned it. Pixel
    /// centres are at +0.5. A lens that all the views share is written once.
    pub fn write_transforms<P: IntoIterator<Item = (&'static str, String)>>(
        &self,
        mut writer: impl Write,
        mut paths: impl FnMut(usize) -> P,
    ) -> io::Result<()> {
        let shared = self.shared_keys().map_err(Error::into_io)?;
        writeln!(writer, "{{")?;
        for (key, value) in &shared {
            writeln!(writer, "  \"{key}\": {value},")?;
        }
        write!(writer, "  \"frames\": [")?;
        for index in 0..self.len() {
            let view = self.get(index).map_err(Error::into_io)?;
            let paths = paths(index).into_iter().map(|(key, path)| (key, path.into()));
            let keys =
                paths.chain(lens_keys(&view).split_off(shared.len())).chain(pose_keys(&view));
            let members: Vec<_> =
                keys.map(|(key, value)| format!("{}: {value}", Value::from(key))).collect();
            write!(
                writer,
                "{}\n    {{{}}}",
                if index == 0 { "" } else { "," },
                members.join(", ")
            )?;
        }
        writeln!(writer, "\n  ]\n}}")
    }

    /// All of the lens's keys, or the model alone, or none. Nerfstudio ignores a frame's own
    /// distortion if any coefficient is shared.
    fn shared_keys(&self) -> Result<Keys, Error> {
        let mut lenses = (0..self.len()).map(|index| self.get(index).map(|view| lens_keys(&view)));
        let mut shared = lenses.next().transpose()?.unwrap_or_default();
        for lens in lenses {
            let lens = lens?;
            if lens != shared {
                shared.truncate(usize::from(lens.first() == shared.first()));
            }
        }
        Ok(shared)
    }
}

fn lens_keys(view: &View) -> Keys {
    let (camera, [width, height]) = (view.camera(), view.size());
    let coefficients = view.distortion().map_or(&[][..], |it| it.coefficients());
    let (model, names): (_, &[_]) = match view.distortion() {
        _ if camera.is_orthographic() => ("ORTHOPHOTO", &[]),
        Some(it) if it.is_fisheye() => ("OPENCV_FISHEYE", &["k1", "k2", "k3", "k4"]),
        _ if coefficients.len() > 5 => {
            ("FULL_OPENCV", &["k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"])
        }
        _ => ("OPENCV", &["k1", "k2", "p1", "p2", "k3"]),
    };
    // The corners of the picture: one unit ahead, or anywhere without perspective.
    let corners = camera.projection(graver_projection::Convention::WGPU).corners();
    let depth = if camera.is_orthographic() { 1.0 } else { camera.near() };
    let (low, high) = (corners[0].xy() / depth, corners[3].xy() / depth);
    let (fl_x, fl_y) = (f64::from(width) / (high.x - low.x), f64::from(height) / (high.y - low.y));

    let mut keys = vec![("camera_model", model.into())];
    let numbers = [("fl_x", fl_x), ("fl_y", fl_y), ("cx", -low.x * fl_x), ("cy", high.y * fl_y)];
    keys.extend(numbers.map(|(key, value)| (key, without_rounding_error(value).into())));
    keys.extend([("w", width.into()), ("h", height.into())]);
    keys.extend(names.iter().zip(coefficients).map(|(&key, &value)| (key, value.into())));
    keys
}

fn pose_keys(view: &View) -> Keys {
    let world_from_camera = view.turn.inverse().to_homogeneous() * view.rig_from_camera();
    // Adding 0 turns −0 into 0.
    let rows: [[f64; 4]; 4] = world_from_camera.transpose().add_scalar(0.0).into();
    let range = view.depth_range.as_ref().map(|it| ("depth_range", json!([it.start, it.end])));
    range.into_iter().chain([("transform_matrix", json!(rows))]).collect()
}

/// Keeps 14 digits, so that a focal length of 600 is not written as 599.9999999999999.
fn without_rounding_error(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}
