//! Artwork: text or a picture, as both pixels and outlines.

use std::fmt;
use std::path::Path;
use std::sync::OnceLock;

use image::RgbaImage;

use crate::error::check_dimensions;
use crate::outline::{self, Outline};
use crate::picture::{self, Coverage};
#[cfg(feature = "svg")]
use crate::svg;
use crate::text::{self, Typeset};
use crate::{Error, Ink, TextStyle};

/// Text or a picture, as both pixels and outlines.
///
/// Artwork coordinates run from (0, 0) at the top left corner to (1, 1) at the bottom right.
/// Text's pixels and a picture's outlines are worked out when they are first asked for.
///
/// ```
/// use graver_engrave::{Artwork, TextStyle};
///
/// let letter = Artwork::from_text("O", &TextStyle::default().with_size(64.0))?;
/// assert_eq!(letter.pixels().len() as u32, letter.width() * letter.height() * 4);
/// assert_eq!(letter.outlines().len(), 2);
/// assert!(letter.is_ink([0.2, 0.5]) && !letter.is_ink([0.5, 0.5]));
/// # Ok::<(), graver_engrave::Error>(())
/// ```
#[derive(Clone)]
pub struct Artwork {
    width: u32,
    height: u32,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Text {
        outlines: Vec<Outline>,
        letter_height: f32,
        ink: Ink,
        pixels: OnceLock<Vec<u8>>,
    },
    #[cfg(feature = "svg")]
    Svg {
        drawing: std::sync::Arc<svg::Drawing>,
        outlines: OnceLock<Vec<Outline>>,
        pixels: OnceLock<Vec<u8>>,
    },
    Picture {
        pixels: Vec<u8>,
        is_opaque: bool,
        outlines: OnceLock<Vec<Outline>>,
    },
}

impl Artwork {
    /// Sets text in any script, with kerning, ligatures, right-to-left runs and font fallback.
    ///
    /// A line break starts a new line; those at the very start and end are dropped. Each line is
    /// 1.2 em high, so texts of the same height have letters of the same size unless a glyph
    /// reaches outside its line. There is a margin of 0.05 em at each side.
    ///
    /// # Errors
    /// If the text is blank or has over 10,000 characters, the font is unknown, no font has one
    /// of the characters, or the size is invalid or makes a side of over 16,384 pixels.
    pub fn from_text(text: &str, style: &TextStyle) -> Result<Self, Error> {
        let Typeset { outlines, pixels: [width, height], letter_height } =
            text::typeset(text, style)?;
        let (ink, pixels) = (style.ink.clone(), OnceLock::new());
        let content = Content::Text { outlines, letter_height, ink, pixels };
        Ok(Self { width, height, content })
    }

