//! A scene as one view sees it: what both renderers start from.
//!
//! View space has the eye at zero, looking down −Z, and a unit near the scene's distance.
//! Matrices are composed in `f64` and only then rounded, so a tiny model, a huge one and one far
//! from the origin all draw as well as any other. Making a frame visits only the objects
//! that are next to the eye.

use graver_geometry::Aabb;
use graver_projection::Convention;
use graver_raster::Filter;
use nalgebra::{Matrix4, Vector3, Vector4};

use super::backdrop::Backdrop;
use super::depth_range;
use super::film::pixel::Film;
use super::instance::Instance;
use super::region::Region;
use crate::camera::rays::CameraRays;
use crate::prepare::materials::PreparedMaterial;
use crate::prepare::prepared::Prepared;
use crate::shade::lights::Lighting;
use crate::shade::shading::Shading;
use crate::shade::transmission::Units;
use crate::{Axis, Error, Object, Scene, View, threads};

/// How far outside the picture, in pixels, and outside the depth range, as a share of each end, an
/// object must be before it is culled. They cover rounding.
const CULL_MARGIN: f64 = 1.0;
const DEPTH_MARGIN: f64 = 1e-4;
/// Surfaces within this share of their distance of each other count as lying in one place.
pub(super) const COINCIDENT: f32 = 1.0 / 32_768.0;
/// Being odd, it gives the first parts of all objects different ids.
const PART_ID_STEP: u32 = 65_599;
/// The usual side of a point, in line widths. No line is drawn as far outside its object.
const POINT_SIZE: f32 = 3.0;

#[derive(Clone)]
pub(crate) struct Frame<'a> {
    pub scene: &'a Scene,
    pub prepared: &'a Prepared,
    pub film: Film,
    pub filter: Filter,
    /// The side of a point in pixels, if it is not the usual one.
    pub point_size: Option<f32>,
    pub lighting: Lighting,
    pub backdrop: Backdrop,
    /// Whether the film and the lighting allow Phong's short path.
    pub is_plain: bool,
    /// Whether transmissive surfaces are left out, for the picture of what shows through them.
    pub omits_glass: bool,
    pub camera: CameraRays,
    pub size: [u32; 2],
    /// The shorter side of the whole picture, of which this may be a part.
    pub shorter_side: f32,
    pub near: f32,
    pub far: f32,
    /// The distance to the focal point.
    pub focal_distance: f32,
    /// The view's clip plane. A point is cut away if its dot product with this is negative.
    pub kept_side: Option<Vector4<f64>>,
    /// Depth is 1 at `near` and 0 at `far`, which floats resolve best.
    pub clip_from_view: Matrix4<f64>,
    pub view_from_world: Matrix4<f64>,
    pub world_from_view: Matrix4<f64>,
    pub rig_from_view: Matrix4<f64>,
    pub up: Axis,
    /// The length in the world of one unit here.
    pub unit: f64,
}

/// An object that may show, and a rectangle of pixels outside which it does not.
#[derive(Clone, Copy)]
pub(super) struct Visible {
    pub object: u32,
    pub region: Region,
}

impl<'a> Frame<'a> {
    pub fn new(scene: &'a Scene, view: &View) -> Result<Self, Error> {
        let prepared = scene.prepared();
        let rig_from_world = view.turn.to_homogeneous();
        let sprites = Aabb::from_points(scene.sprite_corners()).ok();
        let bounds = prepared.bounds.into_iter().chain(sprites).reduce(|a, b| a.union(&b));
        let bounds = bounds.map(|bounds| bounds.transformed(&rig_from_world)).transpose()?;
        let (camera, distance) = depth_range::fit(scene, view, bounds)?;
        let unit = distance.log2().round().exp2();
        let view_from_rig = view.camera_from_rig().append_scaling(1.0 / unit);
        let view_from_world = view_from_rig * rig_from_world;
        let rig_from_view = view.rig_from_camera().prepend_scaling(unit);
        let projection = camera.projection(Convention::WGPU.reversed_depth()).matrix();
        let w_per_unit = if camera.is_orthographic() { 1.0 } else { unit };
        let kept_side = view.clip_plane.map(|plane| {
            let normal = view_from_world.transform_vector(&plane.normal()).normalize();
            (-normal).push(normal.dot(&view_from_world.transform_point(&plane.point()).coords))
        });

        Ok(Self {
            kept_side,
            scene,
            prepared,
            film: Film::DISPLAY,
            filter: Filter::default(),
            point_size: None,
            lighting: Lighting::new(scene, &view_from_rig, &view_from_world, unit),
            backdrop: Backdrop::plain(scene.background),
            is_plain: false,
            omits_glass: false,
            shorter_side: view.size()[0].min(view.size()[1]) as f32,
            rig_from_view,
            up: view.up,
            camera: CameraRays::new(
                &camera,
                view.distortion(),
                view.viewport,
                &view_from_rig,
                unit,
            ),
            size: view.size(),
            near: (camera.near() / unit) as f32,
            far: (camera.far() / unit) as f32,
            focal_distance: (camera.target_distance() / unit) as f32,
            clip_from_view: projection * Matrix4::new_scaling(unit) / w_per_unit,
            view_from_world,
            world_from_view: view.turn.inverse().to_homogeneous() * rig_from_view,
            unit,
        })
    }

    /// Sets the film. Call it once the lighting is complete.
    pub fn with_film(self, film: Film) -> Self {
        Self { film, is_plain: film.is_plain() && self.lighting.is_plain(), ..self }
    }

