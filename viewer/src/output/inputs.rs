//! The files that no output may replace.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::messages::Failure;

/// Files that exist, by their canonical paths.
#[derive(Debug, Default)]
pub struct FileSet(HashSet<PathBuf>);

impl<P: AsRef<Path>> FromIterator<P> for FileSet {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        let mut files = Self::default();
        files.extend(paths);
        files
    }
}

impl FileSet {
    pub fn extend(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.0.extend(paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()));
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.0.is_empty() && fs::canonicalize(path).is_ok_and(|path| self.0.contains(&path))
    }

    /// Refuses an output that would replace one of these inputs.
    pub fn protect(&self, output: &Path) -> Result<(), Failure> {
        if self.contains(output) {
            return Err(Failure::in_file(
                output,
                "this is an input, or the texture of one, so it is not replaced; choose another name for the output",
            ));
        }
        Ok(())
    }
}
