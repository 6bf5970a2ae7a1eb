//! A plain, slow rasterizer: every sample against every triangle, in order, with no tiles.
//!
//! It has no fill rule. It nudges each sample right, and far less down, so that none is on an edge.

use std::array::from_fn;

use graver_raster::{Compare, Cull};

use crate::support::{Color, Picture};

const ONE_SAMPLE: &[[i64; 2]] = &[[128, 128]];
const FOUR_SAMPLES: &[[i64; 2]] = &[[96, 32], [224, 96], [32, 160], [160, 224]];

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// In 256ths of a pixel.
    pub point: [i32; 2],
    pub depth: f32,
    pub w: f32,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mix {
    Replace,
    Over,
    Keep,
}

#[derive(Clone, Debug)]
pub struct Drawing {
    pub triangles: Vec<[Corner; 3]>,
    pub cull: Cull,
    pub compare: Compare,
    pub writes_depth: bool,
    pub mix: Mix,
    /// Whether every third column is discarded.
    pub striped: bool,
    pub scissor: [u32; 4],
}

pub fn passes(compare: Compare, new: f64, stored: f64) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => new < stored,
        Compare::Equal => new == stored,
        Compare::LessEqual => new <= stored,
        Compare::Greater => new > stored,
        Compare::NotEqual => new != stored,
        Compare::GreaterEqual => new >= stored,
        _ => true,
    }
}

/// Returns the areas of the triangles that a point makes with the side opposite each corner.
fn areas(triangle: &[Corner; 3], point: [i64; 2]) -> [i64; 3] {
    let arm = |i: usize| [0, 1].map(|axis| i64::from(triangle[i % 3].point[axis]) - point[axis]);
    from_fn(|i| arm(i + 1)[0] * arm(i + 2)[1] - arm(i + 1)[1] * arm(i + 2)[0])
}

fn covers(triangle: &[Corner; 3], [x, y]: [i64; 2], cull: Cull) -> bool {
    let sides = [0, 1, 2].map(|i| {
        let [from, to] = [i, (i + 1) % 3].map(|corner| triangle[corner].point.map(i64::from));
        let (run, rise) = (to[0] - from[0], to[1] - from[1]);
        // The nudges only matter where what comes before them is 0.
        let terms = [run * (y - from[1]) - rise * (x - from[0]), -rise, run];
        terms.cmp(&[0; 3]) as i8
    });
    (sides == [1; 3] && cull != Cull::Back) || (sides == [-1; 3] && cull != Cull::Front)
}

/// Interpolates `value` linearly on the screen.
fn interpolate(triangle: &[Corner; 3], point: [i64; 2], value: impl Fn(&Corner) -> f64) -> f64 {
    let areas = areas(triangle, point);
    let sum: f64 =
        areas.iter().zip(triangle).map(|(&area, corner)| area as f64 * value(corner)).sum();
    sum / areas.iter().sum::<i64>() as f64
}

fn shade(triangle: &[Corner; 3], center: [i64; 2]) -> [f64; 4] {
    let inverse_w = interpolate(triangle, center, |corner| f64::from(corner.w).recip());
    from_fn(|i| {
        interpolate(triangle, center, |corner| f64::from(corner.color[i]) / f64::from(corner.w))
            / inverse_w
    })
}

/// Returns the colour and the depth of one sample of pixel (x, y).
fn sample(
    drawings: &[Drawing],
    [x, y]: [u32; 2],
    offset: [i64; 2],
    mut depth: f64,
) -> ([f64; 4], f64) {
    let within = |[right, down]: [i64; 2]| [i64::from(x) * 256 + right, i64::from(y) * 256 + down];
    let mut color = [0.0; 4];
    for drawing in drawings {
        let [left, top, width, height] = drawing.scissor;
        let in_scissor = (left..left + width).contains(&x) && (top..top + height).contains(&y);
        if !in_scissor || (drawing.striped && x % 3 == 0) {
            continue;
        }
        for triangle in drawing.triangles.iter().filter(|t| covers(t, within(offset), drawing.cull))
        {
            let new_depth = interpolate(triangle, within(offset), |corner| corner.depth.into());
            if !passes(drawing.compare, new_depth, depth) {
                continue;
            }
            depth = if drawing.writes_depth { new_depth } else { depth };
            let source = shade(triangle, within(ONE_SAMPLE[0]));
            color = match drawing.mix {
                Mix::Replace => source,
                Mix::Over => from_fn(|i| source[i] + color[i] * (1.0 - source[3])),
                Mix::Keep => color,
            };
        }
    }
    (color, depth)
}

pub fn render(
    drawings: &[Drawing],
    [width, height]: [u32; 2],
    multisampled: bool,
    clear_depth: f32,
) -> Picture {
    let offsets = if multisampled { FOUR_SAMPLES } else { ONE_SAMPLE };
    let pixel = |index: u32| {
        let at = [index % width, index / width];
        let samples: Vec<_> = offsets
            .iter()
            .map(|&offset| sample(drawings, at, offset, clear_depth.into()))
            .collect();
        let mean = |i: usize| {
            samples.iter().map(|(color, _)| color[i]).sum::<f64>() / samples.len() as f64
        };
        (from_fn(|i| mean(i) as f32), samples[0].1 as f32)
    };
    let (colors, depths) = (0..width * height).map(pixel).unzip();
    Picture { width: width as usize, colors, depths }
}
