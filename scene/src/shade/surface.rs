//! What a renderer knows of the points that it shades, and what their material makes of them.

use graver_raster::{Float, Float2, Float3, Float4};

/// Points on one material.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub position: Float3,
    /// On the side that the eye sees, and of any length.
    pub normal: Float3,
    /// The vertex colour, premultiplied.
    pub vertex_color: Float4,
}

/// Texture coordinates, and how they and the position change for a step right and a step down.
#[derive(Clone, Copy)]
pub(crate) struct TexCoords<'a> {
    pub uv: Float2,
    pub uv_steps: [Float2; 2],
    pub position_steps: [Float3; 2],
    pub detail: Option<&'a Detail>,
}

/// What few materials need.
pub(crate) struct Detail {
    /// The second texture coordinates, and their two steps.
    pub second_uv: [Float2; 3],
    /// With the sign of the bitangent, for the side that the eye sees. It is zero if there is none.
    pub tangent: Float4,
}

/// A surface after its maps and decals: all that a material model reads.
#[derive(Clone, Copy)]
pub(super) struct ShadingPoint {
    pub position: Float3,
    /// Of unit length, as is `to_eye`.
    pub normal: Float3,
    pub to_eye: Float3,
    /// The base colour, premultiplied.
    pub base: Float4,
    /// The share of it that is decals' ink.
    pub ink: Float,
    pub specular: Float3,
    pub emissive: Float3,
}

/// The light that leaves a surface for the eye.
pub(crate) struct Shaded {
    /// Premultiplied.
    pub light: Float4,
    /// The share of what lies behind that the surface hides. Glass on a clear background has less
    /// alpha than this, since its light already holds what is behind it.
    pub coverage: Float,
}
