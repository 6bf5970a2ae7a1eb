//! The first phase: run the vertex shaders, and project their positions to the window.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x16, i32x16, mask32x16, prelude::*};

use super::planes::{self, GUARD_BAND};
use super::round::Round;
use super::settings::Settings;
use crate::error::zeroed;
use crate::simd::{dispatch, shuffle_floats};
use crate::{Error, parallel};

const VERTICES_PER_JOB: usize = 2048;
const VERTICES_PER_CALL: usize = 256;
/// Interpolation loads eight varyings at a time, whatever the stride.
const VARYING_PADDING: usize = 8;

/// A position in the window or, if it needs clipping, its outcode.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub point: [i32; 2],
    pub depth: f32,
    pub inverse_w: f32,
}

impl Vertex {
    /// The x of a vertex that needs clipping. Its y is then the outcode.
    pub const OUTSIDE: i32 = i32::MIN;

    pub fn outside_planes(&self) -> Option<i32> {
        (self.point[0] == Self::OUTSIDE).then_some(self.point[1])
    }
}

/// The shaded vertices of a whole round, and after them those that clipping made.
#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<Vertex>,
    pub varyings: Vec<f32>,
    /// The most varyings that any of the round's shaders has.
    pub stride: usize,
    count: usize,
}

impl Vertices {
    pub fn shade(&mut self, round: Round<'_>) -> Result<(), Error> {
        let varyings = round.commands.iter().map(|command| command.signature.varyings);
        let (stride, count) = (varyings.fold(1, usize::max), round.vertex_count());
        (self.stride, self.count) = (stride, count);
        self.check_offsets(count)?;
        ensure_len(&mut self.positions, count)?;
        ensure_len(&mut self.varyings, count * stride + VARYING_PADDING)?;

        let positions = self.positions[..count].chunks_mut(VERTICES_PER_JOB);
        let jobs = positions.zip(self.varyings.chunks_mut(VERTICES_PER_JOB * stride)).enumerate();
        parallel::for_each(jobs, |(job, (positions, varyings))| {
            let start = job * VERTICES_PER_JOB;
            let mut draw = round.shares.partition_point(|share| share.vertices.end <= start);
            let (mut done, mut numbers) = (0, [0; VERTICES_PER_CALL]);
            while done < positions.len() {
                while round.shares[draw].vertices.end == start + done {
                    draw += 1;
                }
                let (command, (instance, first)) =
                    (&round.commands[draw], round.source_of(draw, start + done));
                let left = command.sources.len() - first;
                let count = left.min(positions.len() - done).min(VERTICES_PER_CALL);
                let indices = command.sources.shader_indices(first, &mut numbers[..count]);
                let positions = bytemuck::cast_slice_mut(&mut positions[done..][..count]);
                let varyings = &mut varyings[done * stride..];
                command.program.vertices(indices, instance, positions, varyings, stride);
                match &round.settings[draw] {
                    settings if settings.clip_plane.is_some() => {
                        project_clipped(positions, settings)
                    }
                    settings => project(positions, settings),
                }
                done += count;
            }
        });
        Ok(())
    }

    /// Records find varyings by 32-bit offsets, and bins mark vertices with the top bit.
    fn check_offsets(&self, count: usize) -> Result<(), Error> {
        let floats = count as u64 * self.stride as u64 + VARYING_PADDING as u64;
        let fits = floats <= u32::MAX.into() && count <= i32::MAX as usize;
        if fits { Ok(()) } else { Err(Error::TooManyVertices) }
    }

    /// Adds vertices that clipping made, and returns the number of the first.
    pub fn append(&mut self, positions: &[Vertex], varyings: &[f32]) -> Result<u32, Error> {
        let first = self.count;
        self.check_offsets(first + positions.len())?;
        self.count += positions.len();
        self.positions.resize(self.positions.len().max(self.count), Vertex::zeroed());
        self.varyings
            .resize(self.varyings.len().max(self.count * self.stride + VARYING_PADDING), 0.0);
        self.positions[first..self.count].copy_from_slice(positions);
        self.varyings[first * self.stride..][..varyings.len()].copy_from_slice(varyings);
        Ok(first as u32)
    }
}

