//! Reading a stream a block at a time, so that no large file is held whole.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Place};

/// A block of this size stays in the processor's cache while it is parsed.
pub(crate) const BLOCK_BYTES: usize = 128 << 10;

/// Text as UTF-8, whatever its byte order mark says. Without a mark, bytes pass as they are.
pub(crate) fn decoded(stream: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream)
}

/// Whether a byte can follow the end of a file's content: zeros pad some, and Ctrl-Z ends DOS's.
pub(crate) fn is_padding(byte: &u8) -> bool {
    matches!(byte, 0 | 0x1A) || byte.is_ascii_whitespace()
}

/// The next bytes of a stream.
pub(crate) struct Window<'a> {
    pub name: &'a Path,
    stream: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// What has been read and not yet consumed.
    unread: std::ops::Range<usize>,
    /// How many bytes have been consumed, and how many lines of those that were text.
    pub offset: u64,
    lines: usize,
    /// Whether the window holds all that is left.
    pub is_last: bool,
}

impl<'a> Window<'a> {
    pub fn new(stream: &'a mut dyn Read, name: &'a Path) -> Self {
        Self { name, stream, buffer: Vec::new(), unread: 0..0, offset: 0, lines: 0, is_last: false }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    /// Reads until it holds `wanted` bytes, or the stream ends. It grows only as bytes arrive.
    pub fn fill(&mut self, wanted: usize) -> Result<(), Error> {
        if self.unread.len() >= wanted || self.is_last {
            return Ok(());
        }
        self.buffer.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        while self.unread.end < wanted && !self.is_last {
            if self.unread.end == self.buffer.len() {
                self.buffer.resize((2 * self.buffer.len()).max(4096), 0);
            }
            match self.stream.read(&mut self.buffer[self.unread.end..]) {
                Ok(count) => {
                    (self.unread.end, self.is_last) = (self.unread.end + count, count == 0)
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::unreadable(self.name, error)),
            }
        }
        Ok(())
    }

    /// Reads a block, or twice what it holds if that is more.
    pub fn widen(&mut self) -> Result<(), Error> {
        self.fill(BLOCK_BYTES.max(2 * self.unread.len()))
    }

    pub fn consume(&mut self, count: usize) {
        self.unread.start += count;
        self.offset += count as u64;
    }

    /// Consumes text, and counts its lines.
    pub fn consume_text(&mut self, count: usize) {
        let text = &self.bytes()[..count];
        let next = self.bytes().get(1..).unwrap_or_default();
        let ends_line = |(&byte, &next): (&u8, &u8)| {
            u8::from((byte == b'\n') | ((byte == b'\r') & (next != b'\n')))
        };
        // Sums of bytes run on wider vectors.
        let sum = |(text, next): (&[u8], &[u8])| text.iter().zip(next).map(ends_line).sum::<u8>();
        let chunks = text.chunks(192).zip(next.chunks(192));
        let is_last_end = count > next.len() && matches!(text.last(), Some(b'\n' | b'\r'));
        self.lines += chunks.map(sum).map(usize::from).sum::<usize>() + usize::from(is_last_end);
        self.consume(count);
    }

    /// The place of the byte of text at `offset` in the window.
    pub fn place(&self, offset: usize) -> Place {
        let tidy = |text| String::from_utf8_lossy(text).replace("\r\n", "\n").replace('\r', "\n");
        let offset = tidy(self.bytes().get(..offset).unwrap_or(self.bytes())).len();
        Place::in_text(self.name, &tidy(self.bytes()), offset).after_lines(self.lines)
    }

    /// Consumes the rest of the stream, and returns whether that was only padding.
    pub fn is_rest_padding(&mut self) -> Result<bool, Error> {
        while self.bytes().iter().all(is_padding) {
            if self.is_last {
                return Ok(true);
            }
            self.consume(self.unread.len());
            self.widen()?;
        }
        Ok(false)
    }
}
