//! Where in a file something stands.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::name::{Printable, excerpt};

/// Where in a file something stands. Lines and byte columns count from 1.
///
/// It displays as `FILE:LINE:COLUMN`, or as much of that as is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    file: Option<Arc<Path>>,
    location: Option<Box<Location>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Location {
    line: usize,
    column: usize,
    text: String,
}

impl Place {
    /// Returns the place that stands for a whole file.
    pub fn in_file(file: impl AsRef<Path>) -> Self {
        Self::whole(&Some(file.as_ref().into()))
    }

    /// Returns the place of the byte at `offset` in a file's `text`, whose lines end in `\n`.
    ///
    /// ```
    /// let place = graver_objparse::Place::in_text("a.txt", "one\ntwo\n", 5);
    /// assert_eq!((place.to_string(), place.text()), ("a.txt:2:2".into(), Some("two")));
    /// ```
    pub fn in_text(file: impl AsRef<Path>, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let number = before.matches('\n').count() + 1;
        let place = Self::in_line(number, line.as_bytes(), before.len() - start);
        Self { file: Some(file.as_ref().into()), ..place }
    }

    /// Returns the place `count` lines later, for text that is not the start of its file.
    #[must_use]
    pub fn after_lines(mut self, count: usize) -> Self {
        self.rebase(&self.file.clone(), count);
        self
    }

    /// Returns the file, unless the text came from memory or a reader and was given no name.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Returns the line, unless the whole file is meant.
    pub fn line(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.line)
    }

    /// Returns the column in bytes, unless the whole file is meant.
    pub fn column(&self) -> Option<usize> {
        self.location.as_ref().map(|location| location.column)
    }

    /// Returns the line's text, safe to print. A long line is cut to the part around the column.
    pub fn text(&self) -> Option<&str> {
        self.location.as_ref().map(|location| location.text.as_str())
    }

    pub(crate) fn whole(file: &Option<Arc<Path>>) -> Self {
        Self { file: file.clone(), location: None }
    }

    /// The place of the byte at `offset` in `text`, which is line number `line`.
    pub(crate) fn in_line(line: usize, text: &[u8], offset: usize) -> Self {
        const LEAD: usize = 100;
        let from = offset.saturating_sub(LEAD).min(text.len());
        let untabbed = |&byte: &u8| if byte == b'\t' { b' ' } else { byte };
        let shown: Vec<u8> = text[from..].iter().take(2 * LEAD).map(untabbed).collect();
        let text = format!("{}{}", if from > 0 { "…" } else { "" }, excerpt(&shown));
        Self { file: None, location: Some(Box::new(Location { line, column: offset + 1, text })) }
    }

    /// Turns a place in a block of text into one in the file that the block was cut from.
    pub(crate) fn rebase(&mut self, file: &Option<Arc<Path>>, lines_before: usize) {
        self.file = file.clone();
        if let Some(location) = &mut self.location {
            location.line += lines_before;
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => Printable(file.as_os_str().as_encoded_bytes()).fmt(f)?,
            None => f.write_str("<input>")?,
        }
        self.location
            .as_ref()
            .map_or(Ok(()), |location| write!(f, ":{}:{}", location.line, location.column))
    }
}
