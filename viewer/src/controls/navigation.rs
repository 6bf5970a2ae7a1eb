//! What the user can do to the view. Nothing here knows of keys or windows.

use std::time::Duration;

use graver_scene::nalgebra::{Isometry3, Point3, Unit, UnitQuaternion, Vector3};
use graver_scene::projection::{Angle, Camera, Orbit, Viewport};
use graver_scene::{Axis, Document, Error, Scene, View};

const SPIN_DEGREES_PER_SECOND: f64 = 30.0;
const DEGREES_PER_PRESS: f64 = 2.0;
/// The eye starts this many steps from its target, and the keys take it between these.
const STARTING_STEPS: f64 = 15.0;
const STEP_LIMITS: [f64; 2] = [6.0, 30.0];
/// A drag over the window's whole height orbits this far.
const DEGREES_PER_HEIGHT: f64 = 200.0;
const ZOOM_PER_NOTCH: f64 = 1.15;
/// The share of the window's height that a press pans a 2D scene.
const PAN_PER_PRESS: f64 = 0.03;

/// Directions are right and up; pixels are right and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Turn([f64; 2]),
    Orbit([f64; 2]),
    /// Steps towards the target.
    Advance(f64),
    Drag([f64; 2]),
    Pan([f64; 2]),
    Zoom {
        notches: f64,
        pointer: [f64; 2],
    },
    Recenter([f64; 2]),
    /// From this side, given as right, up and front.
    LookFrom([f64; 3]),
    ToggleOrthographic,
    ToggleSpin,
    Reset,
}

#[derive(Debug)]
pub struct Controls {
    start: View,
    orbit: Orbit<f64>,
    /// How the model is turned about the point that was first in the middle.
    rotation: UnitQuaternion<f64>,
    up: Axis,
    size: [u32; 2],
    is_flat: bool,
    is_spinning: bool,
}

impl Controls {
    pub fn new(document: &Document) -> Result<Self, Error> {
        let start = document
            .framing
            .clone()
            .with_room_to_turn(true)
            .view(&document.scene, document.size)?;
        let (up, is_flat) = (document.framing.up(), document.scene.objects().is_empty());
        let orbit = Orbit::new(*start.camera()).with_up_axis(up.vector())?;
        let rotation = UnitQuaternion::identity();
        Ok(Self { start, orbit, rotation, up, size: document.size, is_flat, is_spinning: !is_flat })
    }

    /// Leaves the lights where the first view has them, so that the eye can walk round them.
    pub fn fix_lights(&self, scene: Scene) -> Scene {
        let lights: Vec<_> =
            scene.lights().iter().map(|light| light.left_at(&self.start)).collect();
        scene.with_lights(lights)
    }

    /// Carries on from an earlier load of the same input, unless its camera was edited since.
    pub fn resume(&mut self, earlier: &Self) {
        self.is_spinning &= earlier.is_spinning;
        if self.start.camera() == earlier.start.camera() {
            (self.orbit, self.rotation) = (earlier.orbit, earlier.rotation);
        }
    }

    pub fn is_spinning(&self) -> bool {
        self.is_spinning
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }

    pub fn view(&self) -> Result<View, Error> {
        let turn = Isometry3::rotation_wrt_point(self.rotation, self.start.camera().target());
        Ok(self.start.clone().with_camera(*self.orbit.camera(), self.size)?.with_turn(turn))
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        if self.is_spinning {
            self.turn(self.up.vector(), SPIN_DEGREES_PER_SECOND * elapsed.as_secs_f64());
        }
    }

