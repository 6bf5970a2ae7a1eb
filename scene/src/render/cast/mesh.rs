//! Finding the next hit of each ray of a packet on one model.

use graver_geometry::{MeshHit, Ray, Side};
use graver_raster::{Float, LANES, Mask, vectorized};

use super::hit::{Hit, Hits};
use super::layers::Layering;
use super::packet::RayPacket;
use crate::prepare::materials::MaterialTable;
use crate::world::model::ModelData;

pub(super) struct MeshQuery<'a> {
    pub model: &'a ModelData,
    pub object: u32,
    pub materials: &'a MaterialTable,
    pub layering: Layering,
    /// The layer that the rays have passed, if any. Only hits after it count.
    pub passed: Option<&'a Hits>,
}

impl MeshQuery<'_> {
    /// Replaces those of `hits` that the model's come before.
    #[inline(never)]
    pub fn keep_hits(&self, local: &RayPacket, lanes: Mask, hits: &mut Hits) {
        let (Some(rays), mut found) = (local.batch(lanes), [None; LANES]) else { return };
        let bvh = self.model.bvh();
        if self.passed.is_none() && !self.materials.has_single_sided(self.object) {
            bvh.closest_hits(&rays, &mut found);
        } else {
            bvh.closest_hits_where(&rays, &mut found, |lane, hit| self.counts(lane, hit));
        }
        if found.iter().all(Option::is_none) {
            return;
        }
        vectorized(
            #[inline(always)]
            || {
                let t = Float::from_fn(|lane| found[lane].map_or(f32::INFINITY, |hit| hit.t));
                let short =
                    RayPacket { near: t, far: self.layering.just_past(t).min(local.far), ..*local };
                // Most hits are on opaque fronts with nothing see-through near, whose order is `t`.
                let is_back =
                    Mask::from_fn(|lane| found[lane].is_some_and(|hit| hit.side == Side::Back));
                let unusual = is_back | (self.near_see_through(&short) & t.is_finite());
                let order =
                    if unusual.any() { self.reorder(&short, unusual, &mut found) } else { t };
                hits.keep_mesh_hits(self.object, &found, order);
            },
        );
    }

    #[inline(always)]
    fn near_see_through(&self, rays: &RayPacket) -> Mask {
        if self.materials.is_opaque(self.object) {
            return Mask::splat(false);
        }
        match self.materials.see_through_bounds(self.object) {
            Some(bounds) => rays.may_hit(bounds),
            None => Mask::splat(true),
        }
    }

    /// Returns the order of the hits, after swapping any for one in the same place that comes first.
    #[inline(never)]
    fn reorder(
        &self,
        short: &RayPacket,
        lanes: Mask,
        found: &mut [Option<MeshHit>; LANES],
    ) -> Float {
        let may_yield = |hit: MeshHit| hit.side == Side::Back || self.is_opaque(&hit);
        let lanes = Mask::from_fn(|lane| lanes.lane(lane) && found[lane].is_some_and(may_yield));
        if let Some(rays) = short.batch(lanes) {
            self.prefer_coincident(&rays, found);
        }
        Float::from_fn(|lane| found[lane].map_or(f32::INFINITY, |hit| self.order(&hit)))
    }

    fn prefer_coincident(&self, rays: &[Ray; LANES], found: &mut [Option<MeshHit>; LANES]) {
        self.model.bvh().any_hits_where(rays, &mut [false; LANES], |lane, hit| {
            let place = |hit: &MeshHit| (self.order(hit), hit.triangle);
            if found[lane].is_some_and(|best| place(hit) < place(&best)) && self.counts(lane, hit) {
                found[lane] = Some(*hit);
            }
            false
        });
    }

    fn is_opaque(&self, hit: &MeshHit) -> bool {
        self.materials.get(self.object, self.model.part_of(hit.triangle)).is_opaque()
    }

    fn order(&self, hit: &MeshHit) -> f32 {
        self.layering.order(hit.t, hit.side == Side::Front, self.is_opaque(hit))
    }

    fn counts(&self, lane: usize, hit: &MeshHit) -> bool {
        let material = || self.materials.get(self.object, self.model.part_of(hit.triangle));
        (hit.side == Side::Front || !material().is_single_sided) && self.is_ahead(lane, hit)
    }

    /// Whether a hit comes after the layer that its ray has passed.
    fn is_ahead(&self, lane: usize, hit: &MeshHit) -> bool {
        let Some(passed) = self.passed else { return true };
        let (last, last_order, order) =
            (passed.lane(lane), passed.order.lane(lane), self.order(hit));
        // An edge that two triangles share counts once.
        let is_same_crossing = last.object == self.object
            && order - last_order < 0.5 * self.layering.step(hit.t)
            && last.is_on_edge()
            && Hit::on_mesh(self.object, hit).is_on_edge();
        (order, self.object, hit.triangle) > (last_order, last.object, last.triangle)
            && !is_same_crossing
    }
}
