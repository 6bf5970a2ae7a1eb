//! Conversions for version 0.25 of the `image` crate.

use image::{Rgba32FImage, RgbaImage};

use crate::{Error, Target, Texture};

/// An image's container may be longer than its pixels.
fn channel_count((width, height): (u32, u32)) -> usize {
    width as usize * height as usize * 4
}

/// Draws into the image, as [`Target::srgb8`] does.
impl<'a> TryFrom<&'a mut RgbaImage> for Target<'a> {
    type Error = Error;

    fn try_from(image: &'a mut RgbaImage) -> Result<Self, Error> {
        let size @ (width, height) = image.dimensions();
        Self::srgb8(&mut (**image)[..channel_count(size)], width, height)
    }
}

/// Draws into the image, as [`Target::float`] does.
impl<'a> TryFrom<&'a mut Rgba32FImage> for Target<'a> {
    type Error = Error;

    fn try_from(image: &'a mut Rgba32FImage) -> Result<Self, Error> {
        let size @ (width, height) = image.dimensions();
        Self::float((**image)[..channel_count(size)].as_chunks_mut().0, width, height)
    }
}

/// Copies the image, as [`Texture::color`] does.
impl TryFrom<&RgbaImage> for Texture {
    type Error = Error;

    fn try_from(image: &RgbaImage) -> Result<Self, Error> {
        let size @ (width, height) = image.dimensions();
        Self::color(&image.as_raw()[..channel_count(size)], width, height)
    }
}

/// Copies the image, as [`Texture::float`] does.
impl TryFrom<&Rgba32FImage> for Texture {
    type Error = Error;

    fn try_from(image: &Rgba32FImage) -> Result<Self, Error> {
        let size @ (width, height) = image.dimensions();
        Self::float(image.as_raw()[..channel_count(size)].as_chunks().0, width, height)
    }
}
