#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod artwork;
mod error;
mod outline;
mod picture;
mod text;

pub use artwork::Artwork;
pub use error::Error;
pub use text::{Align, Font, Ink, TextStyle};
