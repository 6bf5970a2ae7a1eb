//! A face, with the place on its axes if it is variable.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source, Stretch, Style, Weight};
use cosmic_text::skrifa::instance::{Location, LocationRef, Size};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::string::StringId;
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag, attribute};

pub(super) const WEIGHT: Tag = Tag::new(b"wght");
const SLANT: Tag = Tag::new(b"slnt");
const ITALIC: Tag = Tag::new(b"ital");

/// OS/2's classes of width, from 1.
const STRETCHES: [Stretch; 9] = [
    Stretch::UltraCondensed,
    Stretch::ExtraCondensed,
    Stretch::Condensed,
    Stretch::SemiCondensed,
    Stretch::Normal,
    Stretch::SemiExpanded,
    Stretch::Expanded,
    Stretch::ExtraExpanded,
    Stretch::UltraExpanded,
];

#[derive(Clone, Debug)]
pub(crate) struct Face {
    /// Its weight and style are those of the place on the axes.
    pub info: FaceInfo,
    /// The axes other than weight, which the shaper knows nothing of.
    pub axes: Vec<(Tag, f32)>,
}

/// Describes the first face in a file. Unlike `fontdb`, this needs no names, which subset fonts
/// and icon fonts lack.
pub(super) fn describe(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Option<FaceInfo> {
    let bytes = Arc::new(bytes);
    let font = FontRef::from_index((*bytes).as_ref(), 0).ok()?;
    font.outline_glyphs().format()?;
    let name = |id| font.localized_strings(id).english_or_first().map(|it| it.to_string());
    let width = font
        .os2()
        .ok()
        .and_then(|it| STRETCHES.get(usize::from(it.us_width_class()).checked_sub(1)?));
    let is_upright = font.attributes().style == attribute::Style::Normal;
    Some(FaceInfo {
        id: ID::dummy(),
        index: 0,
        families: vec![(
            name(StringId::FAMILY_NAME).unwrap_or_default(),
            Language::English_UnitedStates,
        )],
        post_script_name: name(StringId::POSTSCRIPT_NAME).unwrap_or_default(),
        style: if is_upright { Style::Normal } else { Style::Italic },
        weight: Weight(font.attributes().weight.value() as u16),
        stretch: width.copied().unwrap_or_default(),
        monospaced: font.metrics(Size::unscaled(), LocationRef::default()).is_monospace,
        source: Source::Binary(bytes.clone()),
    })
}

/// Hands `read` a face's tables.
pub(super) fn with_tables<T>(
    info: &FaceInfo,
    read: impl FnOnce(FontRef<'_>) -> Option<T>,
) -> Option<T> {
    let mut fonts = Database::new();
    let id = fonts.push_face_info(info.clone());
    fonts.with_face_data(id, |data, index| read(FontRef::from_index(data, index).ok()?))?
}

impl Face {
    /// A static face, or a variable one's default.
    pub fn plain(info: &FaceInfo) -> Self {
        Self { info: info.clone(), axes: Vec::new() }
    }

    /// A variable font's default may be any of its weights, and is often the thinnest.
    pub(super) fn regular(info: &FaceInfo) -> Self {
        let mut named = Self::styles(info).into_iter();
        let regular = named.find(|(name, _)| name.eq_ignore_ascii_case("regular"));
        regular.map_or(Self::plain(info), |it| it.1).with_weight(Some(Weight::NORMAL.0))
    }

    /// The face by the name of its style, or a variable one's named instances.
    pub(super) fn styles(info: &FaceInfo) -> Vec<(String, Self)> {
        let read = |font: FontRef<'_>| {
            let name = |id| Some(font.localized_strings(id).english_or_first()?.to_string());
            if font.named_instances().is_empty() {
                let style =
                    name(StringId::TYPOGRAPHIC_SUBFAMILY_NAME).or(name(StringId::SUBFAMILY_NAME));
                return Some(vec![(style?, Self::plain(info))]);
            }
            let instances = font.named_instances().iter().filter_map(|instance| {
                let place = font.axes().iter().map(|axis| axis.tag()).zip(instance.user_coords());
                Some((name(instance.subfamily_name_id())?, Self::at(info, place)))
            });
            Some(instances.collect())
        };
        with_tables(info, read).unwrap_or_default()
    }

    fn at(info: &FaceInfo, place: impl Iterator<Item = (Tag, f32)>) -> Self {
        let mut face = Self::plain(info);
        for (tag, value) in place {
            if tag == WEIGHT {
                face.info.weight = Weight(value.round() as u16);
                continue;
            } else if [SLANT, ITALIC].contains(&tag) && value != 0.0 {
                face.info.style = Style::Italic;
            }
            face.axes.push((tag, value));
        }
        face
    }

    /// Goes as near to a weight as the face can.
    pub(super) fn with_weight(mut self, weight: Option<u16>) -> Self {
        let nearest = |font: FontRef<'_>| {
            let axis = font.axes().get_by_tag(WEIGHT)?;
            Some(Weight(f32::from(weight?).max(axis.min_value()).min(axis.max_value()) as u16))
        };
        self.info.weight = with_tables(&self.info, nearest).unwrap_or(self.info.weight);
        self
    }

    pub(super) fn location(&self, font: &FontRef<'_>) -> Location {
        let weight = (WEIGHT, f32::from(self.info.weight.0));
        font.axes().location(self.axes.iter().copied().chain([weight]))
    }

    /// The height of its capitals, in ems. The font's own figure is often missing or wrong.
    pub(super) fn capital_height(&self) -> f32 {
        const USUAL: f32 = 0.7;
        let measure = |font: FontRef<'_>| {
            let location = self.location(&font);
            let glyphs = font.glyph_metrics(Size::unscaled(), &location);
            let top = |letter: char| Some(glyphs.bounds(font.charmap().map(letter)?)?.y_max);
            let metrics = font.metrics(Size::unscaled(), &location);
            let height = "HIETA".chars().find_map(top).or(metrics.cap_height)?;
            Some(height / f32::from(metrics.units_per_em.max(1))).filter(|&it| it > 0.0)
        };
        with_tables(&self.info, measure).unwrap_or(USUAL)
    }
}
