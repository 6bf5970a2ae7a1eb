//! MikkTSpace tangents, by `bevy_mikktspace`.

use alloc::vec;
use alloc::vec::Vec;

use bevy_mikktspace::{Geometry, Ops, TangentSpace, generate_tangents};
use nalgebra::{ComplexField, Vector3};

use crate::Mesh;
use crate::real::{is_finite, narrow, perpendicular, unit, widen};

/// Returns the tangent at each corner of each triangle. Each list has an entry for every vertex.
pub(super) fn corner_tangents(
    mesh: &Mesh,
    normals: &[[f32; 3]],
    uvs: &[[f32; 2]],
) -> Vec<[f32; 4]> {
    let mut corners =
        Corners { mesh, normals, uvs, tangents: vec![[0.0; 4]; 3 * mesh.triangles.len()] };
    // Its error has no variants yet. A corner that it skips gets the fallback below.
    let _ = generate_tangents::<_, Maths>(&mut corners);
    for (tangent, &vertex) in corners.tangents.iter_mut().zip(mesh.triangles.as_flattened()) {
        let (normal, [x, y, z, sign]) = (widen(&normals[vertex as usize].into()), *tangent);
        // Where the texture is collapsed, any tangent will do, but a shader needs one.
        let given = Some(widen(&Vector3::new(x, y, z))).filter(is_finite);
        if given.and_then(unit).is_none_or(|given| given.dot(&normal).abs() > 0.01) {
            let sign = if sign == 0.0 { 1.0 } else { sign };
            *tangent = narrow::<f32>(perpendicular(normal)).push(sign).into();
        }
    }
    corners.tangents
}

struct Corners<'a> {
    mesh: &'a Mesh,
    normals: &'a [[f32; 3]],
    uvs: &'a [[f32; 2]],
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, triangle: usize, corner: usize) -> usize {
        self.mesh.triangles[triangle][corner] as usize
    }
}

impl Geometry<Maths> for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(triangle, corner)]
    }

    fn normal(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.normals[self.vertex(triangle, corner)]
    }

    fn tex_coord(&self, triangle: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.vertex(triangle, corner)]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, triangle: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[3 * triangle + corner] = space.tangent_encoded();
        }
    }
}

/// What the reference code uses, without `std`.
struct Maths;

impl Ops for Maths {
    fn sqrt(x: f32) -> f32 {
        ComplexField::sqrt(x)
    }

    fn acos(x: f32) -> f32 {
        ComplexField::acos(f64::from(x)) as f32
    }
}
