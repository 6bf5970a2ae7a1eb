//! Finding what a packet of rays meets first, and what it meets next.

use graver_raster::{Float, LANES, Mask, vectorized};
use nalgebra::Matrix4;

use super::hit::{Hit, Hits};
use super::instances::Instances;
use super::layers::Layering;
use super::mesh::MeshQuery;
use super::packet::RayPacket;
use crate::Error;
use crate::prepare::tree::Hierarchy;
use crate::render::frame::Frame;
use crate::render::instance::Instance;
use crate::shade::shading::SOLID;
use crate::world::model::ModelData;
use crate::world::shape::Shape;

/// The objects that a packet may hit.
#[derive(Clone, Copy)]
pub(super) enum Candidates<'a> {
    Listed(&'a [u32]),
    All,
}

pub(super) struct Tracer<'a> {
    pub frame: &'a Frame<'a>,
    pub instances: Instances<'a>,
    layering: Layering,
    /// The objects that are not in the tree.
    pub listed: &'a [u32],
    /// The tree, and the matrix from view space to its own.
    hierarchy: Option<(&'a Hierarchy, Matrix4<f32>)>,
}

impl<'a> Tracer<'a> {
    pub fn new(frame: &'a Frame<'a>) -> Self {
        let tree = frame.prepared.tree(frame.scene);
        let hierarchy = tree.hierarchy.as_ref();
        let hierarchy =
            hierarchy.map(|it| (it, (it.tree_from_world() * frame.world_from_view).cast()));
        Self {
            frame,
            instances: Instances::new(frame),
            layering: Layering::new(frame),
            listed: &tree.listed,
            hierarchy,
        }
    }

    /// Reports any object that a ray came near and that could not be drawn.
    pub fn finish(&self) -> Result<(), Error> {
        self.instances.finish()
    }

