//! The projector's view as a plane: x to the artwork's right and y up, from its middle.
//!
//! Lengths on it count a unit that is too small to see, yet well above the rounding of the
//! model's coordinates. Every clearance in carving is a multiple of it, so none depends on scale.

use std::f64::consts::PI;

use graver_geometry::Aabb;
use graver_projection::nalgebra::{Point2, Point3, Vector3};
use graver_projection::{Projector, Wrap};

use crate::Error;

/// A place on the chart.
pub(super) type Spot = Point2<f64>;

/// The most units that the artwork may span, for polygon clipping in 64-bit integers.
const MAX_UNITS: f64 = 1e11;

pub(super) struct Chart {
    pub projector: Projector<f64>,
    /// The chart's unit, in the model's.
    pub unit: f64,
    /// The gap between neighbouring `f32` values at the model's farthest, or a little more.
    pub rounding: f64,
    pub depth: f64,
    /// How far a tool reaches past the surface, on the side where it has no work to do.
    pub overlap: f64,
}

impl Chart {
    pub fn new(projector: &Projector, bounds: &Aabb, depth: f64) -> Result<Self, Error> {
        let projector = projector.cast::<f64>();
        let [width, height] = projector.size();
        let (side, model_size) = (width.min(height), f64::from(bounds.size().max()));
        let reach = f64::from(bounds.min().coords.amax().max(bounds.max().coords.amax()));
        let rounding = (reach + depth) * f64::from(f32::EPSILON);
        let unit = (side.min(model_size) / 4096.0).min(depth / 64.0).max(rounding * 32.0);
        if unit > side.min(model_size) / 32.0
            || unit > depth / 4.0
            || width.max(height) > unit * MAX_UNITS
        {
            return Err(Error::OutOfScale);
        }
        let overlap = (depth / 8.0).min(model_size / 512.0).max(unit * 2.0);
        Ok(Self { projector, unit, rounding, depth, overlap })
    }

    /// The wrap's radius in chart units, which is infinite if it is flat.
    pub fn radius(&self) -> f64 {
        if self.is_flat() { f64::INFINITY } else { self.projector.radius() / self.unit }
    }

    pub fn is_flat(&self) -> bool {
        self.projector.wrap() == Wrap::Flat
    }

    pub fn spot_of_artwork(&self, [u, v]: [f64; 2]) -> Spot {
        let [width, height] = self.projector.size();
        Spot::new((u - 0.5) * width, (0.5 - v) * height) / self.unit
    }

    pub fn spot(&self, point: Point3<f64>) -> Spot {
        self.spot_of_artwork(self.projector.project(point).into())
    }

    /// The point of height 0 at a spot, and the outward direction there.
    pub fn line(&self, spot: Spot) -> (Point3<f64>, Vector3<f64>) {
        let ([width, height], spot) = (self.projector.size(), spot * self.unit);
        let (start, inward) = self.projector.ray([0.5 + spot.x / width, 0.5 - spot.y / height]);
        (start, -inward)
    }

    pub fn point(&self, spot: Spot, height: f64) -> Point3<f64> {
        let (start, outward) = self.line(spot);
        start + outward * height
    }

    /// The height so far below another, but short of a wrap's centre, where the rays cross.
    pub fn below(&self, height: f64, drop: f64) -> f64 {
        let core = if self.is_flat() { f64::INFINITY } else { height + self.projector.radius() };
        height - drop.min(core * 0.98)
    }

    /// For a wrap, the rectangle within which no two spots share a ray: it stops short of the
    /// seam at the back, and of a sphere's poles.
    pub fn limits(&self) -> Option<[Spot; 4]> {
        let (radius, [width, height]) = (self.projector.radius(), self.projector.size());
        let s = radius * PI - self.unit * 8.0;
        let t = match self.projector.wrap() {
            Wrap::Cylinder => width + height,
            Wrap::Sphere => radius * PI * 0.49,
            _ => return None,
        };
        Some([[-s, -t], [s, -t], [s, t], [-s, t]].map(|[s, t]| {
            self.spot_of_artwork(
                (self.projector.surface_to_artwork() * Vector3::new(s, t, 1.0)).into(),
            )
        }))
    }
}
