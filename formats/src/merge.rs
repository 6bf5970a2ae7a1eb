//! Making one mesh of many.

use std::borrow::Cow;
use std::io;

use glam::{DMat4, Vec3};

use crate::error::invalid_input;
use crate::limits::{MOST_COPIES, MOST_ELEMENTS};
use crate::motion::Motion;
use crate::positions::Bounds;
use crate::{Asset, Group, Instance, Mesh, Part};

/// A part takes as much memory as this many triangles do.
const PART_COST: usize = 16;

impl Asset {
    /// Returns every instance in one mesh, in the world's coordinates. Mirrored triangles are
    /// turned over, so they still run counter-clockwise.
    ///
    /// ```no_run
    /// let asset = graver_formats::Asset::open("plate.3mf")?;
    /// println!("{} triangles to print", asset.merged_mesh()?.triangles.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if a mesh or a node breaks its rules, or if the copies
    /// would add over 100 million vertices or triangles.
    pub fn merged_mesh(&self) -> io::Result<Cow<'_, Mesh>> {
        self.meshes.iter().try_for_each(Mesh::check)?;
        if let ([mesh], []) = (&self.meshes[..], &self.nodes[..]) {
            return Ok(Cow::Borrowed(mesh));
        }
        let placed = self.instances().into_iter().map(|instance| self.placement(instance));
        let placed = placed.collect::<io::Result<Vec<_>>>()?;
        let size = |mesh: &Mesh| {
            let elements = mesh.triangles.len() + mesh.lines.len() + mesh.points.len();
            mesh.positions.len().max(elements + PART_COST * (mesh.parts.len() + mesh.groups.len()))
                as u64
        };
        let most = self.meshes.iter().map(size).sum::<u64>() + MOST_COPIES as u64;
        if placed.iter().map(|it| size(it.0)).sum::<u64>() > most.min(MOST_ELEMENTS as u64) {
            return Err(invalid_input(format!(
                "as one mesh, the instances would add over {MOST_COPIES} vertices or triangles"
            )));
        }
        let in_world = placed.iter().flat_map(|&(mesh, world)| {
            mesh.positions.iter().map(move |&it| world.transform_point3(Vec3::from(it).into()))
        });
        let origin = in_world.fold(Bounds::EMPTY, Bounds::with).origin();
        let mut merged = Mesh { origin: origin.into(), ..Mesh::default() };
        for (mesh, world) in placed {
            merged.append(mesh.transformed(DMat4::from_translation(-origin) * world));
        }
        merged.check().map(|()| Cow::Owned(merged))
    }

    /// An instance's mesh, and the transform from its positions to the world.
    pub(crate) fn placement(&self, instance: Instance) -> io::Result<(&Mesh, DMat4)> {
        let missing = || invalid_input(format!("there is no mesh {}", instance.mesh));
        let mesh = self.meshes.get(instance.mesh).ok_or_else(missing)?;
        let from_origin = DMat4::from_translation(mesh.origin.into());
        Ok((mesh, DMat4::from_cols_array_2d(&instance.transform) * from_origin))
    }

    /// The meshes for a format that has no nodes, checked.
    pub(crate) fn placed_meshes(&self) -> io::Result<Cow<'_, [Mesh]>> {
        if self.nodes.is_empty() {
            return self.meshes.iter().try_for_each(Mesh::check).map(|()| self.meshes[..].into());
        }
        Ok(vec![self.merged_mesh()?.into_owned()].into())
    }
}

impl Mesh {
    fn transformed(&self, transform: DMat4) -> Self {
        let (mut mesh, motion) = (self.clone(), Motion::new(transform));
        mesh.positions.iter_mut().for_each(|it| *it = motion.position(*it));
        mesh.normals.iter_mut().for_each(|it| *it = motion.normal(*it));
        mesh.tangents.iter_mut().for_each(|it| *it = motion.tangent(*it));
        if motion.sign < 0.0 {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        mesh
    }

    /// Its groups, or else one with no name.
    fn groups_or_whole(&self) -> Vec<Group> {
        let [triangles, lines, points] =
            [self.triangles.len(), self.lines.len(), self.points.len()].map(|count| 0..count);
        let whole = Group { triangles, lines, points, ..Group::default() };
        if self.groups.is_empty() { vec![whole] } else { self.groups.clone() }
    }

    /// Adds the vertices and elements of a mesh that has the same origin.
    pub(crate) fn append(&mut self, mut other: Self) {
        if self.positions.is_empty() {
            *self = Self { origin: self.origin, ..other };
            return;
        }
        let vertices = [self.positions.len(), other.positions.len()];
        let first = vertices[0] as u32;
        if self.groups.is_empty() && !other.groups.is_empty() {
            self.groups = self.groups_or_whole();
        }
        let groups = if self.groups.is_empty() { Vec::new() } else { other.groups_or_whole() };
        let has_normals = [&*self, &other].map(|it| !it.normals.is_empty());
        join_missing(&mut self.missing_normals, &other.missing_normals, has_normals, vertices);
        let has_uvs = [&*self, &other].map(|it| !it.uvs.is_empty());
        join_missing(&mut self.missing_uvs, &other.missing_uvs, has_uvs, vertices);
        self.positions.append(&mut other.positions);
        join(&mut self.normals, other.normals, [0.0; 3], vertices);
        join(&mut self.uvs, other.uvs, [0.0; 2], vertices);
        join(&mut self.second_uvs, other.second_uvs, [0.0; 2], vertices);
        join(&mut self.tangents, other.tangents, [0.0; 4], vertices);
        join(&mut self.colors, other.colors, [1.0; 4], vertices);

        let triangles = [self.triangles.len(), other.triangles.len()];
        join(&mut self.triangle_colors, other.triangle_colors, None, triangles);
        join(&mut self.smoothing_groups, other.smoothing_groups, None, triangles);
        join(&mut self.continues_polygon, other.continues_polygon, false, triangles);
        let after = |range: std::ops::Range<usize>, count| range.start + count..range.end + count;
        for Part { material, triangles, lines, points } in other.parts {
            let triangles = after(triangles, self.triangles.len());
            let (lines, points) =
                (after(lines, self.lines.len()), after(points, self.points.len()));
            self.parts.push(Part { material, triangles, lines, points });
        }
        for mut group in groups {
            group.triangles = after(group.triangles, self.triangles.len());
            group.lines = after(group.lines, self.lines.len());
            group.points = after(group.points, self.points.len());
            self.groups.push(group);
        }
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|vertex| first + vertex)));
        self.lines.extend(other.lines.iter().map(|it| it.map(|vertex| first + vertex)));
        self.points.extend(other.points.iter().map(|vertex| first + vertex));
        self.position_count += other.position_count;
    }
}

/// Joins an attribute of two meshes that have `counts` items. It stays empty if both are.
pub(crate) fn join<T: Clone>(first: &mut Vec<T>, second: Vec<T>, filler: T, counts: [usize; 2]) {
    if !(first.is_empty() && second.is_empty()) {
        first.resize(counts[0], filler.clone());
        first.extend(second);
        first.resize(counts[0] + counts[1], filler);
    }
}

/// Joins the lists of the vertices that lack an attribute. `have` says which meshes have it at all.
fn join_missing(first: &mut Vec<u32>, second: &[u32], have: [bool; 2], counts: [usize; 2]) {
    let [start, count] = counts.map(|it| it as u32);
    match have {
        [false, true] => first.extend(0..start),
        [true, false] => first.extend(start..start + count),
        _ => {}
    }
    first.extend(second.iter().map(|vertex| start + vertex));
}
