//! The parts of the target that jobs own.

use std::array::from_fn;
use std::ops::Range;

use super::block::TILE_SIDE;
use super::clear::Clear;
use crate::Target;
use crate::attachment::{ATTACHMENTS, DEPTH, MAX_COLORS, STENCIL};

/// A row of the target's tiles.
pub(super) struct Band<'a> {
    top: usize,
    size: [usize; 2],
    /// For each attachment, the bytes from the band's first pixel on, their stride, and a pixel's.
    images: [Option<(&'a mut [u8], usize, usize)>; ATTACHMENTS],
}

impl<'a> Band<'a> {
    pub fn all(target: &'a mut Target<'_>) -> impl Iterator<Item = Self> {
        let [width, height] = target.size().map(|side| side as usize);
        let mut images = target.attachments.each_mut().map(|attachment| {
            let attachment = attachment.as_mut()?;
            let pixel_bytes = attachment.format.bytes();
            let (bytes, stride) = attachment.bytes_mut();
            Some((bytes.chunks_mut(TILE_SIDE * stride), stride, pixel_bytes))
        });
        (0..height).step_by(TILE_SIDE).map(move |top| Self {
            top,
            size: [width, TILE_SIDE.min(height - top)],
            images: images.each_mut().map(|image| {
                let (bands, stride, pixel_bytes) = image.as_mut()?;
                Some((bands.next()?, *stride, *pixel_bytes))
            }),
        })
    }
}

/// Some tiles of a band, as the bytes of their rows. It lives on the stack, so that a pass
/// allocates nothing.
pub(super) struct Region<'a> {
    pub origin: [usize; 2],
    size: [usize; 2],
    /// 0 for an attachment that the target lacks.
    pixel_bytes: [usize; ATTACHMENTS],
    rows: [[&'a mut [u8]; TILE_SIDE]; ATTACHMENTS],
}

impl<'a> Region<'a> {
    #[inline(always)]
    pub fn empty() -> Self {
        let rows = from_fn(|_| from_fn(|_| Default::default()));
        Self { origin: [0; 2], size: [0; 2], pixel_bytes: [0; ATTACHMENTS], rows }
    }

    pub fn take_band(&mut self, Band { top, size, images }: Band<'a>) {
        (self.origin, self.size) = ([0, top], size);
        for (place, image) in images.into_iter().enumerate() {
            let Some((bytes, stride, pixel_bytes)) = image else { continue };
            self.pixel_bytes[place] = pixel_bytes;
            for (row, bytes) in self.rows_mut(place).iter_mut().zip(bytes.chunks_mut(stride)) {
                *row = &mut bytes[..size[0] * pixel_bytes];
            }
        }
    }

    /// Takes the tiles of `other` from `column` on.
    pub fn take_right(&mut self, other: &mut Self, column: usize) {
        let left_width = column * TILE_SIDE - other.origin[0];
        self.origin = [column * TILE_SIDE, other.origin[1]];
        self.size = [other.size[0] - left_width, other.size[1]];
        (self.pixel_bytes, other.size[0]) = (other.pixel_bytes, left_width);
        for (place, pixel_bytes) in self.pixel_bytes.into_iter().enumerate() {
            for (right, row) in self.rows[place].iter_mut().zip(other.rows_mut(place)) {
                *right = row.split_off_mut(left_width * pixel_bytes..).unwrap_or_default();
            }
        }
    }

    /// Returns the columns of its tiles.
    pub fn columns(&self) -> Range<usize> {
        self.origin[0] / TILE_SIDE..(self.origin[0] + self.size[0]).div_ceil(TILE_SIDE)
    }

    fn row_count(&self, attachment: usize) -> usize {
        if self.pixel_bytes[attachment] == 0 { 0 } else { self.size[1] }
    }

    /// An attachment that the target lacks has no rows.
    pub fn rows(&self, attachment: usize) -> &[&'a mut [u8]] {
        &self.rows[attachment][..self.row_count(attachment)]
    }

    pub fn rows_mut(&mut self, attachment: usize) -> &mut [&'a mut [u8]] {
        let count = self.row_count(attachment);
        &mut self.rows[attachment][..count]
    }

    pub fn clear(&mut self, clear: &Clear) {
        for target in 0..MAX_COLORS {
            let Some(&[a, b, c, d]) = clear.color(target).map(|color| &color.words) else { break };
            match self.pixel_bytes[target] {
                0 => break,
                4 => fill::<4>(self.rows_mut(target), bytemuck::cast(a)),
                8 => fill::<8>(self.rows_mut(target), bytemuck::cast([a, b])),
                _ => fill::<16>(self.rows_mut(target), bytemuck::cast([a, b, c, d])),
            }
        }
        self.clear_depth(clear);
        self.clear_stencil(clear);
    }

    pub fn clear_depth(&mut self, clear: &Clear) {
        if let Some(depth) = clear.depth {
            fill(self.rows_mut(DEPTH), depth.to_ne_bytes());
        }
    }

    pub fn clear_stencil(&mut self, clear: &Clear) {
        if let Some(value) = clear.stencil {
            fill(self.rows_mut(STENCIL), [value]);
        }
    }
}

fn fill<const BYTES: usize>(rows: &mut [&mut [u8]], pixel: [u8; BYTES]) {
    crate::vectorized(
        #[inline(always)]
        || {
            for row in rows {
                row.as_chunks_mut().0.fill(pixel);
            }
        },
    );
}
