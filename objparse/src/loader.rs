//! The entry points, and their options.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::source::{Build, Source};
use crate::{DiskResolver, Error, ErrorKind, MAX_COUNT, Mesh, Mtl, Obj, Place, Resolver, Warning};

/// The most bytes of text in a block: few enough to be parsed in cache.
const BLOCK_SIZE: usize = 256 << 10;

/// Loads a file, and the material libraries that it names, from disk.
///
/// ```no_run
/// let mesh: graver_objparse::Mesh = graver_objparse::load("teapot.obj")?;
/// # Ok::<(), graver_objparse::Error>(())
/// ```
pub fn load<T: View>(path: impl AsRef<Path>) -> Result<T, Error> {
    Loader::default().load(path)
}

/// Parses a file's contents. It never touches the disk, so materials have only their names; to
/// supply their libraries, see [`Loader::with_resolver`].
pub fn parse<T: View>(bytes: impl AsRef<[u8]>) -> Result<T, Error> {
    Loader::default().parse(bytes)
}

/// Parses a stream, as [`parse`] does bytes. The reader needs no buffer.
pub fn read<T: View>(reader: impl Read + Send) -> Result<T, Error> {
    Loader::default().read(reader)
}

/// What a file can be loaded as: a [`Mesh`] or an [`Obj`] from OBJ text, an [`Mtl`] from MTL text.
pub trait View: Build {}

impl View for Mesh {}
impl View for Obj {}
impl View for Mtl {}

/// Loads files with options.
///
/// ```
/// use graver_objparse::{Loader, MemoryResolver, Mesh};
///
/// let files = MemoryResolver::default().with_file("pot.mtl", b"newmtl clay\nKd 0.8 0.4 0.2");
/// let loader = Loader::default().with_resolver(&files).with_strict(true);
/// let mesh: Mesh = loader.parse("mtllib pot.mtl\nusemtl clay\nv 0 0 0\np 1")?;
/// assert_eq!(mesh.materials[0].diffuse, Some([0.8, 0.4, 0.2]));
/// # Ok::<(), graver_objparse::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader<'r> {
    resolver: Option<&'r dyn Resolver>,
    name: Option<Arc<Path>>,
    strict: bool,
    marks_polygons: bool,
    limit: usize,
    pub(crate) block_size: usize,
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self {
            resolver: None,
            name: None,
            strict: false,
            marks_polygons: false,
            limit: MAX_COUNT,
            block_size: BLOCK_SIZE,
        }
    }
}

impl<'r> Loader<'r> {
    /// Sets where material libraries and textures are looked for. Without one,
    /// [`load`](Self::load) uses a [`DiskResolver`], and the other methods look nowhere.
    #[must_use]
    pub fn with_resolver(self, resolver: &'r dyn Resolver) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Names the text given to [`parse`](Self::parse) or [`read`](Self::read). The name appears
    /// in messages, and its folder is where the resolver starts to look.
    #[must_use]
    pub fn with_name(self, name: impl Into<PathBuf>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// Sets whether a load that has warnings fails, with the first of them.
    #[must_use]
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Sets the most vertices, uvs, normals or triangles that a model may have. The default, and
    /// the most that can be set, is 2³⁰.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit: limit.min(MAX_COUNT), ..self }
    }

    /// Sets whether [`Mesh::continues_polygon`] is filled, for drawing the faces' own edges.
    #[must_use]
    pub fn with_polygon_marks(self, marks_polygons: bool) -> Self {
        Self { marks_polygons, ..self }
    }

    /// Loads a file from disk. Only the files that it names go through the resolver.
    pub fn load<T: View>(&self, path: impl AsRef<Path>) -> Result<T, Error> {
        let name = Some(Arc::from(path.as_ref()));
        let file =
            File::open(path).map_err(|error| ErrorKind::Io(error).at(Place::whole(&name)))?;
        let disk = DiskResolver::default();
        Loader { name, resolver: self.resolver.or(Some(&disk)), ..*self }.read(file)
    }

    /// Parses a file's contents.
    pub fn parse<T: View>(&self, bytes: impl AsRef<[u8]>) -> Result<T, Error> {
        self.read(bytes.as_ref())
    }

    /// Parses a stream, on all threads and without holding it in memory.
    pub fn read<T: View>(&self, mut reader: impl Read + Send) -> Result<T, Error> {
        let Self { resolver, limit, block_size, marks_polygons, .. } = *self;
        let (reader, file) = (&mut reader, self.name.clone());
        let view = T::build(Source { reader, file, resolver, limit, block_size, marks_polygons })?;
        match view.warnings().first().filter(|_| self.strict).cloned() {
            Some(Warning { kind, place, .. }) => Err(ErrorKind::Strict(kind).at(place)),
            None => Ok(view),
        }
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("name", &self.name)
            .field("strict", &self.strict)
            .field("limit", &self.limit)
            .finish_non_exhaustive()
    }
}
