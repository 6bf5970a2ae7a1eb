//! A scene file's decals.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use graver_engrave::{Align, Artwork, Ink, TextStyle};
use graver_projection::{Angle, Placement, Wrap};
use graver_raster::Texture;
use toml::Spanned;

use super::assets::{Assets, DecalKey, Label, Painted};
use super::given::Given;
use super::schema;
use crate::import::textures::Role;
use crate::world::decal::Decal;
use crate::{Axis, Color, Error, Object, Place, Side, Warning};

pub(super) fn add(
    entry: &Spanned<schema::Decal>,
    object: &mut Object,
    up: Axis,
    assets: &mut Assets<'_>,
) -> Result<(), Error> {
    let text = assets.text;
    let place = || text.place(entry.span());
    let decal = text.within(entry, |entry| {
        let (texture, letter_height) = paint(entry, assets)?;
        make(texture, &placement(entry, up, letter_height)?, object, place, assets)
    })?;
    if decal.landed == 0.0 {
        let cause = "the decal misses its object; check `at`, `from` and the size";
        assets.warnings.push(Warning::new(place(), cause));
    }
    object.decals.push(decal);
    Ok(())
}

/// Copies of a model share a decal, since its visibility is costly to find and to hold.
fn make(
    texture: Arc<Texture>,
    placement: &Placement<f64>,
    object: &Object,
    place: impl Fn() -> Place,
    assets: &mut Assets<'_>,
) -> Result<Arc<Decal>, Error> {
    let new = |texture| Ok(Arc::new(Decal { place: place(), ..object.decal(texture, placement)? }));
    let Some(model) = object.shape.model() else { return new(texture) };
    let key = DecalKey {
        model_address: std::ptr::from_ref(model).addr(),
        texture_address: Arc::as_ptr(&texture).addr(),
        placement: format!("{placement:?}"),
    };
    Ok(match assets.decals.entry(key) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(new(texture)?).clone(),
    })
}

/// `letter_height` is that of the artwork, if it is text.
pub(super) fn placement(
    entry: &schema::Decal,
    up: Axis,
    letter_height: Option<f32>,
) -> Result<Placement<f64>, Error> {
    let from = entry.from.map(|from| match from {
        schema::Source::Side(side) => side.0,
        schema::Source::Vector(vector) => Side::Direction(vector.0.into()),
    });
    let side = from.or(entry.face.map(|it| it.0)).unwrap_or_default();
    let sizes = [entry.width, entry.height, entry.letter_height].iter().flatten().count();
    let conflicts = [
        (entry.face.is_some() && from.is_some(), "give either `face` or `from`, not both"),
        (
            sizes > 1,
            "give one of `width`, `height` and `letter_height`: artwork keeps its proportions",
        ),
        (
            side == Side::Auto && entry.at.is_some(),
            "\"auto\" chooses the position, so leave out `at`",
        ),
        (
            entry.inside && matches!(entry.wrap, Some(schema::Wrap::Flat)),
            "`inside` needs a round wrap",
        ),
    ];
    if let Some((_, cause)) = conflicts.iter().find(|(is_found, _)| *is_found) {
        return Err(Error::malformed(cause));
    }
    let wrap = entry.wrap.map(|wrap| match wrap {
        schema::Wrap::Flat => Wrap::Flat,
        schema::Wrap::Cylinder => Wrap::Cylinder,
        schema::Wrap::Sphere => Wrap::Sphere,
    });
    let by_letters =
        entry.letter_height.zip(letter_height).map(|(it, share)| it.0 / f64::from(share));
    Ok(side
        .placement(up)
        .with_inside(entry.inside)
        .with_mirror(entry.mirror)
        .given(entry.at.map(|it| it.0), Placement::with_at)
        .given(entry.width.map(|it| it.0), Placement::with_width)
        .given(entry.height.map(|it| it.0).or(by_letters), Placement::with_height)
        .given(entry.rotate.map(|it| Angle::from_degrees(it.0)), Placement::with_rotation)
        .given(wrap, Placement::with_wrap))
}

