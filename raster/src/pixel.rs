//! Between linear colour and the pixels of a target. The sRGB curve is IEC 61966-2-1's.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::simd::{Rgba, array, dispatch, polynomial, saturate};
use crate::texture::texel::{Packed, RGBA_SHIFTS, Unorm, pack_bytes, unpack_bytes};
use crate::{Float, Float4, LANES};

/// How a pixel is laid out in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Srgb8,
    /// Four bytes. Those past `channels` stay as in opaque black.
    Unorm8 {
        channels: u8,
    },
    Xrgb,
    /// The texels of opaque colour.
    Packed,
    /// The texels of colour with alpha.
    Wide,
    Float,
    Id,
    Depth,
    Stencil,
}

const XRGB_SHIFTS: [u32; 4] = [16, 8, 0, 24];

impl Format {
    pub fn bytes(self) -> usize {
        match self {
            Self::Stencil => 1,
            Self::Wide => 8,
            Self::Float => 16,
            _ => 4,
        }
    }

    /// Whether channels are limited to [0, 1].
    pub fn saturates(self) -> bool {
        !matches!(self, Self::Float | Self::Id)
    }

    /// Packs colours whose channels lie in [0, 1], for a format of four bytes. An id travels as the
    /// bits of the first channel.
    #[inline(always)]
    pub fn encode<S: Simd>(self, [r, g, b, a]: Rgba<S>) -> i32x16<S> {
        let mut rgb = [r, g, b];
        match self {
            Self::Unorm8 { channels: 4 } => return pack_bytes([r, g, b, a], RGBA_SHIFTS),
            Self::Unorm8 { channels } => {
                let kept = bytemuck::cast::<_, i32>(
                    array!(i in 4 => if i < channels.into() { u8::MAX } else { 0 }),
                );
                return pack_bytes([r, g, b, a], RGBA_SHIFTS) & kept
                    | bytemuck::cast::<_, i32>(Unorm::padded([]));
            }
            Self::Packed => return Packed::<true>::encode([r, g, b, a]),
            Self::Srgb8 if a.simd_lt(1.0).any_true() => {
                let scale = a.simd_gt(0.0).select(a.max(f32::MIN_POSITIVE).recip(), a);
                rgb = array!(channel in 3 => (rgb[channel] * scale).min(1.0));
            }
            Self::Srgb8 | Self::Xrgb => {}
            _ => return r.bitcast(),
        }
        let [r, g, b] = array!(channel in 3 => to_srgb(rgb[channel]));
        if self == Self::Xrgb {
            pack_bytes([r, g, b, f32x16::splat(a.simd, 0.0)], XRGB_SHIFTS)
        } else {
            pack_bytes([r, g, b, a], RGBA_SHIFTS)
        }
    }

    #[inline(always)]
    pub fn decode<S: Simd>(self, words: i32x16<S>) -> Rgba<S> {
        match self {
            Self::Unorm8 { .. } => unpack_bytes(words, RGBA_SHIFTS),
            Self::Packed => Packed::<true>::decode(words),
            Self::Srgb8 => {
                let [r, g, b, a] = unpack_bytes(words, RGBA_SHIFTS);
                [from_srgb(r) * a, from_srgb(g) * a, from_srgb(b) * a, a]
            }
            Self::Xrgb => {
                let [r, g, b, _] = unpack_bytes(words, XRGB_SHIFTS);
                [from_srgb(r), from_srgb(g), from_srgb(b), f32x16::splat(words.simd, 1.0)]
            }
            _ => [words.bitcast(); 4],
        }
    }

    /// Packs any colours, out of line.
    #[inline(never)]
    pub fn encode_lanes(self, color: &Float4) -> [i32; LANES] {
        dispatch!(simd => {
            let color = color.load(simd);
            *self.encode(array!(channel in 4 => saturate(color[channel])))
        })
    }
}

/// A polynomial in the fourth root, within 0.003 of an 8-bit step.
#[inline(always)]
fn to_srgb<S: Simd>(linear: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 6] =
        [-0.06538064, 0.28097105, -0.56738776, 1.2497799, 0.1634955, -0.061483335];
    linear.simd_le(0.0031308).select(linear * 12.92, polynomial(linear.sqrt().sqrt(), TERMS))
}

#[inline(always)]
fn from_srgb<S: Simd>(encoded: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 8] = [
        0.08620291,
        -0.36204082,
        0.66171014,
        -0.7452913,
        0.83483833,
        0.4885939,
        0.03513449,
        0.0008574344,
    ];
    encoded.simd_le(0.04045).select(encoded * (1.0 / 12.92), polynomial(encoded, TERMS).min(1.0))
}

impl Float {
    /// Clamps linear light to [0, 1] and applies the sRGB curve, within 2 × 10⁻⁵.
    #[inline(never)]
    #[must_use]
    pub fn to_srgb(self) -> Self {
        dispatch!(simd => Self(*to_srgb(saturate(self.load(simd)))))
    }

    /// Clamps an sRGB value to [0, 1] and returns its linear light, within 2 × 10⁻⁵.
    #[inline(never)]
    #[must_use]
    pub fn from_srgb(self) -> Self {
        dispatch!(simd => Self(*from_srgb(saturate(self.load(simd)))))
    }
}

impl Float4 {
    /// Returns the bytes that [`Target::srgb8`](crate::Target::srgb8) would hold for these linear,
    /// premultiplied colours.
    #[inline]
    #[must_use]
    pub fn to_srgb8(self) -> [[u8; 4]; LANES] {
        bytemuck::cast(Format::Srgb8.encode_lanes(&self))
    }

    /// Returns the words that [`Target::xrgb`](crate::Target::xrgb) would hold for these linear,
    /// premultiplied colours.
    #[inline]
    #[must_use]
    pub fn to_xrgb(self) -> [u32; LANES] {
        bytemuck::cast(Format::Xrgb.encode_lanes(&self))
    }
}
