//! A few drawing calls over tiny-skia. Colours are `0xRRGGBBAA`.

use std::error::Error;

use tiny_skia::{
    Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

pub struct Canvas {
    pixmap: Pixmap,
    /// From the coordinates of drawing calls to pixels.
    pub transform: Transform,
}

fn paint(color: u32) -> Paint<'static> {
    let [red, green, blue, alpha] = color.to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color(Color::from_rgba8(red, green, blue, alpha));
    paint
}

fn path(points: impl IntoIterator<Item = [f32; 2]>) -> Path {
    let mut builder = PathBuilder::new();
    for [x, y] in points {
        if builder.is_empty() { builder.move_to(x, y) } else { builder.line_to(x, y) }
    }
    builder.finish().expect("a path has points")
}

/// The points of a curve, for its parameter from 0 to 1.
pub fn curve(steps: u32, point: impl Fn(f32) -> [f32; 2]) -> impl Iterator<Item = [f32; 2]> {
    (0..=steps).map(move |step| point(step as f32 / steps as f32))
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            pixmap: Pixmap::new(width, height).expect("a size above zero"),
            transform: Transform::identity(),
        }
    }

    pub fn polygon(&mut self, points: impl IntoIterator<Item = [f32; 2]>, color: u32) {
        self.pixmap.fill_path(
            &path(points),
            &paint(color),
            FillRule::Winding,
            self.transform,
            None,
        );
    }

    pub fn rectangle(&mut self, [left, right]: [f32; 2], [low, high]: [f32; 2], color: u32) {
        self.polygon([[left, low], [right, low], [right, high], [left, high]], color);
    }

    pub fn disc(&mut self, [x, y]: [f32; 2], radius: f32, color: u32) {
        let bounds = Rect::from_xywh(x - radius, y - radius, 2.0 * radius, 2.0 * radius);
        let oval = bounds.and_then(PathBuilder::from_oval).expect("a radius above zero");
        self.pixmap.fill_path(&oval, &paint(color), FillRule::Winding, self.transform, None);
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = [f32; 2]>, width: f32, color: u32) {
        let stroke = Stroke { width, line_join: LineJoin::Round, ..Stroke::default() };
        self.pixmap.stroke_path(&path(points), &paint(color), &stroke, self.transform, None);
    }

    pub fn save(&self, path: &std::path::Path) -> Result<(), Box<dyn Error>> {
        Ok(self.pixmap.save_png(path)?)
    }
}
