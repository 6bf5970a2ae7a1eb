#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod angle;
mod basis;
mod camera;
mod camera2d;
mod convention;
mod error;
mod orbit;
mod placement;
mod projection;
mod projector;
mod real;
mod screen;
mod transform;
mod viewport;

pub use nalgebra;

pub use angle::Angle;
pub use camera::{Camera, Intrinsics};
pub use camera2d::Camera2d;
pub use convention::Convention;
pub use error::Error;
pub use orbit::Orbit;
pub use placement::Placement;
pub use projection::Projection;
pub use projector::{Projector, Wrap};
pub use real::Real;
pub use screen::{PixelRays, Screen};
pub use transform::{look_at, normal_matrix};
pub use viewport::Viewport;
