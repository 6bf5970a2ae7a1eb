//! Facets of text STL as nearly every exporter spells them, read at speed.

use super::facets::Facet;
use crate::stream::is_line_end;
use crate::vertices::are_finite;

/// Returns the facet that `text` starts with and what follows it, unless it is in any way unusual.
pub(super) fn facet(text: &[u8]) -> Option<(Facet, &[u8])> {
    let normal = after(b"facet normal ", text)?;
    let is_numeric = |byte: &u8| matches!(byte, b'\t'..=b'9' | b'e' | b'E');
    let length = normal.iter().position(|byte| !is_numeric(byte))?;
    let mut rest = after(b"outer loop", &normal[length.checked_sub(1)?..])?;
    let mut facet = Facet::default();
    for corner in &mut facet {
        rest = after(b"vertex", rest)?;
        for coordinate in corner {
            let number = blanks(rest)?;
            let length;
            (*coordinate, length) = fast_float2::parse_partial(number).ok()?;
            rest = &number[length..];
        }
    }
    let rest = after(b"endfacet", after(b"endloop", rest)?)?;
    let ends_line = rest.first().is_some_and(is_line_end);
    (ends_line && are_finite(facet.as_flattened())).then_some((facet, rest))
}

/// What follows at least one blank.
#[inline(always)]
fn blanks(text: &[u8]) -> Option<&[u8]> {
    text.split_first()
        .filter(|(first, _)| first.is_ascii_whitespace())
        .map(|it| it.1.trim_ascii_start())
}

#[inline(always)]
fn after<'a, const N: usize>(keyword: &[u8; N], text: &'a [u8]) -> Option<&'a [u8]> {
    let (word, rest) = blanks(text)?.split_first_chunk()?;
    (word == keyword).then_some(rest)
}
