//! The tree that places meshes, cameras and lights.

use glam::DMat4;

use crate::Name;

/// An affine transform, as four columns. The last one holds the translation.
pub type Matrix = [[f64; 4]; 4];

/// A place in the tree, and what stands there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// What the file calls it. It may be empty.
    pub name: Name,
    /// The index of an earlier node.
    pub parent: Option<usize>,
    /// From its coordinates to its parent's. If it mirrors, front faces run clockwise there.
    pub transform: Matrix,
    /// An index into [`Asset::meshes`](crate::Asset::meshes).
    pub mesh: Option<usize>,
    /// An index into [`Asset::cameras`](crate::Asset::cameras).
    pub camera: Option<usize>,
    /// An index into [`Asset::lights`](crate::Asset::lights).
    pub light: Option<usize>,
}

impl Default for Node {
    fn default() -> Self {
        let (name, parent, mesh, camera, light) = Default::default();
        Self { name, parent, transform: DMat4::IDENTITY.to_cols_array_2d(), mesh, camera, light }
    }
}

/// A mesh in its place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// An index into [`Asset::meshes`](crate::Asset::meshes).
    pub mesh: usize,
    /// An index into [`Asset::nodes`](crate::Asset::nodes), if there are any.
    pub node: Option<usize>,
    /// From the mesh's coordinates, with its `origin` added, to the world's.
    pub transform: Matrix,
}

/// A camera, which looks along its node's −Z with +Y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// What the file calls it. It may be empty.
    pub name: Name,
    /// How much it sees.
    pub lens: Lens,
    /// The width of its picture over the height, if the file says.
    pub aspect: Option<f64>,
    /// The distance at which it starts to see.
    pub near: f64,
    /// The distance at which it stops, if any.
    pub far: Option<f64>,
}

/// How much a [`Camera`] sees, from the bottom of its picture to the top.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// An angle, in radians.
    Perspective(f64),
    /// A length.
    Orthographic(f64),
}

/// A light at its node's origin. One that has a direction shines along −Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// What the file calls it. It may be empty.
    pub name: Name,
    /// Where it shines.
    pub kind: LightKind,
    /// Its linear colour.
    pub color: [f32; 3],
    /// In lux if it is directional, and otherwise in candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing, if any.
    pub range: Option<f32>,
}

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// In one direction, from far away.
    Directional,
    /// In all directions.
    Point,
    /// In a cone. It fades between these two angles from its axis, in radians.
    Spot([f32; 2]),
}
