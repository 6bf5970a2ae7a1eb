//! Meshes with their materials, ready to draw.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use graver_geometry::{Aabb, Bvh, CreaseAngle, Mesh, Smoothing, Tessellation};
use nalgebra::{Point3, Vector3};

use crate::{Error, Material, Warning, threads};

/// Triangles, lines and points with their materials.
///
/// Clones share their data, so one model can stand in many [`Object`](crate::Object)s.
/// [`Model::builder`] makes one from your own arrays.
///
/// ```
/// use graver_scene::{Model, geometry::Mesh};
///
/// let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let model = Model::from_mesh(Mesh::new(corners, vec![[0, 1, 2]])?)?;
/// assert_eq!(model.mesh().area(), 0.5);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct Model(pub(crate) Arc<ModelData>);

#[derive(Default)]
pub(crate) struct ModelData {
    pub origin: Point3<f64>,
    pub mesh: Mesh,
    /// One for each vertex, on the side from which its triangles run counter-clockwise.
    pub normals: Vec<[f32; 3]>,
    /// Empty, or one for each vertex.
    pub uvs: Vec<[f32; 2]>,
    pub second_uvs: Vec<[f32; 2]>,
    /// Empty, or one for each vertex, with the sign of its bitangent. It is zero if nothing needs it.
    pub tangents: Vec<[f32; 4]>,
    /// Empty, or one for each vertex: linear and premultiplied.
    pub colors: Vec<[f32; 4]>,
    pub has_translucent_colors: bool,
    /// Whether `colors` came from the triangles. Those stand in for a material, and yield to one.
    pub has_triangle_colors: bool,
    /// Empty, or for each triangle whether it was cut from the same polygon as the one before.
    pub continues_polygon: Vec<bool>,
    pub crease_angle: CreaseAngle,
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
    /// Empty unless the model is a point cloud that is drawn as a surface. They tile its vertices.
    pub patches: Vec<Patch>,
    /// In the order of their triangles, which they tile.
    pub parts: Vec<Part>,
    /// Empty unless it has groups, or was merged from nodes.
    pub groups: Vec<Group>,
    pub bounds: Option<Aabb>,
    pub source: Source,
    pub bvh: OnceLock<Bvh>,
    pub smallest_triangle: OnceLock<f32>,
    /// One for each [`EdgeKind`](crate::EdgeKind).
    pub edges: [OnceLock<PartEdges>; 3],
}

/// A list of edges for each part.
pub(crate) type PartEdges = Vec<Vec<[u32; 2]>>;

/// The elements that share a material.
#[derive(Debug, Default)]
pub(crate) struct Part {
    pub material: Option<Arc<Material>>,
    pub triangles: Range<usize>,
    pub lines: Range<usize>,
    pub points: Range<usize>,
}

/// A run of elements that are in one of an OBJ file's groups, or in one node. They tile a model.
pub(crate) struct Group {
    /// From 1.
    pub number: u32,
    /// Its triangles, lines and points.
    pub elements: [Range<usize>; 3],
}

/// Points that lie together, and are drawn at one size.
pub(crate) struct Patch {
    pub vertices: Range<usize>,
    pub center: Point3<f32>,
    /// The distance from the centre to the farthest point.
    pub radius: f32,
    /// The side that each point needs.
    pub side: f32,
}

/// What a model's file said, beyond what is drawn.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub position_count: usize,
    /// Of the vertices that were given texture coordinates.
    pub uv_bounds: Option<[[f32; 2]; 2]>,
    pub materials: Vec<graver_objparse::Material>,
    pub warnings: Vec<Warning>,
    pub files: Vec<PathBuf>,
}

impl Model {
    /// Makes a model with no material, whose normals are smooth except across sharp creases.
    pub fn from_mesh(mesh: Mesh) -> Result<Self, Error> {
        let mut data = ModelData::whole(mesh);
        data.complete_normals(&[], Smoothing::default())?;
        Ok(data.into())
    }

    /// Returns the triangles, relative to [`origin`](Self::origin), in the order that picking
    /// counts them. Vertices are split along creases.
    pub fn mesh(&self) -> &Mesh {
        &self.0.mesh
    }

