//! What carving returns.

use std::fmt;

use crate::error::{count_defects, format_point};

/// A carved mesh, in the input's coordinates. No two positions are equal, and it is closed
/// unless it has [`Warning::NotSolid`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Carving {
    /// The vertices.
    pub positions: Vec<[f32; 3]>,
    /// Indices into `positions`, anticlockwise from outside. What remains of the input comes
    /// first, in its order, and the cut faces last.
    pub triangles: Vec<[u32; 3]>,
    /// Where each triangle came from.
    pub sources: Vec<Source>,
    /// What the user may want to know.
    pub warnings: Vec<Warning>,
    /// How wide the artwork's thinner strokes are, in the model's units: nine tenths of its
    /// outline have at least that much ink behind them. Compare it with a printer's nozzle.
    pub stroke_width: f32,
}

/// Where a triangle of a [`Carving`] came from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// It is all or part of an input triangle.
    #[non_exhaustive]
    Surface {
        /// The input triangle's index.
        triangle: u32,
        /// For each corner, the weights of the input triangle's corners. Mix texture coordinates,
        /// normals and colours by them.
        weights: [[f32; 3]; 3],
        /// Whether the input triangle was in an inside-out shell. Its normals then need negating.
        is_turned: bool,
    },
    /// It is new: a wall, the floor of a cut, or the top of raised artwork.
    Cut,
}

/// Something that did not stop a carve, but may not be what was meant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The input was wound inside out, and the result is not. Normals that agreed with the
    /// input's winding need negating.
    InsideOut,
    /// Some of the ink lands on nothing, or on a surface that is edge-on.
    #[non_exhaustive]
    Overhangs {
        /// How much of it, from 0 to 1.
        share: f32,
    },
    /// The cut comes out at the other side of a wall.
    #[non_exhaustive]
    CutsThrough {
        /// One place where it does.
        at: [f32; 3],
    },
    /// Some of the input's shells were inside out, and have been turned. [`Source::Surface`] says
    /// which triangles.
    #[non_exhaustive]
    InsideOutShell {
        /// A point of one.
        at: [f32; 3],
    },
    /// The input has defects away from the artwork, and so has the result.
    #[non_exhaustive]
    NotSolid {
        /// How many holes it has.
        holes: usize,
        /// How many edges have more than two faces.
        non_manifold_edges: usize,
        /// How many edges have two faces that are wound in opposite ways.
        misoriented_edges: usize,
        /// Where the first is.
        at: [f32; 3],
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::InsideOut => formatter.write_str("the mesh was inside out, and has been turned"),
            Self::Overhangs { share } => write!(
                formatter,
                "{:.1}% of the artwork overhangs the model and is left out; \
                 move it or make it smaller",
                share * 100.0
            ),
            Self::CutsThrough { at } => write!(
                formatter,
                "the cut goes right through at {}, and may leave loose pieces; \
                 if that is not meant, give a smaller depth",
                format_point(at)
            ),
            Self::InsideOutShell { at } => write!(
                formatter,
                "the shell at {} was inside out, and has been turned",
                format_point(at)
            ),
            Self::NotSolid { holes, non_manifold_edges, misoriented_edges, at } => write!(
                formatter,
                "the mesh is not a closed solid: it has {}, the first at {}; the artwork is \
                 carved, and the rest is left as it was",
                count_defects([holes, non_manifold_edges, misoriented_edges]),
                format_point(at)
            ),
        }
    }
}
