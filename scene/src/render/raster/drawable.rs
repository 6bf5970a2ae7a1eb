//! Instances as triangles, lines and points.

use std::ops::Range;

use graver_raster::{Compare, Cull, Draw, Winding};
use nalgebra::{Matrix4, Point3, Vector2, Vector3};

use super::plane;
use crate::camera::transform::Transform;
use crate::render::film::pixel::Film;
use crate::render::frame::{COINCIDENT, Frame, Visible};
use crate::render::instance::Instance;
use crate::shade::shading::Shading;
use crate::world::model::{ModelData, Part, Patch};
use crate::world::shape::Shape;
use crate::world::tessellation::Tessellation;
use crate::{EdgeKind, Error, threads};

pub(super) struct Drawable<'a> {
    pub instance: Instance<'a>,
    geometry: Geometry<'a>,
    /// From the mesh to view space.
    pub transform: Transform,
    clip_from_view: Matrix4<f32>,
}

enum Geometry<'a> {
    Tessellation(Tessellation<'a>),
    /// What is in view of a plane, which holds only for this frame.
    Clipped(Box<ModelData>),
}

/// A part of a drawable, with all that its shaders read.
#[derive(Clone, Copy)]
pub(super) struct DrawPart<'a> {
    pub drawable: &'a Drawable<'a>,
    pub model: &'a ModelData,
    pub positions: &'a [[f32; 3]],
    pub part: &'a Part,
    pub shading: Shading<'a>,
    pub film: Film,
}

impl<'a> Drawable<'a> {
    /// With `coarse`, spheres have few enough edges to draw.
    pub fn all(frame: &Frame<'a>, objects: &[Visible], coarse: bool) -> Result<Vec<Self>, Error> {
        let pixels = |visible: &Visible| if coarse { 0.0 } else { visible.region.longer_side() };
        let made = threads::map_in_runs(objects, |it| Self::new(frame, it.object, pixels(it)));
        made.into_iter().collect()
    }

    fn new(frame: &Frame<'a>, object: u32, pixels: f32) -> Result<Self, Error> {
        let instance = frame.instance(object)?;
        let (geometry, view_from_mesh) = match &instance.object.shape {
            Shape::Plane(plane) => {
                let clipped = plane::in_view(plane, &instance, frame)?;
                (Geometry::Clipped(clipped.into()), Matrix4::identity())
            }
            shape => {
                let tessellation = shape.tessellation(pixels);
                let view_from_mesh = instance.view_from_local * tessellation.local_from_mesh;
                (Geometry::Tessellation(tessellation), view_from_mesh)
            }
        };
        let transform = Transform::new(&view_from_mesh);
        Ok(Self { instance, geometry, transform, clip_from_view: frame.clip_from_view.cast() })
    }

    pub fn parts(&'a self, frame: &'a Frame<'a>) -> impl Iterator<Item = DrawPart<'a>> {
        let (model, positions) = match &self.geometry {
            Geometry::Tessellation(it) => (it.model, &*it.positions),
            Geometry::Clipped(model) => (&**model, model.mesh.positions()),
        };
        model.parts.iter().enumerate().map(move |(index, part)| DrawPart {
            drawable: self,
            model,
            positions,
            part,
            // Artwork lands only on triangles.
            shading: match frame.shading(&self.instance, index) {
                shading if model.patches.is_empty() => shading,
                shading => Shading { decals: &[], is_solid: false, ..shading },
            },
            film: frame.film,
        })
    }
}

impl<'a> DrawPart<'a> {
    pub fn vertices(&self) -> Range<usize> {
        0..self.positions.len()
    }

    /// A vertex's position in clip space and in view space.
    #[inline(always)]
    pub fn position(&self, index: usize) -> ([f32; 4], Point3<f32>) {
        let position = self.drawable.transform.point(self.positions[index]);
        ((self.drawable.clip_from_view * position.coords.push(1.0)).into(), position)
    }

    /// The way from a point in view space to the eye, at any length.
    #[inline(always)]
    pub fn toward_eye(&self, point: Point3<f32>) -> Vector3<f32> {
        if self.shading.camera.is_parallel { Vector3::z() } else { -point.coords }
    }

    pub fn triangles(&self) -> &'a [[u32; 3]] {
        &self.model.mesh.triangles()[self.part.triangles.clone()]
    }

