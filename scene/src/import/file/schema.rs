//! The keys of a version 1 scene file. Stored files depend on them: add keys, and change none.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;

pub(super) use super::values::*;
use crate::{Axis, Color, Error, Side, ToneMapping};

/// Read before the rest, since a newer version may have keys that this one lacks.
#[derive(Deserialize)]
pub struct Header {
    pub version: Option<Spanned<toml::Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    pub _version: u32,
    pub resolution: Option<Spanned<[u32; 2]>>,
    pub background: Option<Spanned<Parsed<Background>>>,
    pub up: Option<Parsed<Axis>>,
    pub renderer: Option<Spanned<Renderer>>,
    pub samples: Option<Spanned<u32>>,
    #[serde(default)]
    pub shadows: bool,
    #[serde(default)]
    pub occlusion: bool,
    pub edges: Option<Edges>,
    #[serde(default)]
    pub pixelated: bool,
    pub point_size: Option<Positive>,
    pub texture: Option<Spanned<String>>,
    pub crease_angle: Option<Spanned<Number>>,
    pub mtl_colors: Option<MtlColors>,
    #[serde(default)]
    pub studio: bool,
    pub ground: Option<bool>,
    pub environment: Option<Spanned<String>>,
    pub environment_angle: Option<Spanned<Number>>,
    pub environment_intensity: Option<Spanned<Amount>>,
    pub exposure: Option<Number>,
    pub tone_mapping: Option<Parsed<ToneMapping>>,
    pub ambient: Option<Amount>,
    pub ambient_color: Option<Parsed<Color>>,
    pub pixels_per_unit: Option<Positive>,
    pub camera: Option<Spanned<Camera>>,
    #[serde(default)]
    pub view: Vec<Spanned<Camera>>,
    pub light: Option<Vec<Spanned<Light>>>,
    #[serde(default)]
    pub material: BTreeMap<String, Material>,
    #[serde(default)]
    pub object: Vec<Spanned<Object>>,
    #[serde(default)]
    pub sprite: Vec<Spanned<Sprite>>,
}

