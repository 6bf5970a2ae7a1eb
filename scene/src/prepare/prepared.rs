//! A scene's prepared data, and keeping it up to date.

use std::sync::OnceLock;

use graver_geometry::Aabb;

use super::materials::MaterialTable;
use super::tree::ObjectTree;
use crate::world::object::Version;
use crate::world::shape::Shape;
use crate::{Object, Scene, threads};

/// How many consecutive objects share a box for culling. Neighbours are usually added together.
const GROUP: usize = 64;

#[derive(Clone)]
pub(crate) struct Prepared {
    /// Each object's version when this data was last updated.
    versions: Vec<Version>,
    /// Each object's box in the world. A plane and an empty model have none.
    pub boxes: Vec<Option<Aabb<f64>>>,
    /// The objects that have no box.
    unbounded: Vec<u32>,
    /// The union of each [`GROUP`] of `boxes`.
    group_boxes: Vec<Option<Aabb<f64>>>,
    /// The union of all `boxes`.
    pub bounds: Option<Aabb<f64>>,
    pub materials: MaterialTable,
    pub has_plane: bool,
    pub has_guides: bool,
    pub has_lines_or_points: bool,
    /// Only rays need it.
    tree: OnceLock<ObjectTree>,
}

impl Scene {
    /// Returns whether the back of every face shows: see [`with_back_faces`](Self::with_back_faces).
    pub fn shows_back_faces(&self) -> bool {
        !self.prepared().materials.all().iter().any(|material| material.is_single_sided)
    }

    pub(crate) fn prepared(&self) -> &Prepared {
        self.derived.get(|old: Option<Prepared>| {
            old.and_then(|old| old.after_moves(self)).unwrap_or_else(|| Prepared::new(self))
        })
    }
}

impl Prepared {
    fn new(scene: &Scene) -> Self {
        let objects = &scene.objects;
        let boxes = threads::map_in_runs(objects, Object::bounds);
        let group_boxes: Vec<_> = boxes.chunks(GROUP).map(union).collect();
        let mut models = objects.iter().filter_map(|object| object.shape.model());
        Self {
            versions: objects.iter().map(|object| object.version).collect(),
            bounds: union(&group_boxes),
            group_boxes,
            unbounded: (0..).zip(&boxes).filter(|it| it.1.is_none()).map(|it| it.0).collect(),
            boxes,
            materials: MaterialTable::new(scene),
            has_plane: objects.iter().any(|object| matches!(object.shape, Shape::Plane(_))),
            has_guides: objects.iter().any(|object| object.is_guide),
            has_lines_or_points: models.any(|model| model.has_lines_or_points()),
            tree: OnceLock::new(),
        }
    }

    /// Follows the objects that have moved. Returns `None` if anything else has changed.
    fn after_moves(mut self, scene: &Scene) -> Option<Self> {
        if self.versions.len() != scene.objects.len() {
            return None;
        }
        let mut moved = Vec::new();
        for ((index, object), known) in (0..).zip(&scene.objects).zip(&mut self.versions) {
            if object.version.content != known.content {
                return None;
            }
            if object.version.transform != known.transform {
                *known = object.version;
                let (old, new) = (&mut self.boxes[index as usize], object.bounds());
                // A box is lost if its corners overflow.
                if old.is_some() != new.is_some() {
                    return None;
                }
                *old = new;
                moved.push(index);
            }
        }
        if !moved.is_empty() {
            let mut groups: Vec<_> = moved.iter().map(|&index| index as usize / GROUP).collect();
            groups.dedup();
            for group in groups {
                self.group_boxes[group] = self.boxes.chunks(GROUP).nth(group).and_then(union);
            }
            self.bounds = union(&self.group_boxes);
            let tree = self.tree.take().and_then(|tree| tree.after_moves(&moved, &self.boxes));
            self.tree = tree.map(OnceLock::from).unwrap_or_default();
        }
        Some(self)
    }

    /// The objects that have no box or one that is not outside, in their order.
    pub fn cull(&self, is_outside: impl Fn(&Aabb<f64>) -> bool) -> Vec<u32> {
        let mut kept = self.unbounded.clone();
        let is_inside =
            |bounds: &Option<Aabb<f64>>| bounds.as_ref().is_some_and(|it| !is_outside(it));
        for (group, boxes) in self.boxes.chunks(GROUP).enumerate() {
            if is_inside(&self.group_boxes[group]) {
                let objects = ((group * GROUP) as u32..).zip(boxes);
                kept.extend(objects.filter(|(_, bounds)| is_inside(bounds)).map(|it| it.0));
            }
        }
        kept.sort();
        kept
    }

    /// Returns the tree. The first call builds it, and each model's own.
    pub fn tree(&self, scene: &Scene) -> &ObjectTree {
        threads::cached(&self.tree, || {
            // Built now, by all threads, rather than by each thread that first needs one.
            for model in scene.objects.iter().filter_map(|object| object.shape.model()) {
                model.bvh();
            }
            ObjectTree::new(&self.boxes, self.bounds)
        })
    }
}

fn union(boxes: &[Option<Aabb<f64>>]) -> Option<Aabb<f64>> {
    boxes.iter().flatten().copied().reduce(|all, one| all.union(&one))
}
