//! From an asset's vertex and triangle colours to the vertex colours that are drawn.

use std::collections::HashMap;

use graver_formats::{Asset, Mesh};
use graver_raster::{Float4, LANES};

use super::materials::has_alpha;
use crate::{Material, threads};

/// Leaves the mesh with vertex colours in linear light, premultiplied, or with none.
/// `asset` has its materials.
pub(super) fn convert(mesh: &mut Mesh, asset: &Asset) {
    if !mesh.triangle_colors.is_empty() {
        spread_to_vertices(mesh);
    }
    if mesh.colors.is_empty() {
        return;
    }
    // Programs that do not use the fourth number leave it at zero. In glTF, the material says.
    if asset.materials.iter().all(|it| it.pbr.is_none())
        && mesh.colors.iter().all(|color| color[3] <= 0.0)
    {
        mesh.colors.iter_mut().for_each(|color| color[3] = 1.0);
    }
    let ignores_alpha = |part: &&graver_formats::Part| {
        part.material.is_some_and(|it| !has_alpha(&asset.materials[it]))
    };
    for part in mesh.parts.iter().filter(ignores_alpha) {
        let triangles = mesh.triangles[part.triangles.clone()].as_flattened();
        let others =
            [mesh.lines[part.lines.clone()].as_flattened(), &mesh.points[part.points.clone()]];
        others
            .into_iter()
            .chain([triangles])
            .flatten()
            .for_each(|&it| mesh.colors[it as usize][3] = 1.0);
    }
    threads::for_each_chunk(&mut mesh.colors, 1 << 14, |_, colors| linearize(colors));
}

/// Gives each vertex the colour of its triangles, and copies it where they differ.
fn spread_to_vertices(mesh: &mut Mesh) {
    let plain = Material::default().color.to_srgb8().map(|byte| f32::from(byte) / 255.0);
    let (mut colors, mut copies) = (vec![None; mesh.positions.len()], HashMap::new());
    for (triangle, own) in mesh.triangles.iter_mut().zip(&mesh.triangle_colors) {
        for vertex in triangle {
            let source = *vertex as usize;
            let color = own.or(mesh.colors.get(source).copied()).unwrap_or(plain);
            if *colors[source].get_or_insert(color) != color {
                *vertex = *copies.entry((source, color.map(f32::to_bits))).or_insert_with(|| {
                    mesh.positions.push(mesh.positions[source]);
                    mesh.normals.extend(mesh.normals.get(source).copied());
                    if mesh.missing_normals.binary_search(&(source as u32)).is_ok() {
                        mesh.missing_normals.push(colors.len() as u32);
                    }
                    mesh.uvs.extend(mesh.uvs.get(source).copied());
                    colors.push(Some(color));
                    colors.len() as u32 - 1
                });
            }
        }
    }
    mesh.colors = colors.into_iter().map(|color| color.unwrap_or(plain)).collect();
}

/// From sRGB with straight alpha to linear light, premultiplied.
fn linearize(colors: &mut [[f32; 4]]) {
    for colors in colors.chunks_mut(LANES) {
        let written = Float4::from_fn(|lane| colors.get(lane).copied().unwrap_or_default());
        let Float4 { x, y, z, w } =
            written.max(Float4::splat([0.0; 4])).min(Float4::splat([1.0; 4]));
        let linear = Float4::new(x.from_srgb() * w, y.from_srgb() * w, z.from_srgb() * w, w);
        colors.iter_mut().enumerate().for_each(|(lane, color)| *color = linear.lane(lane));
    }
}
