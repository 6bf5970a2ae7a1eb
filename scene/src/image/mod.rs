//! Pictures: the one decoder, and every format that we write.

pub mod animation;
pub mod decode;
pub mod encode;
#[cfg(feature = "exr")]
mod exr;
mod gif;
mod jpeg;
pub mod linear;
pub mod npy;
pub mod picture;
pub mod png;
mod strips;
mod writer;
