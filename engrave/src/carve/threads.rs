//! Work that is shared among the caller's rayon pool, or done in turn without `parallel`.

#[cfg(feature = "parallel")]
pub(super) use rayon::join;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

#[cfg(not(feature = "parallel"))]
pub(super) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

/// Returns `work(0)` to `work(count − 1)`.
pub(super) fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    #[cfg(feature = "parallel")]
    return (0..count).into_par_iter().with_min_len(1024).map(work).collect();
    #[cfg(not(feature = "parallel"))]
    (0..count).map(work).collect()
}
