//! The way in to loading.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use graver_formats::{Asset, ColorSpace, Reader};
use graver_geometry::CreaseAngle;
use graver_objparse::{DiskResolver, Loader, Resolver};
use graver_raster::Texture;

use super::contents::Contents;
#[cfg(feature = "file")]
use super::file;
use super::model::{ModelLoader, Overrides, Purpose, into_one_mesh, mtl_materials};
use super::textures::Role;
use super::{choice, lone, texture_cache};
use crate::{Error, Format, Input, Model, Warning};
#[cfg(feature = "carve")]
use {super::artwork, crate::Workpiece, graver_engrave::Artwork};

/// Loads models and scene files, from a path or any reader.
///
/// A picture is decoded and held once, however many models use it, even if they are loaded apart.
///
/// The files that an input names are found beside it on the disk, unless another resolver is
/// given. For files from strangers, confine that to one folder:
///
/// ```no_run
/// use graver_scene::{Importer, objparse::DiskResolver};
///
/// let uploads = DiskResolver::confined("uploads")?;
/// let document = Importer::default().with_resolver(&uploads).document("uploads/model.obj")?;
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct Importer<'a> {
    resolver: Option<&'a dyn Resolver>,
    overrides: Overrides<'a>,
    is_merged: bool,
}

impl fmt::Debug for Importer<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Importer").finish_non_exhaustive()
    }
}

impl<'a> Importer<'a> {
    /// Sets how the files that an input names are found and read.
    #[must_use]
    pub fn with_resolver(self, resolver: &'a dyn Resolver) -> Self {
        Self { resolver: Some(resolver), ..self }
    }

    /// Sets the greatest smooth bend for computed normals, in place of any smoothing groups and
    /// of a scene file's `crease_angle`. Normals that a file gives are kept.
    #[must_use]
    pub fn with_crease_angle(mut self, angle: CreaseAngle) -> Self {
        self.overrides.crease_angle = Some(angle);
        self
    }

    /// Sets how MTL's colours are read, whichever exporter a file names, and in place of a scene
    /// file's `mtl_colors`.
    #[must_use]
    pub fn with_mtl_colors(mut self, space: ColorSpace) -> Self {
        self.overrides.mtl_colors = Some(space);
        self
    }

    /// Looks through one of a glTF file's own cameras, given its name or its number from 0. The
    /// picture of a lone model takes that camera's shape. A file that has none gives a warning.
    #[must_use]
    pub fn with_camera(mut self, name_or_number: &'a str) -> Self {
        self.overrides.camera = Some(name_or_number);
        self
    }

    /// Poses a glTF file by one of its animations, given its name or its number from 0, in place
    /// of its rest pose and of a scene file's `animation`. A file that has none gives a warning.
    #[must_use]
    pub fn with_animation(mut self, name_or_number: &'a str) -> Self {
        self.overrides.animation = Some(name_or_number);
        self
    }

    /// Sets the time of that pose, which is 0 at first. Alone, it chooses the first animation.
    #[must_use]
    pub fn with_time(mut self, seconds: f64) -> Self {
        self.overrides.time = Some(seconds);
        self
    }

    /// Gives the document of a lone model that has animations a [`Player`](crate::Player), unless it
    /// is [merged](Self::with_merged). That keeps a copy of its meshes.
    #[must_use]
    pub fn with_player(mut self, wants_player: bool) -> Self {
        self.overrides.wants_player = wants_player;
        self
    }

    /// Makes a lone model one object of its document, as a decal needs. Otherwise each mesh that
    /// a node places is an object, and copies share their memory.
    #[must_use]
    pub fn with_merged(self, is_merged: bool) -> Self {
        Self { is_merged, ..self }
    }

    /// Sets how many bytes the compressed parts of a model may unpack to. It is 4 GiB at first,
    /// and at most.
    #[must_use]
    pub fn with_unpack_limit(mut self, bytes: u64) -> Self {
        self.overrides.unpack_limit = Some(bytes);
        self
    }

