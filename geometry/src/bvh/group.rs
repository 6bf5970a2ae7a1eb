//! Eight rays of a packet, one in each lane.

use fearless_simd::{f32x8, f64x8, prelude::*, u32x8};

use super::leaf::{Leaf, certain_misses, splat};
use super::sink::Sink;
use crate::shape::watertight::{Shear, edge_areas};
use crate::tree::{Lanes, MARGIN, Probe, SHORTEST_STEP, Tree, WIDTH};
use crate::{MeshHit, Ray, Side};

pub(super) struct Group<'a, S: Simd> {
    /// The index in the batch of the first ray.
    first: usize,
    rays: &'a [Ray; WIDTH],
    pub shear: Shear<f32x8<S>>,
    pub probe: Probe<S>,
    /// The origins, from the tree's anchor.
    pub origins: [f32x8<S>; 3],
    pub margins: f32x8<S>,
    pub limits: f32x8<S>,
    /// Whether the rays go the same way along each axis, and each would choose the packet's frame
    /// by itself. They then get the very hits that they would get alone.
    pub agree: bool,
}

impl<'a, S: Simd> Group<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        tree: &Tree,
        first: usize,
        rays: &'a [Ray; WIDTH],
        axes: [usize; 3],
    ) -> Self {
        let [x, y, z, start, along_x, along_y, along_z, limits] = transposed(simd, rays);
        let (origin, direction) = ([x, y, z], [along_x, along_y, along_z]);
        let steps = [along_x.abs(), along_y.abs(), along_z.abs()];
        let z_is_longest = steps[2].simd_gt(steps[0].max(steps[1])).to_bitmask();
        let y_is_longest = steps[1].simd_gt(steps[0]).to_bitmask() & !z_is_longest;
        let mut agree =
            [!(y_is_longest | z_is_longest), y_is_longest, z_is_longest][axes[2]] as u8 == u8::MAX;

        let origins = [x - tree.anchor.x, y - tree.anchor.y, z - tree.anchor.z];
        let margins = origins[0].abs().max(origins[1].abs()).max(origins[2].abs()) * MARGIN;
        let shortest = steps[0].max(steps[1]).max(steps[2]) * SHORTEST_STEP;
        let (mut scales, mut entry_offsets, mut exit_offsets) = (origin, origin, origin);
        let mut descends = [false; 3];
        for axis in 0..3 {
            // A ray that is level with an axis may side with its neighbours.
            descends[axis] = direction[axis].simd_lt(0.0).any_true();
            agree &= !(descends[axis] & direction[axis].simd_gt(0.0).any_true());
            let rates = 1.0 / steps[axis].max(shortest);
            scales[axis] = rates * if descends[axis] { -1.0 } else { 1.0 };
            let (slack, offsets) = (rates * margins, -origins[axis] * scales[axis]);
            (entry_offsets[axis], exit_offsets[axis]) = (offsets - slack, offsets + slack);
        }

        let probe = Probe {
            entry_scales: scales,
            entry_offsets,
            exit_scales: scales,
            exit_offsets,
            descends,
            start,
        };
        let [x, y, z] = axes;
        let shear = Shear {
            origin: [origin[x], origin[y], origin[z]],
            direction: [direction[x], direction[y], direction[z]],
        };
        Self { first, rays, shear, probe, origins, margins, limits, agree }
    }

    /// Returns a ray with its index in the batch.
    #[inline(always)]
    pub fn ray(&self, lane: usize) -> (usize, &'a Ray) {
        (self.first + lane, &self.rays[lane])
    }

    /// Offers `sink` the hits on a leaf's `touched` triangles of the rays that are `inside` its box.
    #[inline(always)]
    pub fn intersect(
        &mut self,
        leaf: &Leaf,
        (mut inside, mut touched): (Lanes, Lanes),
        axes: [usize; 3],
        sink: &mut impl Sink,
    ) {
        let simd = self.limits.simd;
        // A step tests one ray against every triangle, or one triangle against every ray.
        if 3 * inside.0.count_ones() <= touched.0.count_ones() + 2 {
            for lane in inside {
                let (ray, limit) = (self.ray(lane), &mut self.limits.as_mut_array()[lane]);
                let _ = leaf.intersect(simd, ray, (axes, &Shear::new(ray.1, axes)), limit, sink);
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
            let in_range = hits.t.simd_ge(self.probe.start)
                & hits.t.simd_le(self.limits)
                & hits.t.simd_lt(f32::INFINITY);
            for lane in Lanes(lanes & !hits.misses & in_range.to_bitmask() as u32) {
                let hit = hits.lane(lane, triangles.as_array()[lane]);
                if sink
                    .offer(self.first + lane, hit, &mut self.limits.as_mut_array()[lane])
                    .is_break()
                {
                    inside.0 &= !(1 << lane);
                }
            }
        }
    }

    /// Takes triangles from `touched` until some ray has a second one that it may hit. That is
    /// rare, so the costly second half of the test runs about once for a leaf.
    #[inline(always)]
    fn candidates(
        &self,
        leaf: &Leaf,
        inside: Lanes,
        touched: &mut Lanes,
        axes: [usize; 3],
    ) -> Candidates<S> {
        let simd = self.limits.simd;
        let [x, y, z] =
            [&leaf.coordinates[axes[0]], &leaf.coordinates[axes[1]], &leaf.coordinates[axes[2]]];
        let mut found =
            Candidates { lanes: 0, triangles: u32x8::splat(simd, 0), sheared: [self.origins; 3] };
        for slot in *touched {
            let mut sheared = found.sheared;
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
        let mut wide = [[step; 3]; 3];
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

/// Returns each of a ray's eight numbers as a vector over the rays.
#[inline(always)]
fn transposed<S: Simd>(simd: S, rays: &[Ray; WIDTH]) -> [f32x8<S>; 8] {
    let mut rows = [f32x8::splat(simd, 0.0); 8];
    for (row, &Ray { origin, start, direction, end }) in rows.iter_mut().zip(rays) {
        let numbers =
            [origin.x, origin.y, origin.z, start, direction.x, direction.y, direction.z, end];
        *row = f32x8::load_array(simd, numbers);
    }
    // Three perfect shuffles transpose eight by eight.
    for _ in 0..3 {
        let old = rows;
        for pair in 0..4 {
            (rows[2 * pair], rows[2 * pair + 1]) = old[pair].interleave(old[pair + 4]);
        }
    }
    rows
}
