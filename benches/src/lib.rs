//! What the benchmarks and the comparisons with peers share.

#[cfg(feature = "geometry")]
pub mod collide;
pub mod loads;
pub mod models;
pub mod obj_files;
#[cfg(feature = "geometry")]
pub mod peers;
#[cfg(feature = "raster")]
pub mod raster;
#[cfg(feature = "geometry")]
pub mod rays;
pub mod report;
pub mod timing;
