//! What can be wrong with the input of a constructor.

/// Why a shape, a mesh or a tree could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{what} is NaN or infinite; give finite numbers")]
    #[non_exhaustive]
    NotFinite {
        /// The argument at fault, in words.
        what: &'static str,
    },
    /// A direction or a normal has no length.
    #[error("{what} is zero, so it points nowhere; give a vector with some length")]
    #[non_exhaustive]
    ZeroVector {
        /// The argument at fault, in words.
        what: &'static str,
    },
    /// A number is outside the values that make sense for it, as a negative radius is.
    #[error("{what} is {value}, but must be {allowed}")]
    #[non_exhaustive]
    OutOfRange {
        /// The argument at fault, in words.
        what: &'static str,
        /// What was given.
        value: f64,
        /// What would do, in words.
        allowed: &'static str,
    },
    /// A box's minimum lies above its maximum.
    #[error("the box's minimum is above its maximum in {}; swap them", ['x', 'y', 'z'][*axis % 3])]
    #[non_exhaustive]
    InvertedBox {
        /// The first axis at fault, from 0.
        axis: usize,
    },
    /// There are no points to bound.
    #[error("there are no points to put a box round; give at least one")]
    NoPoints,
    /// Three points lie on one line.
    #[error("the three points lie on one line, so they fix no plane; move one off it")]
    Collinear,
    /// A matrix has perspective where only an affine one will do.
    #[error("the matrix is not affine; its last row must be 0, 0, 0, 1")]
    NotAffine,
    /// A vertex of a mesh has a coordinate that is NaN or infinite.
    #[error("vertex {vertex} (counting from 0) is NaN or infinite; give finite coordinates")]
    #[non_exhaustive]
    VertexNotFinite {
        /// The index of the first such vertex.
        vertex: usize,
    },
    /// A triangle names a vertex that the mesh does not have.
    #[error(
        "triangle {triangle} names vertex {vertex}, but there are {vertices} vertices; \
         indices count from 0"
    )]
    #[non_exhaustive]
    UnknownVertex {
        /// The index of the first such triangle.
        triangle: usize,
        /// The index that it holds.
        vertex: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// There are more elements than the limit allows.
    #[error("{count} {what} are more than the limit of {limit}; split them up or use fewer")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: u64,
        /// How many there may be.
        limit: usize,
    },
    /// A tree was refitted to another number of primitives than it was built over.
    #[error("the tree holds {built} primitives, but was given {given}; build a new tree")]
    #[non_exhaustive]
    CountChanged {
        /// How many the tree was built over.
        built: usize,
        /// How many it was given.
        given: usize,
    },
    /// A tree has nothing at an index.
    #[error("the tree holds nothing at index {index}; it was removed, or never inserted")]
    #[non_exhaustive]
    UnknownIndex {
        /// What was given.
        index: u32,
    },
    /// A matrix has no inverse.
    #[error("the matrix flattens space, so it has no inverse; give no scale of zero")]
    Singular,
    /// A list does not have one entry for each vertex.
    #[error("there are {given} {what} for {vertices} vertices; give one for each")]
    #[non_exhaustive]
    AttributeCount {
        /// What the list holds.
        what: &'static str,
        /// How many it has.
        given: usize,
        /// How many vertices there are.
        vertices: usize,
    },
}

pub(crate) fn check_count(what: &'static str, count: u64, limit: usize) -> Result<(), Error> {
    if count > limit as u64 { Err(Error::TooMany { what, count, limit }) } else { Ok(()) }
}

pub(crate) fn check_same_count(built: usize, given: usize) -> Result<(), Error> {
    if built == given { Ok(()) } else { Err(Error::CountChanged { built, given }) }
}
