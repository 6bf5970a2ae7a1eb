//! The loops that add up a sample from levels and taps, for any form of texels.
//!
//! Every lane reads each level that any needs, so no lane has a size and a stride of its own.
//! Neighbouring pixels mostly share two levels; each further one costs another pass.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::filterable::Filterable;
use super::footprint::{Detail, Footprint, wrap};
use super::layout::Layout;
use super::{Filter, Sampler};
use crate::simd::{Ints, array, dispatch};
use crate::{Float, Float2, Float4};

/// A sample that has been planned: that of a cube map, or an anisotropic one.
pub(super) struct Lookup {
    pub sampler: Sampler,
    /// Where the first tap is.
    pub uv: Float2,
    pub detail: Ints,
    /// Each lane's face of a cube map. Its coordinates need no wrapping.
    pub faces: Option<Ints>,
    /// None for a single tap.
    pub taps: Option<Taps>,
}

/// A row of evenly spaced taps, whose number differs from lane to lane.
pub(super) struct Taps {
    pub step: Float2,
    /// One over the number of taps.
    pub fraction: Float,
    /// The number in the lane that has most.
    pub most: u32,
}

#[inline(always)]
pub(super) fn filter<T: Filterable>(
    texels: &[T],
    layout: &Layout,
    sampler: Sampler,
    uv: &Float2,
    detail: &Detail<'_>,
) -> Float4 {
    match sampler.filter {
        Filter::Nearest => dispatch!(simd => {
            let place = Footprint::new(&layout.full_size, sampler, wrap(uv.load(simd), sampler));
            Float4::store(T::gather(texels, place.first))
        }),
        Filter::Bilinear => dispatch!(simd => {
            let level = &layout.full_size;
            let place = Footprint::new(level, sampler, wrap(uv.load(simd), sampler));
            let whole = i32x16::splat(simd, 256);
            Float4::store(T::color(T::add(T::zero(simd), texels, level, place, whole)))
        }),
        Filter::Trilinear => {
            dispatch!(simd => mix_levels(simd, texels, layout, sampler, uv, detail))
        }
    }
}

#[inline(always)]
fn mix_levels<S: Simd, T: Filterable>(
    simd: S,
    texels: &[T],
    layout: &Layout,
    sampler: Sampler,
    uv: &Float2,
    detail: &Detail<'_>,
) -> Float4 {
    let sampler = sampler.with_filter(Filter::Trilinear);
    let (detail, uv) =
        (layout.level_of_detail(uv.load(simd), detail), wrap(uv.load(simd), sampler));
    let mut sum = T::zero(simd);
    for level in layout.levels_at(detail) {
        if let Some(share) = level.shares(detail) {
            sum = T::add(sum, texels, level, Footprint::new(level, sampler, uv), share);
        }
    }
    Float4::store(T::color(sum))
}

#[inline(always)]
pub(super) fn look_up<T: Filterable>(texels: &[T], layout: &Layout, lookup: &Lookup) -> Float4 {
    dispatch!(simd => {
        let (sampler, detail, mut sum) = (lookup.sampler, lookup.detail.load(simd), T::zero(simd));
        for level in layout.levels_at(detail) {
            let Some(whole_share) = level.shares(detail) else { continue };
            let (mut uv, mut spent) = (lookup.uv.load(simd), i32x16::splat(simd, 0));
            for tap in 0..lookup.taps.as_ref().map_or(1, |taps| taps.most) {
                let mut place =
                    Footprint::new(level, sampler, if lookup.faces.is_some() { uv } else { wrap(uv, sampler) });
                if let Some(faces) = &lookup.faces {
                    place.first += faces.load(simd) * level.face_length() as i32;
                }
                let mut due = whole_share;
                if let Some(taps) = &lookup.taps {
                    // Rounding the running total makes each lane's shares add up exactly.
                    let part = taps.fraction.load(simd) * whole_share.to_float::<f32x16<_>>();
                    due = due.min(part.mul_add((tap + 1) as f32, 0.5).to_int::<i32x16<_>>());
                    uv = array!(axis in 2 => uv[axis] + taps.step.load(simd)[axis]);
                }
                sum = T::add(sum, texels, level, place, due - spent);
                spent = due;
            }
        }
        Float4::store(T::color(sum))
    })
}
