//! Decoding an opaque PNG into a texture, a strip at a time.
//!
//! The whole picture is never held beside its texture, and one thread decodes a strip while another
//! converts the one before.

use std::io::Cursor;

use graver_raster::{Mipmaps, Texture, TextureFormat};
use png::{BitDepth, ColorType, Reader, Transformations};

use crate::threads;

/// A strip stays in cache, yet is worth handing to another thread.
const STRIP_PIXELS: u32 = 1 << 18;

/// Returns nothing for any other picture, or a broken one. Those are for the general decoder.
pub(super) fn opaque_png_texture(bytes: &[u8]) -> Option<Texture> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().ok().filter(|it| !it.info().interlaced)?;
    let has_alpha = match reader.output_color_type() {
        (ColorType::Rgb, BitDepth::Eight) => false,
        (ColorType::Rgba, BitDepth::Eight) => true,
        _ => return None,
    };
    let (width, height) = reader.info().size();
    let step = STRIP_PIXELS.div_ceil(width).next_power_of_two();
    let rows_from = |top: u32| step.min(height.saturating_sub(top));

    let mut texture = Texture::new(TextureFormat::Rgb8Srgb, width, height, Mipmaps::All).ok()?;
    let (mut strip, mut next) = (Vec::new(), Vec::new());
    read_rows(&mut reader, rows_from(0), &mut strip)?;
    for top in (0..height).step_by(step as usize) {
        let decode = || read_rows(&mut reader, rows_from(top + step), &mut next);
        let convert = || {
            let pixels = if has_alpha { without_alpha(&mut strip)? } else { &strip };
            texture.update_region(0, top, width, rows_from(top), pixels).ok()
        };
        let (decoded, converted) = threads::join(decode, convert);
        decoded.and(converted)?;
        std::mem::swap(&mut strip, &mut next);
    }
    // Asking for one more row checks the end of the data.
    reader.next_row().is_ok().then_some(texture)
}

fn read_rows(reader: &mut Reader<Cursor<&[u8]>>, count: u32, strip: &mut Vec<u8>) -> Option<()> {
    let length = reader.output_line_size(reader.info().width)?;
    strip.resize(count as usize * length, 0);
    strip.chunks_exact_mut(length).try_for_each(|row| reader.read_row(row).ok()?.map(drop))
}

/// Packs RGBA pixels as RGB in place, if they are all opaque.
fn without_alpha(bytes: &mut [u8]) -> Option<&[u8]> {
    let count = bytes.len() / 4;
    let least = bytes.as_chunks::<4>().0.iter().fold(u8::MAX, |least, pixel| least & pixel[3]);
    (least == u8::MAX).then(|| {
        (0..count).for_each(|pixel| bytes.copy_within(4 * pixel..4 * pixel + 4, 3 * pixel));
        &bytes[..3 * count]
    })
}

#[cfg(test)]
mod tests {
    use graver_raster::{Float, Float2};
    use image::{DynamicImage, ImageFormat, RgbaImage};

    use super::*;

    fn noise(width: u32, height: u32) -> RgbaImage {
        let mut random = fastrand::Rng::with_seed(1);
        RgbaImage::from_fn(width, height, |_, _| {
            [random.u8(..), random.u8(..), random.u8(..), 255].into()
        })
    }

    fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    }

    /// Sixteen columns of every row of every level.
    fn texels(texture: &Texture) -> Vec<[f32; 4]> {
        let mut texels = Vec::new();
        for level in 0..texture.levels() {
            let [width, height] =
                [texture.width(), texture.height()].map(|it| (it >> level).max(1));
            let columns = Float::from_fn(|lane| (lane as u32 * (width - 1) / 15) as f32);
            for row in 0..height {
                let found = texture.fetch(Float2::new(columns, row as f32), level);
                texels.extend((0..16).map(|lane| found.lane(lane)));
            }
        }
        texels
    }

    #[test]
    fn strips_give_the_texture_of_the_whole_picture() {
        for (width, height) in [(1, 1), (1024, 512), (1025, 515)] {
            let image = noise(width, height);
            let whole = texels(&Texture::color(&image, width, height).unwrap());
            for file in [png(image.clone()), png(DynamicImage::from(image).into_rgb8())] {
                assert!(texels(&opaque_png_texture(&file).unwrap()) == whole, "{width}×{height}");
            }
        }
    }

    #[test]
    fn one_translucent_pixel_or_a_cut_is_left_to_the_general_decoder() {
        let mut image = noise(1024, 300);
        let file = png(image.clone());
        assert!(opaque_png_texture(&file[..file.len() - 100]).is_none());
        image[(1023, 299)][3] = 254;
        assert!(opaque_png_texture(&png(image)).is_none());
    }
}
