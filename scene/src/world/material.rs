//! How a surface looks.

use std::sync::Arc;

use graver_objparse::Name;
use graver_raster::{Texture, Wrap};

use super::tiles::Tiles;
use crate::Color;
use crate::color::bounded;

/// A Phong material.
///
/// Under each light, with N the normal, L the way to the light, R its reflection and V the way to
/// the eye, a surface shows
/// `ambient × color + light × color × max(N·L, 0) + light × specular × max(R·V, 0)^shininess`,
/// plus what it emits. There is no highlight where N·L ≤ 0. Both sides of a face are lit alike.
///
/// ```
/// use graver_scene::{Color, Material};
///
/// let glass = Material::default()
///     .with_color("rgb(120 180 255 / 40%)".parse()?)
///     .with_specular(Color::WHITE)
///     .with_shininess(120.0);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Material {
    /// What its file calls it, for messages.
    pub(crate) name: Option<Name>,
    pub(crate) color: Color,
    pub(crate) specular: Color,
    pub(crate) shininess: f32,
    pub(crate) emissive: Color,
    pub(crate) unlit: bool,
    /// Whether it is only its format's default, which yields to the scene's.
    pub(crate) is_fallback: bool,
    /// Whether the eye sees only the fronts of faces. Their backs still cast shadows.
    pub(crate) is_single_sided: bool,
    /// If set, the surface is opaque where its alpha is at least this, and absent elsewhere.
    pub(crate) alpha_cutoff: Option<f32>,
    pub(crate) maps: Maps,
}

/// The textures of a material. Each multiplies the value that it is named for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Maps {
    pub color: Option<Map>,
    pub specular: Option<Map>,
    pub emissive: Option<Map>,
    /// Data, in the red channel.
    pub opacity: Option<Map>,
    /// Tangent-space normals with green up, and the factor on their slopes.
    pub normal: Option<(Map, f32)>,
}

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

    fn is_opaque(&self) -> bool {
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

/// A light, faintly warm grey with a soft sheen, which shows form well.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: None,
            color: Color::linear([0.74, 0.71, 0.66]),
            specular: Color::linear([0.12; 3]),
            shininess: 24.0,
            emissive: Color::BLACK,
            unlit: false,
            is_fallback: false,
            is_single_sided: false,
            alpha_cutoff: None,
            maps: Maps::default(),
        }
    }
}

impl Material {
    /// Sets the base colour. Its alpha is the surface's opacity.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the colour of highlights.
    #[must_use]
    pub fn with_specular(self, specular: Color) -> Self {
        Self { specular, ..self }
    }

    /// Sets how tight highlights are, from 1 to 10,000.
    #[must_use]
    pub fn with_shininess(self, shininess: f32) -> Self {
        Self { shininess: bounded(shininess, 1e4).max(1.0), ..self }
    }

    /// Sets the light that the surface gives off. It lights nothing else.
    #[must_use]
    pub fn with_emissive(self, emissive: Color) -> Self {
        Self { emissive, ..self }
    }

    /// Shows the base colour and what is emitted as they are, whatever the lights.
    #[must_use]
    pub fn with_unlit(self, unlit: bool) -> Self {
        Self { unlit, ..self }
    }

    /// Multiplies the base colour by a colour texture, repeated `repeats` times across and up.
    ///
    /// A box takes it once on each face, a sphere by longitude and latitude, a plane once for
    /// each unit of length, and a model by its texture coordinates.
    #[must_use]
    pub fn with_texture(self, texture: Arc<Texture>, repeats: [f32; 2]) -> Self {
        self.with_color_map(Map::new(texture).with_scale(repeats))
    }

    /// Multiplies the base colour and the opacity by a colour texture.
    #[must_use]
    pub fn with_color_map(mut self, map: Map) -> Self {
        self.maps.color = Some(map);
        self
    }

    /// Multiplies the colour of highlights by a colour texture.
    #[must_use]
    pub fn with_specular_map(mut self, map: Map) -> Self {
        self.maps.specular = Some(map);
        self
    }

    /// Multiplies the light given off by a colour texture. That light is black at first, so
    /// [set it](Self::with_emissive) too.
    #[must_use]
    pub fn with_emissive_map(mut self, map: Map) -> Self {
        self.maps.emissive = Some(map);
        self
    }

    /// Multiplies the opacity by the red channel of a data texture.
    #[must_use]
    pub fn with_opacity_map(mut self, map: Map) -> Self {
        self.maps.opacity = Some(map);
        self
    }

    /// Tilts the normals by a data texture of tangent-space normals with green up. `strength`
    /// multiplies their slopes. A model needs no tangents.
    #[must_use]
    pub fn with_normal_map(mut self, map: Map, strength: f32) -> Self {
        self.maps.normal = Some((map, strength));
        self
    }
}

impl Maps {
    pub fn iter(&self) -> impl Iterator<Item = &Map> {
        let plain = [&self.color, &self.specular, &self.emissive, &self.opacity];
        plain.into_iter().flatten().chain(self.normal.as_ref().map(|it| &it.0))
    }

    pub fn any(&self) -> bool {
        self.iter().next().is_some()
    }

    /// Whether a map may cut holes in the surface, as in a leaf.
    pub fn has_cutouts(&self) -> bool {
        self.opacity.is_some() || self.color.as_ref().is_some_and(|map| !map.is_opaque())
    }
}
