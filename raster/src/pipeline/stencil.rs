//! A tile's stencil values, and the stencil test.

use fearless_simd::{i32x8, mask32x8, prelude::*};

use super::block::{Aligned8, BLOCK_LANES, BLOCKS, BLOCKS_ACROSS, MAX_SAMPLES, TILE_SIDE};
use super::depth::{Comparison, DepthTest};
use crate::simd::array;
use crate::{Stencil, StencilOperation};

/// One sample's value in each lane of a block.
type Values = [u8; BLOCK_LANES];
/// Those of a tile, with each block's samples side by side.
pub(super) type Stencils = [Values; BLOCKS * MAX_SAMPLES];
/// A row of a tile, in the pairs of pixels that belong to one quad.
type Pairs = [[u8; 2]; TILE_SIDE / 2];

/// The test for the primitives that show one side.
#[derive(Clone, Copy, Debug)]
pub(super) struct StencilTest {
    state: Stencil,
    comparison: Comparison,
    writes: bool,
}

impl StencilTest {
    pub fn new(state: Stencil) -> Self {
        Self { state, comparison: Comparison::new(state.compare), writes: state.writes() }
    }

    /// Returns the lanes that pass.
    #[inline(always)]
    fn passes<S: Simd>(&self, simd: S, stored: &Values) -> mask32x8<S> {
        let Stencil { reference, read_mask, .. } = self.state;
        let reference = i32x8::splat(simd, (reference & read_mask).into());
        self.comparison.passes(reference, widen(simd, stored) & i32::from(read_mask))
    }

    /// Changes the values, given the lanes that are covered, those of them that passed this test,
    /// and those of them that passed the depth test too.
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        simd: S,
        stored: &mut Values,
        [covered, passed, drawn]: [mask32x8<S>; 3],
    ) {
        let Stencil { reference, write_mask, fail, depth_fail, pass, .. } = self.state;
        let old = widen(simd, stored);
        let mut new = old;
        array!(outcome in 3 => {
            let lanes = [covered & !passed, passed & !drawn, drawn][outcome];
            let operation = [fail, depth_fail, pass][outcome];
            if operation != StencilOperation::Keep {
                new = lanes.select(apply(operation, old, reference), new);
            }
        });
        let values = *(old ^ ((old ^ new) & i32::from(write_mask)));
        *stored = array!(lane in 8 => values[lane] as u8);
    }
}

/// Runs the stencil test and the depth test on one sample of each lane of a block, and returns the
/// `covered` lanes that pass both.
#[inline(always)]
pub(super) fn test_samples<S: Simd>(
    depth_test: Option<DepthTest>,
    stencil_test: Option<&StencilTest>,
    covered: mask32x8<S>,
    depth: i32x8<S>,
    (depths, stencils): (&mut Aligned8<i32>, &mut Values),
) -> mask32x8<S> {
    let passed = match stencil_test {
        Some(test) => covered & test.passes(depth.simd, stencils),
        None => covered,
    };
    let drawn = match depth_test {
        Some(test) => test.apply(passed, depth, depths),
        None => passed,
    };
    if let Some(test) = stencil_test.filter(|test| test.writes) {
        test.update(depth.simd, stencils, [covered, passed, drawn]);
    }
    drawn
}

/// Only the low 8 bits of the result count.
#[inline(always)]
fn apply<S: Simd>(operation: StencilOperation, old: i32x8<S>, reference: u8) -> i32x8<S> {
    match operation {
        StencilOperation::Keep => old,
        StencilOperation::Zero => i32x8::splat(old.simd, 0),
        StencilOperation::Replace => i32x8::splat(old.simd, reference.into()),
        StencilOperation::Invert => !old,
        StencilOperation::IncrementClamp => (old + 1).min(255),
        StencilOperation::DecrementClamp => (old - 1).max(0),
        StencilOperation::IncrementWrap => old + 1,
        StencilOperation::DecrementWrap => old - 1,
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, values: &Values) -> i32x8<S> {
    array!(lane in 8 => i32::from(values[lane])).simd_into(simd)
}

/// Starts a tile from the clear value, or from the target's `rows`.
#[inline(never)]
pub(super) fn load<const SAMPLES: usize>(
    stencils: &mut Stencils,
    clear: Option<u8>,
    rows: &[&mut [u8]],
) {
    let blocks = stencils[..BLOCKS * SAMPLES].as_chunks_mut::<SAMPLES>().0;
    if let Some(value) = clear {
        return blocks.fill([[value; BLOCK_LANES]; SAMPLES]);
    }
    for (rows, blocks) in rows.chunks(2).zip(blocks.as_chunks_mut::<BLOCKS_ACROSS>().0) {
        let mut pairs = [Pairs::default(); 2];
        for (row, pairs) in rows.iter().zip(&mut pairs) {
            pairs.as_flattened_mut()[..row.len()].copy_from_slice(row);
        }
        let [top, bottom] = &pairs;
        for (column, block) in blocks.iter_mut().enumerate() {
            let (left, right) = (2 * column, 2 * column + 1);
            *block =
                [bytemuck::cast([top[left], bottom[left], top[right], bottom[right]]); SAMPLES];
        }
    }
}

/// Writes each pixel's first sample to the target's `rows`.
#[inline(never)]
pub(super) fn store<const SAMPLES: usize>(stencils: &Stencils, rows: &mut [&mut [u8]]) {
    let blocks = stencils.as_chunks::<SAMPLES>().0;
    for (rows, blocks) in rows.chunks_mut(2).zip(blocks.as_chunks::<BLOCKS_ACROSS>().0) {
        let [mut top, mut bottom] = [Pairs::default(); 2];
        for (column, block) in blocks.iter().enumerate() {
            let (left, right) = (2 * column, 2 * column + 1);
            [top[left], bottom[left], top[right], bottom[right]] = bytemuck::cast(block[0]);
        }
        for (row, pairs) in rows.iter_mut().zip([top, bottom]) {
            row.copy_from_slice(&pairs.as_flattened()[..row.len()]);
        }
    }
}
