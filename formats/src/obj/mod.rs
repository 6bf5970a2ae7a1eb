//! Wavefront OBJ and MTL, through `graver-objparse`.

mod colors;
mod elements;
mod head;
mod materials;
mod named;
mod read;
mod write;

pub use colors::ColorSpace;
pub(crate) use named::{named_files, textures_of_library};
pub(crate) use read::read;
