//! The light that leaves a surface: linear and unclamped, on lanes, in view space.
//!
//! Both renderers get their colours from [`shading::Shading`]. It reads the surface's maps and
//! decals, and hands the result to the material model, which sums the lights.
//!
//! Short steps are `#[inline(always)]`, so that they compile for the caller's SIMD instruction set.
//! Long ones call `vectorized` themselves, since each inlined copy makes the build slower.

pub mod decals;
pub mod environment;
pub mod lanes;
pub mod lights;
mod maps;
mod microfacet;
pub mod occlusion;
mod parameters;
mod phong;
mod physical;
pub mod shading;
pub mod surface;
pub mod transmission;
