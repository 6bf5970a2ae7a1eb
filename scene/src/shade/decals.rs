//! Painting decals: a projector's formula, with its derivatives, on lanes.

use graver_projection::Wrap;
use graver_raster::{Filter, Float, Float2, Float3, Float4, Sampler};
use nalgebra::{Matrix3, Matrix4};

use super::lanes::multiply;
use crate::camera::rays::CameraRays;
use crate::camera::transform::Transform;
use crate::world::decal::{Decal, DecalVisibility};

/// The cosines between which a decal fades in as the surface turns to face its projector.
const EDGE_ON: f32 = 0.02;
const FACING: f32 = 0.2;
/// How far outside the artwork a point may lie and still be part of its smoothed border.
const FRINGE: f32 = 0.05;

pub(crate) struct ViewDecal<'a> {
    decal: &'a Decal,
    /// Whether to look for surfaces that hide others from the projector.
    pub checks_visibility: bool,
    /// From view space to the projector's right, up and front, in units of the artwork's width.
    rows: [[f32; 3]; 3],
    offset: [f32; 3],
    normal_rows: [[f32; 3]; 3],
    /// 1 outside a wrap, and −1 inside.
    side: f32,
    radius: f32,
    artwork_rows: [[f32; 3]; 2],
}

/// A point in a projector's terms.
struct Projected {
    /// Lengths along the surface that the artwork lies on.
    surface: Float2,
    height: Float,
    outward: Float3,
}

impl<'a> ViewDecal<'a> {
    pub fn new(decal: &'a Decal, local_from_view: &Matrix4<f64>) -> Self {
        let projector = decal.projector.cast::<f64>();
        let width = projector.size()[0];
        let axes = Matrix3::from_columns(&[projector.right(), projector.up(), projector.front()]);
        let frame = (axes.transpose() / width).to_homogeneous();
        let matrix = frame.prepend_translation(&-projector.origin().coords) * local_from_view;
        let transform = Transform::new(&matrix);
        let normals =
            Matrix3::from_columns(&[0, 1, 2].map(|axis| {
                transform.normal(Matrix3::<f32>::identity().column(axis).into_owned())
            }));
        let mut artwork = projector.surface_to_artwork();
        artwork.fixed_columns_mut::<2>(0).scale_mut(width);
        // Inside a wrap, the formula takes z negated.
        let side = if projector.is_inside() { -1.0 } else { 1.0 };
        let flip = Matrix3::from_diagonal(&[1.0, 1.0, side].into());
        Self {
            decal,
            checks_visibility: true,
            rows: (flip * transform.matrix.fixed_view::<3, 3>(0, 0)).transpose().into(),
            offset: (flip * transform.point([0.0; 3])).into(),
            normal_rows: (flip * normals).transpose().into(),
            side,
            radius: (projector.radius() / width) as f32,
            artwork_rows: artwork.cast::<f32>().transpose().into(),
        }
    }

    /// Returns the decal's premultiplied colour, or `None` if no lane has any. `normal` faces the
    /// eye, so the back of a sheet gets nothing, and nothing reads mirrored.
    #[inline(always)]
    pub fn ink(
        &self,
        position: Float3,
        normal: Float3,
        camera: &CameraRays,
        filter: Filter,
    ) -> Option<Float4> {
        let point = multiply(&self.rows, position) + Float3::splat(self.offset);
        let projected = self.project(point);
        let [u_row, v_row] = self.artwork_rows;
        let uv = self.artwork_step(projected.surface) + Float2::splat([u_row[2], v_row[2]]);
        let inset = uv.min(-uv + 1.0);
        let mut shows = inset.x.min(inset.y).gt(-FRINGE);
        if !shows.any() {
            return None;
        }
        let facing = multiply(&self.normal_rows, normal).normalize().dot(projected.outward);
        shows &= facing.gt(EDGE_ON);
        if self.checks_visibility {
            let height = projected.height * self.decal.projector.size()[0];
            shows &= height.ge(min_heights(&self.decal.visibility, uv));
        }
        if !shows.any() {
            return None;
        }

        let [right, down] = camera.steps(position, normal);
        let right = self.artwork_step(self.surface_step(point, multiply(&self.rows, right)));
        let down = self.artwork_step(self.surface_step(point, multiply(&self.rows, down)));
        let across = (inset.x / (right.x.abs() + down.x.abs()) + 0.5).clamp(0.0, 1.0);
        let along = (inset.y / (right.y.abs() + down.y.abs()) + 0.5).clamp(0.0, 1.0);
        let fade = ((facing - EDGE_ON) / (FACING - EDGE_ON)).clamp(0.0, 1.0);
        let weight = across * along * fade * fade * (3.0 - fade * 2.0);
        let ink = self.sample(uv, right, down, filter) * weight;
        Some(shows.select(ink, Float4::splat([0.0; 4])))
    }

