//! Completing the tangents of a model.
//!
//! They are MikkTSpace's (Mikkelsen, 2008), as glTF asks: each triangle's, weighted by its angle,
//! is summed over equal vertices, with mirrored triangles apart. The reference code in `geometry`
//! also parts triangles that share only a corner, but it would take longer than all the rest of a
//! picture.

use std::collections::HashMap;

use graver_geometry::Mesh;
use nalgebra::Vector3;

use super::model::{ModelData, Part, corners};
use super::normals::append_copies;
use crate::{Error, threads};

/// What a triangle adds at its corners.
struct Contribution {
    tangents: [Vector3<f32>; 3],
    /// `None` if its texture coordinates have no area, so that it takes what its neighbours give.
    is_mirrored: Option<bool>,
}

impl ModelData {
    /// Gives tangents to the parts that have a normal map and lack them.
    pub fn complete_tangents(&mut self) -> Result<(), Error> {
        for is_on_second_uvs in [false, true] {
            let triangles = self.mesh.triangles();
            let lacks_one =
                |vertex: &u32| self.tangents.get(*vertex as usize).is_none_or(|it| it[3] == 0.0);
            let needs_them = |part: &&Part| {
                let map = part.material.as_ref().and_then(|it| it.maps.tilting());
                map.is_some_and(|map| map.is_on_second_uvs == is_on_second_uvs)
                    && triangles[part.triangles.clone()].as_flattened().iter().any(lacks_one)
            };
            let needy: Vec<_> =
                self.parts.iter().filter(needs_them).flat_map(|it| it.triangles.clone()).collect();
            let uvs = if is_on_second_uvs { &self.second_uvs } else { &self.uvs };
            if !needy.is_empty() && !uvs.is_empty() {
                let contribution = |&index: &usize| self.contribution(triangles[index], uvs);
                let (parts, firsts) = threads::join(
                    || threads::map_in_runs(&needy, contribution),
                    || self.firsts_of_equals(uvs),
                );
                self.set_tangents(&needy, &parts, &firsts)?;
            }
        }
        Ok(())
    }

    /// For each vertex, the first that has its position, normal and texture coordinates.
    fn firsts_of_equals(&self, uvs: &[[f32; 2]]) -> Vec<u32> {
        let mut known = HashMap::with_capacity(uvs.len());
        let first = |vertex: usize| {
            let ([x, y, z], [i, j, k], [u, v]) =
                (self.mesh.positions()[vertex], self.normals[vertex], uvs[vertex]);
            // Adding zero makes −0 equal to 0.
            *known
                .entry([x, y, z, i, j, k, u, v].map(|it| (it + 0.0).to_bits()))
                .or_insert(vertex as u32)
        };
        (0..uvs.len()).map(first).collect()
    }

    /// In `f64`, where the squares of a tiny or a huge triangle stay in range.
    fn contribution(&self, triangle: [u32; 3], uvs: &[[f32; 2]]) -> Contribution {
        let ([a, b, c], [uv_a, uv_b, uv_c]) =
            (corners(self.mesh.positions(), triangle), corners(uvs, triangle));
        let sides = [(b - a).cast::<f64>(), (c - b).cast(), (a - c).cast()];
        let area = (uv_b - uv_a).perp(&(uv_c - uv_a));
        let along_u = sides[0] * f64::from(uv_c.y - uv_a.y) + sides[2] * f64::from(uv_b.y - uv_a.y);
        let mut tangents = corners(&self.normals, triangle);
        for (corner, tangent) in tangents.iter_mut().enumerate() {
            let normal = tangent.cast::<f64>();
            let dual = normal * normal.norm_squared().recip();
            let flattened = |vector: Vector3<f64>| vector - dual * normal.dot(&vector);
            let (next, last, along_u) =
                (flattened(sides[corner]), flattened(-sides[(corner + 2) % 3]), flattened(along_u));
            let cosine =
                (next.dot(&last) / (next.norm_squared() * last.norm_squared()).sqrt()) as f32;
            let weight = f64::from(cosine.clamp(-1.0, 1.0).acos() * area.signum()) / along_u.norm();
            *tangent =
                if weight.is_finite() { (along_u * weight).cast() } else { Vector3::zeros() };
        }
        Contribution { tangents, is_mirrored: area.is_normal().then_some(area < 0.0) }
    }

