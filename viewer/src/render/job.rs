//! Rendering one input to its outputs.

use std::io::{self, Cursor, Write};
use std::path::Path;

use graver_scene::projection::Angle;
use graver_scene::{Document, Passes, Picture, View};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageFormat};
use indicatif::ProgressBar;

use super::names::{Encoding, Names};
use crate::arguments::{Pass, Render};
use crate::artwork::Decal;
use crate::messages::Failure;
use crate::output::{self, Inputs, gif, npy};
use crate::source::{Loader, Source};

/// What is the same for every input of a batch.
pub struct Job<'a> {
    pub render: &'a Render,
    pub loader: &'a Loader<'a>,
    pub names: &'a Names,
    pub decal: Option<&'a Decal<'a>>,
    /// What the rest of the batch reads.
    pub inputs: &'a Inputs,
    pub progress: &'a ProgressBar,
}

/// One input, ready to draw.
struct Shoot {
    document: Document,
    view: View,
    frames: u32,
    /// The latest frame's depth, normals and mask, which come together.
    passes: Option<(u32, Passes)>,
}

enum Drawn<'a> {
    Color(Picture),
    Data(&'a Passes, Pass),
}

impl Job<'_> {
    pub fn run(&self, source: &Source) -> Result<(), Failure> {
        let (name, names) = (source.name(), self.names);
        let mut shoot = self.prepare(source)?;
        let background = shoot.document.scene.background().to_srgb8();
        if names.is_animation() {
            return names.passes.iter().try_for_each(|&pass| {
                let first = shoot.draw(0, pass).map_err(|error| Failure::loading(name, &error))?;
                self.check_in_view(name, &first, background)?;
                self.write(source, 0, pass, |out| {
                    let draw = |frame| {
                        shoot.draw(frame, pass).map(Drawn::into_picture).map_err(io::Error::other)
                    };
                    gif::write(out, names.frames, draw, || self.progress.inc(1))
                })
            });
        }
        for frame in 0..names.frames {
            for &pass in &names.passes {
                let drawn =
                    shoot.draw(frame, pass).map_err(|error| Failure::loading(name, &error))?;
                if frame == 0 && pass == names.passes[0] {
                    self.check_in_view(name, &drawn, background)?;
                }
                self.write(source, frame, pass, |out| encode(out, drawn, names.encoding))?;
                self.progress.inc(1);
            }
        }
        Ok(())
    }

    fn prepare(&self, source: &Source) -> Result<Shoot, Failure> {
        let failure = |error| Failure::loading(source.name(), &error);
        let document = self.loader.document(source).map_err(failure)?;
        let document = self.loader.dress(source, document, &self.render.looking, self.decal)?;
        let own: Inputs = document.files.iter().map(AsRef::as_ref).chain(source.path()).collect();
        for path in self.names.all(source) {
            own.protect(&path).and(self.inputs.protect(&path))?;
        }
        let framing = document.framing.clone().with_room_to_turn(self.render.turntable.is_some());
        let view = framing.view(&document.scene, document.size).map_err(failure)?;
        Ok(Shoot { document, view, frames: self.names.frames, passes: None })
    }

    fn check_in_view(
        &self,
        name: &Path,
        drawn: &Drawn<'_>,
        background: [u8; 4],
    ) -> Result<(), Failure> {
        let is_blank = match drawn {
            Drawn::Color(picture) => {
                let pixels = picture.pixels().as_chunks::<4>().0;
                let is_near = |(byte, wanted): (&u8, u8)| byte.abs_diff(wanted) <= 1;
                let is_background =
                    pixels[0][3] == 0 || pixels[0].iter().zip(background).all(is_near);
                is_background && pixels.iter().all(|pixel| *pixel == pixels[0])
            }
            Drawn::Data(passes, _) => passes.mask.iter().all(|&number| number == 0),
        };
        if is_blank {
            let cause =
                "nothing shows in the picture; check the camera, and the materials' opacity";
            self.loader.messages.warn(name, cause)?;
        }
        Ok(())
    }

    fn write(
        &self,
        source: &Source,
        frame: u32,
        pass: Pass,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let Some(path) = self.names.path(source, frame, pass) else {
            let mut bytes = Vec::new();
            fill(&mut bytes).map_err(Failure::new)?;
            return output::print(&bytes);
        };
        if self.names.is_pattern() {
            output::create_folder(output::folder_of(&path))?;
        }
        output::write(&path, fill)
    }
}

impl Shoot {
    fn draw(&mut self, frame: u32, pass: Pass) -> Result<Drawn<'_>, graver_scene::Error> {
        let Document { scene, framing, renderer, .. } = &mut self.document;
        let angle = Angle::from_degrees(360.0 * f64::from(frame) / f64::from(self.frames));
        let view = self.view.clone().turned(framing.up().vector(), angle);
        if pass == Pass::Color {
            return renderer.render(scene, &view).map(Drawn::Color);
        }
        let passes = match self.passes.take() {
            Some((kept, passes)) if kept == frame => passes,
            _ => renderer.passes(scene, &view)?,
        };
        Ok(Drawn::Data(&self.passes.insert((frame, passes)).1, pass))
    }
}

impl Drawn<'_> {
    fn into_picture(self) -> Picture {
        match self {
            Self::Color(picture) => picture,
            Self::Data(passes, Pass::Depth) => passes.depth_picture(),
            Self::Data(passes, Pass::Normal) => passes.normal_picture(),
            Self::Data(passes, _) => passes.mask_picture(),
        }
    }

    fn write_npy(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Color(picture) => {
                let values: Vec<_> =
                    over_white(picture).iter().map(|&byte| f32::from(byte) / 255.0).collect();
                npy::write(out, picture.size(), &values)
            }
            Self::Data(passes, Pass::Depth) => npy::write(out, passes.size, &passes.depth),
            Self::Data(passes, Pass::Normal) => {
                npy::write(out, passes.size, passes.normals.as_flattened())
            }
            Self::Data(passes, _) => npy::write(out, passes.size, &passes.mask),
        }
    }
}

fn encode(out: &mut dyn Write, drawn: Drawn<'_>, encoding: Encoding) -> io::Result<()> {
    let format = match encoding {
        Encoding::Npy => return drawn.write_npy(out),
        Encoding::Png => return drawn.into_picture().write_png(out),
        Encoding::Gif => {
            let picture = drawn.into_picture();
            return gif::write(out, 1, |_| Ok(picture.clone()), || ());
        }
        Encoding::Other(format) => format,
    };
    let (picture, mut bytes) = (drawn.into_picture(), Cursor::new(Vec::new()));
    let [width, height] = picture.size();
    let encoded = if format == ImageFormat::Jpeg {
        JpegEncoder::new_with_quality(&mut bytes, 92).encode(
            &over_white(&picture),
            width,
            height,
            ExtendedColorType::Rgb8,
        )
    } else {
        image::write_buffer_with_format(
            &mut bytes,
            picture.pixels(),
            width,
            height,
            ExtendedColorType::Rgba8,
            format,
        )
    };
    encoded.map_err(io::Error::other)?;
    out.write_all(bytes.get_ref())
}

/// RGB bytes, for formats with no alpha.
fn over_white(picture: &Picture) -> Vec<u8> {
    let flatten = |&[red, green, blue, alpha]: &[u8; 4]| {
        [red, green, blue]
            .map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8)
    };
    picture.pixels().as_chunks().0.iter().flat_map(flatten).collect()
}
