//! Choosing a camera for a scene, from as little or as much as the user says.

use std::f64::consts::TAU;
use std::ops::Range;

use graver_projection::{Angle, Camera, Distortion, Intrinsics};
use nalgebra::{Point3, Vector3};

use crate::camera::outermost;
use crate::camera::view::viewport;
use crate::{Axis, Error, Object, Scene, View};

/// The share of the picture left clear at each side.
const BORDER: f64 = 0.06;
/// The three-quarter view, in degrees to the right of the front and above it.
const AROUND: f64 = 35.0;
const ABOVE: f64 = 22.0;
/// How far above an inner wall the eye is, in degrees.
const INTO_HOLLOW: f64 = 40.0;
/// The angle of view, in degrees, up to which zooming out divides it.
const WIDEST_DIVIDED: f64 = 150.0;

/// How to look at a scene. Whatever is left unset follows from the scene.
///
/// At first it is a three-quarter view at 30° that fills the picture up to a clear border. A scene
/// of sprites alone is seen from the front, without perspective. Azimuth, elevation and zoom
/// apply last, in that order, as they do in F3D and VTK. Unless the eye was placed, it backs off
/// after the first two, so that the scene still fits.
///
/// ```
/// use graver_scene::{Axis, Framing, Scene, geometry::Aabb, projection::Angle};
///
/// let mut scene = Scene::default();
/// scene.add(Aabb::cube([0.0; 3], 2.0)?);
/// let framing = Framing::default().with_up(Axis::PlusZ).with_azimuth(Angle::from_degrees(90.0));
/// assert!(framing.view(&scene, [800, 600])?.camera().eye().z > 1.0);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Framing {
    up: Axis,
    position: Option<Point3<f64>>,
    focal_point: Option<Point3<f64>>,
    view_up: Option<Vector3<f64>>,
    view_angle: Option<Angle<f64>>,
    view_height: Option<f64>,
    azimuth: Option<Angle<f64>>,
    elevation: Option<Angle<f64>>,
    zoom: Option<f64>,
    orthographic: Option<bool>,
    intrinsics: Option<([f64; 2], [f64; 2])>,
    /// A scene file's lens. It follows the picture's size, and yields to any other that is set.
    calibration: Option<Intrinsics<f64>>,
    distortion: Option<Distortion<f64>>,
    extrinsics: Option<[[f64; 4]; 3]>,
    depth_range: Option<Range<f64>>,
    room_to_turn: bool,
    /// Where the eye is from its focal point, in place of the three-quarter view.
    direction: Option<Vector3<f64>>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($field:ident: $type:ty);)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self, $field: $type) -> Self {
            Self { $field: Some($field.into()), ..self }
        }
    )*};
}

impl Framing {
    setters! {
        /// Sets where the eye is. Without it, the eye backs off until the scene fits.
        with_position(position: impl Into<Point3<f64>>);
        /// Sets the point in the middle of the picture.
        with_focal_point(focal_point: impl Into<Point3<f64>>);
        /// Sets the direction that is up in the picture, in place of the scene's up axis.
        with_view_up(view_up: impl Into<Vector3<f64>>);
        /// Sets the vertical angle of view.
        with_view_angle(view_angle: Angle<f64>);
        /// Sets how many units an orthographic picture spans from bottom to top.
        with_view_height(view_height: f64);
        /// Moves the eye to the right, round the focal point and about the up direction.
        with_azimuth(azimuth: Angle<f64>);
        /// Moves the eye up, round the focal point.
        with_elevation(elevation: Angle<f64>);
        /// Magnifies, by dividing the view's angle or height. Past 150°, where the angle would soon
        /// run out, the picture shrinks in proportion instead.
        with_zoom(zoom: f64);
        /// Sets whether to drop perspective.
        with_orthographic(orthographic: bool);
        /// Places the camera by the rows of OpenCV's `[R|t]`: from the world to x right, y down
        /// and z forward. It replaces the position, the focal point and the view's up.
        with_extrinsics(extrinsics: [[f64; 4]; 3]);
        /// Bends the picture as a real lens does: see [`View::with_distortion`].
        with_distortion(distortion: Distortion<f64>);
        /// Draws only what lies between these distances, rather than the whole scene.
        with_depth_range(depth_range: Range<f64>);
    }

    /// Sets which way is up in the scene. It moves the camera, never the scene.
    #[must_use]
    pub fn with_up(self, up: Axis) -> Self {
        Self { up, ..self }
    }

    /// Takes the lens from OpenCV's `[fx, fy]` and `[cx, cy]`, in pixels with whole numbers at
    /// their centres. It replaces the angle of view, and always has perspective.
    #[must_use]
    pub fn with_intrinsics(self, focal_lengths: [f64; 2], principal_point: [f64; 2]) -> Self {
        Self { intrinsics: Some((focal_lengths, principal_point)), ..self }
    }

