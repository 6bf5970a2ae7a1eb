//! Reshaping a mesh by morph targets, and then by a skin.

use std::sync::Arc;

use glam::DMat4;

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
    pub first_vertex: usize,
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
    pub rest: Shape,
    pub movements: Vec<Movement>,
    /// Empty if it has no skin.
    pub bones: Arc<[Bone]>,
}

impl Deformer {
    /// `worlds` has the transform of each joint.
    pub fn apply(&self, morph_weights: &[f64], worlds: &[DMat4]) -> Shape {
        let mut shape = self.rest.clone();
        // A skin ignores its node's transform. It is undone here, since an instance applies it.
        let node_from_world = worlds[self.joint].try_inverse().unwrap_or(DMat4::IDENTITY);
        let bone = |&(joint, binding): &Bone| node_from_world * worlds[joint] * binding;
        let bones: Vec<_> = self.bones.iter().map(bone).collect();
        for movement in &self.movements {
            let first = movement.first_vertex;
            let targets = movement.targets.iter().zip(morph_weights);
            for (target, &weight) in targets.filter(|(_, weight)| **weight != 0.0) {
                add(&mut shape.positions, first, &target.positions, weight as f32);
                add(&mut shape.normals, first, &target.normals, weight as f32);
                add(&mut shape.tangents, first, &target.tangents, weight as f32);
            }
            movement.skin(&mut shape, &bones);
        }
        shape
    }
}

impl Movement {
    fn skin(&self, shape: &mut Shape, bones: &[DMat4]) {
        for index in 0..self.influences.first().map_or(0, |set| set.0.len()) {
            let sets = self.influences.iter();
            let influences = sets.flat_map(|set| set.0[index].into_iter().zip(set.1[index]));
            let (mut sum, mut total) = (DMat4::ZERO, 0.0);
            for (bone, weight) in influences.filter(|&(_, weight)| weight > 0.0) {
                sum += bones[bone as usize] * f64::from(weight);
                total += f64::from(weight);
            }
            // Weights should add up to 1, but quantized and careless ones do not.
            let motion = Motion::new(if total > 0.0 { sum / total } else { DMat4::IDENTITY });
            let vertex = self.first_vertex + index;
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