    pub fn apply(&mut self, action: Action, scene: &Scene) -> Result<(), Error> {
        let view = self.view()?;
        let camera = *view.camera();
        *self.orbit.camera_mut() = camera;
        let viewport = Viewport::new(self.size[0], self.size[1])?;
        let [width, height] = self.size.map(f64::from);
        let (up, front) = (self.up.vector(), self.up.front().vector());
        self.is_spinning = match action {
            Action::ToggleSpin => !self.is_spinning && !self.is_flat,
            Action::Advance(_) | Action::Zoom { .. } | Action::ToggleOrthographic => {
                self.is_spinning
            }
            _ => false,
        };
        let to_middle = |[x, y]: [f64; 2]| [width / 2.0 - x, height / 2.0 - y];
        match action {
            Action::Turn([right, up]) | Action::Orbit([right, up]) if self.is_flat => {
                self.orbit
                    .pan([-right, up].map(|presses| presses * PAN_PER_PRESS * height), viewport);
            }
            Action::Drag(pixels) if self.is_flat => self.orbit.pan(pixels, viewport),
            Action::Zoom { notches, pointer } if self.is_flat => {
                self.orbit.pan(to_middle(pointer), viewport);
                self.orbit.zoom(ZOOM_PER_NOTCH.powf(notches));
                self.orbit.pan(to_middle(pointer).map(|pixels| -pixels), viewport);
            }
            Action::Recenter(pointer) if self.is_flat => {
                self.orbit.pan(to_middle(pointer), viewport)
            }
            Action::LookFrom(_) | Action::ToggleOrthographic if self.is_flat => {}

            Action::Turn([rightward, upward]) => {
                self.turn(up, rightward * DEGREES_PER_PRESS);
                self.turn(front.cross(&up), upward * DEGREES_PER_PRESS);
            }
            Action::Orbit(presses) => self.swing(presses.map(|count| count * DEGREES_PER_PRESS)),
            Action::Drag([right, down]) => {
                self.swing([-right, down].map(|it| it * DEGREES_PER_HEIGHT / height))
            }
            Action::Pan(pixels) => self.orbit.pan(pixels, viewport),
            Action::Zoom { notches, .. } => self.orbit.zoom(ZOOM_PER_NOTCH.powf(notches)),
            Action::Advance(steps) => self.advance(steps)?,
            Action::Recenter(pointer) => {
                if let Some(pick) = scene.pick(&view, pointer.map(|it| it as f32))? {
                    *self.orbit.camera_mut() =
                        camera.translate(view.turn() * pick.point - camera.target())?;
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
            Action::Reset => {
                (*self.orbit.camera_mut(), self.rotation) =
                    (*self.start.camera(), UnitQuaternion::identity())
            }
            Action::ToggleSpin => {}
        }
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

#[cfg(test)]
mod tests {
    use graver_scene::{Format, Importer, Input};

    use super::*;
    use crate::demos::Demo;

    fn open(demo: Demo) -> (Scene, Controls) {
        let (name, bytes) = demo.scene_file();
        let resolver = demo.resolver();
        let importer = Importer::default().with_resolver(&resolver);
        let document = importer.document(Input::new(name, Format::Scene, bytes)).unwrap();
        let controls = Controls::new(&document).unwrap();
        (document.scene, controls)
    }

    fn press(controls: &mut Controls, scene: &Scene, action: Action, times: usize) -> View {
        (0..times).for_each(|_| controls.apply(action, scene).unwrap());
        controls.view().unwrap()
    }

    #[test]
    fn the_spin_follows_time_and_stops_at_a_turn() {
        let (scene, mut controls) = open(Demo::Plane);
        (0..7).for_each(|_| controls.pass_time(Duration::from_millis(100)));
        controls.pass_time(Duration::from_millis(2300));
        let spun = controls.view().unwrap().turn().rotation;
        assert!(
            (spun * Vector3::z() - Vector3::x()).norm() < 1e-9,
            "three seconds make a right angle"
        );

        let turned = press(&mut controls, &scene, Action::Turn([1.0, 0.0]), 1).turn();
        controls.pass_time(Duration::from_secs(1));
        assert_eq!(controls.view().unwrap().turn(), turned);
        assert!((turned.rotation.angle().to_degrees() - 92.0).abs() < 1e-9);
    }

    #[test]
    fn the_eye_moves_a_unit_a_press_between_6_and_30() {
        let (scene, mut controls) = open(Demo::Plane);
        for (steps, times, distance) in
            [(1.0, 1, 14.0), (1.0, 40, 6.0), (-1.0, 1, 7.0), (-1.0, 40, 30.0)]
        {
            let view = press(&mut controls, &scene, Action::Advance(steps), times);
            assert!((view.camera().target_distance() - distance).abs() < 1e-9);
        }
        assert!(controls.is_spinning());
    }

    #[test]
    fn arrows_carry_the_eye_over_the_pole_and_leave_the_model() {
        let (scene, mut controls) = open(Demo::Plane);
        press(&mut controls, &scene, Action::LookFrom([0.0, 0.0, 1.0]), 1);
        let above = press(&mut controls, &scene, Action::Orbit([0.0, 1.0]), 45);
        assert!((above.camera().eye() - Point3::new(0.0, 15.0, 0.0)).norm() < 1e-9);
        assert!((above.camera().right() - Vector3::x()).norm() < 1e-9);
        let behind = press(&mut controls, &scene, Action::Orbit([0.0, 1.0]), 45);
        assert!((behind.camera().up() + Vector3::y()).norm() < 1e-9);
        assert_eq!(behind.turn(), Isometry3::identity());
    }

    #[test]
    fn a_flat_scene_zooms_about_the_pointer() {
        let (scene, mut controls) = open(Demo::Sprites);
        let under_pointer = |view: &View| {
            view.camera().rays(Viewport::new(1024, 768).unwrap()).through(100.0, 200.0).0
        };
        let before = controls.view().unwrap();
        let after =
            press(&mut controls, &scene, Action::Zoom { notches: 3.0, pointer: [100.0, 200.0] }, 1);
        assert!((under_pointer(&after) - under_pointer(&before)).xy().norm() < 1e-9);
        assert!(after.camera().view_height() < 0.7 * before.camera().view_height());
        assert!(!controls.is_spinning());
    }
}
