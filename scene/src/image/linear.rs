//! Pictures of linear light, and the files that hold them.

use std::fmt;
use std::io::{self, Cursor, Write};

use image::{ExtendedColorType, ImageFormat};

use crate::{Color, Error, Picture, memory};

/// Linear red, green, blue and alpha, premultiplied, row by row from the top. Light may be over 1.
///
/// ```no_run
/// let mut document = graver_scene::Document::open("lamp.glb")?;
/// let view = document.view()?;
/// let picture = document.renderer.linear_picture(&document.scene, &view)?;
/// picture.write_exr(std::fs::File::create("lamp.exr")?)?;
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct LinearPicture {
    size: [u32; 2],
    pub(crate) pixels: Vec<[f32; 4]>,
}

impl LinearPicture {
    pub(crate) fn blank(size: [u32; 2]) -> Result<Self, Error> {
        Ok(Self { size, pixels: memory::zeroed(size, 1)? })
    }

    pub(crate) fn decoded(picture: &Picture) -> Result<Self, Error> {
        let table: [f32; 256] =
            std::array::from_fn(|byte| Color::from_srgb8([byte as u8; 4]).rgb[0]);
        let mut linear = Self::blank(picture.size())?;
        for (pixel, &[red, green, blue, alpha]) in
            linear.pixels.iter_mut().zip(picture.pixels().as_chunks().0)
        {
            let alpha = f32::from(alpha) / 255.0;
            let [red, green, blue] =
                [red, green, blue].map(|byte| table[usize::from(byte)] * alpha);
            *pixel = [red, green, blue, alpha];
        }
        Ok(linear)
    }

    /// Returns the width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Returns the pixels.
    pub fn pixels(&self) -> &[[f32; 4]] {
        &self.pixels
    }

    /// Writes the picture as an OpenEXR file of 32-bit floats. That needs the `exr` feature.
    pub fn write_exr(&self, mut writer: impl Write) -> io::Result<()> {
        write_exr(&mut writer, self.size, self.pixels.as_flattened())
    }
}

/// `values` has three or four channels. The encoder seeks, so it needs the file in memory.
pub(crate) fn write_exr(out: &mut dyn Write, size: [u32; 2], values: &[f32]) -> io::Result<()> {
    const SCRATCH_BYTES_PER_PIXEL: usize = 32;
    memory::check(size, SCRATCH_BYTES_PER_PIXEL).map_err(Error::into_io)?;
    let has_alpha = values.len() == 4 * size[0] as usize * size[1] as usize;
    let color = if has_alpha { ExtendedColorType::Rgba32F } else { ExtendedColorType::Rgb32F };
    let (mut file, bytes) = (Cursor::new(Vec::new()), bytemuck::cast_slice(values));
    image::write_buffer_with_format(
        &mut file,
        bytes,
        size[0],
        size[1],
        color,
        ImageFormat::OpenExr,
    )
    .map_err(io::Error::other)?;
    out.write_all(file.get_ref())
}

impl fmt::Debug for LinearPicture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LinearPicture").field("size", &self.size).finish_non_exhaustive()
    }
}
