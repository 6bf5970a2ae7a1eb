//! What the page's worker calls: the viewer's controls, and what they show. Times are in
//! milliseconds, and errors are thrown with their text.

#![cfg(target_family = "wasm")]
#![allow(missing_debug_implementations, reason = "only JavaScript sees these types")]

mod engrave_demo;
mod files;
mod label;
mod lettering;
mod model;
mod page;
