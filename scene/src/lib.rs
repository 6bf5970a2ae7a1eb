#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod axis;
mod cast;
mod color;
mod decal;
mod document;
mod error;
#[cfg(feature = "file")]
mod file;
mod framing;
mod import;
mod light;
mod material;
mod model;
mod object;
mod passes;
mod pick;
mod picture;
mod rasterize;
mod renderer;
mod scene;
mod shading;
mod shape;
mod stage;
mod summary;
mod threads;
mod view;

pub use graver_geometry as geometry;
pub use graver_objparse as objparse;
pub use graver_projection as projection;
pub use graver_raster as raster;
pub use nalgebra;

pub use axis::Axis;
pub use color::Color;
pub use document::Document;
pub use error::{Error, ErrorKind, Place, Warning};
pub use framing::Framing;
pub use import::{Format, Importer, Input};
pub use light::Light;
pub use material::Material;
pub use model::Model;
pub use object::Object;
pub use passes::Passes;
pub use pick::Pick;
pub use picture::Picture;
pub use renderer::{Method, Renderer};
pub use scene::Scene;
pub use summary::Summary;
pub use view::View;
