//! The caller's memory that a pass draws into.

use std::fmt;

use crate::attachment::{ATTACHMENTS, Attachment, DEPTH, Formats, MAX_COLORS, STENCIL};
use crate::error::{check_image, check_region, require};
use crate::pixel::Format;
use crate::{CubeFace, CubeMap, Error, SampleBuffer, Texture};

/// Borrowed images to draw into: up to four of colours or ids, one of depths and one of stencil
/// values. A buffer holds rows from the top; for rows with padding, see
/// [`with_region`](Self::with_region).
///
/// Depth tests, stencil tests and multisampling need no buffers: they happen tile by tile, in
/// cache. Attach one only to read it afterwards, or to carry it to another pass.
///
/// Each constructor fails if a side is 0 or above [`MAX_SIDE`](crate::MAX_SIDE), or if the
/// buffer's length is not exactly that of the image.
///
/// ```
/// use graver_raster::Target;
///
/// let (mut bytes, mut depths) = (vec![0; 640 * 480 * 4], vec![0.0; 640 * 480]);
/// let target = Target::srgb8(&mut bytes, 640, 480)?.with_depth(&mut depths)?;
/// assert_eq!(target.width(), 640);
/// # Ok::<(), graver_raster::Error>(())
/// ```
pub struct Target<'a> {
    width: u32,
    height: u32,
    pub(crate) attachments: [Option<Attachment<'a>>; ATTACHMENTS],
    pub(crate) samples: Option<&'a mut SampleBuffer>,
}

impl<'a> Target<'a> {
    /// Draws into sRGB bytes R, G, B and A with straight alpha, as a PNG file holds them.
    ///
    /// Shaders give linear, premultiplied colours, which are blended and averaged as such.
    pub fn srgb8(bytes: &'a mut [u8], width: u32, height: u32) -> Result<Self, Error> {
        check_image(width, height, 4, bytes.len())?;
        Ok(Self::new(Attachment::buffer(Format::Srgb8, bytes, width), width, height))
    }

    /// Draws into bytes R, G, B and A that are the shader's values times 255, with no conversion.
    pub fn unorm8(bytes: &'a mut [u8], width: u32, height: u32) -> Result<Self, Error> {
        check_image(width, height, 4, bytes.len())?;
        Ok(Self::new(
            Attachment::buffer(Format::Unorm8 { channels: 4 }, bytes, width),
            width,
            height,
        ))
    }

    /// Draws into sRGB words `0x00RRGGBB`, as the windows of softbuffer and minifb take them.
    ///
    /// Shaders give linear, premultiplied colours. What stays transparent is shown over black.
    pub fn xrgb(words: &'a mut [u32], width: u32, height: u32) -> Result<Self, Error> {
        check_image(width, height, 1, words.len())?;
        Ok(Self::new(Attachment::buffer(Format::Xrgb, words, width), width, height))
    }

    /// Draws into floats that are the shader's values, neither clamped nor converted.
    pub fn float(pixels: &'a mut [[f32; 4]], width: u32, height: u32) -> Result<Self, Error> {
        check_image(width, height, 1, pixels.len())?;
        Ok(Self::new(Attachment::buffer(Format::Float, pixels, width), width, height))
    }

    /// Draws into whole numbers, from shaders that return a [`Uint`](crate::Uint).
    pub fn ids(ids: &'a mut [u32], width: u32, height: u32) -> Result<Self, Error> {
        check_image(width, height, 1, ids.len())?;
        Ok(Self::new(Attachment::buffer(Format::Id, ids, width), width, height))
    }

    /// Draws depth alone, as for a shadow map. Only fragment shaders that may discard or that write
    /// depth are run.
    pub fn depth(depths: &'a mut [f32], width: u32, height: u32) -> Result<Self, Error> {
        check_image(width, height, 1, depths.len())?;
        Ok(Self::new(Attachment::buffer(Format::Depth, depths, width), width, height))
    }

    /// Draws straight into a texture's own memory, and then remakes its mipmaps if it has any.
    ///
    /// Samples give back what the shaders returned, whatever its alpha, to the format's precision.
    /// A format of bytes clamps it to [0, 1]. A depth texture takes the depths, and no colour.
    ///
    /// ```
    /// use graver_raster::{Float2, Mipmaps, Pass, Rasterizer, Target, Texture, TextureFormat};
    ///
    /// let mut texture = Texture::new(TextureFormat::Rgba32Float, 64, 64, Mipmaps::None)?;
    /// let pass = Pass::new().with_clear_color([8.0, 0.5, 0.1, 0.25]);
    /// Rasterizer::new().render(&pass, &mut Target::texture(&mut texture)?)?;
    /// assert_eq!(texture.fetch(Float2::new(3.0, 4.0), 0).lane(0), [8.0, 0.5, 0.1, 0.25]);
    /// # Ok::<(), graver_raster::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory runs out. Only a texture from [`Texture::color`] or [`Texture::data`] needs any,
    /// and only the first time.
    pub fn texture(texture: &'a mut Texture) -> Result<Self, Error> {
        let (width, height) = (texture.width(), texture.height());
        Ok(Self::new(Attachment::texture(texture, 0)?, width, height))
    }

    /// Draws into one face of a cube map, as [`texture`](Self::texture) does.
    pub fn cube_face(cube: &'a mut CubeMap, face: CubeFace) -> Result<Self, Error> {
        let side = cube.side();
        Ok(Self::new(Attachment::texture(&mut cube.faces, face as usize)?, side, side))
    }

