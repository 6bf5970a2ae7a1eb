//! Finding fonts by name. The system's are scanned at most once, and only when they are needed.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use cosmic_text::fontdb::{Database, FaceInfo, Family, Query, Stretch, Style, Weight};
use cosmic_text::skrifa::{FontRef, MetadataProvider};

use super::face::{self, Face};
use super::glyph;
use crate::Error;

pub(super) const BOLD: u16 = 700;

/// DejaVu Sans: bold, and then regular.
static EMBEDDED: LazyLock<Vec<FaceInfo>> = LazyLock::new(|| {
    [dejavu::sans::bold(), dejavu::sans::regular()].into_iter().filter_map(face::describe).collect()
});

static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The usual names of weights, as in OpenType's `usWeightClass`.
const WEIGHTS: [(&str, u16); 14] = [
    ("thin", 100),
    ("extralight", 200),
    ("ultralight", 200),
    ("light", 300),
    ("regular", 400),
    ("normal", 400),
    ("medium", 500),
    ("semibold", 600),
    ("demibold", 600),
    ("bold", 700),
    ("extrabold", 800),
    ("ultrabold", 800),
    ("black", 900),
    ("heavy", 900),
];

/// What is asked for besides a name. It overrides what the name says.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    pub weight: Option<u16>,
    pub is_italic: Option<bool>,
}

/// The embedded face that is nearest to a weight.
pub(crate) fn embedded(weight: u16) -> Result<Face, Error> {
    let nearest = EMBEDDED.iter().min_by_key(|face| face.weight.0.abs_diff(weight));
    nearest.map(Face::plain).ok_or(Error::InvalidFont)
}

/// The system's faces, in an order that does not depend on the file system's.
fn system() -> Vec<&'static FaceInfo> {
    // This font would draw any character as a box.
    let usable = SYSTEM.faces().filter(|face| !face.post_script_name.contains("LastResort"));
    let mut faces: Vec<_> = usable.collect();
    faces.sort_by_key(|face| (face.monospaced, &face.post_script_name));
    faces
}

/// The system's faces that have some of a text's characters, and an outline for each of those.
/// A shaper would otherwise stop at a font of bitmaps or colour layers.
pub(crate) fn fallbacks(text: &str) -> Vec<&'static FaceInfo> {
    let characters: BTreeSet<_> = text.chars().filter(|it| !it.is_whitespace()).collect();
    let is_useful = |font: FontRef<'_>| {
        let map = font.charmap();
        let mut glyphs = characters.iter().filter_map(|&it| map.map(it)).peekable();
        (glyphs.peek().is_some() && glyphs.all(|id| glyph::has_outline(&font, id))).then_some(())
    };
    system().into_iter().filter(|info| face::with_tables(info, is_useful).is_some()).collect()
}

fn normalized(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(crate) fn find(name: &str, wish: Wish) -> Result<Face, Error> {
    let (wanted, faces) = (normalized(name), Vec::from_iter(EMBEDDED.iter().chain(system())));
    let generic = match wanted.as_str() {
        "serif" => Some(Family::Serif),
        "sansserif" => Some(Family::SansSerif),
        "monospace" => Some(Family::Monospace),
        _ => None,
    };
    let regular =
        |family: &str| nearest(&members(&faces, family), Weight::NORMAL.0, false, Stretch::Normal);
    let named = generic
        .and_then(|generic| SYSTEM.query(&Query { families: &[generic], ..Query::default() }))
        .and_then(|id| SYSTEM.face(id).map(Face::regular))
        .or_else(|| regular(&wanted))
        .or_else(|| {
            faces
                .iter()
                .find(|it| normalized(&it.post_script_name) == wanted)
                .map(|it| Face::plain(it))
        })
        .or_else(|| {
            wanted.char_indices().rev().find_map(|(at, _)| styled(&faces, wanted.split_at(at)))
        })
        .or_else(|| regular(&format!("dejavu{}", generic.map(dejavu_name)?)))
        .ok_or_else(|| Error::UnknownFont {
            name: name.to_owned(),
            similar: similar(&wanted, faces.iter().copied()),
        })?;

    let FaceInfo { weight, style, stretch, .. } = named.info;
    let (weight, was_italic) = (wish.weight.unwrap_or(weight.0), style != Style::Normal);
    let is_italic = wish.is_italic.unwrap_or(was_italic);
    let moved = named.with_weight(wish.weight);
    if moved.info.weight.0 == weight && is_italic == was_italic {
        return Ok(moved);
    }
    let family = moved.info.families.first().map(|it| members(&faces, &normalized(&it.0)));
    Ok(family.and_then(|it| nearest(&it, weight, is_italic, stretch)).unwrap_or(moved))
}

fn members(faces: &[&'static FaceInfo], family: &str) -> Vec<&'static FaceInfo> {
    let is_member = |face: &&FaceInfo| {
        face.families.iter().any(|(name, _)| normalized(name) == family)
            && face::with_tables(face, |font| font.outline_glyphs().format()).is_some()
    };
    faces.iter().copied().filter(is_member).collect()
}

/// The slant counts most, then the width, and then the weight.
fn nearest(members: &[&FaceInfo], weight: u16, is_italic: bool, stretch: Stretch) -> Option<Face> {
    let forms = members.iter().flat_map(|info| {
        let instances = Face::styles(info).into_iter().map(|(_, face)| face);
        let slanted = instances.filter(|face| face.info.style != info.style).take(1);
        [Face::regular(info)].into_iter().chain(slanted)
    });
    forms.map(|face| face.with_weight(Some(weight))).min_by_key(|Face { info, .. }| {
        let width_gap = info.stretch.to_number().abs_diff(stretch.to_number());
        ((info.style != Style::Normal) != is_italic, width_gap, info.weight.0.abs_diff(weight))
    })
}

/// A family's face in a style that it names, or else one that the usual words describe.
fn styled(faces: &[&'static FaceInfo], (family, style): (&str, &str)) -> Option<Face> {
    let members = members(faces, family);
    let mut named = members.iter().flat_map(|info| Face::styles(info));
    named.find(|(name, _)| normalized(name) == style).map(|(_, face)| face).or_else(|| {
        let upright = style.strip_suffix("italic").or(style.strip_suffix("oblique"));
        let word = Some(upright.unwrap_or(style)).filter(|it| !it.is_empty()).unwrap_or("regular");
        let (_, weight) = WEIGHTS.into_iter().find(|&(name, _)| name == word)?;
        let face = nearest(&members, weight, upright.is_some(), Stretch::Normal)?;
        let is_right =
            face.info.weight.0 == weight && (face.info.style != Style::Normal) == upright.is_some();
        (is_right || style == "regular").then_some(face)
    })
}

/// Where the system names no font for a generic family, DejaVu's member stands in.
fn dejavu_name(generic: Family<'_>) -> &'static str {
    match generic {
        Family::Serif => "serif",
        Family::Monospace => "sansmono",
        _ => "sans",
    }
}

/// The three families that share the most pairs of letters with a name.
fn similar(wanted: &str, faces: impl Iterator<Item = &'static FaceInfo>) -> Vec<String> {
    let pairs = |name: &str| name.chars().zip(name.chars().skip(1)).collect::<BTreeSet<_>>();
    let names: BTreeSet<_> = faces.filter_map(|face| Some(&face.families.first()?.0)).collect();
    let (wanted, mut names) = (pairs(wanted), Vec::from_iter(names));
    names.sort_by_cached_key(|name| {
        (Reverse(pairs(&normalized(name)).intersection(&wanted).count()), name.len())
    });
    names.into_iter().take(3).cloned().collect()
}
