//! Where the eye is, and how the model is turned before it.

use std::time::Duration;

use graver_scene::nalgebra::{Isometry3, Point3, Unit, UnitQuaternion, Vector3};
use graver_scene::projection::{Angle, Camera, Orbit, Viewport};
use graver_scene::{Axis, Document, Error, Pick, Scene, View};

use crate::command::Action;

const SPIN_DEGREES_PER_SECOND: f64 = 30.0;
const DEGREES_PER_PRESS: f64 = 2.0;
/// The eye starts this many steps from its target, and the keys take it between these.
const STARTING_STEPS: f64 = 15.0;
const STEP_LIMITS: [f64; 2] = [6.0, 30.0];
/// A drag over the window's whole height orbits this far.
const DEGREES_PER_HEIGHT: f64 = 200.0;
/// The share of the window's height that a press pans a 2D scene.
const PAN_PER_PRESS: f64 = 0.03;
/// The least angle of view in flight. A room seen through the usual lens is only a wall.
const FLYING_DEGREES: f64 = 60.0;
/// At first, this many strides cross the scene. A press of + or − changes their length so much.
const STRIDES_ACROSS: f64 = 120.0;
const SPEED_PER_PRESS: f64 = 1.5;
/// The strides that stand for zooming by a factor of e. It is about three for a notch of the wheel.
const STRIDES_PER_ZOOM: f64 = 20.0;

/// Finds the surface under a pixel of the present view.
pub(crate) type Picker<'a> = &'a dyn Fn([f64; 2]) -> Result<Option<Pick>, Error>;

#[derive(Debug)]
pub(crate) struct Navigation {
    start: View,
    orbit: Orbit<f64>,
    /// How the model is turned about the point that was first in the middle.
    rotation: UnitQuaternion<f64>,
    up: Axis,
    size: [u32; 2],
    /// How far a press takes the eye in flight.
    stride: f64,
    /// In flight, the factor by which the angle of view has been widened.
    flight: Option<f64>,
    /// Whether the scene has only sprites, so that it pans and never turns.
    pub is_flat: bool,
    pub is_spinning: bool,
}

impl Navigation {
    pub fn new(document: &Document, spins: bool) -> Result<Self, Error> {
        let (scene, size) = (&document.scene, document.size);
        let start = document.framing.clone().with_room_to_turn(true).view(scene, size)?;
        let (up, is_flat) = (document.framing.up(), scene.objects().is_empty());
        let diagonal = scene.bounds().map(|it| it.size().norm()).filter(|&it| it > 0.0);
        Ok(Self {
            orbit: Orbit::new(*start.camera()).with_up_axis(up.vector())?,
            rotation: UnitQuaternion::identity(),
            stride: diagonal.unwrap_or(start.camera().target_distance()) / STRIDES_ACROSS,
            flight: None,
            is_spinning: spins && !is_flat,
            start,
            up,
            size,
            is_flat,
        })
    }

    /// Leaves the lights where the first view has them, so that the eye can walk round them.
    pub fn fix_lights(&self, scene: Scene) -> Scene {
        let lights: Vec<_> =
            scene.lights().iter().map(|light| light.left_at(&self.start)).collect();
        scene.with_lights(lights)
    }

    /// Whether both began with the same camera.
    pub fn starts_as(&self, other: &Self) -> bool {
        self.start.camera() == other.start.camera()
    }

