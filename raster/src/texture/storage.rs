//! A texture's texels, in the form that suits its format and its contents.

use std::convert::identity;

use super::format::TextureFormat;
use super::layout::{Layout, Patch};
use super::texel::{Packed, Texel, Unorm, Wide};
use crate::Error;
use crate::error::zeroed;
use crate::pixel::Format;

#[derive(Clone)]
pub(super) enum Texels {
    Translucent(Vec<Wide>),
    OpaqueColor(Vec<Packed<true>>),
    OpaqueData(Vec<Packed<false>>),
    Unorm(Vec<Unorm>),
    Float(Vec<[f32; 4]>),
    Depth(Vec<f32>),
}

/// Compiles `$work` for each form of texels.
macro_rules! with_texels {
    ($storage:expr, $texels:ident => $work:expr) => {{
        use $crate::texture::storage::Texels;
        match $storage {
            Texels::Translucent($texels) => $work,
            Texels::OpaqueColor($texels) => $work,
            Texels::OpaqueData($texels) => $work,
            Texels::Unorm($texels) => $work,
            Texels::Float($texels) => $work,
            Texels::Depth($texels) => $work,
        }
    }};
}
pub(super) use with_texels;

impl Texels {
    /// Returns black texels in the general form of a format: the one that holds any of its pixels,
    /// and that a pass can draw into.
    pub fn general(format: TextureFormat, count: usize) -> Result<Self, Error> {
        Ok(match format {
            TextureFormat::R8 | TextureFormat::Rg8 | TextureFormat::Rgb8 => {
                let mut texels = zeroed(count)?;
                texels.fill(Unorm::padded([]));
                Self::Unorm(texels)
            }
            TextureFormat::Rgba8 => Self::Unorm(zeroed(count)?),
            TextureFormat::Rgb8Srgb => Self::OpaqueColor(zeroed(count)?),
            TextureFormat::Rgba8Srgb => Self::Translucent(zeroed(count)?),
            TextureFormat::Rgba32Float => Self::Float(zeroed(count)?),
            TextureFormat::Depth32Float => Self::Depth(zeroed(count)?),
        })
    }

    /// Returns the form for a picture that is known beforehand. Colour is smaller in it if it is
    /// opaque, and data keeps more bits in its mipmaps.
    pub fn fitted(format: TextureFormat, opaque: bool, count: usize) -> Result<Self, Error> {
        match (format, opaque) {
            (TextureFormat::Rgba8Srgb, true) => zeroed(count).map(Self::OpaqueColor),
            (TextureFormat::Rgb8 | TextureFormat::Rgba8, true) => {
                zeroed(count).map(Self::OpaqueData)
            }
            (TextureFormat::Rgba8, false) => zeroed(count).map(Self::Translucent),
            _ => Self::general(format, count),
        }
    }

    /// Converts the texels to the general form, unless they are in it.
    pub fn generalize(&mut self, format: TextureFormat) -> Result<(), Error> {
        *self = match (&*self, format) {
            (Self::OpaqueColor(texels), TextureFormat::Rgba8Srgb) => {
                Self::Translucent(convert(texels)?)
            }
            (Self::OpaqueData(texels), _) => Self::Unorm(convert(texels)?),
            (Self::Translucent(texels), TextureFormat::Rgba8) => Self::Unorm(convert(texels)?),
            _ => return Ok(()),
        };
        Ok(())
    }

    pub fn holds_alpha(&self) -> bool {
        !matches!(self, Self::OpaqueColor(_) | Self::OpaqueData(_))
    }

    /// Encodes the `bytes` of pixels in `format` into a patch.
    pub fn write(&mut self, layout: &Layout, patch: Patch, format: TextureFormat, bytes: &[u8]) {
        let rgba: &[[u8; 4]] = bytes.as_chunks().0;
        match (self, format.channels()) {
            (Self::Translucent(texels), _) if format == TextureFormat::Rgba8 => {
                layout.write(texels, patch, rgba, Wide::from_bytes);
            }
            (Self::Translucent(texels), _) => {
                layout.write(texels, patch, rgba, Wide::srgb_encoder());
            }
            (Self::OpaqueColor(texels), 3) => {
                layout.write(texels, patch, bytes.as_chunks::<3>().0, Packed::srgb_encoder());
            }
            (Self::OpaqueColor(texels), _) => {
                layout.write(texels, patch, rgba, Packed::srgb_encoder());
            }
            (Self::OpaqueData(texels), 3) => {
                layout.write(texels, patch, bytes.as_chunks::<3>().0, Packed::from_bytes);
            }
            (Self::OpaqueData(texels), _) => layout.write(texels, patch, rgba, Packed::from_bytes),
            (Self::Unorm(texels), 1) => {
                layout.write(texels, patch, bytes.as_chunks::<1>().0, Unorm::padded);
            }
            (Self::Unorm(texels), 2) => {
                layout.write(texels, patch, bytes.as_chunks::<2>().0, Unorm::padded);
            }
            (Self::Unorm(texels), 3) => {
                layout.write(texels, patch, bytes.as_chunks::<3>().0, Unorm::padded);
            }
            (Self::Unorm(texels), _) => layout.write(texels, patch, rgba, Unorm),
            (Self::Float(texels), _) => {
                layout.write(texels, patch, bytemuck::cast_slice(bytes), identity);
            }
            (Self::Depth(texels), _) => {
                layout.write(texels, patch, bytemuck::cast_slice(bytes), identity);
            }
        }
    }
}

impl TextureFormat {
    /// Returns how a pass stores pixels in this format's general form.
    pub(crate) fn pixel_format(self) -> Format {
        match self {
            Self::R8 | Self::Rg8 | Self::Rgb8 | Self::Rgba8 => {
                Format::Unorm8 { channels: self.channels() as u8 }
            }
            Self::Rgb8Srgb => Format::Packed,
            Self::Rgba8Srgb => Format::Wide,
            Self::Rgba32Float => Format::Float,
            Self::Depth32Float => Format::Depth,
        }
    }
}

fn convert<T: Texel, U: Texel>(texels: &[T]) -> Result<Vec<U>, Error> {
    let mut converted = zeroed(texels.len())?;
    for (new, old) in converted.iter_mut().zip(texels) {
        *new = U::from_floats(old.to_floats());
    }
    Ok(converted)
}
