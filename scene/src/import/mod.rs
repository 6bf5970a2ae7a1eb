//! From files to models and scenes.

#[cfg(any(feature = "carve", feature = "file"))]
mod artwork;
mod cameras;
mod choice;
mod colors;
pub mod contents;
mod environment;
#[cfg(feature = "file")]
mod file;
pub mod importer;
pub mod input;
mod lights;
mod lone;
mod materials;
pub mod model;
mod physical;
mod strays;
mod texture_cache;
mod textures;
