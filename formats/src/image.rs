//! The pictures that materials use.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use graver_objparse::{Name, Place, Resolver};

/// A picture, not yet decoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Image {
    /// Its path as the model's file spells it, or what the file calls one that it holds.
    pub name: Name,
    /// Where it was found. It is empty for one that the model's file holds.
    pub path: PathBuf,
    /// Its bytes, if the model's file holds it.
    pub embedded: Option<Arc<[u8]>>,
    /// Where it is first named.
    pub place: Place,
}

impl Image {
    /// Returns an image that is the file at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let name = path.as_os_str().as_encoded_bytes().into();
        Self { name, path, embedded: None, place: Place::default() }
    }

    pub(crate) fn embedded(name: impl Into<Name>, bytes: Arc<[u8]>, place: Place) -> Self {
        Self { name: name.into(), path: PathBuf::new(), embedded: Some(bytes), place }
    }

    /// Returns its encoded bytes, through the resolver that found it.
    pub fn read(&self, resolver: &dyn Resolver) -> io::Result<Cow<'_, [u8]>> {
        match &self.embedded {
            Some(bytes) => Ok(Cow::Borrowed(bytes)),
            None => resolver.read(&self.path).map(Cow::Owned),
        }
    }
}
