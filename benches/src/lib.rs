//! What the benchmarks and the comparisons with peers share.

pub mod models;
pub mod obj_files;
pub mod report;
pub mod timing;
