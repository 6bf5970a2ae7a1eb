//! Filtering fixed-point texels, with 16-bit multiplications.

use fearless_simd::{f32x16, i32x16, prelude::*, u16x32};

use super::filterable::{Filterable, Rows, gather_words, load_rows};
use super::footprint::Footprint;
use super::layout::Level;
use super::texel::{Packed, RGBA_SHIFTS, Unorm, Wide, unpack_bytes};
use crate::simd::{Rgba, array, dot_halves, multiply_high, shuffle, transpose_fours, zip_eights};

/// The sum of a sample's weights.
const WEIGHT_ONE: i32 = 1 << 14;

/// For the left texels and for the right ones, the top and bottom weights as the halves of a lane.
type Weights<S> = [i32x16<S>; 2];
/// Weighted channels, in an order that suits the texel.
type Sums<S> = [i32x16<S>; 4];

/// The part of [`Filterable`] that all fixed-point texels share, given their `weigh`.
macro_rules! sums_of_weighed_rows {
    () => {
        type Sum<S: Simd> = Sums<S>;

        #[inline(always)]
        fn zero<S: Simd>(simd: S) -> Sums<S> {
            [i32x16::splat(simd, 0); 4]
        }

        #[inline(always)]
        fn add<S: Simd>(
            sums: Sums<S>,
            texels: &[Self],
            level: &Level,
            place: Footprint<S>,
            share: i32x16<S>,
        ) -> Sums<S> {
            let rows = load_rows(&texels[level.start..], level.stride(), place.first);
            let more = Self::weigh(rows, weights(place, share));
            array!(i in 4 => sums[i] + more[i])
        }
    };
}

impl Wide {
    /// A texel's channels stay side by side until the end.
    #[inline(always)]
    fn weigh<S: Simd>(rows: Rows<S>, weights: Weights<S>) -> Sums<S> {
        array!(lane in 4 => {
            let columns = zip_eights(rows[lane]);
            let [left, right] = array!(side in 2 => {
                dot_halves(columns[side].bitcast(), shuffle(weights[side], [lane as u8; 4]))
            });
            left + right
        })
    }
}

impl Filterable for Wide {
    sums_of_weighed_rows!();

    #[inline(always)]
    fn color<S: Simd>(sums: Sums<S>) -> Rgba<S> {
        transpose_fours(array!(i in 4 => to_float(sums[i], Self::ONE)))
    }
}

impl<const ROOTS: bool> Packed<ROOTS> {
    #[inline(always)]
    fn weigh<S: Simd>(rows: Rows<S>, weights: Weights<S>) -> Sums<S> {
        let columns = columns_by_lane(rows);
        let [left, right] = array!(side in 2 => {
            let [first, second] = columns[side];
            let fields = [first & !Self::BLUE, second & !Self::BLUE, (first << 11) | ((second & Self::BLUE) << 6)];
            array!(i in 3 => {
                let values = if ROOTS { multiply_high(fields[i], fields[i]) } else { fields[i] >> 1 };
                dot_halves(values.bitcast(), weights[side])
            })
        });
        let [r, g, b] = array!(i in 3 => left[i] + right[i]);
        [r, g, b, i32x16::splat(r.simd, 0)]
    }
}

impl<const ROOTS: bool> Filterable for Packed<ROOTS> {
    sums_of_weighed_rows!();

    #[inline(always)]
    fn color<S: Simd>(sums: Sums<S>) -> Rgba<S> {
        let [r, g, b] = array!(i in 3 => to_float(sums[i], Self::ONE));
        [r, g, b, f32x16::splat(r.simd, 1.0)]
    }

    #[inline(always)]
    fn gather<S: Simd>(texels: &[Self], indices: i32x16<S>) -> Rgba<S> {
        Self::decode(gather_words(texels, indices))
    }
}

impl Unorm {
    #[inline(always)]
    fn weigh<S: Simd>(rows: Rows<S>, weights: Weights<S>) -> Sums<S> {
        let columns = columns_by_lane(rows);
        array!(channel in 4 => {
            let is_low = channel.is_multiple_of(2) == cfg!(target_endian = "little");
            let [left, right] = array!(side in 2 => {
                let pairs = columns[side][channel / 2];
                dot_halves(if is_low { pairs & 255 } else { pairs >> 8 }.bitcast(), weights[side])
            });
            left + right
        })
    }
}

impl Filterable for Unorm {
    sums_of_weighed_rows!();

    #[inline(always)]
    fn color<S: Simd>(sums: Sums<S>) -> Rgba<S> {
        array!(i in 4 => to_float(sums[i], 255))
    }

    #[inline(always)]
    fn gather<S: Simd>(texels: &[Self], indices: i32x16<S>) -> Rgba<S> {
        unpack_bytes(gather_words(texels, indices), RGBA_SHIFTS)
    }
}

/// Moves texels of four bytes to their own lanes, so that a vector has only one kind of field to
/// unpack. For each column and each half of a texel, a lane holds the top's and then the bottom's.
#[inline(always)]
fn columns_by_lane<S: Simd>(rows: Rows<S>) -> [[u16x32<S>; 2]; 2] {
    let halves = transpose_fours(array!(lane in 4 => zip_eights(rows[lane])[0].bitcast()));
    array!(side in 2 => array!(half in 2 => halves[2 * side + half].bitcast()))
}

#[inline(always)]
fn to_float<S: Simd>(sum: i32x16<S>, one: i16) -> f32x16<S> {
    sum.to_float::<f32x16<S>>() * ((WEIGHT_ONE * i32::from(one)) as f32).recip()
}

/// Splits a share among four texels. Rounding down leaves no weight negative, and their sum exact.
#[inline(always)]
fn weights<S: Simd>(Footprint { right, down, .. }: Footprint<S>, share: i32x16<S>) -> Weights<S> {
    let bottom = dot_halves(down, share) >> 2;
    let rows = join_halves((share << 6) - bottom, bottom);
    let right_column = multiply_high(rows, join_halves(right, right) << 8);
    [(rows - right_column).bitcast(), right_column.bitcast()]
}

/// Packs two 16-bit numbers so that `first` comes first in memory.
#[inline(always)]
fn join_halves<S: Simd>(first: i32x16<S>, second: i32x16<S>) -> u16x32<S> {
    let (low, high) =
        if cfg!(target_endian = "little") { (first, second) } else { (second, first) };
    (low | (high << 16)).bitcast()
}
