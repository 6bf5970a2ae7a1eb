//! The ink, triangulated and lifted onto the height field.

use std::collections::HashSet;

use graver_projection::nalgebra::{self, Point3};
use spade::handles::{FixedVertexHandle, VertexHandle};
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use super::chart::ChartPoint;
use super::height_field::HeightField;
use super::raycast::{HeightSample, MIN_FACING};
use super::region::Region;
use crate::Error;

type Cdt = ConstrainedDelaunayTriangulation<spade::Point2<f64>>;

/// The widest angle, in radians, that one edge spans on a wrap.
const MAX_ARC: f64 = 0.07;
/// Edges shorter than this, in chart units, are not halved.
const MIN_EDGE: f64 = 8.0;
/// The longest edge where the surface is thinned, in multiples of the spacing there.
const MAX_THINNED_EDGE: f64 = 2.5;
/// How many times an edge can be halved.
const MAX_SUBDIVISIONS: usize = 16;
/// How far the corners of triangles that touch only at a point are drawn apart, in chart units.
const PINCH_GAP: f64 = 0.25;

/// How far an edge's middle may be from the surface, as a fraction of the tool's overlap.
const MAX_SAG: f64 = 0.25;

/// A manifold surface with a boundary: no two parts of it meet at a single vertex.
#[derive(Default)]
pub(super) struct Patch {
    /// Points on the chart, and their heights.
    pub vertices: Vec<(ChartPoint, f64)>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[usize; 3]>,
    /// The edges that have one triangle, which lies to their left.
    pub boundary: Vec<[usize; 2]>,
    /// The share of the ink that found no surface.
    pub missed: f64,
    /// Where the ink found the back of a surface, and which triangle of the beam that is.
    pub backs: Vec<(Point3<f64>, u32)>,
}

fn position_of<V, D, U, F>(vertex: VertexHandle<'_, V, D, U, F>) -> ChartPoint
where
    V: spade::HasPosition<Scalar = f64>,
{
    <[f64; 2]>::from(vertex.position()).into()
}

fn centroid([a, b, c]: [ChartPoint; 3]) -> ChartPoint {
    a + ((b - a) + (c - a)) / 3.0
}

/// Tells whether these vertices span the gap between the top and the bottom of a step.
fn spans_step(samples: &[HeightSample]) -> bool {
    samples.iter().any(|sample| sample.is_step_top)
        && samples.iter().any(|sample| sample.is_step_bottom)
}

struct PatchBuilder<'a> {
    ink: &'a Region,
    field: &'a HeightField<'a>,
    cdt: Cdt,
    /// The height field at each vertex of `cdt`.
    samples: Vec<Option<HeightSample>>,
}

