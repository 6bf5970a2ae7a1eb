//! A scene's environment in view space.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use graver_raster::{Float, Float2, Float3, vectorized};
use nalgebra::{Matrix3, Matrix4, Rotation3, Vector3};

use super::lanes::{in_memory, multiply};
use crate::world::environment::{BLURRED_LEVELS, Prefiltered};
use crate::{Axis, Environment, Error};

#[derive(Clone)]
pub(crate) struct ViewEnvironment {
    pub light: Arc<Prefiltered>,
    /// From view space to the picture's own, in which +Y is up.
    pub rotation: Matrix3<f32>,
    pub intensity: f32,
}

impl ViewEnvironment {
    pub fn new(
        environment: &Environment,
        up: Axis,
        rig_from_view: &Matrix4<f64>,
    ) -> Result<Self, Error> {
        let (up, front) = (up.vector(), up.front().vector());
        let upright = Matrix3::from_columns(&[up.cross(&front), up, front]).transpose();
        let turn = Rotation3::from_axis_angle(&Vector3::y_axis(), -environment.angle);
        let axes = rig_from_view.fixed_view::<3, 3>(0, 0);
        let rotation = (turn.matrix() * upright * axes / axes.column(0).norm()).cast();
        Ok(Self { light: environment.prefiltered()?, rotation, intensity: environment.intensity })
    }

    #[inline(always)]
    fn coordinates(&self, direction: Float3) -> Float2 {
        let Float3 { x, y, z } = multiply(&self.rotation.transpose().into(), direction);
        Float2::new(z.atan2(x) * TAU.recip() + 0.5, (x * x + z * z).sqrt().atan2(y) * PI.recip())
    }

    /// What a matte white surface with this normal shows.
    #[inline(never)]
    pub(super) fn diffuse(&self, normal: &Float3) -> Float3 {
        vectorized(
            #[inline(always)]
            || {
                Prefiltered::sample(&self.light.blurred[0], self.coordinates(*normal))
                    * self.intensity
            },
        )
    }

    /// The mean light over a GGX lobe round `direction`, which may have any length.
    #[inline(never)]
    pub fn specular(&self, direction: &Float3, alpha: &Float) -> Float3 {
        const FINEST: f32 = (BLURRED_LEVELS - 1) as f32;
        vectorized(
            #[inline(always)]
            || {
                let (uv, octaves) = (self.coordinates(*direction), -alpha.max(1e-6).log2());
                let (level, blurred_share) =
                    (octaves.clamp(0.0, FINEST), (*alpha * FINEST.exp2()).min(1.0));
                let sum = &mut Float3::splat([0.0; 3]);
                let sum = in_memory(sum);
                for (index, texture) in self.light.blurred.iter().enumerate() {
                    let share = (1.0 - (level - index as f32).abs()) * blurred_share;
                    if share.gt(0.0).any() {
                        *sum += Prefiltered::sample(texture, uv) * share.max(0.0);
                    }
                }
                if blurred_share.lt(1.0).any() {
                    // A lobe is about 2α wide.
                    let sharp = &self.light.sharp;
                    let mipmap = (sharp.width() as f32 / PI).log2() - octaves;
                    *sum += sharp.sample_level(Prefiltered::SAMPLER, uv, mipmap).xyz()
                        * (1.0 - blurred_share);
                }
                *sum * self.intensity
            },
        )
    }
}
