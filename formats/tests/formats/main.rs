//! The formats crate, through its public API.

mod colors;
#[cfg(feature = "gltf")]
mod gltf;
mod obj;
#[cfg(feature = "ply")]
mod ply;
mod stl;
mod stl_habits;
mod support;
#[cfg(feature = "3mf")]
mod three_mf;
