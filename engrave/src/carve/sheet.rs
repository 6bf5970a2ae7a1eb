//! The ink, triangulated and draped over the terrain.

use std::collections::HashSet;

use graver_projection::nalgebra;
use spade::handles::{FixedVertexHandle, VertexHandle};
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use super::chart::Spot;
use super::region::Region;
use super::terrain::{Ground, LEAST_FACING, Terrain};
use crate::Error;

type Plan = ConstrainedDelaunayTriangulation<spade::Point2<f64>>;

/// The widest angle, in radians, that one edge spans on a wrap.
const WIDEST_ARC: f64 = 0.07;
/// Edges shorter than this, in chart units, are not halved.
const SHORTEST: f64 = 8.0;
/// How many times an edge can be halved.
const ROUNDS: usize = 16;
/// How far the corners of triangles that touch only at a point are drawn apart, in chart units.
const PARTING: f64 = 0.25;

/// A surface with a rim, on which no two parts meet at a lone vertex.
pub(super) struct Sheet {
    /// Spots and their heights.
    pub vertices: Vec<(Spot, f64)>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[usize; 3]>,
    /// The edges that have one triangle, which lies to their left.
    pub rim: Vec<[usize; 2]>,
    /// The share of the ink that found no surface.
    pub missed: f64,
}

fn spot<V, D, U, F>(vertex: VertexHandle<'_, V, D, U, F>) -> Spot
where
    V: spade::HasPosition<Scalar = f64>,
{
    <[f64; 2]>::from(vertex.position()).into()
}

fn middle([a, b, c]: [Spot; 3]) -> Spot {
    a + ((b - a) + (c - a)) / 3.0
}

/// Tells whether these vertices span the gap from a lip to a foot.
fn spans_cliff(grounds: &[Ground]) -> bool {
    grounds.iter().any(|ground| ground.is_lip) && grounds.iter().any(|ground| ground.is_foot)
}

struct Draper<'a> {
    ink: &'a Region,
    terrain: &'a Terrain<'a>,
    plan: Plan,
    /// By the plan's vertex.
    grounds: Vec<Option<Ground>>,
}

