//! Reading a stream a block at a time, so that no large file is held whole.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::threads::{self, SHARE_BYTES};
use crate::{Error, Place};

/// A block of this size stays in the processors' caches while they share it out.
const BLOCK_BYTES: usize = 8 * SHARE_BYTES;

/// Text as UTF-8, whatever its byte order mark says. Without a mark, bytes pass as they are.
pub(crate) fn decoded<R: Read>(stream: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream)
}

/// Cuts text into shares of work. `find_end` gives the first place in some text where one can end.
pub(crate) fn shares(mut text: &[u8], find_end: fn(&[u8]) -> Option<usize>) -> Vec<&[u8]> {
    let mut shares = Vec::new();
    while let Some(end) =
        text.get(SHARE_BYTES..).filter(|rest| rest.len() > SHARE_BYTES / 2).and_then(find_end)
    {
        shares.extend(text.split_off(..SHARE_BYTES + end));
    }
    shares.push(text);
    shares
}

#[inline(always)]
pub(crate) fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether a byte can follow the end of a file's content: zeros pad some, and Ctrl-Z ends DOS's.
pub(crate) fn is_padding(byte: &u8) -> bool {
    matches!(byte, 0 | 0x1A) || byte.is_ascii_whitespace()
}

/// The next bytes of a stream.
pub(crate) struct Window<'a> {
    pub name: &'a Path,
    stream: &'a mut (dyn Read + Send),
    buffer: Vec<u8>,
    /// Where the next block is read to, while this one is worked on.
    spare: Vec<u8>,
    /// What has been read and not yet consumed.
    unread: std::ops::Range<usize>,
    /// How many bytes have been consumed, and how many lines of those that were text.
    pub offset: u64,
    lines: usize,
    /// Whether the window holds all that is left.
    pub is_last: bool,
}

impl<'a> Window<'a> {
    pub fn new(stream: &'a mut (dyn Read + Send), name: &'a Path) -> Self {
        Self {
            name,
            stream,
            buffer: Vec::new(),
            spare: Vec::new(),
            unread: 0..0,
            offset: 0,
            lines: 0,
            is_last: false,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    /// Reads until it holds `wanted` bytes, or the stream ends.
    pub fn fill(&mut self, wanted: usize) -> Result<(), Error> {
        if self.unread.len() < wanted && !self.is_last {
            self.buffer.copy_within(self.unread.clone(), 0);
            let read = read_to(self.stream, &mut self.buffer, self.unread.len(), wanted);
            self.unread = 0..read.map_err(|error| Error::unreadable(self.name, error))?;
            self.is_last = self.unread.end < wanted;
        }
        Ok(())
    }

    /// Reads the next block while `work` has the bytes at hand, and consumes as many as that says.
    pub fn work_and_widen<E: Send>(
        &mut self,
        work: impl FnOnce(&[u8]) -> Result<usize, E> + Send,
    ) -> Result<Result<(), E>, Error> {
        /// Room before the next block for what is left of this one.
        const LEAD: usize = 4096;
        let bytes = &self.buffer[self.unread.clone()];
        if self.is_last || bytes.len() > 2 * BLOCK_BYTES {
            return match work(bytes) {
                Ok(0) => self.widen().map(Ok),
                count => Ok(count.map(|count| self.consume(count))),
            };
        }
        let wanted = LEAD + BLOCK_BYTES;
        let (stream, spare) = (&mut *self.stream, &mut self.spare);
        let (count, end) = threads::join(|| work(bytes), || read_to(stream, spare, LEAD, wanted));
        let end = end.map_err(|error| Error::unreadable(self.name, error))?;
        let outcome = count.map(|count| self.consume(count));
        let (left, lead) = (self.unread.len(), self.unread.len().min(LEAD));
        self.spare.splice(LEAD - lead..LEAD, self.buffer[self.unread.clone()].iter().copied());
        std::mem::swap(&mut self.buffer, &mut self.spare);
        (self.unread, self.is_last) = (LEAD - lead..end + left - lead, end < wanted);
        Ok(outcome)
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
        let is_last_end = count > next.len() && text.last().is_some_and(is_line_end);
        self.lines += chunks.map(sum).map(usize::from).sum::<usize>() + usize::from(is_last_end);
        self.consume(count);
    }

    /// The place of the byte of text at `offset` in the window.
    pub fn place(&self, offset: usize) -> Place {
        let tidy = |text| String::from_utf8_lossy(text).replace("\r\n", "\n").replace('\r', "\n");
        // Only the start of a line is ever quoted.
        let text = &self.bytes()[..self.bytes().len().min(offset + 256)];
        let offset = tidy(text.get(..offset).unwrap_or(text)).len();
        Place::in_text(self.name, &tidy(text), offset).after_lines(self.lines)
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

/// Fills `buffer` from `end` up to `wanted` bytes, and returns how far it got. The buffer grows only
/// as bytes arrive.
fn read_to(
    stream: &mut dyn Read,
    buffer: &mut Vec<u8>,
    mut end: usize,
    wanted: usize,
) -> io::Result<usize> {
    while end < wanted {
        if end >= buffer.len() {
            buffer.resize((2 * end).max(4096).min(wanted), 0);
        }
        let room = buffer.len().min(wanted);
        match stream.read(&mut buffer[end..room]) {
            Ok(0) => break,
            Ok(count) => end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(end)
}
