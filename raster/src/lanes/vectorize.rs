//! Compiling code on lanes for the processor's vector level, clear of a bug in LLVM.
//!
//! With AVX-512DQ, LLVM 22 (Rust 1.95) may shift an 8-lane piece of a 16-lane mask as if it were
//! still 16 lanes wide: `kshiftrw` for `kshiftrb`. That lets in a wrong lane, and so one wrong pixel
//! in each block. The fold matches `combineKSHIFT` in its x86 back end. There are two guards:
//!
//! - `Mask::blend` selects by bits, so that the optimiser has little cause to cut masks up.
//! - Code on lanes is compiled without DQ and BW, which leaves masks only one width to be shifted
//!   in. A build for `target-cpu=native` has those everywhere, so there `Mask::guarded` passes each
//!   new mask through memory instead.
//!
//! `raster/expressions` provokes the bug if both are taken away.

use super::Lanes;

/// Runs `work` with the widest vector instructions that this processor has.
///
/// Shaders get this from the pipeline; it is for lane arithmetic elsewhere. Only code that is
/// inlined gains, so mark the closure, and the functions it calls, `#[inline(always)]`.
///
/// ```
/// use graver_raster::{Float, vectorized};
///
/// let squares = Float::from_fn(|lane| (lane * lane) as f32);
/// let roots = vectorized(#[inline(always)] || squares.sqrt());
/// assert_eq!(roots.lane(3), 3.0);
/// ```
#[inline]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    return x86::vectorized(work);
    #[cfg(not(target_arch = "x86_64"))]
    crate::simd::dispatch!(_ => work())
}

/// Keeps lanes that a loop changes in whole vectors, at the cost of a store and a load.
///
/// Call it on a sum in each turn of a long loop, such as one over lights. The compiler may otherwise
/// carry the sum round the loop one lane at a time. It changes no value.
///
/// ```
/// use graver_raster::{Float3, keep_vectorized};
///
/// let mut sum = Float3::default();
/// for light in [[0.5, 0.0, 0.0], [0.25, 0.5, 0.0]] {
///     sum += Float3::splat(light);
///     keep_vectorized(&mut sum);
/// }
/// assert_eq!(sum.lane(0), [0.75, 0.5, 0.0]);
/// ```
#[inline(always)]
pub fn keep_vectorized(lanes: &mut impl Lanes) {
    // The compiler forms vectors from loads and stores, and this keeps the value in memory.
    std::hint::black_box(lanes);
}

/// Whether `dispatch_lanes!` can run. SSE2 is left out, to spare every shader its slowest copy to
/// compile.
#[inline(always)]
pub(crate) fn can_dispatch_lanes() -> bool {
    #[cfg(target_arch = "x86_64")]
    return crate::simd::level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// `vectorized` for code that also takes a token. With AVX-512 the token is that of AVX2, whose
/// instructions need neither DQ nor BW.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch_lanes {
    ($simd:ident => $work:expr) => {{
        let level = $crate::simd::level();
        let $simd = level.as_avx2().expect("`can_dispatch_lanes` was checked");
        $crate::lanes::widest(
            level,
            $simd,
            #[inline(always)]
            || $work,
        )
    }};
}
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use crate::simd::dispatch as dispatch_lanes;
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch_lanes;

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use fearless_simd::{Avx2, Level, Simd};

    use crate::simd::{level, out_of_line};

    #[inline(always)]
    pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
        let level = level();
        match level.as_avx2() {
            Some(token) => widest(level, token, work),
            None => out_of_line(work),
        }
    }

    /// The safe way in, `fearless_simd::kernel!`, cannot be generic over a result. Passing that
    /// through an `Option` copies it, which makes the ray caster over 10% slower.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub fn widest<R>(level: Level, at_least: Avx2, work: impl FnOnce() -> R) -> R {
        if level.as_avx512().is_some() {
            // SAFETY: this level is that of an Ice Lake, which has every feature enabled below.
            unsafe { without_narrow_masks(work) }
        } else {
            at_least.vectorize(work)
        }
    }

    /// If inlined, this would inherit all of its caller's target features. It has all of AVX2's.
    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512vl,bmi1,bmi2,cmpxchg16b,lzcnt,movbe,popcnt,xsave")]
    fn without_narrow_masks<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
