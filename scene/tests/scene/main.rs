//! The scene crate, through its public API.

mod agreement;
mod decals;
#[cfg(feature = "file")]
mod files;
mod framing;
mod lighting;
mod materials;
mod passes;
mod shadows;
mod stl;
mod support;
