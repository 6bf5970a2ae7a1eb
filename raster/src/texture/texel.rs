//! The forms in which texels are stored.

use std::array::from_fn;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::simd::{ROUNDING_BIAS, Rgba, array};

/// Where the bytes R, G, B and A lie in a word.
pub(crate) const RGBA_SHIFTS: [u32; 4] =
    if cfg!(target_endian = "little") { [0, 8, 16, 24] } else { [24, 16, 8, 0] };
/// Where the first and the second half of a word lie in it.
const HALF_SHIFTS: [u32; 2] = if cfg!(target_endian = "little") { [0, 16] } else { [16, 0] };

pub(crate) trait Texel: Pod + Send + Sync {
    fn to_floats(self) -> [f32; 4];
    fn from_floats(channels: [f32; 4]) -> Self;

    #[inline(always)]
    fn mean(texels: [Self; 4]) -> Self {
        let [a, b, c, d] = array!(texel in 4 => texels[texel].to_floats());
        Self::from_floats(array!(i in 4 => (a[i] + b[i] + c[i] + d[i]) * 0.25))
    }
}

/// Four channels of data, as a pass draws them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct Unorm(pub [u8; 4]);

impl Unorm {
    /// Takes the channels that `pixel` lacks from opaque black.
    #[inline(always)]
    pub fn padded<const N: usize>(pixel: [u8; N]) -> Self {
        let mut bytes = [0, 0, 0, u8::MAX];
        bytes[..N].copy_from_slice(&pixel);
        Self(bytes)
    }
}

impl Texel for Unorm {
    #[inline(always)]
    fn to_floats(self) -> [f32; 4] {
        array!(i in 4 => f32::from(self.0[i]) * (1.0 / 255.0))
    }

    #[inline(always)]
    fn from_floats(channels: [f32; 4]) -> Self {
        Self(array!(i in 4 => round(channels[i] * 255.0) as u8))
    }

    #[inline(always)]
    fn mean(texels: [Self; 4]) -> Self {
        // Two channels at a time. Ties go to even, so that levels do not grow brighter.
        const ONES: u32 = 0x0001_0001;
        let words: [u32; 4] = bytemuck::cast(texels);
        let [even, odd] = array!(half in 2 => {
            let [a, b, c, d] = array!(i in 4 => words[i] >> (8 * half) & (ONES * 255));
            let sum = a + b + c + d;
            (sum + ONES + (sum >> 2 & ONES)) >> 2 & (ONES * 255)
        });
        bytemuck::cast(even | odd << 8)
    }
}

/// Packs channels that lie in [0, 1] into the bytes of words.
#[inline(always)]
pub(crate) fn pack_bytes<S: Simd>(color: Rgba<S>, shifts: [u32; 4]) -> i32x16<S> {
    let [r, g, b, a] = array!(channel in 4 => {
        let code: i32x16<S> = color[channel].mul_add(255.0, ROUNDING_BIAS).bitcast();
        (code & 255) << shifts[channel]
    });
    r | g | b | a
}

#[inline(always)]
pub(crate) fn unpack_bytes<S: Simd>(words: i32x16<S>, shifts: [u32; 4]) -> Rgba<S> {
    array!(channel in 4 => ((words >> shifts[channel]) & 255).to_float::<f32x16<S>>() * (1.0 / 255.0))
}

/// Four channels in fixed point, for a texture with alpha.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Wide(pub [i16; 4]);

impl Wide {
    /// As much as fits 15 bits and holds every byte exactly.
    pub const ONE: i16 = 255 * 128;

    pub fn from_bytes(pixel: [u8; 4]) -> Self {
        Self(pixel.map(|byte| i16::from(byte) * (Self::ONE / 255)))
    }

    /// Returns a function from sRGB bytes with straight alpha to linear, premultiplied texels.
    pub fn srgb_encoder() -> impl Fn([u8; 4]) -> Self {
        static LINEAR: LazyLock<[i16; 256]> =
            LazyLock::new(|| from_fn(|code| (linear(code) * f64::from(Wide::ONE)).round() as i16));
        let linear = &*LINEAR;
        |[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|code| linear[usize::from(code)]);
            let premultiply = |channel: i16| {
                ((u32::from(channel.cast_unsigned()) * u32::from(a) + 127) / 255) as i16
            };
            let straight = [r, g, b, Self::ONE];
            if a == u8::MAX {
                return Self(straight);
            }
            Self(straight.map(premultiply))
        }
    }
}

impl Texel for Wide {
    #[inline(always)]
    fn to_floats(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / f32::from(Self::ONE))
    }

    #[inline(always)]
    fn from_floats(channels: [f32; 4]) -> Self {
        Self(from_fn(|i| round(channels[i] * f32::from(Self::ONE)) as i16))
    }

    #[inline(always)]
    fn mean(texels: [Self; 4]) -> Self {
        // All channels in one word: two 15-bit values add without a carry into the next.
        const ONES: u64 = 0x0001_0001_0001_0001;
        let halve = |sum: u64| (sum >> 1) & (ONES * 0x7fff);
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(texels);
        bytemuck::cast(halve(halve(a + b + ONES) + halve(c + d)))
    }
}

/// An opaque texel: red and green in the top 11 bits of the two halves, and blue in the 10 bits
/// below them, with its high ones first.
///
/// With `ROOTS`, each field holds a square root, which keeps dark colours apart as sRGB does and
/// takes one multiplication to undo.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Packed<const ROOTS: bool>(pub [u16; 2]);

