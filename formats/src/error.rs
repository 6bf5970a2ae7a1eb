//! Errors and warnings, each with the place that caused it.

use std::path::Path;
use std::{fmt, io};

use graver_objparse::{Name, Place, WarningKind};

/// Why a file could not be read. It prints as `FILE:LINE:COLUMN: cause`.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Place,
    cause: Option<Box<dyn std::error::Error + Send + Sync>>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be opened or read.
    Io(io::ErrorKind),
    /// Its content is wrong, or past a limit.
    Malformed,
    /// Its name does not tell its format, or that format's feature is off.
    UnknownFormat,
}

/// A fault that reading survived, such as a missing texture. It prints as an [`Error`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    message: String,
    place: Place,
    count: usize,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, place: Place, message: impl Into<String>) -> Self {
        // A library's account of a fault may quote the file.
        Self { kind, message: Name::from(message.into()).to_string(), place, cause: None }
    }

    pub(crate) fn malformed(place: Place, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, place, message)
    }

    pub(crate) fn unreadable(file: &Path, error: io::Error) -> Self {
        let (kind, message) = (error.kind(), format!("cannot read the file: {error}"));
        let cause = Some(error.into());
        Self { cause, ..Self::new(ErrorKind::Io(kind), Place::in_file(file), message) }
    }

    /// Returns the broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns the cause and its remedy, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns where the fault lies.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl Warning {
    pub(crate) fn new(place: Place, message: impl Into<String>) -> Self {
        Self { message: message.into(), place, count: 1 }
    }

    /// Adds it to a list. Past a hundred, it is only counted.
    pub(crate) fn add_to(self, list: &mut Vec<Self>) {
        const MOST_LISTED: usize = 100;
        match (list.len(), list.last_mut()) {
            (_, Some(last)) if (&last.place, &last.message) == (&self.place, &self.message) => {}
            (..MOST_LISTED, _) => list.push(self),
            (MOST_LISTED, _) | (_, None) => {
                list.push(Self::new(self.place, "more faults are not listed"))
            }
            (_, Some(last)) => last.count += 1,
        }
    }

    /// An OBJ file's warnings. An omitted one that repeats a listed one is counted with that.
    pub(crate) fn from_obj(warnings: &[graver_objparse::Warning]) -> Vec<Self> {
        let (mut converted, mut counted) = (Vec::new(), 0);
        for warning in warnings {
            let mut kind = warning.kind().clone();
            if let WarningKind::Omitted { count, .. } = &mut kind {
                *count -= std::mem::take(&mut counted);
                if *count == 0 {
                    continue;
                }
            }
            counted += warning.omitted_repeats();
            let count = 1 + warning.omitted_repeats();
            converted.push(Self { count, ..Self::new(warning.place().clone(), kind.to_string()) });
        }
        converted
    }

    /// Returns how many faults it stands for: 1, and any that say the same but are not listed.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns the cause and its effect, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns where the fault lies.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.message)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_deref().map(|cause| cause as _)
    }
}

impl From<graver_objparse::Error> for Error {
    fn from(error: graver_objparse::Error) -> Self {
        let kind = match error.kind() {
            graver_objparse::ErrorKind::Io(cause) => ErrorKind::Io(cause.kind()),
            _ => ErrorKind::Malformed,
        };
        let (message, place) = (error.kind().to_string(), error.place().clone());
        Self { kind, message, place, cause: Some(error.into()) }
    }
}

impl From<&graver_objparse::Warning> for Warning {
    fn from(warning: &graver_objparse::Warning) -> Self {
        Self::new(warning.place().clone(), warning.kind().to_string())
    }
}

/// For an asset that a writer must refuse.
pub(crate) fn invalid_input(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}

/// Putting the place in a file before the cause of a fault.
pub(crate) trait Locate<T> {
    fn at(self, place: impl fmt::Display) -> Result<T, String>;
}

impl<T, E: fmt::Display> Locate<T> for Result<T, E> {
    fn at(self, place: impl fmt::Display) -> Result<T, String> {
        self.map_err(|cause| format!("{place}: {cause}"))
    }
}

/// The start of a file's own words, safe to print.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 200;
    let (text, length) = (text.as_ref(), text.as_ref().len());
    let more = if length > LONGEST { "…" } else { "" };
    format!("`{}{more}`", Name::from(&text[..length.min(LONGEST)]))
}
