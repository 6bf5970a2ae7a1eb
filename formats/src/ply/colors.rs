//! The colours of vertices or faces, under each of the names and ranges that exporters use.

use super::header::{Element, Scalar};
use super::run::Run;
use crate::vertices::make_finite;

const NAMES: [[&str; 3]; 3] =
    [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
/// Gaussian splats give their mean colour as the coefficients of the constant spherical harmonic.
const SPLAT_NAMES: [[&str; 3]; 1] = [["f_dc_0", "f_dc_1", "f_dc_2"]];
const CONSTANT_HARMONIC: f32 = 0.282_094_8;

pub(super) struct Colors {
    /// Red stands in for an alpha that is not there.
    properties: [usize; 4],
    scalars: [Scalar; 4],
    is_splat: bool,
    values: Vec<[f32; 4]>,
}

impl Colors {
    pub fn of(element: &Element) -> Option<Self> {
        let plain = element.find(&NAMES);
        let [red, green, blue] = plain.or_else(|| element.find(&SPLAT_NAMES))?;
        let [alpha] = element.find(&[["alpha"], ["a"], ["diffuse_alpha"]]).unwrap_or([red]);
        let properties = [red, green, blue, alpha];
        let scalars = properties.map(|property| element.properties[property].scalar);
        Some(Self { properties, scalars, is_splat: plain.is_none(), values: Vec::new() })
    }

    /// Adds each record's colour `copies` times.
    pub fn add(&mut self, run: &Run<'_>, copies: usize) {
        let before = self.values.len();
        run.read(self.properties, &mut self.values);
        if copies != 1 {
            let once = self.values.split_off(before);
            self.values.extend(once.into_iter().flat_map(|it| std::iter::repeat_n(it, copies)));
        }
    }

    /// Returns the colours, from 0 to 1.
    pub fn finish(mut self) -> Vec<[f32; 4]> {
        make_finite(self.values.as_flattened_mut());
        let greatest = |[r, g, b, a]: [f32; 4], it: &[f32; 4]| {
            [r.max(it[0]), g.max(it[1]), b.max(it[2]), a.max(it[3])]
        };
        let [red, green, blue, alpha] = self.values.iter().fold([0.0; 4], greatest);
        let color = white(self.scalars[0], red.max(green).max(blue));
        let mut whites = [color, color, color, white(self.scalars[3], alpha)];
        let mut bases = [0.0; 4];
        if self.is_splat {
            whites[..3].fill(CONSTANT_HARMONIC.recip());
            bases[..3].fill(0.5);
        }
        // Programs that do not use the fourth number leave it at zero.
        if self.properties[3] == self.properties[0] || alpha == 0.0 {
            (whites[3], bases[3]) = (f32::INFINITY, 1.0);
        }
        for color in &mut self.values {
            *color = std::array::from_fn(|at| (color[at] / whites[at] + bases[at]).clamp(0.0, 1.0));
        }
        self.values
    }
}

/// What stands for white. Wide types often hold bytes, so the greatest value has a say.
fn white(scalar: Scalar, greatest: f32) -> f32 {
    match greatest {
        ..=2.0 if scalar.is_float() => 1.0,
        ..=255.0 => 255.0,
        _ => 65_535.0,
    }
}
