//! Handing an element's records to what collects them, a run at a time.

use super::header::{Element, Encoding, Scalar};
use super::run::{Fault, Run, Splitter};
use super::text::{self, Table};
use crate::stream::Window;
use crate::{Error, Name, Place};

pub(super) type Collector<'a> = dyn FnMut(&Run<'_>) -> Result<(), Fault> + Send + 'a;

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
    let (name, mut tables) = (Name::from(&*element.name), Vec::<Table>::new());
    let fault =
        |place, record: usize, cause| Error::malformed(place, format!("{name} {record}: {cause}"));
    let mut done = if element.properties.is_empty() { element.count } else { 0 };
    while done < element.count {
        let (wanted, is_last) = (element.count - done, window.is_last);
        if encoding == Encoding::Text {
            for table in text::parse(window.bytes(), is_last, element, wanted, &mut tables) {
                let (bytes, starts) = (bytemuck::cast_slice(&table.values), &table.starts);
                feed(&mut splitter, bytes, starts.len(), collect).map_err(
                    |(record, _, cause)| fault(window.place(starts[record]), done + record, cause),
                )?;
                done += starts.len();
                if let Some((at, cause)) = table.fault.clone().filter(|_| done < element.count) {
                    return Err(fault(window.place(at), done, cause));
                }
                window.consume_text(table.length);
            }
            if done < element.count {
                window.widen()?;
            }
        } else {
            let fed = window.work_and_widen(|bytes| {
                let (count, length) = feed(&mut splitter, bytes, wanted, collect)?;
                done += count;
                Ok(length)
            })?;
            fed.map_err(|(record, at, cause): (usize, usize, String)| {
                let cause = format!("{cause} (at byte {})", window.offset + at as u64);
                fault(Place::in_file(window.name), done + record, cause)
            })?;
        }
        if done < element.count && is_last {
            let (stated, end) = (element.count, window.offset + window.bytes().len() as u64);
            let cause = format!(
                "the file ends at byte {end}, with {done} of the {stated} `{name}` elements that \
                 it states; check whether it was cut short"
            );
            return Err(Error::malformed(Place::in_file(window.name), cause));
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
