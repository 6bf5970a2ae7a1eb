//! What shows through a transmissive surface: a picture of the rest of the scene, refracted and
//! blurred.

use graver_raster::{Float, Float2, Float3, Float4, Sampler, Texture, Wrap, vectorized};

use super::lanes::in_memory;
use crate::camera::rays::CameraRays;

/// How wide the roughest glass spreads a point, as a share of the picture's shorter side.
pub(crate) const WIDEST_BLUR: f32 = 0.12;

/// A part of the picture without its transmissive surfaces, in linear light.
pub(crate) struct Behind {
    pub camera: CameraRays,
    pub picture: Texture,
    /// [`WIDEST_BLUR`] in pixels.
    pub widest_blur: f32,
}

/// From 0 to 1. A surface whose index of refraction is that of the air blurs nothing.
pub(crate) fn blur_share(ior: f32) -> f32 {
    (2.0 * ior - 2.0).min(1.0)
}

impl Behind {
    /// The premultiplied light that shows at `position`, blurred by a share of the widest blur.
    #[inline(never)]
    pub(super) fn light_at(&self, position: &Float3, blur: &Float) -> Float4 {
        /// A mipmap alone would show its texels as squares.
        const TAPS: [[f32; 2]; 4] = [[0.14, 0.35], [-0.35, 0.14], [-0.14, -0.35], [0.35, -0.14]];
        const SAMPLER: Sampler = Sampler::new().with_wrap(Wrap::Clamp);
        let per_size = Float2::splat(
            [self.picture.width(), self.picture.height()].map(|it| (it as f32).recip()),
        );
        vectorized(
            #[inline(always)]
            || {
                let (middle, width) = (self.camera.project(*position), *blur * self.widest_blur);
                let level = width.max(2.0).log2() - 1.0;
                let sum = &mut Float4::splat([0.0; 4]);
                let sum = in_memory(sum);
                for tap in TAPS {
                    let uv = (middle + Float2::splat(tap) * width) * per_size;
                    *sum += self.picture.sample_level(SAMPLER, uv, level);
                }
                *sum * 0.25
            },
        )
    }
}
