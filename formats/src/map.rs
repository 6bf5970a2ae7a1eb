//! How an image lies on a surface.

use glam::Vec2;
use graver_objparse::Channel;

/// An image, and how it lies on a surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// What it controls.
    pub kind: MapKind,
    /// An index into [`Asset::images`](crate::Asset::images).
    pub image: usize,
    /// The number and the image of each UDIM tile, if the map has tiles. Tile 1001 + u + 10v starts
    /// at the coordinates (u, v). `image` is then the first.
    pub tiles: Vec<(u32, usize)>,
    /// 0 for [`Mesh::uvs`](crate::Mesh::uvs), and 1 for the second set.
    pub uv_set: usize,
    /// What texture coordinates are multiplied by.
    pub scale: [f32; 2],
    /// How far they are then turned counter-clockwise about zero, in radians.
    pub rotation: f32,
    /// What is then added to them.
    pub offset: [f32; 2],
    /// How the image is continued and filtered.
    pub sampler: Sampler,
    /// The channel that holds a map of single values, if the file says.
    pub channel: Option<Channel>,
    /// The factor on the slopes of a normal or bump map, or on how much an occlusion map darkens.
    pub strength: f32,
    /// What the image's values are multiplied by, in linear light if they are colours.
    pub gain: f32,
    /// What is then added to them.
    pub base: f32,
}

impl Map {
    /// Returns a map that repeats once for each unit of the texture coordinates.
    pub fn new(kind: MapKind, image: usize) -> Self {
        Self {
            kind,
            image,
            tiles: Vec::new(),
            uv_set: 0,
            scale: [1.0; 2],
            rotation: 0.0,
            offset: [0.0; 2],
            sampler: Sampler::default(),
            channel: None,
            strength: 1.0,
            gain: 1.0,
            base: 0.0,
        }
    }

    /// Returns where texture coordinates fall on the image, after scale, rotation and offset.
    pub fn place(&self, uv: [f32; 2]) -> [f32; 2] {
        let scaled = Vec2::from(uv) * Vec2::from(self.scale);
        (Vec2::from_angle(self.rotation).rotate(scaled) + Vec2::from(self.offset)).into()
    }
}

/// What a [`Map`] controls. One that is named for a value of the material multiplies that value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapKind {
    /// The base colour, in sRGB. Its alpha multiplies the opacity.
    Color,
    /// The colour of highlights, in sRGB.
    Specular,
    /// The light given off, in sRGB.
    Emissive,
    /// The opacity.
    Opacity,
    /// Tangent-space normals, with green up.
    Normal,
    /// Heights, though some exporters put a normal map here.
    Bump,
    /// One minus the opacity: white is clear. An image's alpha, if it has any, is still opacity.
    Transparency,
    /// How much of the surrounding light reaches the surface.
    Occlusion,
    /// [`Pbr::metallic`](crate::Pbr::metallic).
    Metallic,
    /// [`Pbr::roughness`](crate::Pbr::roughness).
    Roughness,
    /// [`Pbr::specular_weight`](crate::Pbr::specular_weight).
    SpecularWeight,
    /// [`Pbr::specular_tint`](crate::Pbr::specular_tint), in sRGB.
    SpecularTint,
    /// [`Pbr::clearcoat`](crate::Pbr::clearcoat).
    Clearcoat,
    /// [`Pbr::clearcoat_roughness`](crate::Pbr::clearcoat_roughness).
    ClearcoatRoughness,
    /// [`Pbr::sheen_color`](crate::Pbr::sheen_color), in sRGB.
    SheenColor,
    /// [`Pbr::sheen_roughness`](crate::Pbr::sheen_roughness).
    SheenRoughness,
    /// [`Pbr::transmission`](crate::Pbr::transmission).
    Transmission,
    /// [`Pbr::thickness`](crate::Pbr::thickness).
    Thickness,
    /// [`Pbr::anisotropy`](crate::Pbr::anisotropy) in blue, and its direction in red and green.
    Anisotropy,
    /// [`Pbr::iridescence`](crate::Pbr::iridescence).
    Iridescence,
    /// From the least to the greatest [`Pbr::iridescence_thickness`](crate::Pbr::iridescence_thickness).
    IridescenceThickness,
    /// Tangent-space normals of the clear coat.
    ClearcoatNormal,
}

/// How an image is continued and filtered. The default repeats, and is smooth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// What lies beyond the image's edges, along u and along v.
    pub wrap: [Wrap; 2],
    /// The filter where a texel is larger than a pixel.
    pub magnify: Filter,
    /// The filter where it is smaller.
    pub minify: Filter,
    /// The filter between smaller copies of the image, if those are to be used.
    pub mipmap: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        let (wrap, smooth) = ([Wrap::Repeat; 2], Filter::Linear);
        Self { wrap, magnify: smooth, minify: smooth, mipmap: Some(smooth) }
    }
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The texels of its edge.
    Clamp,
}

/// How a value between samples is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// It is the nearest one.
    Nearest,
    /// It is a blend of the neighbours.
    Linear,
}
