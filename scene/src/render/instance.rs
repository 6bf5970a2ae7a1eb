//! An object as one view sees it.

use graver_geometry::{Aabb, Plane};
use nalgebra::{Matrix4, Vector3};

use crate::camera::transform::Transform;
use crate::shade::decals::ViewDecal;
use crate::world::shape::{Shape, plane_axes};
use crate::{Error, Material, Object};

/// How far a plane's zero may lie from the eye, in view space, before it is moved nearer.
const FARTHEST_ANCHOR: f64 = 64.0;

pub(crate) struct Instance<'a> {
    pub object: &'a Object,
    /// The object's index in the scene.
    pub index: u32,
    pub view_from_local: Matrix4<f64>,
    /// The same, rounded.
    pub transform: Transform,
    pub local_from_view: Matrix4<f32>,
    /// The length in view space of a local unit, in the mean over its axes.
    pub scale: f32,
    pub decals: Vec<ViewDecal<'a>>,
    /// In view space.
    pub bounds: Option<Aabb>,
}

impl<'a> Instance<'a> {
    /// `material` is that of the object's first part.
    pub fn new(
        object: &'a Object,
        index: u32,
        material: &Material,
        view_from_world: &Matrix4<f64>,
    ) -> Result<Self, Error> {
        let mut view_from_local = view_from_world * object.world_from_local;
        let mut local_from_view = view_from_local
            .try_inverse()
            .ok_or_else(|| Error::invalid("an object is too small or too far away to draw"))?;
        let decals = object.decals.iter().map(|decal| ViewDecal::new(decal, &local_from_view));
        let decals = decals.collect();
        if let Shape::Plane(plane) = &object.shape
            && view_from_local.column(3).xyz().amax() > FARTHEST_ANCHOR
        {
            let shift = shift_towards(local_from_view.column(3).xyz(), plane, material);
            view_from_local.prepend_translation_mut(&shift);
            local_from_view.append_translation_mut(&-shift);
        }
        let transform = Transform::new(&view_from_local);
        let bounds = object.shape.bounds().map(|it| it.transformed(&transform.matrix));
        Ok(Self {
            object,
            index,
            view_from_local,
            transform,
            scale: (view_from_local.fixed_view::<3, 3>(0, 0).norm() / 3.0_f64.sqrt()) as f32,
            local_from_view: local_from_view.cast(),
            decals,
            bounds: bounds.transpose()?,
        })
    }
}

/// A step along a plane to near the eye, by whole repeats of its texture. The plane looks the same
/// after it, and its coordinates in view are small enough for `f32`.
fn shift_towards(eye: Vector3<f64>, plane: &Plane, material: &Material) -> Vector3<f64> {
    let repeats = material.maps.color.as_ref().map_or([1.0; 2], |map| map.scale);
    let normal = plane.normal().cast::<f64>().normalize();
    let steps = plane_axes(plane).into_iter().zip(repeats).map(|(axis, repeats)| {
        let axis = axis.cast::<f64>();
        let repeats = if repeats.is_normal() { f64::from(repeats) } else { 1.0 };
        (axis - normal * normal.dot(&axis)) * ((axis.dot(&eye) * repeats).round() / repeats)
    });
    steps.sum()
}
