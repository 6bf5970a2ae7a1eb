//! Eight rays of a packet, one in each lane.

use fearless_simd::{f32x8, f64x8, prelude::*, u32x8};

use super::collector::HitCollector;
use super::leaf::{Leaf, certain_misses};
use crate::shape::watertight::{Shear, edge_areas};
use crate::tree::eight::splat;
use crate::tree::ray_lanes::{RayLanes, transposed};
use crate::tree::{LaneMask, SlabRay, Tree, WIDTH};
use crate::{MeshHit, Ray, Side};

/// The cost of testing one ray against a whole leaf, if one triangle against eight rays costs 1.
const RAY_STEP_COST: u32 = 3;
/// The fixed cost of going triangle by triangle, in the same unit.
const CANDIDATES_COST: u32 = 2;

pub(super) struct RayGroup<'a, S: Simd> {
    /// The index in the batch of the first ray.
    first: usize,
    rays: &'a [Ray; WIDTH],
    pub shear: Shear<f32x8<S>>,
    pub slab_ray: SlabRay<S>,
    pub lanes: RayLanes<S>,
    pub limits: f32x8<S>,
    /// Whether the directions have the same longest axis as the packet. Each ray then gets exactly
    /// the hits that it would get if cast alone.
    pub shares_axes: bool,
}

impl<'a, S: Simd> RayGroup<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        tree: &Tree,
        first: usize,
        rays: &'a [Ray; WIDTH],
        axes: [usize; 3],
    ) -> Self {
        let rows @ [x, y, z, start, along_x, along_y, along_z, limits] = transposed(simd, rays);
        let (origin, direction) = ([x, y, z], [along_x, along_y, along_z]);
        let steps = [along_x.abs(), along_y.abs(), along_z.abs()];
        let z_is_longest = steps[2].simd_gt(steps[0].max(steps[1])).to_bitmask();
        let y_is_longest = steps[1].simd_gt(steps[0]).to_bitmask() & !z_is_longest;
        let shares_axes =
            [!(y_is_longest | z_is_longest), y_is_longest, z_is_longest][axes[2]] as u8 == u8::MAX;

        let lanes @ RayLanes { origins, margins, reciprocals, is_negative, .. } =
            RayLanes::new(tree, &rows);
        let zeros = [f32x8::splat(simd, 0.0); 3];
        let (mut scales, mut entry_offsets, mut exit_offsets) = (zeros, zeros, zeros);
        for axis in 0..3 {
            scales[axis] = reciprocals[axis] * if is_negative[axis] { -1.0 } else { 1.0 };
            let (slack, offsets) = (reciprocals[axis] * margins, -origins[axis] * scales[axis]);
            (entry_offsets[axis], exit_offsets[axis]) = (offsets - slack, offsets + slack);
        }

        let slab_ray = SlabRay {
            entry_scales: scales,
            entry_offsets,
            exit_scales: scales,
            exit_offsets,
            is_negative,
            start,
        };
        let [x, y, z] = axes;
        let shear = Shear {
            origin: [origin[x], origin[y], origin[z]],
            direction: [direction[x], direction[y], direction[z]],
        };
        Self { first, rays, shear, slab_ray, lanes, limits, shares_axes }
    }

    /// Returns a ray with its index in the batch.
    #[inline(always)]
    pub fn ray(&self, lane: usize) -> (usize, &'a Ray) {
        (self.first + lane, &self.rays[lane])
    }

    /// Tests the rays that are `inside` a leaf's box against its `touched` triangles, and offers
    /// the hits to `collector`.
    #[inline(always)]
    pub fn intersect(
        &mut self,
        leaf: &Leaf,
        mut inside: LaneMask,
        mut touched: LaneMask,
        axes: [usize; 3],
        collector: &mut impl HitCollector,
    ) {
        let simd = self.limits.simd;
        // Loop over rays or over triangles, whichever is cheaper, with the other in the lanes.
        if RAY_STEP_COST * inside.0.count_ones() <= touched.0.count_ones() + CANDIDATES_COST {
            for lane in inside {
                let (index, ray) = self.ray(lane);
                let limit = &mut self.limits.as_mut_array()[lane];
                let _ = leaf.intersect(
                    simd,
                    index,
                    ray,
                    axes,
                    &Shear::new(ray, axes),
                    limit,
                    collector,
                );
            }
            return;
        }
        while touched.0 != 0 {
            let Candidates { lanes, triangles, sheared } =
                self.candidates(leaf, inside, &mut touched, axes);
            if lanes == 0 {
                return;
            }
            let hits = Hits::new(&sheared, self.shear.direction[2]);
            let in_range = hits.t.simd_ge(self.slab_ray.start)
                & hits.t.simd_le(self.limits)
                & hits.t.simd_lt(f32::INFINITY);
            for lane in LaneMask(lanes & !hits.misses & in_range.to_bitmask() as u32) {
                let hit = hits.lane(lane, triangles.as_array()[lane]);
                if collector
                    .offer(self.first + lane, hit, &mut self.limits.as_mut_array()[lane])
                    .is_break()
                {
                    inside.0 &= !(1 << lane);
                }
            }
        }
    }

    /// Takes triangles from `touched`, and stops before any ray gets a second candidate. That is
    /// rare, so the costly double-precision half of the test runs about once per leaf.
    #[inline(always)]
    fn candidates(
        &self,
        leaf: &Leaf,
        inside: LaneMask,
        touched: &mut LaneMask,
        axes: [usize; 3],
    ) -> Candidates<S> {
        let simd = self.limits.simd;
        let [x, y, z] =
            [&leaf.coordinates[axes[0]], &leaf.coordinates[axes[1]], &leaf.coordinates[axes[2]]];
        let zeros = [[f32x8::splat(simd, 0.0); 3]; 3];
        let mut found = Candidates { lanes: 0, triangles: u32x8::splat(simd, 0), sheared: zeros };
        for slot in *touched {
            let mut sheared = zeros;
            for (corner, sheared) in sheared.iter_mut().enumerate() {
                let vertex = [x[corner][slot], y[corner][slot], z[corner][slot]];
                *sheared = self.shear.apply(splat(simd, vertex));
            }
            let misses = certain_misses(&sheared);
            let lanes = inside.0 & !misses.to_bitmask() as u32;
            if lanes & found.lanes != 0 {
                break;
            }
            touched.next();
            found.lanes |= lanes;
            found.triangles =
                misses.select(found.triangles, u32x8::splat(simd, leaf.triangles[slot]));
            for (kept, new) in
                found.sheared.as_flattened_mut().iter_mut().zip(sheared.as_flattened())
            {
                *kept = misses.select(*kept, *new);
            }
        }
        found
    }
}

