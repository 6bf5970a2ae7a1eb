//! The tool: the patch, extruded along the projector's rays.

use std::ops::ControlFlow;

use graver_geometry::{Aabb, BoundsTree};
use graver_projection::nalgebra::{Point3, Vector3};

use super::beam::Beam;
use super::chart::Chart;
use super::patch::Patch;
use super::threads;
use crate::Error;

/// How near to the tool, in chart units, a triangle counts as reached.
const REACH: f64 = 4.0;

/// A closed surface, anticlockwise from outside.
pub(super) struct Tool {
    pub positions: Vec<Point3<f64>>,
    pub triangles: Vec<[u32; 3]>,
}

fn low(vertex: usize) -> u32 {
    2 * vertex as u32
}

fn high(vertex: usize) -> u32 {
    2 * vertex as u32 + 1
}

impl Tool {
    /// Extrudes the patch by `below` under the surface and `above` over it.
    pub fn new(patch: &Patch, chart: &Chart, below: f64, above: f64) -> Self {
        let positions = patch.vertices.iter().flat_map(|&(xy, height)| {
            [-below, above].map(|rise| chart.point(xy, chart.moved(height, rise)))
        });
        let caps =
            patch.triangles.iter().map(|&[a, b, c]| [[a, b, c].map(high), [c, b, a].map(low)]);
        let walls = patch
            .boundary
            .iter()
            .map(|&[a, b]| [[low(a), low(b), high(b)], [low(a), high(b), high(a)]]);
        Self { positions: positions.collect(), triangles: caps.chain(walls).flatten().collect() }
    }

    /// The model's triangles that come within `REACH` of the tool, and a few more.
    pub fn reached(&self, patch: &Patch, beam: &Beam, chart: &Chart) -> Result<Vec<u32>, Error> {
        let margin = Vector3::repeat(REACH * chart.unit);
        let prism = |triangle: &[usize; 3]| {
            let ends = triangle.iter().flat_map(|&vertex| [low(vertex), high(vertex)]);
            let points = ends.map(|end| self.positions[end as usize]);
            let first = self.positions[low(triangle[0]) as usize];
            let (low, high) = points.fold((first, first), |(a, b), it| (a.inf(&it), b.sup(&it)));
            Aabb::new((low - margin).cast::<f32>(), (high + margin).cast::<f32>())
        };
        let prisms = patch.triangles.iter().map(prism).collect::<Result<_, _>>();
        let prisms = prisms.and_then(BoundsTree::new).map_err(|_| Error::OutOfScale)?;
        let is_reached = |&index: &u32| {
            let touches = |it| prisms.visit_overlapping(&it, ControlFlow::Break).is_break();
            beam.mesh.triangle(index).is_some_and(touches)
        };
        let near = prisms.bounds().map_or_else(Vec::new, |bounds| beam.bvh.overlapping(&bounds));
        let reached = threads::map(near.len(), |at| Some(near[at]).filter(is_reached));
        Ok(reached.into_iter().flatten().map(|index| beam.triangles[index as usize]).collect())
    }
}
