//! Varyings at the pixels of a batch, each of which may lie on a different triangle.
//!
//! They are mixed straight from the vertices, so a triangle costs the same however many it has.
//! There are three ways to gather them, which all do the same arithmetic.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x8, f32x16, i32x16, prelude::*, u32x16};

use super::block::key;
use super::depth::DepthPlane;
use super::vertex::Vertices;
use crate::pass::Command;
use crate::program::{BATCH_VECTORS, Batch, MAX_VARYINGS};
use crate::simd::{array, dispatch, shuffle_floats, transpose_eights};
use crate::{Float, LANES, Uint};

/// What is kept of a triangle that has pixels to shade.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Record {
    /// The first corner's x and y in the tile. Then for each other corner: how its weight on screen
    /// changes across and down, and the first corner's w over its own.
    shape: [f32; 8],
    /// Where the varyings of those corners start, and then those of the one that gives the flat ones.
    corners: [u32; 4],
    pub depth: DepthPlane,
    unused: f32,
}

/// Fills a batch's varyings from its keys.
#[inline(never)]
pub(super) fn interpolate(
    batch: &mut Batch,
    records: &[Record],
    vertices: &Vertices,
    command: &Command<'_>,
) {
    let source = Source {
        records,
        values: &vertices.varyings,

        count: command.varyings.min(MAX_VARYINGS),
        flat: command.flat,
    };
    if source.count > 0 {
        dispatch!(simd => source.fill(simd, batch));
    }
}

#[derive(Clone, Copy)]
struct Source<'a> {
    records: &'a [Record],
    values: &'a [f32],
    count: usize,
    flat: u32,
}

