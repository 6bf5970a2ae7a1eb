//! Pictures: the one decoder, and every format that we write.

pub mod decode;
pub mod encode;
#[cfg(feature = "exr")]
mod exr;
pub mod gif;
mod jpeg;
pub mod linear;
pub mod npy;
pub mod picture;
mod writer;
