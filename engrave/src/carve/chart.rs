//! The chart: the projector's view as a plane, with x right and y up from the artwork's middle.
//!
//! Lengths on it are in chart units. A unit is too small to see, yet well above the rounding of the
//! model's coordinates. Every clearance in carving is a multiple of it, so none depends on scale.

use std::f64::consts::PI;

use graver_projection::nalgebra::{Affine3, Matrix3, Point2, Point3, Vector2, Vector3};
use graver_projection::{Projector, Wrap};

use super::model::Model;
use crate::Error;

/// A point on the chart, in chart units.
pub(super) type ChartPoint = Point2<f64>;

/// The most units that the artwork may span, for polygon clipping in 64-bit integers.
const MAX_UNITS: f64 = 1e11;
/// The units wanted across the artwork or the model, whichever is smaller, and across the depth.
const UNITS_PER_SIDE: f64 = 4096.0;
const UNITS_PER_DEPTH: f64 = 64.0;
/// A unit is at least this many times the rounding of the model's coordinates.
const ROUNDINGS_PER_UNIT: f64 = 32.0;
/// If rounding leaves fewer units than these, the carve is out of scale.
const MIN_UNITS_PER_SIDE: f64 = 32.0;
const MIN_UNITS_PER_DEPTH: f64 = 4.0;
/// The overlap is the lesser of these fractions of the depth and of the model's size, but at least
/// `MIN_OVERLAP` units.
const OVERLAP_OF_DEPTH: f64 = 1.0 / 8.0;
const OVERLAP_OF_MODEL: f64 = 1.0 / 512.0;
const MIN_OVERLAP: f64 = 2.0;
/// The tolerance is the lesser of these fractions of the depth and of the overlap.
const TOLERANCE_OF_DEPTH: f64 = 1.0 / 256.0;
const TOLERANCE_OF_OVERLAP: f64 = 1.0 / 16.0;
/// The greatest fraction of the way to a wrap's centre that a tool may go.
const MAX_DROP: f64 = 0.98;
/// A step in no particular direction, in units.
const SHIFT: [f64; 3] = [0.193, 0.137, 0.109];
/// How far a wrap stops short of its seam, in units.
const SEAM_GAP: f64 = 8.0;
/// How far from a sphere's equator a wrap may go, in half turns.
const MAX_LATITUDE: f64 = 0.49;

pub(super) struct Chart {
    pub projector: Projector<f64>,
    /// The length of a chart unit, in the model's units.
    pub unit: f64,
    /// The gap between neighbouring `f32` values at the model's farthest, or a little more.
    pub rounding: f64,
    pub depth: f64,
    /// How far a tool extends past the surface, on the side where it changes nothing.
    pub overlap: f64,
}

impl Chart {
    pub fn new(projector: &Projector, model: &Model, depth: f64) -> Result<Self, Error> {
        let projector = projector.cast::<f64>();
        let [width, height] = projector.size();
        let (side, model_size) = (width.min(height), f64::from(model.bounds.size().max()));
        let rounding = (f64::from(model.reach()) + depth) * f64::from(f32::EPSILON);
        let unit = (side.min(model_size) / UNITS_PER_SIDE)
            .min(depth / UNITS_PER_DEPTH)
            .max(rounding * ROUNDINGS_PER_UNIT);
        if unit > side.min(model_size) / MIN_UNITS_PER_SIDE
            || unit > depth / MIN_UNITS_PER_DEPTH
            || width.max(height) > unit * MAX_UNITS
        {
            return Err(Error::OutOfScale);
        }
        let overlap =
            (depth * OVERLAP_OF_DEPTH).min(model_size * OVERLAP_OF_MODEL).max(unit * MIN_OVERLAP);
        Ok(Self { projector, unit, rounding, depth, overlap })
    }

    /// How far apart new vertices are kept. It is at least the rounding, and often far more, which
    /// suits readers that join with a fixed tolerance.
    pub fn precision(&self) -> f64 {
        self.unit / ROUNDINGS_PER_UNIT
    }

    /// About how far a floor may stray from the shape of a fine, smooth surface.
    pub fn tolerance(&self) -> f64 {
        (self.depth * TOLERANCE_OF_DEPTH).min(self.overlap * TOLERANCE_OF_OVERLAP)
    }

    /// The wrap's radius in chart units, which is infinite if it is flat.
    pub fn radius(&self) -> f64 {
        if self.is_flat() { f64::INFINITY } else { self.projector.radius() / self.unit }
    }

