//! Anisotropic filtering: a row of trilinear taps along the long axis of a pixel's ellipse.
//!
//! The axes come from the singular values of the gradients (Heckbert, 1989), so they are right even
//! where the two gradients are far from perpendicular. Taps are spread as in McCormack and others'
//! Feline (1999), but weigh the same.

use fearless_simd::{f32x16, prelude::*};

use super::Sampler;
use super::layout::Layout;
use super::lookup::{Lookup, Taps};
use crate::simd::{Ints, array};
use crate::{Float, Float2};

/// A pixel may be this many widths longer than its taps cover. Rounding then adds no tap.
const SLACK: f32 = 0.125;

impl Layout {
    /// Plans the taps for pixels across and down which `uv` changes by `steps`.
    #[inline(always)]
    pub fn anisotropic_lookup<S: Simd>(
        &self,
        sampler: Sampler,
        uv: [f32x16<S>; 2],
        steps: [[f32x16<S>; 2]; 2],
    ) -> Lookup {
        let (simd, most) = (uv[0].simd, f32::from(sampler.anisotropy));
        let size = array!(axis in 2 => self.full_size.size[axis] as f32);
        // In texels, the matrix of the steps times its transpose is [[uu, uv], [uv, vv]].
        let [u, v] = array!(axis in 2 => array!(step in 2 => steps[step][axis] * size[axis]));
        let (uu, vv) = (dot(u, u), dot(v, v));
        let (mean, skew) = ((uu + vv) * 0.5, [(uu - vv) * 0.5, dot(u, v)]);
        let radius = dot(skew, skew).sqrt();
        let squared_length = mean + radius;
        let squared_width = (mean - radius).max(squared_length * (most * most).recip()).max(1.0);
        let (length, width) = (squared_length.sqrt(), squared_width.sqrt());

        // Of the two forms of the long axis, take the one that cannot cancel.
        let (is_along_u, larger) = (skew[0].simd_gt(0.0), radius + skew[0].abs());
        let axis = [is_along_u.select(larger, skew[1]), is_along_u.select(skew[1], larger)];
        let needed = (length / width - SLACK).ceil();
        // This is false for NaN, which gets one tap.
        let is_long = needed.simd_gt(1.0);
        let count = is_long.select(needed.min(most), f32x16::splat(simd, 1.0));
        let spacing = (length - width) / ((count - 1.0) * dot(axis, axis).sqrt());
        let step = array!(i in 2 => {
            is_long.select(axis[i] * spacing * size[i].recip(), f32x16::splat(simd, 0.0))
        });
        Lookup {
            sampler,
            uv: Float2::store(array!(i in 2 => step[i].mul_add(count.mul_add(-0.5, 0.5), uv[i]))),
            detail: Ints(*self.detail_of(squared_width)),
            faces: None,
            taps: Some(Taps {
                step: Float2::store(step),
                fraction: Float(*count.recip()),
                most: count.reduce_max() as u32,
            }),
        }
    }
}

#[inline(always)]
fn dot<S: Simd>(a: [f32x16<S>; 2], b: [f32x16<S>; 2]) -> f32x16<S> {
    a[0].mul_add(b[0], a[1] * b[1])
}
