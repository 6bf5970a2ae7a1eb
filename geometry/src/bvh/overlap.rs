//! The triangles of a [`Bvh`] that overlap a region.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::{f32x8, prelude::*};

use crate::tree::eight::EightTriangles;
use crate::tree::{LaneMask, Probe, Searched, dispatch, sorted_indices};
use crate::{Bvh, Region};

impl Bvh {
    /// Returns, in ascending order, the triangles that overlap `region`: those in a solid or a
    /// frustum, or those that a plane, a triangle or a segment cuts. Touching counts.
    pub fn overlapping(&self, region: &(impl Region + ?Sized)) -> Vec<u32> {
        sorted_indices(|visit| self.visit_overlapping(region, visit))
    }

    /// Offers `visit` each of the [`overlapping`](Self::overlapping) triangles once, in no
    /// particular order and with no allocation, until it breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use graver_geometry::{Aabb, Bvh, Sphere};
    ///
    /// let bvh = Bvh::new(&Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh);
    /// let any = bvh.visit_overlapping(&Sphere::new([1.0, 0.0, 0.0], 0.1)?, ControlFlow::Break);
    /// assert!(matches!(any, ControlFlow::Break(0 | 1)));
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn visit_overlapping<B>(
        &self,
        region: &(impl Region + ?Sized),
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let probe = region.probe();
        self.tree.walk_overlapping(&probe, |index| {
            let leaf = &self.leaves[index];
            for lane in self.lanes_near(&probe, index) {
                let triangle = leaf.triangles[lane];
                if region.meets_triangle(&leaf.shape(lane))
                    && self.is_first_copy(region, triangle, (index, lane))
                {
                    visit(triangle)?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    fn lanes_near(&self, probe: &Probe, leaf: usize) -> LaneMask {
        let leaf = &self.leaves[leaf];
        dispatch!(self.tree.level, simd => {
            let padding = f32x8::splat(simd, probe.padding);
            let triangles = EightTriangles::new(leaf.corners(simd, probe.center), padding);
            probe.test(&triangles, leaf.occupied(simd), probe.limit(0.0)).lanes
        })
    }

    /// A split triangle is reported from its first piece in the region, whose leaf is sure to be
    /// visited. So no list of those already seen is needed.
    fn is_first_copy(
        &self,
        region: &(impl Searched + ?Sized),
        triangle: u32,
        place: (usize, usize),
    ) -> bool {
        !self.split_triangles.contains(triangle)
            || (self.split_triangles.copies(triangle).find(|copy| region.meets_box(&copy.piece)))
                .is_some_and(|copy| (copy.leaf as usize, copy.lane.into()) == place)
    }
}