    /// A draw of some of the part's triangles. Of two at one depth, the first stays, unless the
    /// other faces the eye or is see-through: the order is that of the ray renderer's layers.
    ///
    /// `under_lines` pushes them all back, so that lines and points on them win the depth test.
    pub fn faces<'i>(&self, frame: &Frame<'_>, indices: &'i [u32], under_lines: bool) -> Draw<'i> {
        let step = coincidence_step(frame);
        let steps = f32::from(!self.shading.material.is_opaque()) - f32::from(under_lines);
        let for_lines =
            if under_lines { Vector2::new(8.0, frame.line_width()) } else { Vector2::zeros() };
        let (bias, back_bias) = (step * steps - for_lines, step * -2.0);
        let mirrored = self.drawable.transform.is_mirrored;
        clipped(Draw::triangles(self.vertices()), frame.clip_plane())
            .with_indices(indices)
            .with_cull(if self.shading.material.is_single_sided { Cull::Back } else { Cull::None })
            .with_depth_test(Compare::Greater)
            .with_depth_bias(bias.x, bias.y)
            .with_back_depth_bias(back_bias.x, back_bias.y)
            .with_front_face(if mirrored { Winding::Clockwise } else { Winding::CounterClockwise })
    }

    /// Draws of the part's lines and points, if it has any.
    pub fn lines_and_points(&self, frame: &Frame<'_>) -> impl Iterator<Item = Draw<'a>> + use<'a> {
        let lines = self.model.lines[self.part.lines.clone()].as_flattened();
        let patches = &self.model.patches;
        let points =
            if patches.is_empty() { &self.model.points[self.part.points.clone()] } else { &[] };
        let of_patch = |it: &Patch| Draw::points(it.vertices.clone(), self.point_size(it, frame));
        let before = |vertex| patches.partition_point(|it| it.vertices.start < vertex);
        let own = &patches[before(self.part.points.start)..before(self.part.points.end)];
        let patches: Vec<_> = own.iter().map(of_patch).collect();
        let draws = [
            (Draw::lines(self.vertices(), 1.5 * frame.line_width()), lines),
            (Draw::points(self.vertices(), frame.point_size()), points),
        ];
        let draws = draws.into_iter().filter(|(_, indices)| !indices.is_empty());
        let draws = draws.map(|(draw, indices)| draw.with_indices(indices)).chain(patches);
        let plane = frame.clip_plane().filter(|_| !self.drawable.instance.object.is_guide);
        draws.map(move |draw| clipped(draw, plane).with_depth_test(Compare::GreaterEqual))
    }

    /// A draw of the part's edges, unless it is of an endless plane or has no triangles.
    pub fn edges(&self, frame: &Frame<'_>, kind: EdgeKind) -> Option<Draw<'a>> {
        if self.part.triangles.is_empty() || matches!(self.drawable.geometry, Geometry::Clipped(_))
        {
            return None;
        }
        let edges = &self.model.edges(kind)[self.model.part_of(self.part.triangles.start as u32)];
        let lines = clipped(Draw::lines(self.vertices(), frame.line_width()), frame.clip_plane());
        Some(lines.with_indices(edges.as_flattened()).with_depth_test(Compare::GreaterEqual))
    }

    /// The side in pixels at which a patch's points close up, unless another has been asked for.
    fn point_size(&self, patch: &Patch, frame: &Frame<'_>) -> f32 {
        const MOST_PIXELS: f32 = 256.0;
        let Drawable { transform, clip_from_view, .. } = self.drawable;
        let scale = self.drawable.instance.scale;
        // Its nearest points need the most, but some may lie right beside the eye.
        let radius = scale * patch.radius;
        let depth = (-transform.point(patch.center).z - radius).max(0.25 * radius);
        let w =
            if frame.camera.is_parallel { clip_from_view.m44 } else { -clip_from_view.m43 * depth };
        let pixels = scale * patch.side * clip_from_view.m22.abs() / w * 0.5 * frame.size[1] as f32;
        frame.point_size.unwrap_or(pixels.min(MOST_PIXELS).max(frame.point_size()))
    }
}

fn clipped(draw: Draw<'_>, plane: Option<[f32; 4]>) -> Draw<'_> {
    plane.into_iter().fold(draw, Draw::with_clip_plane)
}

/// The depth bias, as a constant and a slope, that parts two coincident faces.
fn coincidence_step(frame: &Frame<'_>) -> Vector2<f32> {
    /// Covers the rounding of the depth itself.
    const LEAST_CONSTANT: f32 = 4.0;
    /// Covers the snapping of vertices to 1/256 of a pixel.
    const SLOPE: f32 = 1.0 / 32.0;
    // With perspective, the steps of depth are in proportion to distance. Without it they are even,
    // and the focal point stands for what is looked at.
    let distance = if frame.camera.is_parallel {
        frame.focal_distance.max(frame.near) + frame.camera.breadth
    } else {
        0.5 * (frame.far + frame.near)
    };
    // The narrower the range, the more steps lie within some share of that distance.
    let magnification = 2.0 * distance / (frame.far - frame.near).max(f32::EPSILON);
    Vector2::new((COINCIDENT / f32::EPSILON * magnification).max(LEAST_CONSTANT), SLOPE)
}
