//! Rendering one input to its outputs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use graver_scene::projection::Angle;
use graver_scene::{
    Animation, Color, Document, Encoding, Error, LinearPicture, Pass, Passes, Picture, View,
};
use indicatif::ProgressBar;

use super::names::Names;
use crate::arguments::{PassName, Render};
use crate::loader::Loader;
use crate::messages::{Failure, Messages};
use crate::output::{self, FileSet, Staged};
use crate::overrides::Overrides;
use crate::source::Source;

/// What is the same for every input of a batch.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub render: &'a Render,
    pub loader: &'a Loader<'a>,
    pub messages: &'a Messages,
    pub names: &'a Names,
    pub overrides: &'a Overrides<'a>,
    /// What the rest of the batch reads, and the textures beside it.
    pub inputs: &'a FileSet,
    pub progress: &'a ProgressBar,
}

/// How many of a turntable's frames are searched for its artwork.
const FRAMES_SEARCHED: u32 = 12;

/// One input, ready to draw from each angle. A still is a turntable of one frame.
struct Turntable {
    document: Document,
    view: View,
    frames: u32,
    encoding: Encoding,
}

/// One pass of one frame.
enum Drawn<'a> {
    Color(Picture),
    Light(LinearPicture),
    Data(&'a Passes, Pass),
}

impl Job<'_> {
    pub fn run(&self, source: &Source) -> Result<(), Failure> {
        let (names, mut turntable, mut files) = (self.names, self.load(source)?, Staged::default());
        if names.is_animation() {
            let write = |&pass| self.write_animation(source, &mut turntable, pass, &mut files);
            names.passes.iter().try_for_each(write)?;
        } else {
            (0..names.frames).try_for_each(|frame| {
                self.write_frame(source, &mut turntable, frame, &mut files)
            })?;
        }
        files.commit()
    }

    fn load(&self, source: &Source) -> Result<Turntable, Failure> {
        let failure = |error| Failure::loading(source.name(), &error);
        let document = self.loader.document(source).map_err(failure)?;
        let document = self.overrides.apply(source, document, self.messages)?;
        let own: FileSet = document.files.iter().map(AsRef::as_ref).chain(source.path()).collect();
        for path in self.names.all(source) {
            own.protect(&path).and(self.inputs.protect(&path))?;
        }
        let framing = document.framing.clone().with_room_to_turn(self.render.turntable.is_some());
        let view = framing.view(&document.scene, document.size).map_err(failure)?;
        let frames = self.names.frames;
        let turntable = Turntable { document, view, frames, encoding: self.names.encoding };
        let searched = (0..frames).step_by(frames.div_ceil(FRAMES_SEARCHED) as usize);
        let views: Vec<_> = searched.map(|frame| turntable.view_of(frame)).collect();
        self.messages.note_all(source.name(), || turntable.document.scene.notes(&views))?;
        Ok(turntable)
    }

    /// Writes a file for each pass. The data passes are all drawn together.
    fn write_frame(
        &self,
        source: &Source,
        turntable: &mut Turntable,
        frame: u32,
        files: &mut Staged,
    ) -> Result<(), Failure> {
        let names = self.names;
        let mut passes = None;
        for &pass in &names.passes {
            let drawn = turntable.draw(frame, pass, &names.passes, &mut passes);
            let drawn = drawn.map_err(|error| Failure::loading(source.name(), &error))?;
            if frame == 0 && pass == names.passes[0] {
                self.warn_if_blank(source.name(), &drawn, turntable)?;
            }
            self.write(files, names.path(source, frame, pass), |out| {
                drawn.write(out, names.encoding)
            })?;
            self.progress.inc(1);
        }
        Ok(())
    }

    fn write_animation(
        &self,
        source: &Source,
        turntable: &mut Turntable,
        pass: PassName,
        files: &mut Staged,
    ) -> Result<(), Failure> {
        let failure = |error| Failure::loading(source.name(), &error);
        let mut passes = None;
        let first = turntable.draw(0, pass, &[pass], &mut passes).map_err(failure)?;
        self.warn_if_blank(source.name(), &first, turntable)?;
        let mut first = Some(first.into_picture().map_err(failure)?);
        let draw = |frame| {
            self.progress.inc(1);
            match first.take_if(|_| frame == 0) {
                Some(picture) => Ok(picture),
                None => turntable.draw(frame, pass, &[pass], &mut None)?.into_picture(),
            }
        };
        let path = self.names.path(source, 0, pass);
        self.write(files, path, |out| Animation::new(self.names.frames).write_gif(out, draw))
    }

    fn warn_if_blank(
        &self,
        name: &Path,
        drawn: &Drawn<'_>,
        turntable: &Turntable,
    ) -> Result<(), Failure> {
        if !drawn.is_blank(turntable.document.scene.background()) {
            return Ok(());
        }
        let cause = turntable.document.scene.why_blank(&turntable.view);
        let cause = cause.map_err(|error| Failure::loading(name, &error))?;
        self.messages.warn(name, format!("nothing shows in the picture: {cause}"))
    }

    /// With no path, it writes to standard output.
    fn write(
        &self,
        files: &mut Staged,
        path: Option<PathBuf>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let Some(path) = path else {
            let mut bytes = Vec::new();
            fill(&mut bytes).map_err(Failure::new)?;
            return output::print(&bytes);
        };
        if self.names.is_pattern() {
            output::create_folder(output::folder_of(&path))?;
        }
        files.write(&path, fill)
    }
}

