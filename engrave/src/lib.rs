// The README's examples can be tested only with carving.
#![cfg_attr(any(feature = "carve", not(doctest)), doc = include_str!("../README.md"))]
#![forbid(unsafe_code)]

mod artwork;
#[cfg(feature = "carve")]
mod carve;
mod error;
mod limits;
mod outline;
mod picture;
#[cfg(feature = "svg")]
mod svg;
mod text;

#[cfg(feature = "carve")]
pub use graver_projection as projection;

pub use artwork::Artwork;
#[cfg(feature = "carve")]
pub use carve::{CarveOptions, Carving, Relief, Source, Warning, carve};
pub use error::Error;
pub use picture::decode_data_uri;
pub use text::{Align, Font, Ink, TextStyle};
