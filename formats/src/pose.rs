//! Posing an asset: animated nodes, morph targets and skins.

use std::collections::HashMap;

use glam::{DMat4, DQuat, DVec3};

use crate::rig::channel::Property;
use crate::rig::deform::PosedSkin;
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
        let (mut joints, mut morphs) = (rig.joints.clone(), HashMap::new());
        if let Some(index) = animation {
            let missing = || fault(&format!("there is no animation {index}"));
            for channel in &animations.get(index).ok_or_else(missing)?.channels {
                let Some(joint) = joints.get_mut(channel.joint) else { continue };
                let values = || channel.sample(seconds);
                match channel.property {
                    Property::Translation => joint.translation = DVec3::from_slice(&values()),
                    Property::Rotation => joint.rotation = DQuat::from_slice(&values()),
                    Property::Scale => joint.scale = DVec3::from_slice(&values()),
                    // Weights can be many, so they are found for one mesh at a time.
                    Property::MorphWeights => _ = morphs.insert(channel.joint, channel),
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
        let mut skins = HashMap::new();
        for deformer in &rig.deformers {
            let Some(mesh) = meshes.get_mut(deformer.mesh) else { continue };
            let index = deformer.joint;
            let skin = deformer.skin_node.map(|node| {
                let bones = &deformer.bones;
                let skin =
                    skins.entry(bones.as_ptr()).or_insert_with(|| PosedSkin::new(bones, &worlds));
                nodes
                    .get_mut(node)
                    .into_iter()
                    .for_each(|it| it.transform = skin.frame.to_cols_array_2d());
                &*skin
            });
            let weights = morphs.get(&index).map(|channel| channel.sample(seconds));
            let posed = deformer.apply(
                weights.as_deref().unwrap_or(&joints[index].morph_weights),
                skin,
                worlds[index],
            );
            if !are_finite(posed.positions.as_flattened())
                || skin.is_some_and(|it| !it.frame.is_finite())
            {
                return Err(fault(&format!("nodes[{index}]: its mesh's pose is not finite")));
            }
            (mesh.positions, mesh.normals) = (posed.positions, posed.normals);
            mesh.tangents = posed.tangents;
        }
        Ok(())
    }
}
