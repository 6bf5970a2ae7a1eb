//! Where an asset's nodes stand in the world.

use glam::DMat4;

use crate::{Asset, Instance, Matrix, Node};

impl Asset {
    /// Returns the transform from each node's coordinates to the world's.
    pub fn world_transforms(&self) -> Vec<Matrix> {
        let mut worlds = Vec::<Matrix>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let parent = node.parent.and_then(|parent| worlds.get(parent));
            let parent = parent.map_or(DMat4::IDENTITY, DMat4::from_cols_array_2d);
            worlds.push((parent * DMat4::from_cols_array_2d(&node.transform)).to_cols_array_2d());
        }
        worlds
    }

    /// Returns each place where a mesh stands. A scale of zero on all axes hides a node.
    pub fn instances(&self) -> Vec<Instance> {
        if self.nodes.is_empty() {
            let transform = Node::default().transform;
            let unplaced = |mesh| Instance { mesh, node: None, transform };
            return (0..self.meshes.len()).map(unplaced).collect();
        }
        let placed = self.world_transforms().into_iter().enumerate();
        let shown = placed.filter(|(_, transform)| transform[..3] != [[0.0; 4]; 3]);
        let instance = |(node, transform): (usize, Matrix)| {
            Some(Instance { mesh: self.nodes[node].mesh?, node: Some(node), transform })
        };
        shown.filter_map(instance).collect()
    }
}
