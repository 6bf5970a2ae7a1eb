//! One view's pictures and passes, drawn as its outputs need them.

use std::io::{self, Write};

use graver_scene::{
    Color, Encoding, Error, LinearPicture, Pass, Passes, Picture, Renderer, Scene, View,
};

use super::names::Output;
use crate::arguments::{PassName, Render};

/// Millimetres, for a model in metres.
const DEFAULT_DEPTH_SCALE: f64 = 1000.0;

pub struct Shot<'a> {
    renderer: &'a mut Renderer,
    scene: &'a Scene,
    view: &'a View,
    /// The data passes are all drawn together, when the first is needed.
    wanted: Vec<Pass>,
    passes: Option<Passes>,
}

/// One pass of one view.
pub enum Drawn<'a> {
    Color(Picture),
    Light(LinearPicture),
    Data(&'a Passes, Pass),
}

pub fn depth_scale(render: &Render) -> f64 {
    render.depth_scale.unwrap_or(DEFAULT_DEPTH_SCALE)
}

impl<'a> Shot<'a> {
    pub fn new(
        renderer: &'a mut Renderer,
        scene: &'a Scene,
        view: &'a View,
        outputs: &[&Output],
    ) -> Self {
        let wanted = outputs.iter().filter_map(|output| output.pass.data_pass()).collect();
        Self { renderer, scene, view, wanted, passes: None }
    }

    pub fn draw(&mut self, output: &Output) -> Result<Drawn<'_>, Error> {
        let Self { renderer, scene, view, .. } = self;
        let Some(pass) = output.pass.data_pass() else {
            return match output.encoding {
                Encoding::Exr => renderer.linear_picture(scene, view).map(Drawn::Light),
                _ => renderer.render(scene, view).map(Drawn::Color),
            };
        };
        let passes = match self.passes.take() {
            Some(passes) => passes,
            None => renderer.selected_passes(scene, view, &self.wanted)?,
        };
        Ok(Drawn::Data(self.passes.insert(passes), pass))
    }
}

impl Drawn<'_> {
    pub fn is_blank(&self, background: Color) -> bool {
        let pixels = match self {
            Self::Color(picture) => picture.pixels().as_chunks::<4>().0,
            Self::Light(picture) => {
                let [red, green, blue, alpha] = background.to_linear();
                return picture
                    .pixels()
                    .iter()
                    .all(|it| *it == [red * alpha, green * alpha, blue * alpha, alpha]);
            }
            Self::Data(passes, ..) => return passes.is_blank(),
        };
        let is_near = |(byte, wanted): (&u8, u8)| byte.abs_diff(wanted) <= 1;
        let is_background =
            pixels[0][3] == 0 || pixels[0].iter().zip(background.to_srgb8()).all(is_near);
        is_background && pixels.iter().all(|pixel| *pixel == pixels[0])
    }

    pub fn into_picture(self) -> Result<Picture, Error> {
        match self {
            Self::Color(picture) => Ok(picture),
            Self::Light(_) => unreachable!("an EXR file is written as it is"),
            Self::Data(passes, pass) => passes.picture(pass),
        }
    }

    pub fn write(self, out: &mut dyn Write, output: &Output, render: &Render) -> io::Result<()> {
        if let Some(quality) = render.quality.filter(|_| output.encoding == Encoding::Jpeg) {
            return self.into_picture().map_err(io::Error::other)?.write_jpeg(out, quality);
        }
        match self {
            Self::Color(picture) => picture.write(out, output.encoding),
            Self::Light(picture) => picture.write_exr(out),
            Self::Data(passes, _) if output.pass == PassName::Depth16 => {
                passes.write_depth16(out, depth_scale(render))
            }
            Self::Data(passes, pass) if output.pass.is_16_bit() => passes.write_ids(pass, out),
            Self::Data(passes, pass) => passes.write(pass, out, output.encoding),
        }
    }
}