    #[inline(always)]
    fn project(&self, point: Float3) -> Projected {
        let Float3 { x, y, z } = point;
        let wrap = self.decal.projector.wrap();
        if wrap == Wrap::Flat {
            let outward = Float3::splat([0.0, 0.0, 1.0]);
            return Projected { surface: Float2::new(x, y), height: z, outward };
        }
        let (upward, radial) = if wrap == Wrap::Cylinder {
            (y, Float3::new(x, 0.0, z))
        } else {
            (y.atan2((x * x + z * z).sqrt()) * self.radius, point)
        };
        let distance = radial.length();
        Projected {
            surface: Float2::new(x.atan2(z) * self.radius, upward),
            height: (distance - self.radius) * self.side,
            outward: radial / (distance * self.side),
        }
    }

    /// The derivative of `project`, which unlike a difference has no jump at a wrap's seam.
    #[inline(always)]
    fn surface_step(&self, point: Float3, step: Float3) -> Float2 {
        let Float3 { x, y, z } = point;
        let wrap = self.decal.projector.wrap();
        if wrap == Wrap::Flat {
            return Float2::new(step.x, step.y);
        }
        let level = x * x + z * z;
        let around = (z * step.x - x * step.z) * self.radius / level;
        if wrap == Wrap::Cylinder {
            return Float2::new(around, step.y);
        }
        let rise = level * step.y - y * (x * step.x + z * step.z);
        Float2::new(around, rise * self.radius / (level.sqrt() * (level + y * y)))
    }

    #[inline(always)]
    fn artwork_step(&self, step: Float2) -> Float2 {
        let [u_row, v_row] = self.artwork_rows;
        Float2::new(step.x * u_row[0] + step.y * u_row[1], step.x * v_row[0] + step.y * v_row[1])
    }

    /// Two taps along the footprint's longer side keep letters sharp on a slanted face.
    #[inline(always)]
    fn sample(&self, uv: Float2, right: Float2, down: Float2, filter: Filter) -> Float4 {
        let texture = &*self.decal.texture;
        let texels = Float2::splat([texture.width() as f32, texture.height() as f32]);
        let (wide, tall) = (right * texels, down * texels);
        let is_wide = wide.dot(wide).gt(tall.dot(tall));
        let (half, short) = (is_wide.select(right, down) * 0.5, is_wide.select(down, right) * 0.7);
        let sampler = Sampler::default().with_wrap(graver_raster::Wrap::Clamp);
        let (mut uv, mut half) = (uv, half);
        if filter == Filter::Nearest {
            // Only where texels are larger than pixels, so that text keeps its smooth outlines.
            let is_magnified = wide.dot(wide).max(tall.dot(tall)).lt(1.0);
            let at = uv * texels;
            uv = is_magnified.select((Float2::new(at.x.floor(), at.y.floor()) + 0.5) / texels, uv);
            half = is_magnified.select(Float2::splat([0.0; 2]), half);
        }
        let first = texture.sample_gradient(sampler, uv - half * 0.5, half, short);
        (first + texture.sample_gradient(sampler, uv + half * 0.5, half, short)) * 0.5
    }
}

#[inline(always)]
fn min_heights(visibility: &DecalVisibility, uv: Float2) -> Float {
    let [columns, rows] = [visibility.cells[0] as f32, visibility.cells[1] as f32];
    let column = (uv.x * columns).clamp(0.0, columns - 1.0).floor();
    let row = (uv.y * rows).clamp(0.0, rows - 1.0).floor();
    let cells = (row * columns + column).to_uint();
    Float::from_fn(|lane| {
        visibility.min_heights.get(cells.lane(lane) as usize).copied().unwrap_or(0.0)
    })
}
