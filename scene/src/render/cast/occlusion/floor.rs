//! The unseen floor that a scene stands on.

use graver_geometry::Aabb;
use graver_raster::{Float, Float3};
use nalgebra::Vector3;

use crate::render::cast::shadows::CLEARANCE;
use crate::render::frame::Frame;

/// A plane in view space.
#[derive(Clone, Copy)]
pub(in crate::render) struct Floor {
    pub(super) up: Vector3<f32>,
    /// How far the eye is above it.
    eye_height: f32,
}

impl Floor {
    /// The level plane just under the scene's lowest point. `None` if the eye is under it.
    pub fn under(frame: &Frame<'_>) -> Option<Self> {
        let up = frame.up.vector();
        let bottom = |it: &Aabb<f64>| up.dot(&it.min().coords).min(up.dot(&it.max().coords));
        let boxes =
            frame.prepared.boxes.iter().zip(&frame.scene.objects).filter(|it| !it.1.is_guide);
        let mut objects: Vec<_> =
            boxes.filter_map(|(it, object)| Some((bottom(it.as_ref()?), object))).collect();
        objects.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A turned object's box reaches lower than the object does.
        let mut lowest = f64::INFINITY;
        for (bottom, object) in objects {
            if bottom >= lowest {
                break;
            }
            let points = object.shape.tessellation(0.0).into_points(&object.world_from_local);
            lowest = points.fold(lowest, |lowest, point| lowest.min(up.dot(&point.coords)));
        }
        let eye_height =
            ((up.dot(&frame.world_from_view.column(3).xyz()) - lowest) / frame.unit) as f32;
        let up = frame.view_from_world.transform_vector(&up).normalize().cast::<f32>();
        let is_above = if frame.camera.is_parallel { up.z > 0.0 } else { eye_height > 0.0 };
        (is_above && eye_height.is_finite())
            .then_some(Self { up, eye_height: eye_height + 4.0 * CLEARANCE })
    }

    /// How far each ray runs before it meets the floor, or infinity if it does not head down.
    #[inline(always)]
    pub(super) fn distance_along(&self, origin: Float3, direction: Float3) -> Float {
        let up = Float3::splat(self.up.into());
        let descent = -direction.dot(up);
        descent.gt(0.0).pick((origin.dot(up) + self.eye_height) / descent, f32::INFINITY)
    }
}
