//! Eight rays, one in each lane, and an interval ray that bounds two such sets (Boulos, Wald and
//! Shirley, 2006).

use fearless_simd::{f32x8, prelude::*};

use super::eight::{Vectors, abs};
use super::{MARGIN, MIN_DIRECTION_RATIO, SlabRay, Tree, WIDTH};
use crate::Ray;

#[derive(Clone, Copy)]
pub(crate) struct RayLanes<S: Simd> {
    /// Relative to the tree's anchor.
    pub origins: Vectors<S>,
    pub margins: f32x8<S>,
    /// Of the directions' magnitudes.
    pub reciprocals: Vectors<S>,
    pub start: f32x8<S>,
    /// Whether some direction is negative on each axis.
    pub is_negative: [bool; 3],
    /// Whether the directions have one sign on each axis. Zero counts as either.
    pub has_one_heading: bool,
}

impl<S: Simd> RayLanes<S> {
    /// Takes the rays as [`transposed`] gives them.
    #[inline(always)]
    pub fn new(
        tree: &Tree,
        &[x, y, z, start, along_x, along_y, along_z, _]: &[f32x8<S>; 8],
    ) -> Self {
        let origins = [x - tree.anchor.x, y - tree.anchor.y, z - tree.anchor.z];
        let margins = origins[0].abs().max(origins[1].abs()).max(origins[2].abs()) * MARGIN;
        let direction = [along_x, along_y, along_z];
        let steps = abs(direction);
        let shortest = steps[0].max(steps[1]).max(steps[2]) * MIN_DIRECTION_RATIO;
        let (mut reciprocals, mut is_negative, mut has_one_heading) = (steps, [false; 3], true);
        for axis in 0..3 {
            is_negative[axis] = direction[axis].simd_lt(0.0).any_true();
            has_one_heading &= !(is_negative[axis] & direction[axis].simd_gt(0.0).any_true());
            reciprocals[axis] = 1.0 / steps[axis].max(shortest);
        }
        Self { origins, margins, reciprocals, start, is_negative, has_one_heading }
    }
}

/// Returns an interval ray: it enters each box no later than any ray, and leaves it no sooner.
///
/// That holds for times from zero on, if the rays go the same way along each axis.
#[inline(always)]
pub(crate) fn interval_ray<S: Simd>([low, high]: [&RayLanes<S>; 2]) -> Option<SlabRay<S>> {
    let (simd, start) = (low.start.simd, low.start.min(high.start).reduce_min());
    if start < 0.0
        || !(low.has_one_heading && high.has_one_heading)
        || low.is_negative != high.is_negative
    {
        return None;
    }
    let zeros = [f32x8::splat(simd, 0.0); 3];
    let (mut entry_scales, mut entry_offsets) = (zeros, zeros);
    let (mut exit_scales, mut exit_offsets) = (zeros, zeros);
    for axis in 0..3 {
        // Mirror the axis so that directions are positive. The greatest origin with the greatest
        // direction then enters first.
        let sign = if low.is_negative[axis] { -1.0 } else { 1.0 };
        let (origins, other_origins) = (low.origins[axis] * sign, high.origins[axis] * sign);
        let min_reciprocal = low.reciprocals[axis].min(high.reciprocals[axis]).reduce_min();
        let max_reciprocal = low.reciprocals[axis].max(high.reciprocals[axis]).reduce_max();
        let max_origin = (origins + low.margins).max(other_origins + high.margins).reduce_max();
        let min_origin = (origins - low.margins).min(other_origins - high.margins).reduce_min();
        entry_scales[axis] = f32x8::splat(simd, min_reciprocal * sign);
        entry_offsets[axis] = f32x8::splat(simd, -max_origin * min_reciprocal);
        exit_scales[axis] = f32x8::splat(simd, max_reciprocal * sign);
        exit_offsets[axis] = f32x8::splat(simd, -min_origin * max_reciprocal);
    }
    let (is_negative, start) = (low.is_negative, f32x8::splat(simd, start));
    Some(SlabRay { entry_scales, entry_offsets, exit_scales, exit_offsets, is_negative, start })
}

/// Returns each of a ray's eight numbers as a vector over the rays.
#[inline(always)]
pub(crate) fn transposed<S: Simd>(simd: S, rays: &[Ray; WIDTH]) -> [f32x8<S>; 8] {
    let mut rows = [f32x8::splat(simd, 0.0); 8];
    for (row, &Ray { origin, start, direction, end }) in rows.iter_mut().zip(rays) {
        let numbers =
            [origin.x, origin.y, origin.z, start, direction.x, direction.y, direction.z, end];
        *row = f32x8::load_array(simd, numbers);
    }
    // Three rounds of interleaving transpose an 8 × 8 matrix.
    for _ in 0..3 {
        let old = rows;
        for pair in 0..4 {
            (rows[2 * pair], rows[2 * pair + 1]) = old[pair].interleave(old[pair + 4]);
        }
    }
    rows
}
