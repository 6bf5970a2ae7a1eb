//! The sides that artwork can come from.

use std::str::FromStr;

use graver_projection::Placement;
use nalgebra::Vector3;

use crate::{Axis, Error};

/// The side of a model that artwork is projected from. It reads from its name, or from an [`Axis`].
///
/// ```
/// use graver_scene::{Axis, Side};
///
/// let top = "top".parse::<Side>()?.placement(Axis::PlusZ);
/// assert_eq!(top, "+z".parse::<Side>()?.placement(Axis::PlusZ));
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Side {
    /// Along [`Axis::front`].
    #[default]
    Front,
    /// Opposite the front.
    Back,
    /// On the left, as seen from the front.
    Left,
    /// On the right, as seen from the front.
    Right,
    /// Along the up axis.
    Top,
    /// Opposite the top.
    Bottom,
    /// The one with the largest flat place: see [`Placement::with_auto_side`].
    Auto,
    /// A direction away from the model.
    Direction(Vector3<f64>),
}

impl Side {
    /// Returns the placement on this side of a model that has `up` upward.
    pub fn placement(self, up: Axis) -> Placement<f64> {
        let (top, front) = (up.vector(), up.front().vector());
        let upright = Placement::default().with_up(top);
        upright.with_from(match self {
            Self::Front => front,
            Self::Back => -front,
            Self::Left => front.cross(&top),
            Self::Right => top.cross(&front),
            Self::Top => top,
            Self::Bottom => -top,
            Self::Auto => return upright.with_auto_side(),
            Self::Direction(direction) => direction,
        })
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(match text.trim().to_lowercase().as_str() {
            "front" => Self::Front,
            "back" => Self::Back,
            "left" => Self::Left,
            "right" => Self::Right,
            "top" => Self::Top,
            "bottom" => Self::Bottom,
            "auto" => Self::Auto,
            _ => Self::Direction(text.parse().map(Axis::vector).map_err(|_| {
                Error::invalid(format!(
                    "`{text}` is not a side; use auto, front, back, left, right, top, bottom, \
                     or an axis such as +z"
                ))
            })?),
        })
    }
}
