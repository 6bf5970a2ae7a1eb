//! Lights.

use graver_projection::Angle;
use nalgebra::{Matrix4, Point3, Vector3, Vector4};

use crate::{Color, Error};

/// A point, spot or directional light. It does not fade with distance unless it is told to.
///
/// Its colour is what a matte white surface shows when it faces the light. So a light of `x` lux,
/// or of `x` candela that [fades](Self::with_falloff), has a strength of `x`/π.
///
/// ```
/// use graver_scene::{Color, Light, Scene};
///
/// let lamp = Light::point([0.0, 2.0, 12.0])?.with_color(Color::WHITE.scaled(0.8));
/// let scene = Scene::default().with_lights([lamp]);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// A position if w is 1, or the way to the light if w is 0.
    pub(crate) place: Vector4<f64>,
    pub(crate) color: Color,
    pub(crate) follows_camera: bool,
    pub(crate) casts_shadows: bool,
    /// Whether an environment takes its place.
    pub(crate) is_default: bool,
    /// Whether it belongs to a model, and so turns with the scene.
    pub(crate) is_in_world: bool,
    pub(crate) has_falloff: bool,
    pub(crate) range: f64,
    pub(crate) cone: Option<Cone>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub axis: Vector3<f64>,
    /// Those of the angles at which the light starts to fade, and is gone.
    pub cosines: [f64; 2],
}

impl Light {
    /// Returns a white light at `position`, which must be finite.
    pub fn point(position: impl Into<Point3<f64>>) -> Result<Self, Error> {
        let place = position.into().to_homogeneous();
        if !place.iter().all(|value| value.is_finite()) {
            return Err(Error::invalid("a light's position must be three finite numbers"));
        }
        Ok(Self::white(place))
    }

    /// Returns a white light that shines from far off in `direction`, which must not be zero.
    pub fn shining_from(direction: impl Into<Vector3<f64>>) -> Result<Self, Error> {
        let direction = direction.into().normalize();
        if !direction.iter().all(|value| value.is_finite()) {
            return Err(Error::invalid("a light's direction must be finite and not zero"));
        }
        Ok(Self::white(direction.to_homogeneous()))
    }

    fn white(place: Vector4<f64>) -> Self {
        Self {
            place,
            color: Color::WHITE,
            follows_camera: false,
            casts_shadows: true,
            is_default: false,
            is_in_world: false,
            has_falloff: false,
            range: f64::INFINITY,
            cone: None,
        }
    }

    /// Returns a white light at `position` that shines along `direction`, which must not be zero.
    /// It fades out between the two `angles` from there, which must be in order and within 180°.
    pub fn spot(
        position: impl Into<Point3<f64>>,
        direction: impl Into<Vector3<f64>>,
        angles: [Angle<f64>; 2],
    ) -> Result<Self, Error> {
        let (axis, [inner, outer]) =
            (Self::shining_from(direction)?.place.xyz(), angles.map(Angle::radians));
        if !(0.0 <= inner && inner <= outer && outer <= std::f64::consts::PI) {
            return Err(Error::invalid(
                "a spot light's two angles must be in order, from 0 to 180 degrees",
            ));
        }
        let cone = Cone { axis, cosines: [inner.cos(), outer.cos()] };
        Ok(Self { cone: Some(cone), ..Self::point(position)? })
    }

    /// Moves its place and its axis. Its strength and its range stay as they are.
    pub(crate) fn transformed(self, matrix: &Matrix4<f64>) -> Self {
        let cone =
            self.cone.map(|it| Cone { axis: matrix.transform_vector(&it.axis).normalize(), ..it });
        Self { place: matrix * self.place, cone, ..self }
    }

    /// A warm key from above left, a cool fill from the right and a rim from behind.
    ///
    /// With the default ambient light, a white surface just reaches white where it faces the key.
    pub(crate) fn defaults() -> Vec<Self> {
        let light = |direction: [f64; 3], rgb: [f32; 3]| {
            let place = Vector3::from(direction).normalize().to_homogeneous();
            let light = Self::white(place).with_color(Color::linear(rgb));
            Self { is_default: true, ..light.with_follows_camera(true) }
        };
        vec![
            light([-0.52, 0.58, 0.63], [0.84, 0.81, 0.76]),
            light([0.85, -0.05, 0.52], [0.19, 0.21, 0.25]).with_casts_shadows(false),
            light([0.55, 0.45, -0.70], [0.34, 0.35, 0.38]).with_casts_shadows(false),
        ]
    }

    /// Sets the colour, which is also the strength: see [`Color::scaled`].
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Makes a point or spot light fade with the square of the distance, as real ones do. Its
    /// colour is then that at one unit.
    #[must_use]
    pub fn with_falloff(self, has_falloff: bool) -> Self {
        Self { has_falloff, ..self }
    }

    /// Makes a point or spot light fade smoothly to nothing at this distance, if that is over 0.
    #[must_use]
    pub fn with_range(self, range: f64) -> Self {
        Self { range: if range > 0.0 { range } else { f64::INFINITY }, ..self }
    }

    /// Reads the position or direction in the camera's frame: +X right, +Y up, +Z backwards.
    #[must_use]
    pub fn with_follows_camera(self, follows_camera: bool) -> Self {
        Self { follows_camera, ..self }
    }

    /// Sets whether the light casts shadows when those are on. It does at first.
    ///
    /// One that does not stands for bounced light, so ambient occlusion dims it.
    #[must_use]
    pub fn with_casts_shadows(self, casts_shadows: bool) -> Self {
        Self { casts_shadows, ..self }
    }
}
