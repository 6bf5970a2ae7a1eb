//! How a surface looks.

use std::sync::Arc;

use graver_objparse::Name;
use graver_raster::Texture;

use super::physical::{BoundMap, Physical};
use crate::color::bounded;
use crate::{Color, Map};

/// How a surface looks: by Phong's model, or by glTF's physically based one.
///
/// It is Phong's at first. Under each light, with N the normal, L the way to the light, R its reflection and V the way to
/// the eye, a surface shows
/// `ambient × color + light × color × max(N·L, 0) + light × specular × max(R·V, 0)^shininess`,
/// plus what it emits. There is no highlight where N·L ≤ 0. Both sides of a face are lit alike.
///
/// Setting any physical value, such as [`with_metallic`](Self::with_metallic) or
/// [`with_roughness`](Self::with_roughness), makes it physically based. Under an
/// [`Environment`](crate::Environment) every material is, and Phong's become dielectrics.
///
/// ```
/// use graver_scene::{Color, Material};
///
/// let glass = Material::default()
///     .with_color("rgb(120 180 255 / 40%)".parse()?)
///     .with_specular(Color::WHITE)
///     .with_shininess(120.0);
/// let gold = Material::default().with_color("#ffd98a".parse()?).with_metallic(1.0).with_roughness(0.3);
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
    pub(crate) physical: Physical,
    /// Whether `physical` holds even with no environment.
    pub(crate) is_physical: bool,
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
    /// At most one of each kind, in the order of their kinds.
    pub physical: Vec<BoundMap>,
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
            physical: Physical::default(),
            is_physical: false,
        }
    }
}

impl Material {
    /// Sets the base colour. Its alpha is the surface's opacity.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the colour of Phong's highlights.
    #[must_use]
    pub fn with_specular(self, specular: Color) -> Self {
        Self { specular, ..self }
    }

    /// Sets how tight Phong's highlights are, from 1 to 10,000.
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
        let physical = self.physical.iter().map(|it| &it.map);
        plain.into_iter().flatten().chain(self.normal.as_ref().map(|it| &it.0)).chain(physical)
    }

    pub fn any(&self) -> bool {
        self.iter().next().is_some()
    }

    /// Whether a map may cut holes in the surface, as in a leaf.
    pub fn has_cutouts(&self) -> bool {
        self.opacity.is_some() || self.color.as_ref().is_some_and(|map| !map.is_opaque())
    }
}
