//! Axis-aligned boxes. Rays are clipped by slabs (Kay and Kajiya, 1986).

use core::hint::select_unpredictable;
use core::ops::RangeInclusive;

use nalgebra::{Matrix4, Point3, Vector3};

use crate::collide::{View, impl_shape};
use crate::hit::UvSource;
use crate::real::{
    Affine, Wide, check_finite, check_length, greater, is_finite, largest, lesser, narrow,
    saturate, widen, widen_point,
};
use crate::{Error, Face, Hit, Ray, Real, Shape, Side};

/// A solid axis-aligned box. It may be flat, a segment or a point, and is then still hit.
///
/// ```
/// use graver_geometry::{Aabb, Face, Ray};
///
/// let cube = Aabb::cube([0.0, 0.0, 0.0], 2.0)?;
/// let ray = Ray::new([0.5, 0.0, 5.0], [0.0, 0.0, -1.0])?;
/// let hit = cube.intersect(&ray).unwrap();
/// assert_eq!((hit.t, hit.face(), hit.uv()), (4.0, Some(Face::Front), [0.75, 0.5]));
/// assert_eq!(cube.interval(&ray), Some(4.0..=6.0));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<T: Real = f32> {
    pub(crate) min: Point3<T>,
    pub(crate) max: Point3<T>,
}

impl<T: Real> Aabb<T> {
    /// Makes the box between two corners.
    ///
    /// # Errors
    /// If a coordinate is not finite, or `min` is above `max` on some axis.
    pub fn new(min: impl Into<Point3<T>>, max: impl Into<Point3<T>>) -> Result<Self, Error> {
        let (min, max) = (min.into(), max.into());
        check_finite("the box's minimum", &min.coords)?;
        check_finite("the box's maximum", &max.coords)?;
        match (0..3).find(|&axis| min[axis] > max[axis]) {
            Some(axis) => Err(Error::InvertedBox { axis }),
            None => Ok(Self { min, max }),
        }
    }

    /// Makes a box from its centre and the full lengths of its sides.
    ///
    /// # Errors
    /// If a number is not finite, or a side is negative.
    pub fn from_center(
        center: impl Into<Point3<T>>,
        size: impl Into<Vector3<T>>,
    ) -> Result<Self, Error> {
        let (center, size) = (center.into(), size.into());
        check_finite("the box's centre", &center.coords)?;
        size.iter().try_for_each(|&side| check_length("the box's side", side))?;
        let half = size * T::narrow(0.5);
        Self::new(center - half, center + half)
    }

    /// Makes a cube from its centre and the full length of a side.
    ///
    /// # Errors
    /// If a number is not finite, or the side is negative.
    pub fn cube(center: impl Into<Point3<T>>, side: T) -> Result<Self, Error> {
        Self::from_center(center, [side; 3])
    }

    /// Makes the smallest box that holds all of `points`.
    ///
    /// # Errors
    /// If there are none, or a coordinate is not finite.
    pub fn from_points(
        points: impl IntoIterator<Item = impl Into<Point3<T>>>,
    ) -> Result<Self, Error> {
        // A loop with no early exit is the quicker.
        let mut are_finite = true;
        let points = points.into_iter().map(Into::into);
        let boxes = points.inspect(|point| are_finite &= is_finite(&point.coords)).map(Self::at);
        let all = boxes.reduce(|all, next| all.union(&next)).ok_or(Error::NoPoints)?;
        if are_finite { Ok(all) } else { Err(Error::NotFinite { what: "a point in the box" }) }
    }

    #[inline]
    pub(crate) fn at(point: Point3<T>) -> Self {
        Self { min: point, max: point }
    }

    /// Rounds the corners to `T`, and keeps them finite.
    pub(crate) fn saturating(min: Wide, max: Wide) -> Self {
        let corner = |wide: Wide| narrow::<T>(wide).map(saturate).into();
        Self { min: corner(min), max: corner(max) }
    }

    /// Returns the corner with the lowest coordinates.
    #[inline]
    pub fn min(&self) -> Point3<T> {
        self.min
    }

    /// Returns the corner with the highest coordinates.
    #[inline]
    pub fn max(&self) -> Point3<T> {
        self.max
    }

    /// Returns the middle of the box.
    pub fn center(&self) -> Point3<T> {
        self.min * T::narrow(0.5) + self.max.coords * T::narrow(0.5)
    }

    /// Returns the lengths of the sides.
    #[inline]
    pub fn size(&self) -> Vector3<T> {
        self.max - self.min
    }

