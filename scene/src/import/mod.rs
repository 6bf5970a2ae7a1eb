//! From files to models and scenes.

mod cameras;
mod choice;
mod colors;
pub mod contents;
#[cfg(feature = "file")]
mod file;
pub mod importer;
pub mod input;
mod lone;
mod materials;
pub mod model;
mod strays;
mod texture_cache;
mod textures;
