//! From a primitive to a mesh of one part, and the ways in which it can move.

use super::accessor::Number;
use super::data::Data;
use super::draco::Decoded;
use super::json::{Attributes, Primitive, Root, Whole};
use crate::error::Locate;
use crate::limits::MOST_ELEMENTS;
use crate::mesh::strip;
use crate::rig::deform::{Influences, Movement, Shape};
use crate::vertices::{are_finite, make_finite, renumber};
use crate::{ColorSpace, Mesh, Part};

/// What a primitive's mesh needs beside the primitive.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub material: usize,
    /// The `TEXCOORD` sets that become the mesh's first and second.
    pub uv_sets: [usize; 2],
    pub is_posed: bool,
    /// How many bones its skin has.
    pub bone_count: usize,
}

/// `None` for a primitive without positions, which glTF says to skip.
pub(super) fn read(
    root: &Root,
    data: &mut Data,
    primitive: &Primitive,
    wanted: Wanted,
) -> Result<Option<(Mesh, Movement)>, String> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
    let mut count = data.layout(positions).at("attributes.POSITION")?.count;
    let (mut indices, mut draco) = (None, None);
    if let Some(span) = root.draco_span(primitive)? {
        let stated = primitive.indices.map_or(Ok(0), |it| data.layout(it).map(|it| it.count))?;
        let decoded =
            Decoded::new(data.pieces.bytes(&span), stated.max(count), &mut data.unpacked)?;
        (count, indices) = (decoded.vertex_count(), Some(decoded.indices()));
        draco = Some(decoded);
    } else if let Some(accessor) = primitive.indices {
        indices = Some(data.read::<u32, 1>(accessor, None).at("indices")?.into_flattened());
    }
    if count > MOST_ELEMENTS {
        return Err(format!("it has {count} vertices; the limit is {MOST_ELEMENTS}"));
    }
    let indices = match indices {
        Some(indices) => indices,
        None => data.make(4 * count).map(|()| (0..count as u32).collect())?,
    };
    if let Some(index) = indices.iter().copied().max().filter(|&it| it as usize >= count) {
        return Err(format!("indices: there is no vertex {index}: it has {count}, from 0"));
    }
    // Draco gives the triangles of a strip one by one.
    let mode = if draco.is_some() { None } else { primitive.mode };
    let mut mesh = elements(mode.map_or(4, |it| it.0), indices)?;
    let Mesh { triangles, lines, points, .. } = &mut mesh;
    let selection =
        renumber(count, &mut [triangles.as_flattened_mut(), lines.as_flattened_mut(), points]);
    let (triangles, lines, points) = (0..triangles.len(), 0..lines.len(), 0..points.len());
    mesh.parts.push(Part { material: Some(wanted.material), triangles, lines, points });

    let mut vertices = Vertices { data, primitive, draco, count, selection };
    vertices.fill(&mut mesh, wanted.uv_sets).at("attributes")?;
    let mut movement = Movement::default();
    if wanted.is_posed {
        for (index, target) in primitive.targets.iter().enumerate() {
            movement.targets.push(vertices.target(target).at(format_args!("targets[{index}]"))?);
        }
        movement.influences = vertices.influences(wanted.bone_count).at("attributes")?;
    }
    Ok(Some((mesh, movement)))
}

fn elements(mode: usize, mut indices: Vec<u32>) -> Result<Mesh, String> {
    let mut mesh = Mesh::default();
    match mode {
        0 => mesh.points = indices,
        1 => mesh.lines = indices.as_chunks().0.into(),
        2 | 3 => {
            if mode == 2 && indices.len() > 2 {
                indices.push(indices[0]);
            }
            mesh.lines = indices.array_windows().copied().collect();
        }
        4 => {
            let copy = |(_, indices): (_, Vec<u32>)| indices.as_chunks().0.into();
            mesh.triangles = bytemuck::try_cast_vec(indices).unwrap_or_else(copy);
        }
        5 => mesh.triangles = strip(&indices).collect(),
        6 => {
            mesh.triangles =
                indices.array_windows().skip(1).map(|&[a, b]| [a, b, indices[0]]).collect()
        }
        _ => return Err(format!("{mode} is not a `mode` of glTF")),
    }
    Ok(mesh)
}

/// The vertices that a primitive's elements use.
struct Vertices<'a> {
    data: &'a mut Data,
    primitive: &'a Primitive,
    draco: Option<Decoded>,
    /// How many its accessors have, and which of those are used if not all are.
    count: usize,
    selection: Option<Vec<u32>>,
}

