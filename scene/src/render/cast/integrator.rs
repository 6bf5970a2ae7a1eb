//! The colours of a block of pixels.

use graver_raster::{Float, Float2, Float3, Float4, LANES, Mask, vectorized};
use nalgebra::{Vector2, Vector3};

use super::blocks::Block;
use super::hit::{Hit, Hits};
use super::packet::RayPacket;
use super::shadows::{RayOrigin, Shadows};
use super::trace::{Candidates, Tracer};
use crate::render::instance::Instance;
use crate::shade::lanes::in_memory;
use crate::shade::surface::{Detail, Surface, TexCoords};
use crate::world::model::ModelData;

/// The most see-through surfaces that one ray passes.
const MOST_LAYERS: usize = 256;
/// A ray stops once less than this share of what lies behind could show.
const HIDDEN: f32 = 1e-3;

pub(super) struct Integrator<'a> {
    tracer: &'a Tracer<'a>,
    offsets: &'a [[f32; 2]],
    shadows: Option<Shadows<'a>>,
}

/// The hits of a packet that lie on one part of one instance.
struct Group<'a> {
    instance: &'a Instance<'a>,
    part: usize,
    lanes: Mask,
    hits: &'a Hits,
    /// One of `lanes`, whose hit stands in for those of the lanes outside the group.
    first: usize,
}

impl<'a> Integrator<'a> {
    pub fn new(
        tracer: &'a Tracer<'a>,
        shadows: Option<Shadows<'a>>,
        offsets: &'a [[f32; 2]],
    ) -> Self {
        Self { tracer, offsets, shadows }
    }

    /// Returns premultiplied colours.
    pub fn colors(&mut self, block: &Block<'_>) -> Float4 {
        vectorized(
            #[inline(always)]
            || {
                let sum = &mut Float4::splat([0.0; 4]);
                let sum = in_memory(sum);
                for &offset in self.offsets {
                    *sum += self.composite(block.points(offset), block.candidates);
                }
                *sum * (1.0 / self.offsets.len() as f32)
            },
        )
    }

    /// Blends what the rays through `points` meet, front to back.
    #[inline(always)]
    fn composite(&mut self, points: [Float; 2], candidates: Candidates<'_>) -> Float4 {
        let frame = self.tracer.frame;
        let packet = RayPacket::through(frame, points);
        let color = &mut Float4::splat([0.0; 4]);
        let color = in_memory(color);
        let mut hits = self.tracer.closest(&packet, candidates);
        for _ in 0..MOST_LAYERS {
            let t = hits.t;
            let position = packet.origin + packet.direction * t;
            let mut waiting = t.is_finite();
            while let Some(group) = self.next_group(&hits, waiting) {
                let shaded = self.shade(&group, position, points);
                *color = group.lanes.select(*color + shaded * (1.0 - color.w), *color);
                waiting &= !group.lanes;
            }
            let goes_on = t.is_finite() & color.w.lt(1.0 - HIDDEN);
            if !goes_on.any() {
                break;
            }
            hits = self.tracer.next_layer(&packet, candidates, &hits, goes_on);
        }
        *color + Float4::splat(frame.scene.background.premultiplied()) * (1.0 - color.w)
    }

    #[inline(always)]
    fn next_group<'h>(&self, hits: &'h Hits, waiting: Mask) -> Option<Group<'h>>
    where
        'a: 'h,
    {
        if !waiting.any() {
            return None;
        }
        let first = (0..LANES).find(|&lane| waiting.lane(lane))?;
        let hit = hits.lane(first);
        let instance = self.tracer.instance(&hit);
        let part = hit.part(instance);
        let mut lanes = waiting & hits.object.eq(hit.object);
        if let Some(model) = instance.object.shape.model().filter(|model| model.parts.len() > 1) {
            let triangles = &model.parts[part].triangles;
            lanes &= Mask::from_fn(|lane| triangles.contains(&(hits.triangle.lane(lane) as usize)));
        }
        Some(Group { instance, part, lanes, hits, first })
    }

    #[inline(always)]
    fn shade(&mut self, group: &Group<'_>, position: Float3, points: [Float; 2]) -> Float4 {
        let (frame, instance) = (self.tracer.frame, group.instance);
        let shading = frame.shading(instance, group.part);
        let model = instance.object.shape.model();
        let outward = match model {
            Some(model) => group.gather(|hit| hit.smooth_outward(model)),
            None => group.hits.outward,
        };
        let surface = Surface {
            position: group.lanes.select(position, Float3::splat([0.0, 0.0, -1.0])),
            normal: instance.transform.normals(outward * group.hits.side),
            vertex_color: if shading.material.has_vertex_colors {
                group.vertex_colors()
            } else {
                Float4::splat([1.0; 4])
            },
        };
        let shadows = self.shadows.as_mut().filter(|_| shading.is_lit());
        let flat = match model {
            Some(model) if shading.material.has_maps || shadows.is_some() => instance
                .transform
                .normals(group.gather(|hit| hit.flat_outward(model)) * group.hits.side),
            _ => surface.normal,
        };
        let detail;
        let mut coords = None;
        if shading.material.has_maps {
            let steps = frame.camera.steps(surface.position, flat);
            detail =
                model.filter(|_| shading.material.has_detail).map(|it| group.detail(it, steps));
            coords = Some(TexCoords { detail: detail.as_ref(), ..group.coords(steps) });
        }
        let mut visibility = None;
        if let Some(shadows) = shadows {
            let mut position = surface.position;
            if model.is_some() {
                position += group.gather(|hit| hit.terminator_offset(instance));
            }
            let start = RayOrigin::new(instance, position, flat, surface.normal, group.lanes);
            visibility = Some(shadows.visibility(&start, points));
        }
        frame.film.record(shading.shade(&surface, coords.as_ref(), visibility.as_ref()))
    }
}

impl Group<'_> {
    #[inline(always)]
    fn hit(&self, lane: usize) -> Hit {
        self.hits.lane(if self.lanes.lane(lane) { lane } else { self.first })
    }

    #[inline(never)]
    fn gather(&self, value: impl Fn(&Hit) -> Vector3<f32>) -> Float3 {
        Float3::from_fn(|lane| value(&self.hit(lane)).into())
    }

    #[inline(never)]
    fn vertex_colors(&self) -> Float4 {
        Float4::from_fn(|lane| self.hit(lane).vertex_color(self.instance))
    }

    #[inline(never)]
    fn coords(&self, position_steps: [Float3; 2]) -> TexCoords<'static> {
        let [uv, right, down] = self.uvs(position_steps, |hit, steps| hit.uv(self.instance, steps));
        TexCoords { uv, uv_steps: [right, down], position_steps, detail: None }
    }

    #[inline(never)]
    fn detail(&self, model: &ModelData, position_steps: [Float3; 2]) -> Detail {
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
