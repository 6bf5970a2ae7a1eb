//! Reading animations and skins.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, Mat4};

use super::data::Data;
use super::json::{self, Root, Whole, item};
use crate::Animation;
use crate::error::{Locate, quoted};
use crate::rig::channel::{Channel, Interpolation, Property};
use crate::rig::deform::Bone;
use crate::vertices::are_finite;

pub(super) fn skins(root: &Root, data: &mut Data) -> Result<Vec<Arc<[Bone]>>, String> {
    let mut bones = |skin: &json::Skin| {
        let matrices =
            skin.inverse_bind_matrices.map(|it| data.read::<f32, 16>(it, None)).transpose()?;
        let bone = |(index, &joint): (usize, &Whole)| {
            item(&root.nodes, "nodes", joint)?;
            let matrix = matrices.as_ref().map(|it| item(it, "inverseBindMatrices", Whole(index)));
            let matrix = matrix.transpose()?.map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            Ok::<Bone, String>((joint.0, DAffine3::from_mat4(matrix.as_dmat4()).into()))
        };
        skin.joints.iter().enumerate().map(bone).collect::<Result<_, _>>()
    };
    root.skins
        .iter()
        .enumerate()
        .map(|(index, it)| bones(it).at(format_args!("skins[{index}]")))
        .collect()
}

pub(super) fn animations(root: &Root, data: &mut Data) -> Result<Vec<Animation>, String> {
    let (mut reader, mut animations) = (Channels { root, data, read: HashMap::new() }, Vec::new());
    for (number, animation) in root.animations.iter().enumerate() {
        let mut channels = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            let channel = reader.channel(animation, channel);
            channels.extend(channel.at(format_args!("animations[{number}].channels[{index}]"))?);
        }
        let end = channels.iter().filter_map(|it| it.times.last()).fold(0.0, |a, &b| b.max(a));
        let name = animation.name.as_deref().unwrap_or_default().into();
        animations.push(Animation { name, duration: end.into(), channels });
    }
    Ok(animations)
}

struct Channels<'a> {
    root: &'a Root,
    data: &'a mut Data,
    /// The numbers of each accessor, since many channels share their times.
    read: HashMap<usize, Arc<[f32]>>,
}

impl Channels<'_> {
    /// `None` for one that an extension aims, or that has nothing to move.
    fn channel(
        &mut self,
        animation: &json::Animation,
        channel: &json::Channel,
    ) -> Result<Option<Channel>, String> {
        let Some(node) = channel.target.node else { return Ok(None) };
        let mesh =
            item(&self.root.nodes, "nodes", node)?.mesh.and_then(|it| self.root.meshes.get(it.0));
        let (property, width) =
            match (&*channel.target.path, mesh.map_or(0, json::Mesh::target_count)) {
                ("translation", _) => (Property::Translation, 3),
                ("rotation", _) => (Property::Rotation, 4),
                ("scale", _) => (Property::Scale, 3),
                ("weights", targets @ 1..) => (Property::MorphWeights, targets),
                _ => return Ok(None),
            };
        let keys = item(&animation.samplers, "samplers", channel.sampler)?;
        let (interpolation, rows) = match keys.interpolation.as_deref() {
            None | Some("LINEAR") => (Interpolation::Linear, 1),
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
            Some(other) => {
                return Err(format!("{} is not an `interpolation` of glTF", quoted(other)));
            }
        };
        let (times, values) =
            (self.numbers(keys.input).at("input")?, self.numbers(keys.output).at("output")?);
        if values.len() != times.len().saturating_mul(rows * width) {
            return Err(format!(
                "its {} times do not go with its {} numbers",
                times.len(),
                values.len()
            ));
        }
        Ok((!times.is_empty()).then_some(Channel {
            joint: node.0,
            property,
            interpolation,
            times,
            values,
        }))
    }

    fn numbers(&mut self, accessor: Whole) -> Result<Arc<[f32]>, String> {
        if let Some(numbers) = self.read.get(&accessor.0) {
            return Ok(numbers.clone());
        }
        let numbers = match self.data.layout(accessor)?.width {
            1 => self.data.read::<f32, 1>(accessor, None)?.into_flattened(),
            3 => self.data.read::<f32, 3>(accessor, None)?.into_flattened(),
            _ => self.data.read::<f32, 4>(accessor, None)?.into_flattened(),
        };
        if !are_finite(&numbers) {
            return Err("a number is not finite".into());
        }
        Ok(self.read.entry(accessor.0).or_insert(numbers.into()).clone())
    }
}
