//! The second phase: cull and clip the primitives, and list those that may touch each tile.

use std::ops::Range;

use fearless_simd::{i32x16, mask32x16, prelude::*};

use super::assemble::{Assembler, Corners};
use super::block::{Rect, TILE_SIDE, max_edge_increase, max_sample_offset};
use super::clip::Clipper;
use super::round::Round;
use super::settings::Settings;
use super::thick;
use super::vertex::{Vertex, Vertices};
use crate::draw::Primitive;
use crate::prefetch::prefetch;
use crate::simd::{array, dispatch};
use crate::{Error, LANES, Samples, parallel};

const MIN_PRIMITIVES_PER_JOB: usize = 2048;
/// Bounds the memory of the empty lists, with many threads and a large target.
const MAX_LISTS: usize = 1 << 20;
/// The unused entries that a job may always keep: 4 MB of them.
const SPARE_ENTRIES: usize = 1 << 18;
/// Beyond those, a job may keep room for this many times the entries of its largest pass.
const SPARE_FACTOR: usize = 3;
/// The jobs added for each thread after the first, to balance the load.
const JOBS_PER_THREAD: usize = 4;
/// From this width or height, in window units, a triangle's area may overflow 32 bits.
const AREA_OVERFLOW_SIZE: i32 = 1 << 15;
/// Marks the corners of a clipped primitive, whose indices are local to their [`Bins`].
const CLIPPED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn new(width: u32, height: u32) -> Self {
        let [columns, rows] = [width, height].map(|side| (side as usize).div_ceil(TILE_SIDE));
        Self { columns, rows }
    }

    pub fn tiles(self) -> usize {
        self.columns * self.rows
    }
}

/// A primitive in a tile's list.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    corners: Corners,
    pub draw: u32,
}

/// The tile lists that one job made from a range of the round's primitives.
#[derive(Default)]
pub(super) struct Bins {
    /// A list for each tile, and from `first_backs` on one for its deferred backs.
    tiles: Vec<Vec<Entry>>,
    first_backs: usize,
    clipper: Clipper,
    /// Where the clipper's vertices went among those of the round.
    first_clipped: u32,
    /// The most entries that one pass has put in the lists.
    peak_entries: usize,
}

impl Bins {
    /// Empties the lists, and keeps their memory unless that is far more than any one pass used.
    /// Without that limit, passes that each fill different tiles would make it grow and grow.
    fn reset(&mut self, tiles: usize, lists: usize) {
        let (mut entries, mut capacity) = (0, 0);
        for list in &mut self.tiles {
            entries += list.len();
            capacity += list.capacity();
            list.clear();
        }
        self.peak_entries = self.peak_entries.max(entries);
        if capacity > SPARE_FACTOR * self.peak_entries + SPARE_ENTRIES {
            self.tiles.clear();
        }
        self.tiles.resize_with(self.tiles.len().max(lists), Vec::new);
        self.first_backs = tiles;
        self.clipper.positions.clear();
        self.clipper.varyings.clear();
    }

    pub fn tile(&self, tile: usize) -> &[Entry] {
        &self.tiles[tile]
    }

    pub fn backs(&self, tile: usize) -> &[Entry] {
        self.tiles.get(self.first_backs + tile).map_or(&[], |list| list)
    }

    /// Returns the numbers of an entry's vertices in the round.
    #[inline(always)]
    pub fn corners(&self, entry: &Entry) -> [u32; 3] {
        let corners = entry.corners;
        if corners[0] < CLIPPED {
            corners
        } else {
            array!(i in 3 => corners[i] - CLIPPED + self.first_clipped)
        }
    }
}

/// Whether a tile has anything to draw.
pub(super) fn is_busy(bins: &[Bins], tile: usize) -> bool {
    bins.iter().any(|bins| !(bins.tile(tile).is_empty() && bins.backs(tile).is_empty()))
}

/// Fills as many of `bins` as there are jobs, and returns those.
pub(super) fn bin_primitives<'a>(
    bins: &'a mut Vec<Bins>,
    grid: Grid,
    round: Round<'_>,
    samples: Samples,
    vertices: &mut Vertices,
) -> Result<&'a [Bins], Error> {
    let (total, tiles) = (round.primitive_count(), grid.tiles());
    let lists = if round.settings.iter().any(|it| it.defers_backs) { 2 * tiles } else { tiles };
    let max_jobs = (JOBS_PER_THREAD * (parallel::thread_count() - 1) + 1)
        .next_power_of_two()
        .min(MAX_LISTS / lists);
    let jobs = total.div_ceil(MIN_PRIMITIVES_PER_JOB).min(max_jobs);
    bins.resize_with(bins.len().max(jobs), Bins::default);
    let bins = &mut bins[..jobs];
    parallel::for_each(bins.iter_mut().enumerate(), |(job, bins)| {
        bins.reset(tiles, lists);
        let length = total.div_ceil(jobs);
        let (start, end) = (job * length, (job + 1) * length);
        let first = round.shares.partition_point(|share| share.primitives.end <= start);
        for (draw, share) in round.shares.iter().enumerate().skip(first) {
            let all = &share.primitives;
            if all.start >= end {
                break;
            }
            let (settings, sample_offset) =
                (&round.settings[draw], max_sample_offset(samples.count()));
            let (round, draw) = (&round, draw as u32);
            let mut binner = Binner { bins, grid, round, settings, vertices, draw, sample_offset };
            binner.add_all(start.max(all.start) - all.start..end.min(all.end) - all.start);
        }
    });
    for bins in &mut *bins {
        bins.first_clipped = vertices.append(&bins.clipper.positions, &bins.clipper.varyings)?;
    }
    Ok(bins)
}

