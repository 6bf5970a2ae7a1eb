//! Asking for memory before it is needed, where the processor cannot foresee that.

/// Asks for an item, which need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    prefetch_address(items.as_ptr().wrapping_add(index).addr());
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn prefetch_address(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn ask(_token: Sse2, address: usize) {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
        }
    );
    if let Some(token) = fearless_simd::Level::baseline().as_sse2() {
        ask(token, address);
    }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch_address(_address: usize) {}
