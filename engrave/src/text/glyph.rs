//! A glyph's curves as polygons, in ems with y down.

use cosmic_text::skrifa::instance::{Location, Size};
use cosmic_text::skrifa::outline::{DrawSettings, OutlinePen};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::outline::{Flattener, Outline, signed_area};

/// Returns the glyph's outlines, to within `tolerance` ems, or `None` if it is a font's box for a
/// missing character, or is drawn only in colour.
pub(super) fn outlines(
    font: &FontRef<'_>,
    id: GlyphId,
    location: &Location,
    tolerance: f32,
) -> Option<Vec<Outline>> {
    let em = f32::from(font.metrics(Size::unscaled(), location).units_per_em.max(1));
    let mut pen = Pen { flattener: Flattener::new(tolerance), em };
    let glyph = font.outline_glyphs().get(id).filter(|_| id != GlyphId::NOTDEF)?;
    glyph.draw(DrawSettings::unhinted(Size::unscaled(), location), &mut pen).ok()?;
    let mut outlines = pen.flattener.finish();
    // TrueType and PostScript glyphs wind in opposite ways, and would cancel where they overlap.
    if outlines.iter().map(|outline| signed_area(outline)).sum::<f32>() < 0.0 {
        outlines.iter_mut().for_each(|outline| outline.reverse());
    }
    (!outlines.is_empty() || font.color_glyphs().get(id).is_none()).then_some(outlines)
}

/// Tells whether a glyph is drawn by an outline, or is meant to be blank. Fonts of bitmaps and of
/// SVG pictures often have a blank outline for each.
pub(super) fn has_outline(font: &FontRef<'_>, id: GlyphId) -> bool {
    let is_picture = || {
        let is_svg = font.svg().is_ok_and(|table| matches!(table.glyph_data(id), Ok(Some(_))));
        let bitmap = font.bitmap_strikes().glyph_for_size(Size::unscaled(), id);
        is_svg || bitmap.is_some_and(|it| it.width > 1 && it.height > 1)
    };
    outlines(font, id, &Location::default(), 0.01).is_some_and(|it| !it.is_empty() || !is_picture())
}

struct Pen {
    flattener: Flattener,
    em: f32,
}

impl Pen {
    fn point(&self, x: f32, y: f32) -> [f32; 2] {
        [x / self.em, -y / self.em]
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.flattener.start(self.point(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.flattener.curve(&[self.point(x, y)]);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.flattener.curve(&[self.point(cx, cy), self.point(x, y)]);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.flattener.curve(&[self.point(cx0, cy0), self.point(cx1, cy1), self.point(x, y)]);
    }

    fn close(&mut self) {}
}
