//! The nodes of a scene, and the meshes that those need.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3, DVec4, Vec3, Vec4};

use super::data::Data;
use super::json::{self, Attributes, Root, Whole, get, item};
use crate::error::Locate;
use crate::limits::{check_depth, check_nodes};
use crate::rig::{Joint, unit_rotation};
use crate::{Asset, Node};

/// A mesh to be made for the asset.
pub(super) struct Use {
    pub mesh: usize,
    /// The node whose skin or morph weights shape it. It is then that node's alone.
    pub owner: Option<usize>,
    /// The asset's node that places it, if it has a skin.
    pub skin_node: Option<usize>,
}

/// Fills the asset's nodes and the joints of its rig. The nodes get their transforms from a pose.
pub(super) fn read(
    root: &Root,
    data: &mut Data,
    scene: Option<usize>,
    asset: &mut Asset,
) -> Result<Vec<Use>, String> {
    if root.nodes.is_empty() && root.scenes.iter().all(|it| it.nodes.is_empty()) && scene.is_none()
    {
        return Ok((0..root.meshes.len())
            .map(|mesh| Use { mesh, owner: None, skin_node: None })
            .collect());
    }
    check_nodes(root.nodes.len())?;
    let weights: Vec<_> = root.meshes.iter().map(|mesh| mesh.weights[..].into()).collect();
    let mut joints: Vec<_> = root.nodes.iter().map(|node| joint(node, &weights)).collect();
    let order = link(root, &mut joints)?;
    let mut is_listed = vec![root.scenes.is_empty(); joints.len()];
    if let Some(scene) =
        scene.map(Whole).or((!root.scenes.is_empty()).then_some(root.scene.unwrap_or_default()))
    {
        for &node in &item(&root.scenes, "scenes", scene)?.nodes {
            item(&root.nodes, "nodes", node).at(format_args!("scenes[{}]", scene.0))?;
            is_listed[node.0] = true;
        }
    }
    let mut builder = Builder { root, data, asset, uses: Vec::new(), shared: HashMap::new() };
    for &index in &order {
        let parent = joints[index].parent.and_then(|parent| joints[parent].node);
        if parent.is_some() || is_listed[index] {
            joints[index].parent = parent.and(joints[index].parent);
            joints[index].node =
                Some(builder.add(index, parent).at(format_args!("nodes[{index}]"))?);
        }
    }
    let uses = builder.uses;
    (asset.rig.joints, asset.rig.order) = (joints, order);
    Ok(uses)
}

/// `weights` are the morph weights of each mesh.
fn joint(node: &json::Node, weights: &[Arc<[f64]>]) -> Joint {
    let mesh_weights = || weights.get(node.mesh?.0).cloned();
    // Exporters leave the last row a little off, and some write a unit matrix beside the other three.
    let affine = |numbers: &[f64; 16]| {
        DMat4::from(glam::DAffine3::from_mat4(DMat4::from_cols_array(numbers)))
    };
    Joint {
        parent: None,
        node: None,
        matrix: node.matrix.as_deref().map(affine).filter(|it| *it != DMat4::IDENTITY),
        translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
        rotation: node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        morph_weights: node
            .weights
            .as_deref()
            .map(Arc::from)
            .or_else(mesh_weights)
            .unwrap_or_default(),
    }
}

/// Gives each joint its parent, and returns them all, depth first.
fn link(root: &Root, joints: &mut [Joint]) -> Result<Vec<usize>, String> {
    for (index, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            item(joints, "nodes", child).at(format_args!("nodes[{index}].children"))?;
            if let Some(other) = joints[child.0].parent.replace(index) {
                return Err(format!(
                    "nodes[{}]: it is a child of nodes[{other}] and of nodes[{index}], \
                     where a tree has no cycle and no second parent",
                    child.0
                ));
            }
        }
    }
    let tops = (0..joints.len()).rev().filter(|&index| joints[index].parent.is_none());
    let (mut waiting, mut order) = (tops.map(|index| (index, 1)).collect::<Vec<_>>(), Vec::new());
    let mut is_reached = vec![false; joints.len()];
    while let Some((index, depth)) = waiting.pop() {
        check_depth(depth).at(format_args!("nodes[{index}]"))?;
        is_reached[index] = true;
        order.push(index);
        waiting.extend(root.nodes[index].children.iter().rev().map(|child| (child.0, depth + 1)));
    }
    match is_reached.iter().position(|&it| !it) {
        Some(index) => Err(format!("nodes[{index}]: its parents form a cycle")),
        None => Ok(order),
    }
}

struct Builder<'a> {
    root: &'a Root,
    data: &'a mut Data,
    asset: &'a mut Asset,
    uses: Vec<Use>,
    /// The asset's mesh for each of the file's that no node shapes.
    shared: HashMap<usize, usize>,
}

