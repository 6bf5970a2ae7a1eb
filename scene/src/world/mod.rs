//! What a scene is made of. Nothing here knows of files, cameras or renderers.

pub mod builder;
mod cloud;
pub mod decal;
pub mod derived;
mod frames;
pub mod light;
pub mod material;
pub mod model;
pub mod object;
pub mod scene;
pub mod shape;
pub mod tessellation;
pub mod tiles;
