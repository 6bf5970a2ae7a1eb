//! Where a texture's levels lie in memory.
//!
//! Each level has a border of one texel that repeats its far side. So the four texels around any
//! point are two loads, a row apart, whatever the sampler's wrap. A level of a cube map is six such
//! pictures end to end, whose borders repeat the neighbouring faces.

use super::format::Mipmaps;

/// Lets a load of 16 bytes start at the last texel.
const SPARE_TEXELS: usize = 4;

/// Adding this to a float leaves it as a whole number in the low 23 bits, with a clear bit above.
pub(super) const POSITION_BIAS: f32 = 8_388_608.0;

/// One mipmap, with what the sampler would otherwise work out for each call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    /// Its level of detail, which is 256 more at each halving.
    pub detail: i32,
    /// The width and height, without the border.
    pub size: [i32; 2],
    /// The index of the border's top left texel.
    pub start: usize,
    /// The size in 256ths of a texel.
    pub periods: [f32; 2],
    /// On each axis, the least and the greatest position at which the border has no weight.
    pub inner: [[i32; 2]; 2],
    /// The same for positions that may use the border.
    pub outer: [[i32; 2]; 2],
    /// The stride and 1, as the high and low halves.
    pub steps: i32,
}

impl Level {
    /// Positions are the bits of [`POSITION_BIAS`] plus 256ths from the centre of the first texel of
    /// the border.
    fn new(detail: i32, size: [i32; 2], start: usize) -> Self {
        let zero = POSITION_BIAS.to_bits().cast_signed();
        Self {
            detail,
            size,
            start,
            periods: size.map(|side| (side << 8) as f32),
            inner: size.map(|side| [zero + 256, zero + (side << 8)]),
            outer: size.map(|side| [zero, zero + (side << 8) + 255]),
            steps: (size[0] + 2) << 16 | 1,
        }
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.size[0] as usize + 2
    }

    /// How many texels a face takes, with its border.
    #[inline(always)]
    pub fn face_length(&self) -> usize {
        self.stride() * (self.size[1] as usize + 2)
    }

    /// Returns where a texel is among those of all levels. The border is at −1 and at the size.
    #[inline(always)]
    pub fn index(&self, face: usize, [x, y]: [i32; 2]) -> usize {
        self.start + face * self.face_length() + (y + 1) as usize * self.stride() + (x + 1) as usize
    }
}

/// A rectangle of texels, in one face of one level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub level: usize,
    pub face: usize,
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub full_size: Level,
    /// All of them, from `full_size` down.
    pub levels: Vec<Level>,
    /// 1, or 6 for a cube map.
    pub faces: usize,
}

impl Layout {
    pub fn new([width, height]: [u32; 2], faces: usize, mipmaps: Mipmaps) -> Self {
        let full_size = Level::new(0, [width as i32, height as i32], 0);
        let halve = |level: &Level| {
            let size = level.size.map(|side| (side / 2).max(1));
            let start = level.start + faces * level.face_length();
            (mipmaps == Mipmaps::All && size != level.size)
                .then(|| Level::new(level.detail + 256, size, start))
        };
        Self { full_size, levels: std::iter::successors(Some(full_size), halve).collect(), faces }
    }

    /// Returns all of one face of a level.
    pub fn whole(&self, level: usize, face: usize) -> Patch {
        Patch { level, face, corner: [0; 2], size: self.levels[level].size.map(i32::cast_unsigned) }
    }

    pub fn texel_count(&self) -> usize {
        self.levels.iter().map(|level| self.faces * level.face_length()).sum::<usize>()
            + SPARE_TEXELS
    }
}
