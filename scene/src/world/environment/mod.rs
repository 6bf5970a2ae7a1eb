//! Light from all around.

mod panorama;
mod prefilter;
mod studio;

use std::fmt;
use std::sync::{Arc, OnceLock};

use graver_projection::Angle;
use graver_raster::{Float, MAX_SIDE};

use crate::color::bounded;
use crate::{Error, threads};
use panorama::Panorama;
pub(crate) use panorama::direction_at;
pub(crate) use prefilter::{BLURRED_LEVELS, LEAST_WIDTH, Prefiltered};

/// The light that arrives from far off in every direction, as an equirectangular picture.
///
/// Its top row lies along the view's [up axis](crate::View::with_up). With +Y up, the direction
/// (x, y, z) is at u = ½ + atan2(z, x) / 2π. It is prefiltered once, and clones share that.
///
/// ```
/// use graver_scene::{Environment, Scene, projection::Angle};
///
/// let dusk = Environment::from_pixels(vec![[0.4, 0.5, 0.9], [0.1; 3]], [1, 2])?;
/// let outdoors = Scene::default().with_environment(dusk).with_visible_environment(true);
/// let turned = Environment::studio().with_angle(Angle::from_degrees(90.0));
/// let indoors = Scene::default().with_environment(turned);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct Environment {
    /// `None` for the studio, which is made only once a picture needs it.
    light: Option<Arc<Prefiltered>>,
    /// In radians.
    pub(crate) angle: f64,
    pub(crate) intensity: f32,
}

impl Environment {
    /// Returns a grey photographic studio, whose soft lights suit white, black and metal things.
    pub fn studio() -> Self {
        Self { light: None, angle: 0.0, intensity: 1.0 }
    }

    /// Makes one from `[width, height]` linear colours, row by row from the top.
    ///
    /// The picture is stretched over the whole sphere, whatever its shape. A pixel that is NaN,
    /// infinite or negative takes a neighbour's colour. It is an error if all are, if a side is 0
    /// or over 16,384, or if there is not one colour for each pixel.
    pub fn from_pixels(pixels: Vec<[f32; 3]>, size: [u32; 2]) -> Result<Self, Error> {
        let [width, height] = size.map(|side| side as usize);
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::invalid(format!(
                "an environment cannot be {width}x{height}: each side must be from 1 to {MAX_SIDE} pixels"
            )));
        } else if pixels.len() != width * height {
            return Err(Error::invalid(format!(
                "an environment of {width}x{height} needs a colour for each pixel, not {}",
                pixels.len()
            )));
        }
        let panorama = Panorama { width, texels: pixels }.repaired().ok_or_else(|| {
            Error::malformed("every pixel of the environment is NaN, infinite or negative")
        })?;
        Ok(Self { light: Some(Prefiltered::new(panorama)?.into()), ..Self::studio() })
    }

    /// Sets how far it is turned, counter-clockwise about the up axis.
    #[must_use]
    pub fn with_angle(self, angle: Angle<f64>) -> Self {
        let radians = angle.radians();
        Self { angle: if radians.is_finite() { radians } else { 0.0 }, ..self }
    }

    /// Sets what its light is multiplied by, which is 1 at first. Negative values and NaN count as 0.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity: bounded(intensity, 1e6), ..self }
    }

    /// Returns how far it is turned.
    pub fn angle(&self) -> Angle<f64> {
        Angle::from_radians(self.angle)
    }

    /// Returns what its light is multiplied by.
    pub fn intensity(&self) -> f32 {
        self.intensity
    }

    /// The share of its light that a shadow is drawn with, given the share that arrives.
    pub(crate) fn in_shadow(&self, share: Float) -> Float {
        if self.light.is_none() { studio::retouched(share) } else { share }
    }

    pub(crate) fn prefiltered(&self) -> Result<Arc<Prefiltered>, Error> {
        static STUDIO: OnceLock<Arc<Prefiltered>> = OnceLock::new();
        if let Some(light) = self.light.as_ref().or(STUDIO.get()) {
            return Ok(light.clone());
        }
        let made = Prefiltered::new(studio::panorama())?;
        Ok(threads::cached(&STUDIO, || made.into()).clone())
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Environment"))
            .field("is_studio", &self.light.is_none())
            .field("angle", &self.angle)
            .field("intensity", &self.intensity)
            .finish()
    }
}
