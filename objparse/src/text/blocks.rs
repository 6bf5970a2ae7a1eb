//! Cuts a stream into blocks of whole statements, small enough to be parsed in cache.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::statement::{is_continued, is_line_end, without_padding};
use crate::MAX_STATEMENT_BYTES;

/// How many zero bytes follow a block, so that the parser may look past its end.
pub(crate) const PADDING: usize = 512;

/// A buffer starts at `FIRST_READ` bytes, and grows by this factor as it fills.
const GROWTH_FACTOR: usize = 8;
const FIRST_READ: usize = 4096;

/// Blocks start this small, and are then at most a share of what has been read. In a file of a few
/// megabytes, new memory for full blocks would cost as much as the parsing.
const FIRST_BLOCK: usize = 24 << 10;
const BLOCKS_BEFORE_GROWTH: usize = 64;

/// One block, in a buffer that is used again.
#[derive(Debug, Default)]
pub(crate) struct Text {
    buffer: Vec<u8>,
    len: usize,
}

impl Text {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub fn padded(&self) -> &[u8] {
        &self.buffer[..self.len + PADDING]
    }

    fn ensure_len(&mut self, len: usize) {
        if self.buffer.len() < len + PADDING {
            self.buffer.resize(len + PADDING, 0);
        }
    }
}

pub(crate) struct Blocks<'a> {
    reader: DecodeReaderBytes<&'a mut (dyn Read + Send), Vec<u8>>,
    block_size: usize,
    bytes_read: usize,
    /// The start of the statement that the last block stopped before.
    carried: Vec<u8>,
    finished: bool,
}

impl<'a> Blocks<'a> {
    pub fn new(reader: &'a mut (dyn Read + Send), block_size: usize) -> Self {
        let reader =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { reader, block_size, bytes_read: 0, carried: Vec::new(), finished: false }
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Fills `text` with the next block. After a failure it holds the statements read before it.
    pub fn next(&mut self, text: &mut Text) -> io::Result<()> {
        text.ensure_len(self.carried.len());
        text.len = self.carried.len();
        text.buffer[..text.len].copy_from_slice(&self.carried);
        let size = (self.bytes_read / BLOCKS_BEFORE_GROWTH).max(FIRST_BLOCK).min(self.block_size);
        let mut wanted = size.max(2 * text.len);
        let (end, outcome) = loop {
            let outcome = self.fill(text, wanted);
            if self.finished && outcome.is_ok() {
                // Padding may follow the last statement with no line break between them.
                let kept = without_padding(text.bytes()).len();
                let zero = text.bytes()[kept..].iter().position(|&byte| byte == 0);
                break (zero.filter(|_| kept > 0).map_or(text.len, |at| kept + at), outcome);
            }
            let end = last_statement_end(text.bytes());
            if end > 0 || outcome.is_err() {
                break (end, outcome);
            }
            if text.len > MAX_STATEMENT_BYTES + 2 {
                // The statement is too long. Leave the error to the parser, which knows the line.
                self.finished = true;
                break (text.len, outcome);
            }
            wanted *= 2;
        };
        self.carried.clear();
        self.carried.extend_from_slice(&text.bytes()[end..]);
        text.len = end;
        self.bytes_read = self.bytes_read.saturating_add(end);
        text.buffer[end..end + PADDING].fill(0);
        outcome
    }

    fn fill(&mut self, text: &mut Text, wanted: usize) -> io::Result<()> {
        while text.len < wanted && !self.finished {
            // The buffer grows in steps, which spares a small file from clearing a whole block.
            text.ensure_len(wanted.min(GROWTH_FACTOR * text.len + FIRST_READ));
            let end = wanted.min(text.buffer.len() - PADDING);
            match self.reader.read(&mut text.buffer[text.len..end]) {
                Ok(0) => self.finished = true,
                Ok(count) => text.len += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.finished = true;
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}

/// Returns the offset just past the last statement that is known to be whole, or zero.
fn last_statement_end(text: &[u8]) -> usize {
    let line_start = |text: &[u8]| text.iter().rposition(|&b| is_line_end(b)).map_or(0, |i| i + 1);
    // A final CR may be the first half of a CRLF.
    let mut end = line_start(text.strip_suffix(b"\r").unwrap_or(text));
    while end > 0 {
        let ending = if text[..end].ends_with(b"\r\n") { 2 } else { 1 };
        let start = line_start(&text[..end - ending]);
        if !is_continued(&text[start..end - ending]) {
            break;
        }
        end = start;
    }
    end
}
