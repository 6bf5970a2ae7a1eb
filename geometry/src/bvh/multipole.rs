//! The solid angle of a far cluster of triangles, as two terms of a Taylor series (Barill and
//! others, 2018).

use fearless_simd::{f32x8, prelude::*};
use nalgebra::{Matrix3, Point3};

use super::leaf::Leaf;
use crate::real::{Wide, narrow, widen};
use crate::tree::{LaneMask, WIDTH};
use crate::{Aabb, Triangle};

/// A cluster is far from this many of its radii on. The paper takes 2, with one more term.
const FAR_RADII: f32 = 3.0;

/// Sums over some triangles.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    area: f64,
    center: Wide,
    /// No vertex is farther from the centre.
    radius: f64,
    bounds: Option<Aabb>,
    /// The sum of the normals, each times its area.
    dipole: Wide,
    /// The sum of those, each times its offset from the centre.
    quadrupole: Matrix3<f64>,
}

impl Moments {
    pub fn of_leaf(leaf: &Leaf) -> Self {
        let (mut parts, mut count) = ([Self::default(); WIDTH], 0);
        for (part, (_, triangle)) in parts.iter_mut().zip(leaf.shapes()) {
            (*part, count) = (Self::of_triangle(&triangle), count + 1);
        }
        Self::sum(&parts[..count])
    }

    fn of_triangle(triangle: &Triangle) -> Self {
        let (vertices @ [a, b, c], dipole) = (triangle.wide(), triangle.doubled_area() / 2.0);
        let center = (a + b + c) / 3.0;
        let radius = vertices.iter().map(|vertex| (vertex - center).norm()).fold(0.0, f64::max);
        let (bounds, quadrupole) = (Some(triangle.bounds()), Matrix3::zeros());
        Self { area: dipole.norm(), center, radius, bounds, dipole, quadrupole }
    }

    pub fn sum(parts: &[Self]) -> Self {
        let bounds = parts.iter().filter_map(|part| part.bounds).reduce(|a, b| a.union(&b));
        let Some(Aabb { min, max }) = bounds else { return Self::default() };
        let area: f64 = parts.iter().map(|part| part.area).sum();
        let weighted: Wide = parts.iter().map(|part| part.center * part.area).sum();
        // The centre is rounded here, so that the series is about the point that is stored.
        let center =
            widen(&narrow::<f32>(if area > 0.0 { weighted / area } else { parts[0].center }));
        let mut sum = Self { area, center, bounds, ..Self::default() };
        for part in parts {
            sum.radius = sum.radius.max((part.center - center).norm() + part.radius);
            sum.dipole += part.dipole;
            sum.quadrupole += part.quadrupole + (part.center - center) * part.dipole.transpose();
        }
        let to_corner = (center - widen(&min.coords)).sup(&(widen(&max.coords) - center));
        Self { radius: sum.radius.min(to_corner.norm()), ..sum }
    }
}

/// The moments of a node's children, in units of each one's radius so that none overflows.
#[derive(Clone, Default)]
pub(super) struct Clusters {
    centers: [[f32; WIDTH]; 3],
    radii: [f32; WIDTH],
    dipoles: [[f32; WIDTH]; 3],
    /// The coefficients of xx, yy and zz, and then of xy, yz and zx, in the second term.
    quadrupoles: [[f32; WIDTH]; 6],
}

impl Clusters {
    pub fn set(&mut self, lane: usize, moments: &Moments) {
        let scale = if moments.radius > 0.0 { moments.radius.recip() } else { 0.0 };
        let dipole = moments.dipole * (scale * scale);
        let tensor = moments.quadrupole * (scale * scale * scale);
        self.radii[lane] = moments.radius as f32;
        for axis in 0..3 {
            let next = (axis + 1) % 3;
            self.centers[axis][lane] = moments.center[axis] as f32;
            self.dipoles[axis][lane] = dipole[axis] as f32;
            self.quadrupoles[axis][lane] = (tensor.trace() - 3.0 * tensor[(axis, axis)]) as f32;
            self.quadrupoles[3 + axis][lane] =
                (-3.0 * (tensor[(axis, next)] + tensor[(next, axis)])) as f32;
        }
    }

    /// Returns the children that are far from `point`, and the solid angle of each of those. It
    /// fuses no operations, so every processor gives the same.
    #[inline(always)]
    pub fn solid_angles<S: Simd>(&self, simd: S, point: Point3<f32>) -> (LaneMask, [f32; WIDTH]) {
        let mut toward = [f32x8::splat(simd, 0.0); 3];
        for axis in 0..3 {
            toward[axis] = f32x8::load_array_ref(simd, &self.centers[axis]) - point[axis];
        }
        let [x, y, z] = toward;
        let nearness = 1.0 / (x * x + y * y + z * z).sqrt();
        let ratios = f32x8::load_array_ref(simd, &self.radii) * nearness;
        let toward = [x * nearness, y * nearness, z * nearness];
        let (mut first, mut second) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for axis in 0..3 {
            let square = f32x8::load_array_ref(simd, &self.quadrupoles[axis]) * toward[axis];
            let mixed = f32x8::load_array_ref(simd, &self.quadrupoles[3 + axis]);
            first += f32x8::load_array_ref(simd, &self.dipoles[axis]) * toward[axis];
            second += (square + mixed * toward[(axis + 1) % 3]) * toward[axis];
        }
        let is_far = ratios.simd_lt(FAR_RADII.recip()) & nearness.simd_gt(0.0);
        (
            LaneMask(is_far.to_bitmask() as u32),
            ((first + second * ratios) * ratios * ratios).to_array(),
        )
    }
}
