//! What moves an asset, as its file gave it.

pub(crate) mod channel;
pub(crate) mod deform;

use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3, DVec4};

use crate::{Name, Place};
use channel::Channel;
use deform::Deformer;

/// A motion of an asset's nodes and meshes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// What the file calls it. It may be empty.
    pub name: Name,
    /// The time of its last key, in seconds.
    pub duration: f64,
    pub(crate) channels: Vec<Channel>,
}

/// All that posing needs. It has every node of the file, in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rig {
    pub place: Place,
    pub joints: Vec<Joint>,
    /// The joints, with parents before their children.
    pub order: Vec<usize>,
    pub deformers: Vec<Deformer>,
}

/// A node of the file, as it stands at rest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Joint {
    pub parent: Option<usize>,
    /// Its index in the asset, if it is in the scene.
    pub node: Option<usize>,
    /// A transform that is given whole, in place of the next three.
    pub matrix: Option<DMat4>,
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    pub morph_weights: Arc<[f64]>,
}

impl Joint {
    pub fn transform(&self) -> DMat4 {
        let rotation = unit_rotation(self.rotation.into());
        let composed =
            DMat4::from_scale_rotation_translation(self.scale, rotation, self.translation);
        self.matrix.unwrap_or(composed)
    }
}

/// Files round their quaternions, and splines leave the unit sphere. Zero stands for no rotation.
pub(crate) fn unit_rotation(quaternion: DVec4) -> DQuat {
    DQuat::from_vec4(quaternion.normalize_or(DVec4::W))
}