    /// Reads a PNG, JPEG, GIF, BMP, PNM, TGA, TIFF or WebP file, and turns it upright if its EXIF
    /// data says how. With the `svg` feature it reads SVG too, but no file that one links to.
    ///
    /// # Errors
    /// If the file cannot be read or decoded, or has a side of over 16,384 pixels.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        #[cfg(feature = "svg")]
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) {
            let artwork = std::fs::read(path).map_err(Error::Io).and_then(Self::from_bytes);
            return artwork.map_err(|error| error.in_file(path));
        }
        picture::open(path).and_then(Self::from_image).map_err(|error| error.in_file(path))
    }

    /// Decodes the contents of a picture file; see [`open`](Self::open). TGA has no signature, so
    /// only `open` can tell it, by its extension.
    ///
    /// # Errors
    /// If the bytes cannot be decoded, or a side is over 16,384 pixels.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        #[cfg(feature = "svg")]
        if svg::is_svg(bytes.as_ref()) {
            return Self::from_svg(bytes, |_| Err(std::io::Error::other("links are not followed")));
        }
        Self::from_image(picture::from_bytes(bytes.as_ref())?)
    }

    /// Reads an SVG drawing, with its strokes and its text. The artwork is its view box, and has
    /// about 2,048 pixels on its longer side.
    ///
    /// `read_link` is given the path of each picture that the drawing links to, and never a URL.
    /// Nothing else is read, but for installed fonts. Filters are not drawn.
    ///
    /// ```
    /// let ring = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10">
    ///     <circle cx="5" cy="5" r="4" fill="none" stroke="teal"/>
    /// </svg>"#;
    /// let artwork = graver_engrave::Artwork::from_svg(ring, |link| std::fs::read(link))?;
    /// assert_eq!((artwork.aspect(), artwork.outlines().len()), (2.0, 2));
    /// # Ok::<(), graver_engrave::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is malformed or empty, has over 500,000 corners or 256 layers of paint, has a character that no font has, or
    /// links to a URL or to a picture that cannot be read.
    #[cfg(feature = "svg")]
    pub fn from_svg(
        bytes: impl AsRef<[u8]>,
        read_link: impl Fn(&str) -> std::io::Result<Vec<u8>> + Sync,
    ) -> Result<Self, Error> {
        let drawing = svg::Drawing::new(bytes.as_ref(), &read_link)?;
        let ([width, height], (outlines, pixels)) = (drawing.size, Default::default());
        Ok(Self {
            width,
            height,
            content: Content::Svg { drawing: drawing.into(), outlines, pixels },
        })
    }

    /// Decodes a picture from a URI such as `data:image/png;base64,iVBOR…`, as a browser does.
    ///
    /// # Errors
    /// If the URI or its base64 is malformed, or as for [`from_bytes`](Self::from_bytes).
    pub fn from_data_uri(uri: &str) -> Result<Self, Error> {
        Self::from_bytes(picture::decode_data_uri(uri)?)
    }

    fn from_image(image: RgbaImage) -> Result<Self, Error> {
        let (width, height) = image.dimensions();
        Self::from_rgba(image.into_raw(), width, height)
    }

    /// Takes pixels in the form that [`pixels`](Self::pixels) gives.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384, or there are not four bytes for each pixel.
    pub fn from_rgba(pixels: impl Into<Vec<u8>>, width: u32, height: u32) -> Result<Self, Error> {
        check_dimensions(width, height)?;
        let pixels = pixels.into();
        let expected = width as usize * height as usize * 4;
        if pixels.len() != expected {
            return Err(Error::PixelCount { expected, found: pixels.len() });
        }
        let is_opaque = pixels.chunks_exact(4).all(|pixel| pixel[3] >= 128);
        let content = Content::Picture { pixels, is_opaque, outlines: OnceLock::new() };
        Ok(Self { width, height, content })
    }

    /// Returns the width in pixels.
    #[must_use]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the height in pixels.
    #[must_use]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns width ÷ height.
    #[must_use]
    pub fn aspect(&self) -> f32 {
        self.width as f32 / self.height as f32
    }

    /// Returns the height of text's capital letters as a share of the artwork's, or `None` for a
    /// picture. To give any text letters that are 5 high, make it 5 ÷ this high.
    #[must_use]
    pub fn letter_height(&self) -> Option<f32> {
        if let Content::Text { letter_height, .. } = self.content {
            Some(letter_height)
        } else {
            None
        }
    }

    /// Returns the pixels as sRGB red, green and blue and straight alpha, a byte each, with the
    /// top row first.
    #[must_use]
    pub fn pixels(&self) -> &[u8] {
        match &self.content {
            Content::Text { outlines, ink, pixels, .. } => {
                pixels.get_or_init(|| ink.paint(outlines, self.width, self.height))
            }
            #[cfg(feature = "svg")]
            Content::Svg { drawing, pixels, .. } => pixels.get_or_init(|| drawing.paint()),
            Content::Picture { pixels, .. } => pixels,
        }
    }

    /// Returns [`pixels`](Self::pixels) without copying them.
    #[must_use]
    pub fn into_pixels(self) -> Vec<u8> {
        match self.content {
            Content::Text { outlines, ink, pixels, .. } => {
                pixels.into_inner().unwrap_or_else(|| ink.paint(&outlines, self.width, self.height))
            }
            #[cfg(feature = "svg")]
            Content::Svg { drawing, pixels, .. } => {
                pixels.into_inner().unwrap_or_else(|| drawing.paint())
            }
            Content::Picture { pixels, .. } => pixels,
        }
    }

    /// Returns the edges of the ink as closed polygons in artwork coordinates.
    ///
    /// Outer edges run clockwise as the reader sees them, and holes anticlockwise. Glyphs may
    /// overlap, so fill by the non-zero rule. See [`is_ink`](Self::is_ink) for what counts as ink.
    #[must_use]
    pub fn outlines(&self) -> &[Vec<[f32; 2]>] {
        match &self.content {
            Content::Text { outlines, .. } => outlines,
            #[cfg(feature = "svg")]
            Content::Svg { drawing, outlines, .. } => outlines.get_or_init(|| drawing.outlines()),
            Content::Picture { pixels, is_opaque, outlines } => {
                outlines.get_or_init(|| self.coverage(pixels, *is_opaque).trace())
            }
        }
    }

    /// Tells whether a point, in artwork coordinates, lies on ink.
    ///
    /// Text's ink is its glyphs, whatever their colour. A picture's ink is where its alpha is at
    /// least ½ or, if that is everywhere, where it is darker than middle grey. Pixels are
    /// interpolated between their centres.
    ///
    /// An SVG's ink is its paint that is at least half opaque, except where that is white. On a
    /// background that fills the view box, it is the dark paint. A logo that is all white is ink.
    #[must_use]
    pub fn is_ink(&self, point: [f32; 2]) -> bool {
        match &self.content {
            _ if !point.iter().all(|coordinate| (0.0..=1.0).contains(coordinate)) => false,
            Content::Picture { pixels, is_opaque, .. } => {
                self.coverage(pixels, *is_opaque).is_ink(point)
            }
            _ => {
                let edges = self.outlines().iter().flat_map(|outline| outline::edges(outline));
                let widened = edges.map(|ends| ends.map(|end| end.map(f64::from)));
                outline::encloses(widened, point.map(f64::from))
            }
        }
    }

    fn coverage<'a>(&self, pixels: &'a [u8], is_opaque: bool) -> Coverage<'a> {
        Coverage {
            pixels: pixels.as_chunks().0,
            size: [self.width as i32, self.height as i32],
            is_opaque,
        }
    }
}

impl fmt::Debug for Artwork {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Artwork");
        fields.field("width", &self.width).field("height", &self.height).finish_non_exhaustive()
    }
}
