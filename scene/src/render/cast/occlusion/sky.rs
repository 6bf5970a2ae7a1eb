//! Where the light comes from, as a small equirectangular picture to draw directions from.

use nalgebra::{Matrix3, Point3, Vector3};

use crate::render::frame::Frame;
use crate::world::environment::{LEAST_WIDTH, direction_at};

/// That of an environment's luminance, which is used as it is.
const WIDTH: usize = LEAST_WIDTH;
const HEIGHT: usize = WIDTH / 2;
/// The share of the directions that are drawn evenly, for the surfaces that face no bright light.
const EVEN_SHARE: f32 = 0.5;
/// For its shadow on the ground, a light is spread as its cosine to this power: about 15° each way.
const LIGHT_SHARPNESS: i32 = 24;

pub(super) struct Sky {
    view_from_sky: Matrix3<f32>,
    /// Each texel's light over the chance of drawing it, up to a factor.
    weights: Vec<f32>,
    /// The running sums of the chances along each row, and of the rows'.
    columns: Vec<f32>,
    rows: Vec<f32>,
}

/// The height of a row's top edge on the unit sphere. Even steps of it hold equal areas.
fn edge_height(row: usize) -> f32 {
    direction_at(0.0, row as f32 / HEIGHT as f32).y
}

impl Sky {
    /// The frame's environment, or else light that is the same from all around.
    pub fn surrounding(frame: &Frame<'_>) -> Self {
        match &frame.lighting.environment {
            Some(environment) => {
                Self::new(&environment.light.luminance, environment.rotation.transpose())
            }
            None => Self::new(&[1.0; WIDTH * HEIGHT], Matrix3::identity()),
        }
    }

    /// The frame's environment, or else its ambient light and its lights as seen from `center`.
    pub fn with_lights(frame: &Frame<'_>, center: Point3<f32>) -> Self {
        let lighting = &frame.lighting;
        if lighting.environment.is_some() {
            return Self::surrounding(frame);
        }
        let mut luminance = [lighting.ambient.iter().sum::<f32>(); WIDTH * HEIGHT];
        for light in lighting.lights.iter().filter(|light| light.casts_shadows) {
            let place = Vector3::from(light.place);
            let way = if light.is_point { place - center.coords } else { place };
            let way = way.try_normalize(0.0).unwrap_or_default();
            let share = light.share_at(<[f32; 3]>::from(center).into()).lane(0);
            // An even sky of this brightness would light a surface as the spread light does.
            let peak =
                light.color.iter().sum::<f32>() * share * (0.5 * (LIGHT_SHARPNESS + 2) as f32);
            for (index, texel) in luminance.iter_mut().enumerate() {
                let [u, v] = [(index % WIDTH, WIDTH), (index / WIDTH, HEIGHT)]
                    .map(|(at, count)| (at as f32 + 0.5) / count as f32);
                *texel += peak * direction_at(u, v).dot(&way).max(0.0).powi(LIGHT_SHARPNESS);
            }
        }
        Self::new(&luminance, Matrix3::identity())
    }

    fn new(luminance: &[f32], view_from_sky: Matrix3<f32>) -> Self {
        let area = |row: usize| 0.5 * (edge_height(row) - edge_height(row + 1)) / WIDTH as f32;
        let mean: f32 = luminance.iter().enumerate().map(|(at, it)| it * area(at / WIDTH)).sum();
        let (mut weights, mut columns, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (row, texels) in luminance.chunks(WIDTH).enumerate() {
            let (area, mut sum) = (area(row), 0.0);
            for texel in texels {
                // In the dark, shadows fall as under an even sky.
                let light = if mean.is_normal() { texel / mean } else { 1.0 };
                let density = EVEN_SHARE + (1.0 - EVEN_SHARE) * light;
                weights.push(light / density);
                sum += density * area;
                columns.push(sum);
            }
            rows.push(rows.last().unwrap_or(&0.0) + sum);
        }
        Self { view_from_sky, weights, columns, rows }
    }

    /// Takes a point of the unit square to a direction in view space, and its weight. Points that
    /// are near each other stay so.
    pub fn draw(&self, [across, down]: [f32; 2]) -> (Vector3<f32>, f32) {
        let (row, lower) = invert(&self.rows, down);
        let (column, further) = invert(&self.columns[row * WIDTH..][..WIDTH], across);
        let y = edge_height(row) + (edge_height(row + 1) - edge_height(row)) * lower;
        let level = direction_at((column as f32 + further) / WIDTH as f32, 0.5);
        let direction = level * (1.0 - y * y).max(0.0).sqrt() + Vector3::y() * y;
        (self.view_from_sky * direction, self.weights[row * WIDTH + column])
    }
}

/// The step of a running sum in which a `share` of its total falls, and how far along that step.
fn invert(sums: &[f32], share: f32) -> (usize, f32) {
    let wanted = share * sums[sums.len() - 1];
    let index = sums.partition_point(|&sum| sum <= wanted).min(sums.len() - 1);
    let before = if index == 0 { 0.0 } else { sums[index - 1] };
    (index, (wanted - before) / (sums[index] - before).max(f32::MIN_POSITIVE))
}