#[derive(Clone, Copy)]
pub enum Background {
    Color(Color),
    Environment,
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.eq_ignore_ascii_case("environment") {
            Ok(Self::Environment)
        } else {
            text.parse().map(Self::Color)
        }
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Renderer {
    Raster,
    Ray,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MtlColors {
    Linear,
    #[serde(alias = "sRGB")]
    Srgb,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub position: Option<Triple>,
    pub focal_point: Option<Triple>,
    pub view_up: Option<Triple>,
    pub view_angle: Option<Positive>,
    pub orthographic: Option<bool>,
    pub view_height: Option<Positive>,
    pub azimuth: Option<Number>,
    pub elevation: Option<Number>,
    pub zoom: Option<Positive>,
    pub near: Option<Number>,
    pub far: Option<Number>,
    /// In `[camera]`, one of the models' cameras. In a `[[view]]`, its own name.
    #[serde(default)]
    pub name: Option<Choice>,
    pub intrinsics: Option<Exactly<4>>,
    pub extrinsics: Option<Affine>,
    pub distortion: Option<Vec<Number>>,
    pub fisheye: Option<Exactly<4>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Light {
    pub position: Option<Triple>,
    pub from: Option<Direction>,
    pub color: Option<Parsed<Color>>,
    pub intensity: Option<Amount>,
    #[serde(default)]
    pub follows_camera: bool,
    pub shadows: Option<bool>,
    #[serde(default)]
    pub falloff: bool,
    pub range: Option<Positive>,
    pub direction: Option<Direction>,
    pub cone: Option<Each<2>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub color: Option<Parsed<Color>>,
    pub opacity: Option<Spanned<Amount>>,
    pub specular: Option<Parsed<Color>>,
    pub shininess: Option<Positive>,
    pub emissive: Option<Parsed<Color>>,
    #[serde(default)]
    pub unlit: bool,
    pub texture: Option<Spanned<String>>,
    pub texture_repeats: Option<Each<2>>,
    pub emissive_strength: Option<Amount>,
    pub emissive_texture: Option<Spanned<String>>,
    pub normal_texture: Option<Spanned<String>>,
    pub normal_strength: Option<Number>,
    pub metallic: Option<Share>,
    pub roughness: Option<Share>,
    pub ior: Option<Index>,
    pub specular_weight: Option<Share>,
    pub specular_tint: Option<Parsed<Color>>,
    pub clearcoat: Option<Share>,
    pub clearcoat_roughness: Option<Share>,
    pub sheen_color: Option<Parsed<Color>>,
    pub sheen_roughness: Option<Share>,
    pub transmission: Option<Share>,
    pub thickness: Option<Amount>,
    pub attenuation_color: Option<Parsed<Color>>,
    pub attenuation_distance: Option<Positive>,
    pub occlusion_texture: Option<Spanned<String>>,
    pub metallic_texture: Option<Spanned<String>>,
    pub roughness_texture: Option<Spanned<String>>,
    pub specular_weight_texture: Option<Spanned<String>>,
    pub specular_tint_texture: Option<Spanned<String>>,
    pub clearcoat_texture: Option<Spanned<String>>,
    pub clearcoat_roughness_texture: Option<Spanned<String>>,
    pub clearcoat_normal_texture: Option<Spanned<String>>,
    pub sheen_color_texture: Option<Spanned<String>>,
    pub sheen_roughness_texture: Option<Spanned<String>>,
    pub transmission_texture: Option<Spanned<String>>,
    pub thickness_texture: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub shape: Option<Shape>,
    pub model: Option<Spanned<String>>,
    pub center: Option<Triple>,
    pub size: Option<Each<3>>,
    pub radius: Option<Positive>,
    pub normal: Option<Direction>,
    pub material: Option<Spanned<String>>,
    pub scale: Option<Each<3>>,
    pub rotate: Option<Triple>,
    pub translate: Option<Triple>,
    pub matrix: Option<Affine>,
    #[serde(default)]
    pub decal: Vec<Spanned<Decal>>,
    #[serde(default)]
    pub animation: Option<Choice>,
    #[serde(default)]
    pub time: Option<Number>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[serde(alias = "cube")]
    Box,
    Sphere,
    Plane,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decal {
    pub text: Option<Spanned<String>>,
    pub image: Option<Spanned<String>>,
    pub font: Option<Spanned<String>>,
    pub weight: Option<Spanned<u32>>,
    pub font_size: Option<Positive>,
    pub align: Option<Align>,
    pub ink: Option<Spanned<Ink>>,
    pub face: Option<Parsed<Side>>,
    pub from: Option<Source>,
    pub at: Option<Triple>,
    pub width: Option<Positive>,
    pub height: Option<Positive>,
    pub letter_height: Option<Positive>,
    pub rotate: Option<Number>,
    pub wrap: Option<Wrap>,
    #[serde(default)]
    pub inside: bool,
    #[serde(default)]
    pub mirror: bool,
    #[cfg_attr(not(feature = "carve"), expect(dead_code, reason = "only carving reads it"))]
    pub depth: Option<Positive>,
    #[cfg_attr(not(feature = "carve"), expect(dead_code, reason = "only carving reads it"))]
    #[serde(default)]
    pub raise: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Left,
    #[serde(alias = "centre")]
    Center,
    Right,
}

#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
#[serde(untagged, expecting = "ink must be a colour in quotes, or a list of them")]
pub enum Ink {
    Solid(String),
    Gradient(Vec<String>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "give \"auto\", a side such as \"top\", an axis such as \"+z\", or a vector such as [1, 0, 1]"
)]
pub enum Source {
    Side(Parsed<Side>),
    Vector(Triple),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    Flat,
    Cylinder,
    Sphere,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    pub image: Spanned<String>,
    pub region: Option<Spanned<[u32; 4]>>,
    pub position: Option<Each<2>>,
    pub pivot: Option<Each<2>>,
    pub scale: Option<Each<2>>,
    pub rotate: Option<Number>,
    pub skew: Option<Each<2>>,
    pub tint: Option<Parsed<Color>>,
    #[serde(default)]
    pub order: i32,
    #[serde(default)]
    pub pixelated: bool,
}

/// One of a model's cameras or animations.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give a name in quotes, or a number from 0")]
pub enum Choice {
    Name(String),
    Number(u32),
}

impl Choice {
    pub fn text(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "give true, false, \"triangles\", \"polygons\" or \"creases\"")]
pub enum Edges {
    Switch(bool),
    Kind(Parsed<crate::EdgeKind>),
}