    /// Takes the eye to where it was for an earlier load of the same input.
    pub fn resume(&mut self, earlier: &Self) {
        (self.orbit, self.rotation, self.size) = (earlier.orbit, earlier.rotation, earlier.size);
        (self.stride, self.flight) = (earlier.stride, earlier.flight);
    }

    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Sprites keep their size in pixels, so that they stay texel for pixel on any screen.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), Error> {
        let earlier = std::mem::replace(&mut self.size, size);
        if earlier != size {
            *self.orbit.camera_mut() = self.at_same_scale(*self.orbit.camera(), earlier[1])?;
        }
        Ok(())
    }

    fn at_same_scale(&self, camera: Camera<f64>, height: u32) -> Result<Camera<f64>, Error> {
        let is_kept = self.is_flat && camera.is_orthographic();
        Ok(if is_kept { camera.zoom(f64::from(height) / f64::from(self.size[1]))? } else { camera })
    }

    pub fn view(&self) -> Result<View, Error> {
        let turn = Isometry3::rotation_wrt_point(self.rotation, self.start.camera().target());
        Ok(self.start.clone().with_camera(self.snapped_camera()?, self.size)?.with_turn(turn))
    }

    /// At their first scale, sprites move by whole pixels, since half a pixel would blur them.
    fn snapped_camera(&self) -> Result<Camera<f64>, Error> {
        let (camera, first, first_size) =
            (*self.orbit.camera(), self.start.camera(), self.start.size());
        let pixel = first.view_height() / f64::from(first_size[1]);
        let scale = camera.view_height() / f64::from(self.size[1]) / pixel;
        if !self.is_flat || (scale - 1.0).abs() > 1e-9 {
            return Ok(camera);
        }
        let correction = |axis: usize, direction: Vector3<f64>| {
            let growth = f64::from(self.size[axis]) - f64::from(first_size[axis]);
            let edge = (camera.eye() - first.eye()).dot(&direction) / pixel - growth / 2.0;
            direction * ((edge.round() - edge) * pixel)
        };
        Ok(camera.translate(correction(0, camera.right()) + correction(1, camera.up()))?)
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        if self.is_spinning {
            self.turn(self.up.vector(), SPIN_DEGREES_PER_SECOND * elapsed.as_secs_f64());
        }
    }

    pub fn apply(&mut self, action: Action, pick: Picker<'_>) -> Result<(), Error> {
        let viewport = Viewport::new(self.size[0], self.size[1])?;
        *self.orbit.camera_mut() = self.orbit.camera().with_aspect(viewport.aspect())?;
        self.is_spinning = match action {
            Action::ToggleSpin => !self.is_spinning && !self.is_flat,
            Action::Advance(_) | Action::Zoom { .. } | Action::ToggleOrthographic => {
                self.is_spinning
            }
            _ => false,
        };
        match action {
            Action::Pan(pixels) => self.orbit.pan(pixels, viewport),
            Action::Reset => {
                let first = self.at_same_scale(*self.start.camera(), self.start.size()[1])?;
                *self.orbit.camera_mut() = first;
                (self.rotation, self.flight) = (UnitQuaternion::identity(), None);
            }
            _ if self.is_flat => self.apply_to_sprites(action, viewport)?,
            _ if self.is_flying() => self.apply_in_flight(action, pick)?,
            _ => self.apply_in_orbit(action, pick)?,
        }
        Ok(())
    }

    fn apply_to_sprites(&mut self, action: Action, viewport: Viewport) -> Result<(), Error> {
        let [width, height] = self.size.map(f64::from);
        let to_middle = |[x, y]: [f64; 2]| [width / 2.0 - x, height / 2.0 - y];
        match action {
            Action::Turn([right, up]) | Action::Orbit([right, up]) => {
                let pixels = [-right, up].map(|presses| presses * PAN_PER_PRESS * height);
                self.orbit.pan(pixels, viewport);
            }
            Action::Drag(pixels) => self.orbit.pan(pixels, viewport),
            Action::Zoom { factor, pointer } => {
                self.orbit.pan(to_middle(pointer), viewport);
                self.orbit.zoom(factor);
                self.orbit.pan(to_middle(pointer).map(|pixels| -pixels), viewport);
            }
            Action::Advance(steps) => self.advance(steps)?,
            Action::Recenter(pointer) => self.orbit.pan(to_middle(pointer), viewport),
            _ => {}
        }
        Ok(())
    }

    fn apply_in_orbit(&mut self, action: Action, pick: Picker<'_>) -> Result<(), Error> {
        let camera = *self.orbit.camera();
        let (up, front) = (self.up.vector(), self.up.front().vector());
        match action {
            Action::Turn([rightward, upward]) => {
                self.turn(up, rightward * DEGREES_PER_PRESS);
                self.turn(front.cross(&up), upward * DEGREES_PER_PRESS);
            }
            Action::Orbit(presses) => self.swing(presses.map(|count| count * DEGREES_PER_PRESS)),
            Action::Drag([right, down]) => self
                .swing([-right, down].map(|it| it * DEGREES_PER_HEIGHT / f64::from(self.size[1]))),
            Action::Zoom { factor, .. } => self.orbit.zoom(factor),
            Action::Advance(steps) => self.advance(steps)?,
            Action::Recenter(pointer) => {
                if let Some(pick) = pick(pointer)? {
                    *self.orbit.camera_mut() =
                        camera.translate(self.view()?.turn() * pick.point - camera.target())?;
                }
            }
            Action::LookFrom([right, upward, forward]) => {
                self.rotation = UnitQuaternion::identity();
                self.look_from(up.cross(&front) * right + up * upward + front * forward)?;
            }
            Action::ToggleOrthographic if camera.is_orthographic() => {
                *self.orbit.camera_mut() = camera.to_perspective()
            }
            Action::ToggleOrthographic => *self.orbit.camera_mut() = camera.to_orthographic(),
            Action::ToggleFlying => {
                let camera = camera.to_perspective();
                let widening = (FLYING_DEGREES / camera.view_angle().degrees()).max(1.0);
                (*self.orbit.camera_mut(), self.flight) =
                    (camera.zoom(1.0 / widening)?, Some(widening));
            }
            _ => {}
        }
        Ok(())
    }

    /// The target moves with the eye, so the eye never stalls at it.
    fn apply_in_flight(&mut self, action: Action, pick: Picker<'_>) -> Result<(), Error> {
        let camera = *self.orbit.camera();
        let degrees_per_pixel = camera.view_angle().degrees() / f64::from(self.size[1]);
        match action {
            Action::Turn([right, forward]) => self.fly(right, forward)?,
            Action::Zoom { factor, .. } => self.fly(0.0, factor.ln() * STRIDES_PER_ZOOM)?,
            Action::Orbit(presses) => self.look(presses.map(|count| count * DEGREES_PER_PRESS))?,
            Action::Drag([right, down]) => {
                self.look([-right, down].map(|it| it * degrees_per_pixel))?
            }
            Action::Advance(presses) => {
                let usual = self.start.camera().target_distance();
                self.stride =
                    (self.stride * SPEED_PER_PRESS.powf(presses)).clamp(1e-7 * usual, 1e3 * usual);
            }
            Action::ToggleFlying => {
                // Orbiting goes on round what the eye has arrived at.
                let ahead = pick(self.size.map(|side| f64::from(side) / 2.0))?;
                let aimed = ahead.and_then(|it| camera.with_target_distance(it.depth).ok());
                let widening = self.flight.take().unwrap_or(1.0);
                *self.orbit.camera_mut() = aimed.unwrap_or(camera).zoom(widening)?;
            }
            Action::LookFrom(_) | Action::Recenter(_) => self.apply_in_orbit(action, pick)?,
            _ => {}
        }
        Ok(())
    }

    fn fly(&mut self, right: f64, forward: f64) -> Result<(), Error> {
        let camera = self.orbit.camera_mut();
        *camera = camera
            .translate((camera.right() * right + camera.forward() * forward) * self.stride)?;
        Ok(())
    }

    /// Turns the camera where it stands.
    fn look(&mut self, [right, up]: [f64; 2]) -> Result<(), Error> {
        let eye = self.orbit.camera().eye();
        self.swing([-right, -up]);
        let camera = self.orbit.camera_mut();
        *camera = camera.translate(eye - camera.eye())?;
        Ok(())
    }

    fn turn(&mut self, axis: Vector3<f64>, degrees: f64) {
        self.rotation =
            UnitQuaternion::from_axis_angle(&Unit::new_normalize(axis), degrees.to_radians())
                * self.rotation;
        self.rotation.renormalize_fast();
    }

    fn swing(&mut self, [right, up]: [f64; 2]) {
        self.orbit.orbit(Angle::from_degrees(right), Angle::from_degrees(up));
    }

    fn advance(&mut self, steps: f64) -> Result<(), Error> {
        let step = self.start.camera().to_perspective().target_distance() / STARTING_STEPS;
        let mut bounded =
            self.orbit.with_distance_limits(STEP_LIMITS[0] * step..=STEP_LIMITS[1] * step)?;
        bounded.advance(steps * step);
        *self.orbit.camera_mut() = *bounded.camera();
        Ok(())
    }

    fn look_from(&mut self, side: Vector3<f64>) -> Result<(), Error> {
        let (old, up) = (self.orbit.camera().to_perspective(), self.up.vector());
        let eye: Point3<f64> = old.target() + side.normalize() * old.target_distance();
        // From above, the front is at the bottom of the picture.
        let view_up =
            if side.cross(&up) == Vector3::zeros() { -self.up.front().vector() } else { up };
        let new =
            Camera::look_at(eye, old.target(), view_up)?.with_perspective(old.view_angle())?;
        *self.orbit.camera_mut() =
            if self.orbit.camera().is_orthographic() { new.to_orthographic() } else { new };
        Ok(())
    }
}
