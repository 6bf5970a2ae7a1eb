//! A pass's clear values, converted for the target's formats.

use crate::attachment::{Formats, MAX_COLORS};
use crate::pixel::Format;
use crate::texture::texel::{Texel, Wide};
use crate::{Float4, Pass};

/// The values that a pass starts from. None means keeping what the target holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clear {
    pub colors: Option<[ClearColor; MAX_COLORS]>,
    pub depth: Option<f32>,
    pub stencil: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClearColor {
    /// An id is the bits of the first.
    pub channels: [f32; 4],
    /// The target's pixel, in as many of these words as it takes.
    pub words: [i32; 4],
}

impl Clear {
    pub fn new(pass: &Pass<'_>, formats: &Formats) -> Self {
        let color = |target: usize| match formats[target] {
            Some(Format::Id) => ClearColor::new(Format::Id, [f32::from_bits(pass.clear_id); 4]),
            Some(format) => ClearColor::new(format, pass.clear_colors[target]),
            None => ClearColor::default(),
        };
        Self {
            colors: (!pass.keep_color).then(|| std::array::from_fn(color)),
            // The bits of −0 would sort below every other depth.
            depth: (!pass.keep_depth).then_some(pass.clear_depth.abs()),
            stencil: (!pass.keep_stencil).then_some(pass.clear_stencil),
        }
    }

    pub fn color(&self, target: usize) -> Option<&ClearColor> {
        self.colors.as_ref().map(|colors| &colors[target])
    }
}

impl ClearColor {
    fn new(format: Format, channels: [f32; 4]) -> Self {
        if !format.saturates() {
            return Self { channels, words: bytemuck::cast(channels) };
        }
        let color = Float4::splat(channels).max([0.0; 4].into()).min([1.0; 4].into());
        let words = match format {
            Format::Wide => bytemuck::cast([Wide::from_floats(color.lane(0)); 2]),
            _ => [format.encode_lanes(&color)[0]; 4],
        };
        Self { channels: color.lane(0), words }
    }
}
