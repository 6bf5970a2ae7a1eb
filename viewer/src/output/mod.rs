//! Writing files that appear whole or not at all, and never in place of an input.

mod folder;
mod inputs;
mod parts;
mod staged;

use std::io::{self, Write};

pub use folder::{create_folder, folder_of, resolved};
pub use inputs::FileSet;
pub use staged::Staged;

use crate::messages::Failure;

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    let written = out.write_all(bytes).and_then(|()| out.flush());
    written.map_err(|error| Failure::new(format!("cannot write to standard output: {error}")))
}
