//! What the `uri` of a buffer or an image leads to.

use data_url::DataUrl;

use crate::error::{Locate, quoted};

pub(super) enum Target<'a> {
    Bytes(Vec<u8>),
    /// A path, for the resolver, which undoes its escapes.
    File(&'a str),
}

/// The path in a URI, unless that holds its data or is a URL.
pub(super) fn path(uri: &str) -> Option<&str> {
    let uri = uri.trim();
    // One letter is a Windows drive.
    let is_scheme = |it: &str| it.len() > 1 && it.bytes().all(|it| it.is_ascii_alphanumeric());
    match uri.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => Some(rest),
        Some((scheme, _)) if is_scheme(scheme) => None,
        _ => Some(uri),
    }
}

pub(super) fn target(uri: &str) -> Result<Target<'_>, String> {
    if let Some(path) = path(uri) {
        return Ok(Target::File(path));
    }
    let data = DataUrl::process(uri).map_err(|_| {
        format!(
            "{} is a URL, and those are never fetched; name a file beside the model",
            quoted(uri)
        )
    })?;
    Ok(Target::Bytes(data.decode_to_vec().at("its data URI is damaged")?.0))
}
