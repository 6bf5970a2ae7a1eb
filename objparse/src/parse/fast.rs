//! The parser for the plain `v`, `vt`, `vn` and `f` lines that make up nearly all of a file.
//!
//! It reports nothing. At anything unusual it gives up, leaving the block as it was, and the
//! general parser takes the line. Digits are read eight at a time, in a `u64`.

use super::block::{Block, Element, relative};
use crate::text::PADDING;

const POWERS_OF_TEN: [u64; 16] = {
    let mut powers = [1; 16];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// Parses lines from the start of `text` for as long as they are plain, and returns how many
/// bytes and lines that was. The zeros that pad a block end it.
pub(super) fn parse_lines(text: &[u8], block: &mut Block) -> (usize, usize) {
    let (mut rest, mut lines) = (text, 0);
    while let Some(length) = rest.first_chunk().and_then(|window| parse_line(window, block)) {
        rest = &rest[length..];
        lines += 1;
    }
    (text.len() - rest.len(), lines)
}

#[inline(always)]
fn parse_line(window: &[u8; PADDING], block: &mut Block) -> Option<usize> {
    let mut line = Cursor { window, at: 2 };
    match window {
        [b'f', b' ' | b'\t', ..] => {
            let start = block.corners.len();
            if face(&mut line, block).is_none() {
                block.drop_corners(start);
                return None;
            }
        }
        [b'v', b' ' | b'\t', ..] => position(&mut line, block)?,
        [b'v', b't', b' ' | b'\t', ..] => {
            line.at = 3;
            line.expect_more()?;
            let uv = [line.inner_float()? as f32, line.float()? as f32];
            if line.has_more()? {
                line.float()?;
                line.expect_end()?;
            }
            block.uvs.push(uv);
        }
        [b'v', b'n', b' ' | b'\t', ..] => {
            line.at = 3;
            line.expect_more()?;
            let [x, y, z] = line.three_floats()?;
            line.expect_end()?;
            block.normals.push([x as f32, y as f32, z as f32]);
        }
        _ => return None,
    }
    Some(line.at)
}

#[inline(always)]
fn position(line: &mut Cursor<'_>, block: &mut Block) -> Option<()> {
    line.expect_more()?;
    let [x, y, z] = line.three_floats()?;
    if line.has_more()? {
        let weight_or_red = line.float()?;
        if line.has_more()? {
            let (green, blue) = (line.inner_float()?, line.float()?);
            let mut alpha = 1.0;
            if line.has_more()? {
                alpha = line.float()?;
                line.expect_end()?;
            }
            block.add_color([weight_or_red as f32, green as f32, blue as f32, alpha as f32]);
        }
    }
    block.positions.push([x as f32, y as f32, z as f32]);
    block.wide_positions.push([x, y, z]);
    Some(())
}

#[inline(always)]
fn face(line: &mut Cursor<'_>, block: &mut Block) -> Option<()> {
    let [positions, uvs, normals] = block.counts();
    let mut size = 0;
    line.expect_more()?;
    loop {
        let position = line.index(positions, &mut block.has_relative)?;
        let (mut uv, mut normal) = (0, 0);
        if line.take(b'/') {
            if line.peek()? != b'/' {
                uv = line.index(uvs, &mut block.has_relative)?;
            }
            if line.take(b'/') {
                normal = line.index(normals, &mut block.has_relative)?;
            }
        }
        block.add_corner(position, [uv, normal]);
        size += 1;
        if !line.has_more()? {
            return (size >= 3).then(|| block.add_elements(Element::Face, size, 1));
        }
    }
}

/// A place in a line. Every method gives up at the end of the window.
struct Cursor<'a> {
    window: &'a [u8; PADDING],
    at: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.window.get(self.at).copied()
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        if self.peek() != Some(byte) {
            return false;
        }
        self.at += 1;
        true
    }

    /// Skips any blanks before the first value.
    #[inline(always)]
    fn expect_more(&mut self) -> Option<()> {
        while matches!(self.peek()?, b' ' | b'\t') {
            self.at += 1;
        }
        Some(())
    }

    /// Moves from the end of a value to the next one, or past the end of the line.
    #[inline(always)]
    fn has_more(&mut self) -> Option<bool> {
        let &[first, second] = self.window.get(self.at..)?.first_chunk()?;
        if first == b' ' && second > b' ' {
            self.at += 1;
            return Some(true);
        }
        if first == b'\n' {
            self.at += 1;
            return Some(false);
        }
        self.expect_more()?;
        match self.window.get(self.at..)?.first_chunk()? {
            b"\r\n" => self.at += 2,
            [b'\r' | b'\n', _] => self.at += 1,
            _ => return matches!(first, b' ' | b'\t').then_some(true),
        }
        Some(false)
    }

    #[inline(always)]
    fn expect_end(&mut self) -> Option<()> {
        (!self.has_more()?).then_some(())
    }

    /// Reads one to eight digits, and returns their value and their number.
    #[inline(always)]
    fn digits(&mut self) -> Option<(u64, usize)> {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let bytes = u64::from_le_bytes(*self.window.get(self.at..)?.first_chunk()?);
        let values = bytes ^ (EACH * b'0' as u64);
        // A carry can spoil only the bytes after the first that is no digit.
        let above_nine = (values.wrapping_add(EACH * (0x80 - 10)) | values) & (EACH * 0x80);
        let count = above_nine.trailing_zeros() as usize / 8;
        if count == 0 {
            return None;
        }
        self.at += count;
        let ones = values << (64 - 8 * count);
        let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
        Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, count))
    }

    /// Reads an index into a list of which the block has `count` entries so far.
    #[inline(always)]
    fn index(&mut self, count: usize, has_relative: &mut bool) -> Option<u32> {
        if self.take(b'-') {
            *has_relative = true;
            let (back, _) = self.digits()?;
            return (back != 0).then(|| relative(back as u32, count));
        }
        let (index, _) = self.digits()?;
        (index != 0).then_some(index as u32)
    }

    #[inline(always)]
    fn three_floats(&mut self) -> Option<[f64; 3]> {
        Some([self.inner_float()?, self.inner_float()?, self.float()?])
    }

    /// Reads a number that another must follow.
    #[inline(always)]
    fn inner_float(&mut self) -> Option<f64> {
        let value = self.float()?;
        self.has_more()?.then_some(value)
    }

    /// Reads a finite number that can be narrowed to `f32` without a second rounding error.
    #[inline(always)]
    fn float(&mut self) -> Option<f64> {
        const DROPPED_BITS: u64 = (1 << 29) - 1;
        let start = self.at;
        let value = match self.short_float() {
            Some(value) => value,
            None => {
                let (value, length) = long_float(self.window.get(start..)?)?;
                self.at = start + length;
                value
            }
        };
        (value.to_bits() & DROPPED_BITS != 1 << 28).then_some(value)
    }

    /// Reads up to 15 digits with no exponent. They and their power of ten are exact in an `f64`,
    /// so one division rounds correctly (Clinger, 1990).
    #[inline(always)]
    fn short_float(&mut self) -> Option<f64> {
        let negative = self.peek()? == b'-';
        self.at += usize::from(negative);
        let (mut mantissa, whole_digits) = match *self.window.get(self.at..)?.first_chunk()? {
            [digit @ b'0'..=b'9', b'.'] => {
                self.at += 1;
                (u64::from(digit - b'0'), 1)
            }
            _ => self.digits()?,
        };
        let mut decimals = 0;
        if self.take(b'.') {
            let (fraction, count) = self.digits()?;
            (mantissa, decimals) = (mantissa * POWERS_OF_TEN[count] + fraction, count);
            if count == 8 && self.peek()?.is_ascii_digit() {
                let (fraction, count) = self.digits()?;
                mantissa = mantissa.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(fraction);
                decimals += count;
            }
        }
        if self.peek()? > b' ' || whole_digits + decimals > 15 {
            return None;
        }
        let value = mantissa as i64 as f64 / *POWERS_OF_TEN.get(decimals)? as i64 as f64;
        Some(f64::from_bits(value.to_bits() | u64::from(negative) << 63))
    }
}

/// Reads whatever the standard library can, and returns its length too.
#[inline(never)]
fn long_float(text: &[u8]) -> Option<(f64, usize)> {
    let length = text.iter().position(|&byte| byte <= b' ')?;
    let value: f64 = str::from_utf8(&text[..length]).ok()?.parse().ok()?;
    let normal = f64::from(f32::MIN_POSITIVE)..f64::from(f32::MAX);
    (value == 0.0 || normal.contains(&value.abs())).then_some((value, length))
}
