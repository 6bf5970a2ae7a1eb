//! Exact shapes. Each is a closed set, is valid from birth, and uses no epsilon.

mod aabb;
mod frustum;
mod overlap;
mod plane;
mod sphere;
mod sweep;
mod triangle;
pub(crate) mod watertight;

pub use aabb::Aabb;
pub use frustum::{Containment, DepthRange, Frustum};
pub use overlap::Shape;
pub(crate) use overlap::{View, Viewed};
pub use plane::Plane;
pub use sphere::Sphere;
pub use sweep::{Contact, Obstacle};
pub use triangle::Triangle;
pub(crate) use triangle::closest_weights;