    #[cfg(feature = "file")]
    pub(crate) fn with_calibration(self, lens: Intrinsics<f64>) -> Self {
        Self {
            calibration: Some(lens),
            view_angle: None,
            view_height: None,
            orthographic: None,
            ..self
        }
    }

    /// Leaves room for the scene to turn right round its up axis: see [`View::turned`].
    #[must_use]
    pub fn with_room_to_turn(self, room_to_turn: bool) -> Self {
        Self { room_to_turn, ..self }
    }

    /// Faces the last decal of an object, unless the eye has been placed or turned. A decal on an
    /// inner wall is seen from above, over the wall in front of it.
    #[must_use]
    pub fn facing_decal(self, object: &Object) -> Self {
        let is_turned = self.azimuth.is_some() || self.elevation.is_some();
        let Some(decal) = object.decals.last().filter(|_| !is_turned) else { return self };
        let projector = decal.projector.cast::<f64>();
        let rise = if projector.is_inside() { INTO_HOLLOW.to_radians().tan() } else { 0.0 };
        let local = projector.front() + self.up.vector() * rise;
        Self { direction: Some(object.world_from_local.transform_vector(&local)), ..self }
    }

    /// Returns the scene's up axis.
    pub fn up(&self) -> Axis {
        self.up
    }

    /// Returns the view of `scene` in a picture of `[width, height]` pixels.
    ///
    /// It is an error if the scene has nothing to draw, or if the settings make no camera.
    pub fn view(&self, scene: &Scene, size: [u32; 2]) -> Result<View, Error> {
        scene.check_drawable()?;
        let view = self.finish(self.place(scene, size)?, size)?;
        match self.depth_range.clone() {
            Some(range) => view.with_depth_range(range),
            None => Ok(view),
        }
    }

    /// A sphere round all that is framed, about the focal point.
    pub(super) fn bounding_sphere(&self, scene: &Scene) -> (Point3<f64>, f64) {
        let center = self.focal_point.unwrap_or_else(|| scene.center());
        let squared = scene.vertices().map(|it| (it - center).norm_squared()).fold(0.0, f64::max);
        (center, if squared > 0.0 { squared.sqrt() } else { 1.0 })
    }

    /// Frames a sphere from a direction, through this lens.
    pub(super) fn view_from(
        &self,
        direction: Vector3<f64>,
        (center, radius): (Point3<f64>, f64),
        size: [u32; 2],
    ) -> Result<View, Error> {
        let camera =
            self.with_lens(Camera::looking_from(direction, self.up.vector())?, size, false)?;
        self.finish(camera.frame_sphere(center, radius, self.border(&camera, size)?)?, size)
    }

    /// Applies all that comes after the camera is placed.
    fn finish(&self, mut camera: Camera<f64>, size: [u32; 2]) -> Result<View, Error> {
        if let Some(height) = self.view_height.filter(|_| camera.is_orthographic()) {
            camera = camera.with_orthographic(height)?;
        }
        if let Some(zoom) = self.zoom {
            camera = zoomed(camera, zoom)?;
        }
        let view = View::new(camera, size)?.with_up(self.up);
        match self.distortion {
            Some(distortion) => view.with_distortion(distortion),
            None => Ok(view),
        }
    }

    /// The share of a pinhole's picture to leave clear. A lens that magnifies its edges needs more.
    fn border(&self, camera: &Camera<f64>, size: [u32; 2]) -> Result<f64, Error> {
        let Some((distortion, lens)) = self.distortion.zip(camera.intrinsics(viewport(size)?))
        else {
            return Ok(BORDER);
        };
        let [x, y] =
            [0, 1].map(|axis| (0.5 - BORDER) * f64::from(size[axis]) / lens.focal_lengths()[axis]);
        let kept = |[x, y]: [f64; 2]| {
            let seen = distortion.undistort([x, y]).map(|it| it.coords.norm());
            seen.unwrap_or(distortion.max_angle().radians().tan()) / x.hypot(y)
        };
        Ok(0.5
            - (0.5 - BORDER)
                * [[x, 0.0], [0.0, y], [x, y]].map(kept).into_iter().fold(1.0, f64::min))
    }

    fn upward(&self) -> Vector3<f64> {
        self.view_up.unwrap_or_else(|| self.up.vector())
    }

    fn orbited(&self, mut camera: Camera<f64>) -> Result<Camera<f64>, Error> {
        if let Some(azimuth) = self.azimuth {
            let axis = if self.extrinsics.is_some() { camera.up() } else { self.upward() };
            camera = camera.orbit_about(axis, azimuth)?;
        }
        Ok(self.elevation.map_or(Ok(camera), |elevation| camera.elevation(elevation))?)
    }