/// Ensures `length` elements, without keeping or touching their values.
fn ensure_len<T: Zeroable>(buffer: &mut Vec<T>, length: usize) -> Result<(), Error> {
    if buffer.len() < length {
        *buffer = Vec::new();
        *buffer = zeroed(length.saturating_add(length / 8))?;
    }
    Ok(())
}

/// Replaces each clip-space position by the bits of its [`Vertex`].
fn project(positions: &mut [[f32; 4]], settings: &Settings) {
    let (fours, rest) = positions.as_chunks_mut::<4>();
    dispatch!(simd => {
        for four in fours {
            project_four(simd, four, settings);
        }
        if let Some(&first) = rest.first() {
            // Pad with a real position, so that the spare lanes are not marked for clipping.
            let mut four = [first; 4];
            four[..rest.len()].copy_from_slice(rest);
            project_four(simd, &mut four, settings);
            rest.copy_from_slice(&four[..rest.len()]);
        }
    });
}

/// The same for a draw that has a clip plane of its own.
#[inline(never)]
fn project_clipped(positions: &mut [[f32; 4]], settings: &Settings) {
    let mut clip = [[0.0; 4]; VERTICES_PER_CALL];
    clip[..positions.len()].copy_from_slice(positions);
    project(positions, settings);
    for (vertex, clip) in bytemuck::cast_slice_mut::<_, Vertex>(positions).iter_mut().zip(clip) {
        if planes::user_distance(clip, settings) < 0.0 {
            vertex.point = [Vertex::OUTSIDE, planes::outside_planes(clip, settings)];
        }
    }
}

/// Uses no fused multiply-add, so that every processor snaps to the same point.
#[inline(always)]
fn project_four<S: Simd>(simd: S, four: &mut [[f32; 4]; 4], settings: &Settings) {
    let ([scale_x, scale_y], [center_x, center_y]) = (settings.scale, settings.center);
    let [low, high] = GUARD_BAND;
    let clip = f32x16::from_slice(simd, four.as_flattened());
    let numerators = mask32x16::from_bitmask(simd, 0x7777).select(clip, f32x16::splat(simd, 1.0));
    let window = numerators / shuffle_floats(clip, [3; 4])
        * repeat(simd, [scale_x, scale_y, 1.0, 1.0])
        + repeat(simd, [center_x, center_y, 0.0, 0.0]);
    let inside = window.simd_ge(repeat(simd, [low, low, 0.0, f32::from_bits(1)]))
        & window.simd_le(repeat(simd, [high, high, 1.0, f32::MAX]));
    let snapped = (window * 256.0).round_ties_even().to_int::<i32x16<S>>() - 128;
    let projected = mask32x16::from_bitmask(simd, 0x3333).select(snapped.bitcast(), window);
    projected.store_slice(four.as_flattened_mut());
    if !inside.all_true() {
        mark_outside(four, bytemuck::cast(*clip), inside.to_bitmask(), settings);
    }
}

#[inline(always)]
fn repeat<S: Simd>(simd: S, values: [f32; 4]) -> f32x16<S> {
    f32x16::block_splat(f32x4::simd_from(simd, values))
}

#[inline(never)]
fn mark_outside(four: &mut [[f32; 4]; 4], clip: [[f32; 4]; 4], inside: u64, settings: &Settings) {
    for (slot, vertex) in bytemuck::cast_slice_mut::<_, Vertex>(four).iter_mut().enumerate() {
        if inside >> (4 * slot) & 15 != 15 {
            vertex.point = [Vertex::OUTSIDE, planes::outside_planes(clip[slot], settings)];
        }
    }
}
