//! Which files `graver render` writes, and in what format.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Component, PathBuf};

use clap::ValueEnum;
use graver_scene::Encoding;

use crate::arguments::{Background, PassName, Render};
use crate::messages::Failure;
use crate::source::Source;

#[derive(Debug, PartialEq)]
enum Piece {
    Text(String),
    Model,
    Name,
    Folder,
    Frame,
    Pass,
}

#[derive(Debug)]
pub struct Names {
    /// Empty for standard output.
    template: Vec<Piece>,
    pub encoding: Encoding,
    pub passes: Vec<PassName>,
    pub frames: u32,
}

impl Names {
    /// Refuses flags that name no format, or two outputs alike.
    pub fn new(render: &Render) -> Result<Self, Failure> {
        let mut passes =
            if render.passes.is_empty() { vec![PassName::Color] } else { render.passes.clone() };
        passes.sort();
        passes.dedup();
        let text = template_text(render, passes.len())?;
        let (template, encoding) = if text == "-" {
            (Vec::new(), Encoding::Png)
        } else {
            (parse(&text)?, encoding(&text)?)
        };
        let names = Self { template, encoding, passes, frames: render.turntable.unwrap_or(1) };

        let is_see_through = render.picture.background.is_some_and(Background::is_see_through);
        let fault = if names.passes.len() > 1 && !names.template.contains(&Piece::Pass) {
            "several passes need {pass} in the output's name"
        } else if names.frames > 1
            && encoding != Encoding::Gif
            && !names.template.contains(&Piece::Frame)
        {
            "--turntable needs a .gif output, or {frame} in its name"
        } else if encoding == Encoding::Jpeg && is_see_through {
            "JPEG cannot hold a see-through background; write .png or .webp"
        } else if names.is_standard_output() && std::io::stdout().is_terminal() {
            "a PNG would garble the terminal; redirect it, or name a file with -o"
        } else {
            return Ok(names);
        };
        Err(Failure::usage(fault))
    }

    pub fn is_standard_output(&self) -> bool {
        self.template.is_empty()
    }

    /// Whether all frames go into one file.
    pub fn is_animation(&self) -> bool {
        self.encoding == Encoding::Gif && !self.template.contains(&Piece::Frame)
    }

    /// Whether the name varies. Then its folders are made; a missing fixed one is more likely a typo.
    pub fn is_pattern(&self) -> bool {
        self.template.iter().any(|piece| !matches!(piece, Piece::Text(_)))
    }

    /// The pictures that each input gives.
    pub fn steps(&self) -> usize {
        self.frames as usize * self.passes.len()
    }

    /// Every file written for an input.
    pub fn all(&self, source: &Source) -> impl Iterator<Item = PathBuf> {
        let frames = 0..if self.is_animation() { 1 } else { self.frames };
        frames.flat_map(move |frame| {
            self.passes.iter().filter_map(move |&pass| self.path(source, frame, pass))
        })
    }

    /// `None` for standard output. Nothing from an input's name can lead to another folder.
    pub fn path(&self, source: &Source, frame: u32, pass: PassName) -> Option<PathBuf> {
        let mut path = OsString::new();
        for piece in &self.template {
            match piece {
                Piece::Text(text) => path.push(text),
                Piece::Model
                    if source.stem().as_encoded_bytes().iter().all(|&byte| byte == b'.') =>
                {
                    path.push("_".repeat(source.stem().len().max(1)));
                }
                Piece::Model => path.push(source.stem()),
                Piece::Name => path.push(source.file_name()),
                Piece::Folder => path.push(folder(source)),
                Piece::Frame => path.push(format!("{frame:04}")),
                Piece::Pass => path.push(pass.to_possible_value()?.get_name()),
            }
        }
        (!path.is_empty()).then(|| path.into())
    }
}

/// The input's folder as it was given, without its root or any `..`.
fn folder(source: &Source) -> PathBuf {
    let parts = source.name().parent().into_iter().flat_map(|folder| folder.components());
    let folder: PathBuf = parts.filter(|part| matches!(part, Component::Normal(_))).collect();
    if folder.as_os_str().is_empty() { "_".into() } else { folder }
}

fn template_text(render: &Render, passes: usize) -> Result<String, Failure> {
    let suffix = if passes > 1 { "-{pass}" } else { "" };
    let default =
        format!("{{model}}{suffix}.{}", if render.turntable.is_some() { "gif" } else { "png" });
    let Some(output) = &render.output else { return Ok(default) };
    let text =
        output.to_str().ok_or_else(|| Failure::usage("the output's name must be Unicode"))?;
    let is_folder =
        text.ends_with(std::path::is_separator) || (output.is_dir() && encoding(text).is_err());
    Ok(if is_folder && text != "-" {
        output.join(default).display().to_string()
    } else {
        text.to_owned()
    })
}

fn parse(mut text: &str) -> Result<Vec<Piece>, Failure> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once('{') {
        let word = rest
            .split_once('}')
            .filter(|(word, _)| !word.is_empty() && word.chars().all(char::is_alphabetic));
        let Some((word, after)) = word else {
            pieces.push(Piece::Text(format!("{before}{{")));
            text = rest;
            continue;
        };
        let piece = match word {
            "model" => Piece::Model,
            "name" => Piece::Name,
            "folder" => Piece::Folder,
            "frame" => Piece::Frame,
            "pass" => Piece::Pass,
            _ => {
                return Err(Failure::usage(format!(
                    "-o knows {{model}}, {{name}}, {{folder}}, {{frame}} and {{pass}}, not {{{word}}}"
                )));
            }
        };
        pieces.extend([Piece::Text(before.to_owned()), piece]);
        text = after;
    }
    pieces.push(Piece::Text(text.to_owned()));
    Ok(pieces)
}

fn encoding(name: &str) -> Result<Encoding, Failure> {
    Encoding::of(name).ok_or_else(|| {
        let formats = ".png, .jpg, .webp, .bmp, .tga, .tiff, .gif, .exr or .npy";
        Failure::usage(format!("the output `{name}` must end in {formats}"))
    })
}