    pub fn is_flat(&self) -> bool {
        self.projector.wrap() == Wrap::Flat
    }

    /// The artwork's size. The chart is never mirrored, so the width is negative if the artwork is.
    fn signed_size(&self) -> [f64; 2] {
        let [width, height] = self.projector.size();
        [if self.projector.is_mirrored() { -width } else { width }, height]
    }

    pub fn artwork_to_chart(&self, [u, v]: [f64; 2]) -> ChartPoint {
        let [width, height] = self.signed_size();
        ChartPoint::new((u - 0.5) * width, (0.5 - v) * height) / self.unit
    }

    /// The (s, t) of the projector's formula, which is the chart turned and scaled.
    pub fn on_surface(&self, xy: ChartPoint) -> Vector2<f64> {
        let ([width, height], rows) = (self.signed_size(), self.projector.surface_to_artwork());
        let [right, down] = [0, 1].map(|row| Vector2::new(rows[(row, 0)], rows[(row, 1)]));
        (right * width * xy.x - down * height * xy.y) * self.unit
    }

    pub fn project(&self, point: Point3<f64>) -> ChartPoint {
        self.artwork_to_chart(self.projector.project(point).into())
    }

    /// The point of height 0 at `xy`, and the outward direction there.
    pub fn line(&self, xy: ChartPoint) -> (Point3<f64>, Vector3<f64>) {
        let ([width, height], xy) = (self.signed_size(), xy * self.unit);
        let (start, inward) = self.projector.ray([0.5 + xy.x / width, 0.5 - xy.y / height]);
        (start, -inward)
    }

    pub fn point(&self, xy: ChartPoint, height: f64) -> Point3<f64> {
        let (start, outward) = self.line(xy);
        start + outward * height
    }

    /// The heights that there are. A wrap's end at its centre, where rays cross.
    pub fn heights(&self) -> [f64; 2] {
        let radius = self.radius() * self.unit;
        if self.projector.is_inside() {
            [f64::NEG_INFINITY, radius]
        } else {
            [-radius, f64::INFINITY]
        }
    }

    /// Adds `rise` to a height, but stays short of a wrap's centre.
    pub fn moved(&self, height: f64, rise: f64) -> f64 {
        let [least, most] = self.heights().map(|end| (end - height) * MAX_DROP);
        height + rise.max(least).min(most)
    }

    /// A map that lowers points along the projector's rays, by at least `drop` if they are at one
    /// of these heights. It also shifts them a little, so that no edge slides along itself.
    pub fn sinking(&self, heights: impl Iterator<Item = f64>, drop: f64) -> Affine3<f64> {
        let (projector, radius) = (&self.projector, self.projector.radius());
        let sign = if projector.is_inside() { -1.0 } else { 1.0 };
        let nearest = heights.map(|it| radius + it * sign).fold(f64::INFINITY, f64::min);
        let scale = (1.0 - sign * drop / nearest.max(self.unit)).max((1.0 - MAX_DROP) / 2.0);
        let (up, mut shift) = (projector.up(), Vector3::from(SHIFT) * self.unit);
        let linear = match projector.wrap() {
            Wrap::Cylinder => Matrix3::identity() * scale + up * up.transpose() * (1.0 - scale),
            Wrap::Sphere => Matrix3::identity() * scale,
            _ => {
                shift -= projector.front() * drop;
                Matrix3::identity()
            }
        };
        shift += projector.origin() - linear * projector.origin();
        Affine3::from_matrix_unchecked(linear.to_homogeneous().append_translation(&shift))
    }

    /// For a wrap, the rectangle within which no two points share a ray: it stops short of the seam
    /// at the back, and of a sphere's poles.
    pub fn limits(&self) -> Option<[ChartPoint; 4]> {
        let (radius, [width, height]) = (self.projector.radius(), self.projector.size());
        let s = radius * PI - self.unit * SEAM_GAP;
        let t = match self.projector.wrap() {
            Wrap::Cylinder => width + height,
            Wrap::Sphere => radius * PI * MAX_LATITUDE,
            _ => return None,
        };
        Some([[-s, -t], [s, -t], [s, t], [-s, t]].map(|[s, t]| {
            self.artwork_to_chart(
                (self.projector.surface_to_artwork() * Vector3::new(s, t, 1.0)).into(),
            )
        }))
    }
}
