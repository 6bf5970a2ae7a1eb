//! A grid under the model, with the axes on it.

use graver_scene::geometry::Aabb;
use graver_scene::nalgebra::{Point3, Vector3};
use graver_scene::{Axis, Color, Error, Model, Object};

/// The least number of cells along the model's longest side.
const CELLS_ACROSS: f64 = 5.0;
/// The grid's radius, as a share of that side.
const REACH: f64 = 1.1;
const AXIS_COLORS: [[u8; 4]; 3] = [[235, 70, 60, 255], [70, 190, 80, 255], [65, 135, 255, 255]];

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub object: Object,
    /// The side of a cell: 1, 2 or 5 times a power of ten.
    pub cell: f64,
}

impl Grid {
    /// Its lines lie at round coordinates. The axes start from the crossing nearest to the origin.
    pub fn under(bounds: Aabb<f64>, up: Axis, background: Color) -> Result<Self, Error> {
        let side = Some(bounds.size().amax()).filter(|&it| it > 0.0).unwrap_or(1.0);
        let (cell, vertical) = (round_length(side / CELLS_ACROSS), up.vector().iamax());
        let cells = (REACH * side / cell).ceil();
        let mut middle = bounds.center().map(|it| (it / cell).round() * cell);
        middle[vertical] =
            if up.vector()[vertical] > 0.0 { bounds.min() } else { bounds.max() }[vertical];
        let [across, along] = [1, 2].map(|turn| Vector3::ith((vertical + turn) % 3, cell));

        let is_dark = background.to_linear()[1] < 0.3;
        let gray = if is_dark { 225 } else { 40 };
        let vertex = |x: f64, y: f64| {
            let fade = (1.0 - (x.hypot(y) / cells).powi(2)).max(0.0);
            (across * x + along * y, [gray, gray, gray, (80.0 * fade) as u8])
        };
        let mut ends = Vec::new();
        for line in (-cells as i32..=cells as i32).map(f64::from) {
            for step in (-cells as i32..cells as i32).map(f64::from) {
                ends.extend([vertex(line, step), vertex(line, step + 1.0)]);
                ends.extend([vertex(step, line), vertex(step + 1.0, line)]);
            }
        }
        let reach = (cells / 2.0).ceil() * cell;
        let mut corner = (Point3::origin() - middle).map(|it| it.clamp(-reach, reach));
        corner[vertical] = 0.0;
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            ends.extend([(corner, color), (corner + Vector3::ith(axis, cells * cell), color)]);
        }

        let lines = (0..ends.len() as u32).step_by(2).map(|start| [start, start + 1]);
        let model = Model::builder(ends.iter().map(|it| it.0.cast().into()).collect())
            .with_origin(middle)
            .with_colors(ends.iter().map(|it| Color::from_srgb8(it.1)))
            .with_lines(lines, None)
            .build()?;
        Ok(Self { object: Object::from(model).with_guide(true), cell })
    }
}

/// The greatest round length up to `most`.
fn round_length(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].map(|it| it * power).into_iter().find(|&it| it <= most).unwrap_or(power)
}
