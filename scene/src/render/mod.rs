//! From a prepared scene and a view to pixels.

mod backdrop;
pub mod batch;
pub mod cast;
mod depth_range;
pub mod film;
pub mod frame;
mod instance;
mod options;
mod painter;
mod pinhole;
mod raster;
mod region;
pub mod renderer;

pub use options::Method;
