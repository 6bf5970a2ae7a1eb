//! Runs the real binary, as a script or a person would.

mod artwork;
mod batches;
mod carving;
mod data_sets;
mod describing;
mod exporters;
mod faults;
mod fonts;
mod formats;
mod keeping;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod levels;
mod light;
mod likeness;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod memory;
mod messages;
mod other_readers;
mod passes;
mod pictures;
mod placing;
mod printing;
mod released;
mod support;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;
