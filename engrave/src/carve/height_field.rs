//! The first surface that the projector sees, as a height over the chart.
//!
//! At a silhouette edge the height jumps, making a step. A tool that ended exactly there would be
//! coplanar with the wall of the step, which is the worst case for booleans. So the top of the step
//! is extended one unit past the silhouette, and the bottom starts three units past it.

use super::chart::ChartPoint;
use super::feature_edges::{Endpoint, FeatureEdges};
use super::raycast::{HeightSample, RayCaster};
use super::region::{Region, Segment, Segments};
use super::thinning::Thinned;
use crate::Error;

/// How far past a silhouette the top of a step ends and its bottom starts, in chart units.
const TOP_OFFSET: f64 = 1.0;
const BOTTOM_OFFSET: f64 = 3.0;

pub(super) struct HeightField<'a> {
    pub caster: &'a RayCaster<'a>,
    silhouettes: Segments,
    silhouette_heights: Vec<[f64; 2]>,
    /// Between these lines, the surface is one plane, or is thinned.
    pub breaklines: Vec<Segment>,
    pub thinned: Thinned,
}

impl<'a> HeightField<'a> {
    pub fn new(caster: &'a RayCaster<'a>, ink: &Region) -> Result<Self, Error> {
        let chart = caster.chart;
        let FeatureEdges { creases, silhouettes, thinned } = FeatureEdges::find(caster, ink);
        let projected = |ends: &[Endpoint; 2]| ends.map(|end| end.xy);
        let silhouette_heights = silhouettes
            .iter()
            .map(|ends| ends.map(|end| chart.projector.height(end.point)))
            .collect();
        let silhouettes = Segments::new(silhouettes.iter().map(projected).collect())?;
        let steps = [TOP_OFFSET, BOTTOM_OFFSET]
            .into_iter()
            .flat_map(|distance| silhouettes.offset_outline(distance));
        let breaklines = creases.iter().map(projected).chain(steps).collect();
        Ok(Self { caster, silhouettes, silhouette_heights, breaklines, thinned })
    }

    pub fn sample(&self, xy: ChartPoint) -> Option<HeightSample> {
        // The heights of the highest silhouettes whose step has its top, and its bottom, here.
        let (mut top, mut bottom) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        for index in self.silhouettes.near([xy; 2], BOTTOM_OFFSET + TOP_OFFSET) {
            let ([a, b], [from, to]) =
                (self.silhouettes.all[index], self.silhouette_heights[index]);
            let share = (xy - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE);
            let share = share.clamp(0.0, 1.0);
            let (distance, height) = ((xy - a.lerp(&b, share)).norm(), from + (to - from) * share);
            if distance <= (TOP_OFFSET + BOTTOM_OFFSET) / 2.0 {
                top = top.max(height);
            } else if distance <= BOTTOM_OFFSET + TOP_OFFSET {
                bottom = bottom.max(height);
            }
        }
        let surface = self.caster.first_surface(xy);
        let below = surface.map_or(f64::NEG_INFINITY, |surface| surface.height);
        let is_step_top = top > below + self.caster.min_step();
        // If the surface is within rounding of the step's top, its own height is more accurate.
        let sample = if top > below + self.caster.chart.rounding {
            HeightSample {
                height: top,
                facing: 1.0,
                triangle: None,
                is_step_top,
                is_step_bottom: false,
            }
        } else {
            surface?
        };
        Some(HeightSample {
            is_step_bottom: !is_step_top && bottom > sample.height + self.caster.min_step(),
            ..sample
        })
    }
}
