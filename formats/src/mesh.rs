//! Indexed triangles, lines and points.

use std::io;
use std::ops::Range;

use crate::Group;
use crate::error::invalid_input;

/// Vertices, and the elements that join them. An attribute is empty, or has a value for each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// What to add to a position to get the file's coordinates.
    ///
    /// It is zero unless the model is so far from zero that `f32` would lose its detail.
    pub origin: [f64; 3],
    /// The position of each vertex, measured from `origin`.
    pub positions: Vec<[f32; 3]>,
    /// Normals as the file gives them, of any length.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates, with v upwards. Of a glTF file's sets, it is the colour map's.
    pub uvs: Vec<[f32; 2]>,
    /// A second set, for the maps whose [`uv_set`](crate::Map::uv_set) is 1.
    pub second_uvs: Vec<[f32; 2]>,
    /// The file's tangents, and zero where it has none. The bitangent, which runs up the image, is
    /// the cross product of normal and tangent times the fourth number.
    pub tangents: Vec<[f32; 4]>,
    /// sRGB colours from 0 to 1, with straight alpha.
    pub colors: Vec<[f32; 4]>,
    /// The vertices, in order, whose entry in `normals` is only a placeholder.
    pub missing_normals: Vec<u32>,
    /// The vertices, in order, whose entry in `uvs` is only a placeholder.
    pub missing_uvs: Vec<u32>,
    /// Triangles, which run counter-clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// Empty, or the colour of each triangle that has one of its own: sRGB, with straight alpha.
    pub triangle_colors: Vec<Option<[f32; 4]>>,
    /// Empty, or the smoothing group of each triangle, for computing the normals that are missing.
    ///
    /// Neighbours in one group are smooth, however they bend, and group 0 is faceted. `None` leaves
    /// it to the angle between them.
    pub smoothing_groups: Vec<Option<u32>>,
    /// Empty, or for each triangle whether it was cut from the same polygon as the one before it.
    pub continues_polygon: Vec<bool>,
    /// Line segments.
    pub lines: Vec<[u32; 2]>,
    /// Points.
    pub points: Vec<u32>,
    /// The elements of each material. In order, they cover every element once.
    pub parts: Vec<Part>,
    /// Empty, or the named runs of elements. In order, they cover every element once.
    pub groups: Vec<Group>,
    /// How many positions the file has, before seams split them or unused ones are dropped.
    pub position_count: usize,
}

/// The elements of a [`Mesh`] that share a material.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// An index into [`Asset::materials`](crate::Asset::materials).
    pub material: Option<usize>,
    /// A range of [`Mesh::triangles`].
    pub triangles: Range<usize>,
    /// A range of [`Mesh::lines`].
    pub lines: Range<usize>,
    /// A range of [`Mesh::points`].
    pub points: Range<usize>,
}

impl Part {
    /// Returns a part that has only triangles.
    pub fn new(material: Option<usize>, triangles: Range<usize>) -> Self {
        Self { material, triangles, ..Self::default() }
    }
}

impl Mesh {
    /// Returns triangles as one part with no material.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        let (parts, position_count) = (vec![Part::new(None, 0..triangles.len())], positions.len());
        Self { positions, triangles, parts, position_count, ..Self::default() }
    }

    /// Sorts the triangles into a part for each of their `materials`.
    pub(crate) fn sort_into_parts(&mut self, materials: &[Option<usize>]) {
        let material = |&triangle: &usize| materials[triangle];
        let (mut order, mut end) = (Vec::from_iter(0..materials.len()), 0);
        order.sort_by_key(material);
        let parts = order.chunk_by(|a, b| material(a) == material(b)).map(|run| {
            end += run.len();
            Part::new(material(&run[0]), end - run.len()..end)
        });
        self.parts = parts.collect();
        self.triangles = order.iter().map(|&it| self.triangles[it]).collect();
        self.triangle_colors =
            order.iter().filter_map(|&it| self.triangle_colors.get(it).copied()).collect();
        self.continues_polygon =
            order.iter().filter_map(|&it| self.continues_polygon.get(it).copied()).collect();
    }

    /// Checks what the writers rely on, since anyone can fill the fields.
    pub(crate) fn check(&self) -> io::Result<()> {
        let count = self.positions.len();
        let Self { normals, uvs, second_uvs, tangents, colors, .. } = self;
        let attributes = [normals.len(), uvs.len(), second_uvs.len(), tangents.len(), colors.len()];
        if let Some(length) = attributes.into_iter().find(|&it| it != 0 && it != count) {
            return Err(invalid_input(format!("{count} vertices have {length} of an attribute")));
        }
        let Self { triangle_colors, smoothing_groups, continues_polygon, .. } = self;
        let triangles = self.triangles.len();
        let attributes = [triangle_colors.len(), smoothing_groups.len(), continues_polygon.len()];
        if let Some(length) = attributes.into_iter().find(|&it| it != 0 && it != triangles) {
            return Err(invalid_input(format!(
                "{triangles} triangles have {length} of an attribute"
            )));
        }
        let indices = [self.triangles.as_flattened(), self.lines.as_flattened(), &self.points];
        if let Some(index) = indices.into_iter().flatten().find(|&&it| it as usize >= count) {
            return Err(invalid_input(format!("there is no vertex {index}: the mesh has {count}")));
        }
        if !self.positions.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(invalid_input("a position is not finite"));
        }
        if !self.is_covered(self.parts.iter().map(|it| [&it.triangles, &it.lines, &it.points])) {
            return Err(invalid_input("the parts must cover every element once, in order"));
        }
        let groups = self.groups.iter().map(|it| [&it.triangles, &it.lines, &it.points]);
        if !(self.groups.is_empty() || self.is_covered(groups)) {
            return Err(invalid_input("the groups must cover every element once, in order"));
        }
        Ok(())
    }

    /// Tells whether runs of triangles, lines and points have each of them once, in order.
    fn is_covered<'a>(&self, runs: impl Iterator<Item = [&'a Range<usize>; 3]> + Clone) -> bool {
        let end = |kind: usize| {
            let mut ranges = runs.clone().map(|it| it[kind]).filter(|it| it.start != it.end);
            ranges.try_fold(0, |end, it| (it.start == end && it.end > end).then_some(it.end))
        };
        [0, 1, 2].map(end) == [self.triangles.len(), self.lines.len(), self.points.len()].map(Some)
    }
}

/// The triangles of a strip, without the collapsed ones that join one strip to the next.
pub(crate) fn strip(indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let wound =
        |(at, &[a, b, c]): (usize, &[u32; 3])| if at % 2 == 0 { [a, b, c] } else { [a, c, b] };
    indices.array_windows().enumerate().map(wound).filter(|[a, b, c]| a != b && b != c && c != a)
}
