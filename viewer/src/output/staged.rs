//! The files of one result, which all appear together or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::folder::folder_of;
use super::parts::Parts;
use crate::messages::Failure;

/// Dropping it removes whatever was not committed.
#[derive(Debug, Default)]
pub struct Staged(Vec<Output>);

#[derive(Debug)]
struct Output {
    path: PathBuf,
    part: PathBuf,
    /// Where the file that it replaces waits, until the rest are in place.
    replaced: Option<PathBuf>,
}

impl Staged {
    /// Fills a hidden file beside `path`.
    pub fn write(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let filled = self.create(path).and_then(|file| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            fill(&mut writer).and_then(|()| writer.flush())
        });
        filled.map_err(|error| cannot_write(path, &error))
    }

    fn create(&mut self, path: &Path) -> io::Result<File> {
        let existing = fs::metadata(path).ok();
        // A pipe or a device cannot be renamed over.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return File::create(path);
        }
        let (file, part) = Parts::lock().create(folder_of(path))?;
        self.0.push(Output { path: path.to_owned(), part, replaced: None });
        existing.inspect(|existing| copy_access(existing, &file));
        Ok(file)
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Gives every file its name. If one cannot have it, the files that were there are put back.
    pub fn commit(mut self) -> Result<(), Failure> {
        let (mut parts, count) = (Parts::lock(), self.0.len());
        for index in 0..count {
            if let Err(error) = self.0[index].put_in_place(index + 1 < count, &mut parts) {
                for placed in &self.0[..index] {
                    _ = fs::remove_file(&placed.path);
                }
                for output in &self.0[..=index] {
                    output.replaced.iter().for_each(|old| _ = fs::rename(old, &output.path));
                }
                return Err(cannot_write(&self.0[index].path, &error));
            }
        }
        Ok(())
    }
}

impl Output {
    fn put_in_place(&mut self, keeps_old: bool, parts: &mut Parts) -> io::Result<()> {
        if keeps_old && self.path.symlink_metadata().is_ok() {
            let (_, old) = parts.create(folder_of(&self.path))?;
            fs::rename(&self.path, &old).inspect_err(|_| parts.remove(&old))?;
            self.replaced = Some(old);
        }
        fs::rename(&self.part, &self.path)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let mut parts = Parts::lock();
        for Output { part, replaced, .. } in &self.0 {
            replaced.iter().chain([part]).for_each(|part| parts.remove(part));
        }
    }
}

/// Gives `file` the owner and the permissions of the one that it replaces, as far as we may.
#[cfg(unix)]
fn copy_access(old: &Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may set the owner, and anyone in a group may set that.
    _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
    _ = file.set_permissions(old.permissions());
}

/// Windows gives a file its folder's permissions.
#[cfg(not(unix))]
fn copy_access(_: &Metadata, _: &File) {}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let folder = folder_of(path);
    let cause = if folder.is_dir() {
        error.to_string()
    } else {
        format!("there is no folder {}", folder.display())
    };
    Failure::in_file(path, format!("cannot write the file: {cause}"))
}

#[test]
fn a_name_that_is_refused_at_the_last_moment_brings_the_old_files_back() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, last] = ["old", "new", "last"].map(|name| folder.path().join(name));
    fs::write(&old, "before").unwrap();
    let mut files = Staged::default();
    for path in [&old, &new, &last] {
        files.write(path, |out| out.write_all(b"after")).unwrap();
    }
    fs::create_dir(&last).unwrap();
    assert!(files.commit().unwrap_err().text().contains("last: cannot write"));
    assert_eq!(fs::read(&old).unwrap(), b"before");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
