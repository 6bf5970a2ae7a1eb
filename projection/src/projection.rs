//! View volumes and their matrices.
//!
//! Every builder reduces to one form: a window, two distances and a convention. Each matrix is
//! derived from where the convention wants the volume's six sides to land.

use core::ops::Range;

use nalgebra::{Matrix4, Vector3, Vector4};

use crate::real::{Real, all_finite, finite, length, positive, real};
use crate::{Angle, Convention, Error, Viewport};

/// A view volume, with the [`Convention`] that maps it to clip space.
///
/// `near..far` are distances before the eye, in either handedness. A perspective's far distance
/// may be infinite. Once built, a projection's matrix and inverse are always finite.
///
/// ```
/// use graver_projection::{Angle, Convention, Projection};
///
/// let convention = Convention::WGPU.reversed_depth();
/// let angle = Angle::from_degrees(60.0);
/// let projection = Projection::perspective(angle, 16.0 / 9.0, 0.1..f32::INFINITY, convention)?;
/// let uniform: [f32; 16] = projection.to_array();
/// assert_eq!(projection.depth_to_distance(0.5), 0.2);
/// # Ok::<(), graver_projection::Error>(())
/// ```
///
/// The angle and the aspect cannot change places:
///
/// ```compile_fail,E0308
/// # use graver_projection::{Angle, Convention, Projection};
/// Projection::perspective(1.5, Angle::from_degrees(60.0), 0.1..10.0, Convention::OPENGL);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection<T = f32> {
    /// Left and right; for a perspective, one unit before the eye.
    pub(crate) x: [T; 2],
    /// Bottom and top, likewise.
    pub(crate) y: [T; 2],
    pub(crate) near: T,
    pub(crate) far: T,
    pub(crate) orthographic: bool,
    pub(crate) convention: Convention,
}

impl<T: Real> Projection<T> {
    /// Makes a perspective from the angle between its bottom and top, and width ÷ height.
    ///
    /// # Errors
    /// Unless the angle is between 0° and 180°, the aspect is positive and 0 < near < far.
    pub fn perspective(
        vertical: Angle<T>,
        aspect: T,
        depth: Range<T>,
        convention: Convention,
    ) -> Result<Self, Error> {
        let y = vertical.view_slope()?;
        let x = y * positive(aspect, "the aspect")?;
        Self::new([-x, x], [-y, y], depth, false, convention)
    }

    /// Makes a perspective from the angle between its left and right, and width ÷ height.
    ///
    /// # Errors
    /// As for [`perspective`](Self::perspective).
    pub fn perspective_horizontal(
        horizontal: Angle<T>,
        aspect: T,
        depth: Range<T>,
        convention: Convention,
    ) -> Result<Self, Error> {
        let x = horizontal.view_slope()?;
        let y = x / positive(aspect, "the aspect")?;
        Self::new([-x, x], [-y, y], depth, false, convention)
    }

    /// Makes an off-centre perspective from `left..right` and `bottom..top` on the near plane,
    /// as `glFrustum` does.
    ///
    /// # Errors
    /// If two bounds are equal or one is not finite, or unless 0 < near < far.
    pub fn frustum(
        x: Range<T>,
        y: Range<T>,
        depth: Range<T>,
        convention: Convention,
    ) -> Result<Self, Error> {
        let slopes = |side: Range<T>| [side.start / depth.start, side.end / depth.start];
        Self::new(slopes(x), slopes(y), depth, false, convention)
    }

    /// Makes a parallel projection of the box `left..right`, `bottom..top`, `near..far`.
    ///
    /// Any range may run backwards, which flips that axis, and near may be 0 or negative.
    ///
    /// # Errors
    /// If two bounds are equal, or one is not finite.
    pub fn orthographic(
        x: Range<T>,
        y: Range<T>,
        depth: Range<T>,
        convention: Convention,
    ) -> Result<Self, Error> {
        Self::new([x.start, x.end], [y.start, y.end], depth, true, convention)
    }

    /// Makes a centred parallel projection from its whole height, and width ÷ height.
    ///
    /// # Errors
    /// Unless the height and the aspect are positive, and near and far are finite and differ.
    pub fn orthographic_height(
        height: T,
        aspect: T,
        depth: Range<T>,
        convention: Convention,
    ) -> Result<Self, Error> {
        let y = positive(height, "the height")? * real(0.5);
        let x = y * positive(aspect, "the aspect")?;
        Self::orthographic(-x..x, -y..y, depth, convention)
    }

