//! Exact shapes. Each is a closed set, and is validated by its constructor.

mod aabb;
mod any;
mod capsule;
pub(crate) mod chord;
mod frustum;
mod hull;
mod obb;
mod plane;
mod quickhull;
mod segment;
mod solid;
mod sphere;
mod triangle;
pub(crate) mod watertight;

pub use aabb::Aabb;
pub use capsule::Capsule;
pub use frustum::{Containment, DepthRange, Frustum};
pub use hull::ConvexHull;
pub use obb::Obb;
pub use plane::Plane;
pub use segment::Segment;
pub use sphere::Sphere;
pub use triangle::Triangle;
