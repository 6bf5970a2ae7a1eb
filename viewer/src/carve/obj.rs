//! Writing a carving as OBJ and MTL, with the input's materials and attributes carried over.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use graver_engrave::{Carving, Source, Warning};
use graver_scene::nalgebra::SVector;
use graver_scene::objparse::{Corner, Material, Mesh, Mtl, Name, Writer};

use super::reference;
use crate::messages::Failure;
use crate::output::{self, Inputs};

/// A deep red, which stands out against most materials.
const CUT_COLOR: [f32; 3] = [0.6, 0.04, 0.02];

pub fn write(path: &Path, carving: &Carving, input: &Mesh, inputs: &Inputs) -> Result<(), Failure> {
    let library = path.with_extension("mtl");
    inputs.protect(&library)?;
    let materials = materials(input, output::folder_of(path));
    let names: Vec<Name> = materials.iter().map(|material| material.name.clone()).collect();
    output::write(&library, |out| Mtl::new(materials).write(out))?;
    let library_name = library.file_name().unwrap_or_default().as_encoded_bytes();
    output::write(path, |out| write_faces(out, carving, input, library_name, &names))
}

/// The input's materials with their maps as seen from `folder`, and then that of the cut.
fn materials(input: &Mesh, folder: &Path) -> Vec<Material> {
    let mut materials = input.materials.clone();
    for map in materials.iter_mut().flat_map(|material| &mut material.maps) {
        if let Some(path) = map.found.as_deref().and_then(|found| reference::to(found, folder)) {
            map.path = path.into();
        }
    }
    let mut name = String::from("cut");
    while materials.iter().any(|material| material.name == *name.as_str()) {
        name.push('_');
    }
    let mut cut = Material::new(name);
    cut.diffuse = Some(CUT_COLOR);
    materials.push(cut);
    materials
}

fn write_faces(
    out: &mut dyn Write,
    carving: &Carving,
    input: &Mesh,
    library: &[u8],
    names: &[Name],
) -> io::Result<()> {
    let is_inside_out =
        carving.warnings.iter().any(|warning| matches!(warning, Warning::InsideOut));
    let (mut uvs, mut normals) = (Table::default(), Table::default());
    let mut colors =
        vec![[1.0; 4]; if input.colors.is_empty() { 0 } else { carving.positions.len() }];
    let mut faces = Vec::with_capacity(carving.triangles.len());
    for (vertices, source) in carving.triangles.iter().zip(&carving.sources) {
        let mut corners = vertices.map(Corner::new);
        let Source::Surface { triangle, weights, .. } = *source else {
            faces.push((Some(names.len() - 1), corners));
            continue;
        };
        let old = input.triangles[triangle as usize];
        for (corner, weights) in corners.iter_mut().zip(weights) {
            corner.uv = blend(&input.uvs, &input.missing_uvs, old, weights).map(|uv| uvs.index(uv));
            let normal = blend(&input.normals, &input.missing_normals, old, weights);
            corner.normal = normal
                .map(|it| normals.index(if is_inside_out { it.map(|value| -value) } else { it }));
            if let Some(color) = blend(&input.colors, &[], old, weights) {
                colors[corner.position as usize] = color;
            }
        }
        let part = input.parts.partition_point(|part| part.triangles.end <= triangle as usize);
        faces.push((input.parts.get(part).and_then(|part| part.material), corners));
    }
    // Faces with no material sort first, where no `usemtl` covers them.
    faces.sort_by_key(|&(material, _)| material);

    let mut writer = Writer::new(out).with_origin(input.origin);
    writer.library(library)?;
    if colors.is_empty() {
        writer.positions(&carving.positions)?;
    } else {
        writer.colored_positions(&carving.positions, &colors)?;
    }
    writer.uvs(&uvs.values)?;
    writer.normals(&normals.values)?;
    for run in faces.chunk_by(|a, b| a.0 == b.0) {
        if let Some(material) = run[0].0 {
            writer.material(names[material].as_bytes())?;
        }
        run.iter().try_for_each(|&(_, corners)| writer.face(corners))?;
    }
    writer.finish().map(drop)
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

/// Values, each listed once.
#[derive(Default)]
struct Table<const N: usize> {
    values: Vec<[f32; N]>,
    indices: HashMap<[u32; N], u32>,
}

impl<const N: usize> Table<N> {
    fn index(&mut self, value: [f32; N]) -> u32 {
        *self.indices.entry(value.map(f32::to_bits)).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}
