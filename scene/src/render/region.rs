//! Parts of a picture, as frames of their own.

use graver_geometry::Aabb;
use graver_raster::{Float2, LANES};
use nalgebra::{Matrix4, Point3, Vector2, Vector3};

use super::frame::Frame;
use crate::prepare::materials::PreparedMaterial;

/// A rectangle of the picture, in pixels. It may reach outside.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub min: [f32; 2],
    pub max: [f32; 2],
}

impl Region {
    pub fn longer_side(&self) -> f32 {
        (self.max[0] - self.min[0]).max(self.max[1] - self.min[1])
    }

    pub fn grown(self, pixels: f32) -> Self {
        Self { min: self.min.map(|it| it - pixels), max: self.max.map(|it| it + pixels) }
    }

    /// Points in order round its edge, with the corners among them.
    pub fn outline(&self) -> Float2 {
        let at = |axis: usize, lane: usize| {
            // Up along one side, level along the next, then down, and level again.
            let place = 4.0 * (lane % LANES) as f32 / LANES as f32;
            self.min[axis]
                + (self.max[axis] - self.min[axis]) * place.min(3.0 - place).clamp(0.0, 1.0)
        };
        Float2::from_fn(|lane| [at(0, lane), at(1, lane + 3 * LANES / 4)])
    }

    /// A region round a smooth closed curve through `points`, if all are finite.
    pub fn round(points: Float2) -> Option<Self> {
        let point = |lane: usize| Vector2::from(points.lane(lane % LANES));
        // The curve strays from a chord by far less than the chord's length.
        let near = |lane: usize| {
            let own = Self { min: points.lane(lane), max: points.lane(lane) };
            own.grown(0.5 * (point(lane + 1) - point(lane)).norm())
        };
        let are_finite = (points.x + points.y).is_finite().all();
        (0..LANES).map(near).reduce(Self::union).filter(|_| are_finite)
    }

    fn union(self, other: Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].min(other.min[axis]));
        Self { min, max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])) }
    }
}

impl Frame<'_> {
    pub(super) fn whole(&self) -> Region {
        Region { min: [0.0; 2], max: self.size.map(|side| side as f32) }
    }

    /// Where the hull of some points of the world may show. With no points, as for a plane, or
    /// with one behind the eye, that is everywhere.
    pub(super) fn region_of(
        &self,
        clip_from_world: &Matrix4<f64>,
        points: impl Iterator<Item = Point3<f64>>,
    ) -> Region {
        let [width, height] = self.size.map(f64::from);
        let mut region: Option<Region> = None;
        for point in points {
            let clip = clip_from_world * point.to_homogeneous();
            if clip.w <= 0.0 {
                return self.whole();
            }
            let half = 0.5 / clip.w;
            let pixel =
                [(0.5 + clip.x * half) * width, (0.5 - clip.y * half) * height].map(|it| it as f32);
            let own = Region { min: pixel, max: pixel };
            region = Some(region.map_or(own, |all| all.union(own)));
        }
        region.and_then(|it| self.distorted(it)).unwrap_or_else(|| self.whole())
    }

    /// Where a lens shows a region of the pinhole's picture, if it shows all of it.
    fn distorted(&self, region: Region) -> Option<Region> {
        if !self.camera.is_distorted() {
            return Some(region);
        }
        let Float2 { x, y } = region.outline();
        Region::round(self.camera.project(self.camera.pinhole().through(x, y)[1]))
    }

    /// Where the surfaces that have `wanted` materials may show, if anywhere.
    pub(super) fn region_with(&self, wanted: impl Fn(&PreparedMaterial) -> bool) -> Option<Region> {
        let (materials, clip_from_world) =
            (&self.prepared.materials, self.clip_from_view * self.view_from_world);
        if !materials.all().iter().any(&wanted) {
            return None;
        }
        let of_object = |index: u32| {
            let object = &self.scene.objects[index as usize];
            let Some(model) = object.shape.model() else {
                return wanted(materials.get(index, 0))
                    .then(|| self.region_of(&clip_from_world, object.corners()));
            };
            let parts = model.parts.iter().enumerate();
            let parts = parts.filter(|(part, it)| {
                !it.triangles.is_empty() && wanted(materials.get(index, *part))
            });
            let bounds: Aabb = if parts.clone().count() == model.parts.len() {
                model.bounds?
            } else {
                parts.filter_map(|it| model.part_bounds(it.1)).reduce(|all, one| all.union(&one))?
            };
            let corners =
                bounds.corners().map(|it| object.world_from_local.transform_point(&it.cast()));
            Some(self.region_of(&clip_from_world, corners.into_iter()))
        };
        self.cull().into_iter().filter_map(of_object).reduce(Region::union)
    }

    /// The frame of as much of `region` as lies in the picture, with pixels `scale` times as wide.
    /// Its sides are rounded up to a multiple of `unit`. `None` if that leaves nothing.
    pub(super) fn cropped(&self, region: Region, scale: f32, unit: u32) -> Option<Self> {
        let corner = [0, 1].map(|axis| (region.min[axis].floor() as u32).min(self.size[axis]));
        let ends = [0, 1].map(|axis| (region.max[axis].ceil() as u32).min(self.size[axis]));
        let side =
            |axis: usize| (ends[axis].saturating_sub(corner[axis]) as f32 / scale).ceil() as u32;
        let size = [0, 1].map(|axis| side(axis).next_multiple_of(unit));
        (!size.contains(&0)).then(|| self.reframed(corner.map(|it| it as f32), scale, size))
    }

    /// The frame whose corner lies at `corner` of this one, and whose pixels are `scale` times as wide.
    pub(super) fn reframed(&self, corner: [f32; 2], scale: f32, size: [u32; 2]) -> Self {
        let [(zoom_x, shift_x), (zoom_y, shift_y)] = [0, 1].map(|axis| {
            let (whole, part) =
                (f64::from(self.size[axis]), f64::from(size[axis]) * f64::from(scale));
            (whole / part, (whole - 2.0 * f64::from(corner[axis])) / part - 1.0)
        });
        let zoom = Matrix4::new_nonuniform_scaling(&Vector3::new(zoom_x, zoom_y, 1.0));
        let mut part = self.clone();
        part.clip_from_view =
            zoom.append_translation(&Vector3::new(shift_x, -shift_y, 0.0)) * self.clip_from_view;
        (part.camera, part.size) = (self.camera.cropped(corner, scale), size);
        part
    }
}
