//! Carving an asset, with its materials and attributes carried over to the result.

use std::collections::HashMap;

use graver_engrave::{Artwork, CarveOptions, Carving, Source};
use graver_formats::{Asset, Material, Mesh, Part};
use graver_projection::Placement;
use nalgebra::SVector;

use crate::Error;

/// A deep red, which stands out against most materials.
const CUT_COLOR: [f32; 3] = [0.6, 0.04, 0.02];

/// What [`carve`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Carved {
    /// One closed mesh, with the input's materials and then that of the new faces, named `cut`.
    pub asset: Asset,
    /// What did not stop the carving, but may not be what was meant.
    pub warnings: Vec<graver_engrave::Warning>,
}

/// Cuts artwork into an asset, or raises it, as [`graver_engrave::carve`] does. All that its
/// nodes place is taken as one mesh, which must be closed.
///
/// What remains of the surface keeps its materials, texture coordinates, normals and colours.
/// `placement` is in the file's coordinates.
///
/// ```no_run
/// use graver_scene::engrave::{Artwork, CarveOptions, TextStyle};
/// use graver_scene::{formats::Asset, projection::Placement};
///
/// let name = Artwork::from_text("Ada", &TextStyle::default())?;
/// let tag = Asset::open("tag.obj")?;
/// let carved = graver_scene::carve(&tag, &name, &Placement::default(), &CarveOptions::default())?;
/// carved.asset.write_stl(std::fs::File::create("ada.stl")?)?;
/// # Ok::<(), graver_scene::Error>(())
/// ```
pub fn carve(
    asset: &Asset,
    artwork: &Artwork,
    placement: &Placement<f64>,
    options: &CarveOptions,
) -> Result<Carved, Error> {
    let input = &*asset.merged_mesh().map_err(Error::invalid)?;
    let Mesh { positions, triangles, .. } = input;
    let placement = placement.relative_to(input.origin).cast::<f32>();
    let projector = placement.projector(artwork.aspect(), positions, triangles)?;
    let carving = graver_engrave::carve(positions, triangles, artwork, &projector, options)?;

    let mut carved = Asset::from(carry_over(input, &carving, asset.materials.len()));
    carved.materials.clone_from(&asset.materials);
    carved.materials.push(cut_material(&asset.materials));
    carved.images.clone_from(&asset.images);
    (carved.up, carved.unit) = (asset.up, asset.unit);
    Ok(Carved { asset: carved, warnings: carving.warnings })
}

fn cut_material(others: &[Material]) -> Material {
    let mut name = String::from("cut");
    while others.iter().any(|material| material.name == *name.as_str()) {
        name.push('_');
    }
    let mut cut = Material::new(name);
    cut.color = Some(CUT_COLOR);
    cut
}

/// A corner of a carved triangle.
#[derive(Clone, Copy)]
struct Corner {
    position: u32,
    uv: Option<[f32; 2]>,
    normal: Option<[f32; 3]>,
}

/// The carving as a mesh, in which each distinct corner is a vertex.
fn carry_over(input: &Mesh, carving: &Carving, cut_material: usize) -> Mesh {
    let is_inside_out = carving.warnings.contains(&graver_engrave::Warning::InsideOut);
    let outward = |normal: [f32; 3]| if is_inside_out { normal.map(|it| -it) } else { normal };
    // A position has one colour, so that formats which colour positions stay closed.
    let mut colors = vec![[1.0; 4]; carving.positions.len()];
    let mut faces = Vec::with_capacity(carving.triangles.len());
    for (positions, source) in carving.triangles.iter().zip(&carving.sources) {
        let mut corners = positions.map(|position| Corner { position, uv: None, normal: None });
        let Source::Surface { triangle, weights, .. } = *source else {
            faces.push((Some(cut_material), corners, None));
            continue;
        };
        let old = input.triangles[triangle as usize];
        for (corner, weights) in corners.iter_mut().zip(weights) {
            corner.uv = blend(&input.uvs, &input.missing_uvs, old, weights);
            corner.normal =
                blend(&input.normals, &input.missing_normals, old, weights).map(outward);
            if let Some(color) = blend(&input.colors, &[], old, weights) {
                colors[corner.position as usize] = color;
            }
        }
        let part = input.parts.partition_point(|part| part.triangles.end <= triangle as usize);
        let color = input.triangle_colors.get(triangle as usize).copied().flatten();
        faces.push((input.parts.get(part).and_then(|part| part.material), corners, color));
    }
    faces.sort_by_key(|&(material, ..)| material);

    let (mut mesh, mut vertices, mut indices) = (Mesh::default(), Vec::new(), HashMap::new());
    let mut index_of = |corner: Corner| {
        let uv = corner.uv.map(|it| it.map(f32::to_bits));
        let normal = corner.normal.map(|it| it.map(f32::to_bits));
        *indices.entry((corner.position, uv, normal)).or_insert_with(|| {
            vertices.push(corner);
            vertices.len() as u32 - 1
        })
    };
    for run in faces.chunk_by(|a, b| a.0 == b.0) {
        let start = mesh.triangles.len();
        mesh.triangles.extend(run.iter().map(|(_, corners, _)| corners.map(&mut index_of)));
        mesh.parts.push(Part::new(run[0].0, start..mesh.triangles.len()));
    }
    if !input.triangle_colors.is_empty() {
        mesh.triangle_colors = faces.iter().map(|&(.., color)| color).collect();
    }
    mesh.origin = input.origin;
    mesh.position_count = carving.positions.len();
    mesh.positions = vertices.iter().map(|it| carving.positions[it.position as usize]).collect();
    (mesh.uvs, mesh.missing_uvs) = attribute(&vertices, |it| it.uv);
    (mesh.normals, mesh.missing_normals) = attribute(&vertices, |it| it.normal);
    if !input.colors.is_empty() {
        mesh.colors = vertices.iter().map(|it| colors[it.position as usize]).collect();
    }
    mesh
}

/// An attribute at a point of an input triangle, if all three of its corners have one.
fn blend<const N: usize>(
    values: &[[f32; N]],
    missing: &[u32],
    triangle: [u32; 3],
    weights: [f32; 3],
) -> Option<[f32; N]> {
    let weighted = triangle.iter().zip(weights).map(|(vertex, weight)| {
        let value =
            values.get(*vertex as usize).filter(|_| missing.binary_search(vertex).is_err())?;
        Some(SVector::from(*value) * weight)
    });
    weighted.sum::<Option<SVector<f32, N>>>().map(Into::into)
}

/// A value for each vertex and a list of those that lack one; or nothing, if they all do.
fn attribute<const N: usize>(
    vertices: &[Corner],
    value: impl Fn(&Corner) -> Option<[f32; N]>,
) -> (Vec<[f32; N]>, Vec<u32>) {
    let lacking = (0..).zip(vertices).filter(|(_, vertex)| value(vertex).is_none());
    let missing: Vec<u32> = lacking.map(|(index, _)| index).collect();
    if missing.len() == vertices.len() {
        return Default::default();
    }
    (vertices.iter().map(|vertex| value(vertex).unwrap_or([0.0; N])).collect(), missing)
}
