//! Wall-clock medians of contenders that run in turn, so that a slow spell hits them all.

use std::time::{Duration, Instant};

const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 201;

/// Returns how many milliseconds `work` takes. Dropping its result is not timed.
pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed.as_secs_f64() * 1e3
}

/// Returns the median of each contender's times, after one round of warming up.
///
/// A contender does its work once and returns the milliseconds that it took, which lets one in
/// another process time itself. Rounds go on until `budget` is spent, and there are at least five.
pub fn medians_in_turn<const N: usize>(
    budget: Duration,
    mut contenders: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let mut round = || contenders.each_mut().map(|contender| contender());
    round();
    let start = Instant::now();
    let mut rounds = Vec::new();
    while rounds.len() < FEWEST_ROUNDS || (rounds.len() < MOST_ROUNDS && start.elapsed() < budget) {
        rounds.push(round());
    }
    std::array::from_fn(|contender| median(rounds.iter().map(|round| round[contender]).collect()))
}

/// Returns the middle value, or the upper of the two middle ones.
///
/// # Panics
/// If there are no values.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Returns the geometric mean, the fair average of ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
