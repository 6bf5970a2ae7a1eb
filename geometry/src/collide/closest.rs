//! Closest points of points, segments and triangles, in closed form.
//!
//! Offsets come from cross products, so they are perpendicular to a face or an edge even when they
//! are far shorter than it. A difference of two nearby points would be mostly rounding.

use crate::real::Wide;

/// Returns a cross product that is perpendicular to both vectors even if they are nearly parallel,
/// and zero if they are parallel but for rounding.
///
/// A plain one then leans along them by far more than their own error, and so would a sliver's plane.
#[inline(always)]
pub(super) fn steady_cross(a: Wide, b: Wide) -> Wide {
    /// Squared sines of the angle between them.
    const NEARLY_PARALLEL: f64 = 1.0 / 64.0;
    const PARALLEL: f64 = (16.0 * f64::EPSILON) * (16.0 * f64::EPSILON);
    let (cross, scale) = (a.cross(&b), a.norm_squared() * b.norm_squared());
    if cross.norm_squared() > NEARLY_PARALLEL * scale {
        cross
    } else if cross.norm_squared() > PARALLEL * scale {
        cross - a * (cross.dot(&a) / a.norm_squared())
    } else {
        Wide::zeros()
    }
}

/// Returns how far along the segment its nearest point is, from 0 to 1, and that point's offset
/// from `point`.
#[inline(always)]
pub(crate) fn closest_on_segment([from, to]: [Wide; 2], point: Wide) -> (f64, Wide) {
    let (edge, offset) = (to - from, from - point);
    let (ahead, length_squared) = (-offset.dot(&edge), edge.norm_squared());
    if ahead <= 0.0 {
        (0.0, offset)
    } else if ahead >= length_squared {
        (1.0, to - point)
    } else {
        (ahead / length_squared, edge.cross(&offset.cross(&edge)) / length_squared)
    }
}

/// Returns the barycentric weights of the triangle's nearest point, and its offset from `point`.
#[inline]
pub(crate) fn closest_weights(vertices: &[Wide; 3], point: Wide) -> ([f64; 3], Wide) {
    let [a, b, c] = *vertices;
    let (edges, offsets) = ([b - a, c - b, a - c], [a - point, b - point, c - point]);
    let normal = steady_cross(edges[0], edges[1]);
    let area = |edge: usize| offsets[edge].cross(&edges[edge]).dot(&normal);
    let areas = [area(1), area(2), area(0)];
    let total = areas[0] + areas[1] + areas[2];
    if total > 0.0 && areas.iter().all(|&area| area >= 0.0) {
        let offset = normal * (normal.dot(&offsets[0]) / normal.norm_squared());
        return ([areas[0] / total, areas[1] / total, areas[2] / total], offset);
    }
    let (mut least, mut nearest) = (f64::INFINITY, ([1.0, 0.0, 0.0], offsets[0]));
    for (from, to, opposite) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        // Only an edge that the point lies beyond can hold the answer.
        if total > 0.0 && areas[opposite] > 0.0 {
            continue;
        }
        let (share, offset) = closest_on_segment([vertices[from], vertices[to]], point);
        if offset.norm_squared() < least {
            let mut weights = [0.0; 3];
            (weights[from], weights[to]) = (1.0 - share, share);
            (least, nearest) = (offset.norm_squared(), (weights, offset));
        }
    }
    nearest
}

/// Returns the second segment's point that is nearest to the first, and the offset from it to the
/// first.
pub(super) fn closest_between_segments(first: [Wide; 2], second: [Wide; 2]) -> (Wide, Wide) {
    let (ours, theirs) = (first[1] - first[0], second[1] - second[0]);
    let (between, normal) = (second[0] - first[0], steady_cross(ours, theirs));
    let scale = normal.norm_squared();
    // Where the lines are nearest, times `scale`.
    let along_ours = between.cross(&theirs).dot(&normal);
    let along_theirs = between.cross(&ours).dot(&normal);
    let is_within = |along: f64| 0.0 < along && along < scale;
    if is_within(along_ours) && is_within(along_theirs) {
        let offset = normal * (-between.dot(&normal) / scale);
        return (second[0] + theirs * (along_theirs / scale), offset);
    }
    // Otherwise an end is nearest. Projecting there and back finds which (Lumelsky, 1985).
    let share = if scale > 0.0 { (along_ours / scale).clamp(0.0, 1.0) } else { 0.0 };
    let (share, back) = closest_on_segment(second, first[0] + ours * share);
    if 0.0 < share && share < 1.0 {
        return (second[0] + theirs * share, -back);
    }
    let end = second[usize::from(share > 0.0)];
    (end, closest_on_segment(first, end).1)
}