    /// Returns what to add to the mesh's positions to get those of the file.
    ///
    /// It is zero unless the model is so far from zero that `f32` would lose its detail.
    pub fn origin(&self) -> Point3<f64> {
        self.0.origin
    }

    /// Returns the faults that loading survived.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.source.warnings
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Model")
            .field("triangles", &self.0.mesh.triangles().len())
            .field("lines", &self.0.lines.len())
            .field("points", &self.0.points.len())
            .finish_non_exhaustive()
    }
}

impl From<ModelData> for Model {
    fn from(data: ModelData) -> Self {
        Self(Arc::new(data))
    }
}

impl From<Tessellation> for ModelData {
    fn from(Tessellation { mesh, normals, uvs, .. }: Tessellation) -> Self {
        // Each quad of an exact shape is flat, and its halves follow each other.
        let normal = |&triangle| {
            let [a, b, c] = corners(mesh.positions(), triangle);
            (b - a).cross(&(c - a)).normalize()
        };
        let pairs = mesh.triangles().array_windows();
        let are_flat = pairs.map(|[a, b]| (normal(a) - normal(b)).norm() < 1e-3);
        let continues_polygon = std::iter::once(false).chain(are_flat).collect();
        Self { normals, uvs, continues_polygon, ..Self::whole(mesh) }
    }
}

impl ModelData {
    /// A mesh as one part, without normals yet.
    pub fn whole(mesh: Mesh) -> Self {
        let part = Part { triangles: 0..mesh.triangles().len(), ..Part::default() };
        let source = Source { position_count: mesh.positions().len(), ..Source::default() };
        Self { bounds: mesh.bounds(), parts: vec![part], source, mesh, ..Self::default() }
    }

    pub fn bvh(&self) -> &Bvh {
        threads::cached(&self.bvh, || Bvh::new(&self.mesh))
    }

    /// The least extent of a triangle that has any, or infinity.
    pub fn smallest_triangle(&self) -> f32 {
        *self.smallest_triangle.get_or_init(|| {
            let extents = self.mesh.triangles().iter().map(|&triangle| {
                let [a, b, c] = corners(self.mesh.positions(), triangle);
                (b - a).amax().max((c - a).amax())
            });
            extents.filter(|&extent| extent > 0.0).fold(f32::INFINITY, f32::min)
        })
    }

    /// The index of the part that holds `triangle`.
    pub fn part_of(&self, triangle: u32) -> usize {
        self.parts.partition_point(|part| part.triangles.end <= triangle as usize)
    }

    /// A box round a part's triangles, if it has any.
    pub fn part_bounds(&self, part: &Part) -> Option<Aabb> {
        let vertices = self.mesh.triangles()[part.triangles.clone()].as_flattened().iter();
        Aabb::from_points(vertices.map(|&it| self.mesh.positions()[it as usize])).ok()
    }

    pub fn has_lines_or_points(&self) -> bool {
        !(self.lines.is_empty() && self.points.is_empty())
    }

    /// Whether no element could ever cover a pixel.
    pub fn is_empty(&self) -> bool {
        let has_area = |&triangle: &[u32; 3]| {
            let [a, b, c] = corners(self.mesh.positions(), triangle).map(Vector3::cast::<f64>);
            (b - a).cross(&(c - a)) != Vector3::zeros()
        };
        !self.has_lines_or_points() && !self.mesh.triangles().iter().any(has_area)
    }
}

/// The values at a triangle's three vertices.
#[inline]
pub(crate) fn corners<const N: usize>(
    values: &[[f32; N]],
    [a, b, c]: [u32; 3],
) -> [nalgebra::SVector<f32, N>; 3] {
    [values[a as usize].into(), values[b as usize].into(), values[c as usize].into()]
}

/// The least and the greatest texture coordinates, but for those of the `missing` vertices.
pub(crate) fn uv_bounds(uvs: &[[f32; 2]], missing: &[u32]) -> Option<[[f32; 2]; 2]> {
    let given = (0..).zip(uvs).filter(|(vertex, _)| missing.binary_search(vertex).is_err());
    let bounds = Aabb::from_points(given.map(|(_, &[u, v])| [u, v, 0.0])).ok()?;
    Some([bounds.min().xy().into(), bounds.max().xy().into()])
}
