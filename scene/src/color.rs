//! Colours, held in linear light.

use std::str::FromStr;

use graver_raster::Float;

use crate::Error;

/// A colour in linear light, with straight alpha.
///
/// ```
/// use graver_scene::Color;
///
/// let grey: Color = "#bcbcbc".parse()?; // CSS colours are sRGB.
/// assert_eq!(grey.to_srgb8(), Color::linear([0.5; 3]).to_srgb8());
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    pub(crate) rgb: [f32; 3],
    pub(crate) alpha: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self { rgb: [0.0; 3], alpha: 1.0 };
    /// Opaque white.
    pub const WHITE: Self = Self { rgb: [1.0; 3], alpha: 1.0 };
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self { rgb: [0.0; 3], alpha: 0.0 };

    /// Returns an opaque colour from linear values, as MTL files give them.
    ///
    /// Values over 1 make bright lights. Negative ones and NaN count as 0.
    pub fn linear(rgb: [f32; 3]) -> Self {
        Self { rgb: rgb.map(|value| bounded(value, 1e6)), alpha: 1.0 }
    }

    /// Returns the colour of an sRGB pixel with straight alpha.
    pub fn from_srgb8(rgba: [u8; 4]) -> Self {
        Self::from_srgb(rgba.map(|byte| f32::from(byte) / 255.0))
    }

    fn from_srgb([red, green, blue, alpha]: [f32; 4]) -> Self {
        let decode = |value: f32| Float::splat(bounded(value, 1.0)).from_srgb().lane(0);
        Self::linear([red, green, blue].map(decode)).with_alpha(alpha)
    }

    /// Sets the opacity, which is kept between 0 and 1.
    #[must_use]
    pub fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha: bounded(alpha, 1.0), ..self }
    }

    /// Multiplies the light by `factor`, and leaves alpha alone.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self::linear(self.rgb.map(|value| value * factor)).with_alpha(self.alpha)
    }

    /// Returns linear red, green and blue, and straight alpha.
    pub fn to_linear(self) -> [f32; 4] {
        let [red, green, blue] = self.rgb;
        [red, green, blue, self.alpha]
    }

    /// Returns the nearest sRGB pixel, with straight alpha.
    pub fn to_srgb8(self) -> [u8; 4] {
        let encode = |value: f32| Float::splat(value.min(1.0)).to_srgb().lane(0);
        let [red, green, blue] = self.rgb.map(encode);
        [red, green, blue, self.alpha].map(|value| (value * 255.0).round() as u8)
    }

    pub(crate) fn premultiplied(self) -> [f32; 4] {
        self.scaled(self.alpha).to_linear()
    }
}

/// Keeps `value` between 0 and `most`, and makes NaN 0.
pub(crate) fn bounded(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

/// Reads any CSS colour.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = |_| {
            Error::invalid(format!(
                "`{text}` is not a colour; use a CSS one, such as teal, #3a7bd5 or rgb(58 123 213)"
            ))
        };
        Ok(Self::from_srgb(csscolorparser::parse(text).map_err(unknown)?.to_array()))
    }
}
