//! Where everything is at one moment.

use std::array::from_fn;
use std::f32::consts::TAU;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Quat, Vec2, Vec3};

pub const RINGS: usize = 200;
/// The first few have an outline.
pub const SELECTED_RINGS: usize = 5;
/// In radians. Turning by it again and again spreads things evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub struct World {
    pub eye: Vec3,
    pub to_sun: Vec3,
    pub clip_from_world: Mat4,
    /// From a pixel's position and its depth.
    pub world_from_pixel: Mat4,
    pub sun_from_world: Mat4,
    /// To the shadow map's coordinates and depth.
    pub shadow_from_world: Mat4,
    pub rings: [Ring; RINGS],
    pub lamps: [Lamp; 8],
    pub sparks: [Spark; 64],
}

pub struct Ring {
    pub world_from_ring: Mat4,
    pub color: Vec3,
}

pub struct Lamp {
    pub position: Vec3,
    pub color: Vec3,
}

/// A sprite, in pixels.
pub struct Spark {
    pub position: [f32; 2],
    pub scale: f32,
    pub rotation: f32,
    pub tint: [f32; 4],
}

impl World {
    pub fn at(seconds: f32, size: [u32; 2]) -> Self {
        let size = Vec2::from(size.map(|side| side as f32));
        let eye = Quat::from_rotation_y(0.05 * seconds) * Vec3::new(0.0, 4.2, 17.0);
        let clip_from_world = directx::perspective(0.85, size.x / size.y, 0.5, 400.0)
            * view::look_at_mat4(eye, Vec3::new(0.0, 1.0, 2.0), Vec3::Y);
        let to_sun = Vec3::new(-0.6, 0.6, 0.35).normalize();
        let sun_from_world = directx::orthographic(-15.0, 15.0, -13.0, 13.0, 0.0, 60.0)
            * view::look_at_mat4(to_sun * 30.0, Vec3::ZERO, Vec3::Y);
        Self {
            eye,
            to_sun,
            clip_from_world,
            world_from_pixel: (image_from_clip(size) * clip_from_world).inverse(),
            sun_from_world,
            shadow_from_world: image_from_clip(Vec2::ONE) * sun_from_world,
            rings: from_fn(|number| Ring::at(number as f32, seconds)),
            lamps: from_fn(|number| Lamp::at(number as f32 / 8.0, seconds)),
            sparks: from_fn(|number| Spark::at(number as f32, seconds, size)),
        }
    }
}

/// Clip space has y up, and an image of this size has y down.
fn image_from_clip(size: Vec2) -> Mat4 {
    Mat4::from_translation((size / 2.0).extend(0.0))
        * Mat4::from_scale(Vec3::new(size.x / 2.0, -size.y / 2.0, 1.0))
}

fn hue(turns: f32) -> Vec3 {
    Vec3::new(0.0, 1.0 / 3.0, 2.0 / 3.0)
        .map(|phase| (0.5 + 0.5 * ((turns - phase) * TAU).cos()).powi(2))
}

impl Ring {
    /// They lie on a spiral, from its rim inwards.
    fn at(number: f32, seconds: f32) -> Self {
        let place =
            Vec2::from_angle(number * GOLDEN_ANGLE + 1.45) * 0.9 * (RINGS as f32 - number).sqrt();
        let height = 1.6 + 0.8 * (number + seconds).sin();
        let spin =
            Quat::from_rotation_y(number + 0.5 * seconds) * Quat::from_rotation_x(0.7 * number);
        Self {
            world_from_ring: Mat4::from_rotation_translation(
                spin,
                Vec3::new(place.x, height, place.y),
            ),
            color: 0.08 + 0.75 * hue(number * 0.13),
        }
    }
}

impl Lamp {
    fn at(turns: f32, seconds: f32) -> Self {
        let place = Vec2::from_angle(turns * TAU + 0.3 * seconds) * 9.5;
        Self { position: Vec3::new(place.x, 0.7, place.y), color: 4.0 * hue(turns) }
    }
}

impl Spark {
    fn at(number: f32, seconds: f32, size: Vec2) -> Self {
        let place = Vec2::new(0.754_877_7 * number, 0.569_840_3 * number + 0.05 * seconds).fract();
        Self {
            position: (Vec2::new(place.x, 1.0 - place.y) * size).into(),
            scale: size.y / 1080.0 * (0.9 + 0.5 * (number * GOLDEN_ANGLE).sin()),
            rotation: number + seconds,
            tint: [1.0, 0.85, 0.5, 0.9],
        }
    }
}
