//! Hard shadows, and where the rays that look for light leave a surface.

use graver_raster::{Float, Float3, Mask};

use super::packet::RayPacket;
use super::trace::Tracer;
use crate::render::instance::Instance;
use crate::shade::shading::SOLID;

/// How far a ray starts off its surface, as a share of the coordinates that were rounded.
pub(super) const CLEARANCE: f32 = 1.0 / 32_768.0;

#[derive(Clone)]
pub(super) struct Shadows<'a> {
    tracer: &'a Tracer<'a>,
    shares: Vec<Float>,
}

/// Where rays leave a surface.
#[derive(Clone, Copy)]
pub(super) struct RayOrigin {
    pub origin: Float3,
    /// Of unit length.
    pub normal: Float3,
    pub lanes: Mask,
}

impl RayOrigin {
    #[inline(always)]
    pub fn new(
        instance: &Instance<'_>,
        position: Float3,
        flat: Float3,
        normal: Float3,
        lanes: Mask,
    ) -> Self {
        let rounded = position.length() + instance.transform.matrix.column(3).xyz().amax();
        // A hit on a huge shape is as inexact as the shape's own numbers.
        let slack = instance.bounds.map_or(0.0, |bounds| 4.0 * f32::EPSILON * bounds.size().amax());
        let origin = position + flat.normalize() * (rounded * CLEARANCE + slack);
        Self { origin, normal: normal.normalize(), lanes }
    }

    /// The lanes that face away from `direction` are idle.
    #[inline(always)]
    fn rays(&self, direction: Float3, far: f32) -> RayPacket {
        let lanes = self.lanes & self.normal.dot(direction).gt(0.0);
        let near = lanes.select(Float::splat(0.0), Float::splat(f32::MAX));
        RayPacket { origin: self.origin, direction, near, far: far.into() }
    }
}

impl<'a> Shadows<'a> {
    pub fn new(tracer: &'a Tracer<'a>) -> Self {
        Self { tracer, shares: Vec::new() }
    }

    /// For each light, 0 where it is blocked and 1 elsewhere.
    #[inline(always)]
    pub fn shares(&mut self, start: &RayOrigin) -> &[Float] {
        self.shares.clear();
        for light in &self.tracer.frame.lighting.lights {
            let mut blocked = Mask::splat(false);
            if light.casts_shadows {
                let far = if light.is_point { 1.0 } else { 1e30 };
                let rays = start.rays(light.vector_from(start.origin), far);
                blocked = self.tracer.blocked(&rays.clipped(self.tracer.frame), SOLID);
            }
            self.shares.push(blocked.pick(0.0, 1.0));
        }
        &self.shares
    }
}
