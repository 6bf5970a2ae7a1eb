//! Casting rays for passes, and for a pick.

use graver_raster::{Float, LANES};
use nalgebra::{Point3, Vector3};

use super::blocks;
use super::hit::Hit;
use super::packet::RayPacket;
use super::trace::{Candidates, Tracer};
use crate::render::film::passes::{stored_camera_normal, stored_depth, stored_normal};
use crate::render::frame::Frame;
use crate::{Error, Passes};

/// The surface that [`Scene::pick`](crate::Scene::pick) found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The object's index in the scene.
    pub object: usize,
    /// The triangle's index in the model's mesh, or `None` on an exact shape.
    pub triangle: Option<u32>,
    /// The number of its group or node, from 1, as in [`Passes::parts`].
    pub part: u32,
    /// The point, in the scene's coordinates.
    pub point: Point3<f64>,
    /// The unit normal of shading, on the side that is seen.
    pub normal: Vector3<f64>,
    /// The distance along the view axis.
    pub depth: f64,
}

/// Fills those of `passes` that are not empty, which must hold zeroes.
pub(in crate::render) fn fill(frame: &Frame<'_>, passes: &mut Passes) -> Result<(), Error> {
    let tracer = Tracer::new(frame);
    let bands = blocks::bands(&mut passes.depth, frame.size)
        .zip(bands_of_both([&mut passes.normals, &mut passes.camera_normals], frame.size))
        .zip(bands_of_both([&mut passes.mask, &mut passes.parts], frame.size));
    blocks::for_each(frame, 1, bands.collect(), |band, block| {
        let ((depth, (normals, camera_normals)), (mask, parts)) = band;
        if matches!(block.candidates, Candidates::Listed([])) {
            return;
        }
        let packet = RayPacket::through(frame, block.points([0.5; 2]));
        let hits = tracer.closest_solid(&packet, block.candidates);
        if !depth.is_empty() {
            block.store(
                &hits.map(|hit| hit.map_or(0.0, |it| stored_depth(it.t, frame.unit))),
                depth,
            );
        }
        if !(normals.is_empty() && camera_normals.is_empty()) {
            let in_view: [_; LANES] = std::array::from_fn(|lane| {
                hits[lane].map(|hit| hit.unit_normal(tracer.instance(&hit), &packet, lane))
            });
            let in_world = |normal| stored_normal(frame.world_direction(normal));
            if !normals.is_empty() {
                block.store(&in_view.map(|it| it.map_or([0.0; 3], in_world)), normals);
            }
            if !camera_normals.is_empty() {
                let in_camera = in_view.map(|it| it.map_or([0.0; 3], stored_camera_normal));
                block.store(&in_camera, camera_normals);
            }
        }
        if !parts.is_empty() {
            let number = |hit: Hit| tracer.instance(&hit).object.group_of(hit.triangle);
            block.store(&hits.map(|hit| hit.map_or(0, number)), parts);
        }
        if !mask.is_empty() {
            block.store(&hits.map(|hit| hit.map_or(0, |it| it.object + 1)), mask);
        }
    });
    tracer.finish()
}

fn bands_of_both<T>(
    passes: [&mut Vec<T>; 2],
    size: [u32; 2],
) -> impl Iterator<Item = (&mut [T], &mut [T])> {
    let [first, second] = passes.map(|pass| blocks::bands(pass, size));
    first.zip(second)
}

pub(crate) fn pick(frame: &Frame<'_>, pixel: [f32; 2]) -> Result<Option<Pick>, Error> {
    let (tracer, packet) = (Tracer::new(frame), RayPacket::through(frame, pixel.map(Float::splat)));
    let pick = tracer.closest_solid(&packet, Candidates::All)[0].map(|hit| {
        let instance = tracer.instance(&hit);
        let point = Point3::from((packet.origin + packet.direction * hit.t).lane(0));
        Pick {
            object: hit.object as usize,
            triangle: instance.object.shape.model().map(|_| hit.triangle),
            part: instance.object.group_of(hit.triangle),
            point: frame.world_from_view.transform_point(&point.cast()),
            normal: frame.world_direction(hit.unit_normal(instance, &packet, 0)),
            depth: f64::from(hit.t) * frame.unit,
        }
    });
    tracer.finish().map(|()| pick)
}
