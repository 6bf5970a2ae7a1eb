//! What becomes of the light and the surfaces that a renderer finds: pixels and passes.

mod files;
pub mod passes;
pub mod pixel;
mod tone;
mod visualize;
