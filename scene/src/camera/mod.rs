//! Where a scene is seen from, and the rays through the pixels.

pub mod axis;
pub mod framing;
mod lens;
mod outermost;
pub mod rays;
pub mod side;
pub mod transform;
#[cfg(feature = "cameras")]
mod transforms_json;
pub mod view;
pub mod views;
