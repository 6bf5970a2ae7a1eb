//! What a model file holds, whatever its format.

use std::path::PathBuf;

use crate::rig::Rig;
use crate::{Animation, Camera, Image, Light, Material, Mesh, Name, Node, Warning};

/// Meshes with their materials and images, and the nodes that place them.
///
/// In one that was read, every number is finite and every index in range.
///
/// ```
/// use graver_formats::{Asset, Mesh};
///
/// let corners = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let mut text = Vec::new();
/// Asset::from(Mesh::new(corners, vec![[0, 1, 2]])).write_obj(&mut text, None)?;
/// assert_eq!(text, b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Asset {
    /// The meshes. An OBJ, STL or PLY file gives one.
    pub meshes: Vec<Mesh>,
    /// The tree that places meshes, cameras and lights, with parents before their children.
    ///
    /// If it is empty, each mesh stands once, where it is. [`instances`](Self::instances) suits
    /// both cases.
    pub nodes: Vec<Node>,
    /// The file's own cameras, in its order.
    pub cameras: Vec<Camera>,
    /// The file's own lights.
    pub lights: Vec<Light>,
    /// The animations that [`pose`](Self::pose) can apply.
    pub animations: Vec<Animation>,
    /// The names of a glTF file's scenes. [`Reader::with_scene`](crate::Reader::with_scene) picks one.
    pub scenes: Vec<Name>,
    /// The materials of the meshes.
    pub materials: Vec<Material>,
    /// The pictures that the materials use.
    pub images: Vec<Image>,
    /// Which way is up, by the format's rule or custom.
    pub up: Up,
    /// What a length of 1 stands for, if the format says. Positions are never scaled by it.
    pub unit: Option<Unit>,
    /// The faults that reading survived.
    pub warnings: Vec<Warning>,
    /// What a sound file has that was left out, such as an unknown optional extension.
    pub notes: Vec<Warning>,
    /// The other files that were read or looked for.
    pub files: Vec<PathBuf>,
    pub(crate) rig: Rig,
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A thousandth of a millimetre.
    Micron,
    /// The usual one in 3MF.
    Millimeter,
    /// 10 millimetres.
    Centimeter,
    /// 25.4 millimetres.
    Inch,
    /// 12 inches.
    Foot,
    /// The only one in glTF.
    Meter,
}

impl Unit {
    pub(crate) const ALL: [Self; 6] =
        [Self::Micron, Self::Millimeter, Self::Centimeter, Self::Inch, Self::Foot, Self::Meter];

    /// Returns its name as 3MF spells it, such as `millimeter`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Micron => "micron",
            Self::Millimeter => "millimeter",
            Self::Centimeter => "centimeter",
            Self::Inch => "inch",
            Self::Foot => "foot",
            Self::Meter => "meter",
        }
    }
}

/// The axis that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Up {
    /// +Y, as in glTF, and most OBJ and PLY files.
    #[default]
    Y,
    /// +Z, as in 3MF, and most STL files.
    Z,
}

impl From<Mesh> for Asset {
    fn from(mesh: Mesh) -> Self {
        Self { meshes: vec![mesh], ..Self::default() }
    }
}
