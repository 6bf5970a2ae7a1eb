//! The commands and their flags. Scripts depend on these: add, and never rename.

mod artwork;
mod camera;
mod given;
mod light;
mod picture;
mod render;
mod repeats;
mod values;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint, value_parser};
use graver::Demo;
use graver_scene::{Axis, EdgeKind};

pub use artwork::ArtworkFlags;
pub use given::Given;
pub use light::Background;
pub use picture::PictureFlags;
pub use render::{PassName, Render};

use crate::messages::{Failure, MessageFlags};
use crate::source::Source;
use crate::wildcards;

const EXAMPLES: &str = "\
Examples:
  graver model.obj                            open a window
  graver render model.obj                     write model.png
  graver render models -o 'thumbs/{model}.png' --resolution 256x256
  graver render model.obj --views 100 -o 'set/{view}.png' --cameras-out set/transforms.json
  graver render mug.obj --text Ada --wrap cylinder
  graver carve tag.stl --text 'No. 042' --from auto --depth 0.6 -o 042.stl";

const VIEW_INPUT: &str = "An .obj, .stl, .gltf, .glb, .ply, .3mf or .toml file; a folder, to step \
    through its models; or - for OBJ text on standard input";

/// Pictures of 3D models, with no GPU, driver or display
#[derive(Debug, Parser)]
#[command(name = "graver", version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "For every command")]
pub struct Common {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Read the files that an input names only from under this folder
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub confine: Option<PathBuf>,
    #[command(flatten)]
    pub messages: MessageFlags,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Open a window (the default command); press H there for the keys
    View(View),
    /// Write pictures; needs no display
    Render(Render),
    /// Describe a model
    Info(Info),
    /// Cut text or a picture into a mesh, ready to print
    Carve(Carve),
    /// Write a demo's files, to edit
    Demo {
        /// Which demo
        name: Demo,
        /// Where to write; no file there is replaced
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Print a script that completes graver's flags in a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub struct OneInput {
    /// An .obj, .stl, .gltf, .glb, .ply, .3mf or .toml file, or - for OBJ text on standard input
    input: Option<PathBuf>,
    /// Use a built-in demo as the input
    #[arg(long, value_name = "NAME")]
    demo: Option<Demo>,
}

impl OneInput {
    pub fn source(&self) -> Result<Source, Failure> {
        Ok(match self.demo {
            Some(demo) => Source::Demo(demo),
            None => wildcards::expand_one(&self.input.clone().unwrap_or_default())?.into(),
        })
    }
}

#[derive(Debug, Args)]
#[command(mut_arg("input", |input| input.help(VIEW_INPUT)))]
pub struct View {
    #[command(flatten)]
    pub input: OneInput,
    /// Reload when the input, or a file that it names, changes
    #[arg(long)]
    pub watch: bool,
    /// Start with the model turning
    #[arg(long)]
    pub spin: bool,
    #[command(flatten)]
    pub picture: PictureFlags,
}

#[derive(Debug, Args)]
pub struct Info {
    #[command(flatten)]
    pub input: OneInput,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct Carve {
    /// A model in any format, - for OBJ text on standard input, or a scene file whose decals to carve
    pub input: PathBuf,
    /// An .stl file, or a .3mf, .ply or .obj file with the cut faces in a colour of their own
    #[arg(long, short, value_name = "OUT")]
    pub output: PathBuf,
    /// How deep to cut, in model units [default: 2% of the model's size]
    #[arg(long, value_name = "D", value_parser = values::positive, allow_negative_numbers = true)]
    pub depth: Option<f64>,
    /// Raise the artwork rather than cut it in
    #[arg(long)]
    pub raise: bool,
    /// Note strokes that are thinner than this, in model units [default: 1/500 of the model's size]
    #[arg(long, value_name = "WIDTH", value_parser = values::positive, allow_negative_numbers = true)]
    pub nozzle: Option<f64>,
    /// The model's up axis [default: +y; +z for STL and 3MF]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    pub up: Option<Axis>,
    #[command(flatten)]
    pub artwork: ArtworkFlags,
}

impl Arguments {
    /// Parses the command line, and exits if it is wrong or asks for help. Also returns the flags
    /// that a later use has overridden.
    pub fn from_command_line() -> (Self, Vec<String>) {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        if lacks_command(words.get(1..).unwrap_or_default()) {
            words.insert(1, "view".into());
        }
        join_edge_kinds(&mut words);
        (Self::parse_from(&words), repeats::overridden(Self::command(), &words))
    }
}

/// Lets `--edges creases` stand for `--edges=creases`. Any other word after that flag is an input.
fn join_edge_kinds(words: &mut Vec<OsString>) {
    let is_kind = |word: &OsString| {
        word.to_str().is_some_and(|it| it.parse::<EdgeKind>().is_ok()) && !Path::new(word).exists()
    };
    while let Some(at) = words.array_windows().position(|[a, b]| a == "--edges" && is_kind(b)) {
        let kind = words.remove(at + 1);
        words[at].extend(["=".into(), kind]);
    }
}

/// Whether the first word past the common flags is an input or a flag of `view`. Any other word is
/// taken for a command, so that a mistyped one gets a suggestion.
fn lacks_command(words: &[OsString]) -> bool {
    let mut definition = Arguments::command();
    definition.build();
    let mut words = words.iter().map(|word| word.to_string_lossy());
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or_default();
        let common = definition.get_arguments().find(|flag| {
            flag.get_long().is_some_and(|long| name == format!("--{long}"))
                || flag.get_short().is_some_and(|short| name == format!("-{short}"))
        });
        match common {
            Some(flag) if flag.get_action().takes_values() && name == word => _ = words.next(),
            Some(_) => {}
            None if definition.find_subcommand(&*word).is_some() => return false,
            None => {
                let path = Path::new(&*word);
                return word.starts_with('-') || path.extension().is_some() || path.is_dir();
            }
        }
    }
    false
}
