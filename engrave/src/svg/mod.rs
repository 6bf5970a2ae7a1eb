//! SVG drawings, by usvg and resvg. Lengths are in the pixels of the painted picture.

mod fonts;
mod ink;
mod parse;
mod shapes;
mod tangle;

use std::panic::AssertUnwindSafe;

use resvg::usvg::Tree;
use tiny_skia::{Pixmap, Transform};

pub(crate) use self::parse::{ReadLink, is_svg};
use crate::Error;
use crate::outline::Outline;

/// The longer side of the painted picture, or a little less.
const SIDE: f32 = 2048.0;

pub(crate) struct Drawing {
    /// Nothing changes it, so a panic cannot leave it half changed.
    tree: AssertUnwindSafe<Tree>,
    /// From the view box to pixels.
    transform: Transform,
    shapes: shapes::Shapes,
    pub size: [u32; 2],
}

impl Drawing {
    pub fn new(bytes: &[u8], read_link: ReadLink<'_>) -> Result<Self, Error> {
        let tree = parse::parse(bytes, read_link)?;
        let sides = [tree.size().width(), tree.size().height()];
        let (short, long) = (sides[0].min(sides[1]), sides[0].max(sides[1]));
        // The shorter side is a whole number, so that rounding the other keeps the proportions.
        let scale = (SIDE * (short / long)).ceil() / short;
        let size = sides.map(|side| (side * scale).round() as u32);
        crate::error::check_dimensions(size[0], size[1])?;
        let transform = Transform::from_scale(size[0] as f32 / sides[0], size[1] as f32 / sides[1]);
        let shapes = shapes::collect(tree.root(), transform, size)?;
        if !shapes.shows_within(size) {
            return Err(Error::EmptySvg);
        }
        Ok(Self { tree: AssertUnwindSafe(tree), transform, shapes, size })
    }

    /// Returns the pixels, with straight alpha.
    pub fn paint(&self) -> Vec<u8> {
        let Some(mut pixmap) = Pixmap::new(self.size[0], self.size[1]) else { return Vec::new() };
        resvg::render(&self.tree, self.transform, &mut pixmap.as_mut());
        pixmap.take_demultiplied()
    }

    /// Returns the edges of the ink, in artwork coordinates.
    pub fn outlines(&self) -> Vec<Outline> {
        if self.shapes.needs_tracing || tangle::is_tangled(&self.shapes.layers) {
            ink::trace(&self.paint(), self.size)
        } else {
            ink::compose(&self.shapes, self.size)
        }
    }
}
