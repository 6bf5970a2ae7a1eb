//! Turning the records of a text PLY file into numbers.

use super::header::Element;
use super::numbers::Digits;
use crate::error::quoted;
use crate::stream::{is_line_end, is_padding, shares};
use crate::threads;

/// The records at the start of some text.
#[derive(Default)]
pub(super) struct Table {
    /// Every number, lengths of lists included.
    pub values: Vec<f64>,
    /// Where each record starts in the text.
    pub starts: Vec<usize>,
    /// How much of the text they took.
    pub length: usize,
    /// Where the next record is wrong, and why.
    pub fault: Option<(usize, String)>,
}

/// Why a record could not be read.
enum Stop {
    /// The text ends before the record does.
    End,
    Fault(usize, String),
}

/// Fills the first of `tables` with up to `most` records of whole lines, and returns them.
pub(super) fn parse<'a>(
    text: &[u8],
    is_last: bool,
    element: &Element,
    mut most: usize,
    tables: &'a mut Vec<Table>,
) -> &'a [Table] {
    let end =
        text.iter().rposition(|byte| if is_last { !is_padding(byte) } else { is_line_end(byte) });
    let text = &text[..end.map_or(0, |last| last + 1)];
    // Each share is read as if it started a record, and counts only if those before bear that out.
    let shares = shares(text, |text| text.iter().position(is_line_end));
    tables.resize_with(tables.len().max(shares.len()), Table::default);
    let work = shares.iter().zip(&mut *tables).collect();
    threads::map(work, |(share, table)| table.fill(share, element, most));
    let mut start = 0;
    for (index, share) in shares.iter().enumerate() {
        let table = &mut tables[index];
        if table.length < share.len() || table.starts.len() > most {
            table.fill(&text[start..], element, most);
            return &tables[..=index];
        }
        (start, most) = (start + share.len(), most - table.starts.len());
    }
    &tables[..shares.len()]
}

impl Table {
    fn fill(&mut self, text: &[u8], element: &Element, most: usize) {
        // Tables lie side by side, so threads that wrote to them in place would share cache lines.
        let Self { mut values, mut starts, .. } = std::mem::take(self);
        values.clear();
        starts.clear();
        let (mut cursor, mut fault) = (Cursor { text, at: 0 }, None);
        let mut digits = vec![[Digits::default(); 2]; element.properties.len()];
        while starts.len() < most {
            cursor.skip_blanks();
            let (start, count) = (cursor.at, values.len());
            if let Err(stop) = cursor.record(element, &mut digits, &mut values) {
                if let Stop::Fault(at, cause) = stop {
                    fault = Some((at, cause));
                }
                values.truncate(count);
                cursor.at = start;
                break;
            }
            starts.push(start);
        }
        *self = Self { values, starts, length: cursor.at, fault };
    }
}

struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    fn skip_blanks(&mut self) {
        while self.text.get(self.at).is_some_and(u8::is_ascii_whitespace) {
            self.at += 1;
        }
    }

    /// `digits` are those of each property's length and values.
    #[inline(always)]
    fn record(
        &mut self,
        element: &Element,
        digits: &mut [[Digits; 2]],
        values: &mut Vec<f64>,
    ) -> Result<(), Stop> {
        let start = self.at;
        for (property, [of_length, of_value]) in element.properties.iter().zip(digits) {
            let mut count = 1;
            if property.length.is_some() {
                let length = self.number(of_length, false)?;
                values.push(length);
                count = length as u32;
            }
            for _ in 0..count {
                values.push(self.number(of_value, property.scalar.is_float())?);
            }
        }
        if matches!(self.text.get(self.at), None | Some(b'\n')) {
            Ok(())
        } else {
            self.end_line(start)
        }
    }

    /// MeshLab writes values that its header does not state, so the rest of a line is skipped. But
    /// a record that began on an earlier line has taken those of the next one.
    #[inline(always)]
    fn end_line(&mut self, start: usize) -> Result<(), Stop> {
        let rest = self.text[self.at..].split(is_line_end).next().unwrap_or_default();
        if !rest.trim_ascii().is_empty() && self.text[start..self.at].iter().any(is_line_end) {
            return Err(Stop::Fault(
                start,
                "this line has fewer values than the header states".into(),
            ));
        }
        self.at += rest.len();
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, digits: &mut Digits, is_float: bool) -> Result<f64, Stop> {
        self.skip_blanks();
        let rest = &self.text[self.at..];
        let read = if is_float { digits.decimal(rest) } else { digits.whole(rest) };
        match read {
            Some((value, length)) if rest.get(length).is_none_or(u8::is_ascii_whitespace) => {
                self.at += length;
                Ok(value)
            }
            _ => {
                let (value, length) = unusual_number(rest, self.at)?;
                self.at += length;
                Ok(value)
            }
        }
    }
}

/// Reads signs and fractions where integers are stated, decimal commas, and NaN as C prints it.
#[cold]
fn unusual_number(text: &[u8], at: usize) -> Result<(f64, usize), Stop> {
    let word = text.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    if word.is_empty() {
        return Err(Stop::End);
    }
    let text = String::from_utf8_lossy(word).replace(',', ".").to_lowercase();
    let is_nan = ["nan(", "1.#"].iter().any(|it| text.trim_start_matches('-').starts_with(it));
    let value = text
        .parse()
        .ok()
        .or(is_nan.then_some(f64::NAN))
        .ok_or_else(|| Stop::Fault(at, format!("{} is not a number", quoted(word))))?;
    Ok((value, word.len()))
}
