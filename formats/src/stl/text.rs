//! Text STL, read word by word, so that spacing and line breaks do not matter.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use super::facets::{Facet, Facets, Share};
use super::plain;
use crate::Error;
use crate::stream::{self, Window, is_line_end, shares};
use crate::threads::{self, SHARE_BYTES};

/// A fault, and the offset in the text at which it lies.
type Fault = (usize, &'static str);

pub(super) fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || u8::try_from(letter).is_ok_and(|byte| stream::is_padding(&byte))
}

pub(super) fn has_keywords(text: &str) -> bool {
    let is_keyword = |word: &str| ["facet", "endsolid"].iter().any(|it| starts_with(word, it));
    text.split_whitespace().any(is_keyword)
}

pub(super) fn read(window: &mut Window<'_>) -> Result<Facets, Error> {
    let (mut facets, mut is_finished) = (Facets::default(), false);
    facets.add_blocks(window, |window| {
        window.widen()?;
        let texts = shares(window.bytes(), |text| {
            // The first line may be only the end of one.
            let start = text.iter().position(is_line_end)?;
            Some(start + facet_end(&text[start..])?)
        });
        let last = texts.len() - 1;
        let work = texts.into_iter().enumerate().collect();
        let read =
            threads::map(work, |(index, text)| Passage::read(text, index < last || window.is_last));
        let mut shares = Vec::new();
        for share in read {
            let share = share.map_err(|(at, cause)| Error::malformed(window.place(at), cause))?;
            window.consume_text(share.length);
            is_finished = share.is_finished;
            shares.push(share.facets);
        }
        Ok((shares, window.is_last))
    })?;
    let cause = "the file does not end with `endsolid`; check whether it was cut short";
    Ok(Facets { warning: (!is_finished).then(|| cause.into()), ..facets })
}

/// The facets at the start of some text.
struct Passage {
    facets: Share,
    /// How much of the text they took, and whether that ends with `endsolid`.
    length: usize,
    is_finished: bool,
}

impl Passage {
    /// Unless the text `is_whole`, what follows its last `endfacet` is left.
    fn read(text: &[u8], is_whole: bool) -> Result<Self, Fault> {
        let (mut facets, mut rest) =
            (Share::with_capacity(text.len().min(SHARE_BYTES) / 200), text);
        let mut is_finished = false;
        loop {
            while let Some((facet, after)) = plain::facet(rest) {
                facets.add(facet);
                rest = after;
            }
            let length = text.len() - rest.len();
            let end = facet_end(rest).or(is_whole.then_some(rest.len()));
            let Some(unusual) = end.filter(|&end| end > 0).and_then(|end| rest.split_off(..end))
            else {
                return Ok(Self { facets, length, is_finished });
            };
            let words = String::from_utf8_lossy(unusual);
            is_finished = read_words(words.trim_end_matches(is_padding), &mut facets)
                .map_err(|(offset, cause)| (length + offset, cause))?;
        }
    }
}

/// Where the first line ends that says only `endfacet`. What follows can be read on its own.
fn facet_end(text: &[u8]) -> Option<usize> {
    let mut end = 0;
    for line in text.split(is_line_end) {
        end += line.len() + 1;
        if end <= text.len() && line.trim_ascii().eq_ignore_ascii_case(b"endfacet") {
            return Some(end - 1);
        }
    }
    None
}