const FIELD_BITS: [u32; 3] = [11, 11, 10];

impl<const ROOTS: bool> Packed<ROOTS> {
    /// The field that stands for 1, when moved to the top of 16 bits. It fits 10 bits. Its value
    /// fits 15, and times its own reciprocal gives exactly 1 as a float.
    const FULL_FIELD: u32 = if ROOTS { 722 << 6 } else { 255 << 8 };
    pub const ONE: i16 = Self::value(Self::FULL_FIELD) as i16;
    /// The bits of each half that belong to blue.
    pub const BLUE: u16 = 31;

    /// Returns a field's channel in fixed point, exactly as the filter finds it.
    #[inline(always)]
    const fn value(field: u32) -> u32 {
        if ROOTS { (field * field) >> 16 } else { field >> 1 }
    }

    /// Returns the field of `bits` bits whose value is nearest `channel`.
    #[inline(always)]
    fn field(channel: f32, bits: u32) -> u32 {
        let value = channel * f32::from(Self::ONE);
        // The half makes up for the square's being rounded down.
        let field = if ROOTS { (value + 0.5).sqrt() * 256.0 } else { value * 2.0 };
        round(field / (1 << (16 - bits)) as f32)
    }

    #[inline(always)]
    fn from_fields([r, g, b]: [u32; 3]) -> Self {
        Self([(r << 5 | b >> 5) as u16, (g << 5) as u16 | b as u16 & Self::BLUE])
    }

    /// [`Texel::from_floats`] for each lane.
    #[inline(always)]
    pub fn encode<S: Simd>(color: Rgba<S>) -> i32x16<S> {
        let mut words = i32x16::splat(color[0].simd, 0);
        for (lane, word) in words.iter_mut().enumerate() {
            *word = bytemuck::cast(Self::from_floats(array!(i in 4 => color[i][lane])));
        }
        words
    }

    /// [`Texel::to_floats`] for each lane.
    #[inline(always)]
    pub fn decode<S: Simd>(words: i32x16<S>) -> Rgba<S> {
        let [first, second] = array!(half in 2 => words >> HALF_SHIFTS[half]);
        let (blue, high) = (i32::from(Self::BLUE), i32::from(!Self::BLUE));
        let fields = [first & high, second & high, (first & blue) << 11 | (second & blue) << 6];
        let [r, g, b] = array!(i in 3 => {
            let value = if ROOTS { (fields[i] * fields[i]) >> 16 & 0xffff } else { fields[i] >> 1 };
            value.to_float::<f32x16<S>>() * f32::from(Self::ONE).recip()
        });
        [r, g, b, f32x16::splat(r.simd, 1.0)]
    }
}

impl Packed<false> {
    /// Takes opaque bytes, with or without alpha.
    pub fn from_bytes<const N: usize>(pixel: [u8; N]) -> Self {
        let (r, g, b) = (pixel[0], pixel[1], pixel[2]);
        Self::from_fields([u32::from(r) << 3, u32::from(g) << 3, u32::from(b) << 2])
    }
}

impl Packed<true> {
    /// Returns a function from opaque sRGB bytes, with or without alpha, to texels.
    pub fn srgb_encoder<const N: usize>() -> impl Fn([u8; N]) -> Self {
        /// For each channel and code, a texel that is otherwise clear.
        static TEXELS: LazyLock<[[u32; 256]; 3]> = LazyLock::new(|| {
            from_fn(|channel| {
                from_fn(|code| {
                    let mut fields = [0; 3];
                    fields[channel] =
                        Packed::<true>::field(linear(code) as f32, FIELD_BITS[channel]);
                    bytemuck::cast(Packed::<true>::from_fields(fields))
                })
            })
        });
        let texels = &*TEXELS;
        |pixel| {
            let [r, g, b] = array!(i in 3 => texels[i][usize::from(pixel[i])]);
            bytemuck::cast(r | g | b)
        }
    }
}

impl<const ROOTS: bool> Texel for Packed<ROOTS> {
    #[inline(always)]
    fn to_floats(self) -> [f32; 4] {
        let [first, second] = self.0;
        let fields =
            [first & !Self::BLUE, second & !Self::BLUE, first << 11 | (second & Self::BLUE) << 6];
        let [r, g, b] = array!(i in 3 => Self::value(fields[i].into()) as i32 as f32 * f32::from(Self::ONE).recip());
        [r, g, b, 1.0]
    }

    #[inline(always)]
    fn from_floats(channels: [f32; 4]) -> Self {
        Self::from_fields(array!(i in 3 => Self::field(channels[i], FIELD_BITS[i])))
    }
}

impl Texel for [f32; 4] {
    #[inline(always)]
    fn to_floats(self) -> [f32; 4] {
        self
    }

    #[inline(always)]
    fn from_floats(channels: [f32; 4]) -> Self {
        channels
    }
}

impl Texel for f32 {
    #[inline(always)]
    fn to_floats(self) -> [f32; 4] {
        [self, self, self, 1.0]
    }

    #[inline(always)]
    fn from_floats(channels: [f32; 4]) -> Self {
        channels[0]
    }
}

/// Rounds a number under 2¹⁶. A saturating cast would not be vectorised.
#[inline(always)]
fn round(value: f32) -> u32 {
    (value + ROUNDING_BIAS).to_bits() & 0xffff
}

/// The linear light of an sRGB code.
fn linear(code: usize) -> f64 {
    let value = code as f64 / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
