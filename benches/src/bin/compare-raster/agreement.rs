//! How near two pictures of RGBA bytes are.

pub const MOST_COVERAGE_DIFFERENCES: usize = 20;
pub const LEAST_CLOSE_SHARE: f64 = 0.999;

/// Returns how many pixels only one picture covers, and the share within `tolerance` of each other.
pub fn agreement(ours: &[u8], theirs: &[u8], tolerance: u8) -> (usize, f64) {
    let pairs = || ours.as_chunks::<4>().0.iter().zip(theirs.as_chunks::<4>().0);
    let coverage = pairs().filter(|(a, b)| (a[3] == 0) != (b[3] == 0)).count();
    let close = pairs().filter(|(a, b)| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= tolerance));
    (coverage, close.count() as f64 / pairs().len() as f64)
}
