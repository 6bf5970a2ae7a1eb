//! What the benchmarks and the comparisons with peers share.

pub mod models;
pub mod report;
pub mod timing;
