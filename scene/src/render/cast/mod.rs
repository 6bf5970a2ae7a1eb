//! Drawing a frame by casting rays, a block of neighbouring pixels at a time.
//!
//! A block's rays are one packet. It goes through each BVH together, and is shaded on lanes.

mod blocking;
mod blocks;
pub mod color;
mod group;
mod hit;
mod instances;
mod integrator;
mod layers;
mod mesh;
pub mod occlusion;
mod packet;
pub mod passes;
mod shadows;
mod trace;
