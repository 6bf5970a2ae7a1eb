//! What can go wrong, and the wording of the messages.

use std::io;
use std::path::{Path, PathBuf};

use crate::limits::{MAX_CHARACTERS, MAX_CORNERS, MAX_OVERDRAW, MAX_SIDE};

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
        #[source]
        cause: Box<Error>,
    },
    /// A file could not be read.
    #[error("{0}")]
    Io(#[source] io::Error),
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
    /// A font has nothing near the weight that was asked for.
    #[error(
        "the font has no weight near {weight}: its nearest is {nearest}; \
         name a family that has one, or a variable font"
    )]
    #[non_exhaustive]
    NoSuchWeight {
        /// What was asked for.
        weight: u16,
        /// The nearest that it has.
        nearest: u16,
    },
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
    #[error("not a PNG, JPEG, GIF, BMP, PNM, TGA, TIFF or WebP picture; export it as PNG")]
    UnknownFormat,
    /// A picture is damaged or cut short.
    #[error("the picture cannot be decoded ({}); export it again", printable(.reason))]
    #[non_exhaustive]
    InvalidPicture {
        /// What the decoder said.
        reason: String,
    },
    /// An SVG is malformed.
    #[error("the SVG cannot be read ({}); export it again as plain SVG", printable(.reason))]
    #[non_exhaustive]
    InvalidSvg {
        /// What is wrong, and where.
        reason: String,
    },
    /// An SVG paints nothing inside its view box.
    #[error("the SVG is empty: it paints nothing inside its view box")]
    EmptySvg,
    /// An SVG has over 500,000 corners, with its curves and strokes as polygons.
    #[error("the SVG has more corners than the limit of {MAX_CORNERS}; simplify its paths")]
    SvgTooDetailed,
    /// An SVG paints over its view box more than 256 times.
    #[error(
        "the SVG paints over its view box more often than the limit of {MAX_OVERDRAW}; merge its layers"
    )]
    SvgOverdrawn,
    /// An SVG links to a picture that cannot be read, or may not be.
    #[error(
        "the SVG's picture `{}` cannot be read: {}; embed it in the SVG",
        printable(.link),
        printable(.reason)
    )]
    #[non_exhaustive]
    SvgLink {
        /// The link, as the SVG gives it.
        link: String,
        /// Why not.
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
    /// A mesh's arrays are unusable: they are empty, hold NaN, or have an index out of range.
    #[error("the mesh is invalid: {reason}")]
    #[non_exhaustive]
    InvalidMesh {
        /// What is wrong.
        reason: String,
    },
    /// A mesh is not the surface of a solid, even with equal positions joined.
    #[error(
        "the mesh is not a closed solid: it has {}; repair it in a slicer or a mesh editor first",
        defects(.holes, .non_manifold_edges, .misoriented_edges)
    )]
    #[non_exhaustive]
    NotSolid {
        /// The middle of each hole.
        holes: Vec<[f32; 3]>,
        /// The middle of each edge that has more than two faces.
        non_manifold_edges: Vec<[f32; 3]>,
        /// The middle of each edge whose two faces are wound in opposite ways.
        misoriented_edges: Vec<[f32; 3]>,
    },
    /// A depth is not a positive number.
    #[error("the depth must be a finite number greater than 0")]
    Depth,
    /// A cut would reach a cylinder's axis or a sphere's centre, or leave nothing of the model.
    #[error("the cut is too deep: it would reach the model's core; give a smaller depth")]
    TooDeep,
    /// Artwork or its depth would be lost in the rounding of the mesh's `f32` coordinates.
    #[error(
        "the artwork or its depth is out of scale with the model's coordinates; \
         check their units, or move the model nearer to the origin"
    )]
    OutOfScale,
    /// A picture has nothing to carve.
    #[error(
        "the picture has no ink to carve; draw it in a dark colour on white, \
         or in any colour on a transparent background"
    )]
    NoInk,
    /// Artwork has more corners than can be carved.
    #[error(
        "the artwork's outlines have {count} corners, and the limit for carving is {limit}; \
         use less text, or a smaller picture with cleaner edges"
    )]
    #[non_exhaustive]
    TooDetailed {
        /// How many it has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// None of the ink lands on the model.
    #[error(
        "the artwork misses the model; check its position, its size and the side it comes from"
    )]
    Missed,
    /// No attempt gave a closed mesh.
    #[error(
        "the carved mesh would not be closed; move the artwork or change its depth a little, \
         and check that the model does not touch itself"
    )]
    Unclosed,
    /// A mesh may have defects, but has one under the artwork.
    #[error(
        "the surface under the artwork has a hole or a faulty edge at {}; \
         move the artwork, or repair the mesh there",
        format_point(*.at)
    )]
    #[non_exhaustive]
    DefectUnderArtwork {
        /// Where.
        at: [f32; 3],
    },
    /// A mesh may have defects, but every attempt would have added one.
    #[error(
        "the surface under the artwork cannot be cut cleanly at {}; move the artwork or change \
         its depth a little, and check that the model does not touch itself there",
        format_point(*.at)
    )]
    #[non_exhaustive]
    Uncuttable {
        /// Where.
        at: [f32; 3],
    },
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::File { path: path.to_owned(), cause: Box::new(self) }
    }
}

pub(crate) fn check_dimensions(width: u32, height: u32) -> Result<(), Error> {
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(Error::Dimensions { width, height }) }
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

/// The noun for each kind of defect, and what follows it.
const DEFECTS: [[&str; 2]; 3] = [
    ["hole", ""],
    ["edge", " with more than two faces"],
    ["edge", " between oppositely wound faces"],
];

fn counted(count: usize, [noun, detail]: [&str; 2]) -> String {
    format!("{count} {noun}{}{detail}", if count == 1 { "" } else { "s" })
}

/// Counts each kind of defect.
#[cfg(feature = "carve")]
pub(crate) fn count_defects(counts: [usize; 3]) -> String {
    let found = counts.into_iter().zip(DEFECTS).filter(|&(count, _)| count > 0);
    found.map(|(count, kind)| counted(count, kind)).collect::<Vec<_>>().join(" and ")
}

/// Counts each kind of defect, and says where the first few are.
fn defects(holes: &[[f32; 3]], non_manifold: &[[f32; 3]], misoriented: &[[f32; 3]]) -> String {
    const SHOWN: usize = 3;
    let kinds = [holes, non_manifold, misoriented].into_iter().zip(DEFECTS);
    let found = kinds.filter(|(places, _)| !places.is_empty());
    let described = found.map(|(places, kind)| {
        let shown: Vec<_> = places.iter().take(SHOWN).map(|&at| format_point(at)).collect();
        let more = if places.len() > SHOWN { " and elsewhere" } else { "" };
        format!("{}, at {}{more}", counted(places.len(), kind), shown.join(", "))
    });
    described.collect::<Vec<_>>().join("; ")
}

/// Writes a point with four significant digits in its largest coordinate.
pub(crate) fn format_point(point: [f32; 3]) -> String {
    let largest = point.iter().fold(1e-9_f32, |largest, value| largest.max(value.abs()));
    let scale = 10_f64.powf(f64::from(3.0 - largest.log10().floor()).max(0.0));
    let [x, y, z] = point.map(|value| (f64::from(value) * scale).round() / scale + 0.0);
    format!("({x}, {y}, {z})")
}
