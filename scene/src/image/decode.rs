//! The one decoder of every picture that we read: textures, sprites, artwork and environments.

use std::io::Cursor;
use std::path::Path;

use graver_raster::{MAX_SIDE, Texture};
use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{jpeg, strips};
use crate::{Error, Picture, memory};

/// The byte of a TGA header whose low four bits count the bits of alpha.
const TGA_DESCRIPTOR: usize = 17;

/// The formats of environments, whose values are light and not a screen's colours.
const LINEAR_FORMATS: [ImageFormat; 2] = [ImageFormat::Hdr, ImageFormat::OpenExr];

/// A picture whose header has been read.
pub(crate) struct Decoder<'a> {
    bytes: &'a [u8],
    decoder: Box<dyn ImageDecoder + 'a>,
    format: Option<ImageFormat>,
    orientation: Orientation,
    /// Whether the file says that its fourth channel is not alpha.
    ignores_alpha: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8], name: &Path) -> Result<Self, Error> {
        let reader = reader(bytes, name)?;
        let format =
            reader.format().filter(|it| it.reading_enabled() && !LINEAR_FORMATS.contains(it));
        if format.is_none() {
            return Err(Error::malformed(
                "not a PNG, JPEG, GIF, BMP, PNM, TGA, TIFF or WebP picture; export it as PNG",
            ));
        }
        let decoder = Box::new(reader.into_decoder().map_err(undecodable)?);
        if format == Some(ImageFormat::Jpeg) && jpeg::is_cut_short(bytes) {
            return Err(Error::malformed("the picture is cut short; copy or export it again"));
        }
        let has_no_alpha_bits = bytes.get(TGA_DESCRIPTOR).is_some_and(|byte| byte & 0xF == 0);
        let ignores_alpha = format == Some(ImageFormat::Tga) && has_no_alpha_bits;
        Ok(Self { bytes, decoder, format, orientation: Orientation::NoTransforms, ignores_alpha })
    }

    /// Makes it keep a TGA's fourth channel even if the header does not declare it as alpha.
    pub fn with_undeclared_alpha(self) -> Self {
        Self { ignores_alpha: false, ..self }
    }

    /// Makes it turn the picture as its EXIF data says.
    pub fn upright(mut self) -> Self {
        self.orientation = self.decoder.orientation().unwrap_or(Orientation::NoTransforms);
        self
    }

    /// All that decides the result, besides the bytes.
    pub fn settings(&self) -> (Option<ImageFormat>, Orientation, bool) {
        (self.format, self.orientation, self.ignores_alpha)
    }

    pub fn decode(self) -> Result<Picture, Error> {
        let (ignores_alpha, image) = (self.ignores_alpha, self.into_image()?);
        let mut picture =
            Picture::new([image.width(), image.height()], image.into_rgba8().into_raw());
        if ignores_alpha {
            picture.make_opaque();
        }
        Ok(picture)
    }

    /// Returns the colours as a texture, if the picture is of a kind that can go straight into one.
    pub fn stream_opaque_colors(&self) -> Option<Texture> {
        let is_as_stored = self.orientation == Orientation::NoTransforms;
        is_as_stored.then(|| strips::opaque_png_texture(self.bytes))?
    }

    pub fn has_alpha(&self) -> bool {
        self.decoder.color_type().has_alpha()
    }

    /// Returns three bytes for each pixel, and the size.
    pub fn decode_rgb(self) -> Result<(Vec<u8>, [u32; 2]), Error> {
        let image = self.into_image()?;
        let size = [image.width(), image.height()];
        Ok((image.into_rgb8().into_raw(), size))
    }

    fn into_image(self) -> Result<DynamicImage, Error> {
        // The pixels as stored, and one copy to convert or turn them.
        let stored = usize::from(self.decoder.color_type().bytes_per_pixel());
        memory::check(self.decoder.dimensions().into(), stored + stored.max(4))?;
        let mut image = DynamicImage::from_decoder(self.decoder).map_err(undecodable)?;
        image.apply_orientation(self.orientation);
        Ok(image)
    }
}

