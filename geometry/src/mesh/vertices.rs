//! A mesh with all that a vertex buffer needs.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::facet::try_normalize;
use super::tangents::corner_tangents;
use crate::real::is_finite;
use crate::{Error, Mesh, Smoothing};

/// Vertices with unit normals, and triangles that index them: ready to upload or to shade.
///
/// The given vertices keep their indices. One that needs two normals or tangents is copied, and the
/// copies follow the rest.
///
/// ```
/// use graver_geometry::{Smoothing, Vertices};
///
/// // As an OBJ file with no `vn` gives them.
/// let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let (triangles, normals, uvs) = (vec![[0, 1, 2]], vec![], vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
///
/// let vertices = Vertices::new(positions, triangles, normals, uvs, Smoothing::default())?;
/// assert_eq!(vertices.normals[0], [0.0, 0.0, 1.0]);
/// assert_eq!(vertices.with_tangents()?.tangents[0], [1.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertices {
    /// The positions, and the triangles in their given order.
    pub mesh: Mesh,
    /// The unit normal of each vertex.
    pub normals: Vec<[f32; 3]>,
    /// The texture coordinates of each vertex, or nothing if none were given.
    pub uvs: Vec<[f32; 2]>,
    /// Nothing, until [`with_tangents`](Self::with_tangents).
    pub tangents: Vec<[f32; 4]>,
    /// The given vertex that each one copies, from which to take its colour and so on.
    pub sources: Vec<u32>,
}

impl Vertices {
    /// Takes over a model's arrays, as `graver-objparse` and tobj give them. `normals` and `uvs` may
    /// be empty.
    ///
    /// Normals are scaled to unit length. Those that are absent, zero or not finite are computed as
    /// by [`Mesh::shading_normals`].
    ///
    /// # Errors
    /// As for [`Mesh::new`], or if `normals` or `uvs` has some entries but not one for each position.
    pub fn new(
        positions: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        normals: Vec<[f32; 3]>,
        uvs: Vec<[f32; 2]>,
        smoothing: Smoothing<'_>,
    ) -> Result<Self, Error> {
        let (count, mesh) = (positions.len(), Mesh::new(positions, triangles)?);
        for (what, given) in [("normals", normals.len()), ("texture coordinates", uvs.len())] {
            if given != 0 {
                check_attribute(what, given, count)?;
            }
        }
        let usable =
            |normal: [f32; 3]| Some(normal.into()).filter(is_finite).and_then(try_normalize);
        let mut given: Vec<_> = normals.into_iter().map(|it| usable(it).map(Into::into)).collect();
        given.resize(count, None);
        let normals = given.iter().map(|normal| normal.unwrap_or([0.0, 1.0, 0.0])).collect();
        let sources = (0..count as u32).collect();
        let mut vertices = Self { mesh, normals, uvs, tangents: Vec::new(), sources };
        if given.contains(&None) {
            let computed = vertices.mesh.shading_normals(smoothing);
            let at_corners = computed.triangles.as_flattened().iter().map(|&new| {
                let source = computed.sources[new as usize];
                given[source as usize].unwrap_or(computed.normals[new as usize])
            });
            vertices.normals = vertices.split_by(at_corners, vertices.normals.clone())?;
        }
        Ok(vertices)
    }

    /// Adds MikkTSpace tangents (Mikkelsen, 2008), which Blender, glTF and most engines bake normal
    /// maps against. Each is the unit vector along which `u` grows, and a sign: `v` grows along
    /// `sign * normal × tangent`. For glTF's coordinates, where `v` runs down, negate the sign.
    ///
    /// # Errors
    /// Unless each vertex has a finite normal and finite texture coordinates.
    pub fn with_tangents(mut self) -> Result<Self, Error> {
        let count = self.mesh.positions.len();
        check_attribute("normals", self.normals.len(), count)?;
        check_attribute("texture coordinates", self.uvs.len(), count)?;
        check_attribute("sources", self.sources.len(), count)?;
        let mut numbers = self.normals.as_flattened().iter().chain(self.uvs.as_flattened());
        if !numbers.all(|number| number.is_finite()) {
            return Err(Error::NotFinite { what: "a normal or a texture coordinate" });
        }
        let at_corners = corner_tangents(&self.mesh, &self.normals, &self.uvs);
        self.tangents = self.split_by(at_corners.into_iter(), vec![[1.0, 0.0, 0.0, 1.0]; count])?;
        Ok(self)
    }

    /// Copies each vertex for each further value that its corners have, and returns the value of
    /// every vertex. `values` holds those for the vertices that no triangle uses.
    fn split_by<const N: usize>(
        &mut self,
        at_corners: impl Iterator<Item = [f32; N]>,
        mut values: Vec<[f32; N]>,
    ) -> Result<Vec<[f32; N]>, Error> {
        let (mut positions, mut triangles) = core::mem::take(&mut self.mesh).into_parts();
        let (mut is_set, mut copies) = (vec![false; values.len()], BTreeMap::new());
        for (index, value) in triangles.as_flattened_mut().iter_mut().zip(at_corners) {
            let vertex = *index as usize;
            if !core::mem::replace(&mut is_set[vertex], true) {
                values[vertex] = value;
            } else if values[vertex] != value {
                *index = *copies.entry((*index, value.map(f32::to_bits))).or_insert_with(|| {
                    positions.push(positions[vertex]);
                    self.normals.push(self.normals[vertex]);
                    self.uvs.extend(self.uvs.get(vertex).copied());
                    self.sources.push(self.sources[vertex]);
                    values.push(value);
                    values.len() as u32 - 1
                });
            }
        }
        self.mesh = Mesh::new(positions, triangles)?;
        Ok(values)
    }
}

fn check_attribute(what: &'static str, given: usize, vertices: usize) -> Result<(), Error> {
    if given == vertices { Ok(()) } else { Err(Error::AttributeCount { what, given, vertices }) }
}
