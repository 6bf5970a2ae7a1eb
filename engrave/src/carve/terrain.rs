//! The first surface that the projector sees, as a height over the chart.
//!
//! At a contour the height jumps. A tool that stopped exactly there would lie in the face of the
//! cliff, which booleans handle worst. So the upper surface is carried out on a *lip*, one unit
//! past the contour, and the lower one starts from a *foot*, three units past it.

use graver_geometry::{Bvh, Mesh, Ray, Side};
use graver_projection::nalgebra::Point3;

use super::chart::{Chart, Spot};
use super::corners;
use super::lines::{End, Lines};
use super::region::{Region, Segment, Segments};
use crate::Error;

/// The cosine of the steepest slope that is carved.
pub(super) const LEAST_FACING: f64 = 0.02;
/// Distances from a contour, in chart units.
const LIP: f64 = 1.0;
const FOOT: f64 = 3.0;
/// The least jump in height, in chart units, that counts as a cliff.
const CLIFF: f64 = 24.0;

/// The surface at one spot.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub height: f64,
    /// The cosine of its slope.
    pub facing: f64,
    pub is_lip: bool,
    pub is_foot: bool,
}

pub(super) struct Terrain<'a> {
    pub model: &'a Mesh,
    pub chart: &'a Chart,
    bvh: &'a Bvh,
    /// A height above the whole model, where rays start.
    ceiling: f64,
    contours: Segments,
    contour_heights: Vec<[f64; 2]>,
    /// Between these lines, the surface is one plane.
    pub breaks: Vec<Segment>,
}

impl<'a> Terrain<'a> {
    pub fn new(
        model: &'a Mesh,
        bvh: &'a Bvh,
        chart: &'a Chart,
        ink: &Region,
    ) -> Result<Self, Error> {
        let box_corners = model.bounds().ok_or(Error::Missed)?.corners();
        let heights = box_corners.iter().map(|corner| chart.projector.height(corner.cast()));
        let bare = Self {
            model,
            chart,
            bvh,
            ceiling: heights.fold(f64::MIN, f64::max) + chart.unit * 8.0,
            contours: Segments::new(Vec::new())?,
            contour_heights: Vec::new(),
            breaks: Vec::new(),
        };
        let Lines { creases, contours } = Lines::find(&bare, ink);
        let spots = |ends: &[End; 2]| ends.map(|end| end.spot);
        let contour_heights =
            contours.iter().map(|ends| ends.map(|end| chart.projector.height(end.point))).collect();
        let contours = Segments::new(contours.iter().map(spots).collect())?;
        let cliffs = [LIP, FOOT].into_iter().flat_map(|distance| contours.surround(distance));
        let breaks = creases.iter().map(spots).chain(cliffs).collect();
        Ok(Self { contours, contour_heights, breaks, ..bare })
    }

    /// The ray from the ceiling down to `height`, or to a wrap's centre.
    fn ray(&self, spot: Spot, height: f64) -> Option<Ray> {
        let (start, outward) = self.chart.line(spot);
        let length =
            (self.ceiling - height).min(self.ceiling + self.chart.radius() * self.chart.unit);
        let ray = Ray::new((start + outward * self.ceiling).cast::<f32>(), -outward.cast::<f32>());
        ray.and_then(|ray| ray.with_range(0.0..=length as f32)).ok()
    }

    fn first_surface(&self, spot: Spot) -> Option<Ground> {
        let hit = self.bvh.closest_hit(&self.ray(spot, f64::NEG_INFINITY)?)?;
        let [a, b, c] =
            corners(self.model.positions(), self.model.triangles()[hit.triangle as usize]);
        let ((start, outward), normal) = (self.chart.line(spot), (b - a).cross(&(c - a)));
        let facing = normal.try_normalize(0.0).map_or(0.0, |normal| normal.dot(&outward));
        // Solving again in `f64` keeps the floor under a flat face exactly flat.
        let height = if facing >= LEAST_FACING {
            normal.dot(&(a - start)) / normal.dot(&outward)
        } else {
            self.ceiling - f64::from(hit.t)
        };
        Some(Ground { height, facing, is_lip: false, is_foot: false })
    }

    fn cliff(&self) -> f64 {
        (self.chart.unit * CLIFF).min(self.chart.depth / 2.0)
    }

    /// Tells whether a point of the model is clearly behind the first surface.
    pub fn hides(&self, spot: Spot, point: Point3<f64>) -> bool {
        let above = self.chart.projector.height(point) + self.cliff();
        self.ray(spot, above).is_some_and(|ray| self.bvh.any_hit(&ray))
    }

    pub fn ground(&self, spot: Spot) -> Option<Ground> {
        // The highest contours whose lip, and whose foot, this spot lies on.
        let (mut lip, mut foot) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        for index in self.contours.near([spot; 2], FOOT + LIP) {
            let ([a, b], [from, to]) = (self.contours.all[index], self.contour_heights[index]);
            let share = (spot - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE);
            let share = share.clamp(0.0, 1.0);
            let (distance, height) =
                ((spot - a.lerp(&b, share)).norm(), from + (to - from) * share);
            if distance <= (LIP + FOOT) / 2.0 {
                lip = lip.max(height);
            } else if distance <= FOOT + LIP {
                foot = foot.max(height);
            }
        }
        let surface = self.first_surface(spot);
        let below = surface.map_or(f64::NEG_INFINITY, |surface| surface.height);
        let is_lip = lip > below + self.cliff();
        // Within rounding of the lip's height, the surface itself is the better figure.
        let ground = if lip > below + self.chart.rounding {
            Ground { height: lip, facing: 1.0, is_lip, is_foot: false }
        } else {
            surface?
        };
        Some(Ground { is_foot: !is_lip && foot > ground.height + self.cliff(), ..ground })
    }

    /// Where a cut at this spot would leave the solid, if it would.
    pub fn breach(&self, spot: Spot) -> Option<Point3<f64>> {
        let floor = self.first_surface(spot)?.height - self.chart.depth;
        let ray = self.ray(spot, floor - self.chart.unit)?;
        // Shells may overlap, so a back face is only a way out if it is the last one open.
        let mut open = 0;
        let exit = self.bvh.crossings(&ray).into_iter().find(|hit| {
            open += if hit.side == Side::Front { 1 } else { -1 };
            open == 0
        })?;
        Some(self.chart.point(spot, self.ceiling - f64::from(exit.t)))
    }
}
