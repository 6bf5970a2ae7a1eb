//! An equirectangular picture of light: mending it, and changing its size.

use std::f32::consts::{PI, TAU};

use nalgebra::Vector3;

use crate::threads;

/// Sums of light this bright stay finite, and no sky has any brighter.
const BRIGHTEST: f32 = 1e9;
/// A change of primaries leaves a strong colour's weakest channel up to this far below zero, as a
/// share of its strongest. That is no fault.
const OUT_OF_GAMUT: f32 = 0.25;

/// Texels in rows from the top, with +Y up.
pub(super) struct Panorama {
    pub width: usize,
    pub texels: Vec<[f32; 3]>,
}

/// The direction at a point of the picture, whose coordinates run from 0 to 1.
pub(crate) fn direction_at(u: f32, v: f32) -> Vector3<f32> {
    let ((z, x), (radius, y)) = (((u - 0.5) * TAU).sin_cos(), (v * PI).sin_cos());
    Vector3::new(x * radius, y, z * radius)
}

fn is_sound(&[red, green, blue]: &[f32; 3]) -> bool {
    (red.is_finite() & green.is_finite() & blue.is_finite())
        && red.min(green).min(blue) >= -OUT_OF_GAMUT * red.max(green).max(blue)
}

impl Panorama {
    pub fn height(&self) -> usize {
        self.texels.len() / self.width
    }

    pub fn row(&self, index: usize) -> &[[f32; 3]] {
        &self.texels[index * self.width..][..self.width]
    }

    /// Gives each texel that is not light the colour of the last one in its row that is, or else
    /// of the row before. Zero would show as a black spot. `None` if no texel is light.
    pub fn repaired(mut self) -> Option<Self> {
        let width = self.width;
        let first = self.texels.iter().position(is_sound)? / width;
        let is_clean = |row: &[[f32; 3]]| {
            row.as_flattened().iter().fold(true, |all, it| all & (0.0..=BRIGHTEST).contains(it))
        };
        for start in (first * width..self.texels.len()).step_by(width) {
            let row = &mut self.texels[start..start + width];
            if is_clean(row) {
                continue;
            }
            let Some(mut last) = row.iter().copied().rfind(is_sound) else {
                self.texels.copy_within(start - width..start, start);
                continue;
            };
            for texel in row {
                last = if is_sound(texel) { *texel } else { last };
                *texel = last.map(|value| value.clamp(0.0, BRIGHTEST));
            }
        }
        for row in 0..first {
            self.texels.copy_within(first * width..(first + 1) * width, row * width);
        }
        Some(self)
    }

    /// Each new texel is the mean over its solid angle, so even a tiny sun keeps its power.
    pub fn resized(&self, [width, height]: [usize; 2]) -> Self {
        let columns = overlaps(self.width, width, |u| u);
        let rows = overlaps(self.height(), height, |v| -(v * std::f64::consts::PI).cos());
        let mut texels = vec![[0.0; 3]; width * height];
        threads::for_each_chunk(&mut texels, width, |index, out| {
            let mut merged = vec![[0.0; 3]; self.width];
            for &(row, share) in &rows[index] {
                let pairs = merged.as_flattened_mut().iter_mut().zip(self.row(row).as_flattened());
                pairs.for_each(|(sum, value)| *sum += value * share);
            }
            for (texel, sources) in out.iter_mut().zip(&columns) {
                let parts = sources.iter().map(|&(at, share)| Vector3::from(merged[at]) * share);
                *texel = parts.sum::<Vector3<f32>>().into();
            }
        });
        Self { width, texels }
    }
}

/// For each of `new` equal cells, the `old` ones that overlap it and their shares of it. `measure`
/// gives how much lies before a place from 0 to 1.
fn overlaps(old: usize, new: usize, measure: fn(f64) -> f64) -> Vec<Vec<(usize, f32)>> {
    let edge = |index: usize, count: usize| measure(index as f64 / count as f64);
    let of_cell = |cell: usize| {
        let (start, end) = (edge(cell, new), edge(cell + 1, new));
        let share = |source: usize| {
            let length = edge(source + 1, old).min(end) - edge(source, old).max(start);
            (source, (length / (end - start)) as f32)
        };
        (cell * old / new..((cell + 1) * old).div_ceil(new)).map(share).collect()
    };
    (0..new).map(of_cell).collect()
}