impl Vertices<'_> {
    fn fill(&mut self, mesh: &mut Mesh, uv_sets: [usize; 2]) -> Result<(), String> {
        mesh.positions = self.attribute("POSITION")?;
        mesh.position_count = mesh.positions.len();
        if !are_finite(mesh.positions.as_flattened()) {
            return Err("POSITION: a position is not finite".into());
        }
        mesh.normals = self.attribute("NORMAL")?;
        if mesh.normals.is_empty() {
            self.data.make(size_of::<Option<u32>>() * mesh.triangles.len())?;
            mesh.smoothing_groups = vec![Some(0); mesh.triangles.len()];
        } else {
            mesh.tangents = self.attribute("TANGENT")?;
            make_finite(mesh.tangents.as_flattened_mut());
            mesh.list_missing_normals();
        }
        for (uvs, set) in [&mut mesh.uvs, &mut mesh.second_uvs].into_iter().zip(uv_sets) {
            *uvs = self.attribute(&format!("TEXCOORD_{set}"))?;
            let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
            uvs.iter_mut().for_each(|uv| *uv = [finite(uv[0]), finite(1.0 - uv[1])]);
        }
        if let Some(&accessor) = self.primitive.attributes.get("COLOR_0") {
            mesh.colors = self.attribute("COLOR_0")?;
            make_finite(mesh.colors.as_flattened_mut());
            let has_alpha = self.data.layout(accessor)?.width == 4;
            for color in &mut mesh.colors {
                let [red, green, blue, alpha] = color.map(|it| it.clamp(0.0, 1.0));
                let [red, green, blue] = ColorSpace::Srgb.encode([red, green, blue]);
                *color = [red, green, blue, if has_alpha { alpha } else { 1.0 }];
            }
        }
        Ok(())
    }

    fn target(&mut self, target: &Attributes) -> Result<Shape, String> {
        let mut shape = Shape {
            positions: self.plain(target, "POSITION")?,
            normals: self.plain(target, "NORMAL")?,
            tangents: self.plain(target, "TANGENT")?,
        };
        make_finite(shape.normals.as_flattened_mut());
        make_finite(shape.tangents.as_flattened_mut());
        Ok(shape)
    }

    fn influences(&mut self, bone_count: usize) -> Result<Vec<Influences>, String> {
        let mut sets = Vec::new();
        for set in (0..).take_while(|_| bone_count > 0) {
            let bones: Vec<[u32; 4]> = self.attribute(&format!("JOINTS_{set}"))?;
            let weights: Vec<[f32; 4]> = self.attribute(&format!("WEIGHTS_{set}"))?;
            if bones.is_empty() || weights.is_empty() {
                break;
            }
            let mut pairs = bones.as_flattened().iter().zip(weights.as_flattened());
            if let Some((bone, _)) =
                pairs.find(|&(&it, &weight)| weight > 0.0 && it as usize >= bone_count)
            {
                return Err(format!(
                    "JOINTS_{set}: there is no joint {bone}: the skin has {bone_count}"
                ));
            }
            sets.push((bones, weights));
        }
        Ok(sets)
    }

    /// It is empty if the primitive does not have it.
    fn attribute<T: Number, const N: usize>(&mut self, name: &str) -> Result<Vec<[T; N]>, String> {
        let id = self.primitive.draco().and_then(|draco| draco.attributes.get(name));
        let (Some(draco), Some(&Whole(id)), Some(&accessor)) =
            (&self.draco, id, self.primitive.attributes.get(name))
        else {
            return self.plain(&self.primitive.attributes, name);
        };
        self.data.make(self.count * size_of::<[T; N]>())?;
        let layout = self.data.layout(accessor).at(name)?;
        let values = layout.check_width(N).and_then(|()| draco.attribute(id, layout)).at(name)?;
        Ok(match &self.selection {
            Some(used) => used.iter().map(|&vertex| values[vertex as usize]).collect(),
            None => values,
        })
    }

    fn plain<T: Number, const N: usize>(
        &mut self,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Vec<[T; N]>, String> {
        let Some(&accessor) = attributes.get(name) else { return Ok(Vec::new()) };
        let (count, wanted) = (self.data.layout(accessor).at(name)?.count, self.count);
        if count != wanted {
            return Err(format!("{name}: it has {count} items, for {wanted} vertices"));
        }
        self.data.read(accessor, self.selection.as_deref()).at(name)
    }
}
