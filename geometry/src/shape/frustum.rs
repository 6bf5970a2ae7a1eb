//! View volumes. Planes are read off a matrix's rows, as by Gribb and Hartmann (2001).

use core::ops::RangeInclusive;

use nalgebra::{Matrix4, Point3, Vector4};

use crate::real::{Wide, narrow, widen, widen_point};
use crate::{Aabb, Error, Hit, Plane, Ray, Real, Shape, Side};

/// The depths that a projection matrix keeps. Reversed depth keeps the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepthRange {
    /// 0 to 1, as in Graver's rasterizer, WebGPU, Vulkan, Metal and Direct3D.
    ZeroToOne,
    /// −1 to 1, as in OpenGL and WebGL.
    NegativeOneToOne,
}

/// Where a shape lies with respect to a [`Frustum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Containment {
    /// Wholly beyond one of the planes, so it can be culled.
    Outside,
    /// Neither of the others: it crosses the surface, or passes close by an edge.
    Partial,
    /// Wholly inside or on the surface.
    Inside,
}

/// The solid that a camera sees: the points on or behind six planes that face outward.
///
/// ```
/// use graver_geometry::nalgebra::Matrix4;
/// use graver_geometry::{Containment, DepthRange, Frustum, Sphere};
///
/// let projection = Matrix4::new_perspective(1.5, 1.0, 0.1, 100.0);
/// let frustum = Frustum::from_matrix(&projection, DepthRange::NegativeOneToOne)?;
/// assert_eq!(frustum.classify(&Sphere::new([0.0, 0.0, -9.0], 1.0)?), Containment::Inside);
/// assert_eq!(frustum.classify(&Sphere::new([0.0, 0.0, 9.0], 1.0)?), Containment::Outside);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum<T: Real = f32> {
    /// If the far plane is at infinity, the near plane is repeated in its place.
    planes: [Plane<T>; 6],
    count: usize,
}

/// The part of a line that is behind some planes: `t` and the plane's index at each end.
struct Span {
    entry: (f64, Option<usize>),
    exit: (f64, Option<usize>),
}

impl<T: Real> Frustum<T> {
    /// Makes the solid behind six planes, whose normals point outward. For those of
    /// `graver-projection`, which face the other way, use
    /// [`from_inward_planes`](Self::from_inward_planes).
    pub fn new(planes: [Plane<T>; 6]) -> Self {
        Self { planes, count: 6 }
    }