    /// The camera before its zoom.
    fn place(&self, scene: &Scene, size: [u32; 2]) -> Result<Camera<f64>, Error> {
        let is_flat = scene.objects.is_empty();
        let center = scene.center();
        let target = self.focal_point.unwrap_or(center);
        let with_lens = |camera| self.with_lens(self.orbited(camera)?, size, is_flat);
        if let Some(rows) = self.extrinsics {
            return with_lens(level_with(Camera::from_extrinsics(rows)?, center));
        }
        if let Some(position) = self.position {
            return with_lens(Camera::look_at(position, target, self.upward())?);
        }

        let (up, front) = (self.up.vector(), self.up.front().vector());
        let level =
            front * AROUND.to_radians().cos() + up.cross(&front) * AROUND.to_radians().sin();
        let direction = if is_flat { Vector3::z() } else { level + up * ABOVE.to_radians().tan() };
        let direction = self.direction.unwrap_or(direction);
        let camera = with_lens(Camera::looking_from(direction, self.upward())?)?;
        let border = self.border(&camera, size)?;
        let Some(bounds) = scene.bounds().filter(|it| it.size() != Vector3::zeros()) else {
            // A lone point or plane has no size to go by.
            return Ok(camera.frame_sphere(target, 1.0, border)?);
        };
        let points = scene.vertices();
        Ok(if self.room_to_turn && !is_flat {
            camera.frame_points_around(
                target,
                solid_of_revolution(points, target, self.up),
                border,
            )?
        } else if self.focal_point.is_some() {
            camera.frame_points_around(target, points, border)?
        } else if self.intrinsics.is_some() || self.calibration.is_some() {
            // The shortcut needs the target in the middle of the picture.
            camera.frame_points(points, border)?
        } else {
            outermost::frame_points(camera, points, &bounds, border)?
        })
    }

    fn with_lens(
        &self,
        camera: Camera<f64>,
        size: [u32; 2],
        is_flat: bool,
    ) -> Result<Camera<f64>, Error> {
        let viewport = viewport(size)?;
        if let Some((focal_lengths, principal_point)) = self.intrinsics {
            let intrinsics = Intrinsics::from_opencv(focal_lengths, principal_point, viewport)?;
            return Ok(camera.with_intrinsics(&intrinsics)?);
        }
        let is_replaced = self.view_angle.is_some()
            || self.view_height.is_some()
            || self.orthographic == Some(true);
        if let Some(lens) = self.calibration.filter(|_| !is_replaced) {
            return Ok(camera.with_intrinsics(&lens)?.with_aspect(viewport.aspect())?);
        }
        let angle = self.view_angle.unwrap_or(Angle::from_degrees(30.0));
        let camera = camera.with_perspective(angle)?.with_aspect(viewport.aspect())?;
        let orthographic = self
            .orthographic
            .unwrap_or((is_flat && self.distortion.is_none()) || self.view_height.is_some());
        Ok(if orthographic { camera.to_orthographic() } else { camera })
    }
}

/// Slides the target to where it is level with `center`, if that lies ahead.
pub(crate) fn level_with(camera: Camera<f64>, center: Point3<f64>) -> Camera<f64> {
    camera.with_target_distance((center - camera.eye()).dot(&camera.forward())).unwrap_or(camera)
}

fn zoomed(camera: Camera<f64>, zoom: f64) -> Result<Camera<f64>, Error> {
    let degrees = camera.view_angle().degrees();
    let (divided, widest) = (degrees / zoom, degrees.max(WIDEST_DIVIDED));
    if camera.is_orthographic() || divided <= widest || !divided.is_finite() {
        return Ok(camera.zoom(zoom)?);
    }
    let slope = (widest / 2.0).to_radians().tan() * divided / widest;
    Ok(camera.zoom(degrees / (2.0 * slope.atan().to_degrees()))?)
}

/// Points on the solid that `points` sweep out as they turn about `up` through `pivot`.
fn solid_of_revolution(
    points: impl Iterator<Item = Point3<f64>> + Clone,
    pivot: Point3<f64>,
    up: Axis,
) -> Vec<Point3<f64>> {
    const SLICES: usize = 64;
    const SPOKES: u32 = 72;
    let (front, up) = (up.front().vector(), up.vector());
    let heights = points.clone().map(|point| (point - pivot).dot(&up));
    let (low, high) =
        heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let thickness = (high - low) / SLICES as f64;
    let mut radii = [0.0_f64; SLICES];
    for offset in points.map(|point| point - pivot) {
        let slice = (((offset.dot(&up) - low) / thickness) as usize).min(SLICES - 1);
        radii[slice] = radii[slice].max(offset.cross(&up).norm());
    }
    let mut swept = Vec::new();
    for (slice, radius) in radii.into_iter().enumerate() {
        for spoke in 0..SPOKES {
            let (sin, cos) = (TAU * f64::from(spoke) / f64::from(SPOKES)).sin_cos();
            let rim = pivot + (front * cos + up.cross(&front) * sin) * radius;
            swept.extend([slice, slice + 1].map(|edge| rim + up * (low + thickness * edge as f64)));
        }
    }
    swept
}