    /// Makes a parallel projection in pixels, with (0, 0) at the top left corner and y down.
    ///
    /// # Errors
    /// Unless the sides are positive, and near and far are finite and differ.
    pub fn orthographic_pixels(
        width: T,
        height: T,
        depth: Range<T>,
        convention: Convention,
    ) -> Result<Self, Error> {
        let (width, height) = (positive(width, "the width")?, positive(height, "the height")?);
        Self::orthographic(T::zero()..width, height..T::zero(), depth, convention)
    }

    /// Returns the part of this volume that a rectangle of the viewport shows, enlarged to fill
    /// clip space: for picking, and for drawing a picture in tiles. `y` runs from top to bottom.
    ///
    /// # Errors
    /// If the rectangle is empty or not finite.
    pub fn sub_frustum(&self, viewport: Viewport, x: Range<T>, y: Range<T>) -> Result<Self, Error> {
        positive(x.end - x.start, "the rectangle's width")?;
        positive(y.end - y.start, "the rectangle's height")?;
        let (corner, size) = (viewport.corner::<T>(), viewport.size::<T>());
        let across = |pixel: T| self.x[0] + (self.x[1] - self.x[0]) * (pixel - corner.x) / size.x;
        let down = |pixel: T| self.y[1] + (self.y[0] - self.y[1]) * (pixel - corner.y) / size.y;
        Self { x: [x.start, x.end].map(across), y: [y.end, y.start].map(down), ..*self }.checked()
    }

    fn new(
        x: [T; 2],
        y: [T; 2],
        depth: Range<T>,
        orthographic: bool,
        convention: Convention,
    ) -> Result<Self, Error> {
        Self { x, y, near: depth.start, far: depth.end, orthographic, convention }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        finite(self.near, "the near distance")?;
        if !self.orthographic && self.near <= T::zero() {
            return Err(Error::NearNotPositive);
        }
        if self.orthographic || self.far.partial_cmp(&self.near).is_none() {
            finite(self.far, "the far distance")?;
        } else if self.far < self.near {
            return Err(Error::FarBeforeNear);
        }
        if !all_finite([self.x, self.y].as_flattened()) {
            return Err(Error::NotFinite { name: "each bound" });
        }
        let sides = [
            (self.x, "left and right"),
            (self.y, "bottom and top"),
            ([self.near, self.far], "near and far"),
        ];
        if let Some(&(_, name)) = sides.iter().find(|([from, to], _)| from == to) {
            return Err(Error::EqualBounds { name });
        }
        if all_finite(self.matrix().as_slice()) && all_finite(self.inverse().as_slice()) {
            Ok(self)
        } else {
            Err(Error::OutOfRange)
        }
    }

    /// Returns the distance to the near plane.
    #[must_use]
    pub fn near(&self) -> T {
        self.near
    }

    /// Returns the distance to the far plane, which may be infinite.
    #[must_use]
    pub fn far(&self) -> T {
        self.far
    }

    /// Tells whether this is a parallel projection.
    #[must_use]
    pub fn is_orthographic(&self) -> bool {
        self.orthographic
    }

    /// Returns the convention that the matrix follows.
    #[must_use]
    pub fn convention(&self) -> Convention {
        self.convention
    }

    /// Returns `[a, b]` such that clip z is `a * distance + b`.
    fn depth_terms(&self, convention: Convention) -> [T; 2] {
        let [at_near, at_far] = convention.depths::<T>();
        let (span, fall) = (self.far - self.near, at_near - at_far);
        if self.orthographic {
            return [-fall / span, (at_near * self.far - at_far * self.near) / span];
        }
        // This is 0 for an infinite far plane, which thus needs no case of its own.
        let excess = self.near / span;
        [at_far - fall * excess, fall * self.near * (T::one() + excess)]
    }

    /// Returns the matrix that takes view space to clip space, for column vectors.
    #[must_use]
    pub fn matrix(&self) -> Matrix4<T> {
        let (forward, top) = (self.convention.forward::<T>(), self.convention.top::<T>());
        let (w_column, w) = if self.orthographic { (3, T::one()) } else { (2, forward) };
        let mut matrix = Matrix4::zeros();
        for (row, [from, to], sign) in [(0, self.x, T::one()), (1, self.y, top)] {
            matrix[(row, row)] = sign * real(2.0) / (to - from);
            matrix[(row, w_column)] = -sign * w * (to + from) / (to - from);
        }
        let [slope, offset] = self.depth_terms(self.convention);
        matrix[(2, 2)] = slope * forward;
        matrix[(2, 3)] = offset;
        matrix[(3, w_column)] = w;
        // Adding 0 turns −0 into 0, for those who print or hash the matrix.
        matrix.add_scalar(T::zero())
    }

