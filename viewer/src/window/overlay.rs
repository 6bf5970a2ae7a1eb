//! Text over the picture: the keys, and the error of a load that failed.

use std::error::Error;

use graver_engrave::{Align, Artwork, Ink, TextStyle};
use graver_scene::raster::{Pass, Rasterizer, Sprite, SpriteLayer, Target, Texture};

use super::input::KEYS;

const TEXT_PIXELS: f32 = 15.0;
const PADDING: f32 = 14.0;
const MOST_ERROR_LINES: usize = 8;

/// Columns of text on a panel.
#[derive(Debug)]
pub struct Panel {
    columns: Vec<Texture>,
    color: [f32; 4],
    padding: f32,
    is_at_top: bool,
}

impl Panel {
    pub fn keys(scale: f32) -> Result<Self, Box<dyn Error>> {
        let [keys, meanings] = [0, 1].map(|column| KEYS.map(|row| row[column]).join("\n"));
        let columns =
            vec![column(&keys, [255, 214, 120, 255], scale)?, column(&meanings, [255; 4], scale)?];
        Ok(Self {
            columns,
            color: [0.004, 0.005, 0.008, 0.93],
            padding: PADDING * scale,
            is_at_top: true,
        })
    }

    pub fn error(message: &str, scale: f32, window_width: u32) -> Result<Self, Box<dyn Error>> {
        let per_line = ((window_width as f32 / (0.68 * TEXT_PIXELS * scale)) as usize).max(20);
        let lines = message.lines().flat_map(|line| wrapped(line, per_line));
        let text = lines.take(MOST_ERROR_LINES).collect::<Vec<_>>().join("\n");
        // The error may well be that no font has some character.
        let plain = || column(&text.replace(|it: char| !it.is_ascii(), "?"), [255; 4], scale);
        let columns = vec![column(&text, [255; 4], scale).or_else(|_| plain())?];
        Ok(Self {
            columns,
            color: [0.3, 0.008, 0.008, 0.95],
            padding: PADDING * scale,
            is_at_top: false,
        })
    }

    pub fn draw(
        &self,
        pixels: &mut [u32],
        [width, height]: [u32; 2],
    ) -> Result<(), Box<dyn Error>> {
        let padding = self.padding.round();
        let across =
            self.columns.iter().map(|it| it.width() as f32 + padding).sum::<f32>() + padding;
        let down =
            self.columns.iter().map(Texture::height).max().unwrap_or(0) as f32 + 2.0 * padding;
        let top = if self.is_at_top { 0.0 } else { height as f32 - down };
        let white = Texture::color(&[255; 4], 1, 1)?;
        let at = |texture, x, y| Sprite::new(texture).with_pivot([0.0; 2]).with_position([x, y]);

        let mut layer = SpriteLayer::pixels(width, height);
        layer.push(at(&white, 0.0, top).with_scale([across, down]).with_tint(self.color));
        let mut left = padding;
        for column in &self.columns {
            layer.push(at(column, left, top + padding));
            left += column.width() as f32 + padding;
        }
        let mut pass = Pass::new().with_kept_color();
        pass.draw_sprites(&layer)?;
        Ok(Rasterizer::new().render(&pass, &mut Target::xrgb(pixels, width, height)?)?)
    }
}

fn column(text: &str, ink: [u8; 4], scale: f32) -> Result<Texture, Box<dyn Error>> {
    let style = TextStyle::default().with_size(TEXT_PIXELS * scale).with_align(Align::Left);
    let artwork = Artwork::from_text(text, &style.with_ink(Ink::solid(ink)))?;
    Ok(Texture::color(artwork.pixels(), artwork.width(), artwork.height())?)
}

fn wrapped(line: &str, per_line: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split_inclusive([' ', '/']) {
        match lines.last_mut() {
            Some(last) if last.chars().count() + word.chars().count() <= per_line => {
                last.push_str(word)
            }
            _ => lines.push(word.chars().take(per_line).collect()),
        }
    }
    lines
}