impl PatchBuilder<'_> {
    fn insert(&mut self, xy: ChartPoint) -> Result<FixedVertexHandle, Error> {
        let position = spade::mitigate_underflow(spade::Point2::new(xy.x, xy.y));
        self.cdt.insert(position).map_err(|_| Error::OutOfScale)
    }

    fn constrain(&mut self, from: FixedVertexHandle, to: FixedVertexHandle) {
        if from != to {
            self.cdt.add_constraint_and_split(from, to, |crossing| crossing);
        }
    }

    fn sample_new_vertices(&mut self) {
        let fresh = self.cdt.vertices().skip(self.samples.len());
        self.samples.extend(fresh.map(|vertex| self.field.sample(position_of(vertex))));
    }

    /// Tells whether a straight edge between two vertices would leave the surface. The breaklines
    /// do not cover three causes of that: a wrap's curvature, shells that pass through each
    /// other, and thinning.
    fn leaves_surface(
        &self,
        ends: [VertexHandle<'_, spade::Point2<f64>, (), spade::CdtEdge<()>>; 2],
    ) -> bool {
        let (chart, [a, b]) = (self.field.caster.chart, ends.map(position_of));
        let length = (b - a).norm();
        let [Some(from), Some(to)] = ends.map(|end| self.samples[end.index()]) else {
            return false;
        };
        if length < MIN_EDGE || spans_step(&[from, to]) {
            return false;
        }
        let turn = (chart.line(a).1 - chart.line(b).1).norm();
        let longest = self.field.thinned.spacing(nalgebra::center(&a, &b)) * MAX_THINNED_EDGE;
        if turn > MAX_ARC || length > chart.radius().min(longest) {
            return true;
        }
        let point = nalgebra::center(&chart.point(a, from.height), &chart.point(b, to.height));
        self.field.sample(chart.project(point)).is_some_and(|sample| {
            let gap = (sample.height - chart.projector.height(point)).abs();
            sample.facing >= MIN_FACING && gap * sample.facing > chart.overlap * MAX_SAG
        })
    }

    fn refine(&mut self) -> Result<(), Error> {
        let mut seen = HashSet::new();
        for _ in 0..MAX_SUBDIVISIONS {
            self.sample_new_vertices();
            let to_split = self.cdt.undirected_edges().filter(|edge| {
                let sides = [edge.as_directed(), edge.as_directed().rev()];
                let mut faces = sides.into_iter().filter_map(|side| side.face().as_inner());
                seen.insert(edge.vertices().map(|vertex| vertex.fix()))
                    && faces
                        .any(|face| self.ink.contains(centroid(face.vertices().map(position_of))))
                    && self.leaves_surface(edge.vertices())
            });
            let to_split: Vec<_> =
                to_split.map(|edge| edge.vertices().map(|end| end.fix())).collect();
            if to_split.is_empty() {
                break;
            }
            for ends in to_split {
                self.split_edge(ends)?;
            }
        }
        self.sample_new_vertices();
        Ok(())
    }

    fn split_edge(&mut self, [from, to]: [FixedVertexHandle; 2]) -> Result<(), Error> {
        // Halving another edge may have flipped this one away.
        let Some(edge) = self.cdt.get_edge_from_neighbors(from, to) else { return Ok(()) };
        let half_way = nalgebra::center(&position_of(edge.from()), &position_of(edge.to()));
        // Rounding moves the midpoint off its edge, so a constraint must be added again through it.
        let was_fixed = self.cdt.remove_constraint_edge(edge.as_undirected().fix());
        let half_way = self.insert(half_way)?;
        if was_fixed {
            self.constrain(from, half_way);
            self.constrain(half_way, to);
        }
        Ok(())
    }

    /// Returns whether each face is kept, and a patch that so far says only what was missed.
    fn classify_faces(&self) -> (Vec<bool>, Patch) {
        let mut kept = vec![false; self.cdt.num_all_faces()];
        let (mut inked, mut missed, mut backs) = (0.0, 0.0, Vec::new());
        for face in self.cdt.inner_faces() {
            let center = centroid(face.vertices().map(position_of));
            if !self.ink.contains(center) {
                continue;
            }
            inked += face.area();
            let surface = self.field.sample(center);
            if let Some(HeightSample { height, facing, triangle: Some(triangle), .. }) = surface
                && facing <= -MIN_FACING
            {
                backs.push((self.field.caster.chart.point(center, height), triangle));
            }
            let is_facing = surface.is_some_and(|at| at.facing >= MIN_FACING);
            match face.vertices().map(|vertex| self.samples[vertex.index()]) {
                [Some(a), Some(b), Some(c)] if spans_step(&[a, b, c]) => {}
                [Some(_), Some(_), Some(_)] if is_facing => kept[face.index()] = true,
                _ => missed += face.area(),
            }
        }
        (kept, Patch { missed: missed / inked, backs, ..Patch::default() })
    }

    fn into_patch(self) -> Patch {
        let (kept, patch) = self.classify_faces();
        let mut vertices = Vec::new();
        // For each directed edge with a kept face to its left, the patch's vertex at its start.
        let mut starts = vec![0; self.cdt.num_directed_edges()];
        for (vertex, sample) in self.cdt.vertices().zip(&self.samples) {
            let Some(sample) = sample else { continue };
            let mut spokes: Vec<_> =
                vertex.out_edges().map(|edge| (edge, kept[edge.face().index()])).collect();
            let gap = spokes.iter().position(|&(_, is_kept)| !is_kept);
            spokes.rotate_left(gap.unwrap_or(0));
            let fans: Vec<_> =
                spokes.split(|&(_, is_kept)| !is_kept).filter(|fan| !fan.is_empty()).collect();
            for fan in &fans {
                let mut at = position_of(vertex);
                if fans.len() > 1 {
                    let edge = fan[fan.len() / 2].0;
                    let inward =
                        centroid([at, position_of(edge.to()), position_of(edge.next().to())]) - at;
                    at += inward.cap_magnitude(PINCH_GAP) / 2.0;
                }
                fan.iter().for_each(|(edge, _)| starts[edge.index()] = vertices.len());
                vertices.push((at, sample.height));
            }
        }

        let faces = || self.cdt.inner_faces().filter(|face| kept[face.index()]);
        let triangles = faces().map(|face| face.adjacent_edges().map(|edge| starts[edge.index()]));
        let boundary = faces()
            .flat_map(|face| face.adjacent_edges())
            .filter(|edge| !kept[edge.rev().face().index()])
            .map(|edge| [starts[edge.index()], starts[edge.next().index()]]);
        Patch { vertices, triangles: triangles.collect(), boundary: boundary.collect(), ..patch }
    }
}

impl Patch {
    pub fn new(ink: &Region, field: &HeightField<'_>) -> Result<Self, Error> {
        let mut builder = PatchBuilder { ink, field, cdt: Cdt::new(), samples: Vec::new() };
        // Insert all vertices first, since one that landed beside a constraint would leave a
        // sliver.
        let segments = field.breaklines.iter().chain(&ink.edges.all);
        let ends = segments.map(|&[from, to]| Ok([builder.insert(from)?, builder.insert(to)?]));
        let ends = ends.collect::<Result<Vec<_>, Error>>()?;
        field.thinned.points.iter().try_for_each(|&xy| builder.insert(xy).map(drop))?;
        ends.into_iter().for_each(|[from, to]| builder.constrain(from, to));
        builder.refine()?;
        Ok(builder.into_patch())
    }

    /// The centroid of each triangle.
    pub fn centroids(&self) -> impl Iterator<Item = ChartPoint> {
        self.triangles.iter().map(|triangle| centroid(triangle.map(|index| self.vertices[index].0)))
    }
}
