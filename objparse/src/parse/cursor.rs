//! Reads plain numbers at speed, eight digits at a time in a `u64`.
//!
//! Where a number starts depends on the length of the one before, and that dependency would be the
//! bottleneck. So each number is assumed to be as long as the last of its kind. The check is a
//! well-predicted branch, which lets the processor work on several numbers at once.

use super::block::relative;
use super::digits::{classify, value_of};
use super::long_float::long_float;
use crate::text::PADDING;

/// The powers of ten that an `f64` holds exactly.
const POWERS_OF_TEN: [f64; 23] = {
    let mut powers = [1.0; 23];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10.0 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The length of a run of digits, with the constants that reading it needs.
#[derive(Clone, Copy)]
pub(super) struct Width {
    count: usize,
    /// The top bit of the byte after the digits, or zero if there are eight.
    stop: u64,
    /// Ten to the power of `count`.
    scale: u64,
}

impl Width {
    const ALL: [Self; 8] = {
        let mut all = [Self { count: 8, stop: 0, scale: 100_000_000 }; 8];
        let mut count = 1;
        while count < 8 {
            all[count - 1] =
                Self { count, stop: 0x80 << (8 * count), scale: 10u64.pow(count as u32) };
            count += 1;
        }
        all
    };
}

impl Default for Width {
    fn default() -> Self {
        Self::ALL[0]
    }
}

/// What the last decimal number looked like.
#[derive(Default)]
pub(super) struct Decimals {
    /// Whether commas are known to be decimal marks here.
    pub has_comma: bool,
    /// Whether it had so many digits that the next will not be short either.
    pub is_long: bool,
    fraction: [Width; 2],
}

/// A position in a line. Every method fails at the end of the window.
pub(super) struct Cursor<'a> {
    pub window: &'a [u8; PADDING],
    pub at: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.window.get(self.at).copied()
    }

    #[inline(always)]
    pub fn take(&mut self, byte: u8) -> bool {
        if self.peek() != Some(byte) {
            return false;
        }
        self.at += 1;
        true
    }

    #[inline(always)]
    fn skip_blanks(&mut self) -> Option<()> {
        while matches!(self.peek()?, b' ' | b'\t') {
            self.at += 1;
        }
        Some(())
    }

    /// Moves from the end of a value to the next one, or past the end of the line.
    #[inline(always)]
    pub fn has_more(&mut self) -> Option<bool> {
        let &[first, second] = self.window.get(self.at..)?.first_chunk()?;
        if first == b' ' && second > b' ' {
            self.at += 1;
            return Some(true);
        }
        if first == b'\n' {
            self.at += 1;
            return Some(false);
        }
        self.skip_blanks()?;
        match self.window.get(self.at..)?.first_chunk()? {
            b"\r\n" => self.at += 2,
            [b'\r' | b'\n', _] => self.at += 1,
            _ => return matches!(first, b' ' | b'\t').then_some(true),
        }
        Some(false)
    }

    #[inline(always)]
    pub fn expect_end(&mut self) -> Option<()> {
        (!self.has_more()?).then_some(())
    }

    /// Reads one to eight digits. `width` is the expected length, and is corrected if it is wrong.
    #[inline(always)]
    fn digits(&mut self, width: &mut Width) -> Option<u64> {
        let (values, stops) = self.eight_bytes()?;
        if stops & stops.wrapping_neg() != width.stop {
            std::hint::cold_path();
            *width = *Width::ALL.get((stops.trailing_zeros() as usize / 8).wrapping_sub(1))?;
        }
        self.at += width.count;
        Some(value_of(values, width.count))
    }

    /// Reads one to eight digits of unpredictable length, and returns their value and count.
    #[inline(always)]
    fn irregular_digits(&mut self) -> Option<(u64, usize)> {
        let (values, stops) = self.eight_bytes()?;
        let count = stops.trailing_zeros() as usize / 8;
        self.at += count;
        (count > 0).then(|| (value_of(values, count), count))
    }

    #[inline(always)]
    fn eight_bytes(&self) -> Option<(u64, u64)> {
        Some(classify(*self.window.get(self.at..)?.first_chunk()?))
    }

    /// Reads an index into a list of which the block has `count` entries so far.
    #[inline(always)]
    pub fn index(
        &mut self,
        count: usize,
        width: &mut Width,
        has_relative: &mut bool,
    ) -> Option<u32> {
        if self.take(b'-') {
            *has_relative = true;
            let back = self.digits(width)?;
            return (back != 0).then(|| relative(back as u32, count));
        }
        let index = self.digits(width)?;
        (index != 0).then_some(index as u32)
    }

    #[inline(always)]
    pub fn three_floats(&mut self, decimals: &mut Decimals) -> Option<[f64; 3]> {
        Some([self.inner_float(decimals)?, self.inner_float(decimals)?, self.float(decimals)?])
    }

    /// Reads a number that another must follow.
    #[inline(always)]
    pub fn inner_float(&mut self, decimals: &mut Decimals) -> Option<f64> {
        let value = self.float(decimals)?;
        self.has_more()?.then_some(value)
    }

    /// Reads a finite number that can be narrowed to `f32` without a second rounding error.
    #[inline(always)]
    pub fn float(&mut self, decimals: &mut Decimals) -> Option<f64> {
        const DROPPED_BITS: u64 = (1 << 29) - 1;
        let start = self.at;
        let short = if decimals.is_long { None } else { self.short_float(decimals) };
        let value = match short {
            Some(value) => value,
            None if decimals.has_comma => return None,
            None => {
                let (value, length) = long_float(self.window.get(start..)?)?;
                (self.at, decimals.is_long) = (start + length, length > 12);
                value
            }
        };
        (value.to_bits() & DROPPED_BITS != 1 << 28).then_some(value)
    }

    /// Reads up to 15 digits and a small exponent. They and their power of ten are exact in an
    /// `f64`, so one division or multiplication rounds correctly (Clinger, 1990).
    #[inline(always)]
    fn short_float(&mut self, decimals: &mut Decimals) -> Option<f64> {
        let mark = if decimals.has_comma { b',' } else { b'.' };
        let negative = self.peek()? == b'-';
        self.at += usize::from(negative);
        let (mut mantissa, whole_digits) = match *self.window.get(self.at..)?.first_chunk()? {
            [digit @ b'0'..=b'9', next] if next == mark => {
                self.at += 1;
                (u64::from(digit - b'0'), 1)
            }
            _ => self.irregular_digits()?,
        };
        let mut places = 0;
        if self.take(mark) {
            let [first, second] = &mut decimals.fraction;
            let fraction = self.digits(first)?;
            (mantissa, places) = (mantissa * first.scale + fraction, first.count);
            if places == 8 && self.peek()?.is_ascii_digit() {
                let fraction = self.digits(second)?;
                mantissa = mantissa.wrapping_mul(second.scale).wrapping_add(fraction);
                places += second.count;
            }
        }
        if whole_digits + places > 15 {
            return None;
        }
        let mantissa = mantissa as i64 as f64;
        let value = match self.peek()? {
            ..=b' ' => mantissa / POWERS_OF_TEN.get(places)?,
            b'e' | b'E' => match self.exponent()? - places as isize {
                power @ 0.. => mantissa * POWERS_OF_TEN.get(power as usize)?,
                power => mantissa / POWERS_OF_TEN.get(power.unsigned_abs())?,
            },
            _ => return None,
        };
        Some(f64::from_bits(value.to_bits() | u64::from(negative) << 63))
    }

    #[inline(always)]
    fn exponent(&mut self) -> Option<isize> {
        let &[_, sign] = self.window.get(self.at..)?.first_chunk()?;
        self.at += 1 + usize::from((sign == b'-') | (sign == b'+'));
        let exponent = self.irregular_digits()?.0 as isize;
        (self.peek()? <= b' ').then_some(if sign == b'-' { -exponent } else { exponent })
    }
}
