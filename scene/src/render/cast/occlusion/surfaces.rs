//! The occlusion of the surfaces in view.

use graver_raster::{Float, Float3, Float4, LANES, Mask, vectorized};

use super::directions::MOST_ROUNDS;
use super::filter::{self, Guides, Sums};
use super::floor::Floor;
use super::grid::{Band, OF_BLOCK, TILE, centers};
use super::sampler::{Sampler, Start};
use super::sky::Sky;
use crate::prepare::materials::PreparedMaterial;
use crate::render::cast::group::Group;
use crate::render::cast::hit::{Hit, Hits};
use crate::render::cast::packet::RayPacket;
use crate::render::cast::shadows::RayOrigin;
use crate::render::cast::trace::{Candidates, Tracer};
use crate::render::frame::Frame;
use crate::shade::lanes::unit_or;
use crate::shade::occlusion::{NO_DEPTH, OcclusionLayer, OcclusionMap, TangentPlane};
use crate::{Error, memory, threads};

/// A picture of up to this many pixels has a cell for each, and a smaller one more rounds of rays.
const FINE_CELLS: f32 = 400_000.0;
const MOST_USUAL_ROUNDS: f32 = 3.0;
/// The cells for each further pixel, and the most in all, which bounds the time and the memory.
const CELLS_PER_FURTHER_PIXEL: f32 = 0.2;
const MOST_CELLS: f32 = 2_100_000.0;
/// How far ambient occlusion looks, as a share of the scene's diagonal.
const AMBIENT_REACH: f32 = 0.3;
/// The same for an environment's shadows, which fade between the two. With no end to them, a room
/// would be black inside.
const SHADOW_REACH: [f32; 2] = [0.12, 0.6];

/// With a `floor`, that shades what is near it.
pub(in crate::render) fn map(
    frame: &Frame<'_>,
    floor: Option<Floor>,
) -> Result<Option<OcclusionMap>, Error> {
    let Some(bounds) = frame.view_bounds() else { return Ok(None) };
    let has_environment = frame.lighting.environment.is_some();
    let reach = if has_environment {
        SHADOW_REACH.map(|share| share * frame.diagonal())
    } else {
        [AMBIENT_REACH * bounds.size().norm(); 2]
    };
    let sampler = Sampler::new(&Sky::surrounding(frame), reach);
    let sampler = sampler.with_partial_shadows(has_environment).with_floor(floor);
    let layers = [false, true].into_iter().map(|is_glassy| layer(frame, &sampler, is_glassy));
    let layers = layers.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    Ok(Some(OcclusionMap { layers }))
}

fn layer(
    whole: &Frame<'_>,
    sampler: &Sampler,
    is_glassy: bool,
) -> Result<Option<OcclusionLayer>, Error> {
    let pixels = whole.size[0] as f32 * whole.size[1] as f32;
    let cells = (FINE_CELLS + (pixels - FINE_CELLS) * CELLS_PER_FURTHER_PIXEL).min(MOST_CELLS);
    let scale = (pixels / cells).sqrt().max(1.0);
    let region =
        whole.region_with(|it: &PreparedMaterial| it.is_glassy() == is_glassy && !it.source.unlit);
    let Some(frame) =
        region.and_then(|it| whole.cropped(it.grown(2.0 * scale), scale, TILE as u32))
    else {
        return Ok(None);
    };
    let (tracer, width) = (Tracer::new(&frame), frame.size[0] as usize);
    let rounds = (FINE_CELLS / pixels).clamp(1.0, MOST_USUAL_ROUNDS).floor();
    let surfaces = Surfaces { tracer: &tracer, sampler, is_glassy, rounds };
    let (mut guides, mut sums) = (Guides::zeroed(frame.size)?, Sums::zeroed(frame.size)?);
    threads::for_each_chunk(
        &mut Vec::from_iter(guides.bands().zip(sums.bands())),
        1,
        |index, band| {
            let (guides, sums) = &mut band[0];
            for left in (0..width).step_by(TILE) {
                surfaces.sample_tile([left, index * TILE], guides, sums);
            }
        },
    );
    tracer.finish()?;

    let sums = filter::smooth(sums, Some(&guides), frame.size)?;
    let mut cells: Vec<[f32; 4]> = memory::zeroed(frame.size, 1)?;
    threads::for_each_chunk(&mut cells, width, |y, row| {
        for (run, cells) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let (x, y) = ((run * LANES) as isize, y as isize);
            let TangentPlane { depth, slopes, per_length } = filter::from_guide(guides.load(x, y));
            let share = filter::share(sums.load(x, y));
            let share = whole.scene.environment.as_ref().map_or(share, |it| it.in_shadow(share));
            let cell =
                Float4::new(slopes.x, slopes.y, per_length.gt(0.0).pick(depth, NO_DEPTH), share);
            *cells = std::array::from_fn(|lane| cell.lane(lane));
        }
    });
    Ok(Some(OcclusionLayer {
        camera: frame.camera.clone(),
        size: frame.size.map(|side| side as usize),
        cells,
    }))
}

struct Surfaces<'a> {
    tracer: &'a Tracer<'a>,
    sampler: &'a Sampler,
    /// Whether these are the see-through surfaces in front, or the nearest of the others.
    is_glassy: bool,
    rounds: f32,
}

