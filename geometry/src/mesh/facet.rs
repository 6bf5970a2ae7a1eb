//! A triangle's unit normal and corner angles, from which vertex normals are summed.

use core::f32::consts::FRAC_PI_4;

use nalgebra::{ComplexField, Vector3};

use crate::Triangle;
use crate::real::{greater, narrow, widen};

#[inline]
pub(super) fn try_normalize(sum: Vector3<f32>) -> Option<Vector3<f32>> {
    let sum = widen(&sum);
    let length = sum.norm();
    (length > 0.0).then(|| narrow(sum * length.recip()))
}

/// A triangle with a reliable normal.
pub(super) struct Facet {
    pub normal: Vector3<f32>,
    /// The cotangent of the angle at each corner.
    pub cotangents: [f32; 3],
}

impl Facet {
    /// Returns `None` for a sliver that is no wider than the rounding of its coordinates. Its
    /// normal is noise, and its one wide angle would give that noise a large weight.
    #[inline(always)]
    pub fn new(triangle: &Triangle) -> Option<Self> {
        // Only a triangle this thin, by area over squared sides, needs the test for noise.
        const SLIM: f64 = 1.0 / 64.0;
        let [a, b, c] = triangle.wide();
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let cross = ab.cross(&bc);
        let dots = [-ab.dot(&ca), -bc.dot(&ab), -ca.dot(&bc)];
        let (area, half_squares) = (cross.norm(), dots[0] + dots[1] + dots[2]);
        if area <= SLIM * half_squares {
            let noise = cross.abs().dot(&a.abs().sup(&b.abs())) * f64::from(f32::EPSILON);
            if area * area <= noise * ComplexField::sqrt(half_squares) {
                return None;
            }
        }
        let scale = area.recip();
        let cotangent = |corner: usize| (dots[corner] * scale) as f32;
        Some(Self {
            normal: narrow(cross * scale),
            cotangents: [cotangent(0), cotangent(1), cotangent(2)],
        })
    }

    #[inline(always)]
    pub fn angle(&self, corner: usize) -> f32 {
        arccotangent(self.cotangents[corner])
    }
}

/// A unit normal in three bytes, which settles most comparisons without finding the facet again.
pub(super) struct RoughNormal([i8; 3]);

impl RoughNormal {
    const ONE: f32 = 127.0;
    /// Added to a small number, this leaves the nearest whole one in the low bits.
    const ROUNDING_BIAS: f32 = 12_582_912.0;

    #[inline(always)]
    pub fn new(normal: &Vector3<f32>) -> Self {
        Self([0, 1, 2].map(|axis| (normal[axis] * Self::ONE + Self::ROUNDING_BIAS).to_bits() as i8))
    }

    /// Whether its dot product with a unit vector is at least `cosine`, whatever was rounded off.
    #[inline(always)]
    pub fn is_surely_within(&self, cosine: f32, direction: [f32; 3]) -> bool {
        // Half a step on each axis is under one step in all.
        Vector3::from(self.0.map(f32::from)).dot(&Vector3::from(direction))
            >= cosine * Self::ONE + 1.0
    }
}

/// Returns an angle to within 2e-5, and never zero, in a fraction of `atan2`'s time.
#[inline(always)]
pub(super) fn arccotangent(cotangent: f32) -> f32 {
    const MIN_ANGLE: f32 = 1e-6;
    let x = 1.0 - 2.0 / (cotangent.abs() + 1.0);
    let square = x * x;
    // Abramowitz and Stegun's polynomial for the arctangent on −1..=1.
    let terms = [0.020_835_1, -0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let arctangent = x * terms.into_iter().fold(0.0, |sum, term| sum * square + term);
    greater(2.0 * FRAC_PI_4 - (FRAC_PI_4 + arctangent).copysign(cotangent), MIN_ANGLE)
}
