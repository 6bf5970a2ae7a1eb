//! The OBJ parser.
//!
//! Threads take blocks of text and parse each independently (`block_parser`): plain lines in
//! `fast`, and the rest in `general`. The blocks then pass in file order (`pipeline`) through the
//! `assembler`, which resolves their indices and builds a `Mesh` or an `Obj`.

mod assembler;
mod block;
mod block_parser;
mod cursor;
mod digits;
mod fast;
mod general;
mod long_float;
mod pipeline;
mod polypaint;
#[cfg(test)]
mod tests;

pub(crate) use assembler::{Metadata, ModelBuilder};
pub(crate) use block::{Block, Element, Run};
pub(crate) use pipeline::parse_obj;
