//! The mesh's creases and silhouette edges, as the projector sees them.

use graver_projection::nalgebra::{self, Point3};

use super::chart::{Chart, ChartPoint};
use super::model::corners;
use super::raycast::{MIN_FACING, RayCaster};
use super::region::Region;

/// How near to the ink, in chart units, an edge matters.
const MARGIN: f64 = 8.0;
/// How far, in chart units, a segment may be from an edge that a wrap makes curved.
const FLATNESS: f64 = 0.25;
/// The longest line on a wrap, in radians. A longer one might bend both ways, or cross the seam.
const MAX_ARC: f64 = 0.125;
/// Segments are at most the ink's diagonal over this, since each is visible or hidden as a whole.
const MIN_SEGMENTS: f64 = 16.0;
/// The angle, in radians, under which two faces count as one plane.
const COPLANAR: f64 = 1e-5;

/// One end of a segment, in the model and on the chart.
#[derive(Clone, Copy)]
pub(super) struct Endpoint {
    pub point: Point3<f64>,
    pub xy: ChartPoint,
}

/// The visible edges near the ink.
#[derive(Default)]
pub(super) struct FeatureEdges {
    /// Where the surface bends, between two faces that both face the projector.
    pub creases: Vec<[Endpoint; 2]>,
    /// Where the surface turns away, so that what is seen beyond lies lower, or is nothing.
    pub silhouettes: Vec<[Endpoint; 2]>,
}

impl FeatureEdges {
    pub fn find(caster: &RayCaster<'_>, ink: &Region) -> Self {
        let (chart, positions) = (caster.chart, caster.model.positions());
        let point = |index: usize| Point3::from(positions[index].map(f64::from));
        let projected: Vec<_> =
            (0..positions.len()).map(|index| chart.project(point(index))).collect();

        let mut sides = Vec::new();
        for &triangle in caster.model.triangles() {
            let [a, b, c] = corners(positions, triangle);
            let normal = (b - a).cross(&(c - a)).normalize();
            if normal.dot(&chart.projector.outward(a + ((b - a) + (c - a)) / 3.0)) >= MIN_FACING {
                let edges = crate::outline::edges(&triangle).map(|[a, b]| [a.min(b), a.max(b)]);
                let near = edges
                    .filter(|ends| may_enter(chart, ink, ends.map(|end| projected[end as usize])));
                sides.extend(near.map(|ends| (ends, normal)));
            }
        }
        sides.sort_by_key(|&(ends, _)| ends);

        let mut lines = Self::default();
        for edge in sides.chunk_by(|a, b| a.0 == b.0) {
            let found = match edge {
                [(_, one), (_, other)] if (one - other).norm() < COPLANAR => continue,
                [_, _] => &mut lines.creases,
                _ => &mut lines.silhouettes,
            };
            let ends = edge[0]
                .0
                .map(|end| Endpoint { point: point(end as usize), xy: projected[end as usize] });
            subdivide(caster, ink, ends, found);
        }
        lines
    }
}

/// Tells whether the edge between two points, however a wrap bends it, might enter the ink's box.
fn may_enter(chart: &Chart, ink: &Region, [a, b]: [ChartPoint; 2]) -> bool {
    let length = (b - a).norm();
    let margin = MARGIN + if chart.is_flat() { 0.0 } else { length };
    let [low, high] = ink.extent;
    (low - a.sup(&b)).max() <= margin && (a.inf(&b) - high).max() <= margin
}

/// Halves an edge until its parts are short and straight, and keeps the visible ones near the ink.
fn subdivide(
    caster: &RayCaster<'_>,
    ink: &Region,
    [a, b]: [Endpoint; 2],
    found: &mut Vec<[Endpoint; 2]>,
) {
    let chart = caster.chart;
    if !may_enter(chart, ink, [a.xy, b.xy]) {
        return;
    }
    let point = nalgebra::center(&a.point, &b.point);
    let middle = Endpoint { point, xy: chart.project(point) };
    let (along, longest) = (b.xy - a.xy, (ink.extent[1] - ink.extent[0]).norm() / MIN_SEGMENTS);
    let is_short = along.norm() <= longest.min(chart.radius() * MAX_ARC);
    if is_short && along.perp(&(middle.xy - a.xy)).abs() <= along.norm() * FLATNESS {
        let is_seen = || [middle, a, b].iter().any(|end| !caster.occludes(end.xy, end.point));
        if ink.may_touch([a.xy, b.xy], MARGIN) && is_seen() {
            found.push([a, b]);
        }
    } else if (b.point - a.point).norm() > chart.unit {
        subdivide(caster, ink, [a, middle], found);
        subdivide(caster, ink, [middle, b], found);
    }
}
