//! Decoding pictures.

mod trace;

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use data_url::DataUrl;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

pub(crate) use self::trace::Coverage;
use crate::Error;
use crate::error::check_dimensions;
use crate::limits::MAX_SIDE;

/// Every decoder is compiled again for each type of reader, so files and bytes share one.
trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub(crate) fn open(path: &Path) -> Result<RgbaImage, Error> {
    decode(&mut File::open(path).map_err(Error::Io)?, ImageFormat::from_path(path).ok())
}

pub(crate) fn from_bytes(bytes: &[u8]) -> Result<RgbaImage, Error> {
    decode(&mut Cursor::new(bytes), None)
}

fn decode(source: &mut dyn Source, named: Option<ImageFormat>) -> Result<RgbaImage, Error> {
    let mut reader = ImageReader::new(BufReader::new(source));
    if let Some(format) = named {
        reader.set_format(format);
    }
    let mut reader = reader.with_guessed_format().map_err(Error::Io)?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err(Error::UnknownFormat);
    }
    // Room for the largest picture that is allowed, at 16 bits a channel.
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(u64::from(MAX_SIDE).pow(2) * 8);
    reader.limits(limits);

    let invalid = |error: ImageError| Error::InvalidPicture { reason: error.to_string() };
    let mut decoder = reader.into_decoder().map_err(invalid)?;
    let (width, height) = decoder.dimensions();
    check_dimensions(width, height)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(invalid)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Returns the bytes that a URI such as `data:image/png;base64,iVBOR…` holds, as a browser does.
///
/// ```
/// assert_eq!(graver_engrave::decode_data_uri("data:;base64,SGk=")?, b"Hi");
/// # Ok::<(), graver_engrave::Error>(())
/// ```
///
/// # Errors
/// If the URI or its base64 is malformed.
pub fn decode_data_uri(uri: &str) -> Result<Vec<u8>, Error> {
    let parsed = DataUrl::process(uri).map_err(|_| Error::InvalidDataUri)?;
    let (body, _fragment) = parsed.decode_to_vec().map_err(|_| {
        // The decoder does not say where. With no stray character, the fault is at the end.
        let is_stray =
            |c: char| !(c.is_ascii_alphanumeric() || c.is_ascii_whitespace() || "+/=%".contains(c));
        let mut body = uri.chars().zip(1..).skip_while(|&(c, _)| c != ',').skip(1);
        let stray = body.find(|&(c, _)| is_stray(c));
        Error::InvalidBase64 { position: stray.map_or_else(|| uri.chars().count(), |(_, at)| at) }
    })?;
    Ok(body)
}
