//! The settings of a carve.

/// Whether artwork goes into the surface or stands out from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relief {
    /// Engraved.
    #[default]
    Cut,
    /// Embossed.
    Raised,
}

/// How [`carve`](crate::carve()) shapes the artwork. The default cuts in by 2% of the model's
/// longest side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarveOptions {
    pub(super) depth: Option<f32>,
    pub(super) relief: Relief,
    pub(super) allows_defects: bool,
}

impl CarveOptions {
    /// Sets how far the surface moves, in the model's units, along the projector's rays.
    #[must_use]
    pub fn with_depth(self, depth: f32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sets whether to cut or to raise.
    #[must_use]
    pub fn with_relief(self, relief: Relief) -> Self {
        Self { relief, ..self }
    }

    /// Sets whether the mesh may have holes and faulty edges away from the artwork, as real ones
    /// often do. They are then left as they are, with [`Warning::NotSolid`](crate::Warning::NotSolid).
    /// By default they are an error, so that the result is always closed.
    #[must_use]
    pub fn with_defects_allowed(self, allows_defects: bool) -> Self {
        Self { allows_defects, ..self }
    }
}
