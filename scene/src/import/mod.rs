//! From files to models and scenes.

#[cfg(any(feature = "carve", feature = "file"))]
mod artwork;
#[cfg(feature = "cameras")]
pub mod camera_file;
mod cameras;
mod choice;
mod colors;
pub mod contents;
mod environment;
#[cfg(feature = "file")]
mod file;
mod groups;
pub mod importer;
pub mod input;
mod instances;
mod lights;
mod lone;
mod materials;
pub mod model;
mod physical;
pub mod player;
mod strays;
#[cfg(any(feature = "cameras", feature = "file"))]
mod text;
mod texture_cache;
mod textures;
