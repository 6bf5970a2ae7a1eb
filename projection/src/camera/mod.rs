//! A pose and a lens.

mod framing;
mod lens;
mod opencv;

use nalgebra::{Matrix3, Matrix4, Point3, Vector2, Vector3};

pub use opencv::Intrinsics;

use crate::basis::Basis;
use crate::real::{Real, all_finite, finite, finite_point, length, positive, real, unit};
use crate::{Angle, Convention, Error, PixelRays, Projection, Screen, Viewport};

/// A new camera's vertical angle.
const DEFAULT_DEGREES: f64 = 30.0;
/// A new camera's near and far distances are its target's, divided and multiplied by these.
const DEFAULT_NEAR_DIVISOR: f64 = 100.0;
const DEFAULT_FAR_FACTOR: f64 = 1000.0;

/// An eye that looks at a target in a right-handed world, through a perspective, orthographic
/// or calibrated lens.
///
/// A camera belongs to no graphics API: name a [`Convention`] when you ask for a matrix. Its
/// methods return a changed copy, and every camera that exists has finite matrices. Only
/// [`fit_depth`](Self::fit_depth), the `frame_*` methods and
/// [`with_depth_range`](Self::with_depth_range) choose the near and far distances.
///
/// ```
/// use graver_projection::{Angle, Camera, Convention};
///
/// let camera = Camera::looking_from([1.0_f32, 0.6, 2.0], [0.0, 1.0, 0.0])?
///     .with_perspective(Angle::from_degrees(40.0))?
///     .with_aspect(16.0 / 9.0)?
///     .frame_box([0.0, 0.0, 0.0], [4.0, 2.0, 1.0], 0.05)?;
/// assert_eq!(camera.target(), [2.0, 1.0, 0.5].into());
///
/// let clip = camera.view_projection(Convention::VULKAN) * camera.target().to_homogeneous();
/// assert!(clip.xy().norm() < 1e-5);
/// # Ok::<(), graver_projection::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera<T: Real = f32> {
    pub(crate) eye: Point3<T>,
    /// Kept beside the eye and the distance, so that it does not drift while the eye orbits.
    pub(crate) target: Point3<T>,
    pub(crate) distance: T,
    pub(crate) basis: Basis<T>,
    /// Half the height of the image plane, one unit before the eye.
    pub(crate) slope: T,
    /// The centre of that image plane.
    pub(crate) shift: Vector2<T>,
    pub(crate) aspect: T,
    /// A pixel's width over its height.
    pub(crate) pixel_aspect: T,
    /// For an orthographic lens, the distance at which the perspective lens shows the same area.
    pub(crate) ortho_distance: Option<T>,
    pub(crate) near: T,
    pub(crate) far: T,
}

impl<T: Real> Camera<T> {
    /// Makes a camera at `eye` that looks at `target`.
    ///
    /// It starts with a vertical angle of 30° and an aspect of 1, and sees from a hundredth of
    /// the target's distance to a thousand times it. `up` need not be perpendicular to the line
    /// of sight. If it lies along it, the top of the picture from above is −Z, or +Y when `up`
    /// is +Z.
    ///
    /// # Errors
    /// If the eye is on its target, `up` is zero, or a number is not finite.
    pub fn look_at(
        eye: impl Into<Point3<T>>,
        target: impl Into<Point3<T>>,
        up: impl Into<Vector3<T>>,
    ) -> Result<Self, Error> {
        let (eye, target) = (finite_point(eye, "the eye")?, finite_point(target, "the target")?);
        if eye == target {
            return Err(Error::EyeOnTarget);
        }
        let back = unit(eye - target, "the distance from the eye to its target")?;
        let basis = Basis::new(back, unit(up, "the up direction")?);
        Self::from_pose(eye, target, length(eye - target), basis)
    }

    /// Makes a camera one unit from the origin in `direction`, ready for a `frame_*` method.
    ///
    /// # Errors
    /// If a direction is zero or not finite.
    pub fn looking_from(
        direction: impl Into<Vector3<T>>,
        up: impl Into<Vector3<T>>,
    ) -> Result<Self, Error> {
        Self::look_at(unit(direction, "the direction to look from")?, Point3::origin(), up)
    }

    pub(crate) fn from_pose(
        eye: Point3<T>,
        target: Point3<T>,
        distance: T,
        basis: Basis<T>,
    ) -> Result<Self, Error> {
        Self {
            eye,
            target,
            distance,
            basis,
            slope: Angle::from_degrees(real(DEFAULT_DEGREES)).view_slope()?,
            shift: Vector2::zeros(),
            aspect: T::one(),
            pixel_aspect: T::one(),
            ortho_distance: None,
            near: distance / real(DEFAULT_NEAR_DIVISOR),
            far: distance * real(DEFAULT_FAR_FACTOR),
        }
        .checked()
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        // These two bound the entries of every other convention's matrix and inverse.
        self.projection(Convention::WGPU).checked()?;
        let matrix = self.projection(Convention::OPENGL).checked()?.matrix()
            * self.view_matrix(Convention::OPENGL);
        let is_sound = all_finite(matrix.as_slice())
            && all_finite(self.target.coords.as_slice())
            && self.distance > T::zero();
        if is_sound { Ok(self) } else { Err(Error::OutOfRange) }
    }

