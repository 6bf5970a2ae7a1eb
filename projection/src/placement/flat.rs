//! How large flat artwork can be before it slides off the surface that faces it.

use nalgebra::{Point3, Vector2, Vector3};

use super::grid::rasterize;
use super::model::Model;
use crate::basis::Basis;
use crate::real::{Real, real};

/// Samples along each side of the largest rectangle that the model's bounds allow.
const GRID: usize = 48;
/// The cosine of the steepest slope on which artwork is still legible.
const MIN_FACING: f64 = 0.35;
/// The share of the free rectangle that the artwork takes, which leaves it a border.
pub(super) const FILL: f64 = 0.8;
/// Holes and slopes shrink the rectangle to no less than this share, so that it stays legible.
const MIN_SHARE: f64 = 0.35;

#[derive(Clone, Copy)]
struct Sample<T> {
    height: T,
    is_facing: bool,
}

pub(super) fn fitted_height<T: Real>(
    model: &Model<'_, T>,
    origin: Point3<T>,
    basis: Basis<T>,
    aspect: T,
) -> T {
    let half_extent = model.half_extent(origin, basis);
    let half_height = (half_extent.x / aspect).min(half_extent.y);
    if model.is_point_cloud() || half_height <= T::zero() {
        return half_height * real(2.0 * FILL);
    }
    let middle = (GRID - 1) as f64 / 2.0;
    let per_unit =
        Vector2::new(aspect.recip(), T::one()) * (real::<T>(GRID as f64 / 2.0) / half_height);
    let mut samples = [[None::<Sample<T>>; GRID]; GRID];
    let local = |corner: Point3<T>| basis.to_local(corner - origin);
    for [a, b, c] in model.triangles() {
        // Most triangles of a fine model lie above or below the rectangle.
        let level = |corner: Point3<T>| basis.up.dot(&(corner - origin));
        let beyond = |side: T| {
            (level(a) * side > half_height)
                & (level(b) * side > half_height)
                & (level(c) * side > half_height)
        };
        if beyond(T::one()) || beyond(-T::one()) {
            continue;
        }
        let (a, b, c) = (local(a), local(b), local(c));
        let on_grid =
            |p: Vector3<T>| p.xy().component_mul(&per_unit).add_scalar(real(middle)).push(p.z);
        rasterize(GRID, [on_grid(a), on_grid(b), on_grid(c)], |x, y, height| {
            if samples[y][x].is_none_or(|sample| height > sample.height) {
                let normal = ((b - a) / model.size).cross(&((c - a) / model.size));
                let is_facing = normal.z.abs() >= normal.norm() * real(MIN_FACING);
                samples[y][x] = Some(Sample { height, is_facing });
            }
        });
    }

    let mut share = 1.0_f64;
    for (y, row) in samples.iter().enumerate() {
        for (x, sample) in row.iter().enumerate() {
            if !sample.is_some_and(|sample| sample.is_facing) {
                let ring = (x as f64 - middle).abs().max((y as f64 - middle).abs());
                share = share.min((ring - 0.5) / (middle + 0.5));
            }
        }
    }
    half_height * real(2.0 * FILL * share.max(MIN_SHARE))
}