    /// Makes the solid that a projection matrix keeps, in the space that the matrix maps from: give
    /// `projection * view` for world space. The far plane may be at infinity.
    ///
    /// # Errors
    /// If an element is not finite, or the matrix has rows that bound nothing.
    pub fn from_matrix(matrix: &Matrix4<T>, depth: DepthRange) -> Result<Self, Error> {
        if !matrix.iter().all(T::is_finite) {
            return Err(Error::NotFinite { what: "an element of the projection matrix" });
        }
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row).transpose().map(T::widen));
        let low = if depth == DepthRange::ZeroToOne { -z } else { -z - w };
        Self::from_outward_rows([-x - w, x - w, -y - w, y - w, low, z - w])
    }

    /// Makes the solid in which `ax + by + cz + d` is positive or zero for each of six planes
    /// `[a, b, c, d]`, as `Screen::planes` and `Projection::planes` of `graver-projection` give
    /// them. One of the last two may be `[0, 0, 0, 1]`, for a far plane at infinity.
    ///
    /// # Errors
    /// If a number is not finite, or another plane has no normal.
    pub fn from_inward_planes(planes: [impl Into<[T; 4]>; 6]) -> Result<Self, Error> {
        Self::from_outward_rows(planes.map(|plane| -Vector4::from(plane.into().map(T::widen))))
    }

    fn from_outward_rows(mut rows: [Vector4<f64>; 6]) -> Result<Self, Error> {
        let endless = (4..6).find(|&end| rows[end].xyz() == Wide::zeros() && rows[end].w < 0.0);
        if let Some(end) = endless {
            rows[end] = rows[end ^ 1];
        }
        let [a, b, c, d, e, f] = rows.map(|row| Plane::from_wide_coefficients(row.into()));
        Ok(Self { planes: [a?, b?, c?, d?, e?, f?], count: 6 - usize::from(endless.is_some()) })
    }

    /// Returns the planes, which face outward. From a matrix, they bound −x, +x, −y, +y, the low
    /// depth and the high depth in that order, less one that is at infinity.
    pub fn planes(&self) -> &[Plane<T>] {
        &self.planes[..self.count]
    }

    /// Says whether `shape` can be culled, testing it against each plane in turn.
    ///
    /// Nothing that touches the frustum is ever `Outside`. A shape just beyond an edge or a corner,
    /// which no single plane rules out, is `Partial`.
    #[inline]
    pub fn classify(&self, shape: &(impl Shape<T> + ?Sized)) -> Containment {
        let (view, mut inside) = (shape.view(), true);
        for plane in self.planes() {
            let [low, high] = view.extent(widen_point(plane.point), widen(&plane.scaled_normal));
            if low > 0.0 {
                return Containment::Outside;
            }
            inside &= high <= 0.0;
        }
        if inside { Containment::Inside } else { Containment::Partial }
    }

    /// Returns where `ray` first enters or leaves the frustum. One that starts inside reports its
    /// exit, if it has one. Where several planes are crossed together, the first of them wins.
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        let span = self.clip_line(widen_point(ray.origin), widen(&ray.direction), &[])?;
        [(span.entry, Side::Front), (span.exit, Side::Back)].into_iter().find_map(
            |((t, plane), side)| {
                let (t, plane) = (T::narrow(t), &self.planes[plane?]);
                ray.reaches(t).then(|| plane.hit(ray, t, side))
            },
        )
    }

    /// Returns the part of the ray's range that lies in the frustum.
    pub fn interval(&self, ray: &Ray<T>) -> Option<RangeInclusive<T>> {
        let span = self.clip_line(widen_point(ray.origin), widen(&ray.direction), &[])?;
        ray.clip(T::narrow(span.entry.0), T::narrow(span.exit.0))
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
        let point = widen_point(point);
        self.planes().iter().all(|plane| plane.height(point) <= 0.0)
    }

    /// Returns the nearest point of the solid, which is `point` itself if that is inside. Planes
    /// that enclose nothing have none.
    pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Option<Point3<T>> {
        self.closest(point.into()).map(|closest| narrow(closest).into())
    }

    /// Returns how far `point` is from the solid: zero if it is inside, and infinite if the planes
    /// enclose nothing.
    pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
        let point = point.into();
        self.closest(point).map_or(T::INFINITE, |at| T::narrow((at - widen_point(point)).norm()))
    }

    /// Returns the smallest box round the frustum, unless that is endless or empty.
    pub fn bounds(&self) -> Option<Aabb<T>> {
        let ends = self.edges().flat_map(|(from, along, span)| {
            [span.entry.0, span.exit.0].map(|t| narrow(from + along * t))
        });
        Aabb::from_points(ends).ok()
    }

    fn closest(&self, point: Point3<T>) -> Option<Wide> {
        let wide = widen_point(point);
        if self.contains(point) {
            return Some(wide);
        }
        let on_faces = self.planes().iter().filter_map(|plane| {
            let foot = plane.project(wide);
            let holds = |other: &Plane<T>| other == plane || other.height(foot) <= 0.0;
            self.planes().iter().all(holds).then_some(foot)
        });
        let on_edges = self.edges().map(|(from, along, Span { entry, exit })| {
            from + along * (along.dot(&(wide - from)) / along.norm_squared()).clamp(entry.0, exit.0)
        });
        let distance = |candidate: &Wide| (candidate - wide).norm_squared();
        on_faces.chain(on_edges).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Returns each edge as a point, a direction and a span of that line.
    fn edges(&self) -> impl Iterator<Item = (Wide, Wide, Span)> {
        let pairs =
            (0..self.count).flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs.filter_map(|pair| {
            let [first, second] = pair.map(|index| self.planes[index]);
            let along = widen(&first.scaled_normal).cross(&widen(&second.scaled_normal));
            if along == Wide::zeros() {
                return None;
            }
            let (start, toward) =
                (widen_point(first.point), along.cross(&widen(&first.scaled_normal)));
            let from = start - toward * (second.height(start) / along.norm_squared());
            Some((from, along, self.clip_line(from, along, &[first, second])?))
        })
    }

    /// Clips a line by every plane but those that it is known to lie in.
    fn clip_line(&self, from: Wide, along: Wide, within: &[Plane<T>]) -> Option<Span> {
        let (mut entry, mut exit) = ((f64::NEG_INFINITY, None), (f64::INFINITY, None));
        for (index, plane) in self.planes().iter().enumerate() {
            if within.contains(plane) {
                continue;
            }
            let (height, slope) = (plane.height(from), widen(&plane.scaled_normal).dot(&along));
            let t = -height / slope;
            if slope < 0.0 && t > entry.0 {
                entry = (t, Some(index));
            } else if slope > 0.0 && t < exit.0 {
                exit = (t, Some(index));
            } else if slope == 0.0 && height > 0.0 {
                return None;
            }
        }
        (entry.0 <= exit.0).then_some(Span { entry, exit })
    }
}
