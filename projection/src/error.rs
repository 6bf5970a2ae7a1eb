//! What can be wrong with the input of a constructor.

/// Why a projection, a camera or a projector could not be built.
///
/// Each `name` says in words which argument is at fault. The wording may change.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{name} must be finite, and not NaN")]
    #[non_exhaustive]
    NotFinite {
        /// The argument.
        name: &'static str,
    },
    /// A size is zero or negative.
    #[error("{name} must be greater than 0")]
    #[non_exhaustive]
    NotPositive {
        /// The argument.
        name: &'static str,
    },
    /// Two opposite sides of a view volume coincide.
    #[error("{name} are equal, which leaves nothing to see; move them apart")]
    #[non_exhaustive]
    EqualBounds {
        /// The two sides.
        name: &'static str,
    },
    /// A direction has no length.
    #[error("{name} is zero; give a direction, such as 0,1,0")]
    #[non_exhaustive]
    ZeroDirection {
        /// The argument.
        name: &'static str,
    },
    /// A perspective's near plane is at or behind the eye.
    #[error("a perspective's near distance must be greater than 0, whatever the handedness")]
    NearNotPositive,
    /// The far plane lies before the near one.
    #[error("far must be greater than near; to reverse depth, use `Convention::reversed_depth`")]
    FarBeforeNear,
    /// A view angle is not strictly between 0° and 180°.
    #[error("the view angle is {degrees:.1}°; it must be more than 0° and less than 180°")]
    #[non_exhaustive]
    ViewAngle {
        /// The angle.
        degrees: f64,
    },
    /// The eye and its target are the same point.
    #[error("the eye is on its target, so it looks in no direction; move one of them")]
    EyeOnTarget,
    /// A matrix has no inverse.
    #[error("the matrix is singular: it flattens space; check for a scale of 0")]
    Singular,
    /// A view matrix has perspective in it, or is transposed.
    #[error("the view matrix's last row must be 0, 0, 0, 1; check that it is not transposed")]
    NotAffine,
    /// The R of a camera's `[R|t]` scales, shears or mirrors.
    #[error(
        "R in [R|t] is not a rotation: its rows must be perpendicular, of length 1 and \
         right-handed; give the matrix by rows, with at least four decimals"
    )]
    NotRotation,
    /// The numbers are each valid, but the result overflows or vanishes.
    #[error("the sizes are too large or too small to compute with; use units nearer to 1")]
    OutOfRange,
    /// A range of limits is empty.
    #[error("the upper limit must be at least the lower one")]
    Limits,
    /// A margin leaves no room for the subject.
    #[error("the margin is a share of the picture: it must be at least 0 and less than 0.5")]
    Margin,
    /// There is nothing to frame, or to place artwork on.
    #[error("the model is empty; it needs at least one point")]
    Empty,
    /// A triangle names a position that does not exist.
    #[error("a triangle uses position {index}, but there are only {count}, counted from 0")]
    #[non_exhaustive]
    Index {
        /// The index in the triangle.
        index: u32,
        /// How many positions there are.
        count: usize,
    },
    /// Artwork for a cylinder is projected along the cylinder's axis.
    #[error(
        "a cylinder wraps about the up axis, so artwork cannot come from above or below; \
         project it from a side, or change the up axis"
    )]
    AlongAxis,
    /// The model has no extent for the artwork to fit, or to wrap round.
    #[error(
        "the model is too thin there to take artwork; project it flat, from a side that shows a face"
    )]
    TooThin,
    /// Artwork is to go inside a model that is solid at its centre.
    #[error(
        "the model has no inner wall round its centre there; check the up axis, or put the \
         artwork outside"
    )]
    NoInnerWall,
    /// Wrapped artwork would meet itself, or pass a sphere's poles.
    #[error(
        "the artwork spans {span:.4} where the wrap has room for {room:.4}; give a smaller size"
    )]
    #[non_exhaustive]
    Overlap {
        /// The artwork's extent along the arc.
        span: f64,
        /// The length of the whole arc.
        room: f64,
    },
    /// Text does not name a [`Wrap`](crate::Wrap).
    #[error("a wrap is `flat`, `cylinder` or `sphere`")]
    UnknownWrap,
    /// A distortion has too few or too many coefficients.
    #[error(
        "a distortion is k1,k2,p1,p2, then perhaps k3, then k4,k5,k6: 4, 5 or 8 numbers, not {count}"
    )]
    #[non_exhaustive]
    CoefficientCount {
        /// How many were given.
        count: usize,
    },
    /// An oblique near plane faces the eye, or leaves nothing to see.
    #[error(
        "the plane must cut off the eye and keep a part of the view; check its sign, and that it is in view space"
    )]
    ClipPlane,
    /// A view matrix scales or shears.
    #[error("the view matrix may only turn and move; check it for a scale")]
    NotRigid,
}
