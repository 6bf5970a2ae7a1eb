//! A tile's stencil values, and the stencil test.

use fearless_simd::{i32x8, mask32x8, prelude::*};

use super::block::{Aligned8, BLOCK_LANES, BLOCKS, BLOCKS_ACROSS, MAX_SAMPLES, TILE_SIDE};
use super::depth::{Comparison, DepthTest};
use super::strip::copy_row;
use crate::simd::array;
use crate::{Compare, Stencil, StencilOperation};

/// One sample's value in each lane of a block.
type Values = [u8; BLOCK_LANES];
/// Those of a tile, with each block's samples side by side.
pub(super) type Stencils = [Values; BLOCKS * MAX_SAMPLES];
/// A row of a tile, in the pairs of pixels that belong to one quad.
type Pairs = [[u8; 2]; TILE_SIDE / 2];

/// For each set of a block's lanes, all the bits of their values.
static LANE_BITS: [u64; 256] = {
    let (mut table, mut lanes) = ([0; 256], 1_usize);
    while lanes < 256 {
        let mut first = [0; BLOCK_LANES];
        first[lanes.trailing_zeros() as usize] = u8::MAX;
        table[lanes] = table[lanes & (lanes - 1)] | u64::from_ne_bytes(first);
        lanes += 1;
    }
    table
};

/// The test for the primitives that show one side.
#[derive(Clone, Copy, Debug)]
pub(super) struct StencilTest {
    state: Stencil,
    /// None if everything passes.
    comparison: Option<Comparison>,
    update: Update,
}

#[derive(Clone, Copy, Debug)]
enum Update {
    Nothing,
    /// The commonest: the samples that are drawn take the reference.
    Mark,
    General,
}

impl StencilTest {
    pub fn new(state: Stencil) -> Self {
        use StencilOperation::{Keep, Replace};
        let update = match [state.fail, state.depth_fail, state.pass] {
            _ if !state.writes() => Update::Nothing,
            [Keep, Keep, Replace] => Update::Mark,
            _ => Update::General,
        };
        let comparison = (state.compare != Compare::Always).then(|| Comparison::new(state.compare));
        Self { state, comparison, update }
    }

    /// Returns the `covered` lanes that pass.
    #[inline(always)]
    fn passes<S: Simd>(&self, simd: S, covered: mask32x8<S>, stored: &Values) -> mask32x8<S> {
        let Some(comparison) = self.comparison else { return covered };
        let Stencil { reference, read_mask, .. } = self.state;
        let reference = i32x8::splat(simd, (reference & read_mask).into());
        let stored = i32x8::simd_from(simd, array!(lane in 8 => i32::from(stored[lane])));
        covered & comparison.passes(reference, stored & i32::from(read_mask))
    }

    /// Changes the values, given the lanes that are covered, those of them that passed this test,
    /// and those of them that passed the depth test too.
    #[inline(always)]
    fn update<S: Simd>(&self, stored: &mut Values, lanes: [mask32x8<S>; 3]) {
        match self.update {
            Update::Nothing => {}
            Update::Mark => {
                self.write(stored, lanes[2].to_bitmask() as u8, [self.state.reference; _])
            }
            Update::General => self.operate(stored, array!(i in 3 => lanes[i].to_bitmask() as u8)),
        }
    }

    #[inline(never)]
    fn operate(&self, stored: &mut Values, [covered, passed, drawn]: [u8; 3]) {
        let Stencil { reference, fail, depth_fail, pass, .. } = self.state;
        for (operation, lanes) in
            [(fail, covered & !passed), (depth_fail, passed & !drawn), (pass, drawn)]
        {
            let new = match operation {
                StencilOperation::Keep => continue,
                StencilOperation::Zero => [0; _],
                StencilOperation::Replace => [reference; _],
                StencilOperation::Invert => stored.map(|old| !old),
                StencilOperation::IncrementClamp => stored.map(|old| old.saturating_add(1)),
                StencilOperation::DecrementClamp => stored.map(|old| old.saturating_sub(1)),
                StencilOperation::IncrementWrap => stored.map(|old| old.wrapping_add(1)),
                StencilOperation::DecrementWrap => stored.map(|old| old.wrapping_sub(1)),
            };
            self.write(stored, lanes, new);
        }
    }

    #[inline(always)]
    fn write(&self, stored: &mut Values, lanes: u8, new: Values) {
        let [old, new, mask] =
            array!(i in 3 => u64::from_ne_bytes([*stored, new, [self.state.write_mask; _]][i]));
        *stored = (old ^ ((old ^ new) & mask & LANE_BITS[usize::from(lanes)])).to_ne_bytes();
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
        Some(test) => test.passes(depth.simd, covered, stencils),
        None => covered,
    };
    let drawn = match depth_test {
        Some(test) => test.apply(passed, depth, depths),
        None => passed,
    };
    if let Some(test) = stencil_test {
        test.update(stencils, [covered, passed, drawn]);
    }
    drawn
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
            copy_row::<TILE_SIDE>(pairs.as_flattened_mut(), row);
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
            copy_row::<TILE_SIDE>(row, pairs.as_flattened());
        }
    }
}
