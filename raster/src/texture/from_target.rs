//! Copying a target into a new texture.

use super::{Mipmaps, Texture};
use crate::error::require;
use crate::pixel::Format;
use crate::{Error, Target};

impl Texture {
    /// Copies the first colours of a target, or its depths if it has none, into a new texture.
    ///
    /// From [`Target::unorm8`] and [`Target::float`], samples give back what the shaders returned,
    /// whatever its alpha. [`Target::srgb8`] holds straight alpha, so from it no channel comes back
    /// greater than alpha: it is for colours, not data.
    ///
    /// To copy and allocate nothing, draw into a texture with [`Target::texture`].
    ///
    /// # Errors
    /// If the target holds ids, which cannot be filtered, or if memory runs out.
    pub fn from_target(target: &Target<'_>) -> Result<Self, Error> {
        let (width, height) = (target.width(), target.height());
        let source = target.attachments.iter().flatten().next().expect("a target is never empty");
        require(
            source.format != Format::Id,
            "target of a texture",
            "one of colours or depths, not ids",
        )?;
        let size = [width, height];
        if let Some(format) = source.texture_format() {
            let mipmaps = if source.format == Format::Depth { Mipmaps::None } else { Mipmaps::All };
            let mut copy = Self::new(format, width, height, mipmaps)?;
            let [first, stride] = copy.prepare_to_draw(0)?.map(|at| at * source.format.bytes());
            for (to, from) in copy.bytes_mut()[first..].chunks_mut(stride).zip(source.rows(size)) {
                to[..from.len()].copy_from_slice(from);
            }
            copy.finish_drawing(0, [0; 2], size);
            return Ok(copy);
        }
        match source.format {
            Format::Srgb8 => Self::color(&source.pixels(size), width, height),
            Format::Float => Self::float(&source.pixels(size), width, height),
            Format::Depth => Self::depth(&source.pixels(size), width, height),
            Format::Xrgb => {
                let to_rgba = |word: &u32| (word << 8 | 255).to_be_bytes();
                let pixels: Vec<_> = source.pixels(size).iter().map(to_rgba).collect();
                Self::color(pixels.as_flattened(), width, height)
            }
            _ => Self::data(&source.pixels(size), width, height),
        }
    }
}
