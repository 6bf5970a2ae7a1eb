//! Shaping text, and putting its glyphs in lines.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use cosmic_text::fontdb::{Database, FaceInfo, ID};
use cosmic_text::skrifa::instance::{Location, Size};
use cosmic_text::skrifa::{FontRef, MetadataProvider};
use cosmic_text::{Attrs, Buffer, Family, FontSystem, LayoutGlyph, Metrics, Shaping, Wrap};

use super::face::{Face, WEIGHT};
use super::{glyph, installed};
use crate::Error;
use crate::outline::Outline;

const LINE_HEIGHT: f32 = 1.2;
/// The size that text is shaped at. Being a power of two, it divides out exactly.
const SHAPING_SIZE: f32 = 1024.0;
/// A private family name for the chosen face, so that another font of the same name is never used.
const CHOSEN: &str = "graver chosen face";

/// Glyphs in place, and the box that their lines fill.
pub(super) struct Layout {
    pub outlines: Vec<Outline>,
    pub low: [f32; 2],
    pub high: [f32; 2],
}

struct Glyph {
    outlines: Vec<Outline>,
    /// How much further it advances than the shaper thinks, which varies only weight.
    widening: f32,
}

pub(super) struct Typesetter<'a> {
    pub face: &'a Face,
    /// The share of each line that lies to the left of zero.
    pub lead: f32,
    /// How far chords may stray from curves.
    pub tolerance: f32,
}

impl Typesetter<'_> {
    pub fn lay_out(&self, text: &str, fallbacks: &[&FaceInfo]) -> Result<Layout, Error> {
        let (mut fonts, chosen) = self.shaper(fallbacks)?;
        let FaceInfo { weight, style, stretch, .. } = self.face.info;
        let attributes =
            Attrs::new().family(Family::Name(CHOSEN)).weight(weight).style(style).stretch(stretch);
        let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, LINE_HEIGHT));
        buffer.set_wrap(Wrap::None);
        buffer.set_text(text, &attributes, Shaping::Advanced, Some(cosmic_text::Align::Left));
        buffer.shape_until_scroll(&mut fonts, false);

        let mut shapes = HashMap::new();
        let (mut outlines, mut widest) = (Vec::new(), 0.0_f32);
        for line in buffer.layout_runs() {
            let key = |glyph: &LayoutGlyph| (glyph.font_id, glyph.glyph_id);
            for glyph in line.glyphs {
                if let Entry::Vacant(entry) = shapes.entry(key(glyph)) {
                    let shape = self.draw(&fonts, glyph, glyph.font_id == chosen);
                    let cluster = glyph.start..glyph.end;
                    entry.insert(
                        shape.ok_or_else(|| missing(&fonts, line.text, cluster, line.line_i))?,
                    );
                }
            }
            let mut glyphs: Vec<_> = line.glyphs.iter().map(|it| (it, &shapes[&key(it)])).collect();
            glyphs.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
            let width = line.line_w + glyphs.iter().map(|it| it.1.widening).sum::<f32>();
            widest = widest.max(width / SHAPING_SIZE);
            let mut left = glyphs.first().map_or(0.0, |it| it.0.x);
            for (glyph, shape) in glyphs {
                let x = (glyph.x - left - width * self.lead) / SHAPING_SIZE + glyph.x_offset;
                let y = (line.line_y + glyph.y) / SHAPING_SIZE - glyph.y_offset;
                let placed =
                    |outline: &Outline| outline.iter().map(|[dx, dy]| [x + dx, y + dy]).collect();
                outlines.extend(shape.outlines.iter().map(placed));
                left -= shape.widening;
            }
        }
        let high = [widest * (1.0 - self.lead), text.split('\n').count() as f32 * LINE_HEIGHT];
        Ok(Layout { outlines, low: [-widest * self.lead, 0.0], high })
    }

    /// Returns a shaper that prefers the face, and the face's id in it.
    fn shaper(&self, fallbacks: &[&FaceInfo]) -> Result<(FontSystem, ID), Error> {
        let (mut fonts, info) = (Database::new(), &self.face.info);
        let families = info.families.iter().map(|&(_, language)| (CHOSEN.to_owned(), language));
        let chosen =
            fonts.push_face_info(FaceInfo { families: families.collect(), ..info.clone() });
        fonts.push_face_info(installed::embedded(installed::BOLD)?.info);
        fallbacks.iter().for_each(|&face| _ = fonts.push_face_info(face.clone()));
        // A fixed locale, so that the same fonts give the same artwork for every user.
        Ok((FontSystem::new_with_locale_and_db("en-US".to_owned(), fonts), chosen))
    }

    fn draw(&self, fonts: &FontSystem, glyph: &LayoutGlyph, is_chosen: bool) -> Option<Glyph> {
        let draw = |data: &[u8], index: u32| {
            let (font, id) = (FontRef::from_index(data, index).ok()?, glyph.glyph_id.into());
            let shaped = font.axes().location([(WEIGHT, f32::from(glyph.font_weight.0))]);
            let drawn = if is_chosen { self.face.location(&font) } else { shaped.clone() };
            let advance =
                |at: &Location| font.glyph_metrics(Size::new(SHAPING_SIZE), at).advance_width(id);
            Some(Glyph {
                outlines: glyph::outlines(&font, id, &drawn, self.tolerance)?,
                widening: advance(&drawn).zip(advance(&shaped)).map_or(0.0, |(new, old)| new - old),
            })
        };
        fonts.db().with_face_data(glyph.font_id, draw)?
    }
}

/// Names the character at fault in a cluster, which may be an accent rather than its letter.
fn missing(
    fonts: &FontSystem,
    line: &str,
    cluster: std::ops::Range<usize>,
    line_index: usize,
) -> Error {
    let is_mapped = |character: char| {
        let maps =
            |data: &[u8], index| FontRef::from_index(data, index).ok()?.charmap().map(character);
        fonts.db().faces().any(|face| fonts.db().with_face_data(face.id, maps).flatten().is_some())
    };
    let mut members = line.char_indices().zip(1..).filter(|((at, _), _)| cluster.contains(at));
    let culprit = members.clone().find(|&((_, character), _)| !is_mapped(character));
    let ((_, character), column) =
        culprit.or_else(|| members.next()).unwrap_or(((0, '\u{FFFD}'), 1));
    Error::MissingGlyph { character, line: line_index + 1, column }
}
