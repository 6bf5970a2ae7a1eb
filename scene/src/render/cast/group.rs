//! The surface at the hits of a packet, a material at a time.

use graver_raster::{Float, Float2, Float3, Float4, LANES, Mask};
use nalgebra::{Vector2, Vector3};

use super::hit::{Hit, Hits};
use super::shadows::RayOrigin;
use super::trace::Tracer;
use crate::render::instance::Instance;
use crate::shade::surface::{Detail, TexCoords};
use crate::world::model::ModelData;

/// The hits of a packet that lie on one part of one instance.
pub(super) struct Group<'a> {
    pub instance: &'a Instance<'a>,
    pub part: usize,
    pub lanes: Mask,
    hits: &'a Hits,
    /// One of `lanes`, whose hit stands in for those of the lanes outside the group.
    first: usize,
}

impl<'a> Group<'a> {
    /// That of the first of the `waiting` lanes, if there is one.
    #[inline(always)]
    pub fn next(tracer: &'a Tracer<'_>, hits: &'a Hits, waiting: Mask) -> Option<Self> {
        if !waiting.any() {
            return None;
        }
        let first = (0..LANES).find(|&lane| waiting.lane(lane))?;
        let hit = hits.lane(first);
        let instance = tracer.instance(&hit);
        let part = hit.part(instance);
        let mut lanes = waiting & hits.object.eq(hit.object);
        if let Some(model) = instance.object.shape.model().filter(|model| model.parts.len() > 1) {
            let triangles = &model.parts[part].triangles;
            lanes &= Mask::from_fn(|lane| triangles.contains(&(hits.triangle.lane(lane) as usize)));
        }
        Some(Self { instance, part, lanes, hits, first })
    }

    /// The normal for shading, in view space, on the side that was hit and at any length.
    #[inline(always)]
    pub fn normal(&self) -> Float3 {
        let outward = match self.instance.object.shape.model() {
            Some(model) => self.gather(|hit| hit.smooth_outward(model)),
            None => self.hits.outward,
        };
        self.instance.transform.normals(outward * self.hits.side)
    }

    /// The same for the triangles' true normals. An exact shape's is its `normal`.
    #[inline(always)]
    pub fn flat_normal(&self, normal: Float3) -> Float3 {
        let Some(model) = self.instance.object.shape.model() else { return normal };
        self.instance.transform.normals(self.gather(|hit| hit.flat_outward(model)) * self.hits.side)
    }

    #[inline(always)]
    pub fn ray_origin(&self, mut position: Float3, flat: Float3, normal: Float3) -> RayOrigin {
        if self.instance.object.shape.model().is_some() {
            position += self.gather(|hit| hit.terminator_offset(self.instance));
        }
        RayOrigin::new(self.instance, position, flat, normal, self.lanes)
    }

    #[inline(never)]
    pub fn normal_spread(&self, [right, down]: [Float3; 2]) -> Float {
        Float::from_fn(|lane| {
            self.hit(lane).normal_spread(self.instance, [right.lane(lane), down.lane(lane)])
        })
    }

    #[inline(always)]
    fn hit(&self, lane: usize) -> Hit {
        self.hits.lane(if self.lanes.lane(lane) { lane } else { self.first })
    }

    #[inline(never)]
    fn gather(&self, value: impl Fn(&Hit) -> Vector3<f32>) -> Float3 {
        Float3::from_fn(|lane| value(&self.hit(lane)).into())
    }

    #[inline(never)]
    pub fn vertex_colors(&self) -> Float4 {
        Float4::from_fn(|lane| self.hit(lane).vertex_color(self.instance))
    }

    #[inline(never)]
    pub fn coords(&self, position_steps: [Float3; 2]) -> TexCoords<'static> {
        let [uv, right, down] = self.uvs(position_steps, |hit, steps| hit.uv(self.instance, steps));
        TexCoords { uv, uv_steps: [right, down], position_steps, detail: None }
    }

    #[inline(never)]
    pub fn detail(&self, model: &ModelData, position_steps: [Float3; 2]) -> Detail {
        Detail {
            second_uv: self
                .uvs(position_steps, |hit, steps| hit.second_uv(self.instance, model, steps)),
            tangent: Float4::from_fn(|lane| self.hit(lane).tangent(self.instance, model)),
        }
    }

    #[inline(always)]
    fn uvs(
        &self,
        [right, down]: [Float3; 2],
        of_hit: impl Fn(&Hit, [[f32; 3]; 2]) -> [Vector2<f32>; 3],
    ) -> [Float2; 3] {
        let uvs: [_; LANES] = std::array::from_fn(|lane| {
            of_hit(&self.hit(lane), [right.lane(lane), down.lane(lane)])
        });
        [0, 1, 2].map(|which| Float2::from_fn(|lane| uvs[lane][which].into()))
    }
}
