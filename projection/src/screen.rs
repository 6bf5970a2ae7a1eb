//! Between the world and pixels.

use nalgebra::{Matrix3, Matrix4, Point2, Point3, Vector3, Vector4};

use crate::normal_matrix::normal_matrix;
use crate::real::{Real, all_finite, length, real};
use crate::{Error, Projection, Viewport};

/// The rays through a viewport's pixels.
///
/// Origin and direction are both affine in the pixel position, so a renderer can step them or
/// evaluate them on SIMD lanes. Rays start in the eye's plane, and a direction advances one unit
/// along the view axis: `t` is the distance that near and far are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelRays<T: Real = f32> {
    /// The origin at position (0, 0), the window's top left corner.
    pub origin: Point3<T>,
    /// The change of origin for one pixel to the right; zero in perspective.
    pub origin_per_x: Vector3<T>,
    /// The change of origin for one pixel down; zero in perspective.
    pub origin_per_y: Vector3<T>,
    /// The direction at position (0, 0).
    pub direction: Vector3<T>,
    /// The change of direction for one pixel to the right; zero if orthographic.
    pub direction_per_x: Vector3<T>,
    /// The change of direction for one pixel down; zero if orthographic.
    pub direction_per_y: Vector3<T>,
}

impl<T: Real> PixelRays<T> {
    /// Returns the origin and direction of the ray through a position. The centre of the pixel
    /// in column `i` and row `j` is (`i` + 0.5, `j` + 0.5).
    #[must_use]
    #[inline]
    pub fn through(&self, x: T, y: T) -> (Point3<T>, Vector3<T>) {
        (
            self.origin + (self.origin_per_x * x + self.origin_per_y * y),
            self.direction + (self.direction_per_x * x + self.direction_per_y * y),
        )
    }
}

/// A view, a projection and a viewport together: takes world points to pixels, and back.
///
/// ```
/// use graver_projection::{Camera, Convention, Viewport};
///
/// let viewport = Viewport::new(800, 600)?;
/// let camera = Camera::look_at([0.0_f32, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0])?;
/// let screen = camera.with_aspect(viewport.aspect())?.screen(viewport, Convention::OPENGL);
///
/// let pixel = screen.project([0.0, 0.0, 1.0]).expect("it is before the eye");
/// assert_eq!((pixel.x, pixel.y), (400.0, 300.0));
/// assert!((screen.unproject(pixel).unwrap().z - 1.0).abs() < 1e-3);
/// assert_eq!(screen.project([0.0, 0.0, 6.0]), None);
/// # Ok::<(), graver_projection::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen<T: Real = f32> {
    projection: Projection<T>,
    eye: Point3<T>,
    to_view: Matrix3<T>,
    to_world: Matrix3<T>,
    /// Takes offsets from the eye, which stay exact far from the world's origin, to homogeneous
    /// offsets from `center`.
    to_pixels: Matrix4<T>,
    center: Point2<T>,
    rays: PixelRays<T>,
}

impl<T: Real> Screen<T> {
    /// Joins a projection to the matrix that takes the world, or a model, to its view space.
    ///
    /// # Errors
    /// If `view` is singular, not finite, or not affine.
    pub fn new(
        projection: &Projection<T>,
        view: &Matrix4<T>,
        viewport: Viewport,
    ) -> Result<Self, Error> {
        let to_world = normal_matrix(view)?.transpose();
        // A view found by inverting a pose has a last row that is only right to within rounding.
        if (view.row(3).transpose() - Vector4::w()).amax() > T::default_epsilon().sqrt() {
            return Err(Error::NotAffine);
        }
        let eye = Point3::from(-to_world * view.column(3).xyz());
        let to_view = view.fixed_view::<3, 3>(0, 0).into_owned();
        Ok(Self::from_pose(*projection, eye, to_view, to_world, viewport))
    }

