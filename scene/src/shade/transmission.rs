//! What shows through a transmissive surface: a picture of the rest of the scene, refracted and
//! blurred.

use graver_raster::{
    Float, Float2, Float3, Float4, Mask, Sampler, Texture, Uint, Wrap, vectorized,
};

use super::lanes::in_memory;
use crate::camera::rays::CameraRays;

/// How wide the roughest glass spreads a point, as a share of the picture's shorter side.
pub(crate) const WIDEST_BLUR: f32 = 0.12;

/// Thickness is given in the object's units, and absorption in the scene's.
#[derive(Clone, Copy)]
pub(crate) struct Units {
    /// The length in view space of one of the object's units.
    pub object_in_view: f32,
    /// The length in the scene of one unit of view space.
    pub view_in_scene: f32,
}

/// A part of the picture without its transmissive surfaces, in linear light.
pub(crate) struct Behind {
    pub camera: CameraRays,
    pub picture: Texture,
    /// [`WIDEST_BLUR`] in pixels.
    pub widest_blur: f32,
}

/// The id of the nearest transmissive part in each pixel, or 0.
pub(crate) struct FrontGlass {
    pub camera: CameraRays,
    pub size: [u32; 2],
    pub part_ids: Vec<u32>,
}

impl FrontGlass {
    /// The lanes where another part's glass lies in front.
    #[inline(always)]
    pub(super) fn hides(&self, part_id: u32, position: Float3) -> Mask {
        let pixel = self
            .camera
            .project(position)
            .clamp(0.0, self.size.map(|side| side as f32 - 1.0))
            .floor();
        let index = pixel.y.to_uint() * self.size[0] + pixel.x.to_uint();
        let front = Uint::from_fn(|lane| self.part_ids[index.lane(lane) as usize]);
        !(front.eq(part_id) | front.eq(0))
    }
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
