//! Numbering an asset's groups and nodes.

use std::collections::BTreeMap;

use graver_formats::{Asset, Instance, Mesh, Name};

use crate::world::model::Group;

/// A file with no nodes counts as one.
pub(super) fn node_number(instance: &Instance) -> u32 {
    instance.node.map_or(1, |index| index as u32 + 1)
}

/// Those of an OBJ file.
pub(super) fn of_mesh(mesh: &Mesh) -> Vec<Group> {
    let run = |it: &graver_formats::Group| Group {
        number: it.index as u32 + 1,
        elements: [&it.triangles, &it.lines, &it.points].map(Clone::clone),
    };
    mesh.groups.iter().map(run).collect()
}

/// Where each node's elements will lie once all are merged into one mesh.
pub(super) fn of_nodes(asset: &Asset) -> Vec<Group> {
    let mut ends = [0_usize; 3];
    let run = |instance: Instance| {
        let mesh = asset.meshes.get(instance.mesh)?;
        let (starts, counts) = (ends, [mesh.triangles.len(), mesh.lines.len(), mesh.points.len()]);
        ends = [0, 1, 2].map(|kind| starts[kind].saturating_add(counts[kind]));
        let elements = [0, 1, 2].map(|kind| starts[kind]..ends[kind]);
        Some(Group { number: node_number(&instance), elements })
    };
    asset.instances().into_iter().filter_map(run).collect()
}

/// Each group's `object/group`, or whichever of the two it has, in the order of their numbers.
pub(super) fn names(asset: &Asset) -> Vec<Name> {
    let groups = asset.meshes.iter().flat_map(|mesh| &mesh.groups);
    let groups: BTreeMap<_, _> = groups.map(|it| (it.index, it)).collect();
    let name = |group: &graver_formats::Group| {
        let names: Vec<_> = group.object.iter().chain(&group.name).map(Name::as_bytes).collect();
        Name::from(&*names.join(&b'/'))
    };
    groups.into_values().map(name).collect()
}
