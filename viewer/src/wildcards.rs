//! `*` and `?` in inputs on Windows, whose shells leave them to the program.
//!
//! No file there can have either in its name. Other arguments are never expanded, since `*` is
//! fair text to engrave, and PowerShell drops the quotes that would say so.

use std::path::{Component, Path, PathBuf};

use crate::messages::Failure;

/// The files and folders that an input stands for, in order of name.
pub fn expand(input: &Path) -> Result<Vec<PathBuf>, Failure> {
    // The `?` of a `\\?\` prefix is no wildcard.
    let is_wild = |part: Component<'_>| matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']));
    if cfg!(windows) && input.components().any(is_wild) {
        matches(input)
    } else {
        Ok(vec![input.to_owned()])
    }
}

/// The same, for a command that takes one input.
pub fn expand_one(input: &Path) -> Result<PathBuf, Failure> {
    <[_; 1]>::try_from(expand(input)?).map(|[path]| path).map_err(|paths| {
        let (input, count) = (input.display(), paths.len());
        Failure::usage(format!("{input} matches {count} files, and this command takes one"))
    })
}

fn matches(input: &Path) -> Result<Vec<PathBuf>, Failure> {
    // Brackets are plain characters in Windows's patterns, and common in its names.
    let pattern = input.to_string_lossy().replace('[', "[[]");
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let found = glob::glob_with(&pattern, options).map_err(|it| Failure::in_file(input, it.msg))?;
    match found.collect::<Result<Vec<_>, _>>() {
        Ok(paths) if paths.is_empty() => Err(Failure::in_file(input, "no file matches")),
        found => found.map_err(|error| Failure::in_file(input, error)),
    }
}
