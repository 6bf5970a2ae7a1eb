//! Reading environments.

use std::path::Path;

use crate::image::decode;
use crate::{Environment, Error, Input};

impl Environment {
    /// Reads an equirectangular Radiance HDR or OpenEXR file of up to 16,384×8,192 pixels.
    /// EXR needs the `exr` feature. See [`from_pixels`](Self::from_pixels).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::decode(&Input::from(path).into_bytes()?).map_err(|error| error.at(path))
    }

    /// Decodes a file's bytes, as [`open`](Self::open) does.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let (pixels, size) = decode::linear(bytes)?;
        Self::from_pixels(pixels, size)
    }
}
