//! JSON that is read a frame at a time, so that a fault has its line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use crate::import::text::place_in;
use crate::{Error, Place};

/// The most bytes of a path of keys that a message has.
const MOST_QUOTED: usize = 100;

pub(super) type Members<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    pub name: &'a Path,
    pub text: &'a str,
}

/// An object's members, and then those of the one that it inherits from.
pub(super) struct Keys<'a>(pub Members<'a>, pub &'a Members<'a>);

impl<'a> Json<'a> {
    pub fn members(&self) -> Result<Members<'a>, Error> {
        serde_json::from_str(self.text).map_err(|error| {
            let is_named_json = self.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
            if error.is_data() || !(is_named_json || self.text.trim_start().starts_with('{')) {
                let cause = "this is not a camera file: give a transforms.json, a scene_camera.json or a COLMAP folder";
                return Error::malformed(cause).at(self.name);
            }
            // Python writes a lost pose as NaN, which is not JSON. The path tells which frame has it.
            let again = serde_path_to_error::deserialize::<_, Value>(&mut Deserializer::from_str(self.text));
            let path = again.err().map(|it| it.path().to_string()).filter(|it| it.len() > 1);
            let path = path.map(|it| format!(" in {}", &it[..it.floor_char_boundary(MOST_QUOTED)]));
            let lines = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let cause = format!("this is not valid JSON{}: {error}", path.unwrap_or_default());
            Error::malformed(cause).at(place_in(self.name, self.text, offset)).caused_by(error)
        })
    }

    pub fn place(&self, value: &RawValue) -> Place {
        place_in(self.name, self.text, value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    /// Says which frame an error is about, unless it has a place already.
    pub fn blame(&self, frame: impl Display, value: &RawValue, error: Error) -> Error {
        if error.place().file().is_some() {
            return error;
        }
        Error::malformed(format!("frame {frame}: {}", error.message())).at(self.place(value))
    }
}

/// `fault` says what the value should have been.
pub(super) fn parse<'a, T: Deserialize<'a>>(
    value: &'a RawValue,
    fault: impl Display,
) -> Result<T, Error> {
    serde_json::from_str(value.get()).map_err(|_| Error::malformed(fault))
}

impl<'a> Keys<'a> {
    pub fn of(object: &'a RawValue) -> Result<Self, Error> {
        static NONE: Members<'_> = Members::new();
        Ok(Self(parse(object, "it must be an object, in {braces}")?, &NONE))
    }

    /// A null counts as missing.
    fn get(&self, key: &str) -> Option<&'a RawValue> {
        [&self.0, self.1]
            .into_iter()
            .filter_map(|it| it.get(key).copied())
            .find(|it| it.get() != "null")
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn value<T: Deserialize<'a>>(&self, key: &str, kind: &str) -> Result<Option<T>, Error> {
        self.get(key).map(|value| parse(value, format_args!("`{key}` must be {kind}"))).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        Ok(self.numbers(key)?.map(|[number]| number))
    }

    /// Both of two numbers, or neither.
    pub fn pair(&self, keys: [&str; 2]) -> Result<Option<[f64; 2]>, Error> {
        if !keys.iter().any(|key| self.has(key)) {
            return Ok(None);
        }
        let [[first], [second]] = [self.required(keys[0])?, self.required(keys[1])?];
        Ok(Some([first, second]))
    }

    pub fn required<const N: usize>(&self, key: &str) -> Result<[f64; N], Error> {
        self.numbers(key)?.ok_or_else(|| missing(key))
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, Error> {
        let Some(numbers) = self.list(key)? else { return Ok(None) };
        let fault = |found: Vec<_>| {
            Error::malformed(format!("`{key}` has {} numbers, not {N}", found.len()))
        };
        numbers.try_into().map(Some).map_err(fault)
    }

    /// All the numbers in a value, however they are nested. Some tools write them in quotes.
    pub fn list(&self, key: &str) -> Result<Option<Vec<f64>>, Error> {
        fn gather(value: &Value, numbers: &mut Vec<f64>) -> Option<()> {
            let number = match value {
                Value::Array(items) => return items.iter().try_for_each(|it| gather(it, numbers)),
                Value::String(text) => text.trim().parse().ok(),
                _ => value.as_f64(),
            };
            number.filter(|it: &f64| it.is_finite()).map(|it| numbers.push(it))
        }
        const KIND: &str = "made of finite numbers";
        let (Some(value), mut numbers) = (self.value(key, KIND)?, Vec::new()) else {
            return Ok(None);
        };
        gather(&value, &mut numbers)
            .ok_or_else(|| Error::malformed(format!("`{key}` must be {KIND}")))?;
        Ok(Some(numbers))
    }
}

pub(super) fn missing(key: &str) -> Error {
    Error::malformed(format!("`{key}` is missing"))
}
