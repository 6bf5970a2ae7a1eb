//! The choice of a font.

use std::path::Path;

use cosmic_text::fontdb::FaceInfo;

use super::face::{self, Face};
use super::installed::{self, Wish};
use crate::Error;

/// A font that is further than this from the weight that is asked for would surprise.
const MAX_WEIGHT_GAP: u16 = 150;

/// The font that text is set in. The default, DejaVu Sans Bold, is embedded, and so gives the
/// same result on every machine.
///
/// Characters that a font lacks come from the embedded one, and then from those installed.
/// Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Font(Choice);

#[derive(Clone, Debug, Default)]
enum Choice {
    #[default]
    Embedded,
    Named(String),
    Loaded(FaceInfo),
}

impl Font {
    /// Names an installed font, which is looked up when text is set in it.
    ///
    /// A family (`Noto Serif`) gives its regular face, and a PostScript name (`NotoSerif-Bold`)
    /// that face. So does a family with a style (`Noto Serif Bold Italic`), which may be a named
    /// instance of a variable font. Letter case, spaces and hyphens do not matter.
    /// `serif`, `sans-serif` and `monospace` give the system's choice.
    #[must_use]
    pub fn named(name: impl Into<String>) -> Self {
        Self(Choice::Named(name.into()))
    }

    /// Reads a TrueType or OpenType file, or the first face of a collection. A variable font gives
    /// its regular weight.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a font with outlines.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let font = std::fs::read(path).map_err(Error::Io).and_then(Self::from_bytes);
        font.map_err(|error| error.in_file(path))
    }

    /// Takes the contents of a font file; see [`open`](Self::open).
    ///
    /// # Errors
    /// If they are not a font with outlines.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        face::describe(bytes.into())
            .map(|face| Self(Choice::Loaded(face)))
            .ok_or(Error::InvalidFont)
    }

    pub(super) fn face(&self, weight: Option<u16>) -> Result<Face, Error> {
        let face = match &self.0 {
            Choice::Embedded => installed::embedded(weight.unwrap_or(installed::BOLD))?,
            Choice::Named(name) => installed::find(name, Wish { weight, is_italic: None })?,
            Choice::Loaded(info) => Face::regular(info).with_weight(weight),
        };
        let nearest = face.info.weight.0;
        match weight {
            Some(weight) if weight.abs_diff(nearest) > MAX_WEIGHT_GAP => {
                Err(Error::NoSuchWeight { weight, nearest })
            }
            _ => Ok(face),
        }
    }
}
