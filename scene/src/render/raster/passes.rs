//! Rasterizing depth, normals and object numbers in one traversal, and parts' numbers in another.
//!
//! Depth or the mask alone is drawn straight into its array. Any other choice is drawn as four
//! floats a pixel, and then unpacked.

use graver_raster::{
    Draw, Float, Float3, Float4, Fragment, Pass, Rasterizer, Shader, Target, Uint,
};
use nalgebra::Vector3;

use super::batches;
use super::drawable::{DrawPart, Drawable};
use super::shaders::{tex_coords, textured_surface};
use crate::render::film::passes::{stored_camera_normal, stored_depth, stored_normal};
use crate::render::frame::Frame;
use crate::shade::lanes::unit_or;
use crate::shade::shading::SOLID;
use crate::shade::transmission::FrontGlass;
use crate::world::model::Part;
use crate::{Error, Passes, memory, threads};

/// Pixels that one task unpacks.
const RUN: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Elements {
    All,
    /// What rays cannot hit.
    LinesAndPoints,
    TransmissiveFaces,
}

/// What a pixel of the target holds.
#[derive(Clone, Copy, PartialEq)]
enum Output {
    /// The bits of the depth, given the length of a unit of view space.
    Depth(f64),
    Mask,
    /// The number of the group or node.
    Group,
    PartId,
    /// The normal as two numbers, the depth in view space, and the bits of the object's number.
    Packed,
}

/// Fills those of `passes` that are not empty, which must hold zeroes.
pub(in crate::render) fn fill(
    rasterizer: &mut Rasterizer,
    frame: &Frame<'_>,
    elements: Elements,
    passes: &mut Passes,
) -> Result<(), Error> {
    let [width, height] = frame.size;
    let mut draw = |output, target: Target<'_>| draw(rasterizer, frame, elements, output, target);
    if !passes.parts.is_empty() {
        draw(Output::Group, Target::ids(&mut passes.parts, width, height)?)?;
    }
    let has_normals = !(passes.normals.is_empty() && passes.camera_normals.is_empty());
    match (&mut passes.depth[..], has_normals, &mut passes.mask[..]) {
        ([], false, []) => Ok(()),
        ([], false, mask) => draw(Output::Mask, Target::ids(mask, width, height)?),
        (depth, false, []) => {
            let bits = bytemuck::cast_slice_mut(depth);
            draw(Output::Depth(frame.unit), Target::ids(bits, width, height)?)
        }
        _ => {
            let mut packed = memory::zeroed(frame.size, 1)?;
            draw(Output::Packed, Target::float(&mut packed, width, height)?)?;
            unpack(&packed, &mut passes.depth, |[_, _, depth, _]| stored_depth(depth, frame.unit));
            unpack(&packed, &mut passes.normals, |[u, v, ..]| {
                stored_normal(frame.world_direction(from_octahedral(u, v)))
            });
            unpack(&packed, &mut passes.camera_normals, |[u, v, ..]| {
                stored_camera_normal(from_octahedral(u, v))
            });
            unpack(&packed, &mut passes.mask, |[.., number]| number.to_bits());
            Ok(())
        }
    }
}

pub(in crate::render) fn front_glass(
    rasterizer: &mut Rasterizer,
    frame: &Frame<'_>,
) -> Result<FrontGlass, Error> {
    let mut part_ids = memory::zeroed(frame.size, 1)?;
    let target = Target::ids(&mut part_ids, frame.size[0], frame.size[1])?;
    draw(rasterizer, frame, Elements::TransmissiveFaces, Output::PartId, target)?;
    Ok(FrontGlass { camera: frame.camera.clone(), size: frame.size, part_ids })
}

/// Sets the values of the pixels that were hit.
fn unpack<T: Send>(packed: &[[f32; 4]], values: &mut [T], value: impl Fn([f32; 4]) -> T + Sync) {
    threads::for_each_chunk(values, RUN, |run, values| {
        for (slot, &pixel) in values.iter_mut().zip(&packed[run * RUN..]) {
            if pixel[3].to_bits() != 0 {
                *slot = value(pixel);
            }
        }
    });
}

fn draw(
    rasterizer: &mut Rasterizer,
    frame: &Frame<'_>,
    elements: Elements,
    output: Output,
    target: Target<'_>,
) -> Result<(), Error> {
    let visible = frame.locate(&frame.cull());
    let batches = batches::split(frame, &visible, batches::BUDGET);
    let mut depths;
    let mut target = target;
    if batches.len() > 1 {
        depths = memory::zeroed(frame.size, 1)?;
        target = target.with_depth(&mut depths)?;
    }
    for (index, batch) in batches.into_iter().enumerate() {
        let drawables = Drawable::all(frame, batch, false)?;
        let parts: Vec<_> = drawables.iter().flat_map(|drawable| drawable.parts(frame)).collect();
        let pieces: Vec<_> = parts.iter().map(|part| output.pieces(part)).collect();
        let parts = numbered(&parts, &pieces, output);
        let mut pass = Pass::new().with_clear_depth(0.0);
        if index > 0 {
            pass = pass.with_kept_color().with_kept_depth();
        }
        for &(ref part, number) in &parts {
            if elements == Elements::TransmissiveFaces && !part.shading.material.is_transmissive() {
                continue;
            } else if elements != Elements::LinesAndPoints {
                let faces = part.faces(frame, part.triangles().as_flattened(), false);
                PassShader { part, output, number, is_face: true }.add_to(&mut pass, faces)?;
            }
            for draw in part.lines_and_points(frame) {
                PassShader { part, output, number, is_face: false }.add_to(&mut pass, draw)?;
            }
        }
        rasterizer.render(&pass, &mut target)?;
    }
    Ok(())
}