    /// Returns the corners. Bits 0, 1 and 2 of a corner's index are set where x, y and z are high.
    pub fn corners(&self) -> [Point3<T>; 8] {
        let ends = [self.min, self.max];
        core::array::from_fn(|i| Point3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z))
    }

    /// Returns the smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: zip_with(self.min, other.min, lesser),
            max: zip_with(self.max, other.max, greater),
        }
    }

    /// Returns the part that both boxes share, which is flat where they only touch.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (min, max) =
            (zip_with(self.min, other.min, greater), zip_with(self.max, other.max, lesser));
        ((min.x <= max.x) & (min.y <= max.y) & (min.z <= max.z)).then_some(Self { min, max })
    }

    /// Returns the smallest box that holds this one after an affine matrix has moved it.
    ///
    /// # Errors
    /// If the matrix has perspective, or gives a coordinate that is not finite.
    pub fn transformed(&self, matrix: &Matrix4<T>) -> Result<Self, Error> {
        let affine = Affine::new(matrix)?;
        Self::from_points(self.corners().map(|corner| narrow(affine.apply(widen_point(corner)))))
    }

    /// Returns where `ray` first enters or leaves the box.
    ///
    /// Edges and corners count, and so does a ray that runs in the plane of a face: it hits the
    /// face that it crosses. A ray that starts inside reports its exit, and one that starts on a
    /// face and crosses it, either way, hits at once. Where several faces are crossed together,
    /// X wins over Y and Y over Z. The point lies exactly on the face.
    #[inline]
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let ([entries, exits], [entry, exit]) = self.slabs(ray);
        let enters = entry >= ray.start;
        let t = select_unpredictable(enters, entry, exit);
        if !((entry <= exit) & ray.reaches(t)) {
            return None;
        }
        let times = if enters { entries } else { exits };
        let axis = usize::from(times[0] != t) << usize::from(times[1] != t);
        let is_low = (ray.direction[axis] > T::zero()) == enters;
        let face = Face::ALL[2 * axis + usize::from(is_low)];
        let normal = face.normal();
        // Push the point far out along the normal, so that clamping puts it exactly on the face.
        let point = self.closest_point(ray.at(t) + normal * T::max_value()?);
        let uv_source = UvSource::Face { face, offset: point - self.min, size: self.size() };
        let (side, size) = (Side::front_if(enters), largest(&self.size()));
        Some(Hit { t: t + T::zero(), point, normal, side, uv_source, size })
    }

    /// Returns the part of the ray's range that lies in the box.
    #[inline]
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let (_, [entry, exit]) = self.slabs(ray);
        ray.clip(entry, exit)
    }

    /// Returns when the ray's line enters and leaves each slab, and then the whole box.
    #[inline(always)]
    fn slabs(&self, ray: &Ray<T>) -> ([[T; 3]; 2], [T; 2]) {
        let (mut entries, mut exits) = ([-T::INFINITE; 3], [T::INFINITE; 3]);
        for axis in 0..3 {
            let (low, high) =
                (self.min[axis] - ray.origin[axis], self.max[axis] - ray.origin[axis]);
            let step = ray.direction[axis];
            if !step.is_zero() {
                // Dividing, where a reciprocal would round twice, keeps ties at edges exact.
                let (low, high) = (low / step, high / step);
                (entries[axis], exits[axis]) = (lesser(low, high), greater(low, high));
            } else if low > T::zero() || high < T::zero() {
                (entries[axis], exits[axis]) = (T::INFINITE, -T::INFINITE);
            }
        }
        let entry = greater(greater(entries[0], entries[1]), entries[2]);
        ([entries, exits], [entry, lesser(lesser(exits[0], exits[1]), exits[2])])
    }

    /// Returns the coordinates on `face` of the point's projection: 0 to 1 across the face, and
    /// beyond that outside it. Along a side of no length the coordinate is 0.5.
    pub fn uv(&self, face: Face, point: impl Into<Point3<T>>) -> [T; 2] {
        face.uv(&(point.into() - self.min), &self.size())
    }

    /// Whether `point` is inside or on the surface.
    #[inline]
    pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
        let point = point.into();
        self.closest_point(point) == point
    }

    /// Whether all of `shape` is inside or on the surface.
    pub fn encloses(&self, shape: &(impl Shape<T> + ?Sized)) -> bool {
        let (min, max) = (widen_point(self.min), widen_point(self.max));
        (0..3).all(|axis| {
            let [low, high] = shape.view().extent(Vector3::zeros(), Vector3::ith(axis, 1.0));
            min[axis] <= low && high <= max[axis]
        })
    }

    /// Returns the nearest point of the solid, which is `point` itself if that is inside.
    #[inline]
    pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Point3<T> {
        zip_with(self.max, zip_with(self.min, point.into(), greater), lesser)
    }

    /// Returns how far `point` is from the solid: zero if it is inside.
    pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
        let point = point.into();
        T::narrow((widen_point(self.closest_point(point)) - widen(&point.coords)).norm())
    }

    /// Returns the box itself, as other shapes return the box round them.
    pub fn bounds(&self) -> Self {
        *self
    }
}

impl_shape!(Aabb, |it| View::Aabb { min: widen_point(it.min), max: widen_point(it.max) });

#[inline(always)]
fn zip_with<T: Real>(a: Point3<T>, b: Point3<T>, choose: impl Fn(T, T) -> T) -> Point3<T> {
    Point3::new(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z))
}
