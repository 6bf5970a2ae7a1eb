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
    gain: f32,
    tone_mapping: ToneMapping,
    pub is_for_screen: bool,
}

impl Film {
    /// For a screen, which shows nothing brighter than 1.
    pub const DISPLAY: Self = Self { white: 1.0, is_for_screen: true, ..Self::LINEAR };
    pub const LINEAR: Self =
        Self { white: f32::MAX, gain: 1.0, tone_mapping: ToneMapping::None, is_for_screen: false };

    /// Only a film for a screen maps tones.
    pub fn with_response(self, gain: f32, tone_mapping: ToneMapping) -> Self {
        let tone_mapping = if self.is_for_screen { tone_mapping } else { ToneMapping::None };
        Self { gain, tone_mapping, ..self }
    }

    /// For light that a mipmap will blur before this film records it. It has a bound, or the sun in
    /// a mirror would make a blotch.
    pub fn for_mipmap(self) -> Self {
        const MOST_TIMES_WHITE: f32 = 64.0;
        Self { white: MOST_TIMES_WHITE / self.gain, ..Self::LINEAR }
    }

    /// The light that is recorded as a premultiplied `color`, or as near as it can be without glare.
    pub fn light_for(self, [red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
        let darkest = red.min(green).min(blue) / alpha.max(1e-6);
        let lift = if self.tone_mapping == ToneMapping::Neutral {
            tone::neutral_offset(darkest) * alpha
        } else {
            0.0
        };
        let [red, green, blue] = [red, green, blue].map(|value| (value + lift) / self.gain);
        [red, green, blue, alpha]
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
