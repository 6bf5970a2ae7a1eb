//! Filtering in floats, for texels that are floats and for comparisons.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::Sampler;
use super::filterable::{Corners, Filterable, gather_words, load_rows};
use super::footprint::{Footprint, wrap};
use super::layout::Level;
use crate::simd::{Rgba, array, dispatch, shuffle, transpose_fours};
use crate::{Compare, Float, Float2};

/// The mean of the taps so far. Unlike a weighted sum, it is exact where they are all the same.
pub(super) struct Mean<S: Simd, const N: usize> {
    channels: [f32x16<S>; N],
    shares: i32x16<S>,
}

impl<S: Simd, const N: usize> Mean<S, N> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { channels: [f32x16::splat(simd, 0.0); N], shares: i32x16::splat(simd, 0) }
    }

    #[inline(always)]
    fn add(mut self, tap: [f32x16<S>; N], share: i32x16<S>) -> Self {
        let (is_first, shares) = (self.shares.simd_eq(0), self.shares + share);
        let weight = share.to_float::<f32x16<S>>() / shares.max(1).to_float::<f32x16<S>>();
        for (mean, tap) in self.channels.iter_mut().zip(tap) {
            *mean = is_first.select(tap, lerp(*mean, tap, weight));
        }
        Self { shares, ..self }
    }
}

impl Filterable for [f32; 4] {
    type Sum<S: Simd> = Mean<S, 4>;

    #[inline(always)]
    fn zero<S: Simd>(simd: S) -> Mean<S, 4> {
        Mean::new(simd)
    }

    /// A texel's channels stay side by side until its tap is mixed.
    #[inline(always)]
    fn add<S: Simd>(
        mean: Mean<S, 4>,
        texels: &[Self],
        level: &Level,
        Footprint { first, right, down }: Footprint<S>,
        share: i32x16<S>,
    ) -> Mean<S, 4> {
        let columns =
            array!(side in 2 => load_rows(&texels[level.start + side..], level.stride(), first));
        let tap = transpose_fours(array!(lane in 4 => {
            let corners = array!(corner in 4 => columns[corner % 2][lane][corner / 2].bitcast());
            mix(corners, shuffle(right, [lane as u8; 4]), shuffle(down, [lane as u8; 4]))
        }));
        mean.add(tap, share)
    }

    #[inline(always)]
    fn color<S: Simd>(mean: Mean<S, 4>) -> Rgba<S> {
        mean.channels
    }
}

impl Filterable for f32 {
    type Sum<S: Simd> = Mean<S, 1>;

    #[inline(always)]
    fn zero<S: Simd>(simd: S) -> Mean<S, 1> {
        Mean::new(simd)
    }

    #[inline(always)]
    fn add<S: Simd>(
        mean: Mean<S, 1>,
        texels: &[Self],
        level: &Level,
        place: Footprint<S>,
        share: i32x16<S>,
    ) -> Mean<S, 1> {
        let corners = Self::corners(&texels[level.start..], level.stride(), place.first);
        mean.add([mix(corners, place.right, place.down)], share)
    }

    #[inline(always)]
    fn color<S: Simd>(Mean { channels: [depth], .. }: Mean<S, 1>) -> Rgba<S> {
        [depth, depth, depth, f32x16::splat(depth.simd, 1.0)]
    }

    #[inline(always)]
    fn gather<S: Simd>(texels: &[Self], indices: i32x16<S>) -> Rgba<S> {
        let depth: f32x16<S> = gather_words(texels, indices).bitcast();
        [depth, depth, depth, f32x16::splat(depth.simd, 1.0)]
    }

    #[inline(always)]
    fn corners<S: Simd>(texels: &[Self], stride: usize, first: i32x16<S>) -> Corners<S> {
        let rows = load_rows(texels, stride, first);
        let [top, bottom] =
            array!(row in 2 => transpose_fours(array!(lane in 4 => rows[lane][row].bitcast())));
        [top[0], top[1], bottom[0], bottom[1]]
    }
}

/// Filters the outcomes of comparing `reference` with the first channel of each texel.
#[inline(always)]
pub(super) fn compare<T: Filterable>(
    texels: &[T],
    level: &Level,
    sampler: Sampler,
    uv: &Float2,
    compare: Compare,
    reference: &Float,
) -> Float {
    dispatch!(simd => {
        let place = Footprint::new(level, sampler, wrap(uv.load(simd), sampler));
        let stored = T::corners(texels, level.stride(), place.first);
        let (one, zero) = (f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        let reference = reference.load(simd);
        let passes = match compare {
            Compare::Never => [one.simd_eq(zero); 4],
            Compare::Less => array!(i in 4 => reference.simd_lt(stored[i])),
            Compare::Equal => array!(i in 4 => reference.simd_eq(stored[i])),
            Compare::LessEqual => array!(i in 4 => reference.simd_le(stored[i])),
            Compare::Greater => array!(i in 4 => reference.simd_gt(stored[i])),
            Compare::NotEqual => array!(i in 4 => reference.simd_ne(stored[i])),
            Compare::GreaterEqual => array!(i in 4 => reference.simd_ge(stored[i])),
            Compare::Always => [one.simd_eq(one); 4],
        };
        Float(*mix(array!(i in 4 => passes[i].select(one, zero)), place.right, place.down))
    })
}

#[inline(always)]
fn mix<S: Simd>([a, b, c, d]: Corners<S>, right: i32x16<S>, down: i32x16<S>) -> f32x16<S> {
    let [right, down] = array!(i in 2 => [right, down][i].to_float::<f32x16<S>>() * (1.0 / 256.0));
    lerp(lerp(a, b, right), lerp(c, d, right), down)
}

/// Where `weight` is 0 the result is `from`, even if `to` is infinite.
#[inline(always)]
fn lerp<S: Simd>(from: f32x16<S>, to: f32x16<S>, weight: f32x16<S>) -> f32x16<S> {
    weight.simd_eq(0.0).select(from, (to - from).mul_add(weight, from))
}
