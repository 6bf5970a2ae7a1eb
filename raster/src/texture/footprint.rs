//! Which texels a sample reads. Coordinates and levels of detail count in 256ths.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::layout::{Layout, Level, POSITION_BIAS};
use super::{Filter, Sampler, Wrap};
use crate::simd::{array, dot_halves, saturate, shuffle_floats};
use crate::{Float, Float2};

/// What decides a sample's level of detail.
pub(super) enum Detail<'a, Coordinates = Float2> {
    Level(&'a Float),
    /// How the coordinates change across a pixel, and down it.
    Gradients([&'a Coordinates; 2]),
    /// How they change within each 2×2 group of lanes.
    Quads,
}

/// Levels of detail run from 0 to that of the last level.
impl Layout {
    #[inline(always)]
    pub fn level_of_detail<S: Simd>(&self, uv: [f32x16<S>; 2], detail: &Detail<'_>) -> i32x16<S> {
        let simd = uv[0].simd;
        match detail {
            Detail::Level(level) => self.chosen_detail(level.load(simd)),
            Detail::Gradients(steps) => self.detail_of_steps(array!(i in 2 => steps[i].load(simd))),
            Detail::Quads => {
                // The second lane of a quad gets the step across, and the third the step down.
                let steps = array!(axis in 2 => uv[axis] - shuffle_floats(uv[axis], [0; 4]));
                let squared = self.squared_texels(steps);
                self.detail_of(shuffle_floats(squared, [1; 4]).max(shuffle_floats(squared, [2; 4])))
            }
        }
    }

    #[inline(always)]
    pub fn chosen_detail<S: Simd>(&self, level: f32x16<S>) -> i32x16<S> {
        self.limit((saturate(level / 16.0) * 4096.0).to_int())
    }

    /// Returns the level of detail for the longer of two steps in texture coordinates.
    #[inline(always)]
    pub fn detail_of_steps<S: Simd>(&self, [across, down]: [[f32x16<S>; 2]; 2]) -> i32x16<S> {
        self.detail_of(self.squared_texels(across).max(self.squared_texels(down)))
    }

    /// Returns the level of detail for a width in texels, given its square.
    #[inline(always)]
    pub fn detail_of<S: Simd>(&self, squared_width: f32x16<S>) -> i32x16<S> {
        self.limit(half_logarithm(squared_width))
    }

    #[inline(always)]
    fn limit<S: Simd>(&self, detail: i32x16<S>) -> i32x16<S> {
        detail.max(0).min((self.levels.len() as i32 - 1) << 8)
    }

    /// Returns the squared length of a step, in texels at full size.
    #[inline(always)]
    fn squared_texels<S: Simd>(&self, step: [f32x16<S>; 2]) -> f32x16<S> {
        let [x, y] = array!(axis in 2 => step[axis] * self.full_size.size[axis] as f32);
        x.mul_add(x, y * y)
    }

    /// Returns the run of levels that lanes with this level of detail read.
    #[inline(always)]
    pub fn levels_at<S: Simd>(&self, detail: i32x16<S>) -> impl Iterator<Item = &Level> {
        let (finest, coarsest) = (detail.reduce_min() - 255, detail.reduce_max() + 255);
        // Unlike an index, a search is predicted, so texels load before the levels are known.
        let from_finest = self.levels.iter().skip_while(move |level| level.detail < finest);
        from_finest.take_while(move |level| level.detail <= coarsest)
    }
}

impl Level {
    /// Returns its share of 256 in each lane's sample, or nothing if no lane reads it.
    #[inline(always)]
    pub fn shares<S: Simd>(&self, detail: i32x16<S>) -> Option<i32x16<S>> {
        let shares = -(detail - self.detail).abs() + 256;
        if shares.simd_gt(0).any_true() { Some(shares.max(0)) } else { None }
    }
}

/// Returns how `value` changes across (0) or down (1) from the first lane of each 2×2 group.
#[inline(always)]
pub(super) fn quad_step<S: Simd>(value: f32x16<S>, axis: usize) -> f32x16<S> {
    shuffle_floats(value, [1 + axis as u8; 4]) - shuffle_floats(value, [0; 4])
}

/// A float's bits approximate its logarithm. Halving that takes the square root.
#[inline(always)]
fn half_logarithm<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    ((value.bitcast::<i32x16<S>>() & i32::MAX) - 1_f32.to_bits().cast_signed()) >> 16
}

/// Brings coordinates into [0, 1], unless that is left to the clamp in [`Footprint::new`].
#[inline(always)]
pub(super) fn wrap<S: Simd>(uv: [f32x16<S>; 2], sampler: Sampler) -> [f32x16<S>; 2] {
    array!(axis in 2 => match sampler.wraps[axis] {
        Wrap::Repeat => uv[axis] - uv[axis].floor(),
        Wrap::Clamp => uv[axis],
        Wrap::Mirror => (uv[axis] - (uv[axis] * 0.5).round_ties_even() * 2.0).abs(),
    })
}

/// Where the four texels around each lane's point are, in one level.
#[derive(Clone, Copy)]
pub(super) struct Footprint<S: Simd> {
    /// The index of the top left one, from the level's start.
    pub first: i32x16<S>,
    /// The weights of the right column and of the bottom row, out of 256.
    pub right: i32x16<S>,
    pub down: i32x16<S>,
}

impl<S: Simd> Footprint<S> {
    /// Locates wrapped coordinates. They land inside the level even if they are NaN.
    #[inline(always)]
    pub fn new(level: &Level, sampler: Sampler, uv: [f32x16<S>; 2]) -> Self {
        let [x, y] = array!(axis in 2 => {
            let at: i32x16<S> = uv[axis].mul_add(level.periods[axis], POSITION_BIAS + 128.0).bitcast();
            let is_nearest = sampler.filter == Filter::Nearest;
            let crosses_edges = sampler.wraps[axis] == Wrap::Repeat && !is_nearest;
            let [least, greatest] = if crosses_edges { &level.outer[axis] } else { &level.inner[axis] };
            let at = at.max(*least).min(*greatest);
            if is_nearest { (at + 128) & !255 } else { at }
        });
        let row_and_column = ((y << 8) & !0xffff) | ((x >> 8) & 0xffff);
        let steps = i32x16::splat(x.simd, level.steps);
        Self { first: dot_halves(row_and_column, steps), right: x & 255, down: y & 255 }
    }
}
