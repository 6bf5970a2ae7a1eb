//! The clip plane, which lies across an axis of the scene.

use graver_scene::geometry::{Aabb, Plane};
use graver_scene::nalgebra::Vector3;
use graver_scene::{Error, View};

use crate::report::rounded;

/// How many presses take it through the scene.
const STEPS_ACROSS: f64 = 50.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    axis: usize,
    /// The sign of the side that is cut away.
    side: f64,
    coordinate: f64,
    ends: [f64; 2],
}

impl Section {
    /// Through the focal point, across the axis that is nearest to the line of sight.
    pub fn facing(view: &View, bounds: Aabb<f64>) -> Self {
        let to_eye = view.turn().inverse_transform_vector(&-view.camera().forward());
        let (axis, target) =
            (to_eye.iamax(), view.turn().inverse_transform_point(&view.camera().target()));
        let ends = [bounds.min()[axis], bounds.max()[axis]];
        let is_inside = ends[0] < target[axis] && target[axis] < ends[1];
        let coordinate = if is_inside { target[axis] } else { bounds.center()[axis] };
        Self { axis, side: to_eye[axis].signum(), coordinate, ends }
    }

    /// It stops a step short of the far end, so that something always shows.
    pub fn slide(&mut self, steps_deeper: f64) {
        let [low, high] = self.ends;
        let step = (high - low) / STEPS_ACROSS;
        let moved = self.coordinate - self.side * steps_deeper * step;
        self.coordinate = moved.clamp(low + self.side * step, high + self.side * step);
    }

    pub fn plane(&self) -> Result<Plane<f64>, Error> {
        Ok(Plane::new(
            Vector3::ith(self.axis, self.coordinate),
            Vector3::ith(self.axis, self.side),
        )?)
    }

    pub fn caption(&self) -> String {
        let (name, size) = (["x", "y", "z"][self.axis], self.ends[1] - self.ends[0]);
        format!("Cut at {name} = {}; < and > move it", rounded(self.coordinate, 1e-3 * size))
    }
}
