//! A camera, a picture size, and how the scene is turned before them.

use std::ops::Range;

use graver_geometry::Plane;
use graver_projection::{Angle, Camera, Convention, Distortion, Viewport};
use graver_raster::MAX_SIDE;
use nalgebra::{Isometry3, Matrix4, Point2, Point3, Unit, UnitQuaternion, Vector3};

use crate::{Axis, Error, Light};

/// One picture's camera and size. [`Framing`](crate::Framing) finds a good one for any scene.
///
/// ```
/// use graver_scene::{View, projection::Camera};
///
/// let camera = Camera::look_at([0.0, 2.0, 8.0], [0.0; 3], [0.0, 1.0, 0.0])?;
/// let view = View::new(camera, [640, 480])?;
/// assert_eq!(view.camera().aspect(), 640.0 / 480.0);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) camera: Camera<f64>,
    distortion: Option<Distortion<f64>>,
    pub(crate) viewport: Viewport,
    pub(crate) turn: Isometry3<f64>,
    pub(crate) up: Axis,
    pub(crate) depth_range: Option<Range<f64>>,
    pub(crate) clip_plane: Option<Plane<f64>>,
}

impl View {
    /// Returns a view of `[width, height]` pixels, each from 1 to 16,384.
    ///
    /// The camera takes the picture's aspect, and its near and far follow the scene.
    pub fn new(camera: Camera<f64>, size: [u32; 2]) -> Result<Self, Error> {
        let viewport = viewport(size)?;
        let camera = camera.with_aspect(viewport.aspect())?;
        Ok(Self {
            camera,
            distortion: None,
            viewport,
            turn: Isometry3::identity(),
            up: Axis::PlusY,
            depth_range: None,
            clip_plane: None,
        })
    }

    /// Returns the same view through another camera, at another size.
    pub fn with_camera(self, camera: Camera<f64>, size: [u32; 2]) -> Result<Self, Error> {
        let Self { camera, viewport, .. } = Self::new(camera, size)?;
        Ok(Self { camera, viewport, ..self })
    }

    /// Bends the picture and the passes as a real lens does. Such a view is drawn by casting rays.
    /// Where the lens shows nothing, as outside a fisheye's circle, there is only the background.
    ///
    /// It is an error if the camera is orthographic.
    pub fn with_distortion(self, distortion: Distortion<f64>) -> Result<Self, Error> {
        if self.camera.is_orthographic() {
            return Err(Error::invalid("an orthographic camera cannot have lens distortion"));
        }
        let bends =
            distortion.is_fisheye() || distortion.coefficients().iter().any(|&it| it != 0.0);
        Ok(Self { distortion: bends.then_some(distortion), ..self })
    }

    /// Sets which way is up for an environment and for the ground. It does not move the camera.
    /// It is +Y at first, or the up axis of the [`Framing`](crate::Framing) that made the view.
    #[must_use]
    pub fn with_up(self, up: Axis) -> Self {
        Self { up, ..self }
    }

    /// Draws only what lies between these distances along the view axis.
    pub fn with_depth_range(self, range: Range<f64>) -> Result<Self, Error> {
        self.camera.with_depth_range(range.clone())?;
        Ok(Self { depth_range: Some(range), ..self })
    }

    /// Cuts away all that lies on the side of `plane` that its normal points to, for a look inside.
    ///
    /// The plane is in the scene's coordinates. What is cut away casts no shadow, and is in no pass
    /// or pick. The cut is left open, and sprites stay whole.
    #[must_use]
    pub fn with_clip_plane(self, plane: Plane<f64>) -> Self {
        Self { clip_plane: Some(plane), ..self }
    }

    /// Moves the whole scene in front of the camera and under the lights, which stay put.
    ///
    /// Picked points and normals stay in the scene's own coordinates.
    #[must_use]
    pub fn with_turn(self, turn: Isometry3<f64>) -> Self {
        Self { turn, ..self }
    }

    /// Turns the scene further, counter-clockwise about `axis` through the camera's target, as a
    /// turntable does. A zero axis turns nothing.
    #[must_use]
    pub fn turned(self, axis: impl Into<Vector3<f64>>, angle: Angle<f64>) -> Self {
        let Some(axis) = Unit::try_new(axis.into(), 0.0) else { return self };
        let rotation = UnitQuaternion::from_axis_angle(&axis, angle.radians());
        let turn = Isometry3::rotation_wrt_point(rotation, self.camera.target()) * self.turn;
        self.with_turn(turn)
    }

    /// Returns the camera.
    pub fn camera(&self) -> &Camera<f64> {
        &self.camera
    }

    /// Returns the lens's distortion, unless it bends nothing or the camera is orthographic.
    pub fn distortion(&self) -> Option<&Distortion<f64>> {
        self.distortion.as_ref().filter(|_| !self.camera.is_orthographic())
    }

    /// Returns the width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.viewport.width(), self.viewport.height()]
    }

    /// Returns how the scene is moved.
    pub fn turn(&self) -> Isometry3<f64> {
        self.turn
    }

    /// The point of the picture at which a point of the scene shows, if it lies before the eye.
    pub(crate) fn project(&self, point: Point3<f64>) -> Option<Point2<f64>> {
        let point = self.turn * point;
        let Some((distortion, lens)) = self.distortion().zip(self.camera.intrinsics(self.viewport))
        else {
            return Some(self.camera.screen(self.viewport, Convention::WGPU).project(point)?.xy());
        };
        let seen = self.camera_from_rig().transform_point(&point);
        Some(distortion.project(&lens, [seen.x, -seen.y, -seen.z])?.map(|at| at + 0.5))
    }

    /// The rig is the space in which the camera and the lights stand while the scene turns.
    pub(crate) fn camera_from_rig(&self) -> Matrix4<f64> {
        self.camera.view_matrix(Convention::WGPU)
    }

    pub(crate) fn rig_from_camera(&self) -> Matrix4<f64> {
        let camera = &self.camera;
        let axes =
            nalgebra::Matrix3::from_columns(&[camera.right(), camera.up(), -camera.forward()]);
        axes.to_homogeneous().append_translation(&camera.eye().coords)
    }
}

impl Light {
    /// Returns the light left behind where `view` has it, so that it follows the camera no more.
    #[must_use]
    pub fn left_at(self, view: &View) -> Self {
        if !self.follows_camera {
            return self;
        }
        Self { follows_camera: false, ..self.transformed(&view.rig_from_camera()) }
    }
}

pub(crate) fn viewport([width, height]: [u32; 2]) -> Result<Viewport, Error> {
    if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Err(Error::invalid(format!(
            "a picture cannot be {width}x{height}: each side must be from 1 to {MAX_SIDE} pixels"
        )));
    }
    Ok(Viewport::new(width, height)?)
}
