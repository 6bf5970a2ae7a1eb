//! The fonts of a drawing's text, found as those of other text are.

use std::sync::{Arc, OnceLock};

use resvg::usvg::fontdb::{Database, FaceInfo, ID};
use resvg::usvg::{Font, FontFamily, FontResolver, FontStyle};

use crate::Error;
use crate::text::installed::{self, Wish};

pub(super) const DEFAULT_FAMILY: &str = "DejaVu Sans";

/// Sets `fault` if no font has one of the characters. `source` is the file's text.
pub(super) fn resolver<'a>(source: &'a str, fault: &'a OnceLock<Error>) -> FontResolver<'a> {
    FontResolver {
        select_font: Box::new(|font, loaded| Some(load(loaded, &select(font)?))),
        select_fallback: Box::new(|character, tried, loaded| {
            let embedded = installed::embedded(loaded.face(*tried.first()?)?.weight.0).ok()?.info;
            let mut faces =
                [&embedded].into_iter().chain(installed::fallbacks(&character.to_string()));
            let found =
                faces.find_map(|face| Some(load(loaded, face)).filter(|id| !tried.contains(id)));
            if found.is_none() {
                let place = |(line, text): (usize, &str)| {
                    Some((line, text.chars().position(|it| it == character)?))
                };
                let (line, column) = source.lines().enumerate().find_map(place).unwrap_or_default();
                _ = fault.set(Error::MissingGlyph {
                    character,
                    line: line + 1,
                    column: column + 1,
                });
            }
            found
        }),
    }
}

/// As in a browser, the default stands in if none of the families is installed.
fn select(font: &Font) -> Option<FaceInfo> {
    let wish =
        Wish { weight: Some(font.weight()), is_italic: Some(font.style() != FontStyle::Normal) };
    let names = font.families().iter().map(|family| match family {
        FontFamily::Named(name) => name.clone(),
        generic => generic.to_string(),
    });
    let mut names = names.chain([DEFAULT_FAMILY.to_owned()]);
    names.find_map(|name| installed::find(&name, wish).ok()).map(|face| face.info)
}

fn load(loaded: &mut Arc<Database>, face: &FaceInfo) -> ID {
    let is_same = |other: &&FaceInfo| other.post_script_name == face.post_script_name;
    let known = loaded.faces().find(is_same).map(|known| known.id);
    known.unwrap_or_else(|| Arc::make_mut(loaded).push_face_info(face.clone()))
}
