#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod bvh;
mod collide;
mod error;
mod hit;
mod memory;
mod mesh;
mod orientation;
mod parallel;
mod ray;
mod real;
mod shape;
#[cfg(feature = "serde")]
mod stored;
mod surface;
mod transform;
mod tree;

pub use bvh::{Bvh, Collider, Instance, InstanceTree, MeshPoint, Solid};
pub use collide::{ClosestPoints, Contact, Obstacle, Penetration, Shape};
pub use error::Error;
#[cfg(feature = "glam-0_34")]
pub use graver_glam as glam_0_34;
pub use hit::{Face, Hit, MeshHit, Side};
pub use mesh::{
    Closedness, CreaseAngle, Edge, Hole, Mesh, Normals, Smoothing, Tessellation, Vertices, Welded,
};
pub use nalgebra;
pub use ray::Ray;
pub use real::Real;
pub use shape::{
    Aabb, Capsule, Containment, ConvexHull, DepthRange, Frustum, Obb, Plane, Segment, Sphere,
    Triangle,
};
pub use surface::SurfacePoint;
pub use tree::{BoundsTree, Region};
