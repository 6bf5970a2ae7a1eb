//! A few numbers for each cell of a picture, laid out for lanes.

use graver_raster::{Float, LANES};

use crate::{Error, memory};

/// The side of a tile, which is 4×4 blocks of 4×4 cells. A grid is whole tiles.
pub(super) const TILE: usize = LANES;
/// The zeroes round a grid, so that a filter can read past its edges.
const BORDER: usize = TILE;

/// Each row holds a run of each of the `N` planes, one after another.
pub(super) struct Grid<const N: usize> {
    values: Vec<f32>,
    stride: usize,
}

/// The rows of one row of tiles.
pub(super) struct Band<'a, const N: usize> {
    values: &'a mut [f32],
    stride: usize,
}

impl<const N: usize> Grid<N> {
    pub fn zeroed(size: [u32; 2]) -> Result<Self, Error> {
        let padded = size.map(|side| side + 2 * BORDER as u32);
        Ok(Self { values: memory::zeroed(padded, N)?, stride: padded[0] as usize })
    }

    /// The cells from (`x`, `y`) to the right. They may lie up to a tile outside.
    #[inline(always)]
    pub fn load(&self, x: isize, y: isize) -> [Float; N] {
        let [x, y] = [(x + BORDER as isize) as usize, (y + BORDER as isize) as usize];
        let row = &self.values[y * N * self.stride + x..];
        let mut planes = [Float::splat(0.0); N];
        for (plane, lanes) in planes.iter_mut().enumerate() {
            let run = &row[plane * self.stride..][..LANES];
            *lanes = Float::from_fn(|lane| run[lane]);
        }
        planes
    }

    pub fn bands(&mut self) -> impl Iterator<Item = Band<'_, N>> {
        let (stride, border) = (self.stride, BORDER * N * self.stride);
        let end = self.values.len() - border;
        self.values[border..end]
            .chunks_mut(TILE * N * stride)
            .map(move |values| Band { values, stride })
    }
}

impl<const N: usize> Band<'_, N> {
    #[inline(always)]
    pub fn store(&mut self, x: usize, row: usize, planes: &[Float; N]) {
        for (plane, lanes) in planes.iter().enumerate() {
            let run = &mut self.values[(row * N + plane) * self.stride + BORDER + x..][..LANES];
            run.iter_mut().enumerate().for_each(|(lane, value)| *value = lanes.lane(lane));
        }
    }

    /// Stores the tile that starts at `left`. `of_place` gives the cell at one place of each block.
    #[inline(always)]
    pub fn store_tile(&mut self, left: usize, of_place: impl Fn(usize) -> [Float; N]) {
        for place in 0..LANES {
            for (plane, lanes) in of_place(place).iter().enumerate() {
                let start = ((place / 4) * N + plane) * self.stride + BORDER + left + place % 4;
                for block in 0..LANES {
                    self.values[start + 4 * (block / 4) * N * self.stride + 4 * (block % 4)] =
                        lanes.lane(block);
                }
            }
        }
    }
}

/// The centres of the cells of a tile: those at one `place` of each block, or, with the two swapped,
/// those of one block.
#[inline(always)]
pub(super) fn centers(
    corner: [usize; 2],
    fixed: usize,
    [fixed_step, lane_step]: [usize; 2],
) -> [Float; 2] {
    let x = Float::from_fn(|lane| (lane % 4 * lane_step) as f32);
    let y = Float::from_fn(|lane| (lane / 4 * lane_step) as f32);
    [
        x + ((corner[0] + fixed % 4 * fixed_step) as f32 + 0.5),
        y + ((corner[1] + fixed / 4 * fixed_step) as f32 + 0.5),
    ]
}

/// The steps for [`centers`] that give a block, and one place of each block.
pub(super) const OF_BLOCK: [usize; 2] = [4, 1];
pub(super) const OF_PLACE: [usize; 2] = [1, 4];
