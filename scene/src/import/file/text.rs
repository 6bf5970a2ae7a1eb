//! A scene file's text: parsing it, and pointing at its lines.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;

use super::{advice, schema};
use crate::import::text::place_in;
use crate::{Error, Place};

const VERSION: i64 = 1;

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub name: &'a Path,
    pub text: &'a str,
}

impl Text<'_> {
    pub fn place(&self, span: Range<usize>) -> Place {
        place_in(self.name, self.text, span.start)
    }

    pub fn fault<T>(&self, spanned: &Spanned<T>, cause: impl std::fmt::Display) -> Error {
        Error::malformed(cause).at(self.place(spanned.span()))
    }

    /// Runs `build` on a value, and points its error there unless it knows a closer place.
    pub fn within<'v, T, U>(
        &self,
        spanned: &'v Spanned<T>,
        build: impl FnOnce(&'v T) -> Result<U, Error>,
    ) -> Result<U, Error> {
        build(spanned.get_ref()).map_err(|error| error.at(self.place(spanned.span())))
    }

    pub fn parse_file(&self) -> Result<schema::File, Error> {
        check_version(*self)?;
        self.parse()
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(self.text).map_err(|error| {
            let place = self.place(error.span().unwrap_or_default());
            let cause = advice::cause(&error, self.text, place.text().unwrap_or_default());
            Error::malformed(cause).at(place).caused_by(error)
        })
    }
}

fn check_version(text: Text<'_>) -> Result<(), Error> {
    let Some(version) = text.parse::<schema::Header>()?.version else {
        let cause =
            format!("this is not a scene file: its first line must be `version = {VERSION}`");
        return Err(Error::malformed(cause).at(text.place(0..0)));
    };
    match version.get_ref().as_integer() {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(text.fault(
            &version,
            format!(
                "the file is version {newer}, and this Graver reads up to {VERSION}; upgrade Graver"
            ),
        )),
        _ => {
            Err(text
                .fault(&version, format!("there is no such version; write `version = {VERSION}`")))
        }
    }
}
