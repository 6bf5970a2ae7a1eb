//! The triangles in the projector's beam: those that a ray through the ink's box might meet.

use std::f64::consts::{FRAC_PI_2, PI};

use graver_geometry::{Bvh, Mesh};
use graver_projection::Wrap;
use graver_projection::nalgebra::{Point3, Vector2, Vector3};

use super::chart::{Chart, ChartPoint};
use super::model::{Excerpt, Model};
use crate::Error;

/// How far the beam extends past the ink, in chart units. It covers every other clearance.
const MARGIN: f64 = 32.0;

pub(super) struct Beam {
    pub mesh: Mesh,
    pub bvh: Bvh,
    /// The model's triangle that each of its own is.
    pub triangles: Vec<u32>,
}

impl Beam {
    pub fn new(model: &Model, chart: &Chart, extent: [ChartPoint; 2]) -> Result<Self, Error> {
        let (positions, all) = (model.mesh.positions(), model.mesh.triangles());
        let sides = Sides::new(chart, extent);
        let outcodes: Vec<_> = positions.iter().map(|&it| sides.outcode(it)).collect();
        let outcode = |vertex: u32| outcodes[vertex as usize];
        let near =
            (0..).zip(all).filter(|&(_, &[a, b, c])| outcode(a) & outcode(b) & outcode(c) == 0);
        let triangles: Vec<u32> = near.map(|(index, _)| index).collect();
        let mesh = Excerpt::new(positions, triangles.iter().map(|&it| all[it as usize]))?.mesh;
        Ok(Self { bvh: Bvh::new(&mesh), mesh, triangles })
    }
}

/// Four convex regions round the beam. A triangle with all its corners in one misses the beam.
struct Sides<'a> {
    chart: &'a Chart,
    /// The outward normals of the planes at the left and the right, and their offsets.
    planes: [(Vector3<f64>, f64); 2],
    /// The least and the greatest offset along up or, on a sphere, sine of the latitude.
    levels: [f64; 2],
}

impl<'a> Sides<'a> {
    fn new(chart: &'a Chart, [low, high]: [ChartPoint; 2]) -> Self {
        let projector = &chart.projector;
        let corners = [low, high, [low.x, high.y].into(), [high.x, low.y].into()];
        let corners = corners.map(|xy| chart.on_surface(xy));
        let margin = Vector2::repeat(MARGIN * chart.unit);
        let low = corners.iter().fold(corners[0], |a, b| a.inf(b)) - margin;
        let high = corners.iter().fold(corners[0], |a, b| a.sup(b)) + margin;

        let (right, radius) = (projector.right(), projector.radius());
        let middle = projector.front() * if projector.is_inside() { -1.0 } else { 1.0 };
        let tangent = |arc: f64| right * (arc / radius).cos() - middle * (arc / radius).sin();
        let planes = match projector.wrap() {
            Wrap::Flat => [(-right, -low.x), (right, high.x)],
            _ if high.x - low.x < radius * PI => [(-tangent(low.x), 0.0), (tangent(high.x), 0.0)],
            _ => [(right, f64::INFINITY); 2],
        };
        // Only a cone about a pole is convex, so neither may reach past the equator.
        let sine = |arc: f64| (arc / radius).clamp(-FRAC_PI_2, FRAC_PI_2).sin();
        let levels = match projector.wrap() {
            Wrap::Sphere => [sine(low.y).min(0.0), sine(high.y).max(0.0)],
            _ => [low.y, high.y],
        };
        Self { chart, planes, levels }
    }

    /// A bit for each region that a position is in.
    fn outcode(&self, position: [f32; 3]) -> u8 {
        let projector = &self.chart.projector;
        let offset = Point3::from(position).cast::<f64>() - projector.origin();
        let scale = if projector.wrap() == Wrap::Sphere { offset.norm() } else { 1.0 };
        let (level, [(left, to_left), (right, to_right)]) =
            (projector.up().dot(&offset), self.planes);
        u8::from(left.dot(&offset) > to_left)
            | u8::from(right.dot(&offset) > to_right) << 1
            | u8::from(level < self.levels[0] * scale) << 2
            | u8::from(level > self.levels[1] * scale) << 3
    }
}
