//! How a file that we write names another file.

use std::path::{Component, Path, Prefix};

/// The path of `file` as seen from `folder`, or `None` if either is missing.
pub(crate) fn to(file: &Path, folder: &Path) -> Option<Vec<u8>> {
    // The parent of a bare file name is empty.
    between(&file.canonicalize().ok()?, &Path::new(".").join(folder).canonicalize().ok()?)
}

/// It has `/` between folders, which every system reads. It is relative unless the file is on
/// another Windows drive, and never has the `\\?\` of a canonical path, which few programs know.
fn between(file: &Path, folder: &Path) -> Option<Vec<u8>> {
    let is_same_drive = file.components().next() == folder.components().next();
    let path = if is_same_drive { pathdiff::diff_paths(file, folder)? } else { file.to_owned() };
    let parts = path.components().filter(|part| *part != Component::RootDir);
    Some(parts.map(spelling).collect::<Vec<_>>().join(&b'/'))
}

fn spelling(part: Component<'_>) -> Vec<u8> {
    let prefix = if let Component::Prefix(prefix) = part { Some(prefix.kind()) } else { None };
    match prefix {
        Some(Prefix::VerbatimDisk(letter)) => vec![letter, b':'],
        Some(Prefix::VerbatimUNC(server, share)) => {
            [b"//", server.as_encoded_bytes(), b"/", share.as_encoded_bytes()].concat()
        }
        _ => part.as_os_str().as_encoded_bytes().to_vec(),
    }
}

#[cfg(all(test, windows))]
#[test]
fn a_file_on_another_drive_has_an_ordinary_path() {
    for (file, wanted) in [
        (r"\\?\C:\job\maps\oak.png", "../maps/oak.png"),
        (r"\\?\D:\maps\oak.png", "D:/maps/oak.png"),
        (r"\\?\UNC\store\art\oak.png", "//store/art/oak.png"),
    ] {
        let found = between(Path::new(file), Path::new(r"\\?\C:\job\out")).unwrap();
        assert_eq!(String::from_utf8(found).unwrap(), wanted);
    }
}
