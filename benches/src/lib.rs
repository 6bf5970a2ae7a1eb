//! What the benchmarks and the comparisons with peers share.

pub mod models;
pub mod obj_files;
#[cfg(feature = "geometry")]
pub mod rays;
#[cfg(feature = "raster")]
pub mod raster;
pub mod report;
pub mod timing;
