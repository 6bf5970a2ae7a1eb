//! One ray's hit, and the surface there.

use graver_geometry::{Face, MeshHit, Side};
use graver_raster::{Float2, Float3};
use nalgebra::{Point3, SVector, Vector2, Vector3};

use super::trace::Bundle;
use crate::model::{ModelData, corners};
use crate::shading::{Look, Mapping, unit_or};
use crate::shape::{Shape, plane_uv};
use crate::stage::{Item, Stage};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub t: f32,
    pub item: u32,
    pub triangle: u32,
    /// Barycentric weights on a model, and the local point on an exact shape.
    place: Vector3<f32>,
    /// The local outward normal of an exact shape.
    outward: Vector3<f32>,
    /// 1 on the front, −1 on the back.
    side: f32,
}

impl Hit {
    #[inline(always)]
    pub fn on_mesh(item: u32, hit: &MeshHit) -> Self {
        let on_shape =
            Self::on_shape(item, hit.t, hit.barycentrics.into(), Vector3::zeros(), hit.side);
        Self { triangle: hit.triangle, ..on_shape }
    }

    #[inline(always)]
    pub fn on_shape(
        item: u32,
        t: f32,
        point: Point3<f32>,
        outward: Vector3<f32>,
        side: Side,
    ) -> Self {
        let side = if side == Side::Front { 1.0 } else { -1.0 };
        Self { t, item, triangle: 0, place: point.coords, outward, side }
    }

