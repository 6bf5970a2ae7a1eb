//! Builds a [`Mesh`] as the blocks arrive, without ever holding the file's corners.

use super::positions::Positions;
use super::primitives::{Primitives, sort_by_material};
use super::weld::{Numbering, VertexEntry, Welder};
use super::{Mesh, PARALLEL_THRESHOLD, is_finite};
use crate::material::bind_materials;
use crate::parse::{Block, Element, ModelBuilder, Run, parse_obj};
use crate::source::{Build, Source};
use crate::{Error, ErrorKind, Place, Warning, WarningKind, section, threads};

/// The placeholder for a position without a colour.
const NO_COLOR: [f32; 4] = [f32::NAN; 4];

#[derive(Default)]
struct Builder {
    positions: Positions,
    colors: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    has_non_finite: bool,
    welder: Welder,
    primitives: Primitives,
}

impl ModelBuilder for Builder {
    fn add_vertices(&mut self, block: &Block) {
        if !block.colors.is_empty() {
            self.colors.resize(self.positions.rounded.len(), NO_COLOR);
            self.colors.extend(block.colors.iter().map(|color| color.unwrap_or(NO_COLOR)));
        }
        self.positions.add(block);
        self.uvs.extend_from_slice(&block.uvs);
        self.normals.extend_from_slice(&block.normals);
        self.has_non_finite |= block.has_non_finite;
    }

    fn add_elements(&mut self, run: Run<'_>) {
        self.welder.grow(self.positions.rounded.len(), !run.attributes.is_empty());
        if !self.has_non_finite {
            return self.primitives.add(run, &mut self.welder);
        }
        // A polyline loses only the segments that touch a position which is not finite.
        let size = if run.element == Element::Line { 2 } else { run.size };
        let elements = (0..run.positions.len()).step_by(run.size);
        for start in elements.flat_map(|first| first..=first + run.size - size) {
            let positions = &run.positions[start..start + size];
            if positions.iter().all(|&index| is_finite(&self.positions.rounded[index as usize - 1]))
            {
                let attributes = run.attributes.get(start..start + size).unwrap_or_default();
                self.primitives.add(Run { size, positions, attributes, ..run }, &mut self.welder);
            }
        }
    }

    fn element_counts(&self) -> [usize; 3] {
        let Primitives { triangles, lines, points, .. } = &self.primitives;
        [triangles.len(), lines.len(), points.len()]
    }
}

impl Builder {
    /// Makes every position a point. Uvs or normals pair up with them if there are as many.
    fn add_point_cloud(&mut self) {
        let count = self.positions.rounded.len();
        let paired = [self.uvs.len() == count, self.normals.len() == count];
        for start in (0..count).step_by(PARALLEL_THRESHOLD) {
            let positions: Vec<u32> =
                (start..count).take(PARALLEL_THRESHOLD).map(|i| i as u32 + 1).collect();
            let pair = |&index: &u32| paired.map(|paired| if paired { index } else { 0 });
            let attributes: Vec<_> =
                positions.iter().map(pair).filter(|pair| *pair != [0; 2]).collect();
            let (positions, attributes) = (&positions, &attributes);
            self.add_elements(Run { element: Element::Point, size: 1, positions, attributes });
        }
    }
}

