//! The objects and groups of an OBJ file.

use std::ops::Range;

use crate::Name;

/// A run of a [`Mesh`](crate::Mesh)'s elements that are in the same object and group. Several runs
/// may have the same names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The name after `o`.
    pub object: Option<Name>,
    /// The name after `g`.
    pub name: Option<Name>,
    /// Which of its file's groups this is, from 0, in the order of their first elements there.
    pub index: usize,
    /// A range of [`Mesh::triangles`](crate::Mesh::triangles).
    pub triangles: Range<usize>,
    /// A range of [`Mesh::lines`](crate::Mesh::lines).
    pub lines: Range<usize>,
    /// A range of [`Mesh::points`](crate::Mesh::points).
    pub points: Range<usize>,
}
