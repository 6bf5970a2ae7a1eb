//! Reshaping a mesh by morph targets, and then by a skin.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat4, DVec3};

use crate::motion::Motion;

/// The attributes that a pose changes. Each is empty, or has a value for each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
}

/// How a run of a mesh's vertices can move.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Movement {
    pub vertices: Range<usize>,
    /// What each morph target adds at a weight of 1.
    pub targets: Vec<Shape>,
    pub influences: Vec<Influences>,
}

/// Four of a skin's bones for each vertex, and their weights.
pub(crate) type Influences = (Vec<[u32; 4]>, Vec<[f32; 4]>);

/// A joint, and the transform from the mesh's coordinates to the joint's when they were bound.
pub(crate) type Bone = (usize, DMat4);

/// A mesh that belongs to one node, whose pose shapes it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Deformer {
    pub mesh: usize,
    pub joint: usize,
    /// The node that places it, if it has a skin. That has no parent, since only bones move a skin.
    pub skin_node: Option<usize>,
    pub rest: Shape,
    pub movements: Vec<Movement>,
    /// Empty if it has no skin.
    pub bones: Arc<[Bone]>,
}

/// A skin in a pose.
pub(crate) struct PosedSkin {
    /// From the posed mesh to the world. It lies at the first bone, so that `f32` keeps the mesh's
    /// detail, and mirrors if that bone does, so that faces keep their fronts.
    pub frame: DMat4,
    /// From the mesh at rest to the posed one, for each bone.
    bones: Vec<DMat4>,
}

impl PosedSkin {
    /// `worlds` has the transform of each joint.
    pub fn new(bones: &[Bone], worlds: &[DMat4]) -> Self {
        let in_world = bones.iter().map(|&(joint, binding)| worlds[joint] * binding);
        let first = in_world.clone().next().unwrap_or(DMat4::IDENTITY);
        let mirror = DMat4::from_scale(DVec3::new(Motion::new(first).sign, 1.0, 1.0));
        let shift = first.w_axis.truncate();
        let from_world = mirror * DMat4::from_translation(-shift);
        Self {
            frame: DMat4::from_translation(shift) * mirror,
            bones: in_world.map(|it| from_world * it).collect(),
        }
    }
}

impl Deformer {
    /// `world` is the transform of the mesh's own joint.
    pub fn apply(&self, morph_weights: &[f64], skin: Option<&PosedSkin>, world: DMat4) -> Shape {
        let mut shape = self.rest.clone();
        for movement in &self.movements {
            let first = movement.vertices.start;
            let targets = movement.targets.iter().zip(morph_weights);
            for (target, &weight) in targets.filter(|(_, weight)| **weight != 0.0) {
                add(&mut shape.positions, first, &target.positions, weight as f32);
                add(&mut shape.normals, first, &target.normals, weight as f32);
                add(&mut shape.tangents, first, &target.tangents, weight as f32);
            }
            if let Some(skin) = skin {
                movement.skin(&mut shape, &skin.bones, skin.frame.inverse() * world);
            }
        }
        shape
    }
}

impl Movement {
    /// A vertex that no bone pulls goes with its node, by `unbound`.
    fn skin(&self, shape: &mut Shape, bones: &[DMat4], unbound: DMat4) {
        for (index, vertex) in self.vertices.clone().enumerate() {
            let sets = self.influences.iter();
            let influences = sets.flat_map(|set| set.0[index].into_iter().zip(set.1[index]));
            let (mut sum, mut total) = (DMat4::ZERO, 0.0);
            for (bone, weight) in influences.filter(|&(_, weight)| weight > 0.0) {
                sum += bones[bone as usize] * f64::from(weight);
                total += f64::from(weight);
            }
            // Weights should add up to 1, but quantized and careless ones do not.
            let motion = Motion::new(if total > 0.0 { sum / total } else { unbound });

            shape.positions[vertex] = motion.position(shape.positions[vertex]);
            shape.normals.get_mut(vertex).into_iter().for_each(|it| *it = motion.normal(*it));
            shape.tangents.get_mut(vertex).into_iter().for_each(|it| *it = motion.tangent(*it));
        }
    }
}

fn add<const N: usize>(values: &mut [[f32; N]], first: usize, offsets: &[[f32; N]], weight: f32) {
    for (value, offset) in values.iter_mut().skip(first).zip(offsets) {
        value.iter_mut().zip(offset).for_each(|(value, offset)| *value += weight * offset);
    }
}
