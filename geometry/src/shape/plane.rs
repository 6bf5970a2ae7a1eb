//! Planes, kept as a point and a normal so that they stay accurate far from the origin.

use nalgebra::{Point3, Vector3};

use crate::collide::{View, impl_shape};
use crate::hit::{UvSource, plane_axes};
use crate::real::{Wide, check_finite, largest, narrow, unit, widen, widen_point};
use crate::{Error, Hit, Ray, Real, Side};

/// An endless sheet of no thickness. Its front is the side that its normal points to.
///
/// ```
/// use graver_geometry::{Plane, Ray};
///
/// let floor = Plane::new([0.0, 1.0, 0.0], [0.0, 1.0, 0.0])?;
/// let hit = floor.intersect(&Ray::new([0.0, 5.0, 0.0], [1.0, -1.0, 0.0])?).unwrap();
/// assert_eq!(hit.point, [4.0, 1.0, 0.0].into());
/// assert_eq!(floor.signed_distance([0.0, -2.0, 0.0]), -3.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane<T: Real = f32> {
    pub(crate) point: Point3<T>,
    /// The normal as given, scaled by a power of two. Unlike the unit normal it is not rounded, so
    /// a point exactly on the plane tests as on it.
    pub(crate) scaled_normal: Vector3<T>,
    normal: Vector3<T>,
}

impl<T: Real> Plane<T> {
    /// Makes the plane through `point` that faces along `normal`, which may have any length.
    ///
    /// # Errors
    /// If a coordinate is not finite, or the normal is zero.
    pub fn new(point: impl Into<Point3<T>>, normal: impl Into<Vector3<T>>) -> Result<Self, Error> {
        Self::from_wide(point.into(), widen(&normal.into()))
    }

    /// Makes the plane through three points, which run counter-clockwise seen from its front.
    ///
    /// # Errors
    /// If a coordinate is not finite, or the points lie on one line.
    pub fn through(
        a: impl Into<Point3<T>>,
        b: impl Into<Point3<T>>,
        c: impl Into<Point3<T>>,
    ) -> Result<Self, Error> {
        let triangle = crate::Triangle::new(a, b, c)?;
        let normal = triangle.doubled_area();
        if normal == Wide::zeros() {
            return Err(Error::Collinear);
        }
        Self::from_wide(triangle.vertices[0], normal)
    }

    /// Makes the plane `ax + by + cz + d = 0`, which faces along `(a, b, c)`.
    ///
    /// Beware that `graver-projection`'s `planes` face inward, and a [`Frustum`](crate::Frustum)'s
    /// outward: joined through here, they cull everything. Give them to
    /// [`Frustum::from_inward_planes`](crate::Frustum::from_inward_planes).
    ///
    /// # Errors
    /// If a number is not finite, or `a`, `b` and `c` are all zero.
    pub fn from_coefficients(coefficients: [T; 4]) -> Result<Self, Error> {
        Self::from_wide_coefficients(coefficients.map(T::widen))
    }

    pub(crate) fn from_wide_coefficients([a, b, c, d]: [f64; 4]) -> Result<Self, Error> {
        let normal = Wide::new(a, b, c);
        Self::from_wide(narrow(normal * -d / normal.norm_squared()).into(), normal)
    }

    fn from_wide(point: Point3<T>, scaled_normal: Wide) -> Result<Self, Error> {
        const EXPONENT: u64 = 0x7ff << 52;
        check_finite("the plane's normal", &scaled_normal)?;
        let normal = unit(scaled_normal).ok_or(Error::ZeroVector { what: "the plane's normal" })?;
        check_finite("the plane's position", &point.coords)?;
        let power =
            f64::from_bits(scaled_normal.amax().to_bits() & EXPONENT).max(f64::MIN_POSITIVE);
        Ok(Self { point, scaled_normal: narrow(scaled_normal / power), normal: narrow(normal) })
    }

    /// Returns the point on the plane that it was made from, where its surface coordinates are 0.
    pub fn point(&self) -> Point3<T> {
        self.point
    }

    /// Returns the unit normal.
    pub fn normal(&self) -> Vector3<T> {
        self.normal
    }

    /// Returns the unit directions of `u` and `v` on the plane, with `v` as near to `up` as it can
    /// be. Seen from the front, `u` points to the right of `v`.
    ///
    /// [`Hit::uv`] measures along the axes for +Y, which also stands in for an `up` that is zero or
    /// along the normal. On a level plane, `u` then runs along +X.
    ///
    /// ```
    /// use graver_geometry::{Plane, nalgebra::Vector3};
    ///
    /// let wall = Plane::<f32>::new([0.0; 3], [1.0, 0.0, 0.0])?;
    /// assert_eq!(wall.axes([0.0, 0.0, 5.0]), [Vector3::y(), Vector3::z()]);
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn axes(&self, up: impl Into<Vector3<T>>) -> [Vector3<T>; 2] {
        plane_axes(&self.normal, &up.into())
    }

    /// Returns where `ray` crosses the plane, from either side.
    ///
    /// A ray that starts on the plane hits at once. A parallel ray never crosses, so it misses,
    /// even if it lies in the plane.
    #[inline]
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let slope = self.scaled_normal.dot(&ray.direction);
        let rise = self.scaled_normal.dot(&(self.point - ray.origin));
        // Most misses point away from the plane, and this finds them without waiting to divide.
        if rise * slope < T::zero() && ray.start >= T::zero() {
            return None;
        }
        let t = rise / slope;
        ray.reaches(t).then(|| self.hit(ray, t, Side::front_if(slope < T::zero())))
    }

    #[inline(always)]
    pub(crate) fn hit(&self, ray: &Ray<T>, t: T, side: Side) -> Hit<T> {
        let uv_source = UvSource::Plane { anchor: self.point };
        let size = largest(&(self.point - ray.origin)) + largest(&ray.direction) * t.abs();
        Hit { t: t + T::zero(), point: ray.at(t), normal: self.normal, side, uv_source, size }
    }

    /// Returns the signed distance of `point`, times the length of `scaled_normal`.
    #[inline]
    pub(crate) fn height(&self, point: Wide) -> f64 {
        widen(&self.scaled_normal).dot(&(point - widen_point(self.point)))
    }

    pub(crate) fn project(&self, point: Wide) -> Wide {
        let scaled_normal = widen(&self.scaled_normal);
        point - scaled_normal * (self.height(point) / scaled_normal.norm_squared())
    }

    /// Whether `point` lies exactly on the plane. For a tolerance, use [`distance`](Self::distance).
    pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
        self.height(widen_point(point)) == 0.0
    }

    /// Returns the nearest point on the plane.
    pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Point3<T> {
        narrow(self.project(widen_point(point))).into()
    }

    /// Returns how far `point` is from the plane, on either side.
    pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
        self.signed_distance(point).abs()
    }

    /// Returns how far `point` is in front of the plane. Behind it, the distance is negative.
    pub fn signed_distance(&self, point: impl Into<Point3<T>>) -> T {
        T::narrow(self.height(widen_point(point)) / widen(&self.scaled_normal).norm())
    }
}

impl_shape!(Plane, |it| View::Plane {
    point: widen_point(it.point),
    across: widen(&it.scaled_normal)
});
