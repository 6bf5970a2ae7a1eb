//! The two-level tree: a [`BoundsTree`] whose primitives are meshes' trees.

use alloc::vec::Vec;
use core::borrow::Borrow;

use nalgebra::Matrix4;

use super::rays::cleared;
use crate::transform::Transform;
use crate::tree::RUN;
use crate::{BoundsTree, Bvh, Error, Instance, MeshHit, Ray};

/// Fewer rays than this are quicker through an instance one at a time.
const MIN_BATCH_RAYS: usize = 5;

/// Many placed copies of meshes, to cast rays at. A copy costs about 200 bytes, however large its
/// mesh.
///
/// Instances are known by index, and can come, go and move between any two queries. A hit is an
/// instance's index and its [`MeshHit`], whose `t` is along the ray that you gave. The lowest index
/// wins a tie.
///
/// ```
/// use graver_geometry::nalgebra::Translation3;
/// use graver_geometry::{Aabb, Bvh, Instance, InstanceTree, Ray};
///
/// let cube = Bvh::new(&Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh);
/// let mut yard = InstanceTree::default();
/// let near = yard.insert(Instance::new(&cube, Translation3::new(10.0, 0.0, 0.0))?)?;
/// let far = yard.insert(Instance::new(&cube, Translation3::new(20.0, 0.0, 0.0))?)?;
///
/// let ray = Ray::new([0.0; 3], [1.0, 0.0, 0.0])?;
/// assert_eq!(yard.closest_hit(&ray).map(|(index, hit)| (index, hit.t)), Some((near, 9.0)));
/// yard.set_transform(near, Translation3::new(10.0, 5.0, 0.0))?;
/// assert_eq!(yard.closest_hit(&ray).map(|(index, hit)| (index, hit.t)), Some((far, 19.0)));
/// yard.remove(far);
/// assert!(!yard.any_hit(&ray));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct InstanceTree<M> {
    top: BoundsTree,
    /// `None` once removed.
    instances: Vec<Option<Instance<M>>>,
}

impl<M> Default for InstanceTree<M> {
    fn default() -> Self {
        Self { top: BoundsTree::default(), instances: Vec::new() }
    }
}

impl<M: Borrow<Bvh>> InstanceTree<M> {
    /// Builds the tree, and numbers the instances from 0. For many, it is quicker than inserting
    /// each, and the tree is better.
    ///
    /// # Errors
    /// If there are more than [`Mesh::LIMIT`](crate::Mesh::LIMIT).
    pub fn new(instances: impl IntoIterator<Item = Instance<M>>) -> Result<Self, Error> {
        let instances: Vec<_> = instances.into_iter().map(Some).collect();
        let boxes = instances.iter().flatten().map(|it| it.lend().bounds_under(&it.transform));
        Ok(Self { top: BoundsTree::new(boxes.collect())?, instances })
    }

    /// Adds an instance, and returns its index: that of a removed one, or else the next.
    ///
    /// # Errors
    /// If there would be more than [`Mesh::LIMIT`](crate::Mesh::LIMIT).
    pub fn insert(&mut self, instance: Instance<M>) -> Result<u32, Error> {
        let index = self.top.insert(instance.lend().bounds_under(&instance.transform))?;
        self.instances.resize_with(self.instances.len().max(index as usize + 1), || None);
        self.instances[index as usize] = Some(instance);
        Ok(index)
    }

    /// Takes an instance out, if there is one with that index. The others keep theirs.
    pub fn remove(&mut self, index: u32) -> Option<Instance<M>> {
        self.top.remove(index)?;
        self.instances[index as usize].take()
    }

    /// Moves an instance, given its new matrix from the mesh's own space to the world.
    ///
    /// # Errors
    /// If there is no instance with that index, or as for [`Instance::new`]. Nothing then changes.
    pub fn set_transform(
        &mut self,
        index: u32,
        world_from_local: impl Into<Matrix4<f32>>,
    ) -> Result<(), Error> {
        let instance = self.instances.get_mut(index as usize).and_then(Option::as_mut);
        let instance = instance.ok_or(Error::UnknownIndex { index })?;
        instance.transform = Transform::new(&world_from_local.into())?;
        self.top.set(index, instance.lend().bounds_under(&instance.transform))
    }