    /// Sets whether MTL's `map_Pr` and `map_Pm` are loaded, as they are at first. Only an
    /// [`Environment`](crate::Environment) shows them, so a picture with none is quicker without.
    /// A scene file that names an environment always gets them.
    #[must_use]
    pub fn with_physical_maps(mut self, are_loaded: bool) -> Self {
        self.overrides.skips_physical_maps = !are_loaded;
        self
    }

    fn loader(&self, purpose: Purpose) -> ModelLoader<'a> {
        ModelLoader::new(self.resolver(), self.overrides, purpose)
    }

    fn resolver(&self) -> &'a dyn Resolver {
        static DISK: std::sync::LazyLock<DiskResolver> = std::sync::LazyLock::new(Default::default);
        self.resolver.unwrap_or_else(|| &*DISK)
    }

    /// Loads a model in any format, ready to draw. All that its nodes place becomes one mesh.
    ///
    /// Missing normals are computed. A missing MTL file or texture is a warning.
    pub fn model<'i>(&self, input: impl Into<Input<'i>>) -> Result<Model, Error> {
        let input = input.into();
        let (name, format) = (input.name().to_owned(), input.format()?);
        let (asset, _) = self.posed(input)?;
        self.loader(Purpose::Drawing).model(asset, format).map_err(|error| error.at(&*name))
    }

    /// Reads a model's arrays and materials as they are, to edit, convert or hand to a GPU.
    pub fn asset<'i>(&self, input: impl Into<Input<'i>>) -> Result<Asset, Error> {
        Ok(self.posed(input.into())?.0)
    }

    /// Also returns a warning if there was no animation to take a pose from.
    fn posed(&self, input: Input<'_>) -> Result<(Asset, Option<Warning>), Error> {
        let (name, Overrides { animation, time, .. }) = (input.name().to_owned(), self.overrides);
        let mut asset = input.into_asset(self.loader(Purpose::Measuring).reader())?;
        let warning = choice::pose(&mut asset, animation, time, &name);
        Ok((asset, warning.map_err(|error| error.at(&*name))?))
    }

    /// Reads a model in any format as `objparse`'s arrays, with each mesh where its nodes place it.
    /// [`asset`](Self::asset) keeps more, and has the warnings of formats other than OBJ.
    ///
    /// An STL file gives positions, joined where they are equal, and triangles.
    pub fn mesh<'i>(&self, input: impl Into<Input<'i>>) -> Result<graver_objparse::Mesh, Error> {
        let input = input.into();
        if input.format()? == Format::Obj {
            let loader = Loader::default().with_resolver(self.resolver()).with_name(input.name());
            return Ok(loader.read(input.open()?)?);
        }
        let (name, format) = (input.name().to_owned(), input.format()?);
        let mut asset = self.asset(input)?;
        let read = into_one_mesh(&mut asset).map_err(|error| error.at(&*name))?;
        let mut mesh = graver_objparse::Mesh::default();
        (mesh.origin, mesh.positions, mesh.position_count) =
            (read.origin, read.positions, read.position_count);
        (mesh.normals, mesh.uvs, mesh.colors) = (read.normals, read.uvs, read.colors);
        (mesh.missing_normals, mesh.missing_uvs) = (read.missing_normals, read.missing_uvs);
        (mesh.triangles, mesh.lines, mesh.points) = (read.triangles, read.lines, read.points);
        for read in read.parts.into_iter().filter(|_| format != Format::Stl) {
            let mut part = graver_objparse::Part::default();
            (part.material, part.triangles) = (read.material, read.triangles);
            (part.lines, part.points) = (read.lines, read.points);
            mesh.parts.push(part);
        }
        (mesh.materials, mesh.files) = (mtl_materials(&asset, format)?, asset.files);
        Ok(mesh)
    }

    /// Loads a picture as a model's colour map would be: held once, and opaque if its alpha is zero
    /// throughout.
    pub fn texture(&self, path: impl AsRef<Path>) -> Result<Arc<Texture>, Error> {
        let path = path.as_ref();
        let bytes = Input::from(path).into_bytes()?;
        texture_cache::decode(&bytes, path, Role::Color).map_err(|error| error.at(path))
    }

    /// Reads a picture or an SVG as artwork, from a file or a `data:` URI. Also returns the files
    /// that an SVG links to, which the resolver finds. SVG needs the `svg` feature.
    #[cfg(feature = "carve")]
    pub fn artwork(&self, name: impl AsRef<Path>) -> Result<(Artwork, Vec<PathBuf>), Error> {
        let (name, mut linked) = (name.as_ref(), Vec::new());
        let artwork = match name.to_str().filter(|it| artwork::is_data_uri(it)) {
            Some(uri) => artwork::from_data_uri(uri, Path::new(""), self.resolver(), &mut linked),
            None => std::fs::read(name)
                .map_err(Error::from)
                .and_then(|bytes| artwork::from_file(&bytes, name, self.resolver(), &mut linked))
                .map_err(|error| error.at(name)),
        };
        Ok((artwork?, linked))
    }

    /// Reads a model to carve. A scene file gives its one object that has decals, or else its
    /// first, with an engraving for each decal. Those allow defects away from the artwork.
    #[cfg(feature = "carve")]
    pub fn workpiece<'i>(&self, input: impl Into<Input<'i>>) -> Result<Workpiece, Error> {
        let input = input.into();
        #[cfg(feature = "file")]
        if input.format()? == Format::Scene {
            let (name, loader) = (input.name().to_owned(), self.loader(Purpose::Measuring));
            return file::workpiece::read(&input.into_bytes()?, &name, loader);
        }
        self.asset(input).map(Workpiece::from)
    }

    /// Lists the other files that an input names, used or not, without loading any geometry.
    ///
    /// It reads only the start of an OBJ file, where exporters name its libraries, so it can miss
    /// one that loading would find.
    pub fn named_files<'i>(&self, input: impl Into<Input<'i>>) -> Result<Vec<PathBuf>, Error> {
        let input = input.into();
        let name = input.name().to_owned();
        #[cfg(feature = "file")]
        if input.format()? == Format::Scene {
            return file::named_files(&input.into_bytes()?, &name, self.resolver());
        }
        let reader = Reader::default().with_resolver(self.resolver());
        Ok(reader.named_files(name, input.model_format()?, input.open()?))
    }

    /// Lists the names of a scene file's [several views](crate::Document::framings), without loading
    /// any geometry. Other inputs have none, and are not read.
    #[cfg(feature = "file")]
    pub fn view_names<'i>(&self, input: impl Into<Input<'i>>) -> Result<Vec<String>, Error> {
        let input = input.into();
        if input.format()? != Format::Scene {
            return Ok(Vec::new());
        }
        let name = input.name().to_owned();
        file::view_names(&input.into_bytes()?, &name)
    }

    pub(crate) fn contents(&self, input: Input<'_>, purpose: Purpose) -> Result<Contents, Error> {
        let name = input.name().to_owned();
        let mut loader = self.loader(purpose);
        if input.format()? == Format::Scene {
            #[cfg(feature = "file")]
            return file::read(&input.into_bytes()?, &name, loader);
            #[cfg(not(feature = "file"))]
            return Err(Error::invalid("scene files need graver-scene's `file` feature").at(&*name));
        }
        let (format, located) = (input.format()?, |error: Error| error.at(&*name));
        let (asset, warning) = self.posed(input)?;
        let mut contents =
            lone::contents(asset, format, self.is_merged, &mut loader).map_err(located)?;
        contents.warnings.extend(warning);
        if let Some(camera) = self.overrides.camera
            && let Some(aspect) = contents.look_through(camera, &name).map_err(located)?
        {
            contents.size[0] =
                (f64::from(contents.size[1]) * aspect.clamp(0.125, 8.0)).round() as u32;
        }
        Ok(contents)
    }
}

impl Model {
    /// Loads a model in any format, and the files that it names. [`Importer`] has the options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Importer::default().model(path)
    }
}
