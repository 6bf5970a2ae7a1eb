//! Shapes on the chart.

use clipper2_rust::{EndType, FillRule, JoinType, PathsD, PointD};
use clipper2_rust::{inflate_paths_d, intersect_d, simplify_paths, union_subjects_d};
use graver_geometry::{Aabb, BoundsTree};
use graver_projection::nalgebra::Vector2;

use super::chart::{Chart, ChartPoint};
use crate::Error;
use crate::outline::{self, Outline};

/// The decimals of a chart unit that polygon clipping keeps.
const DECIMALS: i32 = 4;
/// How far a corner may be from the line through its neighbours, and still be dropped.
const SIMPLIFY_TOLERANCE: f64 = 0.05;
/// How far a rounded offset may be from a true arc, as a fraction of its radius.
const ARC_TOLERANCE: f64 = 1.0 / 16.0;
/// How far a sharp corner may move when the ink is grown, in multiples of the growth.
const MITER_LIMIT: f64 = 4.0;
/// At how many points of the outline the width of the strokes is measured.
const STROKE_SAMPLES: usize = 200;

pub(super) type Segment = [ChartPoint; 2];

/// Line segments, with a BVH over them.
pub(super) struct Segments {
    pub all: Vec<Segment>,
    tree: BoundsTree,
}

fn bounds([a, b]: Segment, margin: f64) -> Result<Aabb, Error> {
    let low = a.inf(&b).map(|value| ((value - margin) as f32).next_down());
    let high = a.sup(&b).map(|value| ((value + margin) as f32).next_up());
    Aabb::new([low.x, low.y, 0.0], [high.x, high.y, 0.0]).map_err(|_| Error::OutOfScale)
}

impl Segments {
    pub fn new(all: Vec<Segment>) -> Result<Self, Error> {
        let boxes = all.iter().map(|&segment| bounds(segment, 0.0)).collect::<Result<_, _>>()?;
        Ok(Self { all, tree: BoundsTree::new(boxes).map_err(|_| Error::OutOfScale)? })
    }

    /// The indices of at least those segments that come within `margin` of the box round `ends`.
    pub fn near(&self, ends: Segment, margin: f64) -> impl Iterator<Item = usize> + use<> {
        let found = bounds(ends, margin).map(|query| self.tree.overlapping(&query));
        found.unwrap_or_default().into_iter().map(|index| index as usize)
    }

    /// The edge of the area within `distance` of these segments.
    pub fn offset_outline(&self, distance: f64) -> Vec<Segment> {
        let paths = self.all.iter().map(|ends| ends.map(point).to_vec()).collect();
        let (join, end) = (JoinType::Round, EndType::Round);
        edges(&inflate_paths_d(
            &paths,
            distance,
            join,
            end,
            2.0,
            DECIMALS,
            distance * ARC_TOLERANCE,
        ))
    }
}

fn point(xy: ChartPoint) -> PointD {
    PointD::new(xy.x, xy.y)
}

fn edges(paths: &PathsD) -> Vec<Segment> {
    let simple = simplify_paths(paths, SIMPLIFY_TOLERANCE, true);
    let polygons = simple.iter().filter(|path| path.len() >= 3);
    polygons
        .flat_map(|path| outline::edges(path))
        .map(|ends| ends.map(|end| ChartPoint::new(end.x, end.y)))
        .collect()
}

/// The area that the ink covers. Its edges do not cross.
pub(super) struct Region {
    pub edges: Segments,
    /// The corners of the box round it.
    pub extent: [ChartPoint; 2],
}

impl Region {
    pub fn of_ink(outlines: &[Outline], chart: &Chart, growth: f64) -> Result<Self, Error> {
        let to_chart = |corner: &[f32; 2]| point(chart.artwork_to_chart(corner.map(f64::from)));
        let paths = outlines.iter().map(|outline| outline.iter().map(to_chart).collect()).collect();
        let merged = union_subjects_d(&paths, FillRule::NonZero, DECIMALS);
        let (join, end) = (JoinType::Miter, EndType::Polygon);
        let mut grown = inflate_paths_d(&merged, growth, join, end, MITER_LIMIT, DECIMALS, 0.0);
        if let Some(limits) = chart.limits() {
            grown =
                intersect_d(&grown, &vec![limits.map(point).to_vec()], FillRule::NonZero, DECIMALS);
        }
        let edges = edges(&grown);
        let starts = edges.iter().map(|&[start, _]| [start; 2]);
        let extent =
            starts.reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])]).ok_or(Error::NoInk)?;
        Ok(Self { edges: Segments::new(edges)?, extent })
    }

    pub fn contains(&self, xy: ChartPoint) -> bool {
        // Count crossings along the box's shorter axis, which meets fewer edges.
        let size = self.extent[1] - self.extent[0];
        let (along, across) = if size.x < size.y { (0, 1) } else { (1, 0) };
        let mut exit = xy;
        exit[along] = self.extent[1][along];
        let turned = |xy: ChartPoint| [xy[along], xy[across]];
        let passed =
            self.edges.near([xy, exit], 0.0).map(|index| self.edges.all[index].map(turned));
        outline::encloses(passed, turned(xy))
    }

    /// The width of the thinner strokes: nine tenths of the outline have at least that much ink
    /// behind them. Tips and sharp corners, which any letter has, fall in the other tenth.
    pub fn stroke_width(&self) -> f64 {
        let length = |[a, b]: &Segment| (b - a).norm();
        let spacing = self.edges.all.iter().map(length).sum::<f64>() / STROKE_SAMPLES as f64;
        let (mut widths, mut next) = (Vec::new(), spacing / 2.0);
        for (index, edge @ [a, b]) in self.edges.all.iter().enumerate() {
            while next < length(edge) {
                widths.push(self.width_behind(index, a.lerp(b, next / length(edge))));
                next += spacing;
            }
            next -= length(edge);
        }
        widths.sort_by(f64::total_cmp);
        widths.get(widths.len() / 10).copied().unwrap_or(0.0)
    }

    /// How far the ink extends from a point of an edge, square to it. It lies to the edge's left.
    fn width_behind(&self, edge: usize, from: ChartPoint) -> f64 {
        let [a, b] = self.edges.all[edge];
        let along = (b - a).normalize();
        let inward = Vector2::new(-along.y, along.x);
        let span = (self.extent[1] - self.extent[0]).norm();
        let distance = |other: usize| {
            let [p, q] = self.edges.all[other].map(|end| end - from);
            let crosses = other != edge && (p.dot(&along) > 0.0) != (q.dot(&along) > 0.0);
            crosses.then(|| p.perp(&q) / inward.perp(&(q - p))).filter(|&it| it > 0.0)
        };
        let near = self.edges.near([from, from + inward * span], 0.0);
        near.filter_map(distance).fold(span, f64::min)
    }

    /// Tells whether a segment might come within `margin` of the ink.
    pub fn may_touch(&self, ends: Segment, margin: f64) -> bool {
        self.edges.near(ends, margin).next().is_some() || self.contains(ends[0])
    }
}
