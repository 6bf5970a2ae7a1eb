//! What the numbers of MTL's colours stand for, which the format leaves to each exporter.

use graver_objparse::Material;

/// What a library that we write says if its colours are sRGB.
pub(super) const SRGB_COMMENT: &str = "# Colours are sRGB";

/// Phrases, in lower case, from the comments with which exporters start their files. The first that
/// fits counts: Blender's comment holds a file name, which may hold any of the others.
const SIGNATURES: [(&str, ColorSpace); 9] = [
    ("# blender", ColorSpace::Linear),
    ("# colours are srgb", ColorSpace::Srgb),
    ("for tinkercad", ColorSpace::Srgb),
    ("from tinkercad", ColorSpace::Srgb),
    ("by meshlab", ColorSpace::Srgb),
    ("by autodesk atf", ColorSpace::Srgb),
    ("from sketchup", ColorSpace::Srgb),
    ("by freecad", ColorSpace::Srgb),
    ("# freecad v", ColorSpace::Srgb),
];

/// No surface reflects this much, so a larger `Kd` or `Ks` shows that colours run to 255.
const MOST_REFLECTANCE: f32 = 8.0;

/// How the numbers of a colour stand for light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// In proportion to it.
    Linear,
    /// As in a picture or a colour picker.
    Srgb,
}

impl ColorSpace {
    /// That of the exporter which a file's first comments name, if it is known.
    pub(super) fn of_exporter(comments: &str) -> Option<Self> {
        SIGNATURES.into_iter().find(|(phrase, _)| comments.contains(phrase)).map(|it| it.1)
    }

    /// A value over 1 is a strength, which has no encoding.
    pub(crate) fn decode(self, value: f32) -> f32 {
        match self {
            Self::Srgb if value <= 0.040_45 => value / 12.92,
            Self::Srgb if value < 1.0 => ((value + 0.055) / 1.055).powf(2.4),
            _ => value,
        }
    }

    pub(crate) fn encode(self, color: [f32; 3]) -> [f32; 3] {
        color.map(|value| match self {
            Self::Srgb if value <= 0.003_130_8 => value * 12.92,
            Self::Srgb if value < 1.0 => 1.055 * value.powf(2.4_f32.recip()) - 0.055,
            _ => value,
        })
    }
}

/// How to read one material's colours.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub space: ColorSpace,
    /// The space of the colours that are over 1, if those run to 255.
    pub bytes: Option<ColorSpace>,
}

impl Reading {
    pub fn to_linear(self, color: [f32; 3]) -> [f32; 3] {
        match self.bytes.filter(|_| color.iter().any(|&value| value > 1.0)) {
            Some(space) => color.map(|value| space.decode(value / 255.0)),
            None => color.map(|value| self.space.decode(value)),
        }
    }
}

/// Whether a model's colours run to 255. `Ke` has no say, since a lamp may be that bright.
pub(super) fn are_bytes(materials: &[Material]) -> bool {
    let values = materials.iter().flat_map(|it| [it.diffuse, it.specular]).flatten().flatten();
    let greatest = values.fold(0.0, f32::max);
    MOST_REFLECTANCE < greatest && greatest <= 255.0
}
