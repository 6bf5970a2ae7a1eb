//! Posing an asset: animated nodes, morph targets and skins.

use glam::DMat4;

use crate::vertices::are_finite;
use crate::{Asset, Error};

impl Asset {
    /// Moves the nodes, and reshapes the skinned and morphed meshes, to where an animation has
    /// them at a time. Before its first key and after its last, it stands still.
    ///
    /// Each pose starts from the rest pose, which `None` gives, and in which an asset is read.
    ///
    /// ```no_run
    /// let mut asset = graver_formats::Asset::open("fox.glb")?;
    /// let run = asset.animations.iter().position(|animation| animation.name == "Run");
    /// asset.pose(run, 0.25)?;
    /// # Ok::<(), graver_formats::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such animation, or the pose has numbers that are not finite.
    pub fn pose(&mut self, animation: Option<usize>, seconds: f64) -> Result<(), Error> {
        let Self { rig, animations, nodes, meshes, .. } = self;
        let fault = |cause: &str| Error::malformed(rig.place.clone(), cause);
        let mut joints = rig.joints.clone();
        if let Some(index) = animation {
            let missing = || fault(&format!("there is no animation {index}"));
            for channel in &animations.get(index).ok_or_else(missing)?.channels {
                if let Some(joint) = joints.get_mut(channel.joint) {
                    joint.set(channel.property, channel.sample(seconds));
                }
            }
        }
        let mut worlds = vec![DMat4::IDENTITY; joints.len()];
        for &index in &rig.order {
            let (joint, transform) = (&joints[index], joints[index].transform());
            worlds[index] = joint.parent.map_or(transform, |parent| worlds[parent] * transform);
            if !worlds[index].is_finite() {
                return Err(fault(&format!("nodes[{index}]: its transform is not finite")));
            }
            if let Some(node) = joint.node.and_then(|node| nodes.get_mut(node)) {
                node.transform = transform.to_cols_array_2d();
            }
        }
        for deformer in &rig.deformers {
            let Some(mesh) = meshes.get_mut(deformer.mesh) else { continue };
            let index = deformer.joint;
            let posed = deformer.apply(&joints[index].morph_weights, &worlds);
            if !are_finite(posed.positions.as_flattened()) {
                return Err(fault(&format!("nodes[{index}]: its mesh's pose is not finite")));
            }
            (mesh.positions, mesh.normals) = (posed.positions, posed.normals);
            mesh.tangents = posed.tangents;
        }
        Ok(())
    }
}
