//! Turning the records of a text PLY file into numbers.

use super::header::{Element, Scalar};
use crate::error::quoted;
use crate::stream::is_padding;

/// Every number of some records, lengths of lists included.
#[derive(Default)]
pub(super) struct Table {
    pub values: Vec<f64>,
    /// Where each record starts in the text.
    pub starts: Vec<usize>,
}

/// Why a record could not be read.
enum Stop {
    /// The text ends before the record does.
    End,
    Fault(usize, String),
}

/// Fills `table` with up to `most` whole records, and returns how much of the text those took.
/// An error has the offset of its cause.
pub(super) fn parse(
    text: &[u8],
    is_last: bool,
    element: &Element,
    most: usize,
    table: &mut Table,
) -> Result<usize, (usize, String)> {
    // Only whole lines are read, so that no number is cut in two.
    let end = match is_last {
        true => text.iter().rposition(|byte| !is_padding(byte)),
        false => text.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')),
    };
    let mut cursor = Cursor { text: &text[..end.map_or(0, |last| last + 1)], at: 0 };
    table.values.clear();
    table.starts.clear();
    while table.starts.len() < most {
        cursor.skip_blanks();
        let (start, count) = (cursor.at, table.values.len());
        match cursor.record(element, &mut table.values) {
            Ok(()) => table.starts.push(start),
            Err(Stop::Fault(at, cause)) => return Err((at, cause)),
            Err(Stop::End) => {
                table.values.truncate(count);
                return Ok(start);
            }
        }
    }
    Ok(cursor.at)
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

    #[inline(always)]
    fn record(&mut self, element: &Element, values: &mut Vec<f64>) -> Result<(), Stop> {
        let start = self.at;
        for property in &element.properties {
            let mut count = 1;
            if let Some(scalar) = property.length {
                let length = self.number(scalar)?;
                values.push(length);
                count = length as usize;
            }
            for _ in 0..count {
                values.push(self.number(property.scalar)?);
            }
        }
        // With a value too many or too few, every later record would be read wrongly.
        while matches!(self.text.get(self.at), Some(b' ' | b'\t')) {
            self.at += 1;
        }
        if !matches!(self.text.get(self.at), None | Some(b'\n' | b'\r')) {
            let cause = "this line has more or fewer values than the header gives it";
            return Err(Stop::Fault(start, cause.into()));
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&mut self, scalar: Scalar) -> Result<f64, Stop> {
        self.skip_blanks();
        let rest = &self.text[self.at..];
        let read =
            if scalar.is_float() { fast_float2::parse_partial(rest).ok() } else { digits(rest) };
        match read {
            Some((value, length)) if rest.get(length).is_none_or(u8::is_ascii_whitespace) => {
                self.at += length;
                Ok(value)
            }
            _ => self.unusual_number(),
        }
    }

    /// Reads signs and fractions where integers are stated, decimal commas, and NaN as C prints it.
    #[cold]
    fn unusual_number(&mut self) -> Result<f64, Stop> {
        let word = self.text[self.at..].split(u8::is_ascii_whitespace).next().unwrap_or_default();
        if word.is_empty() {
            return Err(Stop::End);
        }
        let text = String::from_utf8_lossy(word).replace(',', ".").to_lowercase();
        let is_nan = ["nan(", "1.#"].iter().any(|it| text.trim_start_matches('-').starts_with(it));
        let value = text
            .parse()
            .ok()
            .or(is_nan.then_some(f64::NAN))
            .ok_or_else(|| Stop::Fault(self.at, format!("{} is not a number", quoted(word))))?;
        self.at += word.len();
        Ok(value)
    }
}

/// The value and the length of up to ten digits.
#[inline(always)]
fn digits(text: &[u8]) -> Option<(f64, usize)> {
    let digits = text.iter().take(10).map(|byte| byte.wrapping_sub(b'0')).take_while(|&it| it < 10);
    let (value, length) =
        digits.fold((0, 0), |(value, length), digit| (10 * value + i64::from(digit), length + 1));
    (length > 0).then_some((value as f64, length))
}
