//! Vertex normals, weighted by corner angle (Thürmer and Wüthrich, 1998).
//!
//! With those weights, they do not depend on how a surface was cut into triangles.
//!
//! Most positions on most meshes are smooth, and need only a sum. So all are summed first, and
//! `creases` examines edge by edge only those where a triangle's normal is far from the mean.

use alloc::vec;
use alloc::vec::Vec;

use nalgebra::Vector3;

use super::creases::{self, Normals, Rules};
use super::facet::{Facet, RoughNormal, arccotangent, try_normalize};
use super::flat_faces;
use super::smoothing::{CreaseAngle, Smoothing, least_cosine};
use super::weld::position_ids;
use crate::{Mesh, memory, parallel};

impl Mesh {
    /// Computes normals that are smooth across edges which bend by at most `crease`, and sharp
    /// across the rest.
    ///
    /// Vertices with equal positions count as one, so texture seams and unindexed triangles do not
    /// show. A triangle that is wound against its neighbours blends with them all the same, and gets
    /// normals on its own front. Triangles of no area have no say. A vertex with no other triangles
    /// gets +Y.
    ///
    /// ```
    /// use graver_geometry::{Aabb, CreaseAngle};
    ///
    /// let cube = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh.welded(0.0)?.mesh;
    /// let sharp = cube.normals(CreaseAngle::default());
    /// let positions: Vec<_> = sharp.sources.iter().map(|&old| cube.positions()[old as usize]).collect();
    /// assert_eq!((cube.positions().len(), positions.len()), (8, 24));
    /// assert_eq!(sharp.normals[sharp.triangles[0][0] as usize], [1.0, 0.0, 0.0]);
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn normals(&self, crease: CreaseAngle) -> Normals {
        self.normals_by(Smoothing::default().with_crease_angle(crease), false)
    }

    /// Computes [`normals`](Self::normals) as a modelling program shows them: by smoothing groups,
    /// and with large flat faces kept flat.
    ///
    /// Where triangles are in no group, a flat face takes no tilt from a neighbour with under a
    /// quarter of its area. It stays smooth with a fillet, which leaves it at up to 20°, and is
    /// sharp against a bevel, which leaves it at more and is as sharp against its other neighbours.
    ///
    /// ```
    /// use graver_geometry::{Aabb, Smoothing};
    ///
    /// let cube = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh.welded(0.0)?.mesh;
    /// let rounded = cube.shading_normals(Smoothing::default().with_groups(&[Some(1); 12]));
    /// assert_eq!((rounded.normals.len(), cube.shading_normals(Smoothing::default()).normals.len()), (8, 24));
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn shading_normals(&self, smoothing: Smoothing<'_>) -> Normals {
        let has_ungrouped = (0..self.triangles.len()).any(|it| smoothing.group(it).is_none());
        self.normals_by(smoothing, has_ungrouped)
    }

    fn normals_by(&self, smoothing: Smoothing<'_>, keeps_faces_flat: bool) -> Normals {
        let find_faces = || {
            let (ids, crease_cosine) =
                (position_ids(&self.positions), least_cosine(smoothing.crease.radians()));
            let faces = if keeps_faces_flat {
                flat_faces::find(self, &ids, crease_cosine)
            } else {
                Vec::new()
            };
            (ids, faces, self.triangles.clone())
        };
        let ((mut normals, facings), (ids, faces, triangles)) =
            parallel::join(self.triangles.len(), || self.sums_at_vertices(), find_faces);
        average_by_position(&mut normals, &ids);
        let rules = Rules::new(smoothing, &faces);
        let corners = self.corners_at_creases(&normals, &facings, &ids, &rules);
        let mut result =
            Normals { sources: (0..normals.len() as u32).collect(), normals, triangles };
        creases::split(self, &ids, &corners, &rules, &mut result);
        result
    }

