//! Rasterizing a picture: the backdrop, opaque faces, lines and points, see-through faces, and last sprites.

use graver_raster::{
    Blend, Compare, Draw, Filter, Pass, Rasterizer, SampleBuffer, Samples, Sprite, SpriteLayer,
    Target,
};

use super::batches;
use super::drawable::{DrawPart, Drawable};
use super::shaders::{BackdropShader, BasicShader, LineShader, TexturedShader};
use crate::render::frame::{COINCIDENT, Frame, Visible};
use crate::{EdgeKind, Error};

/// What a [`SampleBuffer`] takes. A frame is split only if it would take more than this whole.
const SAMPLE_BYTES_PER_PIXEL: usize = 80;

/// What to rasterize.
#[derive(Clone, Copy)]
pub(in crate::render) struct Job {
    pub samples: Samples,
    pub edges: Option<EdgeKind>,
    /// The target holds the surfaces already, and lacks only what rays cannot hit.
    pub is_overlay: bool,
}

/// What is drawn in turn, each for all objects before the next.
#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Backdrop,
    Opaque,
    LinesAndPoints,
    SeeThrough,
    Sprites,
}

const ALL_LAYERS: &[Layer] =
    &[Layer::Backdrop, Layer::Opaque, Layer::LinesAndPoints, Layer::SeeThrough, Layer::Sprites];

pub(in crate::render) fn draw(
    rasterizer: &mut Rasterizer,
    frame: &Frame<'_>,
    job: Job,
    mut target: Target<'_>,
) -> Result<(), Error> {
    let has_lines = job.has_lines(frame);
    let visible = if job.is_overlay && !has_lines {
        if frame.scene.sprites.is_empty() {
            return Ok(());
        }
        // Sprites ignore depth, so they need no objects under them.
        Vec::new()
    } else {
        frame.locate(&frame.cull())
    };
    let pixels = frame.size[0] as usize * frame.size[1] as usize;
    let budget = batches::BUDGET.saturating_add(pixels.saturating_mul(SAMPLE_BYTES_PER_PIXEL));
    let batches = batches::split(frame, &visible, budget);
    if let [whole] = batches[..] {
        return job.draw_batch(
            rasterizer,
            frame,
            whole,
            ALL_LAYERS,
            job.first_pass(frame),
            &mut target,
        );
    }

    let see_through = if job.is_overlay { Vec::new() } else { see_through(frame, &visible) };
    let layers = [
        (Layer::Backdrop, &[&[][..]][..]),
        (Layer::Opaque, &batches[..]),
        (Layer::LinesAndPoints, if has_lines { &batches } else { &[] }),
        (Layer::SeeThrough, &batches::split(frame, &see_through, budget)),
        (Layer::Sprites, &[&[]]),
    ];
    let mut samples = SampleBuffer::new();
    let mut target = target.with_sample_buffer(&mut samples);
    let mut first = Some(job.first_pass(frame));
    for (layer, batches) in layers {
        for batch in batches {
            let later =
                || Pass::new().with_samples(job.samples).with_kept_color().with_kept_depth();
            let pass = first.take().unwrap_or_else(later);
            job.draw_batch(rasterizer, frame, batch, &[layer], pass, &mut target)?;
        }
    }
    Ok(())
}

/// The objects that have see-through parts, farthest first by the centres of their boxes.
///
/// Triangles are sorted only within a batch, so this orders the batches.
fn see_through(frame: &Frame<'_>, visible: &[Visible]) -> Vec<Visible> {
    let is_see_through = |it: &&Visible| !frame.prepared.materials.is_opaque(it.object);
    let mut objects: Vec<_> = visible.iter().filter(is_see_through).copied().collect();
    let z = |visible: &Visible| {
        let center = frame.prepared.boxes[visible.object as usize].map(|it| it.center());
        center.map_or(f64::NEG_INFINITY, |center| frame.view_from_world.transform_point(&center).z)
    };
    objects.sort_by(|a, b| z(a).total_cmp(&z(b)));
    objects
}

impl Job {
    pub fn has_lines(&self, frame: &Frame<'_>) -> bool {
        self.edges.is_some() || frame.prepared.has_lines_or_points
    }

