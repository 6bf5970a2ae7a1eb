//! Noticing a JPEG that is cut short. The decoder would silently make the rest grey.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

const END_OF_IMAGE: u8 = 0xD9;

/// A file that lacks only its end marker is whole: its pixels do not depend on what follows it.
pub(super) fn is_cut_short(bytes: &[u8]) -> bool {
    let followed_by = |filler: u8| {
        let longer = [bytes, &[filler; 64], &[0xFF, END_OF_IMAGE]].concat();
        // `load_from_memory` would link a second copy of every decoder.
        ImageReader::with_format(Cursor::new(&longer[..]), ImageFormat::Jpeg).decode().ok()
    };
    lacks_end(bytes) && followed_by(0x00).is_none_or(|first| Some(first) != followed_by(0xAB))
}

fn lacks_end(mut bytes: &[u8]) -> bool {
    while let Some(at) = bytes.iter().position(|&byte| byte == 0xFF) {
        let skipped = match bytes[at + 1..] {
            [END_OF_IMAGE, ..] => return false,
            // A segment is skipped whole, since it may hold a thumbnail with an end of its own.
            [0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        bytes = bytes.get(at + skipped..).unwrap_or_default();
    }
    true
}