    /// Also returns the way that each triangle faces.
    fn sums_at_vertices(&self) -> (Vec<[f32; 3]>, Vec<RoughNormal>) {
        const BLOCK: usize = 64;
        let mut sums = memory::filled([0.0; 3], self.positions.len());
        let mut facings = Vec::with_capacity(self.triangles.len());
        // The work on a triangle is one long dependency chain. Splitting it into short loops lets
        // the processor overlap many triangles.
        for block in self.triangles.chunks(BLOCK) {
            let (mut normals, mut angles) = ([Vector3::zeros(); BLOCK], [[0.0; 3]; BLOCK]);
            for ((indices, normal), cotangents) in block.iter().zip(&mut normals).zip(&mut angles) {
                if let Some(facet) = Facet::new(&self.shape(indices)) {
                    (*normal, *cotangents) = (facet.normal, facet.cotangents);
                }
            }
            angles.as_flattened_mut().iter_mut().for_each(|angle| *angle = arccotangent(*angle));
            for ((indices, normal), angles) in block.iter().zip(normals).zip(angles) {
                for (&vertex, angle) in indices.iter().zip(angles) {
                    add(&mut sums[vertex as usize], normal * angle);
                }
            }
            facings.extend(normals[..block.len()].iter().map(RoughNormal::new));
        }
        (sums, facings)
    }

    /// Returns the position id and index of every corner that may need splitting, sorted.
    ///
    /// Normals within half the crease angle of their mean are within the crease angle of each
    /// other.
    fn corners_at_creases(
        &self,
        means: &[[f32; 3]],
        facings: &[RoughNormal],
        ids: &[u32],
        rules: &Rules<'_>,
    ) -> Vec<u64> {
        let smoothing = &rules.smoothing;
        let (cosines, unbent) = (smoothing.least_cosines(0.5), least_cosine(0.0));
        let outliers = parallel::map_ranges(self.triangles.len(), |range| {
            let mut outliers = Vec::new();
            for (triangle, indices) in range.clone().zip(&self.triangles[range]) {
                let is_special = rules.face(triangle).is_special();
                let cosine =
                    if is_special { unbent } else { cosines.of(smoothing.group(triangle)) };
                let is_near =
                    |&it: &u32| facings[triangle].is_surely_within(cosine, means[it as usize]);
                if indices.iter().all(is_near) {
                    continue;
                }
                let Some(facet) = Facet::new(&self.shape(indices)) else { continue };
                for &vertex in indices {
                    if facet.normal.dot(&Vector3::from(means[vertex as usize])) < cosine {
                        outliers.push(ids[vertex as usize]);
                    }
                }
            }
            outliers
        });
        let mut is_creased = vec![false; ids.len()];
        outliers.into_iter().flatten().for_each(|id| is_creased[id as usize] = true);
        if !smoothing.groups.is_empty() {
            self.mark_group_borders(ids, smoothing, &mut is_creased);
        }
        for (vertex, &id) in ids.iter().enumerate() {
            is_creased[vertex] = is_creased[id as usize];
        }
        let indices = self.triangles.as_flattened();
        let mut corners = parallel::map_ranges(indices.len(), |range| {
            let corners = (range.start as u64..).zip(&indices[range]);
            let creased = corners.filter(|&(_, &vertex)| is_creased[vertex as usize]);
            creased
                .map(|(corner, &vertex)| u64::from(ids[vertex as usize]) << 32 | corner)
                .collect::<Vec<_>>()
        })
        .concat();
        parallel::sort(&mut corners);
        corners
    }

    /// Marks the position ids at which triangles of different smoothing groups meet.
    fn mark_group_borders(&self, ids: &[u32], smoothing: &Smoothing<'_>, is_creased: &mut [bool]) {
        let mut firsts = vec![u32::MAX; ids.len()];
        for (triangle, indices) in self.triangles.iter().enumerate() {
            for id in indices.map(|vertex| ids[vertex as usize] as usize) {
                firsts[id] = firsts[id].min(triangle as u32);
                is_creased[id] |= smoothing.group(firsts[id] as usize) != smoothing.group(triangle);
            }
        }
    }
}

#[inline(always)]
fn add(sum: &mut [f32; 3], term: Vector3<f32>) {
    *sum = (Vector3::from(*sum) + term).into();
}

/// Replaces each vertex's sum by the unit mean over all vertices at the same position.
fn average_by_position(sums: &mut [[f32; 3]], ids: &[u32]) {
    for (vertex, &id) in ids.iter().enumerate() {
        if id as usize != vertex {
            let sum = sums[vertex].into();
            add(&mut sums[id as usize], sum);
        }
    }
    for (vertex, &id) in ids.iter().enumerate() {
        sums[vertex] = if id as usize == vertex {
            try_normalize(sums[vertex].into()).unwrap_or_else(Vector3::y).into()
        } else {
            sums[id as usize]
        };
    }
}
