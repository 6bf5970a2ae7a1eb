//! The limits on the size of artwork.

/// The longest side, in pixels.
pub(crate) const MAX_SIDE: u32 = 16_384;
pub(crate) const MAX_CHARACTERS: usize = 10_000;
/// The most corners that are carved, and that an SVG may have.
pub(crate) const MAX_CORNERS: usize = 500_000;
/// How many times an SVG's shapes and layers may cover its view box. Each takes time to paint.
pub(crate) const MAX_OVERDRAW: u32 = 256;