/// For each ray in `lanes`, a triangle that it may hit.
struct Candidates<S: Simd> {
    lanes: u32,
    triangles: u32x8<S>,
    sheared: [[f32x8<S>; 3]; 3],
}

/// A `Crossing` in each lane, by the same operations in the same order.
struct Hits<S: Simd> {
    misses: u32,
    fronts: u32,
    t: f32x8<S>,
    barycentrics: [f32x8<S>; 3],
}

impl<S: Simd> Hits<S> {
    #[inline(always)]
    fn new(sheared: &[[f32x8<S>; 3]; 3], step: f32x8<S>) -> Self {
        let step = widen(step);
        let mut wide = [[f64x8::splat(step.simd, 0.0); 3]; 3];
        for corner in 0..3 {
            for axis in 0..3 {
                wide[corner][axis] = widen(sheared[corner][axis]);
            }
        }
        let [u, v, w] = edge_areas(&wide);
        let misses = u.min(v).min(w).simd_lt(0.0) & u.max(v).max(w).simd_gt(0.0);
        let scale = 1.0 / ((u + v + w) * step);
        let (depth, share) = (u * wide[0][2] + v * wide[1][2] + w * wide[2][2], scale * step);
        Self {
            misses: misses.to_bitmask() as u32,
            fronts: scale.simd_lt(0.0).to_bitmask() as u32,
            t: narrow(depth * scale) + 0.0,
            barycentrics: [
                narrow(u * share).abs(),
                narrow(v * share).abs(),
                narrow(w * share).abs(),
            ],
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize, triangle: u32) -> MeshHit {
        let [u, v, w] = &self.barycentrics;
        MeshHit {
            t: self.t.as_array()[lane],
            triangle,
            barycentrics: [u.as_array()[lane], v.as_array()[lane], w.as_array()[lane]],
            side: Side::front_if(self.fronts >> lane & 1 != 0),
        }
    }
}

#[inline(always)]
fn widen<S: Simd>(vector: f32x8<S>) -> f64x8<S> {
    let (low, high) = vector.widen();
    vector.simd.combine_f64x4(low, high)
}

#[inline(always)]
fn narrow<S: Simd>(vector: f64x8<S>) -> f32x8<S> {
    let (low, high) = vector.simd.split_f64x8(vector);
    low.narrow(high)
}