impl Turntable {
    fn view_of(&self, frame: u32) -> View {
        let angle = Angle::from_degrees(360.0 * f64::from(frame) / f64::from(self.frames));
        self.view.clone().turned(self.document.framing.up().vector(), angle)
    }

    /// `passes` keeps this frame's data passes between calls: all those that are `wanted`.
    fn draw<'a>(
        &mut self,
        frame: u32,
        pass: PassName,
        wanted: &[PassName],
        passes: &'a mut Option<Passes>,
    ) -> Result<Drawn<'a>, Error> {
        let view = self.view_of(frame);
        let Document { scene, renderer, .. } = &mut self.document;
        let Some(pass) = pass.data_pass() else {
            return match self.encoding {
                Encoding::Exr => renderer.linear_picture(scene, &view).map(Drawn::Light),
                _ => renderer.render(scene, &view).map(Drawn::Color),
            };
        };
        let wanted: Vec<_> = wanted.iter().filter_map(|name| name.data_pass()).collect();
        let drawn = match passes.take() {
            Some(drawn) => drawn,
            None => renderer.selected_passes(scene, &view, &wanted)?,
        };
        Ok(Drawn::Data(passes.insert(drawn), pass))
    }
}

impl Drawn<'_> {
    fn is_blank(&self, background: Color) -> bool {
        let pixels = match self {
            Self::Color(picture) => picture.pixels().as_chunks::<4>().0,
            Self::Light(picture) => {
                let [red, green, blue, alpha] = background.to_linear();
                return picture
                    .pixels()
                    .iter()
                    .all(|it| *it == [red * alpha, green * alpha, blue * alpha, alpha]);
            }
            Self::Data(passes, _) => return passes.is_blank(),
        };
        let is_near = |(byte, wanted): (&u8, u8)| byte.abs_diff(wanted) <= 1;
        let is_background =
            pixels[0][3] == 0 || pixels[0].iter().zip(background.to_srgb8()).all(is_near);
        is_background && pixels.iter().all(|pixel| *pixel == pixels[0])
    }

    fn into_picture(self) -> Result<Picture, Error> {
        match self {
            Self::Color(picture) => Ok(picture),
            Self::Light(_) => unreachable!("an animation is never an EXR file"),
            Self::Data(passes, pass) => passes.picture(pass),
        }
    }

    fn write(&self, out: &mut dyn Write, encoding: Encoding) -> io::Result<()> {
        match self {
            Self::Color(picture) => picture.write(out, encoding),
            Self::Light(picture) => picture.write_exr(out),
            Self::Data(passes, pass) => passes.write(*pass, out, encoding),
        }
    }
}
