//! The PNGs that `image` does not write for us: animated ones, and grey ones without a copy.

use std::io::{self, Write};

use png::{BitDepth, ColorType, Compression, Encoder, Filter};

use super::writer::with_own_errors;
use crate::{Error, Picture, memory};

/// Compression is chosen for speed, as for any other PNG.
fn encoder(
    out: &mut dyn Write,
    size: [u32; 2],
    color: ColorType,
    depth: BitDepth,
) -> io::Result<Encoder<'static, &mut dyn Write>> {
    memory::check(size, 2).map_err(Error::into_io)?;
    let mut encoder = Encoder::new(out, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    Ok(encoder)
}

/// `samples` are big-endian.
pub(crate) fn write_grey16(
    out: &mut dyn Write,
    size: [u32; 2],
    samples: &[[u8; 2]],
) -> io::Result<()> {
    with_own_errors(out, |out| {
        let mut file =
            encoder(out, size, ColorType::Grayscale, BitDepth::Sixteen)?.write_header()?;
        file.write_image_data(samples.as_flattened())?;
        Ok(file.finish()?)
    })
}

/// Writes an endless loop, in which each frame replaces the last and shows for `seconds`.
pub(super) fn write_animation(
    out: &mut dyn Write,
    count: u32,
    seconds: f64,
    draw: &mut dyn FnMut(u32) -> io::Result<Picture>,
) -> io::Result<()> {
    let mut picture = draw(0)?;
    let mut encoder = encoder(out, picture.size(), ColorType::Rgba, BitDepth::Eight)?;
    let [numerator, denominator] = fraction(seconds);
    encoder.set_animated(count, 0)?;
    encoder.set_frame_delay(numerator, denominator)?;
    let mut file = encoder.write_header()?;
    for next in 1..=count {
        file.write_image_data(picture.pixels())?;
        if next < count {
            picture = draw(next)?;
        }
    }
    Ok(file.finish()?)
}

/// The nearest fraction of 16-bit numbers, so that 1/30 and 100/2997 of a second are exact.
fn fraction(value: f64) -> [u16; 2] {
    let over = |denominator: u16| [(value * f64::from(denominator)).round() as u16, denominator];
    let error = |&[above, below]: &[u16; 2]| (f64::from(above) / f64::from(below) - value).abs();
    (1..=u16::MAX).map(over).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or([0, 1])
}