    fn new(attachment: Attachment<'a>, width: u32, height: u32) -> Self {
        let mut attachments = [const { None }; ATTACHMENTS];
        let place = if attachment.format == Format::Depth { DEPTH } else { 0 };
        attachments[place] = Some(attachment);
        Self { width, height, attachments, samples: None }
    }

    /// Also draws into the images of `other`, whose colours come after this target's.
    ///
    /// With several colours, shaders return a tuple that has a value for each.
    ///
    /// ```
    /// use graver_raster::{Mipmaps, Target, Texture, TextureFormat};
    ///
    /// let (mut bytes, mut ids) = (vec![0; 64 * 64 * 4], vec![0; 64 * 64]);
    /// let mut depths = Texture::new(TextureFormat::Depth32Float, 64, 64, Mipmaps::None)?;
    /// // For a `Shader<N, (Float4, Uint)>`.
    /// let target = Target::srgb8(&mut bytes, 64, 64)?
    ///     .and(Target::ids(&mut ids, 64, 64)?)?
    ///     .and(Target::texture(&mut depths)?)?;
    /// # Ok::<(), graver_raster::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the sizes differ, if there would be more than four colours, or if both have depths, a
    /// stencil or a sample buffer.
    pub fn and(mut self, other: Self) -> Result<Self, Error> {
        require(self.size() == other.size(), "sizes of joined targets", "the same")?;
        let is_doubled =
            |place: usize| self.attachments[place].is_some() && other.attachments[place].is_some();
        let has_two_sample_buffers = self.samples.is_some() && other.samples.is_some();
        require(
            !(is_doubled(DEPTH) || is_doubled(STENCIL) || has_two_sample_buffers),
            "depths, stencil and sample buffer of joined targets",
            "each in only one of them",
        )?;
        let colors = self.color_count();
        require(
            colors + other.color_count() <= MAX_COLORS,
            "number of colour targets",
            "at most 4",
        )?;
        for (place, attachment) in other.attachments.into_iter().enumerate() {
            if attachment.is_some() {
                self.attachments[if place < MAX_COLORS { colors + place } else { place }] =
                    attachment;
            }
        }
        self.samples = self.samples.or(other.samples);
        Ok(self)
    }

    /// Draws only into the rectangle whose corner (`x`, `y`) is its top left, as if that were the
    /// whole target. Nothing outside it changes, not even by a clear.
    ///
    /// This is how to give a row stride: make the target as wide as the stride, then take the region
    /// that shows. Buffers that are attached afterwards have the region's size.
    ///
    /// ```
    /// use graver_raster::{Pass, Rasterizer, Target};
    ///
    /// let (width, height, stride) = (3, 2, 4);
    /// let mut window = [7; 8];
    /// let mut target = Target::xrgb(&mut window, stride, height)?.with_region(0, 0, width, height)?;
    /// Rasterizer::new().render(&Pass::new(), &mut target)?;
    /// assert_eq!(window, [0, 0, 0, 7, 0, 0, 0, 7]);
    /// # Ok::<(), graver_raster::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rectangle is empty, or reaches outside the target.
    pub fn with_region(mut self, x: u32, y: u32, width: u32, height: u32) -> Result<Self, Error> {
        check_region([x, y], [width, height], self.size())?;
        self.attachments.iter_mut().flatten().for_each(|attachment| attachment.offset([x, y]));
        Ok(Self { width, height, ..self })
    }

    /// Also stores each pixel's depth, from 0 to 1.
    ///
    /// # Errors
    /// If there is not exactly one depth for each pixel.
    pub fn with_depth(mut self, depths: &'a mut [f32]) -> Result<Self, Error> {
        check_image(self.width, self.height, 1, depths.len())?;
        self.attachments[DEPTH] = Some(Attachment::buffer(Format::Depth, depths, self.width));
        Ok(self)
    }

    /// Also stores each pixel's [stencil](crate::Stencil) value.
    ///
    /// # Errors
    /// If there is not exactly one value for each pixel.
    pub fn with_stencil(mut self, values: &'a mut [u8]) -> Result<Self, Error> {
        check_image(self.width, self.height, 1, values.len())?;
        self.attachments[STENCIL] = Some(Attachment::buffer(Format::Stencil, values, self.width));
        Ok(self)
    }

    /// Also stores every sample, for a later pass that keeps colour, depth or stencil to go on
    /// from.
    ///
    /// Each pass still writes its result to the target. Do not change the target between them.
    #[must_use]
    pub fn with_sample_buffer(self, samples: &'a mut SampleBuffer) -> Self {
        Self { samples: Some(samples), ..self }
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

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub(crate) fn formats(&self) -> Formats {
        self.attachments.each_ref().map(|attachment| Some(attachment.as_ref()?.format))
    }

    /// Makes its textures ready to sample, once they are drawn.
    pub(crate) fn finish(&mut self) {
        let size = self.size();
        self.attachments.iter_mut().flatten().for_each(|attachment| attachment.finish(size));
    }

    pub(crate) fn color_count(&self) -> usize {
        self.attachments[..MAX_COLORS].iter().flatten().count()
    }
}

impl fmt::Debug for Target<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Target"))
            .field("width", &self.width)
            .field("height", &self.height)
            .field("formats", &Vec::from_iter(self.formats().into_iter().flatten()))
            .finish()
    }
}