impl Builder<'_> {
    /// Adds a node, with a child for each of its GPU instances, and returns its index.
    fn add(&mut self, index: usize, parent: Option<usize>) -> Result<usize, String> {
        let (source, own) = (&self.root.nodes[index], self.asset.nodes.len());
        let mesh = source.mesh.map(|mesh| self.mesh(mesh, index)).transpose()?;
        let camera = source.camera.map(|it| item(&self.asset.cameras, "cameras", it).map(|_| it.0));
        let light = get::<Whole>(&source.extensions, "/KHR_lights_punctual/light")?;
        let light = light.map(|it| item(&self.asset.lights, "lights", it).map(|_| it.0));
        let (camera, light) = (camera.transpose()?, light.transpose()?);
        let name = source.name.as_deref().unwrap_or_default().into();
        self.asset.nodes.push(Node { name, parent, camera, light, ..Node::default() });
        let Some(mesh) = mesh else { return check_nodes(own + 1).map(|()| own) };

        // A skin ignores its node's transform, which children, cameras and lights still need.
        if source.skin.is_some() && (!source.children.is_empty() || camera.or(light).is_some()) {
            self.asset.nodes.push(Node::default());
        }
        let holder = self.asset.nodes.len() - 1;
        if source.skin.is_some() {
            (self.asset.nodes[holder].parent, self.uses[mesh].skin_node) = (None, Some(holder));
        }
        const INSTANCING: &str = "/EXT_mesh_gpu_instancing/attributes";
        match get::<Attributes>(&source.extensions, INSTANCING)?.filter(|it| !it.is_empty()) {
            Some(attributes) => {
                let transforms = self.instances(&attributes).at(json::dotted(INSTANCING))?;
                let instance = Node { parent: Some(holder), mesh: Some(mesh), ..Node::default() };
                let placed =
                    |it: DMat4| Node { transform: it.to_cols_array_2d(), ..instance.clone() };
                self.asset.nodes.extend(transforms.into_iter().map(placed));
            }
            None => self.asset.nodes[holder].mesh = Some(mesh),
        }
        check_nodes(self.asset.nodes.len()).map(|()| own)
    }

    fn mesh(&mut self, mesh: Whole, node: usize) -> Result<usize, String> {
        let primitives = &item(&self.root.meshes, "meshes", mesh)?.primitives;
        let is_posed =
            self.root.nodes[node].skin.is_some() || self.root.meshes[mesh.0].target_count() > 0;
        let next = self.uses.len();
        let index = if is_posed { next } else { *self.shared.entry(mesh.0).or_insert(next) };
        if index == next {
            // Reading a primitive, and each of its arrays, takes memory even if those are empty.
            let arrays = |it: &json::Primitive| {
                it.targets.iter().chain([&it.attributes]).map(|it| 1 + it.len()).sum::<usize>()
            };
            self.data.make(
                size_of::<crate::Mesh>() * (1 + primitives.iter().map(arrays).sum::<usize>()) / 4,
            )?;
            self.uses.push(Use { mesh: mesh.0, owner: is_posed.then_some(node), skin_node: None });
        }
        Ok(index)
    }

    fn instances(&mut self, attributes: &Attributes) -> Result<Vec<DMat4>, String> {
        let counts = attributes.values().map(|&it| self.data.layout(it).map(|it| it.count));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        if counts.iter().any(|&count| count != counts[0]) {
            return Err("its accessors differ in their counts".into());
        }
        check_nodes(counts[0].saturating_add(self.asset.nodes.len()))?;
        let mut vectors = |name, usual: f32| match attributes.get(name) {
            Some(&accessor) => self.data.read(accessor, None).at(name),
            None => Ok(vec![[usual; 3]; counts[0]]),
        };
        let (translations, scales) = (vectors("TRANSLATION", 0.0)?, vectors("SCALE", 1.0)?);
        let rotations =
            attributes.get("ROTATION").map(|&it| self.data.read(it, None).at("ROTATION"));
        let rotations: Vec<[f32; 4]> = rotations.transpose()?.unwrap_or_default();
        let transform = |index: usize| {
            let rotation = rotations.get(index).map_or(DVec4::W, |&it| Vec4::from(it).into());
            let [translation, scale] =
                [&translations, &scales].map(|it| Vec3::from(it[index]).into());
            let rotation = unit_rotation(rotation);
            let transform = DMat4::from_scale_rotation_translation(scale, rotation, translation);
            transform
                .is_finite()
                .then_some(transform)
                .ok_or_else(|| format!("instance {index} is not finite"))
        };
        (0..counts[0]).map(transform).collect()
    }
}
