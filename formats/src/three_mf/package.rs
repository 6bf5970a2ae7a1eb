//! The ZIP archive that holds a 3MF file's parts.

use std::io::{Cursor, Read};

use hashbrown::HashMap;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::xml::{self, Tag};
use crate::error::{Locate, quoted};
use crate::limits::Allowance;

pub(super) const USUAL_ROOT: &str = "3D/3dmodel.model";

pub(super) struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    entries: HashMap<String, usize>,
    allowance: Allowance,
}

/// The one spelling of a part's name: letter case, escapes and a leading slash do not count.
pub(super) fn folded(name: &str) -> String {
    percent_decode_str(name)
        .decode_utf8_lossy()
        .replace('\\', "/")
        .trim_start_matches(['/', '.'])
        .to_lowercase()
}

impl Package {
    pub fn new(bytes: Vec<u8>, unpack_limit: u64) -> Result<Self, String> {
        let archive = ZipArchive::new(Cursor::new(bytes))
            .at("this is not a whole ZIP archive; check whether it was cut short")?;
        let entry = |index| Some((folded(&archive.name_for_index(index)?.ok()?), index));
        let entries = (0..archive.len()).filter_map(entry).collect();
        Ok(Self { archive, entries, allowance: Allowance::new(unpack_limit) })
    }

    pub fn has(&self, part: &str) -> bool {
        self.entries.contains_key(&folded(part))
    }

    fn open(&mut self, part: &str) -> Result<impl Read, String> {
        let index = *self.entries.get(&folded(part)).ok_or("the package has no such part")?;
        let entry = self.archive.by_index(index).map_err(|error| error.to_string())?;
        let size = entry.size();
        self.allowance.spend(size)?;
        // The checksum is tested at the end, which takes one more read to find.
        Ok(entry.take(size + 1))
    }

    pub fn read(&mut self, part: &str) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.open(part)?.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        Ok(bytes)
    }

    /// Calls `visit` on each element of an XML part.
    pub fn visit(
        &mut self,
        part: &str,
        visit: &mut dyn FnMut(&Tag<'_>) -> Result<(), String>,
    ) -> Result<(), String> {
        self.open(part).and_then(|mut stream| xml::visit(&mut stream, visit)).at(quoted(part))
    }

    /// The part that holds the build.
    pub fn root(&mut self) -> Result<String, String> {
        const RELATIONSHIPS: &str = "_rels/.rels";
        let mut root = None;
        if self.has(RELATIONSHIPS) {
            self.visit(RELATIONSHIPS, &mut |tag| {
                if root.is_none() && tag.text("Type")?.is_some_and(|it| it.ends_with("/3dmodel")) {
                    root = tag.text("Target")?;
                }
                Ok(())
            })?;
        }
        let usual = || self.has(USUAL_ROOT).then(|| USUAL_ROOT.into());
        root.or_else(usual).ok_or("this is a ZIP archive with no 3MF model in it; unpack it".into())
    }
}
