//! Points of a surface, and rays that leave them without hitting them again.
//!
//! A new ray starts off the surface along its geometric normal, as in Wächter and Binder (2019).
//! The distance is a bound on two errors: the rounding of the origin, which grows with its
//! coordinates, and that of the intersection test, which grows with the size of what is tested.

use nalgebra::{Point3, Vector3};

use crate::real::{Wide, largest, narrow, unit, widen, widen_point};
use crate::transform::Transform;
use crate::{Error, Hit, Mesh, MeshHit, Ray, Real};

/// The error of a test along each axis, in epsilons of the size of what is tested. Shearing a vertex
/// takes five roundings of half an epsilon. The rest is for a direction that rounding has bent.
const TEST_EPSILONS: f64 = 6.0;
/// The same for a ray's origin on its way into an instance's space, which also takes five.
const TRANSFORM_EPSILONS: f64 = 3.0;

/// Where a ray has hit a mesh, with what is needed to shade it and to go on from it.
///
/// ```
/// use graver_geometry::{Bvh, Ray, Sphere};
///
/// let ball = Sphere::new([1000.0; 3], 1.0)?.tessellate(32, 16)?;
/// let bvh = Bvh::new(&ball.mesh);
/// let hit = bvh.closest_hit(&Ray::new([1000.2, 1000.3, 1009.0], [0.0, 0.0, -1.0])?).unwrap();
/// let surface = ball.mesh.surface(&hit).unwrap();
///
/// let [u, v] = surface.interpolate(&ball.uvs).unwrap();
/// assert!((u - 0.53).abs() < 0.01 && (v - 0.6).abs() < 0.01);
/// assert!(!bvh.any_hit(&surface.ray(surface.normal)?));
/// assert!(!bvh.any_hit(&surface.ray_to([1000.0, 1005.0, 1005.0])?));
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    /// The point on the triangle. Its error grows with the triangle's size, where that of
    /// `ray.at(hit.t)` grows with the ray's length.
    pub point: Point3<f32>,
    /// The triangle's unit normal. It points to the front, whichever side the ray came from, and is
    /// +Y if the triangle has no area.
    pub normal: Vector3<f32>,
    departure: Departure,
    vertices: [u32; 3],
    barycentrics: [f32; 3],
}

impl Mesh {
    /// Returns the place of a hit on this mesh's tree. There is none if it has no such triangle.
    pub fn surface(&self, hit: &MeshHit) -> Option<SurfacePoint> {
        SurfacePoint::new(self, hit, None)
    }
}

impl SurfacePoint {
    pub(crate) fn new(mesh: &Mesh, hit: &MeshHit, transform: Option<&Transform>) -> Option<Self> {
        let (vertices, barycentrics) =
            (*mesh.triangles().get(hit.triangle as usize)?, hit.barycentrics);
        let [a, b, c] = mesh.shape(&vertices).wide();
        let mut point =
            a + (b - a) * f64::from(barycentrics[1]) + (c - a) * f64::from(barycentrics[2]);
        let mut normal = unit((b - a).cross(&(c - a))).unwrap_or_else(Wide::y);
        let size = [a, b, c].iter().map(|vertex| largest(&(vertex - point))).fold(0.0, f64::max);
        let mut error = TEST_EPSILONS * size * normal.abs().sum();
        if let Some(transform) = transform {
            let inverse = transform.local_from_world.cast::<f64>();
            let linear = transform.world_from_local.cast::<f64>();
            // The rounding of each product in the two directions, at the far side of the triangle.
            let products = inverse.abs() * (linear.abs() * point.abs().add_scalar(size));
            error += TRANSFORM_EPSILONS * normal.abs().dot(&products);
            let across = inverse.tr_mul(&normal);
            (point, error) = (transform.to_world(point), error / across.norm());
            normal = across.normalize();
        }
        let departure = Departure::new::<f32>(point, normal, error, 1.0);
        Some(Self {
            point: narrow(point).into(),
            normal: narrow(normal),
            departure,
            vertices,
            barycentrics,
        })
    }

    /// Blends a list with a value for each of the mesh's vertices, such as its normals or texture
    /// coordinates. Returns `None` if the list is too short.
    ///
    /// An instance's transform is not applied to the result.
    pub fn interpolate<const N: usize>(&self, values: &[[f32; N]]) -> Option<[f32; N]> {
        let [a, b, c] = self.vertices.map(|vertex| values.get(vertex as usize));
        let (a, b, c, [_, u, v]) = (a?, b?, c?, self.barycentrics);
        Some(core::array::from_fn(|at| a[at] + (b[at] - a[at]) * u + (c[at] - a[at]) * v))
    }

    /// Returns a ray that leaves the surface to either side, and cannot hit this triangle again. It
    /// starts about a millionth of the triangle's size away, and a rounding of its coordinates more,
    /// so it works at any scale and any distance from the origin.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn ray(&self, direction: impl Into<Vector3<f32>>) -> Result<Ray, Error> {
        self.departure.ray(direction.into())
    }

    /// Returns the [`ray`](Self::ray) that ends at `target` when `t` is 1, as for a point light.
    ///
    /// # Errors
    /// If the target is not finite, or is where the ray starts.
    pub fn ray_to(&self, target: impl Into<Point3<f32>>) -> Result<Ray, Error> {
        self.departure.ray_to(target.into())
    }
}

impl<T: Real> Hit<T> {
    /// Returns a ray that leaves the surface to either side, and does not hit it again here. It
    /// starts a few roundings away, so it works at any scale and any distance from the origin.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn ray(&self, direction: impl Into<Vector3<T>>) -> Result<Ray<T>, Error> {
        self.departure().ray(direction.into())
    }

    /// Returns the [`ray`](Self::ray) that ends at `target` when `t` is 1, as for a point light.
    ///
    /// # Errors
    /// If the target is not finite, or is where the ray starts.
    pub fn ray_to(&self, target: impl Into<Point3<T>>) -> Result<Ray<T>, Error> {
        self.departure().ray_to(target.into())
    }

    /// The point was itself summed in `T`, which takes two more roundings and doubles the rest.
    fn departure(&self) -> Departure {
        let normal = widen(&self.normal);
        let error = 2.0 * TEST_EPSILONS * self.size.widen() * normal.abs().sum();
        Departure::new::<T>(widen_point(self.point), normal, error, 2.0)
    }
}

/// A point of a surface, and the step along its normal that is sure to clear it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Departure {
    point: Wide,
    step: Wide,
}

impl Departure {
    /// `error` is in epsilons of `T`, and `point_epsilons` in those of the point's coordinates.
    fn new<T: Real>(point: Wide, normal: Wide, error: f64, point_epsilons: f64) -> Self {
        let error = error + point_epsilons * normal.abs().dot(&point.abs());
        let clearance = error * T::default_epsilon().widen() + T::SMALLEST_NORMAL.widen();
        Self { point, step: normal * clearance }
    }

    fn origin<T: Real>(&self, direction: Wide) -> Point3<T> {
        let is_behind = direction.dot(&self.step) < 0.0;
        narrow(if is_behind { self.point - self.step } else { self.point + self.step }).into()
    }

    fn ray<T: Real>(&self, direction: Vector3<T>) -> Result<Ray<T>, Error> {
        Ray::new(self.origin(widen(&direction)), direction)
    }

    fn ray_to<T: Real>(&self, target: Point3<T>) -> Result<Ray<T>, Error> {
        Ray::between(self.origin(widen_point(target) - self.point), target)
    }
}
