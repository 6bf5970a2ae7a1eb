//! The choice of vector instructions, made at run time.

use fearless_simd::Level;

/// Returns the widest vectors that this processor has or, without `std`, that the target promises.
pub(crate) fn best_level() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}

/// Compiles `$work` for AVX2 and for the baseline, and runs the best that `$level` allows.
///
/// Nodes fill 256 bits and few processors stop at SSE4.2, so the other two levels would do little
/// but double the crate's build time.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        if let Some($simd) = $level.as_avx2() {
            fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            )
        } else {
            let $simd = $level.as_sse2().expect("the target promises SSE2");
            fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            )
        }
    };
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use dispatch;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use fearless_simd::dispatch;
