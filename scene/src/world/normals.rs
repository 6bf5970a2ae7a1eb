//! Completing the normals of a model.

use graver_geometry::{Mesh, Smoothing};
use nalgebra::Vector3;

use super::model::{ModelData, corners};
use crate::{Error, threads};

impl ModelData {
    /// Computes every normal if there are none, or else those of the `missing` vertices.
    pub fn complete_normals(
        &mut self,
        missing: &[u32],
        smoothing: Smoothing<'_>,
    ) -> Result<(), Error> {
        let given = std::mem::take(&mut self.normals);
        if !given.is_empty() {
            self.wind_as(&given)?;
            if missing.is_empty() {
                self.normals = given;
                return Ok(());
            }
        }
        let computed = self.mesh.shading_normals(smoothing);
        let (mut positions, _) = std::mem::take(&mut self.mesh).into_parts();
        let splits = &computed.sources[positions.len()..];
        append_copies(&mut positions, splits);
        self.copy_attributes(splits);
        self.normals = computed.normals;
        if !given.is_empty() {
            for (normal, source) in self.normals.iter_mut().zip(&computed.sources) {
                if missing.binary_search(source).is_err() {
                    *normal = given[*source as usize];
                }
            }
        }
        self.mesh = Mesh::new(positions, computed.triangles)?;
        Ok(())
    }

    /// Gives new vertices all that their `sources` have, but for positions and normals.
    pub(super) fn copy_attributes(&mut self, sources: &[u32]) {
        append_copies(&mut self.uvs, sources);
        append_copies(&mut self.second_uvs, sources);
        append_copies(&mut self.tangents, sources);
        append_copies(&mut self.colors, sources);
    }

    /// Turns over the triangles whose winding contradicts their normals, unless it says which of
    /// their sides is seen.
    ///
    /// Shading flips the normal on a back face, which would light such triangles from behind.
    fn wind_as(&mut self, normals: &[[f32; 3]]) -> Result<(), Error> {
        let (positions, mut triangles) = std::mem::take(&mut self.mesh).into_parts();
        const CHUNK: usize = 1 << 14;
        let is_single_sided = |triangle: usize| {
            let part = self.parts.get(self.part_of(triangle as u32));
            part.and_then(|it| it.material.as_ref()).is_some_and(|it| it.is_single_sided)
        };
        threads::for_each_chunk(&mut triangles, CHUNK, |number, chunk| {
            for (index, triangle) in (number * CHUNK..).zip(chunk) {
                let [a, b, c] = corners(&positions, *triangle).map(Vector3::cast::<f64>);
                let given: Vector3<f32> = corners(normals, *triangle).iter().sum();
                if (b - a).cross(&(c - a)).dot(&given.cast()) < 0.0 && !is_single_sided(index) {
                    triangle.swap(1, 2);
                }
            }
        });
        self.mesh = Mesh::new(positions, triangles)?;
        Ok(())
    }
}

pub(super) fn append_copies<T: Copy>(values: &mut Vec<T>, sources: &[u32]) {
    if !values.is_empty() {
        values.reserve_exact(sources.len());
        for &source in sources {
            values.push(values[source as usize]);
        }
    }
}
