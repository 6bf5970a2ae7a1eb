//! The flags of `render` alone: what to write, and from how many views.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use graver::Demo;
use graver_scene::{Pass, Shard};

use super::picture::PictureFlags;
use super::values;

/// The flags that place one eye.
const PLACING: [&str; 6] = [
    "camera",
    "camera_position",
    "camera_view_up",
    "camera_azimuth_angle",
    "camera_elevation_angle",
    "extrinsics",
];

#[derive(Debug, Args)]
pub struct Render {
    /// .obj, .stl, .gltf, .glb, .ply, .3mf or .toml files, folders to search for models, or - for
    /// OBJ on standard input
    #[arg(value_name = "INPUT", required_unless_present = "demo", conflicts_with = "demo")]
    pub inputs: Vec<PathBuf>,
    /// Use a built-in demo as the input
    #[arg(long, value_name = "NAME")]
    pub demo: Option<Demo>,
    /// A .png, .jpg, .webp, .bmp, .tga, .tiff, .gif, .apng, .exr or .npy file, a folder, or - for PNG
    /// on standard output. {model}, {name}, {folder}, {view}, {frame} and {pass} are filled in
    /// [default: {model}.png]
    #[arg(long, short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// What to write to OUT; repeat it for several [default: color]
    #[arg(long = "pass", value_name = "PASS", value_delimiter = ',')]
    pub passes: Vec<PassName>,
    /// Write a pass under a name and in a format of its own; repeat it for several
    #[arg(long = "write", value_name = "PASS=OUT", value_parser = pass_and_name)]
    pub writes: Vec<(PassName, PathBuf)>,
    /// What depth16 multiplies depth by [default: 1000]
    #[arg(long, value_name = "FACTOR", value_parser = values::positive, allow_hyphen_values = true)]
    pub depth_scale: Option<f64>,
    /// JPEG's quality, from 1 to 100 [default: 92]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    pub quality: Option<u8>,
    /// Turn the model through N frames: to a .gif or an .apng, or to a file each with {frame}
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=3600))]
    pub turntable: Option<u32>,
    /// The frames in a second of a .gif or an .apng [default: a loop of about four seconds]
    #[arg(long, value_name = "N", value_parser = values::frame_rate, allow_hyphen_values = true)]
    pub fps: Option<f64>,
    /// Skip the inputs and views whose outputs all exist, to resume a batch
    #[arg(long)]
    pub skip_existing: bool,
    /// Do only the Ith of N equal shares of the models and views, from 0
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub many: ManyViews,
    #[command(flatten)]
    pub picture: PictureFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Many views")]
pub struct ManyViews {
    /// Draw from N cameras spread evenly round the model, up to 100000
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000),
        conflicts_with_all = PLACING, conflicts_with = "turntable")]
    pub views: Option<u32>,
    /// Keep those between two angles above the horizon [default: -90,90]
    #[arg(long, value_name = "LOW,HIGH", value_parser = values::elevations, allow_hyphen_values = true, requires = "views", conflicts_with_all = PLACING, conflicts_with_all = ["cameras", "turntable"])]
    pub elevations: Option<[f64; 2]>,
    /// Draw from the cameras of a NeRF or nerfstudio transforms.json, a COLMAP model folder, or a
    /// BOP scene_camera.json
    #[arg(long, value_name = "PATH", conflicts_with_all = PLACING, conflicts_with_all = [
        "turntable", "views", "camera_focal_point", "camera_view_angle", "camera_zoom_factor", "camera_orthographic", "intrinsics",
    ])]
    pub cameras: Option<PathBuf>,
    /// Which object of a BOP scene the model is [default: N, for a model named obj_N]
    #[arg(long, value_name = "N", requires = "cameras", conflicts_with_all = PLACING, conflicts_with_all = ["views", "turntable"])]
    pub obj_id: Option<u32>,
    /// Write the cameras that were used, in nerfstudio's layout. {model}, {name} and {folder} are
    /// filled in
    #[arg(long, value_name = "FILE.json")]
    pub cameras_out: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum PassName {
    #[value(alias = "colour")]
    Color,
    Depth,
    Normal,
    Mask,
    Part,
    CameraNormal,
    Depth16,
    Id,
    PartId,
}

impl PassName {
    /// `None` for colour.
    pub fn data_pass(self) -> Option<Pass> {
        match self {
            Self::Color => None,
            Self::Depth | Self::Depth16 => Some(Pass::Depth),
            Self::Normal => Some(Pass::Normal),
            Self::Mask | Self::Id => Some(Pass::Mask),
            Self::Part | Self::PartId => Some(Pass::Part),
            Self::CameraNormal => Some(Pass::CameraNormal),
        }
    }

    /// Whether it is a PNG of 16-bit numbers.
    pub fn is_16_bit(self) -> bool {
        matches!(self, Self::Depth16 | Self::Id | Self::PartId)
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
    }
}

fn pass_and_name(text: &str) -> Result<(PassName, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, name)| !name.is_empty());
    let (pass, name) = parts.ok_or("give a pass and a file, such as depth=depth/{view}.npy")?;
    let pass = PassName::from_str(pass, false).map_err(|_| {
        let names: Vec<_> = PassName::value_variants().iter().map(|it| it.name()).collect();
        format!("the passes are {}", names.join(", "))
    })?;
    Ok((pass, name.into()))
}
