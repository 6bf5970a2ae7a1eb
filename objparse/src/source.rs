//! What each view of a file is built from. The module is private, which seals `View`.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::{Error, Resolver, Warning};

pub trait Build: Sized {
    fn build(source: Source<'_>) -> Result<Self, Error>;

    fn warnings(&self) -> &[Warning];
}

#[expect(missing_debug_implementations, reason = "nobody outside can name it")]
pub struct Source<'a> {
    pub(crate) reader: &'a mut (dyn Read + Send),
    pub(crate) file: Option<Arc<Path>>,
    pub(crate) resolver: Option<&'a dyn Resolver>,
    pub(crate) limit: usize,
    pub(crate) block_size: usize,
    pub(crate) marks_polygons: bool,
}
