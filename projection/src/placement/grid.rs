//! Sampling triangles at the whole-numbered points of a square grid.

use core::ops::Range;

use nalgebra::{Vector2, Vector3};

use crate::real::{Real, real, to_f64};

/// Rows that are longer than this are cut down to the triangle first, which keeps slivers quick.
const LONG_ROW: usize = 4;

/// Calls `visit` with the column, the row and the height of each sample that a triangle covers.
#[inline]
pub(super) fn rasterize<T: Real>(
    side: usize,
    [a, b, c]: [Vector3<T>; 3],
    mut visit: impl FnMut(usize, usize, T),
) {
    let ([left, right], [bottom, top]) = (span(a.x, b.x, c.x), span(a.y, b.y, c.y));
    let columns = between(left, right, side);
    if columns.is_empty() {
        return;
    }
    for y in between(bottom, top, side) {
        let level = real::<T>(y as f64);
        let mut row = columns.clone();
        if row.len() > LONG_ROW {
            let crossing = [(a, b), (b, c), (c, a)]
                .into_iter()
                .filter(|(p, q)| p.y != q.y && p.y.min(q.y) <= level && level <= p.y.max(q.y))
                .map(|(p, q)| p.x + (q.x - p.x) * (level - p.y) / (q.y - p.y));
            let (left, right) = crossing.fold((right, left), |it, x| (it.0.min(x), it.1.max(x)));
            row = between(left - real(0.5), right + real(0.5), side);
        }
        for x in row {
            let at = Vector2::new(real::<T>(x as f64), level);
            let [p, q, r] = [a, b, c].map(|corner| corner.xy() - at);
            let weights = Vector3::new(q.perp(&r), r.perp(&p), p.perp(&q));
            if (weights.min() >= T::zero()) != (weights.max() <= T::zero()) {
                visit(x, y, weights.dot(&Vector3::new(a.z, b.z, c.z)) / weights.sum());
            }
        }
    }
}

/// The least and the greatest of three numbers, by plain comparisons, which are the fastest.
#[inline]
fn span<T: Real>(a: T, b: T, c: T) -> [T; 2] {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    [if c < low { c } else { low }, if c > high { c } else { high }]
}

/// The whole numbers from `low` to `high` that are on the grid.
#[inline]
fn between<T: Real>(low: T, high: T, side: usize) -> Range<usize> {
    // Casts round towards zero, and cost far less than `floor` without SSE4.
    let (low, high) = (to_f64(low), to_f64(high));
    let start = (low as u32 as usize).min(side);
    let end = if high < 0.0 { 0 } else { (high as u32 as usize).min(side - 1) + 1 };
    start + usize::from((start as f64) < low)..end
}
