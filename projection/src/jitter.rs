//! Moving a picture by a part of a pixel, for temporal anti-aliasing and upscaling.

use nalgebra::Vector2;

use crate::real::{Real, real};
use crate::{Error, Projection, Viewport};

/// Returns a frame's offset in pixels, from −0.5 to 0.5, for [`Projection::jittered`].
///
/// These are the points of the Halton sequence in bases 2 and 3, so any run of frames covers the
/// pixel evenly. It is usual to repeat the first 8 or 16.
#[must_use]
pub fn halton_jitter<T: Real>(frame: u32) -> Vector2<T> {
    let radical_inverse = |base: u64| {
        let (mut rest, mut mirrored, mut scale) = (u64::from(frame) + 1, 0, 1);
        while rest > 0 {
            (rest, mirrored, scale) = (rest / base, mirrored * base + rest % base, scale * base);
        }
        real(mirrored as f64 / scale as f64 - 0.5)
    };
    [2, 3].map(radical_inverse).into()
}

impl<T: Real> Projection<T> {
    /// Returns the volume whose picture is moved by `offset` pixels, right and down in every
    /// convention. Depth stays as it is.
    ///
    /// ```
    /// use graver_projection::{Angle, Convention, Projection, Viewport, halton_jitter};
    ///
    /// let (viewport, angle) = (Viewport::new(1920, 1080)?, Angle::from_degrees(60.0_f32));
    /// let steady = Projection::perspective(angle, viewport.aspect(), 0.1..100.0, Convention::VULKAN)?;
    /// for frame in 0..3 {
    ///     let uniform = steady.jittered(viewport, halton_jitter(frame % 8))?.to_array();
    /// }
    /// # Ok::<(), graver_projection::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the offset is not finite.
    pub fn jittered(
        &self,
        viewport: Viewport,
        offset: impl Into<Vector2<T>>,
    ) -> Result<Self, Error> {
        let share = offset.into().component_div(&viewport.size());
        let moved = |[from, to]: [T; 2], share: T| [from, to].map(|at| at + (to - from) * share);
        Self { x: moved(self.x, -share.x), y: moved(self.y, share.y), ..*self }.checked()
    }
}
