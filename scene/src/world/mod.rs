//! What a scene is made of. Nothing here knows of files, cameras or renderers.

pub mod builder;
mod cloud;
pub mod decal;
pub mod derived;
pub mod edges;
pub mod environment;
mod groups;
pub mod light;
pub mod map;
pub mod material;
pub mod model;
mod normals;
pub mod object;
pub mod physical;
pub mod scene;
pub mod shape;
mod tangents;
pub mod tessellation;
pub mod tiles;
pub mod tone_mapping;
#[cfg(feature = "carve")]
pub mod workpiece;
