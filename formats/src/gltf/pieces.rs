//! The bytes of a file's buffers, held in pieces that are freed as soon as they have been used.
//!
//! So a large file never lies in memory beside its whole mesh, and an array that needs no
//! conversion becomes the mesh's own without a copy.

use std::io::{self, Read};
use std::ops::Range;

/// How much a piece grows at a time, so that a false length costs no memory.
const STEP_WORDS: usize = 64 << 10;

/// Some bytes of a source: a buffer, or what a compressed view unpacks to.
#[derive(Clone, PartialEq)]
pub(super) struct Span {
    pub source: usize,
    pub range: Range<usize>,
}

struct Piece {
    span: Span,
    /// Words, so that they can be taken as numbers.
    words: Vec<u32>,
    /// How many uses are still to come.
    claims: usize,
}

pub(super) struct Pieces(Vec<Piece>);

impl Pieces {
    /// Makes an empty piece for each set of spans that overlap.
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.retain(|span| !span.range.is_empty());
        spans.sort_by_key(|span| (span.source, span.range.start));
        spans.dedup_by(|next, last| {
            let overlaps = next.source == last.source && next.range.start < last.range.end;
            if overlaps {
                last.range.end = last.range.end.max(next.range.end);
            }
            overlaps
        });
        Self(spans.into_iter().map(|span| Piece { span, words: Vec::new(), claims: 0 }).collect())
    }

    fn of_source(&self, source: usize) -> Range<usize> {
        let start = self.0.partition_point(|piece| piece.span.source < source);
        start..self.0.partition_point(|piece| piece.span.source <= source)
    }

    pub fn needs(&self, source: usize) -> bool {
        !self.of_source(source).is_empty()
    }

    /// Fills a source's pieces from its bytes, and returns how many of those it went through.
    pub fn fill(&mut self, source: usize, stream: &mut dyn Read) -> io::Result<usize> {
        let (mut end, pieces) = (0, self.of_source(source));
        for Piece { span: Span { range, .. }, words, .. } in &mut self.0[pieces] {
            io::copy(&mut stream.take((range.start - end) as u64), &mut io::sink())?;
            let count = range.len().div_ceil(4);
            while words.len() < count {
                let done = words.len();
                if done == words.capacity() {
                    words.reserve_exact(done.max(STEP_WORDS).min(count - done));
                }
                words.resize(count.min(done + STEP_WORDS), 0);
                let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
                let filled = bytes.len().min(range.len());
                stream.read_exact(&mut bytes[4 * done..filled])?;
            }
            end = range.end;
        }
        Ok(end)
    }

    fn index(&self, span: &Span) -> Option<usize> {
        let key = |span: &Span| (span.source, span.range.start);
        let index = self.0.partition_point(|piece| key(&piece.span) <= key(span)).checked_sub(1);
        index.filter(|_| !span.range.is_empty())
    }

    /// The span must be one that was given, and not yet released.
    pub fn bytes(&self, span: &Span) -> &[u8] {
        let Some(piece) = self.index(span).map(|index| &self.0[index]) else { return &[] };
        let start = span.range.start - piece.span.range.start;
        &bytemuck::cast_slice(&piece.words)[start..start + span.range.len()]
    }

    /// Gives away a span's words, if they are a whole piece that has no other claim on it.
    pub fn take(&mut self, span: &Span) -> Option<Vec<u32>> {
        let piece = self.index(span).map(|index| &mut self.0[index])?;
        (piece.claims == 1 && piece.span == *span).then(|| std::mem::take(&mut piece.words))
    }

    /// Keeps only the pieces of these spans, until each has been released.
    pub fn keep_for(&mut self, spans: impl Iterator<Item = Span>) {
        for span in spans {
            self.index(&span).into_iter().for_each(|index| self.0[index].claims += 1);
        }
        self.0.iter_mut().filter(|piece| piece.claims == 0).for_each(|it| it.words = Vec::new());
    }

    pub fn release(&mut self, span: &Span) {
        if let Some(piece) = self.index(span).map(|index| &mut self.0[index]) {
            piece.claims -= 1;
            if piece.claims == 0 {
                piece.words = Vec::new();
            }
        }
    }
}