/// What a decal shows.
pub(super) enum Content<'a> {
    Text(&'a Spanned<String>),
    Image(&'a Spanned<String>),
}

pub(super) fn content(entry: &schema::Decal) -> Result<Content<'_>, Error> {
    let is_styled = entry.font.is_some()
        || entry.weight.is_some()
        || entry.font_size.is_some()
        || entry.letter_height.is_some()
        || entry.align.is_some()
        || entry.ink.is_some();
    match (&entry.text, &entry.image) {
        (Some(words), None) => Ok(Content::Text(words)),
        (None, Some(image)) if !is_styled => Ok(Content::Image(image)),
        (None, Some(_)) => Err(Error::malformed(
            "`font`, `weight`, `font_size`, `letter_height`, `align` and `ink` are for `text`",
        )),
        _ => Err(Error::malformed("a decal needs either `text` or `image`")),
    }
}

/// Returns the decal's texture and, for text, its letter height.
fn paint(entry: &schema::Decal, assets: &mut Assets<'_>) -> Result<Painted, Error> {
    let words = match content(entry)? {
        Content::Text(words) => words,
        Content::Image(image) => return Ok((assets.texture(image, Role::Artwork)?, None)),
    };
    let label = Label {
        words: words.get_ref().clone(),
        font: entry.font.as_ref().map(|it| it.get_ref().clone()),
        weight: entry.weight.as_ref().map(|it| *it.get_ref()),
        font_size_bits: entry.font_size.map(|it| it.0.to_bits()),
        align: entry.align,
        ink: entry.ink.as_ref().map(|it| it.get_ref().clone()),
    };
    if let Some(painted) = assets.labels.get(&label) {
        return Ok(painted.clone());
    }
    let artwork = typeset(words, entry, assets)?;
    let texture = Arc::new(Texture::color(artwork.pixels(), artwork.width(), artwork.height())?);
    Ok(assets.labels.entry(label).or_insert((texture, artwork.letter_height())).clone())
}

pub(super) fn typeset(
    words: &Spanned<String>,
    entry: &schema::Decal,
    assets: &mut Assets<'_>,
) -> Result<Artwork, Error> {
    let text = assets.text;
    let align = entry.align.map(|align| match align {
        schema::Align::Left => Align::Left,
        schema::Align::Center => Align::Center,
        schema::Align::Right => Align::Right,
    });
    let style = TextStyle::default()
        .given(entry.font.as_ref().map(|name| assets.font(name)).transpose()?, TextStyle::with_font)
        .given(entry.ink.as_ref().map(|it| text.within(it, ink)).transpose()?, TextStyle::with_ink)
        .given(
            entry.weight.as_ref().map(|it| text.within(it, weight)).transpose()?,
            TextStyle::with_weight,
        )
        .given(entry.font_size.map(|it| it.0 as f32), TextStyle::with_size)
        .given(align, TextStyle::with_align);
    Artwork::from_text(words.get_ref(), &style).map_err(|error| {
        let is_about_font = matches!(error, graver_engrave::Error::UnknownFont { .. });
        text.fault(entry.font.as_ref().filter(|_| is_about_font).unwrap_or(words), &error)
            .caused_by(error)
    })
}

fn ink(entry: &schema::Ink) -> Result<Ink, Error> {
    let names = match entry {
        schema::Ink::Solid(name) => std::slice::from_ref(name),
        schema::Ink::Gradient(names) => names,
    };
    let colors = names.iter().map(|name| name.parse().map(Color::to_srgb8));
    Ok(Ink::gradient(&colors.collect::<Result<Vec<_>, _>>()?)?)
}

fn weight(&weight: &u32) -> Result<u16, Error> {
    let weight = Some(weight).filter(|it| (100..=900).contains(it));
    weight.map(|it| it as u16).ok_or_else(|| Error::malformed("a weight is from 100 to 900"))
}
