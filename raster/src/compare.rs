//! The comparisons of depth tests, stencil tests and shadow maps.

/// A test of a new depth, or a reference value, against a stored one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compare {
    /// Always fails.
    Never,
    /// new < stored.
    Less,
    /// new = stored.
    Equal,
    /// new ≤ stored, so that of two draws at one depth the later shows.
    #[default]
    LessEqual,
    /// new > stored.
    Greater,
    /// new ≠ stored.
    NotEqual,
    /// new ≥ stored, for reversed depth.
    GreaterEqual,
    /// Always passes.
    Always,
}
