//! Oriented boxes. A query goes into the box's own frame, where it is axis-aligned.

use core::ops::RangeInclusive;

use nalgebra::{Matrix3, Point3, UnitQuaternion, Vector3};

use super::solid::impl_solid;
use crate::collide::{Convex, View, impl_shape};
use crate::hit::UvSource;
use crate::real::{Wide, check_finite, check_length, narrow, widen, widen_point};
use crate::{Aabb, Error, Hit, Ray, Real};

/// A solid box that may be turned any way. It may be flat, a segment or a point.
///
/// ```
/// use graver_geometry::nalgebra::{UnitQuaternion, Vector3};
/// use graver_geometry::{Face, Obb, Ray};
///
/// let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), 90f32.to_radians());
/// let plank = Obb::new([0.0; 3], [8.0, 1.0, 2.0], turn)?;
/// let hit = plank.intersect(&Ray::new([0.0, 0.0, 9.0], [0.0, 0.0, -1.0])?).unwrap();
/// assert_eq!((hit.t, hit.face()), (5.0, Some(Face::Left)));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb<T: Real = f32> {
    center: Point3<T>,
    size: Vector3<T>,
    rotation: UnitQuaternion<T>,
    /// The rotation in double precision, so that the axes are square to that precision too.
    axes: Matrix3<f64>,
}

impl<T: Real> Obb<T> {
    /// Makes a box from its centre, the full lengths of its sides, and its turn about the centre.
    ///
    /// # Errors
    /// If a number is not finite, a side is negative, or the quaternion is zero.
    pub fn new(
        center: impl Into<Point3<T>>,
        size: impl Into<Vector3<T>>,
        rotation: impl Into<UnitQuaternion<T>>,
    ) -> Result<Self, Error> {
        let (center, size, rotation) = (center.into(), size.into(), rotation.into());
        check_finite("the box's centre", &center.coords)?;
        size.iter().try_for_each(|&side| check_length("the box's side", side))?;
        let (what, wide) = ("the box's rotation", rotation.coords.map(T::widen));
        if !wide.iter().all(|part| part.is_finite()) {
            return Err(Error::NotFinite { what });
        }
        if wide.amax() == 0.0 {
            return Err(Error::ZeroVector { what });
        }
        let axes = UnitQuaternion::new_normalize((wide / wide.amax()).into()).to_rotation_matrix();
        Ok(Self { center, size, rotation, axes: axes.into_inner() })
    }

    /// Returns the middle of the box.
    pub fn center(&self) -> Point3<T> {
        self.center
    }

    /// Returns the lengths of the sides, along the box's own axes.
    pub fn size(&self) -> Vector3<T> {
        self.size
    }

    /// Returns the turn from the box's own axes to the world's.
    pub fn rotation(&self) -> UnitQuaternion<T> {
        self.rotation
    }

    /// Returns the corners, in the order that [`Aabb::corners`] gives them before the turn.
    pub fn corners(&self) -> [Point3<T>; 8] {
        self.local().corners().map(|corner| narrow(self.to_world(corner.coords)).into())
    }

    /// Returns where `ray` first enters or leaves the box, by the same rules as
    /// [`Aabb::intersect`]. The face and the surface coordinates turn with the box.
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let (local, line) = (self.local(), self.local_line(ray)?);
        let (entry, exit) = local.interval(&line)?.into_inner();
        let (start, side) = ray.first_crossing([entry, exit])?;
        let hit = local.intersect(&Ray { start, ..line })?;
        let offset = narrow(hit.point - local.min);
        Some(Hit {
            t: T::narrow(hit.t),
            point: narrow(self.to_world(hit.point.coords)).into(),
            normal: narrow(self.axes * hit.normal),
            side,
            uv_source: UvSource::Face { face: hit.face()?, offset, size: self.size },
            size: self.size.max(),
        })
    }

    /// Returns the part of the ray's range that lies in the box.
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let (entry, exit) = self.local().interval(&self.local_line(ray)?)?.into_inner();
        ray.clip(T::narrow(entry), T::narrow(exit))
    }

    /// Returns the smallest axis-aligned box round this one, to within rounding.
    pub fn bounds(&self) -> Aabb<T> {
        let reach = self.axes.abs() * self.half();
        Aabb::saturating(self.middle() - reach, self.middle() + reach)
    }

    #[inline(always)]
    fn half(&self) -> Wide {
        widen(&self.size) * 0.5
    }

    #[inline(always)]
    fn local(&self) -> Aabb<f64> {
        Aabb { min: (-self.half()).into(), max: self.half().into() }
    }

    #[inline(always)]
    fn to_local(self, direction: Wide) -> Wide {
        let along = |axis: usize| self.axes.column(axis).dot(&direction);
        Wide::new(along(0), along(1), along(2))
    }

    #[inline(always)]
    fn to_world(self, local: Wide) -> Wide {
        let axis = |index: usize| self.axes.column(index) * local[index];
        self.middle() + (axis(0) + axis(1) + axis(2))
    }

    fn local_line(&self, ray: &Ray<T>) -> Option<Ray<f64>> {
        let origin = self.to_local(widen_point(ray.origin) - self.middle());
        let ray = Ray::new(origin, self.to_local(widen(&ray.direction))).ok()?;
        Some(Ray { start: f64::NEG_INFINITY, ..ray })
    }
}

impl<T: Real> Convex for Obb<T> {
    fn support(&self, direction: Wide) -> Wide {
        self.to_world(self.half().zip_map(&self.to_local(direction), f64::copysign))
    }

    fn for_each_vertex(&self, visit: &mut dyn FnMut(Wide)) {
        self.local().corners().iter().for_each(|corner| visit(self.to_world(corner.coords)));
    }

    #[inline(always)]
    fn middle(&self) -> Wide {
        widen_point(self.center)
    }

    fn closest(&self, point: Wide) -> Option<Wide> {
        let local = self.to_local(point - self.middle());
        let nearest = self.local().closest_point(local).coords;
        Some(if nearest == local { point } else { self.to_world(nearest) })
    }

    fn axes(&self) -> Option<[Wide; 3]> {
        Some([0, 1, 2].map(|axis| self.axes.column(axis).into()))
    }
}

impl_shape!(Obb, |it| View::Convex(it));
impl_solid!(Obb);
