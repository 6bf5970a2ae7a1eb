#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// What the formats share is used in full only when they are all there.
#![cfg_attr(not(all(feature = "3mf", feature = "gltf", feature = "ply")), allow(dead_code))]

mod asset;
mod distinct;
mod error;
mod find;
mod foreign;
#[cfg(feature = "gltf")]
mod gltf;
mod group;
mod image;
mod instances;
mod limits;
mod map;
mod material;
mod merge;
mod mesh;
mod motion;
mod node;
mod obj;
#[cfg(feature = "ply")]
mod ply;
mod pose;
mod positions;
mod reader;
mod reference;
mod rig;
mod stl;
mod stream;
mod threads;
#[cfg(feature = "3mf")]
mod three_mf;
mod vertices;
mod weld;

pub use graver_objparse as objparse;
pub use graver_objparse::{Channel, DiskResolver, MemoryResolver, Name, Place, Resolver};

pub use asset::{Asset, Unit, Up};
pub use error::{Error, ErrorKind, Warning};
pub use group::Group;
pub use image::Image;
pub use map::{Filter, Map, MapKind, Sampler, Wrap};
pub use material::{AlphaMode, Material, Pbr};
pub use mesh::{Mesh, Part};
pub use node::{Camera, Instance, Lens, Light, LightKind, Matrix, Node};
pub use obj::ColorSpace;
pub use reader::{Format, Reader};
pub use rig::Animation;
