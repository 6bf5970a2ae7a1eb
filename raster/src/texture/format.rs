//! What a texture is made from, and the caller's pixels in those forms.

use crate::Error;
use crate::error::require;

/// The channels of the pixels that a [`Texture`](crate::Texture) takes, named as in wgpu.
///
/// A sample has 0 for a colour channel that the format lacks, and 1 for a missing alpha. Plain
/// bytes are data: they are filtered as they are stored, and their samples run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureFormat {
    /// One byte.
    R8,
    /// Two bytes.
    Rg8,
    /// Three bytes.
    Rgb8,
    /// Four bytes, as for [`Texture::data`](crate::Texture::data).
    Rgba8,
    /// Three sRGB bytes, whose samples are linear.
    Rgb8Srgb,
    /// sRGB bytes with straight alpha, as for [`Texture::color`](crate::Texture::color).
    Rgba8Srgb,
    /// Four floats, as for [`Texture::float`](crate::Texture::float).
    Rgba32Float,
    /// One float, as for [`Texture::depth`](crate::Texture::depth).
    Depth32Float,
}

impl TextureFormat {
    pub(super) fn channels(self) -> usize {
        match self {
            Self::R8 | Self::Depth32Float => 1,
            Self::Rg8 => 2,
            Self::Rgb8 | Self::Rgb8Srgb => 3,
            Self::Rgba8 | Self::Rgba8Srgb | Self::Rgba32Float => 4,
        }
    }

    pub(super) fn has_alpha(self) -> bool {
        self.channels() == 4
    }

    /// Returns the bytes of `pixels`, if their channels have this format's type.
    pub(super) fn bytes_of<C: TextureChannel>(self, pixels: &[C]) -> Result<&[u8], Error> {
        let takes_floats = matches!(self, Self::Rgba32Float | Self::Depth32Float);
        let expected =
            if takes_floats { "`f32`, for this format" } else { "`u8`, for this format" };
        require(C::IS_FLOAT == takes_floats, "type of a texture's channels", expected)?;
        Ok(bytemuck::cast_slice(pixels))
    }

    /// Whether every pixel in `bytes` has full alpha.
    pub(super) fn is_opaque(self, bytes: &[u8]) -> bool {
        match self {
            Self::Rgba8 | Self::Rgba8Srgb => {
                let pixels = bytes.as_chunks().0.iter();
                pixels.fold(u32::MAX, |bits, pixel| bits & u32::from_le_bytes(*pixel)) >> 24 == 255
            }
            Self::Rgba32Float => {
                bytemuck::cast_slice::<_, [f32; 4]>(bytes).iter().all(|pixel| pixel[3] >= 1.0)
            }
            _ => true,
        }
    }
}

/// Which mipmap levels a texture has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mipmaps {
    /// Only the full size. That takes a quarter less memory, and is quicker to update.
    None,
    /// Each half the size of the one before, rounded down, as far as 1×1.
    All,
}

/// The type of one channel of a [`TextureFormat`]: `u8` or `f32`. Sealed.
pub trait TextureChannel: sealed::Number {}

impl TextureChannel for u8 {}
impl TextureChannel for f32 {}

mod sealed {
    /// Kept in a private module, so that only this crate implements it.
    pub trait Number: bytemuck::Pod {
        const IS_FLOAT: bool;
    }

    impl Number for u8 {
        const IS_FLOAT: bool = false;
    }

    impl Number for f32 {
        const IS_FLOAT: bool = true;
    }
}
