//! Whether a point is inside a closed mesh, by the surfaces that a ray from it crosses.

use nalgebra::{Point3, Vector3};

use crate::{Aabb, Bvh, MeshHit, Ray, Side};

impl Bvh {
    /// Whether `point` is inside or on the surface of a closed mesh, by the even-odd rule.
    ///
    /// It counts [`crossings`](Self::crossings), so winding does not matter, and a shell within a
    /// shell is a hollow. So is the space that two shells share: for those, use
    /// [`contains_nonzero`](Self::contains_nonzero). For a mesh with holes, use a
    /// [`Solid`](crate::Solid).
    pub fn contains(&self, point: impl Into<Point3<f32>>) -> bool {
        self.contains_by(point.into(), |crossings| crossings.len() % 2 == 1)
    }

    /// Whether `point` is inside or on the surface of a closed mesh, by the non-zero rule: the ray
    /// from it does not leave as many shells as it enters.
    ///
    /// Shells that overlap count as their union, and one that faces inward is a hollow. Neighbouring
    /// triangles must be wound alike.
    pub fn contains_nonzero(&self, point: impl Into<Point3<f32>>) -> bool {
        self.contains_by(point.into(), |crossings| {
            2 * crossings.iter().filter(|hit| hit.side == Side::Back).count() != crossings.len()
        })
    }

    fn contains_by(&self, point: Point3<f32>, rule: fn(&[MeshHit]) -> bool) -> bool {
        let Ok(ray) = Ray::new(point, Vector3::y()) else { return false };
        self.bounds().is_some_and(|bounds| bounds.contains(point))
            && (rule(&self.crossings(&ray)) || self.overlaps(&Aabb::at(point)))
    }
}
