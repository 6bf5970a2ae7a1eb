//! Writing a picture in each format.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Write};
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::tga::TgaEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::{ExtraSamples, Tag};

use super::npy;
use super::writer::with_own_errors;
use crate::{Animation, Error, LinearPicture, Picture, memory};

const JPEG_QUALITY: u8 = 92;

/// A kind of file that pictures and passes can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// PNG, with compression chosen for speed.
    Png,
    /// JPEG at quality 92. It has no alpha, so the picture is laid over white.
    Jpeg,
    /// Lossless WebP.
    WebP,
    /// BMP.
    Bmp,
    /// Uncompressed TGA.
    Tga,
    /// Uncompressed TIFF.
    Tiff,
    /// GIF, with 256 colours.
    Gif,
    /// A NumPy array. A picture gives `float32` sRGB from 0 to 1, over white, shaped (H, W, 3).
    Npy,
    /// OpenEXR, with linear 32-bit floats. It needs the `exr` feature. A [`LinearPicture`] keeps
    /// the light that is too bright for a [`Picture`].
    Exr,
    /// Animated PNG, as an [`Animation`] writes it. A picture is its one frame.
    Apng,
}

impl Encoding {
    /// Tells the encoding by what follows the name's last dot, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().as_os_str().to_string_lossy().to_lowercase();
        Some(match name.rsplit_once('.')?.1 {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "webp" => Self::WebP,
            "bmp" => Self::Bmp,
            "tga" => Self::Tga,
            "tif" | "tiff" => Self::Tiff,
            "gif" => Self::Gif,
            "npy" => Self::Npy,
            "exr" => Self::Exr,
            "apng" => Self::Apng,
            _ => return None,
        })
    }

    /// About how much memory the encoder takes for each pixel.
    fn scratch_bytes(self) -> usize {
        match self {
            Self::Bmp | Self::Npy => 0,
            Self::Png => 1,
            Self::Jpeg => 3,
            Self::Tga => 4,
            Self::Gif | Self::Apng => 6,
            Self::WebP | Self::Tiff => 8,
            Self::Exr => 48,
        }
    }
}

impl Picture {
    /// Writes the picture. Wrap a file in a [`BufWriter`].
    ///
    /// ```
    /// use graver_scene::{Document, Encoding, Scene, geometry::Sphere};
    ///
    /// let mut scene = Scene::default();
    /// scene.add(Sphere::new([0.0; 3], 1.0)?);
    /// let mut bytes = Vec::new();
    /// Document::from(scene).render()?.write(&mut bytes, Encoding::Jpeg)?;
    /// assert!(bytes.starts_with(b"\xff\xd8"));
    /// # Ok::<(), graver_scene::Error>(())
    /// ```
    pub fn write(&self, mut writer: impl Write, encoding: Encoding) -> io::Result<()> {
        memory::check(self.size(), encoding.scratch_bytes()).map_err(Error::into_io)?;
        with_own_errors(&mut writer, |out| self.write_to(out, encoding))
    }

    /// Writes the picture as an RGBA PNG, with compression chosen for speed.
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        self.write(writer, Encoding::Png)
    }

    /// Writes the picture as a JPEG, over white, at a quality that is kept from 1 to 100.
    pub fn write_jpeg(&self, mut writer: impl Write, quality: u8) -> io::Result<()> {
        let (size, texels) = (self.size(), self.pixels().as_chunks().0);
        let mut rgb: Vec<[u8; 3]> = memory::zeroed(size, 1).map_err(Error::into_io)?;
        rgb.iter_mut().zip(texels).for_each(|(rgb, rgba)| *rgb = over_white(rgba));
        with_own_errors(&mut writer, |out| {
            JpegEncoder::new_with_quality(out, quality.clamp(1, 100))
                .write_image(rgb.as_flattened(), size[0], size[1], ExtendedColorType::Rgb8)
                .map_err(io::Error::other)
        })
    }

    /// Writes the picture to a file, in the [`Encoding`] that its extension tells.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let cause =
            "the name must end in .png, .jpg, .webp, .bmp, .tga, .tiff, .gif, .apng, .exr or .npy";
        let path = path.as_ref();
        self.save_as(path, Encoding::of(path).ok_or_else(|| Error::invalid(cause).at(path))?)
    }

    /// Writes the picture to a PNG file.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save_as(path.as_ref(), Encoding::Png)
    }

    fn save_as(&self, path: &Path, encoding: Encoding) -> Result<(), Error> {
        // Before the file is emptied.
        memory::check(self.size(), encoding.scratch_bytes()).map_err(|error| error.at(path))?;
        let written = File::create(path).map(BufWriter::new).and_then(|mut file| {
            self.write(&mut file, encoding)?;
            file.flush()
        });
        written.map_err(|error| Error::from(error).at(path))
    }

    fn write_to(&self, mut out: &mut dyn Write, encoding: Encoding) -> io::Result<()> {
        let (size, texels) = (self.size(), self.pixels().as_chunks().0);
        match encoding {
            Encoding::Png => self.encode(PngEncoder::new_with_quality(
                out,
                CompressionType::Fast,
                FilterType::Up,
            )),
            Encoding::Jpeg => self.write_jpeg(out, JPEG_QUALITY),
            Encoding::WebP => self.encode(WebPEncoder::new_lossless(out)),
            Encoding::Bmp => self.encode(BmpEncoder::new(&mut out)),
            // The encoder's runs cross rows, which the format forbids and Pillow refuses.
            Encoding::Tga => self.encode(TgaEncoder::new(out).disable_rle()),
            Encoding::Tiff => out.write_all(&self.to_tiff().map_err(io::Error::other)?),
            Encoding::Gif => Animation::new(1).write_gif(out, |_| Ok(self.clone())),
            Encoding::Apng => Animation::new(1).write_apng(out, |_| Ok(self.clone())),
            Encoding::Exr => LinearPicture::decoded(self).map_err(Error::into_io)?.write_exr(out),
            Encoding::Npy => {
                let values = texels.iter().flat_map(over_white).map(|it| f32::from(it) / 255.0);
                npy::write(out, size, 3, values)
            }
        }
    }

    /// `image`'s encoder does not say that the fourth sample is alpha. This one seeks, so it needs
    /// the file in memory.
    fn to_tiff(&self) -> tiff::TiffResult<Vec<u8>> {
        let ([width, height], mut bytes) = (self.size(), Cursor::new(Vec::new()));
        let mut file = TiffEncoder::new(&mut bytes)?;
        let mut image = file.new_image::<colortype::RGBA8>(width, height)?;
        image.encoder().write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())?;
        image.write_data(self.pixels())?;
        Ok(bytes.into_inner())
    }

    fn encode(&self, encoder: impl ImageEncoder) -> io::Result<()> {
        let [width, height] = self.size();
        encoder
            .write_image(self.pixels(), width, height, ExtendedColorType::Rgba8)
            .map_err(io::Error::other)
    }
}

fn over_white(&[red, green, blue, alpha]: &[u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8)
}
