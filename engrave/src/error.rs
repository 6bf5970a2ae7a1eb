use std::io;
use std::path::{Path, PathBuf};

use crate::artwork::{MAX_CHARACTERS, MAX_SIDE};

/// Why artwork could not be made or carved. Each message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with a file.
    #[error("{}: {cause}", printable(&.path.to_string_lossy()))]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A file could not be read.
    #[error(transparent)]
    Io(io::Error),
    /// Text draws nothing.
    #[error("the text is blank; give at least one visible character")]
    BlankText,
    /// Text is over the limit of 10,000 characters.
    #[error("the text has {count} characters, and the limit is {MAX_CHARACTERS}; split it up")]
    #[non_exhaustive]
    TextTooLong {
        /// How many it has.
        count: usize,
    },
    /// No font has an outline for a character.
    #[error(
        "no font has an outline for {character:?} (U+{:04X}), character {column} of line {line}; {}",
        u32::from(*.character),
        font_advice(*.character)
    )]
    #[non_exhaustive]
    MissingGlyph {
        /// The character.
        character: char,
        /// Its line in the text, from 1.
        line: usize,
        /// Its place among that line's characters, from 1.
        column: usize,
    },
    /// No installed font has the name that was asked for.
    #[error(
        "no font named {name:?} is installed; give the path of a font file, or a name such as {}",
        printable(&.similar.join(", "))
    )]
    #[non_exhaustive]
    UnknownFont {
        /// The name.
        name: String,
        /// The most alike of the names that would work.
        similar: Vec<String>,
    },
    /// Bytes are not a font with outlines.
    #[error("not a font with outlines; use a .ttf, .otf or .ttc file (convert WOFF to one first)")]
    InvalidFont,
    /// A font size is not a positive number.
    #[error("the font size must be a finite number of pixels, at least 1")]
    FontSize,
    /// A gradient has no colours.
    #[error("ink needs at least one colour")]
    NoColors,
    /// Artwork has no pixels, or a side over the limit of 16,384.
    #[error(
        "the artwork is {width}×{height} pixels, but each side must be from 1 to {MAX_SIDE}; \
         use a smaller picture or font size"
    )]
    #[non_exhaustive]
    Dimensions {
        /// Its width in pixels.
        width: u32,
        /// Its height in pixels.
        height: u32,
    },
    /// A buffer's length does not match the picture's size.
    #[error("the picture needs {expected} bytes, four for each pixel, but has {found}")]
    #[non_exhaustive]
    PixelCount {
        /// Width × height × 4.
        expected: usize,
        /// The buffer's length.
        found: usize,
    },
    /// Bytes are not in a picture format that can be read.
    #[error("not a PNG, JPEG, GIF, BMP or WebP picture; export it as PNG")]
    UnknownFormat,
    /// A picture is damaged or cut short.
    #[error("the picture cannot be decoded ({}); export it again", printable(.reason))]
    #[non_exhaustive]
    InvalidPicture {
        /// What the decoder said.
        reason: String,
    },
    /// Text is not a `data:` URI.
    #[error("not a data URI; it must start like `data:image/png;base64,`")]
    InvalidDataUri,
    /// A `data:` URI's base64 is damaged or cut short.
    #[error("the data URI has bad base64 at character {position}; copy or encode it again")]
    #[non_exhaustive]
    InvalidBase64 {
        /// The place in the URI, from 1.
        position: usize,
    },
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::File { path: path.to_owned(), cause: Box::new(self) }
    }
}

/// Spells out control characters, which a terminal would obey.
fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

fn font_advice(character: char) -> &'static str {
    match character {
        _ if character.is_control() => "remove this control character",
        '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}' | '\u{20000}'..='\u{323AF}' => {
            "install a font that has it, such as Noto Sans CJK (`apt install fonts-noto-cjk`), \
             or name a font file"
        }
        '\u{1F000}'..='\u{1FAFF}' => {
            "colour emoji have none, so install a plain font such as Noto Emoji \
             (or `apt install fonts-symbola`), or use a picture"
        }
        _ => {
            "install a font that has it, such as one of the Noto family \
             (`apt install fonts-noto-core`), or name a font file"
        }
    }
}
