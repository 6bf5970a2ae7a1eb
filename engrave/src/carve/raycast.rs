//! Rays cast at the model along the projector's direction, from points on the chart.

use graver_geometry::{Aabb, Bvh, Mesh, Ray, Side};
use graver_projection::nalgebra::Point3;

use super::beam::Beam;
use super::chart::{Chart, ChartPoint};
use super::model::corners;

/// How far above the model rays start, in chart units.
const CEILING_MARGIN: f64 = 8.0;
/// The cosine of the steepest slope that is carved.
pub(super) const MIN_FACING: f64 = 0.02;
/// The least jump in height, in chart units, that counts as a step.
const MIN_STEP: f64 = 24.0;

/// The surface at one point of the chart.
#[derive(Clone, Copy)]
pub(super) struct HeightSample {
    pub height: f64,
    /// The cosine of its slope.
    pub facing: f64,
    /// The triangle of the beam that it is on, unless it is the extended top of a step.
    pub triangle: Option<u32>,
    pub is_step_top: bool,
    pub is_step_bottom: bool,
}

pub(super) struct RayCaster<'a> {
    pub model: &'a Mesh,
    pub chart: &'a Chart,
    bvh: &'a Bvh,
    /// A height above the whole model, or that of the centre of a wrap's inside, where rays start.
    ceiling: f64,
}

impl<'a> RayCaster<'a> {
    pub fn new(beam: &'a Beam, chart: &'a Chart, bounds: &Aabb) -> Self {
        let heights = bounds.corners().map(|corner| chart.projector.height(corner.cast()));
        let ceiling = heights.into_iter().fold(f64::MIN, f64::max) + chart.unit * CEILING_MARGIN;
        let ceiling = if chart.projector.is_inside() { chart.heights()[1] } else { ceiling };
        Self { model: &beam.mesh, chart, bvh: &beam.bvh, ceiling }
    }

    /// The ray from the ceiling down to `height`, or to a wrap's centre.
    fn ray(&self, xy: ChartPoint, height: f64) -> Option<Ray> {
        let (start, outward) = self.chart.line(xy);
        let length = self.ceiling - height.max(self.chart.heights()[0]);
        let ray = Ray::new((start + outward * self.ceiling).cast::<f32>(), -outward.cast::<f32>());
        ray.and_then(|ray| ray.with_range(0.0..=length as f32)).ok()
    }

    pub fn first_surface(&self, xy: ChartPoint) -> Option<HeightSample> {
        let hit = self.bvh.closest_hit(&self.ray(xy, f64::NEG_INFINITY)?)?;
        let [a, b, c] =
            corners(self.model.positions(), self.model.triangles()[hit.triangle as usize]);
        let ((start, outward), normal) = (self.chart.line(xy), (b - a).cross(&(c - a)));
        let facing = normal.try_normalize(0.0).map_or(0.0, |normal| normal.dot(&outward));
        // Solving again in `f64` keeps the floor under a flat face exactly flat.
        let height = if facing >= MIN_FACING {
            normal.dot(&(a - start)) / normal.dot(&outward)
        } else {
            self.ceiling - f64::from(hit.t)
        };
        let triangle = Some(hit.triangle);
        Some(HeightSample { height, facing, triangle, is_step_top: false, is_step_bottom: false })
    }

    /// The least jump in height that counts as a step, in the model's units.
    pub fn min_step(&self) -> f64 {
        (self.chart.unit * MIN_STEP).min(self.chart.depth / 2.0)
    }

    /// Tells whether a point of the model is clearly behind the first surface.
    pub fn occludes(&self, xy: ChartPoint, point: Point3<f64>) -> bool {
        let above = self.chart.projector.height(point) + self.min_step();
        self.ray(xy, above).is_some_and(|ray| self.bvh.any_hit(&ray))
    }

    /// Where a cut at `xy` would come out through the back of the solid, if it would.
    pub fn exit_point(&self, xy: ChartPoint) -> Option<Point3<f64>> {
        let floor = self.first_surface(xy)?.height - self.chart.depth;
        let ray = self.ray(xy, floor - self.chart.unit)?;
        // Shells may overlap, so the ray is outside only once it has left as many as it entered.
        let mut open = 0;
        let exit = self.bvh.crossings(&ray).into_iter().find(|hit| {
            open += if hit.side == Side::Front { 1 } else { -1 };
            open == 0
        })?;
        Some(self.chart.point(xy, self.ceiling - f64::from(exit.t)))
    }
}
