#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

mod angle;
mod basis;
mod camera;
mod camera2d;
mod cascade;
mod convention;
mod distortion;
mod error;
mod jitter;
mod normal_matrix;
mod oblique;
mod orbit;
mod placement;
mod projection;
mod projector;
mod real;
mod screen;
#[cfg(feature = "serde")]
mod stored;
mod view_matrix;
mod viewport;

#[cfg(feature = "glam-0_34")]
pub use graver_glam as glam_0_34;
pub use nalgebra;

pub use angle::Angle;
pub use camera::{Camera, Intrinsics};
pub use camera2d::Camera2d;
pub use cascade::ShadowCascade;
pub use convention::Convention;
pub use distortion::Distortion;
pub use error::Error;
pub use jitter::halton_jitter;
pub use normal_matrix::normal_matrix;
pub use orbit::Orbit;
pub use placement::Placement;
pub use projection::Projection;
pub use projector::{Projector, Wrap};
pub use real::Real;
pub use screen::{PixelRays, Screen};
pub use view_matrix::look_at;
pub use viewport::Viewport;
