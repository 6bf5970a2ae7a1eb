//! What a ray finds on a shape or a mesh, and the surface coordinates that go with it.

use nalgebra::{Point3, Vector3};

use crate::Real;
use crate::real::{narrow, unit, widen};

/// Where a ray meets a shape's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<T: Real = f32> {
    /// How far along the ray, in multiples of its direction.
    pub t: T,
    /// The point on the surface.
    pub point: Point3<T>,
    /// The unit normal. It points outward, or to the front, whichever side the ray came from.
    pub normal: Vector3<T>,
    /// The side of the surface that the ray came from.
    pub side: Side,
    pub(crate) uv_source: UvSource<T>,
    /// The longest distance that went into finding the point, which bounds its rounding.
    pub(crate) size: T,
}

/// How to find a hit's surface coordinates. Those that are costly wait until they are asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UvSource<T: Real> {
    Known([T; 2]),
    Face { face: Face, offset: Vector3<T>, size: Vector3<T> },
    Sphere,
    Capsule { axis: Vector3<T>, share: T, radius: T },
    Plane { anchor: Point3<T> },
}

impl<T: Real> Hit<T> {
    /// Returns the surface coordinates. As in OBJ files, `u` runs right and `v` runs up, seen from
    /// outside.
    ///
    /// | Shape | `[u, v]` |
    /// |---|---|
    /// | [`Aabb`](crate::Aabb), [`Obb`](crate::Obb) | 0 to 1 across the [`Face`] |
    /// | [`Sphere`](crate::Sphere) | longitude and latitude, as [`Sphere::uv`](crate::Sphere::uv) gives them |
    /// | [`Capsule`](crate::Capsule), [`Segment`](crate::Segment) | longitude round the axis, and 0 to 1 over the surface from the first end's tip to the second's |
    /// | [`Triangle`](crate::Triangle) | the barycentric weights of the second and third vertices |
    /// | [`Plane`](crate::Plane), [`Frustum`](crate::Frustum) | distances from the plane's own point; `u` is level, and along +X on a level plane |
    /// | [`ConvexHull`](crate::ConvexHull) | the same on each face, from the middle of the hull's bounds |
    pub fn uv(&self) -> [T; 2] {
        match self.uv_source {
            UvSource::Known(uv) => uv,
            UvSource::Face { face, offset, size } => face.uv(&offset, &size),
            UvSource::Sphere => longitude_and_latitude(&self.normal),
            UvSource::Capsule { axis, share, radius } => {
                let up = unit(widen(&axis)).map_or_else(Vector3::y, narrow);
                let [right, back] = plane_axes(&up, &Vector3::y());
                let outward = Vector3::from([right, up, -back].map(|it| it.dot(&self.normal)));
                let ([u, v], round) = (longitude_and_latitude(&outward), radius * T::pi());
                let whole = round + axis.norm();
                [u, if whole.is_zero() { v } else { (v * round + share * axis.norm()) / whole }]
            }
            UvSource::Plane { anchor } => {
                plane_axes(&self.normal, &Vector3::y()).map(|axis| axis.dot(&(self.point - anchor)))
            }
        }
    }

    /// Returns the face that was hit, if the shape is a box.
    pub fn face(&self) -> Option<Face> {
        match self.uv_source {
            UvSource::Face { face, .. } => Some(face),
            _ => None,
        }
    }
}

/// Where a ray meets a mesh. The point is `ray.at(hit.t)`.
///
/// [`Mesh::surface`](crate::Mesh::surface) gives its normal and attributes, and rays that leave it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshHit {
    /// How far along the ray, in multiples of its direction.
    pub t: f32,
    /// The triangle's index in the mesh.
    pub triangle: u32,
    /// The weights of the triangle's corners. None is negative, and they sum to 1 but for rounding.
    pub barycentrics: [f32; 3],
    /// The side of the triangle that the ray came from.
    pub side: Side,
}

/// See [`Plane::axes`](crate::Plane::axes).
pub(crate) fn plane_axes<T: Real>(normal: &Vector3<T>, up: &Vector3<T>) -> [Vector3<T>; 2] {
    let level = |up: &Vector3<T>| unit(widen(up).cross(&widen(normal)));
    let right = level(up).or_else(|| level(&Vector3::y())).unwrap_or_else(Vector3::x);
    let right: Vector3<T> = narrow(right);
    [right, normal.cross(&right)]
}

pub(crate) fn longitude_and_latitude<T: Real>(outward: &Vector3<T>) -> [T; 2] {
    // Adding zero turns −0.0 into 0.0, which `atan2` would put on the far side of the seam.
    let (x, z, half) = (outward.x + T::zero(), outward.z + T::zero(), T::narrow(0.5));
    [half + x.atan2(z) / T::two_pi(), half + outward.y.atan2(x.hypot(z)) / T::pi()]
}

/// The side of a surface that a ray comes from. A surface has just these two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that the normal points to: a solid's outside, or the side from which a triangle's
    /// vertices run counter-clockwise.
    Front,
    /// The other side: the ray is leaving the solid.
    Back,
}

impl Side {
    #[inline(always)]
    pub(crate) fn front_if(front: bool) -> Self {
        if front { Self::Front } else { Self::Back }
    }
}

/// One of the six faces of a box, as seen by a camera that looks down −Z.
///
/// Each has a right and an up, such that a picture on it reads upright from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// +X. Its right is −Z and its up is +Y.
    Right,
    /// −X. Its right is +Z and its up is +Y.
    Left,
    /// +Y. Its right is +X and its up is −Z.
    Top,
    /// −Y. Its right is +X and its up is +Z.
    Bottom,
    /// +Z. Its right is +X and its up is +Y.
    Front,
    /// −Z. Its right is −X and its up is +Y.
    Back,
}

impl Face {
    /// Every face: +X, −X, +Y, −Y, +Z, −Z.
    pub const ALL: [Self; 6] =
        [Self::Right, Self::Left, Self::Top, Self::Bottom, Self::Front, Self::Back];

    /// Returns the unit vector that points out of the box.
    #[inline]
    pub fn normal<T: Real>(self) -> Vector3<T> {
        self.pick(&[
            [1., 0., 0.],
            [-1., 0., 0.],
            [0., 1., 0.],
            [0., -1., 0.],
            [0., 0., 1.],
            [0., 0., -1.],
        ])
    }

    /// Returns the unit vector along which `u` grows.
    #[inline]
    pub fn right<T: Real>(self) -> Vector3<T> {
        self.up::<T>().cross(&self.normal())
    }

    /// Returns the unit vector along which `v` grows.
    #[inline]
    pub fn up<T: Real>(self) -> Vector3<T> {
        const Y: [f32; 3] = [0., 1., 0.];
        self.pick(&[Y, Y, [0., 0., -1.], [0., 0., 1.], Y, Y])
    }

    #[inline(always)]
    fn pick<T: Real>(self, vectors: &[[f32; 3]; 6]) -> Vector3<T> {
        let [x, y, z] = vectors[self as usize];
        Vector3::new(T::narrow(x.into()), T::narrow(y.into()), T::narrow(z.into()))
    }

    /// Returns the coordinates of a point at `offset` from the minimum of a box of `size`.
    pub(crate) fn uv<T: Real>(self, offset: &Vector3<T>, size: &Vector3<T>) -> [T; 2] {
        [self.right::<T>(), self.up()].map(|along| {
            let axis = along.iamax();
            let share =
                if size[axis].is_zero() { T::narrow(0.5) } else { offset[axis] / size[axis] };
            if along[axis] > T::zero() { share } else { T::one() - share }
        })
    }
}
