//! Text over the picture: the keys, a caption, and the error of a load that failed.

use std::error::Error;

use graver::HELP;
use graver_engrave::{Align, Artwork, Ink, TextStyle};
use graver_scene::raster::{Pass, Rasterizer, Sprite, SpriteLayer, Target, Texture};

const TEXT_PIXELS: f32 = 15.0;
/// The height of a line, in ems.
const LINE: f32 = 1.2;
const PADDING: f32 = 14.0;
const MOST_MESSAGE_LINES: usize = 8;
const DARK: [f32; 4] = [0.004, 0.005, 0.008, 0.93];
const RED: [f32; 4] = [0.3, 0.008, 0.008, 0.95];

/// The controls that the web page does not have.
const OWN_HELP: [[&str; 2]; 2] = [["F12", "save a screenshot"], ["Esc", "quit"]];

/// All that the overlay depends on.
#[derive(Debug, Default, PartialEq)]
pub struct Words {
    pub shows_keys: bool,
    pub error: Option<String>,
    pub caption: Option<String>,
    pub scale: f32,
    pub size: [u32; 2],
}

#[derive(Debug, Default)]
pub struct Overlay {
    made_for: Words,
    panels: Vec<Panel>,
}

/// Columns of text on a ground.
#[derive(Debug)]
struct Panel {
    columns: Vec<Texture>,
    color: [f32; 4],
    padding: f32,
    is_at_top: bool,
}

impl Overlay {
    pub fn draw(&mut self, words: Words, pixels: &mut [u32]) -> Result<(), Box<dyn Error>> {
        if words != self.made_for {
            let keys = words.shows_keys.then(|| Panel::keys(&words));
            let caption = words.caption.as_ref().map(|text| Panel::message(text, DARK, &words));
            let error = words.error.as_ref().map(|text| Panel::message(text, RED, &words));
            self.panels = keys.into_iter().chain(error.or(caption)).collect::<Result<_, _>>()?;
            self.made_for = words;
        }
        self.panels.iter().try_for_each(|panel| panel.draw(pixels, self.made_for.size))
    }
}

impl Panel {
    /// The text shrinks to fit a low window.
    fn keys(words: &Words) -> Result<Self, Box<dyn Error>> {
        let rows = [&HELP[..], &OWN_HELP].concat();
        let height = rows.len() as f32 * LINE * TEXT_PIXELS + 2.0 * PADDING;
        let scale = words.scale.min(words.size[1] as f32 / height).max(0.5);
        let [keys, meanings] =
            [0, 1].map(|at| Vec::from_iter(rows.iter().map(|row| row[at])).join("\n"));
        let columns =
            vec![column(&keys, [255, 214, 120, 255], scale)?, column(&meanings, [255; 4], scale)?];
        Ok(Self { columns, color: DARK, padding: PADDING * scale, is_at_top: true })
    }

    fn message(message: &str, color: [f32; 4], words: &Words) -> Result<Self, Box<dyn Error>> {
        let scale = words.scale;
        let per_line = ((words.size[0] as f32 / (0.68 * TEXT_PIXELS * scale)) as usize).max(20);
        let lines = message.lines().flat_map(|line| wrapped(line, per_line));
        let text = lines.take(MOST_MESSAGE_LINES).collect::<Vec<_>>().join("\n");
        // No font may have some character of a name.
        let plain = || column(&text.replace(|it: char| !it.is_ascii(), "?"), [255; 4], scale);
        let columns = vec![column(&text, [255; 4], scale).or_else(|_| plain())?];
        Ok(Self { columns, color, padding: PADDING * scale, is_at_top: false })
    }

    fn draw(&self, pixels: &mut [u32], [width, height]: [u32; 2]) -> Result<(), Box<dyn Error>> {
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
