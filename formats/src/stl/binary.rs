//! Binary STL: a header, a count, and a record for each triangle.

use graver_objparse::Place;

use super::colors;
use super::facets::{Facet, Facets};
use crate::Error;
use crate::stream::{Window, is_padding};
use crate::vertices::are_finite;

pub(super) type Record = [u8; 50];

const HEADER_BYTES: usize = 80;
/// Bytes that are not triangles give numbers of any size, and soon one this many times too large.
const MOST_GROWTH: f32 = 1e6;

/// `None` if there is no room for a header and a count.
pub(super) fn stated_count(start: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*start.get(HEADER_BYTES..)?.first_chunk()?) as usize)
}

pub(super) fn read(window: &mut Window<'_>) -> Result<Facets, Error> {
    window.widen()?;
    let stated = stated_count(window.bytes()).unwrap_or_default();
    let header = window.bytes()[..HEADER_BYTES].to_vec();
    window.consume(HEADER_BYTES + 4);

    let (mut facets, mut words) = (Facets::default(), Vec::new());
    let is_finite = add(window, stated, &mut facets, &mut words)?;
    if is_finite && words.len() < stated {
        let cause = format!(
            "this is not STL, or was cut short: it states {stated} triangles and has room for {}",
            words.len()
        );
        return Err(Error::malformed(Place::in_file(window.name), cause));
    }
    if is_finite {
        window.fill(usize::MAX)?;
    }
    let (extra, warning) = surplus(window.bytes(), &facets);
    if !(is_finite && add(window, stated + extra, &mut facets, &mut words)?) {
        let cause = format!(
            "triangle {} has a corner that is not finite, so this is not STL or is damaged",
            words.len() + 1
        );
        return Err(Error::malformed(Place::in_file(window.name), cause));
    }
    Ok(Facets { colors: colors::read(&header, words.iter().copied()), warning, ..facets })
}

/// Reads up to `count` records in all, with their spare words. Returns false at one that is not finite.
fn add(
    window: &mut Window<'_>,
    count: usize,
    facets: &mut Facets,
    words: &mut Vec<u16>,
) -> Result<bool, Error> {
    loop {
        let records: &[Record] = window.bytes().as_chunks().0;
        let records = &records[..records.len().min(count - words.len())];
        for record @ &[.., low, high] in records {
            let Some(facet) = facet(record) else { return Ok(false) };
            facets.add(facet);
            words.push(u16::from_le_bytes([low, high]));
        }
        window.consume(size_of_val(records));
        if words.len() == count || window.is_last {
            return Ok(true);
        }
        window.widen()?;
    }
}

/// How many more triangles to read from what follows the stated ones, and a warning about that.
fn surplus(rest: &[u8], facets: &Facets) -> (usize, Option<String>) {
    let Some(last) = rest.iter().rposition(|byte| !is_padding(byte)) else { return (0, None) };
    let is_text =
        rest[..=last].iter().take(12).all(|it| it.is_ascii_graphic() || it.is_ascii_whitespace());
    // Some exporters end with a word, such as `endsolid`.
    if is_text && last < size_of::<Record>() {
        return (0, None);
    }
    let (stated, records) = (facets.triangles.len(), rest.as_chunks().0);
    let extra = &records[..records.len().min(last / size_of::<Record>() + 1)];
    let largest =
        |values: &[[f32; 3]]| values.as_flattened().iter().fold(0.0, |a, b| b.abs().max(a));
    let most = MOST_GROWTH * largest(&facets.positions.values);
    let is_plausible = |record| facet(record).is_some_and(|facet| largest(&facet) <= most);
    // A file whose writer stopped early states 0.
    if !extra.is_empty() && (stated == 0 || (!is_text && extra.iter().all(is_plausible))) {
        let held = stated + extra.len();
        let cause = format!("it holds {held} triangles, but states {stated}; all are read");
        return (extra.len(), Some(cause));
    }
    let bytes = rest.len();
    (0, Some(format!("{bytes} bytes follow the last triangle that it states, and are not read")))
}

/// `None` if a corner is not finite.
fn facet(record: &Record) -> Option<Facet> {
    let vectors = record.as_chunks::<4>().0.as_chunks::<3>().0;
    let facet = [1, 2, 3].map(|corner| vectors[corner].map(f32::from_le_bytes));
    are_finite(facet.as_flattened()).then_some(facet)
}
