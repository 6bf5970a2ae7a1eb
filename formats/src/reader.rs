//! The list of formats, and the way in to their readers.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use graver_objparse::{DiskResolver, Place, Resolver};

#[cfg(feature = "gltf")]
use crate::gltf;
use crate::limits::MOST_UNPACKED_BYTES;
#[cfg(feature = "ply")]
use crate::ply;
#[cfg(feature = "3mf")]
use crate::three_mf;
use crate::{Asset, ColorSpace, Error, ErrorKind, obj, stl};

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ, with its MTL files.
    Obj,
    /// STL, binary or text.
    Stl,
    /// glTF 2.0, as JSON or as GLB. It needs the `gltf` feature.
    Gltf,
    /// PLY, binary or text. It needs the `ply` feature.
    Ply,
    /// 3MF. It needs the `3mf` feature.
    ThreeMf,
}

impl Format {
    /// Tells the format by the extension, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "gltf" | "glb" => Some(Self::Gltf),
            "ply" => Some(Self::Ply),
            "3mf" => Some(Self::ThreeMf),
            _ => None,
        }
    }

    /// Returns its usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Gltf => "gltf",
            Self::Ply => "ply",
            Self::ThreeMf => "3mf",
        }
    }
}

/// Reads assets from a path or a stream.
///
/// The files that a model names are found beside it on the disk, unless another resolver is given.
///
/// ```
/// use graver_formats::{Format, MemoryResolver, Reader};
///
/// let files = MemoryResolver::default().with_file("pot.mtl", b"newmtl clay\nKd 0.8 0.4 0.2");
/// let text = "mtllib pot.mtl\nusemtl clay\nv 0 0 0\np 1";
/// let asset = Reader::default().with_resolver(&files).read("pot.obj", Format::Obj, text.as_bytes())?;
/// assert_eq!(asset.materials[0].color, Some([0.8, 0.4, 0.2]));
/// # Ok::<(), graver_formats::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Reader<'a> {
    resolver: Option<&'a dyn Resolver>,
    mtl_colors: Option<ColorSpace>,
    scene: Option<usize>,
    unpack_limit: Option<u64>,
}

impl<'a> Reader<'a> {
    /// Sets how the files that a model names are found and read.
    #[must_use]
    pub fn with_resolver(self, resolver: &'a dyn Resolver) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Sets how MTL's `Kd`, `Ks` and `Ke` are read. Otherwise they are linear, unless a comment
    /// names an exporter that writes sRGB, or they run to 255.
    #[must_use]
    pub fn with_mtl_colors(self, space: ColorSpace) -> Self {
        Self { mtl_colors: Some(space), ..self }
    }

    /// Sets which of a glTF file's [scenes](Asset::scenes) is read. Otherwise it is the one that
    /// the file names, or its first.
    #[must_use]
    pub fn with_scene(self, index: usize) -> Self {
        Self { scene: Some(index), ..self }
    }

    /// Sets how many bytes a 3MF file's parts, or a glTF file's Draco and meshopt streams, may
    /// unpack to in all. It is 4 GiB at first, and at most.
    #[must_use]
    pub fn with_unpack_limit(self, bytes: u64) -> Self {
        Self { unpack_limit: Some(bytes.min(MOST_UNPACKED_BYTES)), ..self }
    }

    fn unpack_limit(&self) -> u64 {
        self.unpack_limit.unwrap_or(MOST_UNPACKED_BYTES)
    }

    /// Reads a file, in the format that its extension tells.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Asset, Error> {
        let path = path.as_ref();
        let format = Format::of(path).ok_or_else(|| {
            let cause = "cannot tell what this is: \
                the name must end in .obj, .stl, .gltf, .glb, .ply or .3mf";
            Error::new(ErrorKind::UnknownFormat, Place::in_file(path), cause)
        })?;
        self.read(path, format, File::open(path).map_err(|error| Error::unreadable(path, error))?)
    }

    /// Reads a stream, such as a byte slice. It needs no buffer.
    ///
    /// `name` stands in messages, and its folder is where the files that it names are looked for.
    pub fn read(
        &self,
        name: impl AsRef<Path>,
        format: Format,
        mut stream: impl Read + Send,
    ) -> Result<Asset, Error> {
        let disk = DiskResolver::default();
        let (name, resolver) = (name.as_ref(), self.resolver.unwrap_or(&disk));
        match format {
            Format::Obj => obj::read(&mut stream, name, resolver, self.mtl_colors),
            Format::Stl => stl::read(&mut stream, name),
            #[cfg(feature = "gltf")]
            Format::Gltf => {
                gltf::read(&mut stream, name, resolver, self.scene, self.unpack_limit())
            }
            #[cfg(feature = "ply")]
            Format::Ply => ply::read(&mut stream, name, resolver),
            #[cfg(feature = "3mf")]
            Format::ThreeMf => three_mf::read(&mut stream, name, self.unpack_limit()),
            #[cfg(not(all(feature = "3mf", feature = "gltf", feature = "ply")))]
            _ => {
                let cause = format!("this format needs the `{}` feature", format.extension());
                Err(Error::new(ErrorKind::UnknownFormat, Place::in_file(name), cause))
            }
        }
    }

    /// Lists the other files that a model names, used or not, without reading its geometry.
    ///
    /// It reads only the start of an OBJ file, where exporters name its libraries, so it can miss
    /// one that [`Asset::files`] would have. What cannot be read names nothing.
    pub fn named_files(
        &self,
        name: impl AsRef<Path>,
        format: Format,
        mut stream: impl Read + Send,
    ) -> Vec<PathBuf> {
        let disk = DiskResolver::default();
        let (name, resolver) = (name.as_ref(), self.resolver.unwrap_or(&disk));
        match format {
            Format::Obj => obj::named_files(&mut stream, name, resolver),
            #[cfg(feature = "gltf")]
            Format::Gltf => gltf::named_files(&mut stream, name, resolver),
            #[cfg(feature = "ply")]
            Format::Ply => ply::named_files(&mut stream, name, resolver),
            _ => Vec::new(),
        }
    }

    /// Lists the pictures that an MTL file names and that exist, even in statements that loading
    /// would drop. The file is opened through the resolver, and names nothing if it cannot be.
    pub fn textures_of_library(&self, library: impl AsRef<Path>) -> Vec<PathBuf> {
        obj::textures_of_library(
            library.as_ref(),
            self.resolver.unwrap_or(&DiskResolver::default()),
        )
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Reader").finish_non_exhaustive()
    }
}

impl Asset {
    /// Reads a file, in the format that its extension tells. [`Reader`] has the options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::default().open(path)
    }
}
