//! The name of an output, with the parts that are filled in.

use std::ffi::OsString;
use std::path::{Component, PathBuf};

use super::cameras::Labels;
use crate::arguments::PassName;
use crate::messages::Failure;
use crate::source::Source;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Model,
    Name,
    Folder,
    Frame,
    View,
    /// `-` and the view's name if the input has several views, or else nothing.
    ViewSuffix,
    Pass,
}

/// It is empty for standard output.
#[derive(Clone, Debug, Default)]
pub struct Template(pub Vec<Piece>);

/// Which of an input's pictures a name is for.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub labels: &'a Labels,
    pub view: usize,
    pub pass: PassName,
}

impl Template {
    pub fn parse(mut text: &str) -> Result<Self, Failure> {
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
                "view" => Piece::View,
                "pass" => Piece::Pass,
                _ => {
                    let known = "{model}, {name}, {folder}, {view}, {frame} and {pass}";
                    return Err(Failure::usage(format!(
                        "an output's name may have {known}, not {{{word}}}"
                    )));
                }
            };
            pieces.extend([Piece::Text(before.to_owned()), piece]);
            text = after;
        }
        pieces.push(Piece::Text(text.to_owned()));
        Ok(Self(pieces))
    }

    pub fn is_standard_output(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the name varies. Then its folders are made; a missing fixed one is more likely a typo.
    pub fn is_pattern(&self) -> bool {
        self.0.iter().any(|piece| !matches!(piece, Piece::Text(_)))
    }

    pub fn has_pass(&self) -> bool {
        self.0.contains(&Piece::Pass)
    }

    /// Whether each view or frame gets a file of its own.
    pub fn has_view(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Frame | Piece::View | Piece::ViewSuffix))
    }

    /// `None` for standard output. Nothing from an input's or a view's name can lead to another folder.
    pub fn path(&self, source: &Source, Slot { labels, view, pass }: Slot<'_>) -> Option<PathBuf> {
        let mut path = OsString::new();
        for piece in &self.0 {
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
                Piece::Frame => path.push(format!("{view:04}")),
                Piece::View => path.push(labels.name(view)),
                Piece::ViewSuffix if labels.are_separate() => {
                    path.push(format!("-{}", labels.name(view)))
                }
                Piece::ViewSuffix => {}
                Piece::Pass => path.push(pass.name()),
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
