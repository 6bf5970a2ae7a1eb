//! Where a scene is seen from, and the rays through the pixels.

pub mod axis;
pub mod framing;
pub mod rays;
pub mod side;
pub mod transform;
pub mod view;
