//! What rays have hit, and the surface there.

use graver_geometry::{Face, MeshHit, Side};
use graver_raster::{Float, Float2, Float3, LANES, Mask, Uint};
use nalgebra::{Point3, SVector, Vector2, Vector3};

use super::packet::{RayPacket, ShapeHit};
use crate::render::frame::Frame;
use crate::render::instance::Instance;
use crate::shade::shading::{GLASS_OPACITY, Shading};
use crate::shade::surface::TexCoords;
use crate::world::model::{ModelData, corners};
use crate::world::shape::{Shape, plane_uv};

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub t: f32,
    pub object: u32,
    /// Meaningless on an exact shape.
    pub triangle: u32,
    /// Barycentric weights on a model, and the local point on an exact shape.
    place: Vector3<f32>,
    /// The local outward normal of an exact shape.
    outward: Vector3<f32>,
    /// 1 on the front, −1 on the back.
    side: f32,
}

/// A [`Hit`] on each lane. `t` is infinite where there is none.
pub(super) struct Hits {
    pub t: Float,
    /// The place of each in its ray's order of [layers](super::layers).
    pub order: Float,
    pub object: Uint,
    pub triangle: Uint,
    place: Float3,
    pub outward: Float3,
    pub side: Float,
}

impl Hits {
    #[inline(always)]
    pub fn none() -> Self {
        let (nothing, zero) = (Uint::splat(0), Float3::splat([0.0; 3]));
        let (t, side) = (f32::INFINITY.into(), 1.0.into());
        Self { t, order: t, object: nothing, triangle: nothing, place: zero, outward: zero, side }
    }

    /// The lanes where a hit on `object` comes first. Of two at one place in the order the earlier
    /// object wins, as in the rasterizer, whichever was tried first.
    #[inline(always)]
    pub fn lose_to(&self, order: Float, object: u32) -> Mask {
        order.lt(self.order) | (order.eq(self.order) & self.object.to_float().gt(object as f32))
    }

    /// The lanes where a hit on `object` comes after these.
    #[inline(always)]
    pub fn precede(&self, order: Float, object: u32) -> Mask {
        order.gt(self.order) | (order.eq(self.order) & self.object.to_float().lt(object as f32))
    }

    /// Replaces `lanes` by those of `other`.
    #[inline(always)]
    pub fn keep(&mut self, lanes: Mask, other: &Self) {
        self.t = lanes.select(other.t, self.t);
        self.order = lanes.select(other.order, self.order);
        self.object = lanes.select(other.object, self.object);
        self.triangle = lanes.select(other.triangle, self.triangle);
        self.place = lanes.select(other.place, self.place);
        self.outward = lanes.select(other.outward, self.outward);
        self.side = lanes.select(other.side, self.side);
    }

    /// Replaces `lanes` by where the `local` rays cross an exact shape.
    #[inline(always)]
    pub fn keep_shape_hit(
        &mut self,
        lanes: Mask,
        object: u32,
        local: &RayPacket,
        hit: &ShapeHit,
        order: Float,
    ) {
        self.order = lanes.select(order, self.order);
        let side = hit.from_front.select(Float::splat(1.0), Float::splat(-1.0));
        self.t = lanes.select(hit.t, self.t);
        self.object = lanes.select(object.into(), self.object);
        self.place = lanes.select(local.origin + local.direction * hit.t, self.place);
        self.outward = lanes.select(hit.outward, self.outward);
        self.side = lanes.select(side, self.side);
    }

    /// Takes those of a mesh's hits that come first.
    #[inline(always)]
    pub fn keep_mesh_hits(&mut self, object: u32, found: &[Option<MeshHit>; LANES], order: Float) {
        let t = Float::from_fn(|lane| found[lane].map_or(f32::INFINITY, |hit| hit.t));
        let triangle = Uint::from_fn(|lane| found[lane].map_or(0, |hit| hit.triangle));
        let place = Float3::from_fn(|lane| found[lane].map_or([0.0; 3], |hit| hit.barycentrics));
        let side = Float::from_fn(|lane| found[lane].map_or(1.0, |hit| sign(hit.side)));
        let lanes = self.lose_to(order, object) & t.is_finite();
        self.order = lanes.select(order, self.order);
        self.t = lanes.select(t, self.t);
        self.object = lanes.select(object.into(), self.object);
        self.triangle = lanes.select(triangle, self.triangle);
        self.place = lanes.select(place, self.place);
        self.side = lanes.select(side, self.side);
    }

