//! Casting the rays of a cell.

use graver_raster::{Float, Float2, Float3, LANES, Mask, vectorized};

use super::directions::{Directions, MOST_ROUNDS};
use super::floor::Floor;
use super::sky::Sky;
use crate::render::cast::packet::RayPacket;
use crate::render::cast::shadows::RayOrigin;
use crate::render::cast::trace::Tracer;
use crate::shade::shading::SOLID;

/// How much of the light the ground stops, where a ray meets it at once.
const FLOOR_OPACITY: f32 = 0.85;

pub(super) struct Sampler {
    directions: Directions,
    /// The distances at which a surface starts to cast less of a shadow, and casts none.
    reach: [f32; 2],
    /// Whether a see-through surface casts its share of a shadow, and not all of one or none.
    has_partial_shadows: bool,
    floor: Option<Floor>,
}

/// Where the rays of some cells leave their surface.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub rays: RayOrigin,
    /// The true normal. Rays leave only on its side, or facets would shade each other.
    pub flat: Float3,
}

impl Start {
    pub const NONE: Self = {
        let (ahead, back) = (Float3::splat([0.0, 0.0, -1.0]), Float3::splat([0.0, 0.0, 1.0]));
        Self {
            rays: RayOrigin { origin: ahead, normal: back, lanes: Mask::splat(false) },
            flat: back,
        }
    };
}

impl Sampler {
    pub fn new(sky: &Sky, reach: [f32; 2]) -> Self {
        Self { directions: Directions::new(sky), reach, has_partial_shadows: false, floor: None }
    }

    pub fn with_partial_shadows(self, has_partial_shadows: bool) -> Self {
        Self { has_partial_shadows, ..self }
    }

    pub fn with_floor(self, floor: Option<Floor>) -> Self {
        Self { floor, ..self }
    }

    /// The light that arrives and the light that would, for the cell at each place of each block
    /// of a tile. Each cell casts at least its own number of `rounds`.
    pub fn sample_tile(
        &self,
        tracer: &Tracer<'_>,
        starts: &[Start; LANES],
        rounds: &[Float; LANES],
    ) -> [Float2; LANES] {
        let mut sums = [Float2::splat([0.0; 2]); LANES];
        for (place, sums) in sums.iter_mut().enumerate() {
            self.cast(tracer, place, &starts[place], &[Float::splat(0.0), rounds[place]], sums);
        }
        let wanted = rounds_for_contrast(&sums, rounds);
        for (place, sums) in sums.iter_mut().enumerate() {
            let all = rounds[place].max(wanted);
            self.cast(tracer, place, &starts[place], &[rounds[place], all], sums);
            *sums /= all;
        }
        sums
    }

    /// Adds the rounds from `first` to before `end` to the `sums` of the cells at one `place`.
    #[inline(never)]
    fn cast(
        &self,
        tracer: &Tracer<'_>,
        place: usize,
        start: &Start,
        [first, end]: &[Float; 2],
        sums: &mut Float2,
    ) {
        let (Start { rays: RayOrigin { origin, normal, lanes }, flat }, [near, far]) =
            (*start, self.reach);
        vectorized(
            #[inline(always)]
            || {
                for round in 0..MOST_ROUNDS {
                    let casting = lanes & first.le(round as f32) & end.gt(round as f32);
                    for bundle in if casting.any() { self.directions.of(round, place) } else { &[] }
                    {
                        let (direction, cosine) = (bundle.direction, normal.dot(bundle.direction));
                        let lanes = casting & cosine.gt(0.0) & flat.dot(direction).gt(0.0);
                        if !lanes.any() {
                            continue;
                        }
                        let reach = bundle.reach * bundle.reach * (far - near) + near;
                        let rays = RayPacket {
                            origin,
                            direction,
                            near: lanes.pick(0.0, f32::MAX),
                            far: reach,
                        }
                        .clipped(tracer.frame);
                        let opacity = if self.has_partial_shadows { bundle.opacity } else { SOLID };
                        let mut open = tracer.blocked(&rays, opacity).pick(0.0, 1.0);
                        if let Some(floor) = &self.floor {
                            let nearness =
                                (1.0 - floor.distance_along(origin, direction) / near).saturate();
                            open *= 1.0 - FLOOR_OPACITY * nearness * nearness;
                        }
                        let weight = lanes.pick(cosine * bundle.weight, 0.0);
                        *sums += Float2::new(weight * open, weight);
                    }
                }
            },
        );
    }
}

/// The rounds that each block needs. The filter cannot smooth a shadow that changes quickly, so a
/// block that is unlike its neighbours needs more.
fn rounds_for_contrast(sums: &[Float2; LANES], rounds: &[Float; LANES]) -> Float {
    /// Each this much difference in the share of the light asks for one round.
    const CONTRAST_PER_ROUND: f32 = 0.06;
    const MOST: f32 = 6.0;
    let total = sums
        .iter()
        .zip(rounds)
        .fold(Float2::splat([0.0; 2]), |all, (sums, rounds)| all + *sums / *rounds);
    // It is NaN where nothing was cast, which `max` passes over.
    let shares = total.x / total.y;
    Float::from_fn(|block| {
        let (own, [x, y]) = (shares.lane(block), [block % 4, block / 4]);
        let is_next = |other: &usize| (other % 4).abs_diff(x) + (other / 4).abs_diff(y) == 1;
        let contrast = (0..LANES)
            .filter(is_next)
            .fold(0.0, |most, other| (shares.lane(other) - own).abs().max(most));
        // A block that is wholly open or wholly dark has no noise.
        let is_mixed = own > 0.02 && own < 0.98;
        if is_mixed { (contrast / CONTRAST_PER_ROUND).min(MOST).floor() } else { 0.0 }
    })
}
