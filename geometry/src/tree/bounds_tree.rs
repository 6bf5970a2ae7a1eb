//! The tree over users' own primitives: building it, and keeping it up to date.

use alloc::vec::Vec;

use super::edit::Editor;
use super::{BinaryTree, NodeRef, PackedBox, Tree, best_level};
use crate::error::{check_count, check_same_count};
use crate::real::{largest, lesser};
use crate::{Aabb, Error, Mesh};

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
    pub(super) tree: Tree,
    /// `None` once removed.
    pub(super) boxes: Vec<Option<Aabb>>,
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
}

fn extents(boxes: &[Option<Aabb>]) -> Vec<PackedBox> {
    let pack = |(index, aabb): (usize, &Option<Aabb>)| aabb.map(|aabb| PackedBox::new(aabb, index));
    boxes.iter().enumerate().map(|entry| pack(entry).unwrap_or(PackedBox::EMPTY)).collect()
}
