//! What the writers of indexed formats share: joined vertices, and colours as bytes.

use crate::distinct::Distinct;
use crate::error::invalid_input;
use crate::{Asset, ColorSpace, Material, Mesh, Part};

/// Returns a number for each value, which equal ones share, and the first value with each number.
pub(crate) fn weld<const N: usize>(
    values: impl Iterator<Item = [f32; N]>,
) -> (Vec<u32>, Vec<usize>) {
    let (mut distinct, mut firsts) = (Distinct::default(), Vec::new());
    let numbers = values.enumerate().map(|(index, value)| {
        let number = distinct.index(value);
        firsts.resize(distinct.values.len(), index);
        number
    });
    (numbers.collect(), firsts)
}

impl Mesh {
    /// Each vertex's position and colour. OBJ and PLY can join only vertices that agree in both.
    pub(crate) fn positions_with_colors(&self) -> impl Iterator<Item = [f32; 7]> {
        self.positions.iter().enumerate().map(|(vertex, &[x, y, z])| {
            let [red, green, blue, alpha] = self.colors.get(vertex).copied().unwrap_or_default();
            [x, y, z, red, green, blue, alpha]
        })
    }
}

pub(crate) fn color_bytes(color: [f32; 4]) -> [u8; 4] {
    color.map(|value| (255.0 * value).round() as u8)
}

/// A vertex's colour times its material's, for a format that cannot have both.
pub(crate) fn tinted(color: [f32; 4], material: Option<&Material>) -> [f32; 4] {
    let Some(tint) = material.and_then(|it| it.color) else { return color };
    let product = [0, 1, 2].map(|at| ColorSpace::Srgb.decode(color[at]) * tint[at]);
    let [red, green, blue] = ColorSpace::Srgb.encode(product);
    [red, green, blue, color[3]]
}

/// What a face with no colour gets where others have one.
pub(crate) const PLAIN: [f32; 4] = [0.8, 0.8, 0.8, 1.0];

impl Material {
    /// Its base colour in sRGB, with straight alpha.
    pub(crate) fn display_color(&self) -> [f32; 4] {
        let Some(color) = self.color else { return PLAIN };
        let [red, green, blue] = ColorSpace::Srgb.encode(color);
        [red, green, blue, self.shown_opacity()]
    }
}

impl Asset {
    pub(crate) fn material_of(&self, part: &Part) -> std::io::Result<Option<&Material>> {
        let material = |index: usize| {
            self.materials
                .get(index)
                .ok_or_else(|| invalid_input(format!("there is no material {index}")))
        };
        part.material.map(material).transpose()
    }
}
