//! Errors and warnings, each with the place that caused it.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why something could not be loaded, built or drawn. It prints as `FILE:LINE: cause`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Box<Place>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// A file's content is wrong, or past a limit.
    Malformed,
    /// A value makes no sense, such as a camera on its own target or a picture of no pixels.
    Invalid,
    /// There is nothing to draw.
    Empty,
}

/// A fault that loading survived, such as a missing texture. It prints as `FILE:LINE: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    message: String,
    place: Place,
}

/// Where in a file something is wrong, as far as that is known.
///
/// It prints as the start of a message: `FILE:LINE: `, `FILE: ` or nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub(crate) file: Option<PathBuf>,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) text: Option<String>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, message: printable(&cause.to_string()), place: Box::default() }
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn malformed(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    /// Gives the error a place, unless it has one already.
    pub(crate) fn at(mut self, place: impl Into<Place>) -> Self {
        if self.place.file.is_none() {
            *self.place = place.into();
        }
        self
    }

    /// Returns the broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns the cause and its remedy, without the place. It holds no control characters.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns where the fault lies.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl Warning {
    pub(crate) fn new(place: impl Into<Place>, cause: impl fmt::Display) -> Self {
        Self { message: printable(&cause.to_string()), place: place.into() }
    }

    /// Returns the cause and its remedy, without the place. It holds no control characters.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns where the fault lies.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl Place {
    /// The place of a byte in a file's decoded text.
    pub(crate) fn in_text(file: &Path, text: &str, offset: usize) -> Self {
        const LONGEST_SHOWN: usize = 160;
        let before = &text[..text.floor_char_boundary(offset)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        Self {
            file: Some(file.to_owned()),
            line: Some(before.matches('\n').count() + 1),
            column: Some(before.len() - start + 1),
            text: Some(printable(&line[..line.floor_char_boundary(LONGEST_SHOWN)])),
        }
    }

    /// Returns the file.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Returns the line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Returns the column in bytes, from 1.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// Returns the offending line, shortened and with control characters escaped.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.place, self.message)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(file) = &self.file else { return Ok(()) };
        let file = printable(&file.to_string_lossy());
        match self.line {
            Some(line) => write!(formatter, "{file}:{line}: "),
            None => write!(formatter, "{file}: "),
        }
    }
}

impl From<&Path> for Place {
    fn from(file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..Self::default() }
    }
}

impl From<&graver_objparse::Place> for Place {
    fn from(place: &graver_objparse::Place) -> Self {
        Self {
            file: place.file().map(Path::to_owned),
            line: place.line(),
            column: place.column(),
            text: place.text().map(str::to_owned),
        }
    }
}

impl From<&graver_objparse::Warning> for Warning {
    fn from(warning: &graver_objparse::Warning) -> Self {
        Self::new(warning.place(), warning.kind())
    }
}

impl From<graver_objparse::Error> for Error {
    fn from(error: graver_objparse::Error) -> Self {
        let kind = match error.kind() {
            graver_objparse::ErrorKind::Io { .. } => ErrorKind::Io,
            _ => ErrorKind::Malformed,
        };
        Self::new(kind, error.kind()).at(error.place())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error)
    }
}

macro_rules! invalid_values {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::invalid(error)
            }
        }
    )*};
}

invalid_values!(graver_geometry::Error, graver_projection::Error, graver_raster::Error);
#[cfg(feature = "file")]
invalid_values!(graver_engrave::Error);

/// Escapes control characters, so that text from a file cannot steer a terminal.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}
