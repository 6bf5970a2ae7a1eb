//! What the filters need of each form of texels, and the loads that the forms share.

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*, u16x8, u16x16, u16x32, u64x4};

use super::footprint::Footprint;
use super::layout::Level;
use super::texel::Texel;
use crate::LANES;
use crate::simd::{Ints, Rgba, array, transpose_fours};

/// Sixteen bytes from the top row of each footprint, and from its bottom row. Item `i` holds those
/// of lanes `i`, `i + 4`, `i + 8` and `i + 12`.
pub(super) type Rows<S> = [[u16x32<S>; 2]; 4];
/// The top left, top right, bottom left and bottom right texels of each footprint.
pub(super) type Corners<S> = [f32x16<S>; 4];

pub(super) trait Filterable: Texel {
    /// A sample that is being added up.
    type Sum<S: Simd>;

    fn zero<S: Simd>(simd: S) -> Self::Sum<S>;

    /// Adds a bilinear tap of `level`, with its share of 256. A sample's shares make 256 in all.
    fn add<S: Simd>(
        sum: Self::Sum<S>,
        texels: &[Self],
        level: &Level,
        place: Footprint<S>,
        share: i32x16<S>,
    ) -> Self::Sum<S>;

    fn color<S: Simd>(sum: Self::Sum<S>) -> Rgba<S>;

    /// Returns one texel for each lane.
    #[inline(always)]
    fn gather<S: Simd>(texels: &[Self], indices: i32x16<S>) -> Rgba<S> {
        let (simd, mut stored) = (indices.simd, Ints(*indices));
        let indices = in_memory(&mut stored);
        transpose_fours(array!(lane in 4 => {
            let [a, b, c, d] = array!(quad in 4 => {
                f32x4::simd_from(simd, texels[indices[4 * quad + lane] as u32 as usize].to_floats())
            });
            a.combine(b).combine(c.combine(d))
        }))
    }

    /// Returns the first channel of the four texels from `first` on.
    #[inline(always)]
    fn corners<S: Simd>(texels: &[Self], stride: usize, first: i32x16<S>) -> Corners<S> {
        let mut corners = [f32x16::splat(first.simd, 0.0); 4];
        for (corner, offset) in corners.iter_mut().zip([0, 1, stride, stride + 1]) {
            *corner = Self::gather(&texels[offset..], first)[0];
        }
        corners
    }
}

/// Returns the bits of one texel of four bytes for each lane.
#[inline(always)]
pub(super) fn gather_words<S: Simd, T: Texel>(texels: &[T], indices: i32x16<S>) -> i32x16<S> {
    const COLUMNS: [i32; LANES] = [0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7];
    let (simd, rows) = (indices.simd, [indices[0], indices[2]]);
    // A pass over a whole target reads 8×2 texels in the order of its own pixels.
    let starts = i32x16::block_splat([rows[0], rows[0], rows[1], rows[1]].simd_into(simd));
    if (starts + i32x16::simd_from(simd, COLUMNS)).simd_eq(indices).all_true() {
        let [top, bottom] = array!(row in 2 => {
            u16x16::from_slice(simd, bytemuck::cast_slice(&texels[rows[row] as usize..][..8])).bitcast::<u64x4<S>>()
        });
        let (left, right) = top.interleave(bottom);
        return left.combine(right).bitcast();
    }
    let (mut words, mut stored) = (indices, Ints(*indices));
    for (word, &index) in words.iter_mut().zip(in_memory(&mut stored)) {
        *word = bytemuck::cast(texels[index as u32 as usize]);
    }
    words
}

/// Loading indices from memory is cheaper than the extractions that the compiler would pick.
#[inline(always)]
fn in_memory(indices: &mut Ints) -> &[i32; LANES] {
    std::hint::black_box(&mut *indices);
    &indices.0
}

#[inline(always)]
pub(super) fn load_rows<S: Simd, T: Texel>(
    texels: &[T],
    stride: usize,
    first: i32x16<S>,
) -> Rows<S> {
    let per_load = 16 / size_of::<T>();
    // Slices of one length share one bounds check.
    let below = &texels[stride..];
    let rows = [&texels[..below.len()], below];
    let last = below.len().checked_sub(per_load).expect("a level has a border");
    let mut stored = Ints(*first);
    let indices = in_memory(&mut stored);
    array!(lane in 4 => {
        let at = array!(quad in 4 => {
            let at = indices[4 * quad + lane] as u32 as usize;
            assert!(at <= last);
            at
        });
        array!(row in 2 => {
            let [a, b, c, d] = array!(quad in 4 => {
                u16x8::from_slice(first.simd, bytemuck::cast_slice(&rows[row][at[quad]..at[quad] + per_load]))
            });
            a.combine(b).combine(c.combine(d))
        })
    })
}
