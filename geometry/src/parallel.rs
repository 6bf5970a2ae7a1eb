//! Work that is shared among the caller's rayon pool, or done in turn without `parallel`.
//!
//! Work is cut up by its size alone and results keep their order, so nothing depends on the number
//! of threads. Small jobs stay on the calling thread, and so never start a pool.

use alloc::vec::Vec;
use core::ops::Range;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// How many triangles or vertices are worth waking a thread for.
pub(crate) const CHUNK: usize = 1 << 13;

/// Maps each of `jobs`, which cover `size` elements in all.
pub(crate) fn map<J: Send, R: Send>(
    size: usize,
    jobs: Vec<J>,
    work: impl Fn(J) -> R + Send + Sync,
) -> Vec<R> {
    if size > CHUNK && jobs.len() > 1 {
        #[cfg(feature = "parallel")]
        return jobs.into_par_iter().with_max_len(1).map(work).collect();
    }
    jobs.into_iter().map(work).collect()
}

/// Maps consecutive ranges that together cover `0..size`.
pub(crate) fn map_ranges<R: Send>(
    size: usize,
    work: impl Fn(Range<usize>) -> R + Send + Sync,
) -> Vec<R> {
    let ranges = (0..size).step_by(CHUNK).map(|start| start..size.min(start + CHUNK));
    map(size, ranges.collect(), work)
}

/// Fills `list`, which brings its own allocation, with `work(0)` to `work(count − 1)`.
pub(crate) fn collect<R: Send>(
    mut list: Vec<R>,
    count: usize,
    work: impl Fn(usize) -> R + Send + Sync,
) -> Vec<R> {
    if count > CHUNK {
        #[cfg(feature = "parallel")]
        {
            (0..count)
                .into_par_iter()
                .with_min_len(CHUNK / 8)
                .map(work)
                .collect_into_vec(&mut list);
            return list;
        }
    }
    list.extend((0..count).map(work));
    list
}

/// Runs two jobs, which each cover `size` elements.
pub(crate) fn join<A: Send, B: Send>(
    size: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if size > CHUNK {
        #[cfg(feature = "parallel")]
        return rayon::join(first, second);
    }
    (first(), second())
}

/// Sorts values of which no two are equal.
pub(crate) fn sort<T: Ord + Send>(values: &mut [T]) {
    if values.len() > CHUNK {
        #[cfg(feature = "parallel")]
        return values.par_sort_unstable();
    }
    values.sort_unstable();
}
