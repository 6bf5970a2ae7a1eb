//! The choice of a tone curve.

use std::str::FromStr;

use crate::Error;

/// What becomes of light that is too bright for a screen. It reads from `none` and `neutral`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMapping {
    /// Each channel is cut off at 1.
    None,
    /// Khronos PBR Neutral. Under an even light, a material shows its base colour, and highlights
    /// fade smoothly to white.
    Neutral,
}

impl FromStr for ToneMapping {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match &*text.to_ascii_lowercase() {
            "none" => Ok(Self::None),
            "neutral" => Ok(Self::Neutral),
            _ => {
                Err(Error::invalid(format!("`{text}` is not a tone mapping; use none or neutral")))
            }
        }
    }
}
