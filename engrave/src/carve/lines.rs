//! The mesh's edges as the projector sees them.

use graver_projection::nalgebra::{self, Point3};

use super::chart::{Chart, Spot};
use super::corners;
use super::region::Region;
use super::terrain::{LEAST_FACING, Terrain};

/// How near to the ink, in chart units, an edge matters.
const MARGIN: f64 = 8.0;
/// How far a line may stray from an edge that a wrap bends.
const STRAY: f64 = 0.25;
/// The longest line on a wrap, in radians. A longer one might bend both ways, or cross the seam.
const LONGEST_ARC: f64 = 0.125;
/// Edges are cut into at least so many lines across the ink, as each is seen or hidden whole.
const PIECES: f64 = 16.0;
/// The angle, in radians, under which two faces count as one plane.
const COPLANAR: f64 = 1e-5;

/// One end of a line.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub point: Point3<f64>,
    pub spot: Spot,
}

/// The visible edges near the ink.
#[derive(Default)]
pub(super) struct Lines {
    /// Where the surface bends, between two faces that both face the projector.
    pub creases: Vec<[End; 2]>,
    /// Where it turns away, so that what is seen next lies lower, or is nothing.
    pub contours: Vec<[End; 2]>,
}

impl Lines {
    pub fn find(terrain: &Terrain<'_>, ink: &Region) -> Self {
        let (chart, positions) = (terrain.chart, terrain.model.positions());
        let point = |index: usize| Point3::from(positions[index].map(f64::from));
        let spots: Vec<_> = (0..positions.len()).map(|index| chart.spot(point(index))).collect();

        let mut sides = Vec::new();
        for &triangle in terrain.model.triangles() {
            let [a, b, c] = corners(positions, triangle);
            let normal = (b - a).cross(&(c - a)).normalize();
            if normal.dot(&chart.projector.outward(a + ((b - a) + (c - a)) / 3.0)) >= LEAST_FACING {
                let edges = crate::outline::edges(&triangle).map(|[a, b]| [a.min(b), a.max(b)]);
                let near =
                    edges.filter(|ends| may_enter(chart, ink, ends.map(|end| spots[end as usize])));
                sides.extend(near.map(|ends| (ends, normal)));
            }
        }
        sides.sort_by_key(|&(ends, _)| ends);

        let mut lines = Self::default();
        for edge in sides.chunk_by(|a, b| a.0 == b.0) {
            let found = match edge {
                [(_, one), (_, other)] if (one - other).norm() < COPLANAR => continue,
                [_, _] => &mut lines.creases,
                _ => &mut lines.contours,
            };
            let ends =
                edge[0].0.map(|end| End { point: point(end as usize), spot: spots[end as usize] });
            divide(terrain, ink, ends, found);
        }
        lines
    }
}

/// Tells whether the edge between two spots, however a wrap bends it, might enter the ink's box.
fn may_enter(chart: &Chart, ink: &Region, [a, b]: [Spot; 2]) -> bool {
    let length = (b - a).norm();
    let margin = MARGIN + if chart.is_flat() { 0.0 } else { length };
    let [low, high] = ink.extent;
    (low - a.sup(&b)).max() <= margin && (a.inf(&b) - high).max() <= margin
}

/// Halves an edge until its parts are short and straight, and keeps those that matter.
fn divide(terrain: &Terrain<'_>, ink: &Region, [a, b]: [End; 2], found: &mut Vec<[End; 2]>) {
    let chart = terrain.chart;
    if !may_enter(chart, ink, [a.spot, b.spot]) {
        return;
    }
    let point = nalgebra::center(&a.point, &b.point);
    let middle = End { point, spot: chart.spot(point) };
    let (along, longest) = (b.spot - a.spot, (ink.extent[1] - ink.extent[0]).norm() / PIECES);
    let is_short = along.norm() <= longest.min(chart.radius() * LONGEST_ARC);
    if is_short && along.perp(&(middle.spot - a.spot)).abs() <= along.norm() * STRAY {
        let is_seen = || [middle, a, b].iter().any(|end| !terrain.hides(end.spot, end.point));
        if ink.may_touch([a.spot, b.spot], MARGIN) && is_seen() {
            found.push([a, b]);
        }
    } else if (b.point - a.point).norm() > chart.unit {
        divide(terrain, ink, [a, middle], found);
        divide(terrain, ink, [middle, b], found);
    }
}
