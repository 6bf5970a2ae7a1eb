//! Rayon's primitives, or serial stand-ins without the `parallel` feature.

/// Runs both tasks, side by side if `worthwhile`. Small inputs thus never start a thread pool.
pub(crate) fn join<A: Send, B: Send>(
    worthwhile: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match worthwhile {
        #[cfg(feature = "parallel")]
        true => rayon::join(a, b),
        _ => (a(), b()),
    }
}

/// Runs `work` on as many threads as the caller's pool has, of which this is one.
pub(crate) fn run_on_all(work: impl Fn() + Sync) {
    #[cfg(feature = "parallel")]
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| work());
        }
        work();
    });
    #[cfg(not(feature = "parallel"))]
    work();
}
