//! Walking the elements of an XML part. No entity is expanded but XML's own five.

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::str::FromStr;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Locate, quoted};
use crate::stream::decoded;

/// The longest tag or run of text. A small archive could otherwise fill memory with one.
const MOST_EVENT_BYTES: u64 = 64 << 20;
const MOST_DEPTH: usize = 256;

/// An element's start.
pub(super) struct Tag<'a> {
    start: &'a BytesStart<'a>,
    /// The names of the elements that it lies in, from the root down.
    parents: &'a [String],
}

pub(super) fn visit(
    stream: &mut dyn Read,
    visit: &mut dyn FnMut(&Tag<'_>) -> Result<(), String>,
) -> Result<(), String> {
    let stream = BufReader::with_capacity(1 << 16, decoded(stream));
    let mut reader = quick_xml::Reader::from_reader(stream.take(0));
    let (mut buffer, mut parents) = (Vec::new(), Vec::new());
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MOST_EVENT_BYTES);
        let offset = reader.buffer_position();
        let event = reader.read_event_into(&mut buffer);
        let outcome = match event {
            _ if reader.get_ref().limit() == 0 => Err(format!(
                "a tag or text is over {MOST_EVENT_BYTES} bytes long, which is the limit"
            )),
            Ok(Event::Start(_)) if parents.len() == MOST_DEPTH => {
                Err(format!("elements are nested more than {MOST_DEPTH} deep, which is the limit"))
            }
            Ok(Event::Start(start)) => visit(&Tag { start: &start, parents: &parents })
                .map(|()| parents.push(start.local_name().into_inner().to_owned())),
            Ok(Event::Empty(start)) => visit(&Tag { start: &start, parents: &parents }),
            Ok(Event::End(_)) => {
                parents.pop();
                Ok(())
            }
            Ok(Event::DocType(_)) => Err("3MF allows no DOCTYPE".into()),
            Ok(Event::Eof) if parents.is_empty() => return Ok(()),
            Ok(Event::Eof) => {
                Err("it ends inside an element; check whether it was cut short".into())
            }
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        outcome.at(format_args!("byte {offset}"))?;
    }
}

impl Tag<'_> {
    /// Its parent's name and its own, without their prefixes.
    pub fn names(&self) -> (&str, &str) {
        (self.parents.last().map_or("", String::as_str), self.start.local_name().into_inner())
    }

    pub fn is_within(&self, name: &str) -> bool {
        self.parents.iter().any(|parent| parent == name)
    }

    /// The attributes of these names, whatever their prefixes, with any entities still in them.
    pub fn raw<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<Cow<'_, str>>; N], String> {
        let mut values = [const { None }; N];
        for attribute in self.start.attributes().with_checks(false) {
            let Attribute { key, value } = attribute.map_err(|error| error.to_string())?;
            if let Some(index) = names.iter().position(|&it| it == key.local_name().into_inner()) {
                values[index] = Some(value);
            }
        }
        Ok(values)
    }

    pub fn text(&self, name: &str) -> Result<Option<String>, String> {
        let [Some(value)] = self.raw([name])? else { return Ok(None) };
        let attribute = Attribute { key: self.start.name(), value };
        Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).at(name)?.into_owned()))
    }

    pub fn numbers<T: FromStr + Copy, const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<T>; N], String> {
        let mut numbers = [None; N];
        for ((number, text), name) in numbers.iter_mut().zip(self.raw(names)?).zip(names) {
            *number = text.map(|text| parse(&text).at(name)).transpose()?;
        }
        Ok(numbers)
    }

    pub fn required<T: FromStr + Copy + Default, const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[T; N], String> {
        self.require(names, self.numbers(names)?)
    }

    /// Returns the values of the attributes of these names, or says which one is lacking.
    pub fn require<T: Default, const N: usize>(
        &self,
        names: [&str; N],
        values: [Option<T>; N],
    ) -> Result<[T; N], String> {
        match values.iter().position(Option::is_none) {
            Some(index) => Err(format!("`{}` has no `{}`", self.names().1, names[index])),
            None => Ok(values.map(Option::unwrap_or_default)),
        }
    }

    /// The numbers of an attribute that has several.
    pub fn list<T: FromStr>(&self, name: &str) -> Result<Vec<T>, String> {
        let text = self.text(name)?.unwrap_or_default();
        text.split_whitespace().map(parse).collect::<Result<_, _>>().at(name)
    }
}

/// Some exporters write the decimal comma of their locale.
fn parse<T: FromStr>(text: &str) -> Result<T, String> {
    let number = text.parse().or_else(|_| text.trim().replace(',', ".").parse());
    number.map_err(|_| format!("{} is not a number that can stand here", quoted(text)))
}