    pub(crate) fn from_pose(
        projection: Projection<T>,
        eye: Point3<T>,
        to_view: Matrix3<T>,
        to_world: Matrix3<T>,
        viewport: Viewport,
    ) -> Self {
        let (corner, size) = (viewport.corner::<T>(), viewport.size::<T>());
        let stored = Projection { convention: projection.convention.stored(), ..projection };
        let scale = Vector3::new(size.x * real(0.5), size.y * real(-0.5), T::one());
        let to_pixels =
            stored.matrix().append_nonuniform_scaling(&scale) * to_view.to_homogeneous();

        let ([left, right], [bottom, top]) = (projection.x, projection.y);
        let per_x = to_world.column(0) * ((right - left) / size.x);
        let per_y = to_world.column(1) * ((bottom - top) / size.y);
        let first =
            to_world * Vector3::new(left, top, T::zero()) - per_x * corner.x - per_y * corner.y;
        let forward = to_world.column(2) * projection.convention.forward::<T>();
        let (window, fixed) = ([first, per_x, per_y], [Vector3::zeros(); 3]);
        let (origin, direction) =
            if projection.orthographic { (window, fixed) } else { (fixed, window) };
        let rays = PixelRays {
            origin: eye + origin[0],
            origin_per_x: origin[1],
            origin_per_y: origin[2],
            direction: forward + direction[0],
            direction_per_x: direction[1],
            direction_per_y: direction[2],
        };
        Self {
            projection,
            eye,
            to_view,
            to_world,
            to_pixels,
            center: viewport.center().into(),
            rays,
        }
    }

    /// Returns a point's pixel position as x and y, and as z the depth that a buffer would store.
    ///
    /// Points outside the view volume are projected too; their depth may lie outside 0 to 1.
    /// The result is `None` for a point at or behind a perspective's eye, and for NaN.
    #[must_use]
    #[inline]
    pub fn project(&self, point: impl Into<Point3<T>>) -> Option<Point3<T>> {
        let clip = self.to_pixels * (point.into() - self.eye).push(T::one());
        let pixel = clip / clip.w;
        (clip.w > T::zero())
            .then(|| Point3::new(pixel.x + self.center.x, pixel.y + self.center.y, pixel.z))
    }

    /// Returns the point at a pixel position (x and y) and a stored depth (z).
    ///
    /// The result is `None` where no point has that depth, as on an infinite far plane.
    #[must_use]
    #[inline]
    pub fn unproject(&self, pixel: impl Into<Point3<T>>) -> Option<Point3<T>> {
        let pixel = pixel.into();
        let (origin, direction) = self.rays.through(pixel.x, pixel.y);
        let distance = self.projection.depth_to_distance(pixel.z);
        let point = origin + direction * distance;
        let is_ahead = self.projection.orthographic || distance > T::zero();
        (is_ahead && all_finite(point.coords.as_slice())).then_some(point)
    }

    /// Returns the rays through the pixels.
    #[must_use]
    pub fn rays(&self) -> PixelRays<T> {
        self.rays
    }

    /// Returns [`Projection::corners`] in the world.
    #[must_use]
    pub fn corners(&self) -> [Vector4<T>; 8] {
        let corners = self.projection.corners();
        corners.map(|at| (self.to_world * at.xyz() + self.eye.coords * at.w).push(at.w))
    }

    /// Returns [`Projection::planes`] in the world, for culling.
    ///
    /// They face inward. For `graver-geometry`, use `Frustum::from_inward_planes(screen.planes())`:
    /// through `Plane::from_coefficients` and `Frustum::new`, they cull everything.
    #[must_use]
    pub fn planes(&self) -> [Vector4<T>; 6] {
        self.projection.planes().map(|plane| {
            let normal = self.to_view.tr_mul(&plane.xyz());
            if normal == Vector3::zeros() {
                return plane;
            }
            normal.push(plane.w - normal.dot(&self.eye.coords)) / length(normal)
        })
    }
}