    /// Slides the target along the line of sight, which changes what the camera turns about.
    ///
    /// # Errors
    /// Unless the distance is positive and finite.
    pub fn with_target_distance(self, distance: T) -> Result<Self, Error> {
        positive(distance, "the target's distance")?;
        Self { target: self.eye + self.forward() * distance, distance, ..self }.checked()
    }

    /// Carries the eye round the target to its right, about its own up direction, as VTK's
    /// `Azimuth` does. To keep the horizon level, use [`orbit_about`](Self::orbit_about).
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn azimuth(self, angle: Angle<T>) -> Result<Self, Error> {
        self.orbit_about(self.basis.up, angle)
    }

    /// Carries the eye upward round the target, as VTK's `Elevation` does. The up direction
    /// turns with it, so the picture passes smoothly over the poles.
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn elevation(self, angle: Angle<T>) -> Result<Self, Error> {
        self.orbit_about(-self.basis.right, angle)
    }

    /// Turns the whole camera anticlockwise about an axis through its target.
    ///
    /// # Errors
    /// If the axis is zero, or a number is not finite.
    pub fn orbit_about(self, axis: impl Into<Vector3<T>>, angle: Angle<T>) -> Result<Self, Error> {
        if finite(angle.radians(), "the angle")? == T::zero() {
            return unit(axis, "the axis").map(|_| self);
        }
        let basis = self.basis.turned(unit(axis, "the axis")?, angle);
        Self { basis, ..self }.aimed_at(self.target, self.distance).checked()
    }

    /// Moves the eye and the target together.
    ///
    /// # Errors
    /// If the offset is not finite.
    pub fn translate(self, offset: impl Into<Vector3<T>>) -> Result<Self, Error> {
        let offset = finite_point(offset.into(), "the offset")?.coords;
        Self { eye: self.eye + offset, target: self.target + offset, ..self }.checked()
    }

    fn aimed_at(self, target: Point3<T>, distance: T) -> Self {
        Self { eye: target + self.basis.back * distance, target, distance, ..self }
    }

    /// Returns the eye's position.
    #[must_use]
    pub fn eye(&self) -> Point3<T> {
        self.eye
    }

    /// Returns the point on the view axis that the camera turns about.
    #[must_use]
    pub fn target(&self) -> Point3<T> {
        self.target
    }

    /// Returns the distance from the eye to the target.
    #[must_use]
    pub fn target_distance(&self) -> T {
        self.distance
    }

    /// Returns the unit vector towards the right of the picture.
    #[must_use]
    pub fn right(&self) -> Vector3<T> {
        self.basis.right
    }

    /// Returns the unit vector towards the top of the picture.
    #[must_use]
    pub fn up(&self) -> Vector3<T> {
        self.basis.up
    }

    /// Returns the unit vector along the view axis.
    #[must_use]
    pub fn forward(&self) -> Vector3<T> {
        -self.basis.back
    }

    fn rotation(&self, convention: Convention) -> Matrix3<T> {
        Basis { back: self.forward() * convention.forward::<T>(), ..self.basis }.matrix()
    }

    /// Returns the matrix that takes the world to the convention's view space.
    ///
    /// The world stays right-handed, so the picture is the same in every convention. For a
    /// left-handed world, use [`look_at`](crate::look_at).
    #[must_use]
    pub fn view_matrix(&self, convention: Convention) -> Matrix4<T> {
        self.rotation(convention).to_homogeneous().prepend_translation(&-self.eye.coords)
    }

    /// Returns the lens as a projection.
    #[must_use]
    pub fn projection(&self, convention: Convention) -> Projection<T> {
        let scale = self.ortho_distance.unwrap_or_else(T::one);
        let (low, high) = (self.shift - self.slopes(), self.shift + self.slopes());
        Projection {
            x: [low.x * scale, high.x * scale],
            y: [low.y * scale, high.y * scale],
            near: self.near,
            far: self.far,
            orthographic: self.is_orthographic(),
            convention,
        }
    }

    /// Returns the matrix that takes the world to clip space.
    #[must_use]
    pub fn view_projection(&self, convention: Convention) -> Matrix4<T> {
        self.projection(convention).matrix() * self.view_matrix(convention)
    }

    /// Returns the map between the world and a viewport, which the picture is stretched to fill.
    /// The convention only decides which way stored depth runs.
    #[must_use]
    pub fn screen(&self, viewport: Viewport, convention: Convention) -> Screen<T> {
        let rotation = self.rotation(convention);
        let projection = self.projection(convention);
        Screen::from_pose(projection, self.eye, rotation, rotation.transpose(), viewport)
    }

    /// Returns the rays through a viewport's pixels.
    #[must_use]
    pub fn rays(&self, viewport: Viewport) -> PixelRays<T> {
        self.screen(viewport, Convention::WGPU).rays()
    }
}