fn reader<'a>(bytes: &'a [u8], name: &Path) -> Result<ImageReader<Cursor<&'a [u8]>>, Error> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    if let Ok(format) = ImageFormat::from_path(name) {
        reader.set_format(format);
    }
    let mut limits = Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(8 * u64::from(MAX_SIDE).pow(2));
    reader.limits(limits);
    Ok(reader.with_guessed_format()?)
}

/// Returns the pixels of an HDR or EXR file, and its size.
pub(crate) fn linear(bytes: &[u8]) -> Result<(Vec<[f32; 3]>, [u32; 2]), Error> {
    /// Those of 16,384×8,192.
    const MOST_PIXELS: u64 = (MAX_SIDE as u64).pow(2) / 2;
    let reader = reader(bytes, Path::new(""))?;
    let decoder: Box<dyn ImageDecoder> = match reader.format() {
        // The strict decoder refuses the `#?RGBE` that some programs start with.
        _ if bytes.starts_with(b"#?") => {
            Box::new(HdrDecoder::new_nonstrict(bytes).map_err(undecodable)?)
        }
        Some(ImageFormat::OpenExr) => Box::new(reader.into_decoder().map_err(undecodable)?),
        _ => {
            return Err(Error::malformed(
                "an environment must be a Radiance .hdr or an OpenEXR .exr picture",
            ));
        }
    };
    let size @ [width, height] = <[u32; 2]>::from(decoder.dimensions());
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(Error::malformed(format!(
            "an environment of {width}x{height} is over the limit of {MAX_SIDE}x{}; use a smaller copy",
            MAX_SIDE / 2
        )));
    }
    #[cfg(feature = "exr")]
    super::exr::check_headers(bytes)?;
    // The pixels as stored, the decoder's own copy, and one without alpha.
    memory::check(size, 44)?;
    let values = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgb32f().into_raw();
    let pixels = bytemuck::try_cast_vec(values).unwrap_or_else(|(_, it)| it.as_chunks().0.to_vec());
    Ok((pixels, size))
}

fn undecodable(error: ImageError) -> Error {
    let message = match error {
        ImageError::Limits(_) => {
            format!("the picture is over the limit of {MAX_SIDE} pixels a side")
        }
        _ => format!("the picture cannot be decoded: {error}"),
    };
    Error::malformed(message).caused_by(error)
}

impl Picture {
    /// Reads a PNG, JPEG, BMP, GIF, PNM, TGA, TIFF or WebP file of up to 16,384 pixels a side.
    ///
    /// The pixels are as stored, which is what texture coordinates refer to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        read(path.as_ref(), |bytes| Self::decode(bytes, &path))
    }

    /// Decodes a file's bytes, as [`open`](Self::open) does.
    ///
    /// The content tells the format; the extension of `name` counts only for TGA, which has no mark.
    pub fn decode(bytes: &[u8], name: impl AsRef<Path>) -> Result<Self, Error> {
        Decoder::new(bytes, name.as_ref())?.decode()
    }

    /// Reads a file as [`open`](Self::open) does, and turns it as its EXIF data says.
    ///
    /// That is how people see a photograph, so use it for decals and sprites.
    pub fn open_upright(path: impl AsRef<Path>) -> Result<Self, Error> {
        read(path.as_ref(), |bytes| Self::decode_upright(bytes, &path))
    }

    /// Decodes a file's bytes, as [`open_upright`](Self::open_upright) does.
    pub fn decode_upright(bytes: &[u8], name: impl AsRef<Path>) -> Result<Self, Error> {
        Decoder::new(bytes, name.as_ref())?.upright().decode()
    }
}

fn read(path: &Path, decode: impl Fn(&[u8]) -> Result<Picture, Error>) -> Result<Picture, Error> {
    let bytes = std::fs::read(path).map_err(Error::from);
    bytes.and_then(|bytes| decode(&bytes)).map_err(|error| error.at(path))
}
