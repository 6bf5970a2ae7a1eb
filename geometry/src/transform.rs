//! The affine transform of an instance, with its inverse.

use nalgebra::{Matrix3, Matrix4, Vector3};

use crate::real::{Wide, check_affine, is_finite, widen, widen_point};
use crate::{Aabb, Error, Ray};

/// The most by which a matrix and its inverse may multiply a rounding error.
const MAX_CONDITION: f32 = 0.5 / f32::EPSILON;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub local_from_world: Matrix3<f32>,
    pub translation: Vector3<f32>,
    pub world_from_local: Matrix3<f32>,
}

impl Transform {
    pub const IDENTITY: Self = {
        let identity = Matrix3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
        let translation = Vector3::new(0.0, 0.0, 0.0);
        Self { local_from_world: identity, translation, world_from_local: identity }
    };

    pub fn new(matrix: &Matrix4<f32>) -> Result<Self, Error> {
        let not_finite = Error::NotFinite { what: "an element of the instance's matrix" };
        if !matrix.iter().all(|element| element.is_finite()) {
            return Err(not_finite);
        }
        check_affine(matrix)?;
        let matrix =
            Some(matrix / matrix.m44).filter(|it| it.amax().is_finite()).ok_or(not_finite)?;
        let world_from_local: Matrix3<f32> = matrix.fixed_view::<3, 3>(0, 0).into();
        let inverse = world_from_local.cast::<f64>().try_inverse().map(Matrix3::cast::<f32>);
        // Rounding can give a singular matrix an inverse, which then loses every digit of a ray.
        let keeps_digits =
            |inverse: &Matrix3<f32>| (world_from_local.abs() * inverse.abs()).sum() < MAX_CONDITION;
        let local_from_world = inverse.filter(keeps_digits).ok_or(Error::Singular)?;
        Ok(Self { local_from_world, translation: matrix.column(3).xyz(), world_from_local })
    }

    pub fn matrix(&self) -> Matrix4<f32> {
        self.world_from_local.to_homogeneous().append_translation(&self.translation)
    }

    #[inline(always)]
    pub fn rows(&self) -> [[f32; 3]; 3] {
        self.world_from_local.transpose().into()
    }

    #[inline(always)]
    pub fn to_world(self, local: Wide) -> Wide {
        let column = |axis: usize| widen(&self.world_from_local.column(axis).into()) * local[axis];
        column(0) + column(1) + column(2) + widen(&self.translation)
    }

    /// Returns the ray in the mesh's own space, where each `t` names the same point.
    ///
    /// The translation is taken off first, so that rounding grows with the distance from the
    /// instance and not from the world's origin.
    #[inline(always)]
    pub fn to_local(self, ray: &Ray) -> Option<Ray> {
        let column = |axis: usize| Vector3::from(self.local_from_world.column(axis));
        let linear = |v: Vector3<f32>| column(0) * v.x + column(1) * v.y + column(2) * v.z;
        let (origin, direction) =
            (linear(ray.origin.coords - self.translation), linear(ray.direction));
        (is_finite(&(origin + direction)) & (direction != Vector3::zeros())).then_some(Ray {
            origin: origin.into(),
            direction,
            ..*ray
        })
    }

    /// Returns the corners of the box round a moved box.
    pub fn wide_bounds(&self, local: &Aabb) -> (Wide, Wide) {
        let (min, max) = (widen_point(local.min), widen_point(local.max));
        let center = self.to_world((min + max) * 0.5);
        let half = self.world_from_local.cast::<f64>().abs() * (max - min) * 0.5;
        (center - half, center + half)
    }
}
