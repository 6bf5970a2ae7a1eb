//! From OBJ text to an asset.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use graver_objparse::{Loader, Mtl, Name, Resolver};

use super::colors::{self, ColorSpace, Reading};
use super::materials::{Images, from_mtl};
use super::{head, named};
use crate::{Asset, Error, Group, MapKind, Material, Mesh, Part, Warning, foreign};

pub(crate) fn read(
    stream: &mut (dyn Read + Send),
    name: &Path,
    resolver: &dyn Resolver,
    chosen: Option<ColorSpace>,
) -> Result<Asset, Error> {
    let mut start = Vec::new();
    let read = stream.take(head::COMMENT_BYTES).read_to_end(&mut start);
    read.map_err(|error| Error::unreadable(name, error))?;
    let loader = Loader::default().with_resolver(resolver).with_name(name).with_polygon_marks(true);
    let file = loader.read::<graver_objparse::Mesh>(start.chain(stream));
    let mut file = file.map_err(|error| foreign::explain(error.into(), &start, name))?;

    let comments = head::comments(&start[..]);
    let mut images = Images::default();
    let materials = materials(&mut file, &comments, resolver, chosen, &mut images);
    let (warnings, files) = (Warning::from_obj(&file.warnings), std::mem::take(&mut file.files));
    let mut mesh = mesh(file);
    // ZBrush shows a texture in place of the painted colours, which it exports all the same.
    if comments.contains("zbrush") && materials.iter().any(|it| it.map(MapKind::Color).is_some()) {
        mesh.colors = Vec::new();
    }
    Ok(Asset { materials, images: images.list, warnings, files, ..mesh.into() })
}

fn mesh(file: graver_objparse::Mesh) -> Mesh {
    let parts = file.parts.into_iter().map(|part| Part {
        material: part.material,
        triangles: part.triangles,
        lines: part.lines,
        points: part.points,
    });
    let lacks_normals = file.normals.is_empty() || !file.missing_normals.is_empty();
    let mut smoothing_groups = Vec::new();
    if lacks_normals && file.sections.iter().any(|section| section.smoothing.is_some()) {
        file.sections.iter().for_each(|it| smoothing_groups.resize(it.faces.end, it.smoothing));
    }
    let is_named = file.sections.iter().any(|it| it.object.is_some() || it.group.is_some());
    let indices: HashMap<_, _> = file.group_names.into_iter().zip(0..).collect();
    let groups = file.sections.into_iter().filter(|_| is_named).map(|section| Group {
        index: indices[&(section.object.clone(), section.group.clone())],
        object: section.object,
        name: section.group,
        triangles: section.faces,
        lines: section.lines,
        points: section.points,
    });
    Mesh {
        origin: file.origin,
        positions: file.positions,
        normals: file.normals,
        uvs: file.uvs,
        colors: file.colors,
        missing_normals: file.missing_normals,
        missing_uvs: file.missing_uvs,
        triangles: file.triangles,
        smoothing_groups,
        continues_polygon: file.continues_polygon,
        lines: file.lines,
        points: file.points,
        parts: parts.collect(),
        groups: groups.collect(),
        position_count: file.position_count,
        ..Mesh::default()
    }
}

/// Takes the file's materials. `comments` are those of the OBJ file.
fn materials(
    file: &mut graver_objparse::Mesh,
    comments: &str,
    resolver: &dyn Resolver,
    chosen: Option<ColorSpace>,
    images: &mut Images,
) -> Vec<Material> {
    let usual = ColorSpace::of_exporter(comments).unwrap_or(ColorSpace::Linear);
    let spaces =
        if chosen.is_none() { library_spaces(file, usual, resolver) } else { HashMap::new() };
    let bytes = colors::are_bytes(&file.materials).then(|| chosen.unwrap_or(ColorSpace::Srgb));
    let convert = |mtl: graver_objparse::Material| {
        let space = chosen.or(spaces.get(&mtl.name).copied()).unwrap_or(usual);
        from_mtl(mtl, Reading { space, bytes }, |map, path| Some(images.index(map, path)))
    };
    file.materials.drain(..).map(convert).collect()
}

/// The colour space of each material, by the exporter that its library names, or else `usual`.
fn library_spaces(
    file: &graver_objparse::Mesh,
    usual: ColorSpace,
    resolver: &dyn Resolver,
) -> HashMap<Name, ColorSpace> {
    let maps = file.materials.iter().flat_map(|material| &material.maps);
    let textures: HashSet<_> = maps.flat_map(named::files_of).collect();
    let with_space = |path: &PathBuf| {
        let comments = head::comments(resolver.open(path).ok()?);
        Some((path.clone(), ColorSpace::of_exporter(&comments).unwrap_or(usual)))
    };
    let libraries: Vec<_> =
        file.files.iter().filter(|path| !textures.contains(path)).filter_map(with_space).collect();
    if let [(_, space)] = libraries[..] {
        return file.materials.iter().map(|material| (material.name.clone(), space)).collect();
    }
    let defined = |(path, space): &(PathBuf, ColorSpace)| {
        let (library, space): (Mtl, _) =
            (graver_objparse::read(resolver.open(path).ok()?).ok()?, *space);
        Some(library.materials.into_iter().map(move |material| (material.name, space)))
    };
    // The first definition of a name counts, so it goes in last.
    libraries.iter().rev().filter_map(defined).flatten().collect()
}
