//! From an asset to OBJ and MTL text.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use graver_objparse::{Corner, Mtl, Name, Writer};

use super::colors::{ColorSpace, SRGB_COMMENT};
use super::elements::{State, write_elements};
use super::materials::to_mtl;
use crate::distinct::Distinct;
use crate::{Asset, Material, Mesh, reference};

impl Asset {
    /// Writes the meshes as OBJ, where the nodes place them. `library` is the path of the MTL file
    /// as seen from this one.
    ///
    /// Equal positions are written once, so a mesh that seams have split is closed in the file.
    /// The elements of each object and group are written together.
    /// OBJ has no colours for triangles, so those are left out.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if a mesh breaks its rules, or names no such material.
    pub fn write_obj(&self, out: impl Write, library: Option<&Path>) -> io::Result<()> {
        let mut writer = Writer::new(out);
        if let Some(library) = library {
            writer.library(library.as_os_str().as_encoded_bytes())?;
        }
        let (mut written, mut state) = (Counts::default(), State::default());
        let names = self.distinct_names();
        for mesh in self.placed_meshes()?.iter() {
            mesh.parts.iter().try_for_each(|part| self.material_of(part).map(drop))?;
            writer = writer.with_origin(mesh.origin);
            let corners = write_vertices(&mut writer, mesh, &mut written)?;
            write_elements(&mut writer, mesh, &corners, &names, &mut state)?;
        }
        writer.finish().map(drop)
    }

    /// Writes the materials as an MTL file that will lie in `folder`, and names each image by its
    /// path from there. The images themselves are not copied, and embedded ones are left out.
    ///
    /// Colours are linear, unless some were read as sRGB. Then all are, and a comment says so.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if a number is not finite, or a map names no such image.
    pub fn write_mtl(&self, mut out: impl Write, folder: impl AsRef<Path>) -> io::Result<()> {
        let mut materials = self.to_mtl()?.materials;
        for material in &mut materials {
            material.maps.retain(|map| map.found.as_deref() != Some(Path::new("")));
        }
        let folder = folder.as_ref();
        for map in materials.iter_mut().flat_map(|material| &mut material.maps) {
            if let Some(path) = map.found.as_deref().and_then(|it| reference::to(it, folder)) {
                map.path =
                    if map.tiles.is_empty() { path } else { with_name_of(&path, &map.path) }.into();
            }
        }
        if self.mtl_colors() == ColorSpace::Srgb {
            writeln!(out, "{SRGB_COMMENT}")?;
        }
        Mtl::new(materials).write(out)
    }

    /// Returns the materials as MTL's statements, as far as those can hold them. A name that is
    /// empty or taken gets a number. An embedded image is found at an empty path.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`] if a map names no such image.
    pub fn to_mtl(&self) -> io::Result<Mtl> {
        let space = self.mtl_colors();
        let named = self.materials.iter().zip(self.distinct_names());
        let materials = named.map(|(material, name)| to_mtl(material, name, &self.images, space));
        materials.collect::<io::Result<_>>().map(Mtl::new)
    }

    fn mtl_colors(&self) -> ColorSpace {
        let is_srgb = self.materials.iter().any(|material| material.is_mtl_srgb);
        if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear }
    }

    /// OBJ knows a material only by its name.
    fn distinct_names(&self) -> Vec<Name> {
        let mut taken = HashSet::from([Name::default()]);
        let distinct = |(index, material): (usize, &Material)| {
            let mut name = material.name.clone();
            while !taken.insert(name.clone()) {
                let stem = if name == "" { b"material" } else { name.as_bytes() };
                name = [stem, format!("_{index}").as_bytes()].concat().into();
            }
            name
        };
        self.materials.iter().enumerate().map(distinct).collect()
    }
}

/// The folder of a tile's `path`, with the file name of the `pattern` that names all the tiles.
fn with_name_of(path: &[u8], pattern: &Name) -> Vec<u8> {
    let name_start =
        |path: &[u8]| path.iter().rposition(|it| b"/\\".contains(it)).map_or(0, |at| at + 1);
    let pattern = pattern.as_bytes();
    [&path[..name_start(path)], &pattern[name_start(pattern)..]].concat()
}

/// How many of each list's entries earlier meshes have written.
#[derive(Default)]
struct Counts {
    positions: u32,
    uvs: u32,
    normals: u32,
}

/// Writes a mesh's three lists, and returns the indices of each vertex in them.
fn write_vertices(
    writer: &mut Writer<impl Write>,
    mesh: &Mesh,
    written: &mut Counts,
) -> io::Result<Vec<Corner>> {
    let mut colored = Distinct::default();
    let (mut uvs, mut normals) = (Distinct::default(), Distinct::default());
    let mut corners = Vec::with_capacity(mesh.positions.len());
    for (vertex, position) in mesh.positions_with_colors().enumerate() {
        let is_given = |missing: &[u32]| missing.binary_search(&(vertex as u32)).is_err();
        let uv = mesh.uvs.get(vertex).filter(|_| is_given(&mesh.missing_uvs));
        let normal = mesh.normals.get(vertex).filter(|_| is_given(&mesh.missing_normals));
        let mut corner = Corner::new(written.positions + colored.index(position));
        corner.uv = uv.map(|&uv| written.uvs + uvs.index(uv));
        corner.normal = normal.map(|&normal| written.normals + normals.index(normal));
        corners.push(corner);
    }
    for &[x, y, z, ref color @ ..] in &colored.values {
        if mesh.colors.is_empty() {
            writer.positions(&[[x, y, z]])?;
        } else {
            writer.colored_positions(&[[x, y, z]], &[*color])?;
        }
    }
    writer.uvs(&uvs.values)?;
    writer.normals(&normals.values)?;
    written.positions += colored.values.len() as u32;
    written.uvs += uvs.values.len() as u32;
    written.normals += normals.values.len() as u32;
    Ok(corners)
}