impl Draper<'_> {
    fn insert(&mut self, spot: Spot) -> Result<FixedVertexHandle, Error> {
        let position = spade::mitigate_underflow(spade::Point2::new(spot.x, spot.y));
        self.plan.insert(position).map_err(|_| Error::OutOfScale)
    }

    fn join(&mut self, from: FixedVertexHandle, to: FixedVertexHandle) {
        if from != to {
            self.plan.add_constraint_and_split(from, to, |crossing| crossing);
        }
    }

    fn survey(&mut self) {
        let fresh = self.plan.vertices().skip(self.grounds.len());
        self.grounds.extend(fresh.map(|vertex| self.terrain.ground(spot(vertex))));
    }

    /// Tells whether a straight edge between two vertices would leave the surface. The terrain's
    /// breaks miss two causes of that: a wrap's curve, and shells that pass through each other.
    fn strays(
        &self,
        ends: [VertexHandle<'_, spade::Point2<f64>, (), spade::CdtEdge<()>>; 2],
    ) -> bool {
        let (chart, [a, b]) = (self.terrain.chart, ends.map(spot));
        let length = (b - a).norm();
        let [Some(from), Some(to)] = ends.map(|end| self.grounds[end.index()]) else {
            return false;
        };
        if length < SHORTEST || spans_cliff(&[from, to]) {
            return false;
        }
        let turn = (chart.line(a).1 - chart.line(b).1).norm();
        if turn > WIDEST_ARC || length > chart.radius() {
            return true;
        }
        let point = nalgebra::center(&chart.point(a, from.height), &chart.point(b, to.height));
        self.terrain.ground(chart.spot(point)).is_some_and(|ground| {
            let gap = (ground.height - chart.projector.height(point)).abs();
            ground.facing >= LEAST_FACING && gap * ground.facing > chart.overlap / 4.0
        })
    }

    fn refine(&mut self) -> Result<(), Error> {
        let mut seen = HashSet::new();
        for _ in 0..ROUNDS {
            self.survey();
            let astray = self.plan.undirected_edges().filter(|edge| {
                let sides = [edge.as_directed(), edge.as_directed().rev()];
                let mut faces = sides.into_iter().filter_map(|side| side.face().as_inner());
                seen.insert(edge.vertices().map(|vertex| vertex.fix()))
                    && faces.any(|face| self.ink.contains(middle(face.vertices().map(spot))))
                    && self.strays(edge.vertices())
            });
            let astray: Vec<_> = astray.map(|edge| edge.vertices().map(|end| end.fix())).collect();
            if astray.is_empty() {
                break;
            }
            for ends in astray {
                self.halve(ends)?;
            }
        }
        self.survey();
        Ok(())
    }

    fn halve(&mut self, [from, to]: [FixedVertexHandle; 2]) -> Result<(), Error> {
        // Halving another edge may have flipped this one away.
        let Some(edge) = self.plan.get_edge_from_neighbors(from, to) else { return Ok(()) };
        let half_way = nalgebra::center(&spot(edge.from()), &spot(edge.to()));
        // A rounded midpoint lies beside its edge, so a fixed edge has to be laid again through it.
        let was_fixed = self.plan.remove_constraint_edge(edge.as_undirected().fix());
        let half_way = self.insert(half_way)?;
        if was_fixed {
            self.join(from, half_way);
            self.join(half_way, to);
        }
        Ok(())
    }

    /// Returns whether each face is kept, and the share of the ink that found no surface.
    fn choose(&self) -> (Vec<bool>, f64) {
        let mut kept = vec![false; self.plan.num_all_faces()];
        let (mut inked, mut missed) = (0.0, 0.0);
        for face in self.plan.inner_faces() {
            let center = middle(face.vertices().map(spot));
            if !self.ink.contains(center) {
                continue;
            }
            inked += face.area();
            let is_facing =
                || self.terrain.ground(center).is_some_and(|at| at.facing >= LEAST_FACING);
            match face.vertices().map(|vertex| self.grounds[vertex.index()]) {
                [Some(a), Some(b), Some(c)] if spans_cliff(&[a, b, c]) => {}
                [Some(_), Some(_), Some(_)] if is_facing() => kept[face.index()] = true,
                _ => missed += face.area(),
            }
        }
        (kept, missed / inked)
    }

    fn into_sheet(self) -> Sheet {
        let (kept, missed) = self.choose();
        let mut vertices = Vec::new();
        // For each directed edge with a kept face to its left, the sheet's vertex at its start.
        let mut starts = vec![0; self.plan.num_directed_edges()];
        for (vertex, ground) in self.plan.vertices().zip(&self.grounds) {
            let Some(ground) = ground else { continue };
            let mut spokes: Vec<_> =
                vertex.out_edges().map(|edge| (edge, kept[edge.face().index()])).collect();
            let gap = spokes.iter().position(|&(_, is_kept)| !is_kept);
            spokes.rotate_left(gap.unwrap_or(0));
            let fans: Vec<_> =
                spokes.split(|&(_, is_kept)| !is_kept).filter(|fan| !fan.is_empty()).collect();
            for fan in &fans {
                let mut at = spot(vertex);
                if fans.len() > 1 {
                    let edge = fan[fan.len() / 2].0;
                    let inward = middle([at, spot(edge.to()), spot(edge.next().to())]) - at;
                    at += inward.cap_magnitude(PARTING) / 2.0;
                }
                fan.iter().for_each(|(edge, _)| starts[edge.index()] = vertices.len());
                vertices.push((at, ground.height));
            }
        }

        let faces = || self.plan.inner_faces().filter(|face| kept[face.index()]);
        let triangles = faces().map(|face| face.adjacent_edges().map(|edge| starts[edge.index()]));
        let rim = faces()
            .flat_map(|face| face.adjacent_edges())
            .filter(|edge| !kept[edge.rev().face().index()])
            .map(|edge| [starts[edge.index()], starts[edge.next().index()]]);
        Sheet { vertices, triangles: triangles.collect(), rim: rim.collect(), missed }
    }
}

impl Sheet {
    pub fn drape(ink: &Region, terrain: &Terrain<'_>) -> Result<Self, Error> {
        let mut draper = Draper { ink, terrain, plan: Plan::new(), grounds: Vec::new() };
        // All the vertices go in first, as one that lands beside a fixed edge would leave a sliver.
        let segments = terrain.breaks.iter().chain(&ink.edges.all);
        let ends = segments.map(|&[from, to]| Ok([draper.insert(from)?, draper.insert(to)?]));
        for [from, to] in ends.collect::<Result<Vec<_>, Error>>()? {
            draper.join(from, to);
        }
        draper.refine()?;
        let sheet = draper.into_sheet();
        if sheet.triangles.is_empty() { Err(Error::Missed) } else { Ok(sheet) }
    }

    /// The middle of each triangle.
    pub fn middles(&self) -> impl Iterator<Item = Spot> {
        self.triangles.iter().map(|triangle| middle(triangle.map(|index| self.vertices[index].0)))
    }
}
