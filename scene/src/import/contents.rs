//! What importing any input gives.

use std::path::PathBuf;

use graver_formats::{Animation, Name, Unit};
use graver_raster::Samples;

use super::cameras::PlacedCamera;
use crate::{EdgeKind, Framing, NamedFraming, Player, Scene, ToneMapping, Warning};

pub(super) const DEFAULT_SIZE: [u32; 2] = [1024, 768];

/// A scene, and what its file says about the picture.
#[derive(Default)]
pub(crate) struct Contents {
    pub scene: Scene,
    pub framing: Framing,
    pub framings: Vec<NamedFraming>,
    pub size: [u32; 2],
    pub rendering: Rendering,
    pub warnings: Vec<Warning>,
    pub notes: Vec<Warning>,
    pub files: Vec<PathBuf>,
    pub cameras: Vec<PlacedCamera>,
    // What a lone model's file has, beyond what its objects know.
    pub materials: Vec<graver_objparse::Material>,
    pub nodes: Vec<Name>,
    pub groups: Vec<Name>,
    pub animations: Vec<Animation>,
    pub unit: Option<Unit>,
    pub player: Option<Player>,
}

/// How a file asks to be drawn.
#[derive(Default)]
pub(crate) struct Rendering {
    pub casts_rays: bool,
    pub samples: Option<Samples>,
    pub edges: Option<EdgeKind>,
    pub shadows: bool,
    pub occlusion: bool,
    pub soft_shadows: bool,
    pub ground: bool,
    pub exposure: f32,
    pub tone_mapping: Option<ToneMapping>,
    pub pixelated: bool,
    pub point_size: Option<f32>,
}

impl From<Scene> for Contents {
    fn from(scene: Scene) -> Self {
        Self { scene, size: DEFAULT_SIZE, ..Self::default() }
    }
}
