//! Passes as pictures and as files.

use std::io::{self, Write};

use crate::image::{linear, npy};
use crate::{Encoding, Error, Pass, Passes, Picture, memory};

impl Passes {
    /// Shows depth in grey, from white at the nearest point to dark at the farthest, on black.
    pub fn depth_picture(&self) -> Picture {
        self.paint(Pass::Depth, self.blank_picture())
    }

    /// Shows each normal's x, y and z as red, green and blue, from 0 at −1 to 255 at 1, on black.
    pub fn normal_picture(&self) -> Picture {
        self.paint(Pass::Normal, self.blank_picture())
    }

    /// Shows each object in a colour of its own, the first in white, on black.
    pub fn mask_picture(&self) -> Picture {
        self.paint(Pass::Mask, self.blank_picture())
    }

    /// Shows a pass as [`depth_picture`](Self::depth_picture) and its kin do.
    ///
    /// It is an error if memory runs out, or if the pass was not asked for, which those show as black.
    pub fn picture(&self, pass: Pass) -> Result<Picture, Error> {
        self.require(pass)?;
        Ok(self.paint(pass, Picture::blank(self.size)?))
    }

    /// Writes a pass as its [`picture`](Self::picture), or as its own numbers if `encoding` is
    /// [`Npy`](Encoding::Npy): `float32` depth and `uint32` masks shaped (H, W), and `float32`
    /// normals shaped (H, W, 3). [`Exr`](Encoding::Exr) holds the same numbers as red, green and
    /// blue, which are all alike for depth and the mask.
    pub fn write(&self, pass: Pass, mut writer: impl Write, encoding: Encoding) -> io::Result<()> {
        if !matches!(encoding, Encoding::Npy | Encoding::Exr) {
            return self.picture(pass).map_err(Error::into_io)?.write(writer, encoding);
        }
        self.require(pass).map_err(Error::into_io)?;
        let (out, size) = (&mut writer, self.size);
        if encoding == Encoding::Exr {
            let mut pixels: Vec<[f32; 3]> = memory::zeroed(size, 1).map_err(Error::into_io)?;
            for (index, pixel) in pixels.iter_mut().enumerate() {
                *pixel = match pass {
                    Pass::Depth => [self.depth[index]; 3],
                    Pass::Normal => self.normals[index],
                    Pass::Mask => [self.mask[index] as f32; 3],
                };
            }
            return linear::write_exr(out, size, pixels.as_flattened());
        }
        match pass {
            Pass::Depth => npy::write(out, size, 1, self.depth.iter().copied()),
            Pass::Normal => npy::write(out, size, 3, self.normals.as_flattened().iter().copied()),
            Pass::Mask => npy::write(out, size, 1, self.mask.iter().copied()),
        }
    }

    fn require(&self, pass: Pass) -> Result<(), Error> {
        let length = match pass {
            Pass::Depth => self.depth.len(),
            Pass::Normal => self.normals.len(),
            Pass::Mask => self.mask.len(),
        };
        if length == self.pixel_count() {
            return Ok(());
        }
        Err(Error::invalid(format!("the {pass:?} pass was not drawn; ask the renderer for it")))
    }

    fn blank_picture(&self) -> Picture {
        Picture::new(self.size, vec![0; 4 * self.pixel_count()])
    }

    fn paint(&self, pass: Pass, mut picture: Picture) -> Picture {
        let pixels = picture.pixels.as_chunks_mut().0;
        match pass {
            Pass::Depth => self.fill(pixels, &self.depth, self.depth_ramp()),
            Pass::Normal => self.fill(pixels, &self.normals, |normal| {
                normal.map(|value| (value * 127.5 + 128.0) as u8)
            }),
            Pass::Mask => self.fill(pixels, &self.mask, |number| {
                // An odd factor maps 21 bits one to one, and scatters neighbours.
                let bits = number.wrapping_sub(1).wrapping_mul(0x1b_4ad9);
                [14, 7, 0].map(|shift| 255 - ((bits >> shift) & 127) as u8 * 2)
            }),
        }
        picture
    }

    fn fill<T: Copy>(&self, pixels: &mut [[u8; 4]], values: &[T], color: impl Fn(T) -> [u8; 3]) {
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let value = values.get(index).filter(|_| self.is_hit(index));
            let [red, green, blue] = value.map_or([0; 3], |&value| color(value));
            *pixel = [red, green, blue, 255];
        }
    }

    /// The grey of each depth.
    fn depth_ramp(&self) -> impl Fn(f32) -> [u8; 3] {
        let hits = || self.depth.iter().enumerate().filter(|(pixel, _)| self.is_hit(*pixel));
        // Nearness, the inverse of depth, keeps a far floor from taking all the greys.
        let is_ahead = hits().all(|(_, depth)| *depth > 0.0);
        let nearness = move |depth: f32| if is_ahead { 1.0 / depth } else { -depth };
        let values = || hits().map(|(_, depth)| nearness(*depth));
        let (low, high) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
        // Rounding must not be stretched into stripes on a surface that faces the camera.
        let span = (high - low).max(1e-3 * high.abs()).max(f32::MIN_POSITIVE);
        move |depth| [(255.0 - 215.0 * (high - nearness(depth)) / span).round() as u8; 3]
    }
}
