//! Varyings at the pixels of a batch, each of which may lie on a different triangle.
//!
//! There are three ways to gather them from the records, which all do the same arithmetic.

use fearless_simd::{f32x4, f32x8, f32x16, i32x8, i32x16, prelude::*, u32x8, u32x16};

use super::block::key;
use super::depth::DepthPlane;
use super::record::{MAX_VARYINGS, correct_for_perspective};
use super::records::Records;
use crate::program::{BATCH_VECTORS, Batch};
use crate::simd::{array, dispatch, shuffle_floats, transpose_eights, transpose_fours};
use crate::{Float, LANES, Uint};

/// Where each varying of each call goes.
type Varyings = [[Float; BATCH_VECTORS + 1]; MAX_VARYINGS];

/// Fills a batch with `keys`, and with the first `count` varyings of their pixels.
#[inline(never)]
pub(super) fn interpolate(
    batch: &mut Batch,
    keys: &[[u32; LANES]],
    records: &Records,
    count: usize,
) {
    batch.vectors = keys.len();
    dispatch!(simd => {
        let (count, in_quads) = (count.min(MAX_VARYINGS), batch.in_quads);
        let mut mixed = 0_u32;
        for (vector, (keys, copy)) in keys.iter().zip(&mut batch.keys).enumerate() {
            let lanes = u32x16::load_array_ref(simd, keys);
            *copy = Uint(*lanes);
            let invocation = Invocation { records, keys, lanes, vector, count };
            if ((lanes ^ keys[0]) >> key::RECORD_SHIFT).simd_eq(0).all_true() {
                invocation.on_one_triangle(&mut batch.varyings);
            } else if in_quads {
                invocation.on_quads(&mut batch.varyings);
            } else {
                batch.offsets[vector] = invocation.offsets_of_pixels();
                mixed |= 1 << vector;
            }
        }
        // A loop of its own, so that it does not wait for the divisions.
        while mixed != 0 {
            let vector = mixed.trailing_zeros() as usize % BATCH_VECTORS;
            mixed &= mixed - 1;
            let (keys, lanes) = (&keys[vector], u32x16::load_array_ref(simd, &keys[vector]));
            Invocation { records, keys, lanes, vector, count }.on_pixels(&batch.offsets[vector], &mut batch.varyings);
        }
    });
}

/// Fills in the depths of a batch's pixels.
#[inline(never)]
pub(super) fn interpolate_depths(batch: &mut Batch, records: &Records) {
    let calls = batch.keys[..batch.vectors].iter().zip(&mut batch.depths.0);
    dispatch!(simd => for (keys, depths) in calls {
        for (keys, depths) in keys.0.as_chunks::<8>().0.iter().zip(depths.as_chunks_mut::<8>().0) {
            let lanes: i32x8<_> = u32x8::load_array_ref(simd, keys).bitcast();
            let pixels = array!(axis in 2 => {
                ((lanes >> [0, key::Y_SHIFT][axis]) & key::COORDINATE as i32).to_float()
            });
            let planes = array!(lane in 8 => records.of(keys[lane]).header().depth);
            *depths = bytemuck::cast(*DepthPlane::each_at(planes, pixels));
        }
    });
}

/// The pixels of one call of the shader.
#[derive(Clone, Copy)]
struct Invocation<'a, S: Simd> {
    records: &'a Records,
    keys: &'a [u32; LANES],
    lanes: u32x16<S>,
    vector: usize,
    count: usize,
}

impl<S: Simd> Invocation<'_, S> {
    /// Returns each pixel's perspective-corrected offset from the first corner, which scales the
    /// slopes.
    #[inline(always)]
    fn offsets(self, [left, top, across, down]: [f32x16<S>; 4]) -> [f32x16<S>; 2] {
        let keys: i32x16<S> = self.lanes.bitcast();
        let x = (keys & key::COORDINATE as i32).to_float::<f32x16<S>>() - left;
        let y = ((keys >> key::Y_SHIFT) & key::COORDINATE as i32).to_float::<f32x16<S>>() - top;
        correct_for_perspective([x, y], [across, down])
    }

    #[inline(always)]
    fn on_one_triangle(self, out: &mut Varyings) {
        let (simd, record) = (self.lanes.simd, self.records.of(self.keys[0]));
        let shape = &record.header().shape;
        let offsets = self.offsets(array!(term in 4 => f32x16::splat(simd, shape[term])));
        for (number, out) in out[..self.count].iter_mut().enumerate() {
            out[self.vector].0 = *record.varying(number, offsets);
        }
    }

    #[inline(always)]
    fn on_quads(self, out: &mut Varyings) {
        let simd = self.lanes.simd;
        let records = array!(quad in 4 => self.records.of(self.keys[4 * quad]));
        let shapes = join(simd, array!(quad in 4 => &records[quad].header().shape));
        let [x, y] = self.offsets(array!(term in 4 => shuffle_floats(shapes, [term as u8; 4])));
        for (four, out) in out[..self.count].chunks_mut(4).enumerate() {
            let terms = array!(term in 3 => join(simd, array!(quad in 4 => {
                &records[quad].group(four / 2)[term].0.as_chunks().0[four % 2]
            })));
            let mixed = array!(varying in 4 => {
                let [first, across, down] =
                    array!(term in 3 => shuffle_floats(terms[term], [varying as u8; 4]));
                x.mul_add(across, y.mul_add(down, first))
            });
            for (out, mixed) in out.iter_mut().zip(mixed) {
                out[self.vector].0 = *mixed;
            }
        }
    }

    #[inline(always)]
    fn offsets_of_pixels(self) -> [Float; 2] {
        let [x, y] = self.offsets(transpose_fours(array!(lane in 4 => {
            join(self.lanes.simd, array!(quad in 4 => &self.records.of(self.keys[4 * quad + lane]).header().shape))
        })));
        [Float(*x), Float(*y)]
    }

    /// Interpolates eight varyings of one pixel at a time, as they lie in memory, then transposes.
    #[inline(always)]
    fn on_pixels(self, [x, y]: &[Float; 2], out: &mut Varyings) {
        let simd = self.lanes.simd;
        let groups = &mut out.as_chunks_mut::<8>().0[..self.count.div_ceil(8)];
        for (group, out) in groups.iter_mut().enumerate() {
            for half in 0..2 {
                let columns = transpose_eights(array!(pixel in 8 => {
                    let lane = 8 * half + pixel;
                    let terms = self.records.of(self.keys[lane]).group(group);
                    let [first, across, down] =
                        array!(term in 3 => f32x8::load_array_ref(simd, &terms[term].0));
                    across.mul_add(x.0[lane], down.mul_add(y.0[lane], first))
                }));
                for (out, column) in out.iter_mut().zip(columns) {
                    out[self.vector].0.as_chunks_mut().0[half] = *column;
                }
            }
        }
    }
}

#[inline(always)]
fn join<S: Simd>(simd: S, fours: [&[f32; 4]; 4]) -> f32x16<S> {
    let [a, b, c, d] = array!(four in 4 => f32x4::load_array_ref(simd, fours[four]));
    a.combine(b).combine(c.combine(d))
}