    /// Returns the matrix that takes clip space to view space. It is written out, and so more
    /// exact than inverting [`matrix`](Self::matrix).
    #[must_use]
    pub fn inverse(&self) -> Matrix4<T> {
        let (forward, top) = (self.convention.forward::<T>(), self.convention.top::<T>());
        let mut inverse = Matrix4::zeros();
        for (row, [from, to], sign) in [(0, self.x, T::one()), (1, self.y, top)] {
            inverse[(row, row)] = sign * (to - from) * real(0.5);
            inverse[(row, 3)] = (to + from) * real(0.5);
        }
        let [slope, offset] = self.depth_terms(self.convention);
        if self.orthographic {
            inverse[(2, 2)] = forward / slope;
            inverse[(2, 3)] = -forward * offset / slope;
            inverse[(3, 3)] = T::one();
        } else {
            inverse[(2, 3)] = forward;
            inverse[(3, 2)] = offset.recip();
            inverse[(3, 3)] = -slope / offset;
        }
        inverse.add_scalar(T::zero())
    }

    /// Returns the matrix in column order, as `uniformMatrix4fv`, WGSL and glam's
    /// `Mat4::from_cols_array` take it.
    #[must_use]
    pub fn to_array(&self) -> [T; 16] {
        let matrix = self.matrix();
        core::array::from_fn(|index| matrix[index])
    }

    /// Turns a depth buffer's value into distance along the view axis.
    ///
    /// Stored depth runs from 0 to 1 in every convention, OpenGL's included. An infinite far
    /// plane's depth gives infinity.
    #[must_use]
    #[inline]
    pub fn depth_to_distance(&self, stored: T) -> T {
        let [slope, offset] = self.depth_terms(self.convention.stored());
        if self.orthographic {
            (stored - offset) / slope
        } else if self.convention.is_depth_reversed() {
            offset / (stored - slope)
        } else {
            -offset / (slope - stored)
        }
    }

    /// Turns distance along the view axis into a depth buffer's value, which is from 0 to 1
    /// between the near and far planes.
    #[must_use]
    #[inline]
    pub fn distance_to_depth(&self, distance: T) -> T {
        let [slope, offset] = self.depth_terms(self.convention.stored());
        if self.orthographic { slope * distance + offset } else { slope + offset / distance }
    }

    /// Returns the volume's corners in view space; [`Screen::corners`] gives them in the world.
    ///
    /// Bit 0 of the index chooses right over left, bit 1 top over bottom, and bit 2 far over
    /// near. Each has w = 1, except that those of an infinite far plane are directions, with w = 0.
    ///
    /// [`Screen::corners`]: crate::Screen::corners
    #[must_use]
    pub fn corners(&self) -> [Vector4<T>; 8] {
        let forward = self.convention.forward::<T>();
        core::array::from_fn(|index| {
            let (x, y) = (self.x[index & 1], self.y[index >> 1 & 1]);
            let distance = if index < 4 { self.near } else { self.far };
            if self.orthographic {
                Vector4::new(x, y, forward * distance, T::one())
            } else if distance.is_finite() {
                (Vector3::new(x, y, forward) * distance).push(T::one())
            } else {
                Vector4::new(x, y, forward, T::zero())
            }
        })
    }

    /// Returns the left, right, bottom, top, near and far planes in view space;
    /// [`Screen::planes`] gives them in the world.
    ///
    /// For a plane (a, b, c, d), `ax + by + cz + d` is a point's distance from it, positive
    /// inside. An infinite far plane is (0, 0, 0, 1), which every point passes.
    ///
    /// So they face inward, and the planes of `graver-geometry`'s `Frustum` face outward. Give all
    /// six to its `Frustum::from_inward_planes`: through `Plane::from_coefficients` and
    /// `Frustum::new`, they cull everything.
    ///
    /// [`Screen::planes`]: crate::Screen::planes
    #[must_use]
    pub fn planes(&self) -> [Vector4<T>; 6] {
        let ahead = Vector4::z() * self.convention.forward::<T>();
        let clip_w = if self.orthographic { Vector4::w() } else { ahead };
        let axes = [
            (Vector4::x(), self.x, clip_w),
            (Vector4::y(), self.y, clip_w),
            (ahead, [self.near, self.far], Vector4::w()),
        ];
        core::array::from_fn(|index| {
            let (axis, bounds, scale) = axes[index / 2];
            let (bound, opposite) = (bounds[index % 2], bounds[1 - index % 2]);
            if !bound.is_finite() {
                return Vector4::w();
            }
            let plane = (axis - scale * bound) * (opposite - bound).signum();
            plane / length(plane.xyz())
        })
    }
}
