//! The operations that the compiler vectorizes everywhere but on WebAssembly, where they are
//! spelled out. Each gives the same bits on both.

pub(crate) use implementation::{difference, greater, lesser};

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod implementation {
    use crate::LANES;

    /// Returns `b` where either is NaN.
    #[inline(always)]
    pub fn lesser<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
        each!(lane in N => if a[lane] < b[lane] { a[lane] } else { b[lane] })
    }

    /// Returns `b` where either is NaN.
    #[inline(always)]
    pub fn greater<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
        each!(lane in N => if a[lane] > b[lane] { a[lane] } else { b[lane] })
    }

    /// Subtracts across each 2×2 quad if `STEP` is 1, and down it if `STEP` is 2.
    #[inline(always)]
    pub fn difference<const STEP: usize>(values: [f32; LANES]) -> [f32; LANES] {
        each!(lane => values[lane | STEP] - values[lane & !STEP])
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod implementation {
    use std::arch::wasm32::{f32x4_pmax, f32x4_pmin, f32x4_sub, u32x4_shuffle, v128};

    use bytemuck::cast;

    use crate::LANES;

    #[inline(always)]
    pub fn lesser<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
        in_fours(a, b, |a, b| f32x4_pmin(b, a))
    }

    #[inline(always)]
    pub fn greater<const N: usize>(a: [f32; N], b: [f32; N]) -> [f32; N] {
        in_fours(a, b, |a, b| f32x4_pmax(b, a))
    }

    #[inline(always)]
    pub fn difference<const STEP: usize>(values: [f32; LANES]) -> [f32; LANES] {
        in_fours(values, values, |a, b| match STEP {
            1 => f32x4_sub(u32x4_shuffle::<1, 1, 3, 3>(a, a), u32x4_shuffle::<0, 0, 2, 2>(b, b)),
            _ => f32x4_sub(u32x4_shuffle::<2, 3, 2, 3>(a, a), u32x4_shuffle::<0, 1, 0, 1>(b, b)),
        })
    }

    #[inline(always)]
    fn in_fours<const N: usize>(
        mut a: [f32; N],
        b: [f32; N],
        operation: impl Fn(v128, v128) -> v128,
    ) -> [f32; N] {
        const { assert!(N.is_multiple_of(4)) };
        for (a, b) in a.as_chunks_mut::<4>().0.iter_mut().zip(b.as_chunks::<4>().0) {
            *a = cast(operation(cast(*a), cast(*b)));
        }
        a
    }
}
