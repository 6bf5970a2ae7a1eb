//! Handing an element's records to what collects them, a run at a time.

use super::header::{Element, Encoding, Scalar};
use super::run::{Fault, Run, Splitter};
use super::text::{self, Table};
use crate::stream::Window;
use crate::{Error, Name, Place};

pub(super) type Collector<'a> = dyn FnMut(&Run<'_>) -> Result<(), Fault> + 'a;

pub(super) fn read(
    window: &mut Window<'_>,
    element: &Element,
    encoding: Encoding,
    collect: &mut Collector<'_>,
) -> Result<(), Error> {
    let mut splitter = match encoding {
        Encoding::Text => Splitter::new(element, false, |_| Scalar::F64),
        _ => {
            let is_swapped = (encoding == Encoding::BigEndian) != cfg!(target_endian = "big");
            Splitter::new(element, is_swapped, |scalar| scalar)
        }
    };
    let (name, mut table) = (Name::from(&*element.name), Table::default());
    let mut done = if element.properties.is_empty() { element.count } else { 0 };
    while done < element.count {
        let wanted = element.count - done;
        let fault = |place, record: usize, cause| {
            Error::malformed(place, format!("{name} {}: {cause}", done + record))
        };
        if encoding == Encoding::Text {
            let length =
                text::parse(window.bytes(), window.is_last, element, wanted, &mut table)
                    .map_err(|(at, cause)| fault(window.place(at), table.starts.len(), cause))?;
            let bytes = bytemuck::cast_slice(&table.values);
            let (count, _) = feed(&mut splitter, bytes, table.starts.len(), collect).map_err(
                |(record, _, cause)| fault(window.place(table.starts[record]), record, cause),
            )?;
            window.consume_text(length);
            done += count;
        } else {
            let (count, length) = feed(&mut splitter, window.bytes(), wanted, collect).map_err(
                |(record, at, cause)| {
                    let cause = format!("{cause} (at byte {})", window.offset + at as u64);
                    fault(Place::in_file(window.name), record, cause)
                },
            )?;
            window.consume(length);
            done += count;
        }
        if done < element.count && window.is_last {
            let (stated, end) = (element.count, window.offset + window.bytes().len() as u64);
            let cause = format!(
                "the file ends at byte {end}, with {done} of the {stated} `{name}` elements that \
                 it states; check whether it was cut short"
            );
            return Err(Error::malformed(Place::in_file(window.name), cause));
        }
        if done < element.count {
            window.widen()?;
        }
    }
    Ok(())
}

/// Collects up to `most` whole records, and returns their count and their bytes. An error has the
/// index and the offset of its record.
fn feed(
    splitter: &mut Splitter,
    bytes: &[u8],
    most: usize,
    collect: &mut Collector<'_>,
) -> Result<(usize, usize), (usize, usize, String)> {
    let (mut count, mut length) = (0, 0);
    while count < most {
        let run = splitter.next(&bytes[length..], most - count);
        let Some(run) = run.map_err(|cause| (count, length, cause))? else { break };
        collect(&run).map_err(|(at, cause)| (count + at, length + at * run.stride, cause))?;
        (count, length) = (count + run.len(), length + run.len() * run.stride);
    }
    Ok((count, length))
}
