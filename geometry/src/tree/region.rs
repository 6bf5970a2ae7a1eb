//! The volumes that a tree can be searched in.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::probe::Probe;
use crate::collide::Viewed;
use crate::real::{Wide, widen};
use crate::{Aabb, Containment, Frustum, Shape, Triangle};

/// Any [`Shape`], or a [`Frustum`]: where a tree can be searched. It cannot be implemented
/// elsewhere, and never needs importing.
///
/// ```
/// use graver_geometry::nalgebra::Matrix4;
/// use graver_geometry::{Aabb, Bvh, DepthRange, Frustum};
///
/// let bvh = Bvh::new(&Aabb::cube([0.0, 0.0, -5.0], 2.0)?.tessellate().mesh);
/// let projection = Matrix4::new_perspective(1.0, 0.1, 1.0, 5.0);
/// let selection = Frustum::from_matrix(&projection, DepthRange::NegativeOneToOne)?;
/// assert_eq!(bvh.overlapping(&selection), [8, 9]);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
pub trait Region: Searched {}

impl<S: Shape + ?Sized> Region for S {}
impl Region for Frustum {}

/// Returns, in ascending order, all the indices that a search offers.
pub(crate) fn sorted_indices(
    search: impl FnOnce(&mut dyn FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()>,
) -> Vec<u32> {
    let mut found = Vec::new();
    let _ = search(&mut |index| {
        found.push(index);
        ControlFlow::Continue(())
    });
    found.sort_unstable();
    found
}

/// Seals [`Region`].
pub trait Searched {
    fn probe(&self) -> Probe;
    fn meets_box(&self, aabb: &Aabb) -> bool;
    fn meets_triangle(&self, triangle: &Triangle) -> bool;
}

impl<S: Shape + ?Sized> Searched for S {
    fn probe(&self) -> Probe {
        Probe::new(&self.view(), None)
    }

    fn meets_box(&self, aabb: &Aabb) -> bool {
        self.view().overlaps(&aabb.view())
    }

    fn meets_triangle(&self, triangle: &Triangle) -> bool {
        self.view().overlaps(&triangle.view())
    }
}

impl Searched for Frustum {
    fn probe(&self) -> Probe {
        let mut probe = Probe::unbounded(self.planes()[0].point);
        for plane in self.planes() {
            let top = -plane.height(probe.origin());
            probe.add(widen(&plane.scaled_normal), [f64::NEG_INFINITY, top]);
        }
        probe
    }

    fn meets_box(&self, aabb: &Aabb) -> bool {
        self.classify(aabb) != Containment::Outside
    }

    /// Clips the triangle by each plane (Sutherland and Hodgman, 1974).
    fn meets_triangle(&self, triangle: &Triangle) -> bool {
        // A plane adds one corner to a convex polygon. The rest is room for rounding.
        const MAX_CORNERS: usize = 16;
        let (mut polygon, mut len) = ([Wide::zeros(); MAX_CORNERS], 3);
        polygon[..3].copy_from_slice(&triangle.wide());
        for plane in self.planes() {
            let (old, count) = (polygon, core::mem::take(&mut len));
            for (&from, &to) in old[..count].iter().zip(old[..count].iter().cycle().skip(1)) {
                let (start, end) = (plane.height(from), plane.height(to));
                let crossing =
                    (start * end < 0.0).then(|| (to * start - from * end) / (start - end));
                for corner in (start <= 0.0).then_some(from).into_iter().chain(crossing) {
                    polygon[len.min(MAX_CORNERS - 1)] = corner;
                    len = MAX_CORNERS.min(len + 1);
                }
            }
        }
        len > 0
    }
}