/// Bins the primitives of one draw.
struct Binner<'a> {
    bins: &'a mut Bins,
    grid: Grid,
    round: &'a Round<'a>,
    settings: &'a Settings,
    vertices: &'a Vertices,
    draw: u32,
    sample_offset: i32,
}

impl Binner<'_> {
    /// Adds some of the draw's primitives, which are numbered through the round's instances.
    fn add_all(&mut self, primitives: Range<usize>) {
        if self.settings.scissor.is_empty() || primitives.is_empty() {
            return;
        }
        let draw = self.draw as usize;
        let (command, share) = (&self.round.commands[draw], &self.round.shares[draw]);
        let each = command.primitives;
        for instance in primitives.start / each..primitives.end.div_ceil(each) {
            let first_vertex = share.vertices.start + instance * command.sources.len();
            let (assembler, skipped) = (Assembler::new(command, first_vertex), instance * each);
            let own = primitives.start.saturating_sub(skipped)..each.min(primitives.end - skipped);
            if command.state.is_strip {
                self.add_strips(assembler, own);
            } else {
                self.add_list(assembler, own);
            }
        }
    }

    fn add_list(&mut self, assembler: Assembler<'_>, mut primitives: Range<usize>) {
        if self.settings.primitive == Primitive::Triangle && primitives.len() >= LANES {
            dispatch!(simd => while primitives.len() >= LANES {
                // Indexed vertices may lie anywhere.
                if assembler.is_indexed() && primitives.len() >= 3 * LANES {
                    for &vertex in assembler.listed_triangles(primitives.start + 2 * LANES).as_flattened() {
                        prefetch(&self.vertices.positions, vertex as usize);
                    }
                }
                self.add_triangles(simd, &assembler.listed_triangles(primitives.start));
                primitives.start += LANES;
            });
        }
        primitives.for_each(|primitive| self.add(assembler.listed(primitive)));
    }

    fn add_strips(&mut self, assembler: Assembler<'_>, primitives: Range<usize>) {
        let (mut waiting, mut count) = ([[0; 3]; LANES], 0);
        for corners in assembler.in_strips(primitives) {
            waiting[count] = corners;
            count = (count + 1) % LANES;
            if count == 0 && self.settings.primitive == Primitive::Triangle {
                dispatch!(simd => self.add_triangles(simd, &waiting));
            } else if count == 0 {
                waiting.into_iter().for_each(|corners| self.add(corners));
            }
        }
        waiting[..count].iter().for_each(|&corners| self.add(corners));
    }

    /// Culls and bins `LANES` triangles at once. Those that are large, need clipping or cross a
    /// tile boundary take the scalar path.
    #[inline(always)]
    fn add_triangles<S: Simd>(&mut self, simd: S, corners: &[Corners; LANES]) {
        let positions = &self.vertices.positions[..];
        let mut points = [[[0; 2]; LANES]; 3];
        for (lane, corners) in corners.iter().enumerate() {
            for corner in 0..3 {
                points[corner][lane] = positions[corners[corner] as usize].point;
            }
        }
        let [(ax, ay), (bx, by), (cx, cy)] = array!(corner in 3 => {
            let (first, second) = points[corner].as_flattened().split_at(LANES);
            i32x16::from_slice(simd, first).deinterleave(i32x16::from_slice(simd, second))
        });

        let (left, right) = (ax.min(bx).min(cx), ax.max(bx).max(cx));
        let (top, bottom) = (ay.min(by).min(cy), ay.max(by).max(cy));
        let needs_clipping = left.simd_eq(Vertex::OUTSIDE);
        let area_overflows = ((right - left) | (bottom - top)).simd_ge(AREA_OVERFLOW_SIZE);
        let area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
        let faces = (area.simd_gt(0) & mask32x16::splat(simd, self.settings.draws_clockwise))
            | (area.simd_lt(0) & mask32x16::splat(simd, self.settings.draws_counterclockwise));

        let Rect { low, high } = self.settings.scissor;
        let left = ((left + (255 - self.sample_offset)) >> 8).max(low[0]);
        let top = ((top + (255 - self.sample_offset)) >> 8).max(low[1]);
        let right = ((right + self.sample_offset) >> 8).min(high[0]);
        let bottom = ((bottom + self.sample_offset) >> 8).min(high[1]);
        let visible = left.simd_le(right) & top.simd_le(bottom) & (faces | area_overflows);
        let in_one_tile = ((left ^ right) | (top ^ bottom)).simd_lt(TILE_SIDE as i32);
        let simple = (in_one_tile & !(needs_clipping | area_overflows)).to_bitmask();
        let shift = TILE_SIDE.ilog2();
        let [clockwise, other] = [true, false].map(|it| self.first_list(it) as i32);
        let first_lists =
            area.simd_gt(0).select(i32x16::splat(simd, clockwise), i32x16::splat(simd, other));
        let lists = *((top >> shift) * self.grid.columns as i32 + (left >> shift) + first_lists);

        let mut remaining = (visible | needs_clipping).to_bitmask();
        while remaining != 0 {
            let lane = remaining.trailing_zeros() as usize % LANES;
            remaining &= remaining - 1;
            if simple >> lane & 1 == 1 {
                self.bins.tiles[lists[lane] as usize]
                    .push(Entry { corners: corners[lane], draw: self.draw });
            } else {
                self.add(corners[lane]);
            }
        }
    }

    /// The first tile's list, for the triangles that run this way on screen.
    #[inline(always)]
    fn first_list(&self, is_clockwise: bool) -> usize {
        let is_deferred =
            self.settings.defers_backs && is_clockwise != self.settings.front_is_clockwise;
        if is_deferred { self.bins.first_backs } else { 0 }
    }

    #[inline(never)]
    fn add(&mut self, corners: Corners) {
        let vertices = array!(corner in 3 => self.vertices.positions[corners[corner] as usize]);
        if vertices.iter().all(|vertex| vertex.outside_planes().is_none()) {
            self.add_projected(corners, vertices);
        } else {
            self.add_clipped(corners);
        }
    }

    #[inline(never)]
    fn add_clipped(&mut self, corners: Corners) {
        let count = self.settings.primitive.corners();
        let first = self.bins.clipper.positions.len();
        self.bins.clipper.clip(&corners[..count], self.round, self.draw as usize, self.vertices);
        for last in first + count - 1..self.bins.clipper.positions.len() {
            let piece = [first, if count == 3 { last - 1 } else { last }, last];
            let vertices = piece.map(|corner| self.bins.clipper.positions[corner]);
            self.add_projected(piece.map(|corner| corner as u32 | CLIPPED), vertices);
        }
    }

    #[inline(always)]
    fn add_projected(&mut self, corners: Corners, [a, b, c]: [Vertex; 3]) {
        let entry = Entry { corners, draw: self.draw };
        let primitive = self.settings.primitive;
        if primitive == Primitive::Triangle {
            let (a, b, c) = (a.point, b.point, c.point);
            let (bounds, area) =
                (Rect::around([a, b, c], self.sample_offset), doubled_area([a, b, c]));
            if area > 0 && self.settings.draws_clockwise {
                self.add_polygon(entry, self.first_list(true), bounds, [a, b, c]);
            } else if area < 0 && self.settings.draws_counterclockwise {
                self.add_polygon(entry, self.first_list(false), bounds, [a, c, b]);
            }
        } else {
            let [a, b, c, d] = thick::rectangle(primitive, a, b).map(|vertex| vertex.point);
            let bounds = Rect::around([a, b, c], self.sample_offset)
                .union(Rect::around([d; 3], self.sample_offset));
            self.add_polygon(entry, 0, bounds, [d, c, b, a]);
        }
    }

    /// Lists an entry in the tiles that a clockwise convex polygon may touch.
    #[inline(always)]
    fn add_polygon<const N: usize>(
        &mut self,
        entry: Entry,
        first_list: usize,
        bounds: Rect,
        points: [[i32; 2]; N],
    ) {
        let bounds = bounds.intersection(self.settings.scissor);
        if bounds.is_empty() {
            return;
        }
        let Rect { low, high } = bounds.in_units_of(TILE_SIDE);
        let may_miss_tiles = low[0] < high[0] && low[1] < high[1];
        for row in low[1]..high[1] + 1 {
            for column in low[0]..high[0] + 1 {
                let first_pixel = [column, row].map(|tile| tile * TILE_SIDE as i32 * 256);
                let misses = |side: usize| {
                    let (from, to) = (points[side], points[(side + 1) % N]);
                    let gain = max_edge_increase(
                        [from[1] - to[1], to[0] - from[0]],
                        [TILE_SIDE as i32; 2],
                    );
                    (doubled_area([from, to, first_pixel]) >> 8) + i64::from(gain) < 0
                };
                if !(may_miss_tiles && (0..N).any(misses)) {
                    self.bins.tiles
                        [first_list + row as usize * self.grid.columns + column as usize]
                        .push(entry);
                }
            }
        }
    }
}

/// Positive if the points run clockwise on screen.
#[inline(always)]
fn doubled_area([a, b, c]: [[i32; 2]; 3]) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
        - i64::from(c[0] - a[0]) * i64::from(b[1] - a[1])
}
