//! What shows where no surface does: a colour or the environment, and the ground's shadow on it.

use std::sync::Arc;

use graver_raster::{Float, Float2, Float3, Float4, Sampler, Texture, Wrap, vectorized};

use super::frame::Frame;
use crate::Color;
use crate::camera::rays::CameraRays;

#[derive(Clone)]
pub(crate) struct Backdrop {
    /// Premultiplied, and as it is to be recorded: neither exposure nor tone mapping acts on it.
    pub color: [f32; 4],
    pub shows_environment: bool,
    pub ground: Option<Arc<GroundShadow>>,
}

/// The share of the light that reaches the ground, as a camera sees it.
pub(crate) struct GroundShadow {
    pub camera: CameraRays,
    pub shares: Texture,
}

impl Backdrop {
    pub fn plain(color: Color) -> Self {
        Self { color: color.premultiplied(), shows_environment: false, ground: None }
    }

    /// Whether it is its colour everywhere.
    pub fn is_plain(&self) -> bool {
        !self.shows_environment && self.ground.is_none()
    }
}

impl Frame<'_> {
    /// The recorded backdrop at points of the picture.
    #[inline(never)]
    pub(super) fn backdrop_at(&self, &[x, y]: &[Float; 2]) -> Float4 {
        let environment =
            self.lighting.environment.as_ref().filter(|_| self.backdrop.shows_environment);
        vectorized(
            #[inline(always)]
            || {
                let [origin, direction] = self.camera.through(x, y);
                let is_seen = direction.x.is_finite();
                let direction = is_seen.select(direction, Float3::splat([0.0, 0.0, -1.0]));
                let color = Float4::splat(self.backdrop.color);
                let share = match &self.backdrop.ground {
                    Some(ground) => ground.share_at(ground.camera.project(origin + direction)),
                    None => Float::splat(1.0),
                };
                if let Some(environment) = environment {
                    let alpha = 0.5
                        * self.camera.pixel_steps(direction)[0].x
                        * f32::from(!self.camera.is_parallel);
                    let light = (environment.specular(&direction, &alpha) * share).extend(1.0);
                    return is_seen.select(self.film.record(&light), color);
                }
                let mut clear = share;
                if self.backdrop.color[3] < 1.0 && self.film.is_for_screen {
                    // Browsers and editors blend sRGB values. This darkens their page as much as
                    // the shadow darkens an opaque background.
                    clear = share.powf(1.0 / 2.2);
                }
                is_seen.select((color.xyz() * share).extend(1.0 - (1.0 - color.w) * clear), color)
            },
        )
    }
}

impl GroundShadow {
    #[inline(always)]
    fn share_at(&self, cell: Float2) -> Float {
        let size = Float2::splat([self.shares.width() as f32, self.shares.height() as f32]);
        self.shares.sample_level(Sampler::new().with_wrap(Wrap::Clamp), cell / size, 0.0).x
    }
}
