#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod camera;
#[cfg(feature = "carve")]
mod carve;
mod color;
mod document;
mod error;
mod image;
mod import;
mod memory;
mod notes;
mod pick;
mod prepare;
mod render;
mod shade;
mod summary;
mod threads;
mod world;

#[cfg(feature = "carve")]
pub use graver_engrave as engrave;
pub use graver_formats as formats;
pub use graver_geometry as geometry;
pub use graver_objparse as objparse;
pub use graver_projection as projection;
pub use graver_raster as raster;
pub use nalgebra;

pub use crate::image::animation::Animation;
pub use crate::image::encode::Encoding;
pub use crate::image::linear::LinearPicture;
pub use crate::image::picture::Picture;
pub use camera::axis::Axis;
pub use camera::framing::Framing;
pub use camera::side::Side;
pub use camera::view::View;
pub use camera::views::{NamedFraming, Views};
#[cfg(feature = "carve")]
pub use carve::Carved;
pub use color::Color;
pub use document::Document;
pub use error::{Error, ErrorKind, Place, Warning};
#[cfg(feature = "cameras")]
pub use import::camera_file::CameraFile;
pub use import::importer::Importer;
pub use import::input::{Format, Input};
pub use import::player::Player;
pub use render::Method;
pub use render::batch::Shard;
pub use render::cast::passes::Pick;
pub use render::film::passes::{Pass, Passes};
pub use render::renderer::Renderer;
pub use summary::Summary;
pub use world::builder::ModelBuilder;
pub use world::edges::EdgeKind;
pub use world::environment::Environment;
pub use world::light::Light;
pub use world::map::Map;
pub use world::material::Material;
pub use world::model::Model;
pub use world::object::Object;
pub use world::physical::PhysicalMap;
pub use world::scene::Scene;
pub use world::tone_mapping::ToneMapping;
#[cfg(feature = "carve")]
pub use world::workpiece::{Engraving, Workpiece};
