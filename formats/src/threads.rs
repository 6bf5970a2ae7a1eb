//! Loops that use rayon's pool with the `parallel` feature. Little work never starts the pool.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// The least work that is worth handing to another thread.
pub(crate) const SHARE_BYTES: usize = 128 << 10;

/// Runs a loop of short parallel steps on one of the pool's threads, if that is `worthwhile`.
/// From outside, each step would first have to wake them.
pub(crate) fn in_pool<T: Send>(worthwhile: bool, work: impl FnOnce() -> T + Send) -> T {
    match worthwhile {
        #[cfg(feature = "parallel")]
        true => rayon::scope(|_| work()),
        _ => work(),
    }
}

pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(a, b);
    #[cfg(not(feature = "parallel"))]
    (a(), b())
}

/// Maps shares of work, keeping their order.
pub(crate) fn map<T: Send, U: Send>(shares: Vec<T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "parallel")]
    if shares.len() > 1 {
        return shares.into_par_iter().map(work).collect();
    }
    shares.into_iter().map(work).collect()
}

/// Appends an item for each record. Threads pay off even for a copy, since the first touch of new
/// memory costs more than the copy does.
pub(crate) fn extend<T: Send>(
    items: &mut Vec<T>,
    bytes: &[u8],
    stride: usize,
    item: impl Fn(&[u8]) -> T + Sync + Send,
) {
    #[cfg(feature = "parallel")]
    if bytes.len() >= 4 * SHARE_BYTES {
        let records = bytes.par_chunks_exact(stride).with_min_len(SHARE_BYTES.div_ceil(stride));
        return items.par_extend(records.map(item));
    }
    items.extend(bytes.chunks_exact(stride).map(item));
}

/// Whether every share of `items` passes. Each is tested, whatever the others give.
pub(crate) fn all<T: Sync>(items: &[T], passes: impl Fn(&[T]) -> bool + Sync + Send) -> bool {
    let length = 16 * SHARE_BYTES / size_of::<T>();
    if items.len() <= length {
        return passes(items);
    }
    !map(items.chunks(length).collect(), passes).contains(&false)
}
