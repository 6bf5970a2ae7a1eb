//! The tree over users' own primitives.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::Simd;
use nalgebra::Point3;

use super::edit::Editor;
use super::{
    BinaryTree, NodeRef, Order, PackedBox, Region, SlabRay, StackStorage, Tree, best_level,
    dispatch,
};
use crate::error::{check_count, check_same_count};
use crate::real::{is_finite, largest, lesser};
use crate::{Aabb, Error, Mesh, Ray};

/// A bounding volume hierarchy over primitives of your own, which it knows by their boxes.
///
/// A query calls you back with the indices of the primitives that it may concern. It never skips
/// one whose box is touched, and may offer one whose box is missed by a rounding error. For copies
/// of meshes, [`InstanceTree`](crate::InstanceTree) does the rest too.
///
/// Primitives can come, go and move at any time. Each edit takes logarithmic time, and once they
/// have worn the tree as much as a change of every primitive would, the next one rebuilds it.
///
/// ```
/// use graver_geometry::{BoundsTree, Ray, Sphere};
///
/// let mut balls = vec![Sphere::new([0.0; 3], 1.0)?, Sphere::new([20.0, 0.0, 0.0], 1.0)?];
/// let mut tree = BoundsTree::new(balls.iter().map(Sphere::bounds).collect())?;
/// balls[1] = Sphere::new([10.0, 0.0, 0.0], 1.0)?;
/// tree.set(1, balls[1].bounds())?;
///
/// let ray = Ray::new([5.0, 0.0, 0.0], [1.0, 0.0, 0.0])?;
/// let first = tree.closest_hit(&ray, |ball, ray| {
///     let hit = balls[ball as usize].intersect(ray)?;
///     Some((hit.t, hit.point))
/// });
/// assert_eq!(first, Some((1, [9.0, 0.0, 0.0].into())));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoundsTree {
    /// Each leaf is one primitive, and has its index.
    tree: Tree,
    /// `None` once removed.
    boxes: Vec<Option<Aabb>>,
    /// The indices of the removed primitives.
    vacant: Vec<u32>,
    /// Made at the first edit.
    editor: Option<Editor>,
    /// How many more edits the tree is good for. A move of less than a box's size is part of one.
    edits_left: f64,
}

impl Default for BoundsTree {
    fn default() -> Self {
        Self::build(Vec::new(), Vec::new())
    }
}

impl BoundsTree {
    /// Builds the tree over one box for each primitive. There may be none.
    ///
    /// # Errors
    /// If there are more than [`Mesh::LIMIT`].
    pub fn new(boxes: Vec<Aabb>) -> Result<Self, Error> {
        check_count("primitives", boxes.len() as u64, Mesh::LIMIT)?;
        Ok(Self::build(boxes.into_iter().map(Some).collect(), Vec::new()))
    }

    fn build(boxes: Vec<Option<Aabb>>, vacant: Vec<u32>) -> Self {
        let (level, extents) = (best_level(), extents(&boxes));
        let mut sorted = extents.clone();
        sorted.retain(|extent| extent.to_bounds().is_some());
        let mut binary =
            BinaryTree::new::<1>(level, PackedBox::union_of_many(&extents), &mut sorted);
        let children = binary.interior.iter_mut().flat_map(|node| &mut node.children);
        for child in children.filter(|child| child.is_leaf()) {
            let primitive = &sorted[binary.leaf_ranges[child.index()].start as usize];
            *child = NodeRef::to_leaf(primitive.index() as usize);
        }
        let mut tree = Tree::new(level, &BinaryTree { extents, ..binary });
        if let [only] = sorted[..] {
            // A tree of one leaf has no interior node to name it.
            tree.nodes[0].children[0] = NodeRef::to_leaf(only.index() as usize);
            tree.nodes[0].set_box(0, only, tree.anchor);
        }
        // A build also passes over the vacant indices.
        let edits_left = sorted.len() as f64 + vacant.len() as f64 / 16.0;
        Self { tree, boxes, vacant, editor: None, edits_left }
    }

    fn rebuild(&mut self) {
        *self = Self::build(core::mem::take(&mut self.boxes), core::mem::take(&mut self.vacant));
    }

