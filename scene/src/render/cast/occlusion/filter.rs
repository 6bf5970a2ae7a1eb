//! Joining the rays of neighbouring cells: an à-trous filter that stops at edges (Dammertz et
//! al., 2010).

use graver_raster::{Float, Float2, Float3, LANES, keep_vectorized, vectorized};

use super::grid::{Grid, TILE};
use crate::shade::occlusion::TangentPlane;
use crate::{Error, threads};

/// The light that arrives at a cell, and the light that would with nothing in the way.
pub(super) type Sums = Grid<2>;
/// The [`TangentPlane`] of each cell's surface, or zeroes.
pub(super) type Guides = Grid<5>;

/// Each pass's step, and how far a shadow may bend over that step and still be smoothed. The first
/// two span the 4×4 cells that sample the sky between them, so they cannot tell shadow from noise.
const PASSES: [(isize, f32); 4] = [(1, f32::INFINITY), (2, f32::INFINITY), (4, 0.3), (8, 0.16)];
/// One of each pair of opposite neighbours, and their weight beside the middle's 1.
const PAIRS: [([isize; 2], f32); 4] =
    [([1, 0], 0.5), ([0, 1], 0.5), ([1, 1], 0.25), ([1, -1], 0.25)];
/// Two cells show one surface if each is within this share of their distance from the other's plane.
const FLATNESS: [f32; 2] = [0.3, 0.6];
/// They may be farther off by this share of their difference in depth, as on a curve seen edge-on.
const CURVE: f32 = 0.08;
/// Nor may their normals differ by this many radians.
const MOST_TURN: f32 = 0.5;

#[inline(always)]
pub(super) fn to_guide(plane: &TangentPlane) -> [Float; 5] {
    [plane.depth, plane.slopes.x, plane.slopes.y, plane.slopes.z, plane.per_length]
}

#[inline(always)]
pub(super) fn from_guide([depth, x, y, z, per_length]: [Float; 5]) -> TangentPlane {
    TangentPlane { depth, slopes: Float3::new(x, y, z), per_length }
}

/// From 1 for two cells that show one smooth surface to 0 across an edge. `other` is `offset` away.
#[inline(always)]
pub(super) fn likeness(own: &TangentPlane, other: &TangentPlane, [x, y]: [f32; 2]) -> Float {
    let (offset, length) = (Float2::splat([x, y]), (x * x + y * y).sqrt());
    let distance =
        own.distance(offset, other.depth, -CURVE).max(other.distance(-offset, own.depth, -CURVE));
    let [flat, steep] = FLATNESS;
    let share = ((steep * length - distance) * ((steep - flat) * length).recip()).saturate();
    let alignment = (1.0 - own.turn(other.slopes.xy()) * MOST_TURN.powi(-2)).max(0.0);
    own.per_length.min(other.per_length).gt(0.0).pick(share * alignment * alignment, 0.0)
}

/// The share of the light that arrives. Where no ray was cast, it is all of it.
#[inline(always)]
pub(super) fn share([arriving, total]: [Float; 2]) -> Float {
    const TRACE: f32 = 1e-12;
    (arriving + TRACE) / (total + TRACE)
}

/// With no `guides`, every cell shows one surface.
pub(super) fn smooth(
    mut sums: Sums,
    guides: Option<&Guides>,
    size: [u32; 2],
) -> Result<Sums, Error> {
    let mut spare = Sums::zeroed(size)?;
    for (step, most_bend) in PASSES {
        let pass = Pass { sums: &sums, guides, step, most_bend };
        threads::for_each_chunk(&mut Vec::from_iter(spare.bands()), 1, |index, band| {
            vectorized(
                #[inline(always)]
                || {
                    for row in 0..TILE {
                        for x in (0..size[0] as usize).step_by(LANES) {
                            if let Some(sum) = pass.at(x as isize, (index * TILE + row) as isize) {
                                band[0].store(x, row, &[sum.x, sum.y]);
                            }
                        }
                    }
                },
            );
        });
        std::mem::swap(&mut sums, &mut spare);
    }
    Ok(sums)
}

struct Pass<'a> {
    sums: &'a Sums,
    guides: Option<&'a Guides>,
    step: isize,
    most_bend: f32,
}

impl Pass<'_> {
    /// `None` where no cell shows a surface.
    #[inline(always)]
    fn at(&self, x: isize, y: isize) -> Option<Float2> {
        let (own, mut plane) = (self.sums.load(x, y), None);
        if let Some(guides) = self.guides {
            let own = from_guide(guides.load(x, y));
            if own.per_length.eq(0.0).all() {
                return None;
            }
            plane = Some((guides, own));
        }
        let (own_share, mut sum) = (share(own), Float2::from(own).extend(1.0));
        for ([right, down], weight) in PAIRS {
            let [right, down] = [right * self.step, down * self.step];
            let (ahead, behind) =
                (self.sums.load(x + right, y + down), self.sums.load(x - right, y - down));
            let mut weights = Float2::splat([weight; 2]);
            if let Some((guides, own)) = &plane {
                let offset = [right as f32, down as f32];
                let forward = likeness(own, &from_guide(guides.load(x + right, y + down)), offset);
                let backward = likeness(&from_guide(guides.load(x - right, y - down)), own, offset);
                weights *= Float2::new(forward, backward);
            }
            if self.most_bend.is_finite() {
                weights = self
                    .keeping_shadows(weights, Float2::new(share(ahead), share(behind)) - own_share);
            }
            sum += Float2::from(ahead).extend(1.0) * weights.x
                + Float2::from(behind).extend(1.0) * weights.y;
            keep_vectorized(&mut sum);
        }
        Some(sum.xy() / sum.z)
    }

    /// Lowers the weights of two opposite neighbours, given how much more light each has.
    ///
    /// Together they keep an even slope. One alone would flatten it, so it must be nearly level.
    #[inline(always)]
    fn keeping_shadows(&self, weights: Float2, rises: Float2) -> Float2 {
        const LEVEL_SHARE: f32 = 0.4;
        let (paired, per_bend) = (weights.x.min(weights.y), 2.0 / self.most_bend);
        let as_pair = paired * (2.0 - (rises.x + rises.y).abs() * per_bend).saturate();
        (weights - paired) * (2.0 - rises.abs() * (per_bend / LEVEL_SHARE)).saturate() + as_pair
    }
}
