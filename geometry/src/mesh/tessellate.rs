//! Meshes that stand in for boxes and spheres.

use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};

use nalgebra::{ComplexField, Vector3};

use crate::error::check_count;
use crate::real::{Wide, narrow, widen_point};
use crate::{Aabb, Error, Face, Mesh, Sphere};

/// A closed mesh of a shape, with the shape's own normals and surface coordinates at its vertices.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tessellation {
    /// The triangles. Vertices are repeated, in exactly the same place, along seams.
    pub mesh: Mesh,
    /// The outward unit normal at each vertex.
    pub normals: Vec<[f32; 3]>,
    /// The coordinates of each vertex, as [`Hit::uv`](crate::Hit::uv) gives them.
    pub uvs: Vec<[f32; 2]>,
}

impl Aabb<f32> {
    /// Returns the box as four vertices and two triangles for each of [`Face::ALL`] in turn.
    pub fn tessellate(&self) -> Tessellation {
        let (mut mesh, mut normals, mut uvs) = (Mesh::default(), Vec::new(), Vec::new());
        for face in Face::ALL {
            let first = mesh.positions.len() as u32;
            mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
                let outward: Vector3<f32> =
                    face.normal() + face.right() * (u - 0.5) + face.up() * (v - 0.5);
                let end = |axis: usize| if outward[axis] > 0.0 { self.max } else { self.min }[axis];
                mesh.positions.push(core::array::from_fn(end));
                normals.push(face.normal().into());
                uvs.push([u, v]);
            }
        }
        Tessellation { mesh, normals, uvs }
    }
}

impl Sphere<f32> {
    /// Returns the sphere as a grid of `segments` steps round the Y axis and `rings` steps from
    /// pole to pole. Its vertices lie on the sphere, and no triangle collapses at the poles.
    ///
    /// ```
    /// let ball = graver_geometry::Sphere::new([0.0; 3], 1.0)?.tessellate(64, 32)?;
    /// assert!(ball.mesh.closedness().is_solid());
    /// assert_eq!(ball.mesh.triangles().len(), 2 * 64 * 31);
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are fewer than 3 segments or 2 rings, or the mesh would pass [`Mesh::LIMIT`] or
    /// the range of `f32`.
    pub fn tessellate(&self, segments: u32, rings: u32) -> Result<Tessellation, Error> {
        for (what, count, fewest, allowed) in [
            ("the number of segments", segments, 3, "3 or more"),
            ("the number of rings", rings, 2, "2 or more"),
        ] {
            if count < fewest {
                return Err(Error::OutOfRange { what, value: count.into(), allowed });
            }
        }
        let (across, up) = (u64::from(segments), u64::from(rings));
        check_count("triangles", (across * (up - 1)).saturating_mul(2), Mesh::LIMIT)?;
        check_count("vertices", (across + 1) * (up + 1) - 2, Mesh::LIMIT)?;

        let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        for ring in 0..=rings {
            let (v, is_pole) = (f64::from(ring) / f64::from(rings), ring % rings == 0);
            let (height, width) = ComplexField::sin_cos(PI * (v - 0.5));
            // A pole has a vertex for each of its triangles, midway across it.
            let (width, shift) = if is_pole { (0.0, 0.5) } else { (width, 0.0) };
            for segment in 0..segments + u32::from(!is_pole) {
                let turn = f64::from(segment % segments) / f64::from(segments);
                let (x, z) = ComplexField::sin_cos(TAU * (turn - 0.5));
                let normal = Wide::new(x * width, height, z * width);
                let position = widen_point(self.center) + normal * f64::from(self.radius);
                positions.push(narrow(position).into());
                normals.push(narrow(normal).into());
                uvs.push([((f64::from(segment) + shift) / f64::from(segments)) as f32, v as f32]);
            }
        }
        Ok(Tessellation { mesh: Mesh::new(positions, grid(segments, rings))?, normals, uvs })
    }
}

fn grid(segments: u32, rings: u32) -> Vec<[u32; 3]> {
    let first_of = |ring: u32| (ring * (segments + 1)).saturating_sub(1);
    let mut triangles = Vec::new();
    for ring in 0..rings {
        for segment in 0..segments {
            let (below, above) = (first_of(ring) + segment, first_of(ring + 1) + segment);
            if ring > 0 {
                triangles.push([below, below + 1, above]);
            }
            if ring < rings - 1 {
                triangles.push([below + u32::from(ring > 0), above + 1, above]);
            }
        }
    }
    triangles
}
