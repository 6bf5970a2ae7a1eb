//! The ray queries of a [`Bvh`].

use alloc::vec::Vec;

use super::collector::{Any, Closest, Crossings};
use super::filter::{Accepts, Callback, Unfiltered};
use crate::tree::dispatch;
use crate::{Bvh, MeshHit, Ray};

impl Bvh {
    /// Returns the first hit in the ray's range, on either side of a triangle. Where several
    /// triangles are hit at the same `t`, the lowest index wins.
    pub fn closest_hit(&self, ray: &Ray) -> Option<MeshHit> {
        // Returning the hit from within the dispatch saves a copy, which would stall the next ray.
        dispatch!(self.tree.level, simd => {
            let mut hit = [None];
            self.cast(simd, ray, &mut Closest(&mut hit, Unfiltered));
            hit[0]
        })
    }

    /// Returns the first hit that `filter` accepts: to skip the triangle that a ray leaves, back
    /// faces, or the holes in a texture.
    ///
    /// Hits are offered in no particular order, each at most once, and an accepted one may still
    /// lose to a nearer one.
    ///
    /// ```
    /// use graver_geometry::{Aabb, Bvh, Ray, Side};
    ///
    /// let bvh = Bvh::new(&Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh);
    /// let ray = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?;
    /// let exit = bvh.closest_hit_where(&ray, |hit| hit.side == Side::Back).unwrap();
    /// assert_eq!(exit.t, 6.0);
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn closest_hit_where(
        &self,
        ray: &Ray,
        mut filter: impl FnMut(&MeshHit) -> bool,
    ) -> Option<MeshHit> {
        let mut hit = [None];
        self.closest_filtered(core::slice::from_ref(ray), &mut hit, &mut |_, hit| filter(hit));
        hit[0]
    }

    /// Whether anything is hit in the ray's range, as shadows and lines of sight need to know.
    pub fn any_hit(&self, ray: &Ray) -> bool {
        dispatch!(self.tree.level, simd => {
            let mut hit = [false];
            self.cast(simd, ray, &mut Any(&mut hit, Unfiltered));
            hit[0]
        })
    }

    /// Whether there is a hit that `filter` accepts. Hits are offered in no particular order, until
    /// one is accepted.
    pub fn any_hit_where(&self, ray: &Ray, mut filter: impl FnMut(&MeshHit) -> bool) -> bool {
        let mut hit = [false];
        self.any_filtered(core::slice::from_ref(ray), &mut hit, &mut |_, hit| filter(hit));
        hit[0]
    }

    /// Writes the [`closest_hit`](Self::closest_hit) of each ray into `hits`.
    ///
    /// Any rays will do, but a batch is quickest when each run of 16 lies close together, as those
    /// through a block of 4 × 4 pixels do.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn closest_hits(&self, rays: &[Ray], hits: &mut [Option<MeshHit>]) {
        self.cast_batch(rays, &mut Closest(cleared(rays, hits), Unfiltered));
    }

    /// Writes the [`closest_hit_where`](Self::closest_hit_where) of each ray into `hits`. The filter
    /// is also given the ray's index.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn closest_hits_where(
        &self,
        rays: &[Ray],
        hits: &mut [Option<MeshHit>],
        mut filter: impl FnMut(usize, &MeshHit) -> bool,
    ) {
        self.closest_filtered(rays, hits, &mut filter);
    }

    /// Writes the [`any_hit`](Self::any_hit) of each ray into `hits`, sharing work among rays as
    /// [`closest_hits`](Self::closest_hits) does.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn any_hits(&self, rays: &[Ray], hits: &mut [bool]) {
        self.cast_batch(rays, &mut Any(cleared(rays, hits), Unfiltered));
    }

    /// Writes the [`any_hit_where`](Self::any_hit_where) of each ray into `hits`. The filter is also
    /// given the ray's index.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn any_hits_where(
        &self,
        rays: &[Ray],
        hits: &mut [bool],
        mut filter: impl FnMut(usize, &MeshHit) -> bool,
    ) {
        self.any_filtered(rays, hits, &mut filter);
    }

    /// Returns every place in the ray's range at which it crosses the mesh, by `t` and then index.
    ///
    /// The ray is treated as if moved aside by less than any distance, so passing through a shared
    /// edge or vertex counts once, and grazing one counts twice or not at all. So a line crosses a
    /// closed mesh an even number of times, and the rim of an open one may or may not count.
    /// Crossings are never merged by `t`: each of a pile of equal triangles is there.
    pub fn crossings(&self, ray: &Ray) -> Vec<MeshHit> {
        let mut found = Crossings(Vec::new());
        dispatch!(self.tree.level, simd => self.cast(simd, ray, &mut found));
        found.0.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then(a.triangle.cmp(&b.triangle)));
        found.0.dedup_by_key(|hit| hit.triangle);
        found.0
    }

    /// Returns the [`crossings`](Self::crossings) that `filter` accepts.
    pub fn crossings_where(&self, ray: &Ray, filter: impl FnMut(&MeshHit) -> bool) -> Vec<MeshHit> {
        let mut found = self.crossings(ray);
        found.retain(filter);
        found
    }

    fn closest_filtered(&self, rays: &[Ray], hits: &mut [Option<MeshHit>], filter: Accepts<'_>) {
        let filter = Callback::new(filter, &self.split_triangles);
        self.cast_batch(rays, &mut Closest(cleared(rays, hits), filter));
    }

    fn any_filtered(&self, rays: &[Ray], hits: &mut [bool], filter: Accepts<'_>) {
        let filter = Callback::new(filter, &self.split_triangles);
        self.cast_batch(rays, &mut Any(cleared(rays, hits), filter));
    }
}

pub(super) fn cleared<'a, T: Copy + Default>(rays: &[Ray], hits: &'a mut [T]) -> &'a mut [T] {
    assert_eq!(rays.len(), hits.len(), "a batch needs one place in `hits` for each ray");
    hits.fill(T::default());
    hits
}