/// Adds the facets of any text, and returns whether that ends with `endsolid`.
fn read_words(text: &str, facets: &mut Share) -> Result<bool, Fault> {
    let mut parser = Parser { text, words: text.split_whitespace().peekable() };
    let (mut corners, mut last_vertex, mut is_finished) = (Vec::new(), text, false);
    while let Some(word) = parser.words.next() {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        // Some exporters write `end facet` and `end solid`.
        let ended = match word.split_at_checked(3) {
            Some((end, rest)) if end.eq_ignore_ascii_case("end") => {
                Some(if rest.is_empty() { parser.words.next().unwrap_or_default() } else { rest })
            }
            _ => None,
        };
        is_finished = ended.is_some_and(|what| starts_with(what, "solid"));
        if starts_with(word, "vertex") {
            corners.push(parser.point(word)?);
            last_vertex = word;
        } else if ended.is_some_and(|what| what.eq_ignore_ascii_case("facet")) {
            let facet = Facet::try_from(&corners[..]);
            facets.add(facet.map_err(|_| parser.fault(word, "a facet needs three vertices"))?);
            corners.clear();
            parser.skip_remark(word);
        } else if is_finished || starts_with(word, "solid") {
            parser.skip_name(word);
        } else if starts_with(word, "facet") || is("color") {
            // A normal is not read, so its numbers may be anything: `nan` and `1.#QNAN` are common.
            while parser.words.next_if(|word| !is_keyword(word)).is_some() {}
        } else if ended.is_none() && !is_keyword(word) {
            let cause = "this is not STL, whose words are solid, facet, vertex and their like";
            return Err(parser.fault(word, cause));
        } else {
            parser.skip_remark(word);
        }
    }
    if !corners.is_empty() {
        let cause = "the file ends inside a facet; check whether it was cut short";
        return Err(parser.fault(last_vertex, cause));
    }
    Ok(is_finished)
}

fn starts_with(word: &str, keyword: &str) -> bool {
    word.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword))
}

fn is_keyword(word: &str) -> bool {
    ["vertex", "outer", "loop", "end", "facet", "solid"].iter().any(|it| starts_with(word, it))
}

struct Parser<'a> {
    text: &'a str,
    words: Peekable<SplitWhitespace<'a>>,
}

impl Parser<'_> {
    /// `word` is a part of the text.
    fn offset(&self, word: &str) -> usize {
        word.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn fault(&self, word: &str, cause: &'static str) -> Fault {
        (self.offset(word), cause)
    }

    /// Skips the name after `solid` or `endsolid`. It may hold any words, and reaches to the first
    /// facet or to a keyword on a later line.
    fn skip_name(&mut self, keyword: &str) {
        let (mut previous, mut is_later_line) = (self.offset(keyword), false);
        while let Some(&word) = self.words.peek() {
            let offset = self.offset(word);
            is_later_line |= self.text[previous..offset].contains(['\n', '\r']);
            let next = self.words.clone().nth(1).unwrap_or_default();
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            let starts_facet = is("facetnormal")
                || (is("facet")
                    && ["normal", "outer", "vertex"].iter().any(|it| starts_with(next, it)));
            let starts_line =
                is_later_line && ["facet", "vertex", "solid", "end"].into_iter().any(is);
            if starts_facet || starts_line || is("endsolid") {
                return;
            }
            previous = offset;
            self.words.next();
        }
    }

    /// Skips what follows a keyword on its line, up to the next keyword.
    fn skip_remark(&mut self, keyword: &str) {
        let mut previous = self.offset(keyword);
        while let Some(&word) = self.words.peek().filter(|word| !is_keyword(word)) {
            let offset = self.offset(word);
            if self.text[previous..offset].contains(['\n', '\r']) {
                return;
            }
            previous = offset;
            self.words.next();
        }
    }

    fn point(&mut self, keyword: &str) -> Result<[f32; 3], Fault> {
        let (mut point, mut count) = ([f32::NAN; 3], 0);
        let is_numeric = |word: &&str| !word.starts_with(char::is_alphabetic);
        let words = std::iter::from_fn(|| self.words.next_if(is_numeric));
        for number in [&keyword["vertex".len()..]].into_iter().chain(words).flat_map(numbers) {
            let value = number.parse().or_else(|_| number.replace(',', ".").parse());
            point[count.min(2)] = value.unwrap_or(f32::NAN);
            count += 1;
        }
        let is_point = count == 3 && point.iter().all(|value| value.is_finite());
        is_point
            .then_some(point)
            .ok_or_else(|| self.fault(keyword, "a vertex needs three finite numbers"))
    }
}

/// Splits numbers that columns of a fixed width have run together, as in `1.0e+00-2.0e+00`.
fn numbers(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_boundary = |&[a, b]: &[u8; 2]| a.is_ascii_digit() && b == b'-';
        let end =
            word.as_bytes().array_windows().position(is_boundary).map_or(word.len(), |at| at + 1);
        let number;
        (number, word) = word.split_at(end);
        (!number.is_empty()).then_some(number)
    })
}
