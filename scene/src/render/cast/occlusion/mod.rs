//! Soft shadows: how much of the surrounding light reaches the surfaces in view, and the ground.
//!
//! It is found once for a picture, on a grid of cells, and both renderers read it as they shade.
//! Each cell casts a few rays towards where the light comes from. Neighbouring cells take different
//! directions, and a filter then joins those that show one surface (Keller and Heidrich, 2001).
//! The result is the ratio of the light that arrives to the light that would (Heitz et al., 2018),
//! so an open surface has no noise at all.

mod directions;
mod filter;
pub mod floor;
mod grid;
pub mod ground;
mod sampler;
mod sky;
pub mod surfaces;