    #[inline]
    pub fn omits(&self, material: &PreparedMaterial) -> bool {
        self.omits_glass && material.is_transmissive()
    }

    pub fn instance(&self, object: u32) -> Result<Instance<'a>, Error> {
        let material = &self.prepared.materials.get(object, 0).source;
        let own = &self.scene.objects[object as usize];
        let mut instance = Instance::new(own, object, material, &self.view_from_world)?;
        // Cut open, an exact shape shows a far side that faces its projectors.
        let may_hide_itself = own.shape.model().is_some() || self.kept_side.is_some();
        instance.decals.iter_mut().for_each(|decal| decal.checks_visibility = may_hide_itself);
        Ok(instance)
    }

    /// How a part of an instance is shaded. An exact shape has the one part 0.
    #[inline]
    pub fn shading<'s>(&'s self, instance: &'s Instance<'_>, part: usize) -> Shading<'s> {
        let material = self.prepared.materials.get(instance.index, part);
        Shading {
            material,
            is_plain: self.is_plain && !material.source.is_physical,
            is_solid: material.is_opaque() && !material.is_transmissive(),
            part_id: instance
                .index
                .wrapping_mul(PART_ID_STEP)
                .wrapping_add(part as u32)
                .wrapping_add(1),
            units: Units { object_in_view: instance.scale, view_in_scene: self.unit as f32 },
            decals: &instance.decals,
            lighting: &self.lighting,
            camera: &self.camera,
            filter: self.filter,
        }
    }

    /// The view's clip plane in clip space, as the rasterizer takes it.
    pub fn clip_plane(&self) -> Option<[f32; 4]> {
        let kept_side = self.kept_side?;
        let plane = self.clip_from_view.try_inverse()?.tr_mul(&kept_side);
        Some((plane / plane.amax()).cast().into())
    }

    /// Lines are a pixel wide in pictures up to the usual size, and grow with larger ones.
    pub fn line_width(&self) -> f32 {
        (self.shorter_side / 768.0).max(1.0)
    }

    pub fn point_size(&self) -> f32 {
        self.point_size.unwrap_or(POINT_SIZE * self.line_width())
    }

    /// The objects whose boxes may reach into the view, in their order.
    pub fn cull(&self) -> Vec<u32> {
        let clip_from_world = self.clip_from_view * self.view_from_world;
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row).transpose());
        let margin =
            CULL_MARGIN + f64::from(0.5 * self.point_size().max(POINT_SIZE * self.line_width()));
        let [wide, tall] = self.size.map(|side| w * (1.0 + 2.0 * margin / f64::from(side)));
        let depth = -self.view_from_world.row(2).transpose();
        let [near, far] = [self.near, self.far].map(f64::from);
        let past_near = depth - Vector4::w() * (near - near.abs() * DEPTH_MARGIN);
        let before_far = Vector4::w() * (far + far.abs() * DEPTH_MARGIN) - depth;
        let planes = [wide + x, wide - x, tall + y, tall - y, past_near, before_far];
        // A lens may see past the sides of the frustum.
        let planes = if self.camera.is_distorted() { &planes[4..] } else { &planes };
        let is_outside = |bounds: &Aabb<f64>| {
            let (center, half) = (bounds.center().to_homogeneous(), bounds.size() * 0.5);
            planes.iter().any(|plane| plane.dot(&center) + plane.xyz().abs().dot(&half) < 0.0)
        };
        self.prepared.cull(is_outside)
    }

    /// The material of each part of those objects.
    pub fn materials_in_view(&self) -> impl Iterator<Item = &PreparedMaterial> {
        self.cull().into_iter().flat_map(move |object| {
            let model = self.scene.objects[object as usize].shape.model();
            let parts = 0..model.map_or(1, |it| it.parts.len());
            parts.map(move |part| self.prepared.materials.get(object, part))
        })
    }

    /// Finds where in the picture each object may show.
    pub(super) fn locate(&self, objects: &[u32]) -> Vec<Visible> {
        let clip_from_world = self.clip_from_view * self.view_from_world;
        threads::map_in_runs(objects, |&object| {
            let corners = self.scene.objects[object as usize].corners();
            Visible {
                object,
                region: self.region_of(&clip_from_world, corners).grown(CULL_MARGIN as f32),
            }
        })
    }

    /// A box round every object but planes and guides, in view space. It visits them all.
    pub fn view_bounds(&self) -> Option<Aabb> {
        let boxes = self.scene.objects.iter().filter(|it| !it.is_guide).filter_map(|object| {
            let view_from_local = self.view_from_world * object.world_from_local;
            object.shape.bounds()?.transformed(&view_from_local.cast()).ok()
        });
        boxes.reduce(|all, one| all.union(&one))
    }

    /// The diagonal of the scene's own box, which unlike that one is the same in every view.
    pub fn diagonal(&self) -> f32 {
        let mut bounds = self.prepared.bounds;
        if self.prepared.has_guides {
            let subject = self.scene.objects.iter().filter(|object| !object.is_guide);
            bounds = Aabb::from_points(subject.flat_map(Object::corners)).ok();
        }
        bounds.map_or(0.0, |bounds| (bounds.size().norm() / self.unit) as f32)
    }

    /// Takes a direction back to the world, at unit length.
    pub fn world_direction(&self, direction: Vector3<f32>) -> Vector3<f64> {
        self.world_from_view.transform_vector(&direction.cast()).normalize()
    }
}
