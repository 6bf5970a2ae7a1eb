//! The caller's rayon pool, or the calling thread without the `parallel` feature.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Runs `work` on every job, without allocating. Jobs are large and uneven, so threads take them
/// one at a time.
pub(crate) fn for_each<T: Send>(jobs: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    #[cfg(feature = "parallel")]
    {
        let threads = jobs.size_hint().1.unwrap_or(usize::MAX).min(thread_count());
        let jobs = std::sync::Mutex::new(jobs);
        let next = || jobs.lock().expect("nothing panics under this lock").next();
        (0..threads)
            .into_par_iter()
            .with_max_len(1)
            .for_each(|_| std::iter::from_fn(next).for_each(&work));
    }
    #[cfg(not(feature = "parallel"))]
    jobs.for_each(work);
}

/// Runs both, perhaps at once.
pub(crate) fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    rayon::join(first, second);
    #[cfg(not(feature = "parallel"))]
    {
        first();
        second();
    }
}

/// Runs `work` on one of the pool's threads, so that the caller is not woken between its phases.
pub(crate) fn enter<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    #[cfg(feature = "parallel")]
    return rayon::scope(|_| work());
    #[cfg(not(feature = "parallel"))]
    work()
}

pub(crate) fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

pub(crate) fn thread_index() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_thread_index().unwrap_or(0);
    #[cfg(not(feature = "parallel"))]
    0
}
