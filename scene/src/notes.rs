//! Remarks on what a scene holds and its picture does not show.

use graver_raster::{Float2, Sampler};
use nalgebra::Point2;

use crate::prepare::materials::PreparedMaterial;
use crate::render::cast::passes::pick;
use crate::render::frame::Frame;
use crate::world::decal::Decal;
use crate::{Error, Map, Object, Place, Scene, View, Warning};

/// A decal is clipped if less than this share of its ink lands. The rest is the error of measuring.
const WHOLE: f32 = 0.98;
/// A decal is out of sight unless one in this many of its points shows.
const POINTS_PER_SEEN: usize = 10;
/// Only so many decals are looked for, since each takes a few dozen rays.
const MOST_DECALS: usize = 256;
/// Less opacity than this changes no pixel by more than one code.
const INVISIBLE: f32 = 1.0 / 255.0;
const MOST_NAMED: usize = 3;

impl Scene {
    /// Returns remarks on what may not be as it was meant, though nothing is wrong: artwork that
    /// overhangs its object or shows in none of the `views`, and a default texture that is not drawn.
    pub fn notes(&self, views: &[View]) -> Result<Vec<Warning>, Error> {
        let mut notes =
            Vec::from_iter(self.unused_texture().map(|it| Warning::new(Place::default(), it)));
        let decals = self
            .objects
            .iter()
            .enumerate()
            .flat_map(|(index, object)| object.decals.iter().map(move |decal| (index, decal)));
        for (index, decal) in decals.filter(|(_, decal)| decal.landed > 0.0).take(MOST_DECALS) {
            if decal.landed < WHOLE {
                let cause = format!(
                    "{:.0}% of the artwork is cut off by the edge of its object; make it smaller, or move it",
                    100.0 * (1.0 - decal.landed)
                );
                notes.push(Warning::new(decal.place.clone(), cause));
            }
            let mut is_seen = views.is_empty();
            for view in views {
                is_seen = is_seen || self.shows(view, index, decal)?;
            }
            if !is_seen {
                let cause = "the camera cannot see the artwork; move one of them";
                notes.push(Warning::new(decal.place.clone(), cause));
            }
        }
        Ok(notes)
    }

    /// Returns the likely cause of a picture in which nothing shows, with any material to blame.
    pub fn why_blank(&self, view: &View) -> Result<String, Error> {
        let frame = Frame::new(self, view)?;
        let is_single_sided = frame.materials_in_view().any(|it| it.is_single_sided);
        let see_through: Vec<_> = frame.materials_in_view().filter(|it| !it.is_opaque()).collect();
        let invisible: Vec<_> =
            see_through.iter().copied().filter(|it| mean_opacity(it) < INVISIBLE).collect();
        Ok(match (&invisible[..], &see_through[..]) {
            ([], []) if is_single_sided => {
                "check the camera; its faces show only from the front".into()
            }
            ([], []) => "check the camera".into(),
            ([], suspects) => format!("check the camera, and the opacity of {}", names(suspects)),
            (culprits, _) => format!("the opacity of {} is 0", names(culprits)),
        })
    }

    fn unused_texture(&self) -> Option<&'static str> {
        self.default_material.as_ref().filter(|material| material.maps.any())?;
        let takes_default = |object: &&Object| {
            let lacks_one = object.shape.model().is_none_or(|it| {
                it.parts.iter().any(|part| part.material.as_ref().is_none_or(|it| it.is_fallback))
            });
            object.material.is_none() && lacks_one
        };
        let mut users = self.objects.iter().filter(takes_default).peekable();
        if users.peek().is_none() {
            return Some(
                "every face has a material, so the texture for those with none is not drawn",
            );
        }
        let lacks_uvs =
            users.any(|object| object.shape.model().is_some_and(|it| it.uvs.is_empty()));
        lacks_uvs
            .then_some("the model has no texture coordinates (`vt`), so the texture is not drawn")
    }

    fn shows(&self, view: &View, index: usize, decal: &Decal) -> Result<bool, Error> {
        let (frame, object) = (Frame::new(self, view)?, &self.objects[index]);
        let (mut seen, size) = (0, view.size().map(f64::from));
        for &local in &decal.ink_points {
            let point = object.world_from_local.transform_point(&local.cast());
            let in_picture =
                |pixel: &Point2<f64>| (0..2).all(|axis| (0.0..size[axis]).contains(&pixel[axis]));
            let Some(pixel) = view.project(point).filter(in_picture) else {
                continue;
            };
            let Some(hit) = pick(&frame, pixel.cast().into())? else { continue };
            let outward =
                object.world_from_local.transform_vector(&decal.projector.outward(local).cast());
            let is_there = (hit.point - point).norm()
                < 0.02 * outward.norm() * f64::from(decal.projector.size()[0]);
            let is_behind_glass =
                hit.object != index && !frame.prepared.materials.is_opaque(hit.object as u32);
            seen += usize::from((is_there && hit.normal.dot(&outward) > 0.0) || is_behind_glass);
            if seen * POINTS_PER_SEEN >= decal.ink_points.len() {
                return Ok(true);
            }
        }
        Ok(decal.ink_points.is_empty())
    }
}

fn mean_opacity(material: &PreparedMaterial) -> f32 {
    // The last mipmap level is one texel.
    let mean = |map: &Map| {
        map.texture.sample_level(Sampler::default(), Float2::splat([0.5; 2]), 32.0).lane(0)
    };
    let maps = &material.source.maps;
    let of_color = maps.color.as_ref().map_or(1.0, |map| mean(map)[3]);
    let of_opacity = maps.opacity.as_ref().map_or(1.0, |map| mean(map)[0] * map.gain + map.base);
    material.color[3] * of_color * of_opacity
}

fn names(materials: &[&PreparedMaterial]) -> String {
    let name = |it: &&PreparedMaterial| match &it.source.name {
        Some(name) => format!("material `{name}`"),
        None => "the default material".into(),
    };
    let names: std::collections::BTreeSet<_> = materials.iter().map(name).collect();
    let listed = names.iter().take(MOST_NAMED).cloned().collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
