//! The rays that each cell of a tile casts.
//!
//! The sky is cut into 16×8 strata of equal chance. Any 4×4 cells together send one ray into each,
//! and any 16×16 cells one into each sixteenth of each. So the filter, whose windows have those
//! sizes, leaves no pattern.

use graver_raster::{Float, Float3, LANES};

use super::sky::Sky;
use crate::threads;

/// The rays of a cell in one round. About half point into its surface, and are never cast.
pub(super) const RAYS: usize = 8;
pub(super) const MOST_ROUNDS: usize = 8;

/// One ray for each of the 16 blocks of a tile, all into one stratum.
pub(super) struct Bundle {
    pub direction: Float3,
    pub weight: Float,
    /// From 0 to 1, for how far each looks.
    pub reach: Float,
    /// From 0 to 1, for how opaque a surface must be to stop them.
    pub opacity: f32,
}

pub(super) struct Directions(Vec<Vec<Bundle>>);

impl Directions {
    pub fn new(sky: &Sky) -> Self {
        let round =
            |&round: &usize| (0..LANES * RAYS).map(|index| bundle(sky, round, index)).collect();
        Self(threads::map(&Vec::from_iter(0..MOST_ROUNDS), round))
    }

    /// The rays of the cell at `place` in each block of 4×4.
    pub fn of(&self, round: usize, place: usize) -> &[Bundle] {
        &self.0[round][place * RAYS..][..RAYS]
    }
}

fn bundle(sky: &Sky, round: usize, index: usize) -> Bundle {
    let (place, ray) = (index / RAYS, index % RAYS);
    let seed = round * LANES * RAYS + index;
    // Each ray has a patch of 4×4 strata. Each cell of a block takes another stratum of that, and
    // each block another part of the stratum.
    let stratum = spread(place, hash(round * RAYS + ray));
    let draws: [_; LANES] = std::array::from_fn(|block| {
        let (part, jitter) = (spread(block, hash(seed) >> 8), hash(!(seed * LANES + block)));
        let jitter = [jitter & 0xffff, jitter >> 16].map(|it| it as f32 / 65_536.0);
        let patch = [ray % 4, ray / 4];
        let point =
            |axis: usize| (16 * patch[axis] + 4 * stratum[axis] + part[axis]) as f32 + jitter[axis];
        sky.draw([point(0) / 64.0, point(1) / 32.0])
    });
    // Odd factors run through all sixteen values, each in an order of its own.
    let stratified = |factor: usize, within: usize| {
        (((factor * place + 5 * ray + round) % 16 * 16 + within % 16) as f32 + 0.5) / 256.0
    };
    Bundle {
        direction: Float3::from_fn(|block| draws[block].0.into()),
        weight: Float::from_fn(|block| draws[block].1),
        reach: Float::from_fn(|block| stratified(7, 7 * block + seed)),
        opacity: stratified(11, 7 * ray + 3 * round),
    }
}

/// Shuffles the cells of a 4×4 square so that neighbours land in different quarters of it.
fn spread(cell: usize, scramble: u32) -> [usize; 2] {
    let swapped = |bits: usize| (bits & 1) << 1 | (bits >> 1) & 1;
    let cell = cell ^ (scramble as usize & 15);
    [swapped(cell % 4), swapped(cell / 4)]
}

/// SplitMix's finaliser (Steele et al., 2014), on the low half of a number.
fn hash(value: usize) -> u32 {
    let mut bits = u64::from(value as u32).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 32) as u32
}