/// What a cell on each lane shows.
#[derive(Clone, Copy)]
struct Cells {
    start: Start,
    position: Float3,
}

impl Cells {
    const NONE: Self = Self { start: Start::NONE, position: Start::NONE.rays.origin };

    /// The cell at one place of each block.
    #[inline(always)]
    fn at(place: usize, blocks: &[Self; LANES]) -> Self {
        let gather =
            |of: fn(&Self) -> &Float3| Float3::from_fn(|block| of(&blocks[block]).lane(place));
        let rays = RayOrigin {
            origin: gather(|it| &it.start.rays.origin),
            normal: gather(|it| &it.start.rays.normal),
            lanes: Mask::from_fn(|block| blocks[block].start.rays.lanes.lane(place)),
        };
        Self {
            start: Start { rays, flat: gather(|it| &it.start.flat) },
            position: gather(|it| &it.position),
        }
    }

    /// Takes the lanes of a group, whose hits lie at `position`.
    #[inline(always)]
    fn keep(&mut self, group: &Group<'_>, position: Float3) {
        let (Start { rays, flat }, normal, lanes) = (&mut self.start, group.normal(), group.lanes);
        *flat = lanes.select(unit_or(group.flat_normal(normal), *flat), *flat);
        let own = group.ray_origin(position, *flat, unit_or(normal, *flat));
        rays.origin = lanes.select(own.origin, rays.origin);
        rays.normal = lanes.select(own.normal, rays.normal);
        rays.lanes |= lanes;
        self.position = lanes.select(position, self.position);
    }
}

impl Surfaces<'_> {
    /// The eye's rays go a block at a time, and the others a place at a time. So each packet's rays
    /// head the same way.
    fn sample_tile(&self, corner: [usize; 2], guides: &mut Band<'_, 5>, sums: &mut Band<'_, 2>) {
        let Some(blocks) = self.blocks(corner) else { return };
        let (mut starts, mut planes) = ([Start::NONE; LANES], [TangentPlane::NONE; LANES]);
        let mut rounds = [Float::splat(1.0); LANES];
        vectorized(
            #[inline(always)]
            || {
                for place in 0..LANES {
                    let Cells { start, position } = Cells::at(place, &blocks);
                    let plane =
                        TangentPlane::new(&self.tracer.frame.camera, position, start.rays.normal);
                    planes[place] = TangentPlane {
                        per_length: start.rays.lanes.pick(plane.per_length, 0.0),
                        ..plane
                    };
                    starts[place] = start;
                }
                for (place, rounds) in rounds.iter_mut().enumerate() {
                    *rounds = self.rounds(place, &planes);
                }
            },
        );
        let found = self.sampler.sample_tile(self.tracer, &starts, &rounds);
        guides.store_tile(corner[0], |place| filter::to_guide(&planes[place]));
        sums.store_tile(corner[0], |place| [found[place].x, found[place].y]);
    }

    /// A cell that has few neighbours on its surface casts more rays, as the filter will bring it few.
    #[inline(always)]
    fn rounds(&self, place: usize, planes: &[TangentPlane; LANES]) -> Float {
        /// With this many of its block's cells alike, a cell needs no more.
        const ENOUGH: f32 = 8.0;
        let mut alike = Float::splat(1.0);
        for (other, plane) in planes.iter().enumerate().filter(|it| it.0 != place) {
            let offset =
                [(other % 4) as f32 - (place % 4) as f32, (other / 4) as f32 - (place / 4) as f32];
            alike += filter::likeness(&planes[place], plane, offset);
        }
        ((ENOUGH / alike).max(1.0) * self.rounds).round().min(MOST_ROUNDS as f32)
    }

    /// `None` if the tile shows nothing.
    fn blocks(&self, corner: [usize; 2]) -> Option<Box<[Cells; LANES]>> {
        let mut blocks = None;
        vectorized(
            #[inline(always)]
            || {
                for block in 0..LANES {
                    let rays =
                        RayPacket::through(self.tracer.frame, centers(corner, block, OF_BLOCK));
                    let hits = self.first_hits(&rays);
                    let (position, mut waiting) =
                        (rays.origin + rays.direction * hits.t, hits.t.is_finite());
                    while let Some(group) = Group::next(self.tracer, &hits, waiting) {
                        waiting &= !group.lanes;
                        let material = self
                            .tracer
                            .frame
                            .prepared
                            .materials
                            .get(group.instance.index, group.part);
                        if material.is_glassy() == self.is_glassy {
                            let blocks =
                                blocks.get_or_insert_with(|| Box::new([Cells::NONE; LANES]));
                            blocks[block].keep(&group, position);
                        }
                    }
                }
            },
        );
        blocks
    }

    #[inline(always)]
    fn first_hits(&self, rays: &RayPacket) -> Hits {
        let materials = &self.tracer.frame.prepared.materials;
        let counts = |hit: &Hit| {
            let material = || materials.get(hit.object, hit.part(self.tracer.instance(hit)));
            materials.stops_light(hit.object)
                || ((self.is_glassy || !material().is_glassy()) && self.tracer.is_solid(hit))
        };
        self.tracer.closest_where(rays, Candidates::All, counts)
    }
}
