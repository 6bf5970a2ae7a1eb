//! Getting the JSON, and the binary chunk that follows it in a GLB.

use std::io::{self, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::stream::{decoded, is_padding};
use crate::{Error, Place, foreign};

pub(super) const CUT_SHORT: &str = "check whether it was cut short";

pub(super) struct Container<'a> {
    name: &'a Path,
    json: Vec<u8>,
    /// The length of the binary chunk, at whose start the stream stands.
    pub binary_length: Option<u64>,
}

impl<'a> Container<'a> {
    pub fn read(stream: &mut dyn Read, name: &'a Path) -> Result<Self, Error> {
        let unreadable = |error| Error::unreadable(name, error);
        let fault = |cause: String| Error::malformed(Place::in_file(name), cause);
        let start = next(stream, 20).map_err(unreadable)?;
        if !start.starts_with(b"glTF") {
            let json = next(&mut decoded(start.chain(stream)), u64::MAX).map_err(unreadable)?;
            if !json.trim_ascii_start().starts_with(b"{") {
                return Err(foreign::is_not("a glTF", &json, name));
            }
            return Ok(Self { name, json, binary_length: None });
        }
        let cut_short =
            |at: usize| fault(format!("it ends at byte {at}, inside a chunk; {CUT_SHORT}"));
        let [_, version, total, length, kind] =
            words(&start).ok_or_else(|| cut_short(start.len()))?;
        if version != 2 {
            return Err(fault(format!(
                "this is GLB version {version}; export the model as glTF 2.0"
            )));
        } else if kind.to_le_bytes() != *b"JSON" {
            return Err(fault("byte 16: the first chunk of a GLB must be its JSON".into()));
        }
        let chunk = next(stream, length.into()).map_err(unreadable)?;
        let end = start.len() + chunk.len();
        if chunk.len() < length as usize {
            return Err(cut_short(end));
        }
        let json = next(&mut decoded(&chunk[..]), u64::MAX).map_err(unreadable)?;
        let mut binary_length = None;
        if total as usize >= end + 8 {
            let header = next(stream, 8).map_err(unreadable)?;
            let [length, kind] = words(&header).ok_or_else(|| cut_short(end + header.len()))?;
            binary_length = (kind.to_le_bytes() == *b"BIN\0").then_some(length.into());
        }
        Ok(Self { name, json, binary_length })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let end = self.json.iter().rposition(|byte| !is_padding(byte)).map_or(0, |last| last + 1);
        let text = String::from_utf8_lossy(&self.json[..end]);
        serde_json::from_str(&text).map_err(|error| {
            // Keeping track of the path is slow, so it is left to a second try.
            let again = serde_path_to_error::deserialize::<_, T>(
                &mut serde_json::Deserializer::from_str(&text),
            );
            let path = again.err().map(|it| it.path().to_string()).filter(|it| it.len() > 1);
            let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            let cause = match message.rsplit_once(" at line ").map_or(&*message, |it| it.0) {
                _ if error.is_eof() => &format!("the JSON stops here; {CUT_SHORT}"),
                cause => &cause[..cause.floor_char_boundary(200)],
            };
            let cause = path.map_or(cause.into(), |path| format!("{path}: {cause}"));
            Error::malformed(Place::in_text(self.name, &text, offset), cause)
        })
    }
}

/// Up to `count` bytes.
fn next(stream: &mut dyn Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(count).read_to_end(&mut bytes).map(|_| bytes)
}

fn words<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    Some(bytes.as_chunks().0.first_chunk::<N>()?.map(u32::from_le_bytes))
}
