//! The plain numbers that make up most of a text file, read eight bytes at a time.
//!
//! Where a number starts depends on the length of the one before, which would leave the processor
//! waiting. So each run of digits is taken to be as long as the last of its kind, and then checked.

const POWERS_OF_TEN: [u32; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Reads runs of one to seven digits.
#[derive(Clone, Copy)]
pub(super) struct Digits {
    count: usize,
    /// The top bit of the byte after the last run.
    stop: u64,
}

impl Default for Digits {
    fn default() -> Self {
        Self { count: 1, stop: 0x80 << 8 }
    }
}

impl Digits {
    /// The value and the length of the run that `text` starts with. The sums are Lemire's (2021).
    #[inline(always)]
    fn read(&mut self, text: &[u8]) -> Option<(u32, usize)> {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let values = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH * u64::from(b'0'));
        let others = (values.wrapping_add(EACH * (0x80 - 10)) | values) & (EACH * 0x80);
        let stop = others & others.wrapping_neg();
        if stop != self.stop {
            std::hint::cold_path();
            let count =
                Some(stop.trailing_zeros() as usize / 8).filter(|it| (1..8).contains(it))?;
            *self = Self { count, stop };
        }
        let count = self.count % 8;
        let ones = values << (64 - 8 * count);
        let tens = (ones.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00FF_00FF_00FF_00FF;
        let hundreds = (tens.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_FFFF_0000_FFFF;
        Some(((hundreds.wrapping_mul(1 + (10_000 << 32)) >> 32) as u32, count))
    }

    /// The number that `text` starts with, where an integer is likely, and its length.
    #[inline(always)]
    pub fn whole(&mut self, text: &[u8]) -> Option<(f64, usize)> {
        self.read(text).map(|(value, length)| (value.into(), length)).or_else(|| any(text))
    }

    /// The same where a fraction is likely, whose digits these are.
    #[inline(always)]
    pub fn decimal(&mut self, text: &[u8]) -> Option<(f64, usize)> {
        self.short_decimal(text).or_else(|| any(text))
    }

    /// Its digits and their power of ten are exact in an `f64`, so one division rounds correctly.
    #[inline(always)]
    fn short_decimal(&mut self, text: &[u8]) -> Option<(f64, usize)> {
        let text: &[u8; 20] = text.first_chunk()?;
        let (mut point, mut whole) = (usize::from(text[0] == b'-'), 0);
        while point < 8 && text[point].is_ascii_digit() {
            (point, whole) = (point + 1, 10 * whole + i64::from(text[point] - b'0'));
        }
        let (fraction, places) = self.read(text[point..].strip_prefix(b".")?)?;
        let (length, scale) = (point + 1 + places, POWERS_OF_TEN[places]);
        let value = (whole * i64::from(scale) + i64::from(fraction)) as f64 / f64::from(scale);
        (!matches!(text[length], b'e' | b'E'))
            .then_some((if text[0] == b'-' { -value } else { value }, length))
    }
}

#[inline(never)]
fn any(text: &[u8]) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok()
}
