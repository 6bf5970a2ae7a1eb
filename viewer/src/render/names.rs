//! Which files `graver render` writes, and in what format.

use std::io::IsTerminal;
use std::path::Path;

use graver_scene::Encoding;

use super::template::{Piece, Template};
use crate::arguments::{Background, PassName, Render};
use crate::messages::Failure;

/// A GIF's frames last at least two hundredths of a second.
const FASTEST_GIF: f64 = 50.0;

#[derive(Debug)]
pub struct Names {
    pub outputs: Vec<Output>,
    pub cameras: Option<Template>,
}

#[derive(Debug)]
pub struct Output {
    pub pass: PassName,
    pub template: Template,
    pub encoding: Encoding,
}

impl Names {
    /// Refuses flags that name no format, or one that cannot hold what is asked for.
    pub fn new(render: &Render) -> Result<Self, Failure> {
        let mut passes = render.passes.clone();
        if passes.is_empty() && (render.output.is_some() || render.writes.is_empty()) {
            passes.push(PassName::Color);
        }
        passes.sort();
        passes.dedup();
        let is_one_of_several = passes.len() > 1;
        let plain = passes
            .iter()
            .map(|&pass| Output::new(pass, render.output.as_deref(), is_one_of_several, render));
        let written =
            render.writes.iter().map(|(pass, name)| Output::new(*pass, Some(name), true, render));
        let outputs: Vec<_> = plain.chain(written).collect::<Result<_, _>>()?;
        if is_one_of_several && !outputs[0].template.has_pass() {
            return Err(Failure::usage("several passes need {pass} in the output's name"));
        }
        outputs.iter().try_for_each(|output| output.check(render))?;
        Ok(Self {
            outputs,
            cameras: render.many.cameras_out.as_deref().map(cameras_template).transpose()?,
        })
    }

    pub fn has_pattern(&self) -> bool {
        self.outputs.iter().any(|output| output.template.is_pattern())
    }

    pub fn has_animation(&self) -> bool {
        self.outputs.iter().any(Output::is_animation)
    }

    /// Remarks on the flags that will have no effect, or less than was asked.
    pub fn notes(&self, render: &Render) -> impl Iterator<Item = String> {
        let writes = |encoding| self.outputs.iter().any(|it| it.encoding == encoding);
        let has_depth16 = self.outputs.iter().any(|it| it.pass == PassName::Depth16);
        let notes = [
            (
                render.fps.is_some() && !self.has_animation(),
                "--fps is for a .gif or an .apng of all the frames, and none is written",
            ),
            (
                render.fps > Some(FASTEST_GIF) && writes(Encoding::Gif),
                "a GIF shows at most 50 frames a second; write .apng for more",
            ),
            (
                render.quality.is_some() && !writes(Encoding::Jpeg),
                "--quality is for JPEG, and none is written",
            ),
            (
                render.depth_scale.is_some() && !has_depth16,
                "--depth-scale is for the pass depth16, which is not written",
            ),
        ];
        notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned())
    }
}

impl Output {
    /// With no `name`, or that of a folder, it takes the default one, which may name the pass.
    fn new(
        pass: PassName,
        name: Option<&Path>,
        names_pass: bool,
        render: &Render,
    ) -> Result<Self, Failure> {
        let text = name.map(unicode).transpose()?.unwrap_or_default();
        if text == "-" {
            return Ok(Self { pass, template: Template::default(), encoding: Encoding::Png });
        }
        let is_folder = |name: &Path| {
            text.ends_with(std::path::is_separator) || (name.is_dir() && encoding(text).is_err())
        };
        if !name.is_none_or(is_folder) {
            return Ok(Self { pass, template: Template::parse(text)?, encoding: encoding(text)? });
        }
        let is_gif = render.turntable.is_some();
        let ending = format!(
            "{}.{}",
            if names_pass { "-{pass}" } else { "" },
            if is_gif { "gif" } else { "png" }
        );
        let mut template = Template::parse(unicode(&Path::new(text).join("{model}"))?)?;
        template.0.extend(
            (!is_gif).then_some(Piece::ViewSuffix).into_iter().chain(Template::parse(&ending)?.0),
        );
        Ok(Self { pass, template, encoding: encoding(&ending)? })
    }

    fn check(&self, render: &Render) -> Result<(), Failure> {
        let is_see_through = render.picture.background.is_some_and(Background::is_see_through);
        let fault = if self.pass.is_16_bit() && self.encoding != Encoding::Png {
            &format!(
                "the pass {0} is a 16-bit PNG; name its file with --write {0}=NAME.png",
                self.pass.name()
            )
        } else if render.turntable > Some(1) && !self.is_animation() && !self.template.has_view() {
            "--turntable needs a .gif or .apng output, or {frame} in its name"
        } else if self.encoding == Encoding::Jpeg && is_see_through {
            "JPEG cannot hold a see-through background; write .png or .webp"
        } else if self.template.is_standard_output() && std::io::stdout().is_terminal() {
            "a PNG would garble the terminal; redirect it, or name a file with -o"
        } else {
            return Ok(());
        };
        Err(Failure::usage(fault))
    }

    /// Whether all frames go into one file.
    pub fn is_animation(&self) -> bool {
        matches!(self.encoding, Encoding::Gif | Encoding::Apng) && !self.template.has_view()
    }
}

fn cameras_template(name: &Path) -> Result<Template, Failure> {
    let template = Template::parse(unicode(name)?)?;
    if !unicode(name)?.to_lowercase().ends_with(".json") {
        return Err(Failure::usage("--cameras-out must end in .json"));
    } else if template.has_view() || template.has_pass() {
        return Err(Failure::usage(
            "--cameras-out has all the views in one file, so its name may have only {model}, {name} and {folder}",
        ));
    }
    Ok(template)
}

fn unicode(name: &Path) -> Result<&str, Failure> {
    name.to_str().ok_or_else(|| Failure::usage("the output's name must be Unicode"))
}

fn encoding(name: &str) -> Result<Encoding, Failure> {
    Encoding::of(name).ok_or_else(|| {
        let formats = ".png, .jpg, .webp, .bmp, .tga, .tiff, .gif, .apng, .exr or .npy";
        Failure::usage(format!("the output `{name}` must end in {formats}"))
    })
}
