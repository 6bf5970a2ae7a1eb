//! Casting the rays of a cell.

use graver_raster::{Float, Float2, Float3, keep_vectorized, vectorized};

use super::directions::Directions;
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

    /// The light that arrives and the light that would, for the cell at one `place` of each block.
    /// Each lane casts its own number of `rounds`. Rays leave only on the side of `flat`, the true
    /// normal, or facets would shade each other.
    #[inline(never)]
    pub fn sums(
        &self,
        tracer: &Tracer<'_>,
        place: usize,
        start: &RayOrigin,
        flat: &Float3,
        rounds: &Float,
    ) -> Float2 {
        let [near, far] = self.reach;
        vectorized(
            #[inline(always)]
            || {
                let mut sums = Float2::splat([0.0; 2]);
                for round in 0.. {
                    let casting = start.lanes & rounds.gt(round as f32);
                    if !casting.any() {
                        break;
                    }
                    for bundle in self.directions.of(round, place) {
                        let (direction, cosine) =
                            (bundle.direction, start.normal.dot(bundle.direction));
                        let lanes = casting & cosine.gt(0.0) & flat.dot(direction).gt(0.0);
                        if !lanes.any() {
                            continue;
                        }
                        let reach = bundle.reach * bundle.reach * (far - near) + near;
                        let rays = RayPacket {
                            origin: start.origin,
                            direction,
                            near: lanes.pick(0.0, f32::MAX),
                            far: reach,
                        };
                        let opacity = if self.has_partial_shadows { bundle.opacity } else { SOLID };
                        let mut open = tracer.blocked(&rays, opacity).pick(0.0, 1.0);
                        if let Some(floor) = &self.floor {
                            let nearness = (1.0
                                - floor.distance_along(start.origin, direction) / near)
                                .saturate();
                            open *= 1.0 - FLOOR_OPACITY * nearness * nearness;
                        }
                        let weight = lanes.pick(cosine * bundle.weight, 0.0);
                        sums += Float2::new(weight * open, weight);
                        keep_vectorized(&mut sums);
                    }
                }
                sums / rounds.max(1.0)
            },
        )
    }
}

/// The rounds of rays that every cell of a grid casts. A small picture can afford more.
pub(super) fn usual_rounds(size: [u32; 2]) -> f32 {
    const CELLS_FOR_ONE_ROUND: f32 = 400_000.0;
    (CELLS_FOR_ONE_ROUND / (size[0] as f32 * size[1] as f32)).clamp(1.0, 3.0).floor()
}