impl Build for Mesh {
    fn build(mut source: Source<'_>) -> Result<Self, Error> {
        let mut builder = Builder::default();
        let mut metadata = parse_obj(&mut source, &mut builder)?;
        if let Some(state) = &metadata.point_cloud {
            builder.add_point_cloud();
            section::extend(&mut metadata.sections, state, builder.element_counts());
        }
        let Builder { positions, mut colors, uvs, normals, welder, mut primitives, .. } = builder;
        let position_count = positions.rounded.len();
        let (numbering, vertices) = welder.finish(position_count);
        let whole_file = || Place::whole(&source.file);
        if numbering.vertex_count() > source.limit {
            let (what, limit) = ("vertices in this model", source.limit);
            return Err(ErrorKind::LimitExceeded { what, limit }.at(whole_file()));
        }

        let is_usable = |normal: &[f32; 3]| is_finite(normal) && *normal != [0.0; 3];
        let ((origin, positions), ((normals, missing_normals), (uvs, missing_uvs))) = threads::join(
            vertices.len() > PARALLEL_THRESHOLD,
            || {
                primitives.renumber(&numbering);
                positions.finish(&numbering, &primitives)
            },
            || {
                threads::join(
                    vertices.len() > PARALLEL_THRESHOLD,
                    || per_vertex(normals, &vertices, 1, is_usable),
                    || per_vertex(uvs, &vertices, 0, is_finite),
                )
            },
        );
        drop(vertices);
        for (position, color) in metadata.polypaint.colors(position_count) {
            colors.resize(position_count, NO_COLOR);
            if !is_finite(&colors[position]) {
                colors[position] = color;
            }
        }
        let missing_colors = arrange_colors(&mut colors, position_count, &numbering);
        if scale_byte_colors(&mut colors, &missing_colors) {
            metadata.warnings.add(WarningKind::ByteColors, whole_file);
        }
        let count = primitives.retriangulate_fans(&positions);
        if count > 0 {
            metadata.warnings.add(WarningKind::TangledFaces { count }, whole_file);
        }

        let bound = bind_materials(metadata, &source);
        let mut mesh = Self {
            origin,
            positions,
            normals,
            uvs,
            colors,
            missing_normals,
            missing_uvs,
            missing_colors,
            continues_polygon: if source.marks_polygons {
                primitives.polygon_marks()
            } else {
                Vec::new()
            },
            triangles: primitives.triangles,
            lines: primitives.lines,
            points: primitives.points,
            parts: Vec::new(),
            group_names: section::group_names(&bound.sections),
            sections: bound.sections,
            position_count,
            materials: bound.materials,
            warnings: bound.warnings,
            files: bound.files,
        };
        sort_by_material(&mut mesh);
        // These grew by doubling, and the caller may keep them for long.
        mesh.positions.shrink_to_fit();
        mesh.triangles.shrink_to_fit();
        Ok(mesh)
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Looks up one of each vertex's two attributes in `entries`, and lists the vertices without it.
fn per_vertex<const N: usize>(
    entries: Vec<[f32; N]>,
    vertices: &[VertexEntry],
    attribute: usize,
    is_usable: impl Fn(&[f32; N]) -> bool,
) -> (Vec<[f32; N]>, Vec<u32>) {
    if entries.is_empty() {
        return Default::default();
    }
    let indices = vertices.iter().map(|entry| entry.attributes[attribute].wrapping_sub(1) as usize);
    // Scanners and most converters give a vertex the same index in every list.
    if indices.clone().eq(0..entries.len()) && entries.iter().all(&is_usable) {
        return (entries, Vec::new());
    }
    let mut missing = Vec::new();
    let look_up = |(vertex, index): (usize, usize)| {
        entries.get(index).copied().filter(&is_usable).unwrap_or_else(|| {
            missing.push(vertex as u32);
            [0.0; N]
        })
    };
    let values: Vec<_> = indices.enumerate().map(look_up).collect();
    if missing.len() == values.len() { Default::default() } else { (values, missing) }
}

/// Turns the colours of positions into those of vertices, and lists the vertices without one.
fn arrange_colors(colors: &mut Vec<[f32; 4]>, positions: usize, numbering: &Numbering) -> Vec<u32> {
    let mut missing = Vec::new();
    if !colors.is_empty() {
        colors.resize(positions, NO_COLOR);
        numbering.rearrange(colors);
    }
    for (vertex, color) in colors.iter_mut().enumerate().filter(|(_, color)| !is_finite(color)) {
        *color = [1.0; 4];
        missing.push(vertex as u32);
    }
    if missing.len() == colors.len() {
        (*colors, missing) = Default::default();
    }
    missing
}

/// Scales colours to 1 if they are bytes, and returns whether they were.
fn scale_byte_colors(colors: &mut [[f32; 4]], missing: &[u32]) -> bool {
    let values = colors.as_flattened();
    let are_bytes = values.iter().all(|&value| f32::from(value as u8) == value)
        && values.iter().any(|&value| value > 1.0);
    if are_bytes {
        for [red, green, blue, alpha] in colors.iter_mut() {
            [red, green, blue].into_iter().for_each(|value| *value /= 255.0);
            // An alpha of 1 is the default for a colour of three numbers, so it is not scaled.
            *alpha /= if *alpha > 1.0 { 255.0 } else { 1.0 };
        }
        missing.iter().for_each(|&vertex| colors[vertex as usize] = [1.0; 4]);
    }
    are_bytes
}
