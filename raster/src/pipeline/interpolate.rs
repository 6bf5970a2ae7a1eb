//! Varyings at the pixels of a batch, each of which may lie on a different triangle.
//!
//! They are mixed straight from the vertices, so a triangle costs the same however many it has.

use fearless_simd::{f32x8, f32x16, mask32x8, prelude::*, u32x16};

use super::block::key;
use super::depth::DepthPlane;
use super::vertex::{Vertex, Vertices};
use crate::pass::Command;
use crate::program::{BATCH_VECTORS, Batch};
use crate::simd::{array, dispatch, transpose_eights};
use crate::{Float, LANES};

/// What is kept of a triangle that has pixels to shade.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Record {
    /// The first corner's x and y in the tile. Then for each other corner: how its weight on screen
    /// changes across and down, and the first corner's w over its own.
    shape: [f32; 8],
    corners: [u32; 3],
    pub depth: DepthPlane,
}

impl Record {
    /// Takes clockwise vertices in the tile's own coordinates.
    #[inline(always)]
    pub fn new(corners: [u32; 3], [a, b, c]: &[Vertex; 3], doubled_area: f32) -> Self {
        let scale = 256.0 / doubled_area;
        let (b_across, b_down) =
            ((c.point[1] - a.point[1]) as f32 * scale, (a.point[0] - c.point[0]) as f32 * scale);
        let (c_across, c_down) =
            ((a.point[1] - b.point[1]) as f32 * scale, (b.point[0] - a.point[0]) as f32 * scale);
        let (x, y) = (a.point[0] as f32 / 256.0, a.point[1] as f32 / 256.0);
        let (to_b, to_c) = (b.depth - a.depth, c.depth - a.depth);
        let gradient = [to_b * b_across + to_c * c_across, to_b * b_down + to_c * c_down];
        let (b_ratio, c_ratio) = (b.inverse_w / a.inverse_w, c.inverse_w / a.inverse_w);
        Self {
            shape: [x, y, b_across, b_down, b_ratio, c_across, c_down, c_ratio],
            corners,
            depth: DepthPlane { origin: a.depth - (gradient[0] * x + gradient[1] * y), gradient },
        }
    }
}

/// Fills a batch's varyings from its keys.
#[inline(never)]
pub(super) fn interpolate(
    batch: &mut Batch,
    records: &[Record],
    vertices: &Vertices,
    command: &Command<'_>,
) {
    let source = Source { values: &vertices.varyings, stride: vertices.stride, flat: command.flat };
    let count = command.varyings;
    if count == 0 {
        return;
    }
    dispatch!(simd => for vector in 0..batch.vectors.min(BATCH_VECTORS) {
        let keys = u32x16::load_array_ref(simd, &batch.keys[vector].0);
        let (numbers, out) = (keys >> key::RECORD_SHIFT, &mut batch.varyings[vector * count..]);
        if numbers.simd_eq(numbers[0]).all_true() {
            let record = &records[numbers[0] as usize];
            let shape = array!(term in 8 => f32x16::splat(simd, record.shape[term]));
            source.on_one_triangle(record, weights(keys, shape), &mut out[..count]);
        } else {
            let mut lanes = [&records[0]; LANES];
            for (record, &number) in lanes.iter_mut().zip(numbers.as_array()) {
                *record = &records[number as usize];
            }
            let shape = transpose_eights(array!(lane in 8 => {
                f32x8::load_array_ref(simd, &lanes[lane].shape)
                    .combine(f32x8::load_array_ref(simd, &lanes[lane + 8].shape))
            }));
            let out = out[..count.next_multiple_of(8)].as_chunks_mut().0;
            source.on_many_triangles(&lanes, weights(keys, shape), out);
        }
    });
}

/// Returns the weights of the second and third corners, corrected for perspective.
#[inline(always)]
fn weights<S: Simd>(keys: u32x16<S>, shape: [f32x16<S>; 8]) -> [f32x16<S>; 2] {
    let [left, top, b_across, b_down, b_ratio, c_across, c_down, c_ratio] = shape;
    let x = coordinate(keys) - left;
    let y = coordinate(keys >> key::Y_SHIFT) - top;
    let (b, c) = (b_across.mul_add(x, b_down * y), c_across.mul_add(x, c_down * y));
    let scale = b.mul_add(b_ratio - 1.0, c.mul_add(c_ratio - 1.0, 1.0)).recip();
    [b * b_ratio * scale, c * c_ratio * scale]
}

#[inline(always)]
fn coordinate<S: Simd>(keys: u32x16<S>) -> f32x16<S> {
    (keys & key::COORDINATE).bitcast::<fearless_simd::i32x16<S>>().to_float()
}

#[derive(Clone, Copy)]
struct Source<'a> {
    values: &'a [f32],
    stride: usize,
    flat: u32,
}

impl Source<'_> {
    #[inline(always)]
    fn on_one_triangle<S: Simd>(
        self,
        record: &Record,
        [to_b, to_c]: [f32x16<S>; 2],
        out: &mut [Float],
    ) {
        let [a, b, c] = array!(corner in 3 => &self.values[record.corners[corner] as usize * self.stride..][..out.len()]);
        for (varying, out) in out.iter_mut().enumerate() {
            let first = f32x16::splat(to_b.simd, a[varying]);
            let (b, c) = (b[varying] - a[varying], c[varying] - a[varying]);
            let is_flat = self.flat >> varying & 1 == 1;
            out.0 = *if is_flat { first } else { to_b.mul_add(b, to_c.mul_add(c, first)) };
        }
    }

    /// Mixes eight varyings of one pixel at a time, as they lie in memory, then transposes.
    #[inline(always)]
    fn on_many_triangles<S: Simd>(
        self,
        records: &[&Record; LANES],
        [to_b, to_c]: [f32x16<S>; 2],
        out: &mut [[Float; 8]],
    ) {
        let simd = to_b.simd;
        // Broadcasting from memory is cheaper than the shuffles that the compiler would pick.
        let weights = [Float(*to_b), Float(*to_c)];
        let [to_b, to_c] = std::hint::black_box(&weights);
        for (group, out) in out.iter_mut().enumerate() {
            let values = &self.values[8 * group..];
            let flat = mask32x8::from_bitmask(simd, u64::from(self.flat >> (8 * group) & 255));
            let mut mixed = [f32x8::splat(simd, 0.0); LANES];
            for (lane, mixed) in mixed.iter_mut().enumerate() {
                let [a, b, c] = array!(corner in 3 => {
                    let start = records[lane].corners[corner] as usize * self.stride;
                    f32x8::from_slice(simd, &values[start..start + 8])
                });
                *mixed =
                    flat.select(a, (b - a).mul_add(to_b.0[lane], (c - a).mul_add(to_c.0[lane], a)));
            }
            let columns =
                transpose_eights(array!(lane in 8 => mixed[lane].combine(mixed[lane + 8])));
            *out = array!(varying in 8 => Float(*columns[varying]));
        }
    }
}