impl Output {
    /// The runs of a part that need draws of their own. With none, it is drawn whole.
    fn pieces(self, part: &DrawPart<'_>) -> Vec<(Part, u32)> {
        if self == Self::Group { part.part.split(&part.model.groups) } else { Vec::new() }
    }
}

/// Each part or its `pieces`, with the number that it writes.
fn numbered<'a>(
    parts: &[DrawPart<'a>],
    pieces: &'a [Vec<(Part, u32)>],
    output: Output,
) -> Vec<(DrawPart<'a>, u32)> {
    let mut numbered = Vec::with_capacity(parts.len());
    for (&whole, pieces) in parts.iter().zip(pieces) {
        let instance = &whole.drawable.instance;
        let number = match output {
            Output::Group => instance.object.node_number,
            Output::PartId => whole.shading.part_id,
            _ => instance.index + 1,
        };
        numbered.extend(pieces.is_empty().then_some((whole, number)));
        numbered.extend(pieces.iter().map(|(part, number)| (DrawPart { part, ..whole }, *number)));
    }
    numbered
}

#[derive(Clone, Copy)]
struct PassShader<'a> {
    part: &'a DrawPart<'a>,
    output: Output,
    number: u32,
    is_face: bool,
}

impl<'a> PassShader<'a> {
    fn add_to(self, pass: &mut Pass<'a>, draw: Draw<'a>) -> Result<(), graver_raster::Error> {
        match self.output {
            Output::Packed => pass.draw::<12, Float4, _>(self, draw),
            _ if self.has_cutouts() => pass.draw::<12, Uint, _>(self, draw),
            _ => pass.draw::<1, Uint, _>(self, draw),
        }
    }

    fn has_cutouts(&self) -> bool {
        self.is_face && self.part.shading.material.has_cutouts
    }

    #[inline(always)]
    fn discard_holes(&self, varyings: &[Float; 12], fragment: &Fragment) {
        if self.has_cutouts() {
            let coords = tex_coords(varyings, fragment);
            fragment.discard(self.part.shading.coverage(varyings[11], &coords).lt(SOLID));
        }
    }

    /// The depth or the number, given z in view space.
    #[inline(always)]
    fn word(&self, z: Float) -> Uint {
        match self.output {
            Output::Depth(unit) => {
                Uint::from_fn(|lane| stored_depth(-z.lane(lane), unit).to_bits())
            }
            _ => Uint::splat(self.number),
        }
    }
}

impl Shader<1, Uint> for PassShader<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 1]) {
        let (clip, position) = self.part.position(index);
        (clip, [position.z])
    }

    #[inline(always)]
    fn fragment(&self, [z]: [Float; 1], _: &Fragment) -> Uint {
        self.word(z)
    }
}

impl Shader<12, Uint> for PassShader<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 12]) {
        self.part.textured_vertex(index)
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 12], fragment: &Fragment) -> Uint {
        self.discard_holes(&varyings, fragment);
        self.word(varyings[2])
    }

    fn may_discard(&self) -> bool {
        self.has_cutouts()
    }
}

impl Shader<12> for PassShader<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 12]) {
        self.part.textured_vertex(index)
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 12], fragment: &Fragment) -> Float4 {
        self.discard_holes(&varyings, fragment);
        let surface = textured_surface(&varyings, fragment);
        let to_eye = self.part.shading.camera.to_eye(surface.position);
        let has_normals = self.is_face || !self.part.model.patches.is_empty();
        let [u, v] =
            to_octahedral(if has_normals { unit_or(surface.normal, to_eye) } else { to_eye });
        Float4::new(u, v, -surface.position.z, f32::from_bits(self.number))
    }

    fn may_discard(&self) -> bool {
        self.has_cutouts()
    }
}

/// A direction as a point of an octahedron that is unfolded to a square (Meyer et al., 2010).
#[inline(always)]
fn to_octahedral(direction: Float3) -> [Float; 2] {
    let Float3 { x, y, z } =
        direction / (direction.x.abs() + direction.y.abs() + direction.z.abs());
    let is_behind = z.lt(0.0);
    [
        is_behind.select((1.0 - y.abs()).copysign(x), x),
        is_behind.select((1.0 - x.abs()).copysign(y), y),
    ]
}

/// The result is not of unit length.
fn from_octahedral(u: f32, v: f32) -> Vector3<f32> {
    let z = 1.0 - u.abs() - v.abs();
    let fold = z.min(0.0).abs();
    Vector3::new(u - fold.copysign(u), v - fold.copysign(v), z)
}
