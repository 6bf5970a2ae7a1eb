//! The viewer's controls, which the window and the web page share. No window system is in it.
//!
//! A shell turns its own events into [`Event`]s, gives the time with each call, and shows the
//! [`Frame`]s. This is no API: it may change in any release.

#![doc(hidden)]
#![forbid(unsafe_code)]

mod command;
mod demo;
mod grid;
mod keys;
mod look;
mod navigation;
mod playback;
mod pointers;
mod report;
mod section;
mod viewer;

#[cfg(test)]
mod tests;

pub use command::{Command, Request};
pub use demo::Demo;
pub use keys::{HELP, Key};
pub use pointers::{Button, PointerEvent};
pub use report::Spot;
pub use viewer::{Event, Frame, Motion, Start, Viewer};
