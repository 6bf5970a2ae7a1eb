//! A bound on a shape that is quick to test against eight boxes or triangles at once.
//!
//! It is the shape's box and a few more slabs, a discrete oriented polytope (Klosowski and others,
//! 1998). A test never overstates a distance, so nothing that matters is culled.

use fearless_simd::{f32x8, prelude::*};
use nalgebra::{Point3, Vector3};

use super::eight::{Eight, splat};
use super::node::{ChildHits, LaneMask, MARGIN};
use super::slab::MIN_DIRECTION_RATIO;
use crate::collide::View;
use crate::real::{Wide, greater, largest, narrow, perpendicular, widen_point};

const MAX_SLABS: usize = 6;

/// The space between two parallel planes.
#[derive(Clone, Copy, Default)]
struct Slab {
    /// A unit vector. If the shape moves, it does not point backward.
    axis: [f32; 3],
    low: f32,
    high: f32,
    /// How far the shape travels for each unit along the axis.
    pace: f32,
}

impl Slab {
    /// Narrows a span of travel to the part in which this slab overlaps an extent.
    #[inline(always)]
    fn clip<S: Simd>(&self, [low, high]: [f32x8<S>; 2], entry: &mut f32x8<S>, exit: &mut f32x8<S>) {
        *entry = ((low - self.high) * self.pace).max(*entry);
        *exit = ((high - self.low) * self.pace).min(*exit);
    }
}

#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub struct Probe {
    /// What the slabs, and whatever they are tested against, are measured from.
    pub(crate) center: Point3<f32>,
    /// Covers the gaps that the exact tests count as touching.
    pub(crate) padding: f32,
    /// The unit vector that the shape moves along, if it does.
    heading: Option<Wide>,
    /// A shape at rest is bounded by its core, and this is added to its reach.
    radius: f64,
    /// Along X, Y and Z.
    sides: [Slab; 3],
    slabs: [Slab; MAX_SLABS],
    len: usize,
    /// The last slab is replaced, as the search learns which way the answer lies.
    has_learnt: bool,
}

impl Probe {
    /// A probe of all space, to be cut down by [`add`](Self::add).
    #[inline(always)]
    pub(crate) fn unbounded(center: Point3<f32>) -> Self {
        let all = Slab { low: f32::NEG_INFINITY, high: f32::INFINITY, ..Slab::default() };
        Self {
            center,
            padding: largest(&center.coords) * (MARGIN * MARGIN) + f32::MIN_POSITIVE,
            heading: None,
            radius: 0.0,
            sides: [all; 3],
            slabs: [all; MAX_SLABS],
            len: 0,
            has_learnt: false,
        }
    }

    #[inline(always)]
    pub(crate) fn new(shape: &View<'_>, heading: Option<Wide>) -> Self {
        let radius = if heading.is_some() { 0.0 } else { shape.radius() };
        let mut probe = Self { heading, radius, ..Self::unbounded(narrow(shape.middle()).into()) };
        for side in 0..3 {
            let axis = Wide::new((side == 0).into(), (side == 1).into(), (side == 2).into());
            probe.sides[side] = probe.slab(axis, shape.extent(probe.origin(), axis));
        }
        match *shape {
            View::Plane { across, .. } => probe.add_extent(shape, across),
            View::Triangle([a, b, c]) => {
                let normal = (b - a).cross(&(c - a));
                let longer =
                    |a: Wide, b: Wide| if a.norm_squared() > b.norm_squared() { a } else { b };
                probe.add_extent(shape, normal);
                probe.add_extent(shape, normal.cross(&longer(b - a, c - a)));
            }
            View::Capsule { ends: [from, to], .. } => {
                let axis = to - from;
                let side = axis.cross(&heading.unwrap_or_else(|| perpendicular(axis)));
                probe.add_extent(shape, side);
                probe.add_extent(shape, side.cross(&axis));
            }
            View::Convex(convex) => {
                convex.axes().into_iter().flatten().for_each(|axis| probe.add_extent(shape, axis));
            }
            View::Sphere { .. } | View::Aabb { .. } => {}
        }
        if let Some(heading) = heading.filter(|_| shape.radius() > 0.0) {
            probe.add_extent(shape, heading);
        }
        probe
    }

    #[inline(always)]
    pub(crate) fn origin(&self) -> Wide {
        widen_point(self.center)
    }

    /// Adds the slab in which `axis · (p − origin)` is within `extent`, unless the axis is zero.
    #[inline(always)]
    pub(crate) fn add(&mut self, axis: Wide, [low, high]: [f64; 2]) {
        let scale = axis.norm().recip();
        if scale.is_normal() {
            self.slabs[self.len] = self.slab(axis * scale, [low * scale, high * scale]);
            self.len += 1;
        }
    }

