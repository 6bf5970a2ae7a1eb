//! The OBJ parser.
//!
//! Threads take blocks of text and parse each with no knowledge of the others (`block`): plain
//! lines in `fast`, and whatever that declines in `general`. The blocks then pass in file order
//! (`pipeline`) through the `assembler`, which settles their indices and feeds either view.

mod assembler;
mod block;
mod cursor;
mod fast;
mod general;
mod pipeline;
#[cfg(test)]
mod tests;

pub(crate) use assembler::{Outline, Sink};
pub(crate) use block::{Block, Element, Run};
pub(crate) use pipeline::parse_obj;
