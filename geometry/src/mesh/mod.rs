//! Indexed triangle meshes, and what can be measured or made from them.

mod closedness;
mod creases;
mod facet;
mod flat_faces;
mod normals;
mod smoothing;
mod tangents;
mod tessellate;
mod vertices;
mod weld;

use alloc::vec::Vec;

pub use closedness::{Closedness, Edge, Hole};
pub use creases::Normals;
use nalgebra::Matrix4;
pub use smoothing::{CreaseAngle, Smoothing};
pub use tessellate::Tessellation;
pub use vertices::Vertices;
pub use weld::Welded;

use crate::error::check_count;
use crate::real::{Affine, narrow, widen_point};
use crate::{Aabb, Error, Triangle, parallel};

/// Triangles that index a list of positions, counter-clockwise seen from outside.
///
/// Every position is finite and every index is in range. Nothing else is required: a mesh may be
/// empty or open, and may hold collapsed triangles and vertices that nothing uses.
///
/// ```
/// use graver_geometry::Mesh;
///
/// let positions = vec![[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(positions, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// assert!(mesh.closedness().is_solid());
/// assert_eq!((mesh.area(), mesh.volume()), (9.0, 1.0));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The most vertices, and the most triangles, that one mesh may have: 2³⁰.
    pub const LIMIT: usize = 1 << 30;

    /// Takes over the two lists, without copying them.
    ///
    /// # Errors
    /// If a position is not finite, an index is out of range, or a list is longer than
    /// [`LIMIT`](Self::LIMIT).
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        Self::with_limit(positions, triangles, Self::LIMIT)
    }

    /// Does what [`new`](Self::new) does, but allows at most `limit` vertices and triangles each.
    ///
    /// # Errors
    /// As for `new`, with the lower of the two limits.
    pub fn with_limit(
        positions: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        limit: usize,
    ) -> Result<Self, Error> {
        let (vertices, limit) = (positions.len(), limit.min(Self::LIMIT));
        check_count("vertices", vertices as u64, limit)?;
        check_count("triangles", triangles.len() as u64, limit)?;
        if let Some(at) = find(positions.as_flattened(), |coordinate| !coordinate.is_finite()) {
            return Err(Error::VertexNotFinite { vertex: at / 3 });
        }
        let indices = triangles.as_flattened();
        if let Some(at) = find(indices, |&index| index >= vertices as u32) {
            return Err(Error::UnknownVertex { triangle: at / 3, vertex: indices[at], vertices });
        }
        Ok(Self { positions, triangles })
    }

    /// Returns the vertices.
    #[inline]
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Returns each triangle's indices into [`positions`](Self::positions).
    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Gives back the positions and the triangles.
    pub fn into_parts(self) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
        (self.positions, self.triangles)
    }

    /// Returns one triangle as a shape, if there is one with that index.
    #[inline]
    pub fn triangle(&self, index: u32) -> Option<Triangle> {
        self.triangles.get(index as usize).map(|indices| self.shape(indices))
    }

    #[inline(always)]
    pub(crate) fn shape(&self, &[a, b, c]: &[u32; 3]) -> Triangle {
        let vertex = |index: u32| self.positions[index as usize].into();
        Triangle { vertices: [vertex(a), vertex(b), vertex(c)] }
    }

    /// Returns the smallest box round the triangles, if there are any. Unused vertices are left out.
    pub fn bounds(&self) -> Option<Aabb> {
        self.reduce(|triangle| triangle.bounds(), |a, b| a.union(&b))
    }

    /// Returns the sum of the triangles' areas.
    pub fn area(&self) -> f64 {
        self.reduce(|triangle| triangle.doubled_area().norm(), |a, b| a + b).unwrap_or(0.0) / 2.0
    }

    /// Returns the volume enclosed, which is negative if the mesh is inside out.
    ///
    /// It is as accurate far from the origin as near it, but means nothing if the mesh has holes
    /// or misoriented edges: see [`closedness`](Self::closedness).
    pub fn volume(&self) -> f64 {
        let Some(first) = self.triangle(0) else { return 0.0 };
        let apex = widen_point(first.vertices[0]);
        let cone = |triangle: Triangle| {
            (widen_point(triangle.vertices[0]) - apex).dot(&triangle.doubled_area())
        };
        self.reduce(cone, |a, b| a + b).unwrap_or(0.0) / 6.0
    }

    /// Returns a copy moved by an affine matrix. If that mirrors, each triangle's last two corners
    /// are swapped, so that the outside stays outside.
    ///
    /// # Errors
    /// If the matrix has perspective, or gives a coordinate that is not finite.
    pub fn transformed(&self, matrix: &Matrix4<f32>) -> Result<Self, Error> {
        let affine = Affine::new(matrix)?;
        let positions = parallel::collect(Vec::new(), self.positions.len(), |vertex| {
            narrow(affine.apply(widen_point(self.positions[vertex]))).into()
        });
        let mut triangles = self.triangles.clone();
        if affine.mirrors() {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Self::new(positions, triangles)
    }

    fn reduce<R: Send>(
        &self,
        measure: impl Fn(Triangle) -> R + Sync,
        combine: impl Fn(R, R) -> R + Sync,
    ) -> Option<R> {
        let parts = parallel::map_ranges(self.triangles.len(), |range| {
            self.triangles[range]
                .iter()
                .map(|indices| measure(self.shape(indices)))
                .reduce(&combine)
        });
        parts.into_iter().flatten().reduce(&combine)
    }
}

/// Finds the first faulty value. A valid list needs only the first pass, which has no early exit so
/// that the compiler vectorizes it.
fn find<T>(values: &[T], is_faulty: impl Fn(&T) -> bool) -> Option<usize> {
    let any = values.iter().fold(false, |any, value| any | is_faulty(value));
    if any { values.iter().position(is_faulty) } else { None }
}