    /// A vertex that both plain and mirrored triangles use is split in two.
    fn set_tangents(
        &mut self,
        needy: &[usize],
        parts: &[Contribution],
        firsts: &[u32],
    ) -> Result<(), Error> {
        let (mut positions, mut triangles) = std::mem::take(&mut self.mesh).into_parts();
        let mut sums = vec![[Vector3::zeros(); 2]; positions.len()];
        for (&index, part) in needy.iter().zip(parts) {
            let Some(is_mirrored) = part.is_mirrored else { continue };
            for (vertex, tangent) in triangles[index].into_iter().zip(part.tangents) {
                sums[firsts[vertex as usize] as usize][usize::from(is_mirrored)] += tangent;
            }
        }

        // What stands for each vertex in plain triangles, and in mirrored ones.
        let mut versions = vec![[None; 2]; positions.len()];
        let (mut splits, mut made) = (Vec::new(), Vec::new());
        for (&index, part) in needy.iter().zip(parts) {
            for vertex in &mut triangles[index] {
                let (sums, versions) =
                    (&sums[firsts[*vertex as usize] as usize], &mut versions[*vertex as usize]);
                let side = usize::from(part.is_mirrored.unwrap_or(sums[0] == Vector3::zeros()));
                let is_taken = versions[1 - side].is_some();
                *vertex = *versions[side].get_or_insert_with(|| {
                    let version =
                        if is_taken { (positions.len() + splits.len()) as u32 } else { *vertex };
                    splits.extend(is_taken.then_some(*vertex));
                    made.push((
                        version,
                        sums[side].try_normalize(0.0).unwrap_or_default().push([1.0, -1.0][side]),
                    ));
                    version
                });
            }
        }
        self.tangents.resize(positions.len(), [0.0; 4]);
        self.copy_attributes(&splits);
        append_copies(&mut positions, &splits);
        append_copies(&mut self.normals, &splits);
        made.into_iter()
            .for_each(|(vertex, tangent)| self.tangents[vertex as usize] = tangent.into());
        self.mesh = Mesh::new(positions, triangles)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use graver_geometry::{Smoothing, Sphere, Vertices};

    use super::*;
    use crate::{Map, Material};

    /// A lumpy ball whose texture is mirrored about a meridian, with or without shared vertices.
    fn ball(is_soup: bool) -> ModelData {
        let mut ball =
            ModelData::from(Sphere::new([0.0; 3], 1.0).unwrap().tessellate(16, 8).unwrap());
        let (mut positions, mut triangles) = std::mem::take(&mut ball.mesh).into_parts();
        positions.iter_mut().for_each(|it| it[0] += 0.2 * it[1] * it[2]);
        ball.uvs.iter_mut().for_each(|uv| uv[0] = (uv[0] - 0.5).abs() + 0.1 * uv[1] * uv[1]);
        if is_soup {
            let (sources, first) = (triangles.concat(), positions.len() as u32);
            append_copies(&mut positions, &sources);
            append_copies(&mut ball.normals, &sources);
            ball.copy_attributes(&sources);
            triangles
                .as_flattened_mut()
                .iter_mut()
                .zip(first..)
                .for_each(|(corner, copy)| *corner = copy);
        }
        let flat =
            Map::new(graver_raster::Texture::data(&[128, 128, 255, 255], 1, 1).unwrap().into());
        ball.parts[0].material = Some(Material::default().with_normal_map(flat, 1.0).into());
        ModelData { mesh: Mesh::new(positions, triangles).unwrap(), ..ball }
    }

    #[test]
    fn tangents_are_those_of_the_reference_code() {
        for is_soup in [false, true] {
            let mut ours = ball(is_soup);
            let (positions, triangles) = ours.mesh.clone().into_parts();
            let given = Vertices::new(
                positions,
                triangles,
                ours.normals.clone(),
                ours.uvs.clone(),
                Smoothing::default(),
            );
            let reference = given.unwrap().with_tangents().unwrap();
            ours.complete_tangents().unwrap();
            let pairs =
                ours.mesh.triangles().concat().into_iter().zip(reference.mesh.triangles().concat());
            let mut signs = 0.0;
            for (found, wanted) in
                pairs.map(|(a, b)| (ours.tangents[a as usize], reference.tangents[b as usize]))
            {
                assert!(
                    found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-4),
                    "{found:?}, not {wanted:?}"
                );
                signs += found[3];
            }
            assert_eq!(signs, 0.0, "half are mirrored");
        }
    }
}
