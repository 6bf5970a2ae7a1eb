//! The queries of a [`BoundsTree`].

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::Simd;
use nalgebra::Point3;

use super::{BoundsTree, NodeRef, Order, Region, SlabRay, StackStorage, dispatch, sorted_indices};
use crate::Ray;
use crate::real::{is_finite, lesser};

impl BoundsTree {
    /// Returns the primitive that `ray` hits first, with what `intersect` said of it.
    ///
    /// `intersect` is given a primitive and the ray, with its range cut to the best hit so far. It
    /// returns `t` and a value of your choice. A `t` out of range is ignored, and the lowest index
    /// wins a tie.
    pub fn closest_hit<H>(
        &self,
        ray: &Ray,
        mut intersect: impl FnMut(u32, &Ray) -> Option<(f32, H)>,
    ) -> Option<(u32, H)> {
        let (mut rest, mut best) = (*ray, None);
        self.walk_along(ray, &mut |index| {
            if let Some((t, hit)) = intersect(index, &rest)
                && rest.reaches(t)
                && (t < rest.end || best.as_ref().is_none_or(|(other, _)| index < *other))
            {
                (rest.end, best) = (t, Some((index, hit)));
            }
            ControlFlow::Continue(rest.end)
        });
        best
    }

    /// Offers the primitives along `ray` to `hits`, and returns true as soon as that does.
    pub fn any_hit(&self, ray: &Ray, mut hits: impl FnMut(u32) -> bool) -> bool {
        let mut found = false;
        self.walk_along(ray, &mut |index| {
            found = hits(index);
            if found { ControlFlow::Break(()) } else { ControlFlow::Continue(ray.end) }
        });
        found
    }

    /// Returns the primitive nearest to `point`, and its distance.
    ///
    /// `distance` measures from the point to a primitive, which must be no nearer than its box; it
    /// returns infinity to skip one. The lowest index wins a tie. A point that is not finite is
    /// near nothing.
    pub fn nearest(
        &self,
        point: impl Into<Point3<f32>>,
        mut distance: impl FnMut(u32) -> f32,
    ) -> Option<(u32, f32)> {
        let point = Some(point.into()).filter(|point| is_finite(&point.coords))?;
        let mut best = (f32::INFINITY, 0);
        self.walk_near(point, &mut |index| {
            best = lesser((distance(index), index), best);
            best.0
        });
        (best.0 < f32::INFINITY).then_some((best.1, best.0))
    }

    /// Returns, in ascending order, the primitives whose boxes overlap `region`. For a frustum,
    /// those are the boxes that [`classify`](crate::Frustum::classify) does not cull.
    pub fn overlapping(&self, region: &(impl Region + ?Sized)) -> Vec<u32> {
        sorted_indices(|visit| self.visit_overlapping(region, visit))
    }

    /// Offers `visit` the [`overlapping`](Self::overlapping) primitives, in no particular order and
    /// with no allocation, until it breaks.
    pub fn visit_overlapping<B>(
        &self,
        region: &(impl Region + ?Sized),
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.tree.walk_overlapping(&region.probe(), |leaf| {
            let meets = self.get(leaf as u32).is_some_and(|bounds| region.meets_box(&bounds));
            if meets { visit(leaf as u32) } else { ControlFlow::Continue(()) }
        })
    }

    /// Offers `visit` the primitives along a batch of rays, roughly nearest first, each once for all
    /// the rays of a run of 16 that reach it. They can then be cast at it together.
    ///
    /// Each ray comes as its index and the end of its range. Lower an end to skip what lies past a
    /// hit, or to negative infinity to be done with that ray.
    pub fn visit_along(&self, rays: &[Ray], mut visit: impl FnMut(u32, &mut [(usize, f32)])) {
        self.tree.walk_rays(rays, &mut visit);
    }

    fn walk_near(&self, point: Point3<f32>, visit: &mut dyn FnMut(u32) -> f32) {
        let mut least = f32::INFINITY;
        let visit = |leaf: usize| {
            if leaf < self.boxes.len() {
                least = visit(leaf as u32);
            }
            least
        };
        dispatch!(self.tree.level, simd => {
            self.tree.walk_near(simd, point, f32::INFINITY, |_| (), visit);
        });
    }

    /// Takes a trait object so that the vector code is compiled once, here, and not by each user.
    fn walk_along(&self, ray: &Ray, visit: &mut dyn FnMut(u32) -> ControlFlow<(), f32>) {
        dispatch!(self.tree.level, simd => self.walk_along_with(simd, ray, visit));
    }

    #[inline(always)]
    fn walk_along_with<S: Simd>(
        &self,
        simd: S,
        ray: &Ray,
        visit: &mut dyn FnMut(u32) -> ControlFlow<(), f32>,
    ) {
        let mut storage = StackStorage::new();
        let stack = storage.stack(self.tree.depth, Order::NearestFirst);
        let slab_ray = SlabRay::new(simd, &self.tree, ray);
        self.tree.walk(
            stack,
            NodeRef::ROOT,
            ray.end,
            |_| (),
            #[inline(always)]
            |node, limit| slab_ray.test_children(node, limit),
            #[inline(always)]
            |leaf, limit| {
                if leaf < self.boxes.len() {
                    *limit = visit(leaf as u32)?;
                }
                ControlFlow::Continue(())
            },
        );
    }
}