    /// Follows primitives that have moved, keeping the tree's structure. Answers stay right however
    /// far they go, but queries slow down as neighbours drift apart.
    ///
    /// There must be a box for every index that has been given out. Those of removed primitives are
    /// ignored.
    ///
    /// # Errors
    /// If the number of boxes has changed. The tree is then left as it was.
    pub fn refit(&mut self, boxes: &[Aabb]) -> Result<(), Error> {
        check_same_count(self.boxes.len(), boxes.len())?;
        self.boxes.iter_mut().zip(boxes).for_each(|(old, &new)| *old = old.and(Some(new)));
        if self.editor.take().is_some_and(|editor| editor.is_reordered) {
            self.rebuild();
        } else {
            self.tree.fit(&extents(&self.boxes));
        }
        Ok(())
    }

    /// Adds a primitive, and returns its index: that of a removed one, or else the next.
    ///
    /// # Errors
    /// If there would be more than [`Mesh::LIMIT`].
    pub fn insert(&mut self, bounds: Aabb) -> Result<u32, Error> {
        if self.vacant.is_empty() {
            check_count("primitives", self.boxes.len() as u64 + 1, Mesh::LIMIT)?;
        }
        let index = self.vacant.pop().unwrap_or(self.boxes.len() as u32) as usize;
        self.boxes.resize(self.boxes.len().max(index + 1), None);
        self.edit(index, Some(bounds), 1.0, |editor, tree| {
            editor.insert(tree, index, PackedBox::new(bounds, index));
        });
        Ok(index as u32)
    }

    /// Takes a primitive out and returns its box, if there is one. The others keep their indices.
    pub fn remove(&mut self, index: u32) -> Option<Aabb> {
        let old = self.get(index)?;
        self.vacant.push(index);
        self.edit(index as usize, None, 1.0, |editor, tree| editor.remove(tree, index as usize));
        Some(old)
    }

    /// Gives a primitive a new box.
    ///
    /// # Errors
    /// If there is no primitive with that index.
    pub fn set(&mut self, index: u32, bounds: Aabb) -> Result<(), Error> {
        let old = self.get(index).ok_or(Error::UnknownIndex { index })?;
        let drift = lesser(largest(&(bounds.center() - old.center())) / largest(&old.size()), 1.0);
        let (index, extent) = (index as usize, PackedBox::new(bounds, index as usize));
        self.edit(index, Some(bounds), drift.into(), |editor, tree| {
            if drift < 1.0 {
                editor.resize(tree, index, extent);
            } else {
                editor.remove(tree, index);
                editor.insert(tree, index, extent);
            }
        });
        Ok(())
    }

    fn edit(
        &mut self,
        index: usize,
        bounds: Option<Aabb>,
        wear: f64,
        change: impl FnOnce(&mut Editor, &mut Tree),
    ) {
        let editor =
            self.editor.get_or_insert_with(|| Editor::new(&self.tree, extents(&self.boxes)));
        self.boxes[index] = bounds;
        self.edits_left -= wear;
        if self.edits_left < 0.0 { self.rebuild() } else { change(editor, &mut self.tree) }
    }

    /// Returns a primitive's box, if there is one with that index.
    #[inline]
    pub fn get(&self, index: u32) -> Option<Aabb> {
        *self.boxes.get(index as usize)?
    }

    /// Returns the box round all the primitives, if there are any.
    pub fn bounds(&self) -> Option<Aabb> {
        self.tree.bounds
    }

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
        let mut found = Vec::new();
        let _ = self.visit_overlapping(region, |index| {
            found.push(index);
            ControlFlow::<()>::Continue(())
        });
        found.sort_unstable();
        found
    }

    /// Offers `visit` the [`overlapping`](Self::overlapping) primitives, in no particular order and
    /// with no allocation, until it breaks.
    pub fn visit_overlapping<B>(
        &self,
        region: &(impl Region + ?Sized),
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut outcome = ControlFlow::Continue(());
        self.tree.walk_overlapping(&region.probe(), &mut |leaf| {
            if self.get(leaf as u32).is_some_and(|bounds| region.meets_box(&bounds)) {
                outcome = visit(leaf as u32);
            }
            if outcome.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome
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

fn extents(boxes: &[Option<Aabb>]) -> Vec<PackedBox> {
    let pack = |(index, aabb): (usize, &Option<Aabb>)| aabb.map(|aabb| PackedBox::new(aabb, index));
    boxes.iter().enumerate().map(|entry| pack(entry).unwrap_or(PackedBox::EMPTY)).collect()
}
