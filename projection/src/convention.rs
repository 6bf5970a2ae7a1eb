//! The clip-space and handedness conventions of graphics APIs.

use crate::real::Real;

/// What a graphics API expects of clip space, and which way view space looks.
///
/// Start from the constant for your API. Each is right-handed (the camera looks down −Z) with
/// depth growing away from the eye, until you say otherwise:
///
/// ```
/// use graver_projection::Convention;
///
/// const ENGINE: Convention = Convention::DIRECT3D.left_handed().reversed_depth();
/// assert!(ENGINE.is_left_handed() && ENGINE.is_depth_reversed());
/// ```
///
/// There is no default, since a wrong guess draws a picture that looks nearly right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Convention {
    signed_depth: bool,
    y_down: bool,
    left_handed: bool,
    #[cfg_attr(feature = "serde", serde(rename = "reversed_depth"))]
    reversed: bool,
}

impl Convention {
    /// Depth from −1 to 1, and y up.
    pub const OPENGL: Self = Self { signed_depth: true, ..Self::WGPU };
    /// The same as [`OPENGL`](Self::OPENGL).
    pub const WEBGL: Self = Self::OPENGL;
    /// Depth from 0 to 1, and y up. Also WebGPU, and OpenGL after
    /// `glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE)`.
    pub const WGPU: Self =
        Self { signed_depth: false, y_down: false, left_handed: false, reversed: false };
    /// The same as [`WGPU`](Self::WGPU).
    pub const DIRECT3D: Self = Self::WGPU;
    /// The same as [`WGPU`](Self::WGPU).
    pub const METAL: Self = Self::WGPU;
    /// Depth from 0 to 1, and y down. With a negative viewport height, use
    /// [`WGPU`](Self::WGPU) instead.
    pub const VULKAN: Self = Self { y_down: true, ..Self::WGPU };

    /// Makes view space left-handed: x right, y up, and the camera looking down +Z.
    #[must_use]
    pub const fn left_handed(self) -> Self {
        Self { left_handed: true, ..self }
    }

    /// Puts the near plane at the greatest depth and the far plane at the least.
    ///
    /// With depth from 0 to 1 in a floating-point buffer, this spreads precision evenly over
    /// distance. Clear depth to 0, and keep the fragment whose depth is greater.
    #[must_use]
    pub const fn reversed_depth(self) -> Self {
        Self { reversed: true, ..self }
    }

    /// Tells whether the camera looks down +Z.
    #[must_use]
    pub const fn is_left_handed(self) -> bool {
        self.left_handed
    }

    /// Tells whether nearer points have greater depth.
    #[must_use]
    pub const fn is_depth_reversed(self) -> bool {
        self.reversed
    }

    /// The view-space z of a point one unit before the eye.
    pub(crate) fn forward<T: Real>(self) -> T {
        if self.left_handed { T::one() } else { -T::one() }
    }

    /// The device y of the top of the picture.
    pub(crate) fn top<T: Real>(self) -> T {
        if self.y_down { -T::one() } else { T::one() }
    }

    /// The device z of the near and far planes.
    pub(crate) fn depths<T: Real>(self) -> [T; 2] {
        let least = if self.signed_depth { -T::one() } else { T::zero() };
        if self.reversed { [T::one(), least] } else { [least, T::one()] }
    }

    /// The same convention with y up and depth from 0 to 1, as a depth buffer stores it.
    pub(crate) const fn stored(self) -> Self {
        Self { signed_depth: false, y_down: false, ..self }
    }
}