    fn first_pass(&self, frame: &Frame<'_>) -> Pass<'static> {
        let pass = Pass::new().with_samples(self.samples).with_clear_depth(0.0);
        if self.is_overlay {
            pass.with_kept_color()
        } else {
            pass.with_clear_color(frame.backdrop.color)
        }
    }

    /// Adds some layers of some objects to an empty pass, and renders it.
    fn draw_batch(
        &self,
        rasterizer: &mut Rasterizer,
        frame: &Frame<'_>,
        objects: &[Visible],
        layers: &[Layer],
        pass: Pass<'static>,
        target: &mut Target<'_>,
    ) -> Result<(), Error> {
        let drawables = Drawable::all(frame, objects, self.edges.is_some())?;
        let parts = drawables.iter().flat_map(|drawable| drawable.parts(frame));
        let parts: Vec<_> = parts.filter(|part| !frame.omits(part.shading.material)).collect();
        let sorts = layers.contains(&Layer::SeeThrough) && !self.is_overlay;
        let (order, triangles) =
            if sorts { back_to_front(&parts, frame) } else { Default::default() };
        let mut sprites =
            SpriteLayer::new((frame.clip_from_view * frame.view_from_world).cast().into());
        if layers.contains(&Layer::Sprites) {
            for sprite in frame.scene.sprites.iter().map(Sprite::by_ref) {
                let is_pixelated = frame.filter == Filter::Nearest;
                sprites.push(if is_pixelated {
                    sprite.with_filter(Filter::Nearest)
                } else {
                    sprite
                });
            }
        }

        let mut pass = pass;
        let faces =
            |part: &DrawPart<'_>, indices| part.faces(frame, indices, self.has_lines(frame));
        if layers.contains(&Layer::Backdrop) && !self.is_overlay && !frame.backdrop.is_plain() {
            pass.draw(
                BackdropShader(frame),
                Draw::triangles(0..3).with_depth_test(Compare::GreaterEqual),
            )?;
        }
        if layers.contains(&Layer::Opaque) {
            let blend = if self.is_overlay { Blend::KEEP } else { Blend::REPLACE };
            for part in &parts {
                let draw = faces(part, part.triangles().as_flattened()).with_blend(blend);
                if part.shading.material.is_opaque() && part.shading.front_glass().is_none() {
                    add_faces(&mut pass, part, draw)?;
                } else if part.shading.material.color[3] >= 1.0 {
                    add_textured(&mut pass, TexturedShader { part, is_cutout: true }, draw)?;
                }
            }
        }
        if layers.contains(&Layer::LinesAndPoints) {
            parts.iter().try_for_each(|part| add_lines(&mut pass, part, frame, self.edges))?;
        }
        let mut start = 0;
        for run in order.chunk_by(|a, b| a == b) {
            let part = &parts[run[0] as usize];
            let draw = faces(part, triangles[start..start + run.len()].as_flattened());
            add_faces(&mut pass, part, draw.with_blend(Blend::OVER).with_depth_write(false))?;
            start += run.len();
        }
        pass.draw_sprites(&sprites)?;
        Ok(rasterizer.render(&pass, target)?)
    }
}

fn add_faces<'a>(pass: &mut Pass<'a>, part: &'a DrawPart<'_>, draw: Draw<'a>) -> Result<(), Error> {
    if part.shading.material.has_maps || part.shading.material.has_vertex_colors {
        add_textured(pass, TexturedShader { part, is_cutout: false }, draw)
    } else {
        Ok(pass.draw(BasicShader(part), draw)?)
    }
}

fn add_textured<'a>(
    pass: &mut Pass<'a>,
    shader: TexturedShader<'a>,
    draw: Draw<'a>,
) -> Result<(), Error> {
    if shader.part.shading.material.has_detail {
        Ok(pass.draw::<18, _, _>(shader, draw)?)
    } else {
        Ok(pass.draw::<12, _, _>(shader, draw)?)
    }
}

fn add_lines<'a>(
    pass: &mut Pass<'a>,
    part: &'a DrawPart<'_>,
    frame: &Frame<'_>,
    edges: Option<EdgeKind>,
) -> Result<(), Error> {
    let material = part.shading.material;
    for draw in part.lines_and_points(frame).map(|draw| draw.with_blend(Blend::OVER)) {
        // A scan's colours have their light in them. A cloud without any needs ours to show its form.
        if part.model.patches.is_empty() || material.has_vertex_colors {
            pass.draw(LineShader { part, color: material.color, is_of_model: true }, draw)?;
        } else {
            pass.draw(BasicShader(part), draw)?;
        }
    }
    if let Some(lines) = edges.and_then(|kind| part.edges(frame, kind)) {
        let is_dark = part.shading.material.color[..3]
            .iter()
            .all(|&value| value < 0.08 * part.shading.material.color[3]);
        let color = if is_dark { [0.5, 0.5, 0.5, 1.0] } else { [0.012, 0.014, 0.018, 1.0] };
        pass.draw(LineShader { part, color, is_of_model: false }, lines)?;
    }
    Ok(())
}

/// Sorts every see-through triangle from back to front, and returns their parts and their corners.
fn back_to_front(parts: &[DrawPart<'_>], frame: &Frame<'_>) -> (Vec<u32>, Vec<[u32; 3]>) {
    let mut sorted = Vec::new();
    for (index, part) in
        parts.iter().enumerate().filter(|(_, part)| part.shading.material.is_blended())
    {
        let keyed = |&triangle| (sorting_z(part, triangle, frame), index as u32, triangle);
        sorted.extend(part.triangles().iter().map(keyed));
    }
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    sorted.into_iter().map(|(_, part, triangle)| (part, triangle)).unzip()
}

/// The z of the middle of a triangle's longest side, and a little farther if it faces away.
///
/// The halves of a rectangle share that point however it is cut, so the front of a card comes out
/// on top of its back.
fn sorting_z(part: &DrawPart<'_>, triangle: [u32; 3], frame: &Frame<'_>) -> f32 {
    let transform = &part.drawable.transform;
    let [a, b, c] = triangle.map(|vertex| transform.point(part.positions[vertex as usize]).coords);
    let sides = [(a, b), (b, c), (c, a)]
        .map(|(from, to)| ((to - from).norm_squared(), 0.5 * (from.z + to.z)));
    let z = sides.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |side| side.1);
    let to_eye = part.toward_eye(a.into());
    let is_back = ((b - a).cross(&(c - a)).dot(&to_eye) < 0.0) != transform.is_mirrored;
    if is_back { z - (z.abs() + frame.camera.breadth) * COINCIDENT } else { z }
}