    #[inline(always)]
    pub fn instance(&self, hit: &Hit) -> &Instance<'a> {
        self.instances.get(hit.object).expect("only instances are hit")
    }

    /// The first hit of each lane, see-through or not.
    #[inline(always)]
    pub fn closest(&self, packet: &RayPacket, candidates: Candidates<'_>) -> Hits {
        let mut hits = Hits::none();
        match candidates {
            Candidates::Listed(objects) => self.intersect(objects, packet, &mut hits),
            Candidates::All => self.intersect_all(packet, None, &mut hits),
        }
        hits
    }

    /// The hit that follows the `passed` one on each of `lanes`, even if it lies in the same place.
    #[inline(never)]
    pub fn next_layer(
        &self,
        packet: &RayPacket,
        candidates: Candidates<'_>,
        passed: &Hits,
        lanes: Mask,
    ) -> Hits {
        let near = vectorized(
            #[inline(always)]
            || {
                lanes.select(
                    self.layering.just_before(passed.t).max(packet.near),
                    Float::splat(f32::MAX),
                )
            },
        );
        let packet = RayPacket { near, ..*packet };
        let mut hits = Hits::none();
        match candidates {
            Candidates::Listed(objects) => {
                self.intersect_after(objects, &packet, Some(passed), &mut hits)
            }
            Candidates::All => self.intersect_all(&packet, Some(passed), &mut hits),
        }
        hits
    }

    #[inline(never)]
    fn intersect_all(&self, packet: &RayPacket, passed: Option<&Hits>, hits: &mut Hits) {
        self.intersect_after(self.listed, packet, passed, hits);
        let far = packet.far.min(self.layering.just_past(hits.t));
        self.visit_objects(&RayPacket { far, ..*packet }, |object, reaching| {
            self.intersect_after(&[object], packet, passed, hits);
            for (lane, end) in reaching {
                *end = hits.found(*lane).map_or(*end, |hit| self.layering.last_coincident(hit.t));
            }
        });
    }

    /// Offers each object of the tree that the packet reaches, with the lanes that do and their ends.
    #[inline(always)]
    pub fn visit_objects(
        &self,
        packet: &RayPacket,
        mut visit: impl FnMut(u32, &mut [(usize, f32)]),
    ) {
        let Some((hierarchy, tree_from_view)) = &self.hierarchy else { return };
        let in_tree = packet.transformed(tree_from_view);
        if let Some(rays) = in_tree.batch(packet.near.le(packet.far)) {
            let objects = &hierarchy.objects;
            hierarchy
                .tree
                .visit_along(&rays, |leaf, reaching| visit(objects[leaf as usize], reaching));
        }
    }

    /// Replaces those of `hits` that one of `objects` comes before.
    #[inline(never)]
    fn intersect(&self, objects: &[u32], packet: &RayPacket, hits: &mut Hits) {
        vectorized(
            #[inline(always)]
            || {
                for &index in objects {
                    let Some(instance) = self.instances.get(index) else { continue };
                    let local = self.local_rays(packet, instance, hits);
                    let hit = match &instance.object.shape {
                        Shape::Plane(plane) => local.intersect_plane(plane),
                        Shape::Sphere(sphere) => local.intersect_sphere(sphere),
                        Shape::Box(aabb) => local.intersect_box(aabb),
                        Shape::Model(model) => {
                            self.intersect_model(&model.0, index, &local, None, hits);
                            continue;
                        }
                    };
                    let is_opaque = self.frame.prepared.materials.is_opaque(index);
                    let order = self.layering.orders(hit.t, hit.from_front, is_opaque);
                    let mut earlier = local.reaches(hit.t) & hits.lose_to(order, index);
                    if self.frame.prepared.materials.has_single_sided(index) {
                        earlier &= hit.from_front;
                    }
                    if earlier.any() {
                        hits.keep_shape_hit(earlier, index, &local, &hit, order);
                    }
                }
            },
        )
    }

    /// The same, for the hits that come after the `passed` ones.
    #[inline(never)]
    fn intersect_after(
        &self,
        objects: &[u32],
        packet: &RayPacket,
        passed: Option<&Hits>,
        hits: &mut Hits,
    ) {
        let Some(passed) = passed else { return self.intersect(objects, packet, hits) };
        vectorized(
            #[inline(always)]
            || {
                for &index in objects {
                    let Some(instance) = self.instances.get(index) else { continue };
                    if let Some(model) = instance.object.shape.model() {
                        let local = self.local_rays(packet, instance, hits);
                        self.intersect_model(model, index, &local, Some(passed), hits);
                        continue;
                    }
                    // An exact shape gives its entry, and then its exit where that was passed.
                    let near = passed
                        .object
                        .eq(index)
                        .select(just_over(passed.t).max(packet.near), packet.near);
                    let mut rays = RayPacket { near, ..*packet };
                    while rays.near.le(rays.far).any() {
                        let own = self.closest(&rays, Candidates::Listed(&[index]));
                        let is_ahead = passed.precede(own.order, index);
                        hits.keep(
                            own.t.is_finite() & is_ahead & hits.lose_to(own.order, index),
                            &own,
                        );
                        rays.near = is_ahead.select(Float::splat(f32::INFINITY), just_over(own.t));
                    }
                }
            },
        )
    }

    /// The rays in an instance's space, as far as a hit may still come before `hits`.
    #[inline(always)]
    fn local_rays(&self, packet: &RayPacket, instance: &Instance<'_>, hits: &Hits) -> RayPacket {
        let far = self.layering.just_past(hits.t).min(packet.far);
        RayPacket { far, ..packet.transformed(&instance.local_from_view) }
    }

    #[inline(always)]
    fn intersect_model(
        &self,
        model: &ModelData,
        object: u32,
        local: &RayPacket,
        passed: Option<&Hits>,
        hits: &mut Hits,
    ) {
        let lanes = may_hit(model, local);
        if lanes.any() {
            let (materials, layering) = (&self.frame.prepared.materials, self.layering);
            MeshQuery { model, object, materials, layering, passed }.keep_hits(local, lanes, hits);
        }
    }

    /// The first hit of each lane that is not in a hole of a map.
    pub fn closest_solid(
        &self,
        packet: &RayPacket,
        candidates: Candidates<'_>,
    ) -> [Option<Hit>; LANES] {
        let hits = self.closest_where(packet, candidates, |hit| self.is_solid(hit));
        std::array::from_fn(|lane| hits.found(lane))
    }

    pub fn is_solid(&self, hit: &Hit) -> bool {
        hit.coverage(self.instance(hit), self.frame) >= SOLID
    }

    /// The first hit of each lane that `counts`.
    pub fn closest_where(
        &self,
        packet: &RayPacket,
        candidates: Candidates<'_>,
        counts: impl Fn(&Hit) -> bool,
    ) -> Hits {
        let (mut hits, mut waiting) = (self.closest(packet, candidates), Mask::splat(true));
        loop {
            let is_passed =
                |lane| waiting.lane(lane) && hits.found(lane).is_some_and(|hit| !counts(&hit));
            waiting = Mask::from_fn(is_passed);
            if !waiting.any() {
                return hits;
            }
            let next = self.next_layer(packet, candidates, &hits, waiting);
            hits.keep(waiting, &next);
        }
    }
}

/// A float or two more than `t`.
#[inline(always)]
pub(super) fn just_over(t: Float) -> Float {
    t + (t.abs() * f32::EPSILON).max(f32::MIN_POSITIVE)
}

#[inline(always)]
pub(super) fn may_hit(model: &ModelData, local: &RayPacket) -> Mask {
    match &model.bounds {
        Some(bounds) => local.may_hit(bounds),
        None => Mask::splat(false),
    }
}
