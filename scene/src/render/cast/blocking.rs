//! Finding whether anything stops a packet of shadow rays.

use graver_geometry::MeshHit;
use graver_raster::{Float, LANES, Mask, vectorized};

use super::hit::Hit;
use super::packet::RayPacket;
use super::trace::{Candidates, Tracer, just_over, may_hit};
use crate::world::model::ModelData;
use crate::world::shape::Shape;

impl Tracer<'_> {
    /// The lanes that meet a surface which is at least `least_opacity` opaque.
    pub fn blocked(&self, packet: &RayPacket, least_opacity: f32) -> Mask {
        let mut blocked = self.blocked_by(self.listed, packet, least_opacity);
        let far = blocked.select(Float::splat(f32::NEG_INFINITY), packet.far);
        self.visit_objects(&RayPacket { far, ..*packet }, |object, reaching| {
            blocked |= self.blocked_by(&[object], packet, least_opacity);
            for (_, end) in reaching.iter_mut().filter(|(lane, _)| blocked.lane(*lane)) {
                *end = f32::NEG_INFINITY;
            }
        });
        blocked
    }

    #[inline(never)]
    fn blocked_by(&self, objects: &[u32], packet: &RayPacket, least_opacity: f32) -> Mask {
        vectorized(
            #[inline(always)]
            || {
                let mut blocked = Mask::splat(false);
                for &index in objects {
                    let Some(instance) = self.instances.get(index) else { continue };
                    if let Some(bounds) = &instance.bounds
                        && packet.misses_bounding_sphere(bounds)
                    {
                        continue;
                    }
                    let local = packet.transformed(&instance.local_from_view);
                    blocked |= match &instance.object.shape {
                        Shape::Model(model) => {
                            let lanes = may_hit(&model.0, &local) & !blocked;
                            if !lanes.any() {
                                continue;
                            }
                            self.blocked_by_mesh(&model.0, index, &local, lanes, least_opacity)
                        }
                        _ if !self.frame.prepared.materials.stops_light(index) => {
                            self.blocked_by_translucent(index, packet, least_opacity)
                        }
                        Shape::Plane(plane) => local.reaches(local.intersect_plane(plane).t),
                        Shape::Sphere(sphere) => local.reaches(local.intersect_sphere(sphere).t),
                        Shape::Box(aabb) => local.reaches(local.intersect_box(aabb).t),
                    };
                }
                blocked
            },
        )
    }

    #[inline(never)]
    fn blocked_by_mesh(
        &self,
        model: &ModelData,
        index: u32,
        local: &RayPacket,
        lanes: Mask,
        least_opacity: f32,
    ) -> Mask {
        let mut blocked = [false; LANES];
        if let Some(rays) = local.batch(lanes) {
            if self.frame.prepared.materials.stops_light(index) {
                model.bvh().any_hits(&rays, &mut blocked);
            } else {
                let stops =
                    |_, hit: &MeshHit| self.opacity(Hit::on_mesh(index, hit)) >= least_opacity;
                model.bvh().any_hits_where(&rays, &mut blocked, stops);
            }
        }
        Mask::from_fn(|lane| blocked[lane])
    }

    fn opacity(&self, hit: Hit) -> f32 {
        hit.opacity(self.instance(&hit), self.frame)
    }

    /// For an exact shape that may be see-through, whose far side counts too.
    #[inline(never)]
    fn blocked_by_translucent(&self, index: u32, packet: &RayPacket, least_opacity: f32) -> Mask {
        let entries = self.closest(packet, Candidates::Listed(&[index]));
        let beyond = RayPacket { near: just_over(entries.t), ..*packet };
        let exits = self.closest(&beyond, Candidates::Listed(&[index]));
        let stops = |hit: Hit| self.opacity(hit) >= least_opacity;
        Mask::from_fn(|lane| entries.found(lane).into_iter().chain(exits.found(lane)).any(stops))
    }
}
