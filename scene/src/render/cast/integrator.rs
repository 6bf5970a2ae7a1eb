//! The colours of a block of pixels.

use graver_raster::{Float, Float3, Float4, vectorized};

use super::blocks::Block;
use super::group::Group;
use super::packet::RayPacket;
use super::shadows::Shadows;
use super::trace::{Candidates, Tracer};
use crate::shade::lanes::in_memory;
use crate::shade::shading::Shading;
use crate::shade::surface::{Shaded, Surface, TexCoords};

/// The most see-through surfaces that one ray passes.
const MOST_LAYERS: usize = 256;
/// A ray stops once less than this share of what lies behind could show.
const HIDDEN: f32 = 1e-3;

pub(super) struct Integrator<'a> {
    tracer: &'a Tracer<'a>,
    offsets: &'a [[f32; 2]],
    shadows: Option<Shadows<'a>>,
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
        let sum = &mut Shaded { light: Float4::splat([0.0; 4]), coverage: Float::splat(0.0) };
        let Shaded { light, coverage } = in_memory(sum);
        let mut hits = self.tracer.closest(&packet, candidates);
        for _ in 0..MOST_LAYERS {
            let t = hits.t;
            let position = packet.origin + packet.direction * t;
            let mut waiting = t.is_finite();
            while let Some(group) = Group::next(self.tracer, &hits, waiting) {
                waiting &= !group.lanes;
                let shading = frame.shading(group.instance, group.part);
                if !frame.omits(shading.material) {
                    let (shaded, left) = (self.shade(&group, &shading, position), 1.0 - *coverage);
                    *light = group.lanes.select(*light + shaded.light * left, *light);
                    *coverage = group.lanes.select(*coverage + shaded.coverage * left, *coverage);
                }
            }
            let goes_on = t.is_finite() & coverage.lt(1.0 - HIDDEN);
            if !goes_on.any() {
                break;
            }
            hits = self.tracer.next_layer(&packet, candidates, &hits, goes_on);
        }
        if frame.backdrop.is_plain() || coverage.ge(1.0).all() {
            return *light + Float4::splat(frame.backdrop.color) * (1.0 - *coverage);
        }
        *light + frame.backdrop_at(&points) * (1.0 - *coverage)
    }

    /// Returns the recorded light, and how much the surface hides.
    #[inline(always)]
    fn shade(&mut self, group: &Group<'_>, shading: &Shading<'_>, position: Float3) -> Shaded {
        let frame = self.tracer.frame;
        let surface = Surface {
            position: group.lanes.select(position, Float3::splat([0.0, 0.0, -1.0])),
            normal: group.normal(),
            vertex_color: if shading.material.has_vertex_colors {
                group.vertex_colors()
            } else {
                Float4::splat([1.0; 4])
            },
        };
        let shadows = self.shadows.as_mut().filter(|_| shading.is_lit());
        let needs_flat = shading.material.has_maps || shadows.is_some();
        let flat = if needs_flat { group.flat_normal(surface.normal) } else { surface.normal };
        let detail;
        let mut coords = None;
        if shading.material.has_maps {
            let steps = frame.camera.steps(surface.position, flat);
            let model = group.instance.object.shape.model();
            detail =
                model.filter(|_| shading.material.has_detail).map(|it| group.detail(it, steps));
            coords = Some(TexCoords { detail: detail.as_ref(), ..group.coords(steps) });
        }
        let mut shares = None;
        if let Some(shadows) = shadows {
            shares =
                Some(shadows.shares(&group.ray_origin(surface.position, flat, surface.normal)));
        }
        if shading.is_plain {
            let light =
                frame.film.record_plain(shading.shade_plain(&surface, coords.as_ref(), shares));
            return Shaded { light, coverage: light.w };
        }
        let mut normal_spread = Float::splat(0.0);
        if shading.needs_normal_spread() {
            // For a whole pixel, as in the rasterizer, however many samples it has.
            normal_spread = group.normal_spread(frame.camera.steps(surface.position, flat))
                / frame.camera.spacing;
        }
        let shaded = shading.shade(&surface, coords.as_ref(), shares, &normal_spread);
        Shaded { light: frame.film.record(&shaded.light), ..shaded }
    }
}