impl<'a> Source<'a> {
    /// All the weights come first, so that the latencies of their divisions overlap.
    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, batch: &mut Batch) {
        let vectors = batch.vectors.min(BATCH_VECTORS);
        // The record that all of a vector's lanes share, if they do.
        let mut shared = [None; BATCH_VECTORS + 1];
        for (vector, shared) in shared[..vectors].iter_mut().enumerate() {
            let keys = &batch.keys[vector];
            let (lanes, first) =
                (u32x16::load_array_ref(simd, &keys.0), keys.0[0] >> key::RECORD_SHIFT);
            let shape = if (lanes >> key::RECORD_SHIFT).simd_eq(first).all_true() {
                *shared = Some(first);
                let terms = &self.record(keys, 0).shape;
                let shape = array!(term in 8 => f32x16::splat(simd, terms[term]));
                if terms[4] == 1.0 && terms[7] == 1.0 {
                    let [b, c] = screen_weights(lanes, shape);
                    batch.weights[vector] = [Float(*b), Float(*c)];
                    continue;
                }
                shape
            } else if batch.in_quads {
                let shapes = array!(quad in 4 => &self.record(keys, 4 * quad).shape);
                let halves = array!(half in 2 => by_quad(simd, array!(quad in 4 => &shapes[quad][4 * half..][..4])));
                array!(term in 8 => shuffle_floats(halves[term / 4], [term as u8 % 4; 4]))
            } else {
                transpose_eights(array!(pair in 8 => {
                    f32x8::load_array_ref(simd, &self.record(keys, 2 * pair).shape)
                        .combine(f32x8::load_array_ref(simd, &self.record(keys, 2 * pair + 1).shape))
                }))
            };
            batch.weights[vector] = weights(lanes, shape);
        }

        let mut vector = 0;
        while vector < vectors {
            let mut end = vector + 1;
            if shared[vector].is_some() {
                while end < vectors && shared[end] == shared[vector] {
                    end += 1;
                }
                self.on_one_triangle(simd, batch, vector, end);
            } else {
                if batch.in_quads {
                    self.on_quads(simd, batch, vector);
                } else {
                    self.on_pixels(simd, batch, vector);
                }
                if self.flat != 0 {
                    self.overwrite_flat(batch, vector);
                }
            }
            vector = end;
        }
    }

    #[inline(always)]
    fn record(self, keys: &Uint, lane: usize) -> &'a Record {
        &self.records[(keys.0[lane] >> key::RECORD_SHIFT) as usize]
    }

    /// Returns `count` varyings of one corner, from `first` on.
    #[inline(always)]
    fn varyings(self, record: &Record, corner: usize, first: usize, count: usize) -> &'a [f32] {
        // The compiler hoists all of this but one comparison out of a run of calls.
        let values = &self.values[first..];
        let (start, last) = (record.corners[corner] as usize, values.len().checked_sub(count));
        assert!(start <= last.expect("the varyings are padded"));
        &values[start..start + count]
    }

    #[inline(always)]
    fn is_flat(self, varying: usize) -> bool {
        self.flat >> varying & 1 == 1
    }

    #[inline(always)]
    fn on_one_triangle<S: Simd>(self, simd: S, batch: &mut Batch, start: usize, end: usize) {
        let record = self.record(&batch.keys[start], 0);
        let [a, b, c, flat] = array!(corner in 4 => self.varyings(record, corner, 0, self.count));
        for (varying, out) in batch.varyings[..self.count].iter_mut().enumerate() {
            let first = f32x16::splat(simd, a[varying]);
            if self.is_flat(varying) {
                out[start..end].fill(Float::splat(flat[varying]));
                continue;
            }
            let (b, c) = (b[varying] - a[varying], c[varying] - a[varying]);
            for (out, [to_b, to_c]) in out[start..end].iter_mut().zip(&batch.weights[start..end]) {
                out.0 = *to_b.load(simd).mul_add(b, to_c.load(simd).mul_add(c, first));
            }
        }
    }

    #[inline(always)]
    fn on_quads<S: Simd>(self, simd: S, batch: &mut Batch, vector: usize) {
        let records = array!(quad in 4 => self.record(&batch.keys[vector], 4 * quad));
        let [to_b, to_c] =
            [batch.weights[vector][0].load(simd), batch.weights[vector][1].load(simd)];
        for (group, out) in
            batch.varyings.as_chunks_mut::<4>().0[..self.count.div_ceil(4)].iter_mut().enumerate()
        {
            let [a, b, c] = array!(corner in 3 => {
                by_quad(simd, array!(quad in 4 => self.varyings(records[quad], corner, 4 * group, 4)))
            });
            let terms = [a, b - a, c - a];
            let mixed = array!(varying in 4 => {
                let [a, b, c] = array!(term in 3 => shuffle_floats(terms[term], [varying as u8; 4]));
                to_b.mul_add(b, to_c.mul_add(c, a))
            });
            for (out, mixed) in out.iter_mut().zip(mixed) {
                out[vector].0 = *mixed;
            }
        }
    }

    #[inline(always)]
    fn overwrite_flat(self, batch: &mut Batch, vector: usize) {
        for lane in (0..LANES).step_by(if batch.in_quads { 4 } else { 1 }) {
            let values = self.varyings(self.record(&batch.keys[vector], lane), 3, 0, self.count);
            for (varying, (out, &value)) in batch.varyings.iter_mut().zip(values).enumerate() {
                match (self.is_flat(varying), batch.in_quads) {
                    (true, true) => out[vector].0.as_chunks_mut().0[lane / 4] = [value; 4],
                    (true, false) => out[vector].0[lane] = value,
                    (false, _) => {}
                }
            }
        }
    }

    /// Mixes eight varyings of one pixel at a time, as they lie in memory, then transposes.
    #[inline(always)]
    fn on_pixels<S: Simd>(self, simd: S, batch: &mut Batch, vector: usize) {
        let (keys, weights) = (&batch.keys[vector], &batch.weights[vector]);
        for (group, out) in
            batch.varyings.as_chunks_mut::<8>().0[..self.count.div_ceil(8)].iter_mut().enumerate()
        {
            let columns = transpose_eights(array!(pair in 8 => {
                let first = self.on_pixel(simd, keys, weights, 2 * pair, group);
                first.combine(self.on_pixel(simd, keys, weights, 2 * pair + 1, group))
            }));
            for (out, column) in out.iter_mut().zip(columns) {
                out[vector].0 = *column;
            }
        }
    }

    #[inline(always)]
    fn on_pixel<S: Simd>(
        self,
        simd: S,
        keys: &Uint,
        [to_b, to_c]: &[Float; 2],
        lane: usize,
        group: usize,
    ) -> f32x8<S> {
        let record = self.record(keys, lane);
        let [a, b, c] = array!(corner in 3 => f32x8::from_slice(simd, self.varyings(record, corner, 8 * group, 8)));
        (b - a).mul_add(to_b.0[lane], (c - a).mul_add(to_c.0[lane], a))
    }
}

/// Joins four values for each quad.
#[inline(always)]
fn by_quad<S: Simd>(simd: S, values: [&[f32]; 4]) -> f32x16<S> {
    let [a, b, c, d] = array!(quad in 4 => f32x4::from_slice(simd, values[quad]));
    a.combine(b).combine(c.combine(d))
}

/// Returns the weights of the second and third corners, which suffice if all have the same w.
#[inline(always)]
fn screen_weights<S: Simd>(keys: u32x16<S>, shape: [f32x16<S>; 8]) -> [f32x16<S>; 2] {
    let [left, top, b_across, b_down, _, c_across, c_down, _] = shape;
    let x = coordinate(keys) - left;
    let y = coordinate(keys >> key::Y_SHIFT) - top;
    [b_across.mul_add(x, b_down * y), c_across.mul_add(x, c_down * y)]
}

/// Returns the same weights, corrected for perspective.
#[inline(always)]
fn weights<S: Simd>(keys: u32x16<S>, shape: [f32x16<S>; 8]) -> [Float; 2] {
    let ([b, c], [.., b_ratio, _, _, c_ratio]) = (screen_weights(keys, shape), shape);
    let scale = b.mul_add(b_ratio - 1.0, c.mul_add(c_ratio - 1.0, 1.0)).recip();
    [Float(*(b * b_ratio * scale)), Float(*(c * c_ratio * scale))]
}

#[inline(always)]
fn coordinate<S: Simd>(keys: u32x16<S>) -> f32x16<S> {
    (keys & key::COORDINATE).bitcast::<i32x16<S>>().to_float()
}
