//! Setting text. Lengths are in ems, with y down, until the last step.

mod face;
mod font;
mod glyph;
mod ink;
pub(crate) mod installed;
mod layout;

pub use self::font::Font;
pub use self::ink::Ink;
use self::layout::{Layout, Typesetter};
use crate::Error;
use crate::error::check_dimensions;
use crate::limits::{MAX_CHARACTERS, MAX_SIDE};
use crate::outline::Outline;

/// The clear space at the left and right, and half as much round glyphs that leave their line.
const MARGIN: f32 = 0.05;
const DEFAULT_SIZE: f32 = 256.0;
/// The most pixels that text takes when no size is given.
const DEFAULT_AREA: f32 = 4096.0 * 4096.0;
/// How far, in pixels at the default size or more, chords may stray from a glyph's curves.
const FLATNESS: f32 = 0.1;

/// A side that is at most this many pixels over a whole number is not rounded up.
const ROUNDING_SLACK: f32 = 0.01;

/// How lines of different lengths line up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// At their left ends.
    Left,
    /// At their middles.
    #[default]
    Center,
    /// At their right ends.
    Right,
}

/// How [`Artwork::from_text`](crate::Artwork::from_text) sets text. The default is black, centred,
/// in the embedded bold sans.
///
/// ```
/// use graver_engrave::{Align, Artwork, Ink, TextStyle};
///
/// let ink = Ink::gradient(&[[0, 0, 255, 255], [255, 255, 0, 255], [255, 0, 0, 255]])?;
/// let style = TextStyle::default().with_size(50.0).with_ink(ink).with_align(Align::Left);
/// assert_eq!(Artwork::from_text("Ada\nLovelace", &style)?.height(), 120);
/// # Ok::<(), graver_engrave::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TextStyle {
    font: Font,
    weight: Option<u16>,
    size: Option<f32>,
    align: Align,
    pub(crate) ink: Ink,
}

impl TextStyle {
    /// Sets the font.
    #[must_use]
    pub fn with_font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// Sets the weight as CSS does, from 100 (thin) through 400 (regular) and 700 (bold) to 900.
    ///
    /// A variable font takes any weight in its range, and a family gives its nearest face. The
    /// embedded font has 400 and 700. With nothing within 150 of the weight, setting text fails.
    #[must_use]
    pub fn with_weight(self, weight: u16) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// Sets the font size in pixels, as CSS does. This decides how sharp the pixels are, and not
    /// how large the artwork is on a model. The default is 256, or less for long text.
    #[must_use]
    pub fn with_size(self, pixels_per_em: f32) -> Self {
        Self { size: Some(pixels_per_em), ..self }
    }

    /// Sets the colour or gradient.
    #[must_use]
    pub fn with_ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    /// Sets how lines line up.
    #[must_use]
    pub fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

/// Text as artwork.
pub(crate) struct Typeset {
    /// In artwork coordinates.
    pub outlines: Vec<Outline>,
    pub pixels: [u32; 2],
    /// The height of a capital, as a share of the whole height.
    pub letter_height: f32,
}

pub(crate) fn typeset(text: &str, style: &TextStyle) -> Result<Typeset, Error> {
    let count = text.chars().count();
    if count > MAX_CHARACTERS {
        return Err(Error::TextTooLong { count });
    }
    if style.size.is_some_and(|size| !size.is_finite() || size < 1.0) {
        return Err(Error::FontSize);
    }
    // The shaper expects one paragraph in each line, so every kind of break becomes the usual one.
    let breaks =
        ['\r', '\u{B}', '\u{C}', '\u{1C}', '\u{1D}', '\u{1E}', '\u{85}', '\u{2028}', '\u{2029}'];
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace(breaks, "\n");
    let text = text.trim_matches('\n');

    let face = &style.font.face(style.weight)?;
    let tolerance = FLATNESS / style.size.unwrap_or(DEFAULT_SIZE).max(DEFAULT_SIZE);
    let lead = match style.align {
        Align::Left => 0.0,
        Align::Center => 0.5,
        Align::Right => 1.0,
    };
    let typesetter = Typesetter { face, lead, tolerance };
    let Layout { mut outlines, mut low, mut high } = match typesetter.lay_out(text, &[]) {
        Err(Error::MissingGlyph { .. }) => typesetter.lay_out(text, &installed::fallbacks(text)),
        layout => layout,
    }?;
    (low[0], high[0]) = (low[0] - MARGIN, high[0] + MARGIN);
    if outlines.is_empty() {
        return Err(Error::BlankText);
    }
    for corner in outlines.iter().flatten() {
        for axis in 0..2 {
            low[axis] = low[axis].min(corner[axis] - MARGIN / 2.0);
            high[axis] = high[axis].max(corner[axis] + MARGIN / 2.0);
        }
    }

    let extent = [high[0] - low[0], high[1] - low[1]];
    let size = style.size.unwrap_or_else(|| {
        let by_side = MAX_SIDE as f32 / extent[0].max(extent[1]);
        DEFAULT_SIZE.min(by_side).min((DEFAULT_AREA / (extent[0] * extent[1])).sqrt())
    });
    let pixels = extent.map(|ems| ((ems * size - ROUNDING_SLACK).ceil() as u32).max(1));
    check_dimensions(pixels[0], pixels[1])?;
    for corner in outlines.iter_mut().flatten() {
        *corner = [0, 1].map(|axis| {
            0.5 + (corner[axis] - (low[axis] + high[axis]) / 2.0) * size / pixels[axis] as f32
        });
    }
    Ok(Typeset { outlines, pixels, letter_height: face.capital_height() * size / pixels[1] as f32 })
}
