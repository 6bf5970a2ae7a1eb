//! The text of a scene file or a camera file.

use std::borrow::Cow;
use std::path::Path;

use crate::{Error, Place};

pub(super) fn decode<'a>(bytes: &'a [u8], name: &Path) -> Result<Cow<'a, str>, Error> {
    let (mut decoded, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = decoded.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged) {
        let place = place_in(name, &decoded, at);
        return Err(Error::malformed("the text is not UTF-8; save it as UTF-8").at(place));
    }
    // Zeros pad some files, and Ctrl-Z ends those from DOS.
    let length = decoded.trim_end_matches(['\0', '\x1a', '\r', '\n']).len();
    if decoded[length..].contains(['\0', '\x1a']) {
        decoded.to_mut().truncate(length);
    }
    // Classic Mac OS ends lines with CR alone.
    Ok(if decoded.contains('\n') { decoded } else { decoded.replace('\r', "\n").into() })
}

pub(super) fn place_in(name: &Path, text: &str, offset: usize) -> Place {
    Place::from(&graver_formats::Place::in_text(name, text, offset))
}
