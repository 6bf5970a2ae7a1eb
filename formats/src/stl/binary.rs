//! Binary STL: a header, a count, and a record for each triangle.

use graver_objparse::Place;

use super::colors;
use super::facets::{Facet, Facets, Share};
use crate::Error;
use crate::stream::{Window, is_padding};
use crate::threads::{self, SHARE_BYTES};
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
    window.fill(HEADER_BYTES + 4)?;
    let stated = stated_count(window.bytes()).unwrap_or_default();
    let header = window.bytes()[..HEADER_BYTES].to_vec();
    window.consume(HEADER_BYTES + 4);

    let (mut facets, mut words) = (Facets::default(), Vec::new());
    facets.add_blocks(window, |window| read_block(window, stated, &mut words))?;
    window.fill(usize::MAX)?;
    let (extra, warning) = surplus(window.bytes(), &facets);
    facets.add_blocks(window, |window| read_block(window, stated + extra, &mut words))?;
    Ok(Facets { colors: colors::read(&header, words.iter().copied()), warning, ..facets })
}

/// Reads more of the file's `count` records, with their spare words. Says whether that was all.
fn read_block(
    window: &mut Window<'_>,
    count: usize,
    words: &mut Vec<u16>,
) -> Result<(Vec<Share>, bool), Error> {
    window.widen()?;
    let fault = |cause| Error::malformed(Place::in_file(window.name), cause);
    let (records, wanted): (&[Record], _) = (window.bytes().as_chunks().0, count - words.len());
    if window.is_last && records.len() < wanted {
        let held = words.len() + records.len();
        return Err(fault(format!(
            "this is not STL, or was cut short: it states {count} triangles and has room for {held}"
        )));
    }
    let records = &records[..records.len().min(wanted)];
    let shares =
        threads::map(records.chunks(2 * SHARE_BYTES / size_of::<Record>()).collect(), |records| {
            let mut share = Share::with_capacity(records.len());
            records
                .iter()
                .try_for_each(|record| facet(record).map(|it| share.add(it)))
                .map(|()| share)
        });
    let Some(shares) = shares.into_iter().collect() else {
        let number = words.len() + 1 + records.iter().take_while(|it| facet(it).is_some()).count();
        return Err(fault(format!(
            "triangle {number} has a corner that is not finite, so this is not STL or is damaged"
        )));
    };
    words.extend(records.iter().map(|&[.., low, high]| u16::from_le_bytes([low, high])));
    window.consume(size_of_val(records));
    Ok((shares, words.len() == count))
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
#[inline(always)]
fn facet(record: &Record) -> Option<Facet> {
    let mut words: [u32; 9] = bytemuck::pod_read_unaligned(&record[12..48]);
    words.iter_mut().for_each(|word| *word = u32::from_le(*word));
    let facet: Facet = bytemuck::cast(words);
    are_finite(facet.as_flattened()).then_some(facet)
}