    /// The hit on a lane that has one.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Hit {
        Hit {
            t: self.t.lane(lane),
            object: self.object.lane(lane),
            triangle: self.triangle.lane(lane),
            place: self.place.lane(lane).into(),
            outward: self.outward.lane(lane).into(),
            side: self.side.lane(lane),
        }
    }

    pub fn found(&self, lane: usize) -> Option<Hit> {
        self.t.lane(lane).is_finite().then(|| self.lane(lane))
    }
}

fn local_steps(instance: &Instance<'_>, steps: [[f32; 3]; 2]) -> [Vector3<f32>; 2] {
    steps.map(|step| (instance.local_from_view * Vector3::from(step).push(0.0)).xyz())
}

fn sign(side: Side) -> f32 {
    if side == Side::Front { 1.0 } else { -1.0 }
}

impl Hit {
    pub fn on_mesh(object: u32, hit: &MeshHit) -> Self {
        let (place, outward) = (hit.barycentrics.into(), Vector3::zeros());
        Self { t: hit.t, object, triangle: hit.triangle, place, outward, side: sign(hit.side) }
    }

    /// Whether it lies on an edge of its triangle, where it hits the neighbour too.
    pub fn is_on_edge(&self) -> bool {
        self.place.min() <= 0.0
    }

    #[inline(always)]
    pub fn part(&self, instance: &Instance<'_>) -> usize {
        instance.object.shape.model().map_or(0, |model| model.part_of(self.triangle))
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

    /// The local outward normal for shading, at any length.
    #[inline(always)]
    pub fn outward(&self, instance: &Instance<'_>) -> Vector3<f32> {
        match instance.object.shape.model() {
            Some(model) => self.smooth_outward(model),
            None => self.outward,
        }
    }

    /// The same, on a model.
    #[inline(always)]
    pub fn smooth_outward(&self, model: &ModelData) -> Vector3<f32> {
        self.blend(model, &model.normals)
    }

    /// The normal for shading, in view space and on the side that was hit.
    pub fn unit_normal(
        &self,
        instance: &Instance<'_>,
        packet: &RayPacket,
        lane: usize,
    ) -> Vector3<f32> {
        let normal = instance.transform.normal(self.outward(instance) * self.side);
        let to_eye = || -Vector3::from(packet.direction.lane(lane)).normalize();
        normal.try_normalize(1e-15).filter(|unit| unit.x.is_finite()).unwrap_or_else(to_eye)
    }

    /// The true normal of a triangle, otherwise like [`outward`](Self::outward).
    #[inline(always)]
    pub fn flat_outward(&self, model: &ModelData) -> Vector3<f32> {
        let [a, b, c] = self.corners(model, model.mesh.positions());
        let size = (b - a).amax();
        ((b - a) / size).cross(&((c - a) / size))
    }

    /// From the hit to the curved surface that a triangle's normals suggest, in view space.
    ///
    /// Shadow rays leave from there, or facets would shadow each other along the edge of the light
    /// (Hanika, 2021).
    pub fn terminator_offset(&self, instance: &Instance<'_>) -> Vector3<f32> {
        let Some(model) = instance.object.shape.model() else { return Vector3::zeros() };
        let point = self.blend(model, model.mesh.positions());
        let corners = self.corners(model, model.mesh.positions());
        let mut offset = Vector3::zeros();
        for (index, normal) in self.corners(model, &model.normals).iter().enumerate() {
            let normal = normal.try_normalize(0.0).unwrap_or_default() * self.side;
            offset += normal * (corners[index] - point).dot(&normal).max(0.0) * self.place[index];
        }
        (instance.transform.matrix * offset.push(0.0)).xyz()
    }

    /// The premultiplied vertex colour.
    #[inline(always)]
    pub fn vertex_color(&self, instance: &Instance<'_>) -> [f32; 4] {
        let model = instance.object.shape.model().filter(|model| !model.colors.is_empty());
        model.map_or([1.0; 4], |model| self.blend(model, &model.colors).into())
    }

    /// The texture coordinates here, and their change for each of two steps along the surface.
    pub fn uv(&self, instance: &Instance<'_>, steps: [[f32; 3]; 2]) -> [Vector2<f32>; 3] {
        let steps = local_steps(instance, steps);
        let point = Point3::from(self.place);
        let differences = |uv_at: &dyn Fn(Point3<f32>) -> Vector2<f32>| {
            let uv = uv_at(point);
            [uv, uv_at(point + steps[0]) - uv, uv_at(point + steps[1]) - uv]
        };
        match &instance.object.shape {
            Shape::Model(model) => self.mesh_uv(&model.0, &model.0.uvs, steps),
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

    /// The same for a model's second coordinates, or else its first.
    pub fn second_uv(
        &self,
        instance: &Instance<'_>,
        model: &ModelData,
        steps: [[f32; 3]; 2],
    ) -> [Vector2<f32>; 3] {
        let uvs = if model.second_uvs.is_empty() { &model.uvs } else { &model.second_uvs };
        self.mesh_uv(model, uvs, local_steps(instance, steps))
    }

    /// The tangent in view space, for the side that was hit, or zero.
    pub fn tangent(&self, instance: &Instance<'_>, model: &ModelData) -> [f32; 4] {
        if model.tangents.is_empty() {
            return [0.0; 4];
        }
        instance.transform.tangent((self.blend(model, &model.tangents) * self.side).into())
    }

    fn mesh_uv(
        &self,
        model: &ModelData,
        uvs: &[[f32; 2]],
        steps: [Vector3<f32>; 2],
    ) -> [Vector2<f32>; 3] {
        if uvs.is_empty() {
            return [Vector2::zeros(); 3];
        }
        let [right, down] = self.changes(model, self.corners(model, uvs), steps);
        [self.blend(model, uvs), right, down]
    }

    /// How far the normal turns for the greater of two steps along the surface, in radians.
    pub fn normal_spread(&self, instance: &Instance<'_>, steps: [[f32; 3]; 2]) -> f32 {
        let steps = local_steps(instance, steps);
        let [right, down] = match &instance.object.shape {
            Shape::Model(model) => {
                self.changes(&model.0, self.corners(&model.0, &model.0.normals), steps)
            }
            Shape::Sphere(sphere) => steps.map(|step| step / sphere.radius()),
            Shape::Box(_) | Shape::Plane(_) => return 0.0,
        };
        right.norm().max(down.norm()) / self.outward(instance).norm()
    }

    /// How a value that is given at the triangle's corners changes for each of two local steps.
    fn changes<const N: usize>(
        &self,
        model: &ModelData,
        [at_a, at_b, at_c]: [SVector<f32, N>; 3],
        steps: [Vector3<f32>; 2],
    ) -> [SVector<f32, N>; 2] {
        let [a, b, c] = self.corners(model, model.mesh.positions()).map(Vector3::cast::<f64>);
        let normal = (b - a).cross(&(c - a));
        let dual = normal / normal.norm_squared();
        let (towards_b, towards_c) = ((c - a).cross(&dual), dual.cross(&(b - a)));
        steps.map(Vector3::cast::<f64>).map(|step| {
            (at_b - at_a) * towards_b.dot(&step) as f32
                + (at_c - at_a) * towards_c.dot(&step) as f32
        })
    }

    /// The opacity that maps and vertex colours give here.
    pub fn coverage(&self, instance: &Instance<'_>, frame: &Frame<'_>) -> f32 {
        self.coverage_of(instance, &frame.shading(instance, self.part(instance)))
    }

    /// The share of the light that it stops.
    pub fn opacity(&self, instance: &Instance<'_>, frame: &Frame<'_>) -> f32 {
        let shading = frame.shading(instance, self.part(instance));
        let opacity = self.coverage_of(instance, &shading) * shading.material.color[3];
        if !shading.material.is_transmissive() {
            return opacity;
        }
        let transmission = shading.transmission(&self.coords(instance)).lane(0);
        opacity * (1.0 - transmission * (1.0 - GLASS_OPACITY))
    }

    fn coverage_of(&self, instance: &Instance<'_>, shading: &Shading<'_>) -> f32 {
        if !shading.material.has_cutouts {
            return 1.0;
        }
        shading.coverage(self.vertex_color(instance)[3].into(), &self.coords(instance)).lane(0)
    }

    fn coords(&self, instance: &Instance<'_>) -> TexCoords<'static> {
        TexCoords {
            uv: Float2::splat(self.uv(instance, [[0.0; 3]; 2])[0].into()),
            uv_steps: [Float2::splat([0.0; 2]); 2],
            position_steps: [Float3::splat([0.0; 3]); 2],
            detail: None,
        }
    }
}
