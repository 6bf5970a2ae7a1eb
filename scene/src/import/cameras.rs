//! The cameras of a model's own file.

use graver_formats::{Asset, Camera, Name};
use nalgebra::Matrix4;

/// A camera, and where the first node that has it stands.
#[derive(Clone)]
pub(crate) struct PlacedCamera {
    pub camera: Camera,
    pub place: Option<(Name, Matrix4<f64>)>,
}

impl PlacedCamera {
    pub fn all(asset: &Asset) -> Vec<Self> {
        let unplaced = |camera: &Camera| Self { camera: camera.clone(), place: None };
        let mut cameras: Vec<_> = asset.cameras.iter().map(unplaced).collect();
        if !cameras.is_empty() {
            for (node, world) in asset.nodes.iter().zip(asset.world_transforms()) {
                let Some(camera) = node.camera.and_then(|it| cameras.get_mut(it)) else { continue };
                camera.place.get_or_insert((node.name.clone(), world.into()));
            }
        }
        cameras
    }

    /// Its own name, or else its node's.
    pub fn name(&self) -> &Name {
        let own = &self.camera.name;
        self.place.as_ref().filter(|_| *own == "").map_or(own, |place| &place.0)
    }
}
