//! The flags that make artwork and place it.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueEnum};
use graver_engrave::{Artwork, Font, Ink, TextStyle};
use graver_scene::projection::{Angle, Placement, Wrap};
use graver_scene::{Axis, Picture};

use super::given::Given;
use super::values::{self, Colors};
use crate::messages::Failure;

#[derive(Debug, Args)]
#[command(next_help_heading = "Artwork", group = ArgGroup::new("artwork").args(["text", "image"]))]
pub struct ArtworkFlags {
    /// Words to put on the model, in any script; a line break starts a new line
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// A picture to put on the model: a file or a data: URI
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// An installed font's name, or a font file [default: the built-in bold sans]
    #[arg(long, value_name = "NAME|FILE", requires = "text", conflicts_with = "image")]
    font: Option<PathBuf>,
    /// The text's colour; several make a gradient [default: black]
    #[arg(long, value_name = "COLOR[,COLOR...]", value_parser = values::colors, requires = "text",
        conflicts_with = "image")]
    ink: Option<Colors>,
    /// The side to project from: an axis or a vector [default: the model's front]
    #[arg(long, value_name = "SIDE", value_parser = values::direction, allow_hyphen_values = true,
        requires = "artwork")]
    from: Option<[f64; 3]>,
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
    /// Turn it anticlockwise
    #[arg(long, value_name = "DEGREES", value_parser = values::angle, allow_hyphen_values = true,
        requires = "artwork")]
    rotate: Option<Angle<f64>>,
    /// Lay it flat, or wrap it round the up axis or the centre [default: flat]
    #[arg(long, requires = "artwork")]
    wrap: Option<WrapName>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum WrapName {
    Flat,
    Cylinder,
    Sphere,
}

impl ArtworkFlags {
    /// Makes the artwork, if any was asked for.
    pub fn artwork(&self) -> Result<Option<Artwork>, Failure> {
        if let Some(text) = &self.text {
            let artwork = self.style().and_then(|style| Artwork::from_text(text, &style));
            return artwork.map(Some).map_err(|error| match error {
                graver_engrave::Error::File { path, cause, .. } => Failure::in_file(&path, cause),
                other => Failure::new(other),
            });
        }
        let Some(image) = &self.image else { return Ok(None) };
        let picture = read_picture(image)?;
        let [width, height] = picture.size();
        Artwork::from_rgba(picture.into_pixels(), width, height).map(Some).map_err(Failure::new)
    }

    fn style(&self) -> Result<TextStyle, graver_engrave::Error> {
        let colors = self
            .ink
            .as_ref()
            .map(|it| it.0.iter().map(|color| color.to_srgb8()).collect::<Vec<_>>());
        Ok(TextStyle::default()
            .given(self.font.as_deref().map(font).transpose()?, TextStyle::with_font)
            .given(colors.as_deref().map(Ink::gradient).transpose()?, TextStyle::with_ink))
    }

    pub fn placement(&self, up: Axis) -> Placement<f64> {
        let wrap = self.wrap.map(|name| match name {
            WrapName::Flat => Wrap::Flat,
            WrapName::Cylinder => Wrap::Cylinder,
            WrapName::Sphere => Wrap::Sphere,
        });
        Placement::default()
            .with_up(up.vector())
            .with_from(self.from.map_or(up.front().vector(), Into::into))
            .given(self.at, Placement::with_at)
            .given(self.width, Placement::with_width)
            .given(self.height, Placement::with_height)
            .given(self.rotate, Placement::with_rotation)
            .given(wrap, Placement::with_wrap)
    }

    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.image.iter().chain(&self.font).filter(|path| path.is_file()).cloned()
    }

    pub fn is_given(&self) -> bool {
        self.text.is_some() || self.image.is_some()
    }
}

fn read_picture(image: &Path) -> Result<Picture, Failure> {
    let Some(uri) = image.to_str().filter(|text| text.trim_start().starts_with("data:")) else {
        return Picture::open_upright(image).map_err(|error| Failure::loading(image, &error));
    };
    let bytes = graver_engrave::decode_data_uri(uri).map_err(Failure::new)?;
    Picture::decode_upright(&bytes, "").map_err(Failure::new)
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
