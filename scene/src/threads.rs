//! Loops that use rayon's pool with the `parallel` feature, and the calling thread without it.

use std::sync::OnceLock;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Calls `work` with the index and the items of each chunk.
pub(crate) fn for_each_chunk<T: Send>(
    items: &mut [T],
    length: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    #[cfg(feature = "parallel")]
    let chunks = items.par_chunks_mut(length).with_max_len(1);
    #[cfg(not(feature = "parallel"))]
    let chunks = items.chunks_mut(length);
    chunks.enumerate().for_each(|(index, chunk)| work(index, chunk));
}

/// Runs two jobs, at once if a thread is free.
pub(crate) fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(first, second);
    #[cfg(not(feature = "parallel"))]
    (first(), second())
}

/// Splits as many threads as the pool has into `teams`, and runs `work` once in each.
///
/// A rasterizer keeps scratch memory for every thread that it sees. If each thread of one pool had
/// a rasterizer, memory would grow with the square of their number.
#[cfg(feature = "parallel")]
pub(crate) fn in_teams(teams: usize, work: &(dyn Fn() + Sync)) {
    fn start(pools: &[rayon::ThreadPool], work: &(dyn Fn() + Sync)) {
        let Some((pool, others)) = pools.split_first() else { return };
        pool.in_place_scope(|scope| {
            scope.spawn(|_| work());
            start(others, work);
        });
    }
    let teams = teams.min(count());
    let pool =
        |team| rayon::ThreadPoolBuilder::new().num_threads((count() + team) / teams).build().ok();
    // The system may refuse more threads.
    let pools: Vec<_> = (0..teams).filter(|_| teams > 1).map_while(pool).collect();
    if pools.len() > 1 { start(&pools, work) } else { work() }
}

#[cfg(not(feature = "parallel"))]
pub(crate) fn in_teams(_: usize, work: &(dyn Fn() + Sync)) {
    work();
}

pub(crate) fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Maps `items`, keeping their order.
pub(crate) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    #[cfg(feature = "parallel")]
    let items = items.par_iter();
    #[cfg(not(feature = "parallel"))]
    let items = items.iter();
    items.map(work).collect()
}

/// [`map`] for cheap work, which is shared out only in long runs.
pub(crate) fn map_in_runs<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> U + Sync + Send,
) -> Vec<U> {
    #[cfg(feature = "parallel")]
    let items = items.par_iter().with_min_len(512);
    #[cfg(not(feature = "parallel"))]
    let items = items.iter();
    items.map(work).collect()
}

/// Fills `cell` without holding its lock during `make`, which may use the pool: a thread that
/// waits there runs other tasks, and one of those could want the same cell.
pub(crate) fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let made = make();
        cell.get_or_init(|| made)
    })
}
