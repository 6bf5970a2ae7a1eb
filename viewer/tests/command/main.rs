//! Runs the real binary, as a script or a person would.

mod artwork;
mod batches;
mod carving;
mod describing;
mod faults;
mod passes;
mod pictures;
mod support;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;
