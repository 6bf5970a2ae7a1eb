//! The flags that make artwork and place it.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueEnum, value_parser};
use graver_engrave::{Artwork, Font, Ink, TextStyle};
use graver_scene::projection::{Angle, Placement, Wrap};
use graver_scene::{Axis, Importer, Side};

use super::given::Given;
use super::values::{self, Colors};
use crate::messages::Failure;

#[derive(Debug, Args)]
#[command(next_help_heading = "Artwork", group = ArgGroup::new("artwork").args(["text", "image"]))]
pub struct ArtworkFlags {
    /// Words to put on the model, in any script; a line break starts a new line
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// A picture to put on the model: a file, SVG included, or a data: URI
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// An installed font's name, such as 'Inter Bold Italic', or a font file [default: the built-in bold sans]
    #[arg(long, value_name = "NAME|FILE", requires = "text", conflicts_with = "image")]
    font: Option<PathBuf>,
    /// The font's weight: 400 is regular and 700 bold [default: the font's own]
    #[arg(long, value_name = "100..900", value_parser = value_parser!(u16).range(100..=900),
        requires = "text", conflicts_with = "image")]
    weight: Option<u16>,
    /// The text's colour; several make a gradient [default: black]
    #[arg(long, value_name = "COLOR[,COLOR...]", value_parser = values::colors, requires = "text",
        conflicts_with = "image")]
    ink: Option<Colors>,
    /// The side to project from: auto for the largest flat place; front, back, left, right, top or
    /// bottom; an axis; or a vector [default: front]
    #[arg(long, value_name = "SIDE", value_parser = values::side, allow_hyphen_values = true,
        requires = "artwork")]
    from: Option<Side>,
    /// A point on the line through the artwork's centre [default: the model's centre]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::numbers::<3>, allow_hyphen_values = true,
        requires = "artwork")]
    at: Option<[f64; 3]>,
    /// The whole artwork's width in model units [default: to fit the model]
    #[arg(long, value_name = "W", value_parser = values::positive, allow_hyphen_values = true,
        requires = "artwork")]
    width: Option<f64>,
    /// Its height, in place of a width
    #[arg(long, value_name = "H", value_parser = values::positive, allow_hyphen_values = true,
        requires = "artwork", conflicts_with = "width")]
    height: Option<f64>,
    /// The height of a capital letter, whatever the text, in place of either
    #[arg(long, value_name = "H", value_parser = values::positive, allow_hyphen_values = true,
        requires = "text", conflicts_with_all = ["image", "width", "height"])]
    letter_height: Option<f64>,
    /// Turn it anticlockwise
    #[arg(long, value_name = "DEGREES", value_parser = values::angle, allow_hyphen_values = true,
        requires = "artwork")]
    rotate: Option<Angle<f64>>,
    /// Lay it flat, or wrap it round the up axis or the centre [default: flat]
    #[arg(long, requires = "artwork")]
    wrap: Option<WrapName>,
    /// Wrap it on the inner wall, as in a ring
    #[arg(long, requires = "artwork")]
    inside: bool,
    /// Swap its left and right, for a stamp or a mould
    #[arg(long, requires = "artwork")]
    mirror: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum WrapName {
    Flat,
    Cylinder,
    Sphere,
}

impl ArtworkFlags {
    /// Refuses the contradictions that depend on flags' values.
    pub fn check(&self) -> Result<(), Failure> {
        if self.from == Some(Side::Auto) && self.at.is_some() {
            Err(Failure::usage("--from auto chooses the position, so leave out --at"))
        } else if self.inside && self.wrap == Some(WrapName::Flat) {
            Err(Failure::usage("--inside wraps round a cylinder or a sphere, so drop --wrap flat"))
        } else {
            Ok(())
        }
    }

    /// Makes the artwork, if any was asked for. Also returns the files that an SVG links to.
    pub fn artwork(
        &self,
        importer: Importer<'_>,
    ) -> Result<(Option<Artwork>, Vec<PathBuf>), Failure> {
        if let Some(text) = &self.text {
            let artwork = self.style().and_then(|style| Artwork::from_text(text, &style));
            return artwork.map(|it| (Some(it), Vec::new())).map_err(|error| match error {
                graver_engrave::Error::File { path, cause, .. } => Failure::in_file(&path, cause),
                other => Failure::new(other),
            });
        }
        let Some(image) = &self.image else { return Ok(Default::default()) };
        importer.artwork(image).map(|(it, linked)| (Some(it), linked)).map_err(|error| {
            // A data: URI is no name to print.
            if error.place().file().is_some() {
                Failure::loading(image, &error)
            } else {
                Failure::new(error)
            }
        })
    }

    fn style(&self) -> Result<TextStyle, graver_engrave::Error> {
        let colors = self
            .ink
            .as_ref()
            .map(|it| it.0.iter().map(|color| color.to_srgb8()).collect::<Vec<_>>());
        Ok(TextStyle::default()
            .given(self.font.as_deref().map(font).transpose()?, TextStyle::with_font)
            .given(self.weight, TextStyle::with_weight)
            .given(colors.as_deref().map(Ink::gradient).transpose()?, TextStyle::with_ink))
    }

    /// `letter_height` is that of the artwork, if it is text.
    pub fn placement(&self, up: Axis, letter_height: Option<f32>) -> Placement<f64> {
        let by_letters =
            self.letter_height.zip(letter_height).map(|(it, share)| it / f64::from(share));
        self.unsized_placement(up)
            .given(self.width, Placement::with_width)
            .given(self.height.or(by_letters), Placement::with_height)
    }

    /// The placement at the size that fits.
    pub fn unsized_placement(&self, up: Axis) -> Placement<f64> {
        let wrap = self.wrap.map(|name| match name {
            WrapName::Flat => Wrap::Flat,
            WrapName::Cylinder => Wrap::Cylinder,
            WrapName::Sphere => Wrap::Sphere,
        });
        (self.from.unwrap_or_default().placement(up))
            .with_inside(self.inside)
            .with_mirror(self.mirror)
            .given(self.at, Placement::with_at)
            .given(self.rotate, Placement::with_rotation)
            .given(wrap, Placement::with_wrap)
    }

    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.image.iter().chain(&self.font).filter(|path| path.is_file()).cloned()
    }

    pub fn image_file(&self) -> Option<&Path> {
        self.image.as_deref().filter(|path| path.is_file())
    }

    /// Tells whether the flags leave the artwork flat on the middle of the front.
    pub fn has_default_place(&self) -> bool {
        let is_flat = self.wrap.is_none_or(|wrap| wrap == WrapName::Flat) && !self.inside;
        is_flat && self.from.is_none() && self.at.is_none()
    }

    pub fn is_given(&self) -> bool {
        self.text.is_some() || self.image.is_some()
    }
}

fn font(name: &Path) -> Result<Font, graver_engrave::Error> {
    // Family names hold no slash, and a dot only before a number.
    let has_extension = name
        .extension()
        .and_then(|it| it.to_str())
        .is_some_and(|it| it.starts_with(char::is_alphabetic));
    if name.is_file() || has_extension || name.components().count() > 1 {
        Font::open(name)
    } else {
        Ok(Font::named(name.to_string_lossy()))
    }
}
