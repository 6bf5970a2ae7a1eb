//! Passes as pictures to look at.

use super::passes::Values;
use crate::{Error, Pass, Passes, Picture};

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

    pub(super) fn require(&self, pass: Pass) -> Result<Values<'_>, Error> {
        let values = self.values(pass);
        let length = match values {
            Values::Depths(values) => values.len(),
            Values::Directions(values) => values.len(),
            Values::Numbers(values) => values.len(),
        };
        if length == self.pixel_count() {
            return Ok(values);
        }
        Err(Error::invalid(format!("the {pass:?} pass was not drawn; ask the renderer for it")))
    }

    fn blank_picture(&self) -> Picture {
        Picture::new(self.size, vec![0; 4 * self.pixel_count()])
    }

    fn paint(&self, pass: Pass, mut picture: Picture) -> Picture {
        let pixels = picture.pixels.as_chunks_mut().0;
        match self.values(pass) {
            Values::Depths(depths) => self.fill(pixels, depths, self.depth_ramp()),
            Values::Directions(normals) => self
                .fill(pixels, normals, |normal| normal.map(|value| (value * 127.5 + 128.0) as u8)),
            Values::Numbers(numbers) => self.fill(pixels, numbers, |number| {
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
