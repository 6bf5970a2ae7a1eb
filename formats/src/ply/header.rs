//! The text at the start of a PLY file, which lists its elements and their properties.

use std::str::FromStr;

use crate::stream::{Window, is_line_end};
use crate::{Error, Name, Place, foreign};

/// Far more than any header has.
const MOST_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

pub(super) struct Property {
    /// In lower case, as an element's is.
    pub name: String,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element {
    /// The indices of the first group of single values that it has in full.
    pub fn find<const N: usize>(&self, groups: &[[&str; N]]) -> Option<[usize; N]> {
        let index =
            |name| self.properties.iter().position(|it| it.name == name && it.length.is_none());
        groups.iter().find_map(|names| {
            let found = names.map(index);
            found.iter().all(Option::is_some).then(|| found.map(Option::unwrap_or_default))
        })
    }

    pub fn find_list(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|it| it.length.is_some() && names.contains(&&*it.name))
    }
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// What each `TextureFile` comment names, and where.
    pub textures: Vec<(Name, Place)>,
}

impl Header {
    pub fn read(window: &mut Window<'_>) -> Result<Self, Error> {
        window.fill(4096)?;
        let start = window.bytes().trim_ascii_start();
        let Some((_, rest)) =
            start.split_at_checked(3).filter(|it| it.0.eq_ignore_ascii_case(b"ply"))
        else {
            return Err(foreign::is_not("a PLY", window.bytes(), window.name));
        };
        // Binary data may start with either byte, so the first line shows which one ends a line.
        let first_end = rest.iter().position(is_line_end);
        let is_old_mac = first_end
            .is_some_and(|at| rest[at] == b'\r' && !rest.get(at + 1).is_some_and(is_line_end));
        let line_end = if is_old_mac { b'\r' } else { b'\n' };

        let mut header =
            Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new() };
        loop {
            let end = window.bytes().iter().position(|&byte| byte == line_end);
            if window.offset as usize + end.unwrap_or(window.bytes().len()) > MOST_BYTES
                || window.is_last && window.bytes().is_empty()
            {
                let cause = "the header has no `end_header`; check whether the file was cut short";
                return Err(Error::malformed(Place::in_file(window.name), cause));
            }
            if end.is_none() && !window.is_last {
                window.widen()?;
                continue;
            }
            let length = end.map_or(window.bytes().len(), |end| end + 1);
            let (line, place) = (window.bytes()[..length].trim_ascii(), || window.place(0));
            let is_end =
                header.add(line, place).map_err(|cause| Error::malformed(place(), cause))?;
            window.consume_text(length);
            if is_end {
                return Ok(header);
            }
        }
    }

    /// Takes in a line, and returns whether it is the last.
    fn add(&mut self, line: &[u8], place: impl Fn() -> Place) -> Result<bool, &'static str> {
        let text = String::from_utf8_lossy(line).to_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        let scalar = |name| Scalar::named(name).ok_or("this is not one of PLY's types");
        match words[..] {
            ["end_header", ..] => return Ok(true),
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::LittleEndian,
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::BigEndian,
            ["format", ..] => {
                return Err("the format must be ascii, binary_little_endian or binary_big_endian");
            }
            ["element", ref rest @ ..] => {
                let (name, count) = match *rest {
                    [name, count] if let Ok(count) = usize::from_str(count) => (name.into(), count),
                    _ => return Err("an element needs a name and a count"),
                };
                self.elements.push(Element { name, count, properties: Vec::new() });
            }
            ["property", ref rest @ ..] => {
                let (length, item, name) = match *rest {
                    ["list", length, item, name, ..] => (Some(scalar(length)?), item, name),
                    [item, name, ..] if item != "list" => (None, item, name),
                    _ => return Err("a property needs a type and a name"),
                };
                let element =
                    self.elements.last_mut().ok_or("a property must follow an element")?;
                element.properties.push(Property {
                    name: name.into(),
                    scalar: scalar(item)?,
                    length,
                });
            }
            ["comment", "texturefile", _, ..] => {
                let after_word = |text| {
                    let blank = <[u8]>::iter(text).position(u8::is_ascii_whitespace);
                    text[blank.unwrap_or_default()..].trim_ascii_start()
                };
                self.textures.push((after_word(after_word(line)).into(), place()));
            }
            // Some exporters leave out the word `comment`.
            _ => {}
        }
        Ok(false)
    }
}
