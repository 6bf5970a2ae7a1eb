//! Where an input comes from.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use graver::Demo;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    StandardInput,
    Demo(Demo),
}

impl From<PathBuf> for Source {
    fn from(path: PathBuf) -> Self {
        if path.as_os_str() == "-" { Self::StandardInput } else { Self::File(path) }
    }
}

impl Source {
    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::StandardInput => Path::new("<stdin>"),
            Self::Demo(demo) => Path::new(demo.scene_file().0),
        }
    }

    /// What outputs are called after.
    pub fn stem(&self) -> &OsStr {
        match self {
            Self::StandardInput => OsStr::new("stdin"),
            _ => self.name().file_stem().unwrap_or_default(),
        }
    }

    /// The stem with its extension.
    pub fn file_name(&self) -> &OsStr {
        self.path().and_then(Path::file_name).unwrap_or(self.stem())
    }

    pub fn path(&self) -> Option<&Path> {
        matches!(self, Self::File(_)).then(|| self.name())
    }
}
