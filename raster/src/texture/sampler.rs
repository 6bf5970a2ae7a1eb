//! How a texture is read.

const MAX_ANISOTROPY: u32 = 16;

/// A filter, and what lies outside a texture. The default is trilinear and repeats.
///
/// ```
/// use graver_raster::{Sampler, Wrap};
///
/// const FLOOR: Sampler = Sampler::new().with_wrap(Wrap::Mirror).with_anisotropy(8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// Aligned so that it is copied as one word. Copying it in pieces would stall the next load.
#[repr(align(4))]
pub struct Sampler {
    pub(crate) filter: Filter,
    pub(crate) wraps: [Wrap; 2],
    pub(crate) anisotropy: u8,
}

/// Which texels make up a sample. As on a GPU, weights come in steps of 1/256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The one that the point lies in, at full size.
    Nearest,
    /// The four around the point, at full size.
    Bilinear,
    /// Four from each of the two mipmap levels whose texels are nearest a pixel in size.
    #[default]
    Trilinear,
}

/// What a coordinate outside [0, 1] reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The texel at the edge.
    Clamp,
    /// The texture again, reflected every other time.
    Mirror,
}

impl Default for Sampler {
    fn default() -> Self {
        Self::new()
    }
}

impl Sampler {
    /// Returns the default sampler, even in a constant.
    #[must_use]
    pub const fn new() -> Self {
        Self { filter: Filter::Trilinear, wraps: [Wrap::Repeat; 2], anisotropy: 1 }
    }

    /// Sets the filter.
    #[must_use]
    pub const fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = filter;
        self
    }

    /// Sets what lies outside the texture on both axes.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        self.with_wraps(wrap, wrap)
    }

    /// Sets what lies outside the texture on each axis.
    #[must_use]
    pub const fn with_wraps(mut self, u: Wrap, v: Wrap) -> Self {
        self.wraps = [u, v];
        self
    }

    /// Keeps a slanting surface sharp, by taking up to `taps` trilinear samples along each pixel.
    ///
    /// The default is 1. As on a GPU, the number is clamped to between 1 and 16. A pixel takes only
    /// as many as its slant calls for. Other filters, and samples at a chosen level, take one.
    #[must_use]
    pub const fn with_anisotropy(mut self, taps: u32) -> Self {
        self.anisotropy = match taps {
            0 => 1,
            1..=MAX_ANISOTROPY => taps as u8,
            _ => MAX_ANISOTROPY as u8,
        };
        self
    }
}
