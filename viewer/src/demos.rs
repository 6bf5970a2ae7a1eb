//! `graver demo`.

use std::path::Path;

use graver::Demo;

use crate::messages::{Failure, Messages};
use crate::output::{self, Staged};

/// Writes the files, unless that would replace one that was edited.
pub fn write(demo: Demo, folder: &Path, messages: &Messages) -> Result<(), Failure> {
    for (name, bytes) in demo.files() {
        let path = folder.join(name);
        if path.exists() && std::fs::read(&path).ok().as_deref() != Some(bytes) {
            return Err(Failure::in_file(
                &path,
                "it exists and differs; remove it, or choose another folder",
            ));
        }
    }
    output::create_folder(folder)?;
    let mut files = Staged::default();
    for (name, bytes) in demo.files() {
        files.write(&folder.join(name), |file| file.write_all(bytes))?;
    }
    files.commit()?;
    let scene = folder.join(demo.scene_file().0);
    messages.tell(format!("Edit it, and see each change with: graver --watch {}", scene.display()));
    Ok(())
}