    #[inline(always)]
    pub fn item<'a>(&self, stage: &'a Stage<'a>) -> &'a Item<'a> {
        &stage.items[self.item as usize]
    }

    #[inline(always)]
    pub fn part(&self, item: &Item<'_>) -> usize {
        item.object.shape.model().map_or(0, |model| model.part_of(self.triangle))
    }

    #[inline(always)]
    fn corners<const N: usize>(
        &self,
        model: &ModelData,
        values: &[[f32; N]],
    ) -> [SVector<f32, N>; 3] {
        corners(values, model.mesh.triangles()[self.triangle as usize])
    }

    #[inline(always)]
    fn blend<const N: usize>(&self, model: &ModelData, values: &[[f32; N]]) -> SVector<f32, N> {
        let [a, b, c] = self.corners(model, values);
        a * self.place.x + b * self.place.y + c * self.place.z
    }

    /// The normal for shading, on the stage and on the side that was hit, at any length.
    #[inline(always)]
    pub fn normal(&self, item: &Item<'_>) -> Vector3<f32> {
        let model = item.object.shape.model();
        let outward = model.map_or(self.outward, |model| self.blend(model, &model.normals));
        item.placed.normal(outward * self.side)
    }

    pub fn unit_normal(&self, stage: &Stage<'_>, bundle: &Bundle, lane: usize) -> Vector3<f32> {
        let normal = Float3::splat(self.normal(self.item(stage)).into());
        unit_or(normal, -bundle.direction.normalize()).lane(lane).into()
    }

    /// The true normal of the surface, otherwise like [`normal`](Self::normal).
    #[inline(always)]
    pub fn flat_normal(&self, item: &Item<'_>) -> Vector3<f32> {
        let outward = item.object.shape.model().map_or(self.outward, |model| {
            let [a, b, c] = self.corners(model, model.mesh.positions());
            let size = (b - a).amax();
            ((b - a) / size).cross(&((c - a) / size))
        });
        item.placed.normal(outward * self.side)
    }

    /// From the hit to the curved surface that a triangle's normals suggest, on the stage.
    ///
    /// Shadow rays leave from there, or facets would shadow each other along the edge of the light
    /// (Hanika, 2021).
    pub fn bulge(&self, item: &Item<'_>) -> Vector3<f32> {
        let Some(model) = item.object.shape.model() else { return Vector3::zeros() };
        let point = self.blend(model, model.mesh.positions());
        let corners = self.corners(model, model.mesh.positions());
        let mut bulge = Vector3::zeros();
        for (index, normal) in self.corners(model, &model.normals).iter().enumerate() {
            let normal = normal.try_normalize(0.0).unwrap_or_default() * self.side;
            bulge += normal * (corners[index] - point).dot(&normal).max(0.0) * self.place[index];
        }
        (item.placed.matrix * bulge.push(0.0)).xyz()
    }

    /// The premultiplied vertex colour.
    #[inline(always)]
    pub fn tint(&self, item: &Item<'_>) -> [f32; 4] {
        let model = item.object.shape.model().filter(|model| !model.colors.is_empty());
        model.map_or([1.0; 4], |model| self.blend(model, &model.colors).into())
    }

    /// The texture coordinates here, and their change for each of two steps along the surface.
    pub fn uv(&self, item: &Item<'_>, steps: [[f32; 3]; 2]) -> [Vector2<f32>; 3] {
        let steps = steps.map(|step| (item.local_from_stage * Vector3::from(step).push(0.0)).xyz());
        let point = Point3::from(self.place);
        let differences = |uv_at: &dyn Fn(Point3<f32>) -> Vector2<f32>| {
            let uv = uv_at(point);
            [uv, uv_at(point + steps[0]) - uv, uv_at(point + steps[1]) - uv]
        };
        match &item.object.shape {
            Shape::Model(model) => self.mesh_uv(&model.0, steps),
            Shape::Plane(plane) => differences(&|point| plane_uv(plane, point)),
            Shape::Box(aabb) => {
                let face = Face::ALL.into_iter().find(|face| face.normal() == self.outward);
                differences(&|point| aabb.uv(face.unwrap_or(Face::Front), point).into())
            }
            Shape::Sphere(sphere) => {
                let [uv, right, down] = differences(&|point| sphere.uv(point).into());
                // A step across the seam is a short one.
                let short = |step: Vector2<f32>| Vector2::new(step.x - step.x.round(), step.y);
                [uv, short(right), short(down)]
            }
        }
    }

    fn mesh_uv(&self, model: &ModelData, steps: [Vector3<f32>; 2]) -> [Vector2<f32>; 3] {
        if model.uvs.is_empty() {
            return [Vector2::zeros(); 3];
        }
        let [a, b, c] = self.corners(model, model.mesh.positions()).map(Vector3::cast::<f64>);
        let [uv_a, uv_b, uv_c] = self.corners(model, &model.uvs);
        let normal = (b - a).cross(&(c - a));
        let dual = normal / normal.norm_squared();
        let (towards_b, towards_c) = ((c - a).cross(&dual), dual.cross(&(b - a)));
        let [right, down] = steps.map(Vector3::cast::<f64>).map(|step| {
            (uv_b - uv_a) * towards_b.dot(&step) as f32
                + (uv_c - uv_a) * towards_c.dot(&step) as f32
        });
        [self.blend(model, &model.uvs), right, down]
    }

    /// How much of the surface its maps and vertex colours leave standing here.
    pub fn coverage(&self, stage: &Stage<'_>) -> f32 {
        let item = self.item(stage);
        self.coverage_of(item, &stage.look(item, self.part(item)))
    }

    /// Coverage times the material's own opacity.
    pub fn opacity(&self, stage: &Stage<'_>) -> f32 {
        let item = self.item(stage);
        let look = stage.look(item, self.part(item));
        self.coverage_of(item, &look) * look.color[3]
    }

    fn coverage_of(&self, item: &Item<'_>, look: &Look<'_>) -> f32 {
        if !look.may_be_cut {
            return 1.0;
        }
        let mapping = Mapping {
            uv: Float2::splat(self.uv(item, [[0.0; 3]; 2])[0].into()),
            uv_steps: [Float2::splat([0.0; 2]); 2],
            position_steps: [Float3::splat([0.0; 3]); 2],
        };
        look.coverage(self.tint(item)[3].into(), &mapping).lane(0)
    }
}
