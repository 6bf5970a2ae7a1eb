//! The scene crate, through its public API.

mod agreement;
mod builder;
#[cfg(feature = "cameras")]
mod camera_files;
#[cfg(feature = "ply")]
mod clouds;
mod coincidence;
mod crowds;
mod decals;
mod distances;
mod distortion;
mod environments;
#[cfg(feature = "file")]
mod files;
mod film;
mod framing;
#[cfg(feature = "gltf")]
mod gltf;
mod importing;
mod inspecting;
mod joins;
mod lighting;
mod maps;
mod materials;
mod parts;
mod passes;
mod physical;
#[cfg(feature = "file")]
mod pictures;
mod reflectance;
mod shadows;
mod soft_shadows;
mod stl;
mod support;
mod views;
