//! OpenCV's camera model: x right, y down, z forward, and whole numbers at pixel centres.

use nalgebra::{Matrix3, Point3, Vector2, Vector3};

use super::Camera;
use crate::basis::Basis;
use crate::real::{Real, all_finite, finite, positive, real};
use crate::{Error, Viewport};

/// How far RᵀR may be from the identity. Rounding R to three decimals moves it by under 0.0018.
const ROTATION_TOLERANCE: f64 = 2e-3;
/// The world's origin counts as ahead if its z is over this fraction of its largest coordinate.
const MIN_AHEAD: f64 = 0.1;

/// A calibrated pinhole lens, in OpenCV's terms, with the size of its picture.
///
/// OpenCV puts the first pixel's centre at (0, 0), where a [`Viewport`] puts it at (0.5, 0.5).
/// So a centred lens of 640×480 has its principal point at (319.5, 239.5). COLMAP counts as a
/// viewport does: take 0.5 from its principal point. Skew is not modelled, and
/// [`Distortion`](crate::Distortion) is a type of its own.
///
/// ```
/// use graver_projection::{Camera, Convention, Intrinsics, Viewport};
///
/// let image = Viewport::new(640, 480)?;
/// let lens = Intrinsics::from_opencv([100.0_f64, 100.0], [319.5, 239.5], image)?;
/// let pose = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
/// let camera = Camera::from_extrinsics(pose)?.with_intrinsics(&lens)?;
///
/// // OpenCV's `projectPoints` gives (329.5, 259.5).
/// let pixel = camera.screen(image, Convention::OPENGL).project([0.1, 0.2, 1.0]).unwrap();
/// assert!((pixel.x - 330.0).abs() < 1e-9 && (pixel.y - 260.0).abs() < 1e-9);
/// # Ok::<(), graver_projection::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intrinsics<T = f32> {
    focal_lengths: [T; 2],
    principal_point: [T; 2],
    image: Viewport,
}

impl<T: Real> Intrinsics<T> {
    /// Takes `[fx, fy]` and `[cx, cy]` from an OpenCV camera matrix, and the size of the picture
    /// that it was calibrated for.
    ///
    /// # Errors
    /// If a focal length is not positive, or a number is not finite.
    pub fn from_opencv(
        focal_lengths: [T; 2],
        principal_point: [T; 2],
        image: Viewport,
    ) -> Result<Self, Error> {
        for axis in 0..2 {
            positive(focal_lengths[axis], "each focal length")?;
            finite(principal_point[axis], "the principal point")?;
        }
        Ok(Self { focal_lengths, principal_point, image })
    }

    /// Returns `[fx, fy]`, in pixels.
    #[must_use]
    pub fn focal_lengths(&self) -> [T; 2] {
        self.focal_lengths
    }

    /// Returns `[cx, cy]`, with whole numbers at pixel centres.
    #[must_use]
    pub fn principal_point(&self) -> [T; 2] {
        self.principal_point
    }

    /// Returns the size of the picture.
    #[must_use]
    pub fn image(&self) -> Viewport {
        self.image
    }
}

/// The middle of a picture, in OpenCV's pixel coordinates.
fn middle<T: Real>(image: Viewport) -> Vector2<T> {
    image.size::<T>().add_scalar(-T::one()) * real::<T>(0.5)
}

impl<T: Real> Camera<T> {
    /// Makes a camera from the rows of OpenCV's `[R|t]`, which takes the world to the camera.
    ///
    /// R may be rounded to a few decimals; the nearest true rotation is used. The target is put
    /// level with the world's origin if that lies ahead, and otherwise one unit away. The lens is
    /// that of [`look_at`](Self::look_at).
    ///
    /// # Errors
    /// If R scales, shears or mirrors, or a number is not finite.
    pub fn from_extrinsics(rows: [[T; 4]; 3]) -> Result<Self, Error> {
        if !all_finite(rows.as_flattened()) {
            return Err(Error::NotFinite { name: "each number in [R|t]" });
        }
        let mut rotation = Matrix3::from_fn(|row, column| rows[row][column]);
        let skew = |rotation: Matrix3<T>| rotation.tr_mul(&rotation) - Matrix3::identity();
        let is_orthonormal = skew(rotation).iter().all(|e| e.abs() <= real(ROTATION_TOLERANCE));
        if !is_orthonormal || rotation.determinant() < T::zero() {
            return Err(Error::NotRotation);
        }
        // Each Newton–Schulz step squares the error.
        for _ in 0..3 {
            rotation -= rotation * skew(rotation) * real::<T>(0.5);
        }
        let [right, down, forward] = [0, 1, 2].map(|row| rotation.row(row).transpose());
        let translation = Vector3::from(rows.map(|row| row[3]));
        let eye = Point3::from(-rotation.tr_mul(&translation));
        let is_ahead = translation.z > translation.amax() * real(MIN_AHEAD);
        let distance = if is_ahead { translation.z } else { T::one() };
        let basis = Basis { right, up: -down, back: -forward };
        Self::from_pose(eye, eye + forward * distance, distance, basis)
    }

    /// Returns the rows of OpenCV's `[R|t]`.
    #[must_use]
    pub fn extrinsics(&self) -> [[T; 4]; 3] {
        [self.right(), -self.up(), self.forward()]
            .map(|axis| axis.push(-axis.dot(&self.eye.coords)).into())
    }

    /// Fits a calibrated lens, and takes the aspect of its picture.
    ///
    /// # Errors
    /// If the numbers are too large or too small to compute with.
    pub fn with_intrinsics(self, intrinsics: &Intrinsics<T>) -> Result<Self, Error> {
        let Intrinsics { focal_lengths: [fx, fy], principal_point: [cx, cy], image } = *intrinsics;
        let middle = middle::<T>(image);
        Self {
            slope: image.size::<T>().y / (fy + fy),
            shift: Vector2::new((middle.x - cx) / fx, (cy - middle.y) / fy),
            aspect: image.aspect(),
            pixel_aspect: fy / fx,
            ..self.into_perspective()
        }
        .checked()
    }

    /// Returns the lens in OpenCV's terms for a picture of this size, or `None` if it is
    /// orthographic.
    #[must_use]
    pub fn intrinsics(&self, image: Viewport) -> Option<Intrinsics<T>> {
        let focal = image.size::<T>().component_div(&self.slopes()) * real::<T>(0.5);
        let middle = middle::<T>(image);
        let principal = [middle.x - self.shift.x * focal.x, middle.y + self.shift.y * focal.y];
        Intrinsics::from_opencv(focal.into(), principal, image)
            .ok()
            .filter(|_| !self.is_orthographic())
    }
}
