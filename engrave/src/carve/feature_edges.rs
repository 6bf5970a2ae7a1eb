//! The mesh's creases and silhouette edges, as the projector sees them.

use graver_projection::nalgebra::{self, Point3, Vector3};

use super::chart::{Chart, ChartPoint};
use super::model::corners;
use super::raycast::{MIN_FACING, RayCaster};
use super::region::Region;
use super::thinning::{FaintPoint, Thinned};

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
/// How many times the size of its triangles a faint crease's spacing is, at least.
const FAINT: f64 = 1.5;

/// One end of a segment, in the model and on the chart.
#[derive(Clone, Copy)]
pub(super) struct Endpoint {
    pub point: Point3<f64>,
    pub xy: ChartPoint,
}

/// The visible edges near the ink.
pub(super) struct FeatureEdges {
    /// Where the surface bends, between two faces that both face the projector.
    pub creases: Vec<[Endpoint; 2]>,
    /// Where the surface turns away, so that what is seen beyond lies lower, or is nothing.
    pub silhouettes: Vec<[Endpoint; 2]>,
    /// What stands for the creases that are too faint to follow.
    pub thinned: Thinned,
}

impl FeatureEdges {
    pub fn find(caster: &RayCaster<'_>, ink: &Region) -> Self {
        let (chart, positions) = (caster.chart, caster.model.positions());
        let point = |index: usize| Point3::from(positions[index].map(f64::from));
        let projected: Vec<_> =
            (0..positions.len()).map(|index| chart.project(point(index))).collect();

        let (mut facets, mut sides) = (Vec::new(), Vec::new());
        for &triangle in caster.model.triangles() {
            let Some(facet) = Facet::new(chart, corners(positions, triangle)) else { continue };
            let edges = crate::outline::edges(&triangle).map(|[a, b]| [a.min(b), a.max(b)]);
            let near = edges.filter(|&[a, b]| {
                may_enter(chart, ink, [projected[a as usize], projected[b as usize]])
            });
            sides.extend(near.map(|ends| (ends, facets.len() as u32)));
            facets.push(facet);
        }
        sides.sort_unstable_by_key(|&([a, b], facet)| (u64::from(a) << 32 | u64::from(b), facet));

        let (mut creases, mut silhouettes) = (Vec::new(), Vec::new());
        let mut spacings = vec![f64::INFINITY; positions.len()];
        for edge in sides.chunk_by(|a, b| a.0 == b.0) {
            let vertices = edge[0].0.map(|end| end as usize);
            let ends = vertices.map(|end| Endpoint { point: point(end), xy: projected[end] });
            let &[(_, one), (_, other)] = edge else {
                subdivide(caster, ink, ends, &mut silhouettes);
                continue;
            };
            let pair = [&facets[one as usize], &facets[other as usize]];
            if (pair[0].normal - pair[1].normal).norm() < COPLANAR {
                continue;
            }
            match faint_spacing(chart, (ends[1].point - ends[0].point).norm(), pair) {
                Some(spacing) => {
                    vertices.iter().for_each(|&it| spacings[it] = spacings[it].min(spacing))
                }
                None => subdivide(caster, ink, ends, &mut creases),
            }
        }
        let faint = projected.into_iter().zip(spacings).filter(|(_, spacing)| spacing.is_finite());
        let mut thinned = Thinned::new(faint.map(|(xy, spacing)| FaintPoint { xy, spacing }));
        thinned.points.retain(|&xy| ink.contains(xy));
        Self { creases, silhouettes, thinned }
    }
}

/// A triangle that faces the projector.
struct Facet {
    normal: Vector3<f64>,
    /// The cosine of its slope.
    facing: f64,
    doubled_area: f64,
}

impl Facet {
    fn new(chart: &Chart, [a, b, c]: [Point3<f64>; 3]) -> Option<Self> {
        let mut normal = (b - a).cross(&(c - a));
        let doubled_area = normal.normalize_mut();
        let facing = normal.dot(&chart.projector.outward(a + ((b - a) + (c - a)) / 3.0));
        (facing >= MIN_FACING).then_some(Self { normal, facing, doubled_area })
    }
}

/// If a crease of this length is faint, how far apart the points of a floor may be there, in chart
/// units. It is faint if that is well over the size of its two triangles.
fn faint_spacing(chart: &Chart, length: f64, [one, other]: [&Facet; 2]) -> Option<f64> {
    let (width, facing) =
        (one.doubled_area.max(other.doubled_area) / length, one.facing.min(other.facing));
    let narrowest = one.doubled_area.min(other.doubled_area) / length;
    let curvature = (one.normal - other.normal).norm() / width.midpoint(narrowest);
    let spacing = (8.0 * chart.tolerance() * facing / curvature).sqrt();
    (spacing >= FAINT * width.max(length)).then_some(spacing * facing / chart.unit)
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
