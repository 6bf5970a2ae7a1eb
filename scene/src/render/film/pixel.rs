//! From shaded light to stored pixels. Clamping and encoding happen here and nowhere else.

use graver_raster::{Float3, Float4, LANES, Target, vectorized};

use super::tone;
use crate::ToneMapping;

/// How light is recorded. It acts on each sample, so that the edge of a bright surface is smooth.
#[derive(Clone, Copy)]
pub(crate) struct Film {
    /// The most light that is recorded.
    white: f32,
    /// What light is multiplied by.
    pub gain: f32,
    tone_mapping: ToneMapping,
}

impl Film {
    /// For a screen, which shows nothing brighter than 1.
    pub const DISPLAY: Self = Self { white: 1.0, gain: 1.0, tone_mapping: ToneMapping::None };
    pub const LINEAR: Self = Self { white: f32::MAX, ..Self::DISPLAY };
    /// For light that will be blurred by a mipmap, where the sun in a mirror would make a blotch.
    pub const BOUNDED: Self = Self { white: 64.0, ..Self::DISPLAY };

    /// Only a film for a screen maps tones.
    pub fn with_response(self, gain: f32, tone_mapping: ToneMapping) -> Self {
        let tone_mapping = if self.is_for_screen() { tone_mapping } else { ToneMapping::None };
        Self { gain, tone_mapping, ..self }
    }

    pub fn is_for_screen(self) -> bool {
        self.white == 1.0
    }

    /// Whether [`record_plain`](Self::record_plain) is enough.
    pub fn is_plain(self) -> bool {
        self.gain == 1.0 && self.tone_mapping == ToneMapping::None
    }

    /// Takes and returns premultiplied colours.
    #[inline(never)]
    pub fn record(&self, light: &Float4) -> Float4 {
        /// More than any scene has, and little enough that sums of it stay finite.
        const BRIGHTEST: f32 = 1e30;
        vectorized(
            #[inline(always)]
            || {
                let mut color = (light.xyz() * self.gain).clamp(0.0, BRIGHTEST);
                if self.tone_mapping == ToneMapping::Neutral {
                    color = tone::neutral(color / light.w.max(1e-6)) * light.w;
                }
                self.record_plain(color.extend(light.w))
            },
        )
    }

    /// The same, with no exposure or tone mapping.
    #[inline(always)]
    pub fn record_plain(self, light: Float4) -> Float4 {
        let most = light.w * self.white;
        light.xyz().min(Float3::new(most, most, most)).extend(light.w)
    }
}

/// A format that both renderers can write.
pub(crate) trait Pixel: Copy + Send + Sync {
    const FILM: Film;

    /// Takes premultiplied colours.
    fn encode(colors: Float4) -> [Self; LANES];

    fn target(pixels: &mut [Self], size: [u32; 2]) -> Result<Target<'_>, graver_raster::Error>;
}

/// sRGB bytes with straight alpha.
impl Pixel for [u8; 4] {
    const FILM: Film = Film::DISPLAY;

    fn encode(colors: Float4) -> [Self; LANES] {
        colors.to_srgb8()
    }

    fn target(pixels: &mut [Self], size: [u32; 2]) -> Result<Target<'_>, graver_raster::Error> {
        Target::srgb8(pixels.as_flattened_mut(), size[0], size[1])
    }
}

/// A window's `0x00RRGGBB`.
impl Pixel for u32 {
    const FILM: Film = Film::DISPLAY;

    fn encode(colors: Float4) -> [Self; LANES] {
        colors.to_xrgb()
    }

    fn target(pixels: &mut [Self], size: [u32; 2]) -> Result<Target<'_>, graver_raster::Error> {
        Target::xrgb(pixels, size[0], size[1])
    }
}

/// Linear light, premultiplied.
impl Pixel for [f32; 4] {
    const FILM: Film = Film::LINEAR;

    fn encode(colors: Float4) -> [Self; LANES] {
        std::array::from_fn(|lane| colors.lane(lane))
    }

    fn target(pixels: &mut [Self], size: [u32; 2]) -> Result<Target<'_>, graver_raster::Error> {
        Target::float(pixels, size[0], size[1])
    }
}
