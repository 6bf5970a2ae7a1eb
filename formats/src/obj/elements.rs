//! Writing faces, lines and points, under their objects, groups and materials.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use graver_objparse::{Corner, Name, Writer};

use crate::{Group, Mesh, Part};

/// What the statements so far have set.
#[derive(Default)]
pub(super) struct State {
    object: Option<Name>,
    group: Option<Name>,
    material: Option<usize>,
    smoothing: Option<u32>,
}

/// `corners` has each vertex's indices, and `materials` each material's name.
pub(super) fn write_elements(
    writer: &mut Writer<impl Write>,
    mesh: &Mesh,
    corners: &[Corner],
    materials: &[Name],
    state: &mut State,
) -> io::Result<()> {
    let corner = |&vertex: &u32| corners[vertex as usize];
    let of_triangles = materials_by(mesh, |part| &part.triangles);
    let of_lines = materials_by(mesh, |part| &part.lines);
    let of_points = materials_by(mesh, |part| &part.points);
    for group in gathered(mesh) {
        state.enter(writer, &group)?;
        for index in group.triangles {
            state.use_material(writer, of_triangles(index), materials)?;
            if let Some(&Some(smoothing)) = mesh.smoothing_groups.get(index)
                && state.smoothing.replace(smoothing) != Some(smoothing)
            {
                writer.smoothing(smoothing)?;
            }
            writer.face(mesh.triangles[index].iter().map(corner))?;
        }
        for index in group.lines {
            state.use_material(writer, of_lines(index), materials)?;
            writer.line(mesh.lines[index].iter().map(corner))?;
        }
        for index in group.points {
            state.use_material(writer, of_points(index), materials)?;
            writer.point(corner(&mesh.points[index]))?;
        }
    }
    Ok(())
}

/// Returns a lookup from the index of an element of one kind to its material.
fn materials_by(mesh: &Mesh, range: fn(&Part) -> &Range<usize>) -> impl Fn(usize) -> Option<usize> {
    let parts: Vec<_> = mesh.parts.iter().filter(|part| !range(part).is_empty()).collect();
    move |index| parts[parts.partition_point(|part| range(part).end <= index)].material
}

/// The mesh's runs, with those of one object and of one group together, since some programs take
/// a repeated name for a new object. Those with no name come first, before any is in force.
fn gathered(mesh: &Mesh) -> Vec<Group> {
    if mesh.groups.is_empty() {
        let unnamed = |Part { triangles, lines, points, .. }| Group {
            triangles,
            lines,
            points,
            ..Group::default()
        };
        return mesh.parts.iter().cloned().map(unnamed).collect();
    }
    let (mut groups, mut ranks) = (mesh.groups.clone(), HashMap::new());
    groups.sort_by_cached_key(|group| {
        let mut rank = |names| {
            let next = ranks.len();
            *ranks.entry(names).or_insert(next)
        };
        let object = group.object.as_ref().map(|_| rank((group.object.clone(), None)));
        (object, group.name.as_ref().map(|_| rank((group.object.clone(), group.name.clone()))))
    });
    groups
}

/// An empty name stands for none.
fn bytes(name: Option<&Name>) -> &[u8] {
    name.map_or(&[], Name::as_bytes)
}

impl State {
    fn enter(&mut self, writer: &mut Writer<impl Write>, group: &Group) -> io::Result<()> {
        let is_new_object = self.object != group.object;
        if is_new_object {
            writer.object(bytes(group.object.as_ref()))?;
        }
        // Readers differ on whether a group outlives its object.
        if self.group != group.name || is_new_object && group.name.is_some() {
            writer.group(bytes(group.name.as_ref()))?;
        }
        (self.object, self.group) = (group.object.clone(), group.name.clone());
        Ok(())
    }

    fn use_material(
        &mut self,
        writer: &mut Writer<impl Write>,
        material: Option<usize>,
        names: &[Name],
    ) -> io::Result<()> {
        if std::mem::replace(&mut self.material, material) == material {
            return Ok(());
        }
        writer.material(bytes(material.map(|index| &names[index])))
    }
}
