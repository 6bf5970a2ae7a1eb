//! Making an asset of what a PLY file's elements gave.

use std::path::Path;

use hashbrown::HashSet;

use super::faces::{Faces, Triangles};
use crate::merge::join;
use crate::vertices::{are_finite, make_finite};
use crate::{Asset, Map, MapKind, Material, Mesh, Part, Place, Warning, threads};

/// `images` has the index of each of the header's textures that was found.
pub(super) fn asset(
    mut asset: Asset,
    mut mesh: Mesh,
    faces: Vec<Faces>,
    images: &[Option<usize>],
    name: &Path,
) -> Asset {
    let mut triangles =
        faces.into_iter().map(|it| it.finish(&mesh.positions)).reduce(joined).unwrap_or_default();
    let is_cloud = triangles.corners.is_empty();
    if is_cloud {
        let ends: HashSet<_> = mesh.lines.as_flattened().iter().collect();
        mesh.points = (0..mesh.positions.len() as u32).filter(|it| !ends.contains(it)).collect();
    }
    if !threads::all(mesh.positions.as_flattened(), are_finite) {
        let count = drop_unmeasured(&mut mesh, &mut triangles);
        let cause = format!("the vertices that are not finite are left out: {count} of them");
        // Depth cameras mark the pixels that they could not measure in this way.
        let list = if is_cloud { &mut asset.notes } else { &mut asset.warnings };
        list.push(Warning::new(Place::in_file(name), cause));
    }
    let Triangles { corners, mut uvs, colors, textures, continues_polygon } = triangles;
    (mesh.triangles, mesh.continues_polygon) = (corners, continues_polygon);
    mesh.drop_unused_vertices();
    if !uvs.is_empty() {
        make_finite(uvs.as_flattened_mut().as_flattened_mut());
        mesh.uvs = mesh.split_vertices(&uvs, [0.0; 2]);
    }
    mesh.list_missing_normals();
    choose_colors(&mut mesh, colors);

    let mut materials = Vec::new();
    for image in images {
        materials.push(image.map(|image| {
            let mut material = Material::new(asset.images[image].name.clone());
            material.maps.push(Map::new(MapKind::Color, image));
            asset.materials.push(material);
            asset.materials.len() - 1
        }));
    }
    let material = |texture: u32| materials.get(texture as usize).copied().flatten();
    if textures.is_empty() {
        mesh.parts.push(Part::new(material(0), 0..mesh.triangles.len()));
    } else {
        mesh.sort_into_parts(&textures.into_iter().map(material).collect::<Vec<_>>());
    }
    if let Some(first) = mesh.parts.first_mut() {
        (first.lines, first.points) = (0..mesh.lines.len(), 0..mesh.points.len());
    }
    // Colours beside a texture are a coarse copy of it, or a placeholder.
    if !mesh.uvs.is_empty() && mesh.parts.iter().all(|part| part.material.is_some()) {
        (mesh.colors, mesh.triangle_colors) = Default::default();
    }
    asset.meshes.push(mesh);
    asset
}

fn joined(mut first: Triangles, second: Triangles) -> Triangles {
    let counts = [first.corners.len(), second.corners.len()];
    first.corners.extend(second.corners);
    join(&mut first.uvs, second.uvs, Default::default(), counts);
    join(&mut first.colors, second.colors, [1.0; 4], counts);
    join(&mut first.textures, second.textures, 0, counts);
    join(&mut first.continues_polygon, second.continues_polygon, false, counts);
    first
}

/// Drops the elements that have a vertex which is not finite, and counts those vertices.
fn drop_unmeasured(mesh: &mut Mesh, triangles: &mut Triangles) -> usize {
    fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
        let mut is_kept = is_kept.iter();
        values.retain(|_| is_kept.next() == Some(&true));
    }
    let is_measured = |vertex: &u32| are_finite(&mesh.positions[*vertex as usize]);
    let is_kept: Vec<_> = triangles.corners.iter().map(|it| it.iter().all(is_measured)).collect();
    keep(&mut triangles.corners, &is_kept);
    keep(&mut triangles.uvs, &is_kept);
    keep(&mut triangles.colors, &is_kept);
    keep(&mut triangles.textures, &is_kept);
    let marks = &mut triangles.continues_polygon;
    for index in 1..marks.len() {
        // If a polygon loses its first triangle, the next one starts it.
        marks[index] &= is_kept[index - 1] || marks[index - 1];
    }
    keep(marks, &is_kept);
    mesh.lines.retain(|line| line.iter().all(is_measured));
    mesh.points.retain(is_measured);
    mesh.positions.iter().filter(|position| !are_finite(*position)).count()
}

/// MeshLab writes colours for both vertices and faces, and those that it has none for are all alike.
fn choose_colors(mesh: &mut Mesh, face_colors: Vec<[f32; 4]>) {
    let varies = |colors: &[[f32; 4]]| colors.array_windows().any(|[a, b]| a != b);
    if mesh.colors.is_empty() || (varies(&face_colors) && !varies(&mesh.colors)) {
        mesh.colors = Vec::new();
        mesh.triangle_colors = face_colors.into_iter().map(Some).collect();
    }
}
