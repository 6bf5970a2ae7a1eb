//! The limits on the size of artwork.

/// The longest side, in pixels.
pub(crate) const MAX_SIDE: u32 = 16_384;
pub(crate) const MAX_CHARACTERS: usize = 10_000;
/// The most corners that are carved, and that an SVG may have.
pub(crate) const MAX_CORNERS: usize = 500_000;