    #[inline(always)]
    fn add_extent(&mut self, shape: &View<'_>, axis: Wide) {
        self.add(axis, shape.extent(self.origin(), axis));
    }

    /// Bounds the shape along the normal of the best answer so far. That rules out all that lies
    /// behind the answer, which is most of a smooth surface.
    pub(crate) fn learn(&mut self, shape: &View<'_>, normal: Wide) {
        let fixed = self.len - usize::from(self.has_learnt);
        self.len = fixed;
        self.add_extent(shape, normal);
        self.has_learnt = self.len > fixed;
    }

    #[inline(always)]
    fn slab(&self, axis: Wide, [low, high]: [f64; 2]) -> Slab {
        let margin = |end: f64| (end.abs() * f64::from(MARGIN)).min(f32::MAX.into());
        let (low, high) = (low - margin(low) + self.radius, high + margin(high) - self.radius);
        let speed = self.heading.map_or(0.0, |heading| heading.dot(&axis));
        let (axis, low, high) = if speed < 0.0 { (-axis, -high, -low) } else { (axis, low, high) };
        let pace = greater(speed.abs() as f32, MIN_DIRECTION_RATIO).recip();
        Slab { axis: narrow(axis).into(), low: low as f32, high: high as f32, pace }
    }

    /// Returns the point's offset from a tree's anchor, and the padding that its rounding needs.
    #[inline(always)]
    pub(crate) fn offset_from(&self, anchor: Point3<f32>) -> (Vector3<f32>, f32) {
        let offset = self.center - anchor;
        (offset, self.padding + MARGIN * largest(&offset))
    }

    /// Turns a distance, or a length of travel, into the limit that [`test`](Self::test) takes.
    #[inline(always)]
    pub(crate) fn limit(&self, distance: f64) -> f32 {
        let limit = (distance + self.radius) as f32 * (1.0 + MARGIN) + f32::MIN_POSITIVE;
        if self.heading.is_some() { limit } else { limit * limit + f32::MIN_POSITIVE }
    }

    /// Returns those of `lanes` that may be within `limit`. Their distances are lower bounds: on
    /// the travel of a moving shape, or on the squared distance of a resting one's core.
    #[inline(always)]
    pub(crate) fn test<S: Simd>(
        &self,
        eight: &impl Eight<S>,
        lanes: LaneMask,
        limit: f32,
    ) -> ChildHits {
        let (least, most) = match self.heading {
            Some(_) => self.travel(eight, limit),
            None => {
                (self.squared_distance(eight), f32x8::splat(eight.boxes().centers[0].simd, limit))
            }
        };
        // A lane that has overflowed to NaN cannot be judged, so it passes.
        let lanes = LaneMask(lanes.0 & !least.simd_gt(most).to_bitmask() as u32);
        ChildHits {
            lanes,
            distances: least.simd_ge(0.0).select(least, 0.0.simd_into(least.simd)).to_array(),
        }
    }

    #[inline(always)]
    fn squared_distance<S: Simd>(&self, eight: &impl Eight<S>) -> f32x8<S> {
        let boxes = eight.boxes();
        let zero = f32x8::splat(boxes.centers[0].simd, 0.0);
        let (mut squares, mut widest) = (zero, zero);
        for (axis, side) in self.sides.iter().enumerate() {
            let center = boxes.centers[axis];
            let gap = ((center - side.high).max(side.low - center) - boxes.halves[axis]).max(zero);
            squares = gap.mul_add(gap, squares);
        }
        for slab in &self.slabs[..self.len] {
            let [low, high] = eight.extent(splat(zero.simd, slab.axis));
            widest = (low - slab.high).max(slab.low - high).max(widest);
        }
        squares.max(widest * widest)
    }

    /// Returns how far the shape has gone when it has met every slab, and when it leaves one.
    #[inline(always)]
    fn travel<S: Simd>(&self, eight: &impl Eight<S>, limit: f32) -> (f32x8<S>, f32x8<S>) {
        let boxes = eight.boxes();
        let simd = boxes.centers[0].simd;
        let (mut entry, mut exit) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, limit));
        for (axis, side) in self.sides.iter().enumerate() {
            let (center, half) = (boxes.centers[axis] * side.axis[axis], boxes.halves[axis]);
            side.clip([center - half, center + half], &mut entry, &mut exit);
        }
        for slab in &self.slabs[..self.len] {
            slab.clip(eight.extent(splat(simd, slab.axis)), &mut entry, &mut exit);
        }
        (entry, exit)
    }
}
