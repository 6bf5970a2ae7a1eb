//! The view of a file that is ready for a GPU.

mod builder;
mod positions;
mod primitives;
mod weld;

use std::ops::Range;
use std::path::PathBuf;

use crate::{Material, Name, Section, Warning};

/// An OBJ file as indexed triangles, with a range for each material.
///
/// Each distinct combination of position, uv and normal that an element uses is a vertex.
/// Vertices keep the order of their `v` statements, followed by the extra ones that seams need.
/// Every number is finite and every index in range. A file with vertices and no elements is a
/// point cloud, and gives a point for each.
///
/// ```
/// use graver_objparse::Mesh;
///
/// let mesh: Mesh = graver_objparse::parse("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4")?;
/// assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
/// let vertex_buffer: &[f32] = mesh.positions.as_flattened();
/// assert_eq!(vertex_buffer.len(), 12);
/// # Ok::<(), graver_objparse::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// What to add to a position to get the file's coordinates.
    ///
    /// It is zero unless `f32` would blur the model, as it does survey coordinates: that is, unless
    /// the model lies over 1,024 times its size from zero, or over 4 times and beyond 65,536.
    pub origin: [f64; 3],
    /// The position of each vertex, measured from `origin`.
    pub positions: Vec<[f32; 3]>,
    /// The normal of each vertex as written, not normalised; or nothing if none has one.
    pub normals: Vec<[f32; 3]>,
    /// The texture coordinates of each vertex, with v upwards; or nothing if none has them.
    pub uvs: Vec<[f32; 2]>,
    /// The RGBA colour of each vertex, or nothing if none has one.
    pub colors: Vec<[f32; 4]>,
    /// The vertices, in order, whose entry in `normals` is a zero that stands in for a normal.
    pub missing_normals: Vec<u32>,
    /// The vertices, in order, whose entry in `uvs` is a zero that stands in for coordinates.
    pub missing_uvs: Vec<u32>,
    /// The vertices, in order, whose entry in `colors` is a white that stands in for a colour.
    pub missing_colors: Vec<u32>,
    /// The triangles, wound as in the file. They are sorted by material, and then in file order.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, whether it was cut from the same face as the one before it. It is empty
    /// without [`Loader::with_polygon_marks`](crate::Loader::with_polygon_marks), and if every
    /// face is a triangle.
    pub continues_polygon: Vec<bool>,
    /// The segments of all polylines, sorted likewise.
    pub lines: Vec<[u32; 2]>,
    /// The points, sorted likewise.
    pub points: Vec<u32>,
    /// What to draw with each material. Elements with none come first.
    pub parts: Vec<Part>,
    /// The finer runs within the parts. Smoothing groups are only reported here: they split no
    /// vertex, and no normal is computed.
    pub sections: Vec<Section>,
    /// Each [object](Section::object) and [group](Section::group) that the sections have, once, in
    /// the order of the file.
    pub group_names: Vec<(Option<Name>, Option<Name>)>,
    /// How many `v` statements the file has.
    pub position_count: usize,
    /// The materials that `usemtl` names, in order of first use.
    pub materials: Vec<Material>,
    /// What the load survived.
    pub warnings: Vec<Warning>,
    /// The libraries and textures that were read or looked for.
    pub files: Vec<PathBuf>,
}

/// All the elements of a [`Mesh`] that have one material.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// An index into [`Mesh::materials`].
    pub material: Option<usize>,
    /// A range of [`Mesh::triangles`].
    pub triangles: Range<usize>,
    /// A range of [`Mesh::lines`].
    pub lines: Range<usize>,
    /// A range of [`Mesh::points`].
    pub points: Range<usize>,
}

/// Below this many items, a job is not worth sharing between threads.
const PARALLEL_THRESHOLD: usize = 1 << 14;

/// Brings into cache what `load` reads for each item. This tight loop overlaps its cache misses,
/// while the real work on a file with shuffled faces would wait for them one by one.
fn prefetch<T>(items: &[T], load: impl Fn(&T) -> u32) {
    std::hint::black_box(items.iter().fold(0, |all, item| all | load(item)));
}

fn is_finite<const N: usize>(values: &[f32; N]) -> bool {
    values.iter().all(|value| value.is_finite())
}
