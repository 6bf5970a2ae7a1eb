//! The bounding volume hierarchy over a scene's objects.
//!
//! It is in `f32`, in a space of its own that has the scene's centre at zero and its size near 1.

use graver_geometry::{Aabb, BoundsTree};
use nalgebra::{Matrix4, Point3, Vector3};

/// Up to this many objects, a list is faster than a tree.
pub(crate) const FEW_OBJECTS: usize = 24;
/// How much each box grows, as shares of its own size and of the scene's. It covers the rounding
/// of a ray on its way into this space.
const MARGINS: [f64; 2] = [1e-3, 1e-6];
/// How far an object may move from the centre, in sizes of the scene, before the space is made anew.
const MAX_REACH: f32 = 16.0;

#[derive(Clone)]
pub(crate) struct ObjectTree {
    /// The objects that every ray is tried against: those with no bounds, or all of a few.
    pub listed: Vec<u32>,
    pub hierarchy: Option<Hierarchy>,
}

#[derive(Clone)]
pub(crate) struct Hierarchy {
    pub tree: BoundsTree,
    /// The object of each leaf, in rising order.
    pub objects: Vec<u32>,
    center: Point3<f64>,
    scale: f64,
}

impl ObjectTree {
    pub fn new(boxes: &[Option<Aabb<f64>>], bounds: Option<Aabb<f64>>) -> Self {
        let worthwhile = bounds.filter(|_| boxes.len() > FEW_OBJECTS);
        let hierarchy = worthwhile.and_then(|bounds| Hierarchy::new(boxes, bounds));
        let is_listed = |&index: &u32| hierarchy.is_none() || boxes[index as usize].is_none();
        Self { listed: (0..boxes.len() as u32).filter(is_listed).collect(), hierarchy }
    }

    /// Follows the objects that have `moved`, none of which has gained or lost its box.
    ///
    /// Returns `None` if a new tree is needed.
    pub fn after_moves(mut self, moved: &[u32], boxes: &[Option<Aabb<f64>>]) -> Option<Self> {
        let hierarchy = self.hierarchy.as_mut()?;
        for &object in moved {
            let Ok(leaf) = hierarchy.objects.binary_search(&object) else { continue };
            let new = in_tree(&boxes[object as usize]?, hierarchy.center, hierarchy.scale)?;
            // Far outside the old scene, this space would have few digits left for the object.
            let is_near = new.center().coords.amax() < MAX_REACH;
            hierarchy.tree.set(leaf as u32, new).ok().filter(|()| is_near)?;
        }
        Some(self)
    }
}

impl Hierarchy {
    /// `None` if the scene is too large for `f64` to measure.
    fn new(boxes: &[Option<Aabb<f64>>], bounds: Aabb<f64>) -> Option<Self> {
        let (center, size) = (bounds.center(), bounds.size().amax());
        let scale = if size > 0.0 { size.recip() } else { 1.0 };
        let objects = (0..).zip(boxes).filter(|(_, bounds)| bounds.is_some()).map(|it| it.0);
        let boxes = boxes.iter().flatten().map(|bounds| in_tree(bounds, center, scale));
        let tree = BoundsTree::new(boxes.collect::<Option<_>>()?).ok()?;
        Some(Self { tree, objects: objects.collect(), center, scale })
    }

    pub fn tree_from_world(&self) -> Matrix4<f64> {
        Matrix4::new_scaling(self.scale).prepend_translation(&-self.center.coords)
    }
}

fn in_tree(bounds: &Aabb<f64>, center: Point3<f64>, scale: f64) -> Option<Aabb> {
    let [min, max] = [bounds.min(), bounds.max()].map(|corner| (corner - center) * scale);
    let reach = min.amax().max(1.0);
    let margin = Vector3::repeat(MARGINS[0] * (max - min).amax() + MARGINS[1] * reach);
    Aabb::new((min - margin).cast::<f32>(), (max + margin).cast::<f32>()).ok()
}
