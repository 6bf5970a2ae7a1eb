//! The scene's shadow on the floor.

use graver_geometry::Aabb;
use graver_raster::{Float, Float2, Float3, LANES, Texture, vectorized};

use super::filter::{self, Sums};
use super::floor::Floor;
use super::grid::{Band, OF_PLACE, TILE, centers};
use super::sampler::{Sampler, Start};
use super::sky::Sky;
use crate::render::backdrop::GroundShadow;
use crate::render::cast::shadows::RayOrigin;
use crate::render::cast::trace::Tracer;
use crate::render::frame::Frame;
use crate::{Error, memory, threads};

/// About this many cells lie across the picture. The shadow is soft, so it needs no more.
const CELLS_ACROSS: f32 = 352.0;
/// The distances over which the shadow fades, as shares of the scene's diagonal.
const REACH: [f32; 2] = [0.04, 0.55];
/// The share of the light that the darkest shadow takes.
const OPACITY: f32 = 0.9;
/// Shadows fainter than about this are faded further, or they would grey the whole picture.
const FAINT: f32 = 0.1;
/// It fades out over this share of the picture at each side, so that it never ends in a hard line.
const BORDER: f32 = 0.09;

pub(in crate::render) fn shadow(
    whole: &Frame<'_>,
    floor: &Floor,
) -> Result<Option<GroundShadow>, Error> {
    let side = (whole.size[0] as f32 * whole.size[1] as f32).sqrt();
    let scale = (side / CELLS_ACROSS).max(1.0);
    let Some((frame, bounds)) =
        whole.cropped(whole.whole(), scale, TILE as u32).zip(whole.view_bounds())
    else {
        return Ok(None);
    };
    let reach = REACH.map(|share| share * whole.diagonal());
    let sampler =
        Sampler::new(&Sky::with_lights(&frame, bounds.center()), reach).with_partial_shadows(true);
    let (tracer, mut sums) = (Tracer::new(&frame), Sums::zeroed(frame.size)?);
    let ground = Ground { tracer: &tracer, sampler, floor, bounds, reach: reach[1] };
    threads::for_each_chunk(&mut Vec::from_iter(sums.bands()), 1, |index, band| {
        for left in (0..frame.size[0] as usize).step_by(TILE) {
            ground.sample_tile([left, index * TILE], &mut band[0]);
        }
    });
    tracer.finish()?;

    let sums = filter::smooth(sums, None, frame.size)?;
    let mut shares: Vec<f32> = memory::zeroed(frame.size, 1)?;
    let size = Float2::splat(whole.size.map(|side| side as f32 / scale));
    let per_border = scale / (BORDER * whole.shorter_side);
    threads::for_each_chunk(&mut shares, frame.size[0] as usize, |y, row| {
        for (run, shares) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let at =
                Float2::new(Float::from_fn(|lane| (run * LANES + lane) as f32), y as f32) + 0.5;
            let fade = ((at.min(size - at) - 0.5) * per_border).smoothstep(0.0, 1.0);
            let blocked = 1.0 - filter::share(sums.load((run * LANES) as isize, y as isize));
            let blocked = blocked * blocked * (1.0 + FAINT) / (blocked + FAINT);
            let share = 1.0 - blocked * (fade.x * fade.y * OPACITY);
            *shares = std::array::from_fn(|lane| share.lane(lane));
        }
    });
    let shares = Texture::depth(&shares, frame.size[0], frame.size[1])?;
    Ok(Some(GroundShadow { camera: frame.camera.clone(), shares }))
}

struct Ground<'a> {
    tracer: &'a Tracer<'a>,
    sampler: Sampler,
    floor: &'a Floor,
    /// Round all objects, in view space.
    bounds: Aabb,
    reach: f32,
}

impl Ground<'_> {
    fn sample_tile(&self, corner: [usize; 2], band: &mut Band<'_, 2>) {
        let (frame, up) = (self.tracer.frame, Float3::splat(self.floor.up.into()));
        let [min, max] = [self.bounds.min(), self.bounds.max()].map(|it| Float3::splat(it.into()));
        let mut starts = [Start::NONE; LANES];
        vectorized(
            #[inline(always)]
            || {
                for (place, start) in starts.iter_mut().enumerate() {
                    let [x, y] = centers(corner, place, OF_PLACE);
                    let [eye, direction] = frame.camera.through(x, y);
                    let origin = eye + direction * self.floor.distance_along(eye, direction);
                    let is_near =
                        (min - origin).max(origin - max).at_least(0.0).length().lt(self.reach);
                    *start = Start {
                        rays: RayOrigin {
                            origin,
                            normal: up,
                            lanes: is_near & origin.z.is_finite(),
                        },
                        flat: up,
                    };
                }
            },
        );
        // Where no ray is cast, the ratio is 1.
        if starts.iter().any(|start| start.rays.lanes.any()) {
            let sums = self.sampler.sample_tile(self.tracer, &starts, &[Float::splat(1.0); LANES]);
            band.store_tile(corner[0], |place| [sums[place].x, sums[place].y]);
        }
    }
}