    /// Returns an instance, if there is one with that index.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&Instance<M>> {
        self.instances.get(index as usize)?.as_ref()
    }

    /// Yields each instance with its index, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Instance<M>)> {
        (0..).zip(&self.instances).filter_map(|(index, instance)| Some((index, instance.as_ref()?)))
    }

    /// Returns the upper level, which has a slightly loose box for each instance under the same
    /// index: to cull by a frustum, or to find the instances near a shape.
    pub fn bounds_tree(&self) -> &BoundsTree {
        &self.top
    }

    /// Returns the first hit in the ray's range.
    pub fn closest_hit(&self, ray: &Ray) -> Option<(u32, MeshHit)> {
        self.top.closest_hit(ray, |index, ray| {
            let (bvh, local) = self.enter(index, ray)?;
            bvh.closest_hit(&local).map(|hit| (hit.t, hit))
        })
    }

    /// Returns the first hit that `filter` accepts, as [`Bvh::closest_hit_where`] does.
    pub fn closest_hit_where(
        &self,
        ray: &Ray,
        mut filter: impl FnMut(u32, &MeshHit) -> bool,
    ) -> Option<(u32, MeshHit)> {
        self.top.closest_hit(ray, |index, ray| {
            let (bvh, local) = self.enter(index, ray)?;
            bvh.closest_hit_where(&local, |hit| filter(index, hit)).map(|hit| (hit.t, hit))
        })
    }

    /// Whether anything is hit in the ray's range.
    pub fn any_hit(&self, ray: &Ray) -> bool {
        self.top.any_hit(ray, |index| {
            self.enter(index, ray).is_some_and(|(bvh, ray)| bvh.any_hit(&ray))
        })
    }

    /// Whether there is a hit that `filter` accepts, as for [`Bvh::any_hit_where`].
    pub fn any_hit_where(&self, ray: &Ray, mut filter: impl FnMut(u32, &MeshHit) -> bool) -> bool {
        self.top.any_hit(ray, |index| {
            let entered = self.enter(index, ray);
            entered.is_some_and(|(bvh, ray)| bvh.any_hit_where(&ray, |hit| filter(index, hit)))
        })
    }

    /// Writes the [`closest_hit`](Self::closest_hit) of each ray into `hits`, sharing work among
    /// rays as [`Bvh::closest_hits`] does.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn closest_hits(&self, rays: &[Ray], hits: &mut [Option<(u32, MeshHit)>]) {
        let hits = cleared(rays, hits);
        self.cast_batch(rays, Bvh::closest_hits, |index, found, (ray, end)| {
            if let Some(hit) = found
                && hits[*ray].is_none_or(|(other, best)| (hit.t, index) < (best.t, other))
            {
                (hits[*ray], *end) = (Some((index, hit)), hit.t);
            }
        });
    }

    /// Writes the [`any_hit`](Self::any_hit) of each ray into `hits`, sharing work among rays as
    /// [`Bvh::closest_hits`] does.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn any_hits(&self, rays: &[Ray], hits: &mut [bool]) {
        let hits = cleared(rays, hits);
        self.cast_batch(rays, Bvh::any_hits, |_, found, (ray, end)| {
            if found {
                (hits[*ray], *end) = (true, f32::NEG_INFINITY);
            }
        });
    }

    #[inline(always)]
    fn enter(&self, index: u32, ray: &Ray) -> Option<(&Bvh, Ray)> {
        let instance = self.get(index)?;
        Some((instance.lend(), instance.transform.to_local(ray)?))
    }

    /// Casts the rays that reach each instance by `cast`, and gives `keep` each one's result.
    fn cast_batch<H: Copy + Default>(
        &self,
        rays: &[Ray],
        cast: impl Fn(&Bvh, &[Ray], &mut [H]),
        mut keep: impl FnMut(u32, H, &mut (usize, f32)),
    ) {
        self.top.visit_along(rays, |index, reaching| {
            let Some(instance) = self.get(index) else { return };
            let to_local = |&(ray, end): &(usize, f32)| {
                let local = instance.transform.to_local(&Ray { end, ..rays[ray] });
                local.unwrap_or(Ray { end: f32::NEG_INFINITY, ..rays[ray] })
            };
            // Idle copies fill out the run, and head the same way so that it stays coherent.
            let mut local = [Ray { end: f32::NEG_INFINITY, ..to_local(&reaching[0]) }; RUN];
            local.iter_mut().zip(&*reaching).for_each(|(local, ray)| *local = to_local(ray));
            let count = if reaching.len() < MIN_BATCH_RAYS { reaching.len() } else { RUN };
            let mut found = [H::default(); RUN];
            cast(instance.lend(), &local[..count], &mut found[..count]);
            reaching.iter_mut().zip(found).for_each(|(ray, found)| keep(index, found, ray));
        });
    }
}
