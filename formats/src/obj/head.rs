//! The start of an OBJ or MTL file, where its exporter signs it and names its libraries.

use std::io::Read;

use crate::stream::{decoded, is_line_end};

/// Enough for any exporter's opening comments.
pub(super) const COMMENT_BYTES: u64 = 4 << 10;

/// Returns up to `limit` bytes of text, or as many as could be read.
pub(super) fn text(stream: impl Read, limit: u64) -> Vec<u8> {
    let mut text = Vec::new();
    _ = decoded(stream).take(limit).read_to_end(&mut text);
    text
}

pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_line_end).map(<[u8]>::trim_ascii)
}

/// Returns the words of the comments near the start, in lower case and parted by single spaces.
pub(super) fn comments(stream: impl Read) -> String {
    let text = text(stream, COMMENT_BYTES);
    let comments: Vec<_> = lines(&text).filter(|line| line.starts_with(b"#")).collect();
    let comments = String::from_utf8_lossy(&comments.join(&b' ')).to_lowercase();
    comments.split_whitespace().collect::<Vec<_>>().join(" ")
}
