//! Six square pictures that a direction samples.

use std::fmt;

use fearless_simd::prelude::*;

use super::face::{CubeFace, Faces};
use super::footprint::{Detail, quad_step};
use super::lookup::Lookup;
use super::{Filter, Mipmaps, Sampler, Texture, TextureChannel, TextureFormat};
use crate::simd::{Ints, array, dispatch, saturate};
use crate::{Error, Float, Float2, Float3, Float4};

/// The six faces of a cube around the origin, such as a sky. Filters cross its edges without seams.
///
/// In a shader, read it with [`Fragment::sample_cube`](crate::Fragment::sample_cube). Only a
/// sampler's filter counts, and not its wraps or its anisotropy. A direction may have any length;
/// one that is zero or not finite is safe, and samples no particular place.
///
/// ```
/// use graver_raster::{CubeFace, CubeMap, Float3, Mipmaps, Sampler, TextureFormat};
///
/// let mut sky = CubeMap::new(TextureFormat::Rgb8Srgb, 1, Mipmaps::None)?;
/// sky.update(CubeFace::PositiveY, &[0, 0, 255])?;
/// let zenith = sky.sample_level(Sampler::new(), Float3::new(0.0, 2.0, 0.0), 0.0);
/// assert_eq!(zenith.lane(0), [0.0, 0.0, 1.0, 1.0]);
/// # Ok::<(), graver_raster::Error>(())
/// ```
#[derive(Clone)]
pub struct CubeMap {
    pub(crate) faces: Texture,
}

impl CubeMap {
    /// Makes black faces of `side` texels a side, to update or to
    /// [draw into](crate::Target::cube_face).
    ///
    /// # Errors
    /// If `side` is 0 or above [`MAX_SIDE`](crate::MAX_SIDE), or if memory runs out.
    pub fn new(format: TextureFormat, side: u32, mipmaps: Mipmaps) -> Result<Self, Error> {
        Ok(Self { faces: Texture::blank(format, [side; 2], CubeFace::ALL.len(), mipmaps)? })
    }

    /// Replaces a face, as [`Texture::update`] does.
    pub fn update<C: TextureChannel>(&mut self, face: CubeFace, pixels: &[C]) -> Result<(), Error> {
        self.update_level(face, 0, pixels)
    }

    /// Replaces one mipmap level of a face, as [`Texture::update_level`] does.
    pub fn update_level<C: TextureChannel>(
        &mut self,
        face: CubeFace,
        level: u32,
        pixels: &[C],
    ) -> Result<(), Error> {
        self.faces.update_face(face as usize, level, pixels)
    }

    /// Returns the width and height of a face, in texels.
    #[must_use]
    pub fn side(&self) -> u32 {
        self.faces.width()
    }

    /// Returns the number of mipmap levels, with the full size.
    #[must_use]
    pub fn levels(&self) -> u32 {
        self.faces.levels()
    }

    /// Filters at a chosen mipmap level, as [`Texture::sample_level`] does.
    #[inline(always)]
    #[must_use]
    pub fn sample_level(
        &self,
        sampler: Sampler,
        direction: Float3,
        level: impl Into<Float>,
    ) -> Float4 {
        self.filter(sampler.filter, &direction, &Detail::Level(&level.into()))
    }

    /// Filters at the level that suits a pixel across which `direction` changes by `dx` and `dy`.
    #[inline(always)]
    #[must_use]
    pub fn sample_gradient(
        &self,
        sampler: Sampler,
        direction: Float3,
        dx: Float3,
        dy: Float3,
    ) -> Float4 {
        self.filter(sampler.filter, &direction, &Detail::Gradients([&dx, &dy]))
    }

    /// Takes the gradients from each 2×2 group of lanes.
    #[inline(always)]
    pub(crate) fn sample_quads(&self, sampler: Sampler, direction: &Float3) -> Float4 {
        self.filter(sampler.filter, direction, &Detail::Quads)
    }

    #[inline(never)]
    fn filter(&self, filter: Filter, direction: &Float3, detail: &Detail<'_, Float3>) -> Float4 {
        let layout = &self.faces.layout;
        let lookup = dispatch!(simd => {
            let direction = direction.load(simd);
            let faces = Faces::new(direction);
            let [right, down, out] = faces.resolve(direction);
            let scale = out.recip();
            let on_face = [right * scale, down * scale];
            let detail = match *detail {
                _ if filter != Filter::Trilinear => 0.simd_into(simd),
                Detail::Level(level) => layout.chosen_detail(level.load(simd)),
                // By the quotient rule, which holds even where a quad lies on several faces.
                _ => {
                    let steps = match *detail {
                        Detail::Gradients(steps) => array!(step in 2 => steps[step].load(simd)),
                        _ => array!(step in 2 => array!(i in 3 => quad_step(direction[i], step))),
                    };
                    layout.detail_of_steps(array!(step in 2 => {
                        let step = faces.resolve(steps[step]);
                        array!(axis in 2 => (step[axis] - on_face[axis] * step[2]) * (scale * 0.5))
                    }))
                }
            };
            Lookup {
                // Repeating is the wrap that reads the border.
                sampler: Sampler::new().with_filter(filter),
                uv: Float2::store(array!(axis in 2 => saturate(on_face[axis].mul_add(0.5, 0.5)))),
                detail: Ints(*detail),
                faces: Some(Ints(*faces.numbers())),
                taps: None,
            }
        });
        self.faces.look_up(&lookup)
    }
}

impl fmt::Debug for CubeMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("CubeMap"))
            .field("side", &self.side())
            .field("levels", &self.levels())
            .finish_non_exhaustive()
    }
}
