//! Completing the normals and the tangents of a model.

use graver_geometry::{Mesh, Smoothing, Vertices};
use nalgebra::Vector3;

use super::model::{ModelData, Part, corners};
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

    /// Gives MikkTSpace tangents to the parts that have a normal map and lack them, as glTF asks.
    pub fn complete_tangents(&mut self) -> Result<(), Error> {
        for is_on_second_uvs in [false, true] {
            let triangles = self.mesh.triangles();
            let lacks_one =
                |vertex: &u32| self.tangents.get(*vertex as usize).is_none_or(|it| it[3] == 0.0);
            let needs_them = |part: &&Part| {
                let map = part.material.as_ref().and_then(|it| it.maps.normal.as_ref());
                map.is_some_and(|(map, _)| map.is_on_second_uvs == is_on_second_uvs)
                    && triangles[part.triangles.clone()].as_flattened().iter().any(lacks_one)
            };
            let needy: Vec<_> =
                self.parts.iter().filter(needs_them).flat_map(|it| it.triangles.clone()).collect();
            let uvs = if is_on_second_uvs { &self.second_uvs } else { &self.uvs };
            if needy.is_empty() || uvs.is_empty() {
                continue;
            }
            let (positions, mut triangles) = std::mem::take(&mut self.mesh).into_parts();
            let (count, own) = (positions.len(), needy.iter().map(|&it| triangles[it]).collect());
            let made = Vertices::new(
                positions,
                own,
                self.normals.clone(),
                uvs.clone(),
                Smoothing::default(),
            )?;
            let Vertices { mesh, normals, tangents, sources, .. } = made.with_tangents()?;
            self.copy_attributes(&sources[count..]);
            self.tangents.resize(sources.len(), [0.0; 4]);
            for (&index, &triangle) in needy.iter().zip(mesh.triangles()) {
                triangles[index] = triangle;
                triangle
                    .into_iter()
                    .for_each(|it| self.tangents[it as usize] = tangents[it as usize]);
            }
            (self.mesh, self.normals) = (Mesh::new(mesh.into_parts().0, triangles)?, normals);
        }
        Ok(())
    }

    /// Gives new vertices all that their `sources` have, but for positions and normals.
    fn copy_attributes(&mut self, sources: &[u32]) {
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

fn append_copies<T: Copy>(values: &mut Vec<T>, sources: &[u32]) {
    if !values.is_empty() {
        values.reserve_exact(sources.len());
        for &source in sources {
            values.push(values[source as usize]);
        }
    }
}
