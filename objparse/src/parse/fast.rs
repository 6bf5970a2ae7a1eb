//! The parser for the plain `v`, `vt`, `vn` and `f` lines that make up nearly all of a file.
//!
//! It reports nothing. At anything unusual it gives up, leaving the block as it was, and the
//! general parser takes the line. Each kind of line has a loop of its own, small enough to keep
//! its state in registers.

use super::block::{Block, Element};
use super::cursor::{Cursor, Decimals, Width};
use super::digits::{classify, non_digits, value_of};
use crate::WarningKind;
use crate::text::Statements;

/// A line that is indented further is left to the general parser.
const MAX_INDENT: usize = 64;

/// The format of the latest numbers, from which that of the next is predicted.
#[derive(Default)]
pub(super) struct FastParser {
    decimals: Decimals,
    indices: [Width; 3],
}

impl FastParser {
    /// Parses plain lines, and moves `statements` past them. `text` is the same text, with its
    /// padding.
    pub fn parse(&mut self, text: &[u8], statements: &mut Statements<'_>, block: &mut Block) {
        self.decimals.has_comma = block.warnings.has_reported_once(&WarningKind::DecimalComma);
        // The long way reads no decimal comma, and one may just have been found.
        self.decimals.is_long = false;
        loop {
            let rest = &text[statements.offset..];
            let indent = rest
                .iter()
                .take(MAX_INDENT)
                .take_while(|&&byte| matches!(byte, b' ' | b'\t'))
                .count();
            let (bytes, lines) = match rest[indent..] {
                [b'f', ..] => match bare_triangles(&rest[indent..], block) {
                    (_, 0) => self.faces(&rest[indent..], block),
                    progress => progress,
                },
                [b'v', b't', ..] => self.uvs(&rest[indent..], block),
                [b'v', b'n', ..] => self.normals(&rest[indent..], block),
                [b'v', ..] => self.positions(&rest[indent..], block),
                _ => return,
            };
            if lines == 0 {
                return;
            }
            statements.offset += indent + bytes;
            statements.lines += lines;
        }
    }

    #[inline(never)]
    fn positions(&mut self, text: &[u8], block: &mut Block) -> (usize, usize) {
        let decimals = &mut self.decimals;
        each_line(text, *b"v", |line| {
            let [x, y, z] = line.three_floats(decimals)?;
            if line.has_more()? {
                let weight_or_red = line.float(decimals)? as f32;
                if line.has_more()? {
                    let (green, blue) = (line.inner_float(decimals)?, line.float(decimals)?);
                    let mut alpha = 1.0;
                    if line.has_more()? {
                        alpha = line.float(decimals)?;
                        line.expect_end()?;
                    }
                    block.add_color([weight_or_red, green as f32, blue as f32, alpha as f32]);
                }
            }
            block.positions.push([x as f32, y as f32, z as f32]);
            block.wide_positions.push([x, y, z]);
            Some(())
        })
    }

    #[inline(never)]
    fn uvs(&mut self, text: &[u8], block: &mut Block) -> (usize, usize) {
        let decimals = &mut self.decimals;
        each_line(text, *b"vt", |line| {
            let uv = [line.inner_float(decimals)? as f32, line.float(decimals)? as f32];
            if line.has_more()? {
                line.float(decimals)?;
                line.expect_end()?;
            }
            block.uvs.push(uv);
            Some(())
        })
    }

    #[inline(never)]
    fn normals(&mut self, text: &[u8], block: &mut Block) -> (usize, usize) {
        each_line(text, *b"vn", |line| {
            let [x, y, z] = line.three_floats(&mut self.decimals)?;
            line.expect_end()?;
            block.normals.push([x as f32, y as f32, z as f32]);
            Some(())
        })
    }

    #[inline(never)]
    fn faces(&mut self, text: &[u8], block: &mut Block) -> (usize, usize) {
        let counts = block.counts();
        let [position_width, uv_width, normal_width] = &mut self.indices;
        let (mut accepted, mut run_size, mut run_length) = (block.corners.len(), 3, 0);
        let progress = each_line(text, *b"f", |line| {
            loop {
                let position = line.index(counts[0], position_width, &mut block.has_relative)?;
                let (mut uv, mut normal) = (0, 0);
                if line.take(b'/') {
                    if line.peek()? != b'/' {
                        uv = line.index(counts[1], uv_width, &mut block.has_relative)?;
                    }
                    if line.take(b'/') {
                        normal = line.index(counts[2], normal_width, &mut block.has_relative)?;
                    }
                    block.add_corner(position, [uv, normal]);
                } else {
                    block.corners.push(position);
                }
                if !line.has_more()? {
                    break;
                }
            }
            let size = block.corners.len() - accepted;
            if size != run_size {
                if size < 3 {
                    return None;
                }
                block.add_elements(Element::Face, run_size, run_length);
                (run_size, run_length) = (size, 0);
            }
            (accepted, run_length) = (accepted + size, run_length + 1);
            Some(())
        });
        block.drop_corners(accepted);
        block.add_elements(Element::Face, run_size, run_length);
        progress
    }
}

/// Takes lines such as `f 1 2 3`, which are all that a scan has. Returns how many bytes and lines.
#[inline(never)]
fn bare_triangles(text: &[u8], block: &mut Block) -> (usize, usize) {
    let (mut rest, mut lines) = (text, 0);
    while let Some((corners, length)) = rest.first_chunk().and_then(bare_triangle) {
        block.corners.extend_from_slice(&corners);
        (rest, lines) = (&rest[length..], lines + 1);
    }
    block.add_elements(Element::Face, 3, lines);
    (text.len() - rest.len(), lines)
}

/// Finds the ends of all three indices at once, so their lengths need no predicting.
#[inline(always)]
fn bare_triangle(line: &[u8; 48]) -> Option<([u32; 3], usize)> {
    let values = line.strip_prefix(b"f ")?;
    let mut stops = non_digits(values.first_chunk()?);
    let (mut corners, mut start) = ([0; 3], 0);
    for (place, corner) in corners.iter_mut().enumerate() {
        let end = stops.trailing_zeros() as usize;
        let count = end - start;
        if !(1..8).contains(&count) || (place < 2 && values[end] != b' ') {
            return None;
        }
        *corner = value_of(classify(*values[start..].first_chunk()?).0, count) as u32;
        (stops, start) = (stops & (stops - 1), end + 1);
    }
    match values[start - 1..] {
        _ if corners.contains(&0) => None,
        [b'\n', ..] => Some((corners, start + 2)),
        [b'\r', b'\n', ..] => Some((corners, start + 3)),
        _ => None,
    }
}

/// Hands `parse` each line that starts with `keyword`, from its first value on, until it gives
/// up. Returns how many bytes and lines it took.
#[inline(always)]
fn each_line<const N: usize>(
    text: &[u8],
    keyword: [u8; N],
    mut parse: impl FnMut(&mut Cursor<'_>) -> Option<()>,
) -> (usize, usize) {
    let (mut rest, mut lines) = (text, 0);
    while let Some(window) = rest.first_chunk() {
        let mut line = Cursor { window, at: N };
        if !window.starts_with(&keyword)
            || line.has_more() != Some(true)
            || parse(&mut line).is_none()
        {
            break;
        }
        (rest, lines) = (&rest[line.at..], lines + 1);
    }
    (text.len() - rest.len(), lines)
}
