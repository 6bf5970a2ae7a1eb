//! One of a target's images: its memory, and where its rows lie in that.

use std::borrow::Cow;

use bytemuck::Pod;

use crate::pixel::Format;
use crate::{Error, Texture, TextureFormat};

/// A target's attachments are its colours, from the first on, then its depth and its stencil.
pub(crate) const MAX_COLORS: usize = 4;
pub(crate) const DEPTH: usize = MAX_COLORS;
pub(crate) const STENCIL: usize = DEPTH + 1;
pub(crate) const ATTACHMENTS: usize = STENCIL + 1;

/// The format of each attachment that a target has.
pub(crate) type Formats = [Option<Format>; ATTACHMENTS];

pub(crate) struct Attachment<'a> {
    pub format: Format,
    memory: Memory<'a>,
    /// Where the whole image starts, and how far apart its rows are, both in pixels.
    first: usize,
    stride: usize,
    /// The target's first pixel in the whole image.
    corner: [u32; 2],
}

enum Memory<'a> {
    Buffer(&'a mut [u8]),
    Texture { texture: &'a mut Texture, face: usize },
}

impl<'a> Attachment<'a> {
    pub fn buffer<T: Pod>(format: Format, pixels: &'a mut [T], width: u32) -> Self {
        let memory = Memory::Buffer(bytemuck::cast_slice_mut(pixels));
        Self { format, memory, first: 0, stride: width as usize, corner: [0; 2] }
    }

    pub fn texture(texture: &'a mut Texture, face: usize) -> Result<Self, Error> {
        let ([first, stride], format) =
            (texture.prepare_to_draw(face)?, texture.format().pixel_format());
        Ok(Self {
            format,
            memory: Memory::Texture { texture, face },
            first,
            stride,
            corner: [0; 2],
        })
    }

    /// Moves the first pixel right and down.
    pub fn offset(&mut self, [x, y]: [u32; 2]) {
        self.corner = [self.corner[0] + x, self.corner[1] + y];
    }

    pub fn texture_format(&self) -> Option<TextureFormat> {
        match &self.memory {
            Memory::Buffer(_) => None,
            Memory::Texture { texture, .. } => Some(texture.format()),
        }
    }

    /// Returns where the first pixel is, and how far apart the rows are, both in bytes.
    fn start_and_stride(&self) -> [usize; 2] {
        let [x, y] = self.corner.map(|at| at as usize);
        [self.first + y * self.stride + x, self.stride].map(|pixels| pixels * self.format.bytes())
    }

    fn bytes(&self) -> &[u8] {
        let bytes = match &self.memory {
            Memory::Buffer(bytes) => bytes,
            Memory::Texture { texture, .. } => texture.bytes(),
        };
        &bytes[self.start_and_stride()[0]..]
    }

    /// Returns the bytes of each row of a target of this size.
    pub fn rows(&self, [width, height]: [u32; 2]) -> impl Iterator<Item = &[u8]> {
        let (length, [_, stride]) = (width as usize * self.format.bytes(), self.start_and_stride());
        self.bytes().chunks(stride).take(height as usize).map(move |row| &row[..length])
    }

    /// Returns those rows end to end, as the type that the buffer was made from or a part of it.
    pub fn pixels<T: Pod>(&self, size @ [width, height]: [u32; 2]) -> Cow<'_, [T]> {
        if self.stride == width as usize {
            let length = self.stride * height as usize * self.format.bytes();
            return Cow::Borrowed(bytemuck::cast_slice(&self.bytes()[..length]));
        }
        self.rows(size).flat_map(bytemuck::cast_slice).copied().collect()
    }

    /// Returns the bytes from the first pixel on, and how far apart the rows are in them.
    pub fn bytes_mut(&mut self) -> (&mut [u8], usize) {
        let [start, stride] = self.start_and_stride();
        let bytes = match &mut self.memory {
            Memory::Buffer(bytes) => bytes,
            Memory::Texture { texture, .. } => texture.bytes_mut(),
        };
        (&mut bytes[start..], stride)
    }

    /// Makes a texture ready to sample, after a pass has drawn a target of this size.
    pub fn finish(&mut self, size: [u32; 2]) {
        if let Memory::Texture { texture, face } = &mut self.memory {
            texture.finish_drawing(*face, self.corner, size);
        }
    }
}
