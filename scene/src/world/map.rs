//! How a texture lies on a surface.

use std::sync::Arc;

use graver_raster::{Texture, Wrap};

use super::tiles::Tiles;

/// A texture, and how it lies on a surface's coordinates, whose `v` runs up.
///
/// ```
/// use graver_scene::{Map, Material, raster::Texture};
///
/// let bumps = Texture::data(&[128, 128, 255, 255], 1, 1)?;
/// let tiled = Map::new(bumps.into()).with_scale([8.0, 8.0]);
/// let plaster = Material::default().with_normal_map(tiled, 0.5);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) texture: Arc<Texture>,
    pub(crate) scale: [f32; 2],
    /// In radians, counter-clockwise, between the scale and the offset.
    pub(crate) rotation: f32,
    pub(crate) offset: [f32; 2],
    pub(crate) is_on_second_uvs: bool,
    pub(crate) wraps: [Wrap; 2],
    pub(crate) is_pixelated: bool,
    /// If there are any, they take the place of `texture`.
    pub(crate) tiles: Option<Arc<Tiles>>,
    /// What the texture's values are multiplied by, and what is then added.
    pub(crate) gain: f32,
    pub(crate) base: f32,
}

impl Map {
    /// Returns a map that repeats the texture once for each unit of the coordinates.
    pub fn new(texture: Arc<Texture>) -> Self {
        Self {
            texture,
            scale: [1.0; 2],
            rotation: 0.0,
            offset: [0.0; 2],
            is_on_second_uvs: false,
            wraps: [Wrap::Repeat; 2],
            is_pixelated: false,
            tiles: None,
            gain: 1.0,
            base: 0.0,
        }
    }

    /// Whether both read the same texels alike, so that one sample serves the two.
    pub(crate) fn samples_as(&self, other: &Self) -> bool {
        let settings = |it: &Self| {
            let placement = (it.scale, it.rotation, it.offset, it.is_on_second_uvs, it.wraps);
            (placement, it.is_pixelated, it.gain, it.base)
        };
        Arc::ptr_eq(&self.texture, &other.texture)
            && self.tiles.is_none()
            && other.tiles.is_none()
            && settings(self) == settings(other)
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.tiles.as_ref().map_or(self.texture.is_opaque(), |tiles| tiles.is_opaque)
    }

    /// Sets what the coordinates are multiplied by.
    #[must_use]
    pub fn with_scale(self, scale: [f32; 2]) -> Self {
        Self { scale, ..self }
    }

    /// Sets what is then added to them.
    #[must_use]
    pub fn with_offset(self, offset: [f32; 2]) -> Self {
        Self { offset, ..self }
    }

    /// Clamps the coordinates to the texture's edge. Otherwise the texture repeats.
    #[must_use]
    pub fn with_clamp(self, clamp: bool) -> Self {
        Self { wraps: [if clamp { Wrap::Clamp } else { Wrap::Repeat }; 2], ..self }
    }
}
