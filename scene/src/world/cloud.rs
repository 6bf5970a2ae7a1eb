//! Making a point cloud drawable as the surface that it samples.
//!
//! The points are halved along their longest side until few are left. The spread of those gives
//! their normal, and the area that each must cover (after Hoppe et al., 1992).

use std::ops::Range;

use graver_geometry::Mesh;
use nalgebra::{Matrix3, Vector3};

use super::model::{ModelData, Patch};
use crate::{Error, threads};

/// Fewer points are more likely to be markers than a surface.
const LEAST_POINTS: usize = 1000;
const MOST_PATCHES: usize = 512;
const LEAST_PER_PATCH: usize = 256;
const MOST_PER_LEAF: usize = 24;
/// The side of a point over the mean gap. Points that lie at random then leave 0.2% uncovered.
const OVERLAP: f32 = 2.5;

#[derive(Clone, Copy)]
struct Sample {
    position: Vector3<f32>,
    vertex: u32,
}

impl ModelData {
    /// If the model is a point cloud, sorts it into patches and estimates any `missing` normals.
    /// Returns whether it was one.
    pub fn prepare_cloud(&mut self, missing: &[u32]) -> Result<bool, Error> {
        let is_cloud = self.mesh.triangles().is_empty() && self.lines.is_empty();
        if !is_cloud || self.points.len() < LEAST_POINTS {
            return Ok(false);
        }
        let sample = |&vertex: &u32| Sample {
            position: self.mesh.positions()[vertex as usize].into(),
            vertex,
        };
        let mut samples: Vec<_> = self.points.iter().map(sample).collect();
        let per_patch = samples.len().div_ceil(MOST_PATCHES / 2).max(2 * LEAST_PER_PATCH);
        let mut ranges = Vec::new();
        for points in self.parts.iter().map(|it| it.points.clone()).filter(|it| !it.is_empty()) {
            split(&mut samples[points.clone()], points.start, per_patch, &mut ranges);
        }
        let measured =
            threads::map(&ranges, |range| measure(samples[range.clone()].to_vec(), range.clone()));
        drop(samples);

        let (patches, points): (Vec<_>, Vec<_>) = measured.into_iter().unzip();
        let sorted = || points.iter().flatten();
        let normal = |&(vertex, estimate): &(u32, [f32; 3])| {
            let given = self
                .normals
                .get(vertex as usize)
                .filter(|_| missing.binary_search(&vertex).is_err());
            given.copied().unwrap_or(estimate)
        };
        self.normals = sorted().map(normal).collect();
        self.colors = sorted().filter_map(|it| self.colors.get(it.0 as usize).copied()).collect();
        self.mesh = Mesh::new(
            sorted().map(|it| self.mesh.positions()[it.0 as usize]).collect(),
            Vec::new(),
        )?;
        (self.uvs, self.second_uvs, self.tangents) = Default::default();
        self.points = (0..self.normals.len() as u32).collect();
        self.patches = patches;
        Ok(true)
    }
}

/// Sorts samples into groups of at most `most`, and adds their ranges. The first is at `start`.
fn split(samples: &mut [Sample], start: usize, most: usize, ranges: &mut Vec<Range<usize>>) {
    if samples.len() <= most {
        return ranges.push(start..start + samples.len());
    }
    let (low, high) = bounds(samples);
    let (axis, middle) = ((high - low).imax(), samples.len() / 2);
    samples.select_nth_unstable_by(middle, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    let (first, second) = samples.split_at_mut(middle);
    split(first, start, most, ranges);
    split(second, start + middle, most, ranges);
}

fn bounds(samples: &[Sample]) -> (Vector3<f32>, Vector3<f32>) {
    let first = (samples[0].position, samples[0].position);
    samples.iter().fold(first, |(low, high), it| (low.inf(&it.position), high.sup(&it.position)))
}

/// Returns a patch, and each of its vertices with a normal.
fn measure(mut samples: Vec<Sample>, vertices: Range<usize>) -> (Patch, Vec<(u32, [f32; 3])>) {
    let (mut leaves, mut gaps, mut points) =
        (Vec::new(), Vec::new(), Vec::with_capacity(samples.len()));
    split(&mut samples, 0, MOST_PER_LEAF, &mut leaves);
    for leaf in leaves.into_iter().map(|range| &samples[range]) {
        let (normal, gap) = fit_plane(leaf);
        gaps.push(gap);
        points.extend(leaf.iter().map(|sample| (sample.vertex, normal)));
    }
    // The median is not thrown by the leaves that span a hole, or hold a stray point.
    let middle = gaps.len() / 2;
    let side = OVERLAP * *gaps.select_nth_unstable_by(middle, f32::total_cmp).1;
    let (low, high) = bounds(&samples);
    let (center, radius) = ((0.5 * low + 0.5 * high).into(), (0.5 * high - 0.5 * low).norm());
    (Patch { vertices, center, radius, side }, points)
}

/// The normal of a few points, and the mean gap between those that differ.
fn fit_plane(leaf: &[Sample]) -> ([f32; 3], f32) {
    let (positions, count) = (leaf.iter().map(|it| it.position.cast::<f64>()), leaf.len() as f64);
    let mean = positions.clone().sum::<Vector3<f64>>() / count;
    let spread: Matrix3<f64> = positions.map(|it| (it - mean) * (it - mean).transpose()).sum();
    let Some(eigen) = (spread / count).try_symmetric_eigen(1e-9, 64) else {
        return ([0.0, 0.0, 1.0], 0.0);
    };
    let least = eigen.eigenvalues.imin();
    // Along a side of a rectangle, the variance is a twelfth of its square.
    let area = 12.0
        * (eigen.eigenvalues[(least + 1) % 3] * eigen.eigenvalues[(least + 2) % 3]).max(0.0).sqrt();
    let is_new =
        |&index: &usize| leaf[..index].iter().all(|it| it.position != leaf[index].position);
    let distinct = (0..leaf.len()).filter(is_new).count();
    (
        eigen.eigenvectors.column(least).into_owned().cast().into(),
        (area / distinct as f64).sqrt() as f32,
    )
}
