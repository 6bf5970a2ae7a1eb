//! Maps between the world and artwork that is laid flat or wrapped.

use core::fmt;
use core::str::FromStr;

use nalgebra::{Matrix2x3, Point2, Point3, Vector2, Vector3};

use crate::basis::{Basis, parallel};
use crate::real::{Real, all_finite, finite, finite_point, positive, real, to_f64, unit};
use crate::{Angle, Error};

/// How far artwork may exceed a full turn. A mesh's radius is known no better than its facets.
const TURN_ALLOWANCE: f64 = 1.02;

/// The surface that artwork is laid on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Wrap {
    /// A plane, projected along parallel lines.
    #[default]
    Flat,
    /// A cylinder, projected towards its axis.
    Cylinder,
    /// A sphere, projected towards its centre.
    Sphere,
}

impl Wrap {
    fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Cylinder => "cylinder",
            Self::Sphere => "sphere",
        }
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Wrap {
    type Err = Error;

    /// Reads `flat`, `cylinder` or `sphere`, in any letter case.
    fn from_str(text: &str) -> Result<Self, Error> {
        [Self::Flat, Self::Cylinder, Self::Sphere]
            .into_iter()
            .find(|wrap| text.eq_ignore_ascii_case(wrap.name()))
            .ok_or(Error::UnknownWrap)
    }
}

/// Takes points in the world to artwork coordinates, and artwork coordinates to rays.
///
/// Artwork coordinates (u, v) run from (0, 0) at the top left to (1, 1) at the bottom right, and
/// read rightly from the [`front`](Self::front) unless the projector [is mirrored](Self::is_mirrored).
/// [`Placement`](crate::Placement) fits a projector to a model.
///
/// ```
/// use graver_projection::Projector;
///
/// // A label of 6 × 2 on the +Z side of a can of radius 4.
/// let label = Projector::cylinder([0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0], 4.0, [6.0, 2.0])?;
/// assert_eq!(label.project([0.0, 1.0, 4.0]), [0.5, 0.0].into());
///
/// let (start, inward) = label.ray([0.5, 0.5]);
/// assert_eq!((start, inward), ([0.0, 0.0, 4.0].into(), [0.0, 0.0, -1.0].into()));
/// # Ok::<(), graver_projection::Error>(())
/// ```
///
/// # Formula
/// Let x, y and z be a point's offset from [`origin`](Self::origin) along [`right`](Self::right),
/// [`up`](Self::up) and [`front`](Self::front), and R the [`radius`](Self::radius).
///
/// | Wrap | s | t | Height |
/// |---|---|---|---|
/// | flat | x | y | z |
/// | cylinder | R atan2(x, z) | y | √(x² + z²) − R |
/// | sphere | R atan2(x, z) | R atan2(y, √(x² + z²)) | √(x² + y² + z²) − R |
///
/// Then (u, v) is [`surface_to_artwork`](Self::surface_to_artwork) × (s, t, 1). Of the surfaces
/// that share a (u, v), the projector sees the one of greatest height.
///
/// [Inside](Self::is_inside) a wrap, z and the height are negated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projector<T: Real = f32> {
    wrap: Wrap,
    origin: Point3<T>,
    basis: Basis<T>,
    radius: T,
    size: [T; 2],
    /// The artwork's rightward direction in (s, t). Only a cylinder's can differ from (1, 0):
    /// the others turn their axes instead, so that text on a sphere follows a great circle.
    baseline: Vector2<T>,
    pub(crate) is_inside: bool,
    pub(crate) is_mirrored: bool,
}

impl<T: Real> Projector<T> {
    /// Lays artwork of `[width, height]` on the plane through `center` that faces `front`, the
    /// direction towards its reader. `up` is treated as by [`Camera::look_at`].
    ///
    /// # Errors
    /// If a direction is zero, a side is not positive, or a number is not finite.
    ///
    /// [`Camera::look_at`]: crate::Camera::look_at
    pub fn flat(
        center: impl Into<Point3<T>>,
        front: impl Into<Vector3<T>>,
        up: impl Into<Vector3<T>>,
        size: [T; 2],
    ) -> Result<Self, Error> {
        let basis = Basis::new(unit(front, "the front direction")?, unit(up, "the up direction")?);
        Self::new(Wrap::Flat, center.into(), basis, T::zero(), size, Angle::from_radians(T::zero()))
    }

    /// Wraps artwork round the cylinder whose `axis` passes through `center`. The artwork's
    /// middle is level with `center` on the `front` side, and its width is an arc length.
    ///
    /// # Errors
    /// As for [`flat`](Self::flat); also if `front` lies along the axis, the radius is not
    /// positive, or the artwork is wider than the circumference.
    pub fn cylinder(
        center: impl Into<Point3<T>>,
        front: impl Into<Vector3<T>>,
        axis: impl Into<Vector3<T>>,
        radius: T,
        size: [T; 2],
    ) -> Result<Self, Error> {
        let basis = upright(unit(front, "the front direction")?, unit(axis, "the axis")?)?;
        Self::new(
            Wrap::Cylinder,
            center.into(),
            basis,
            radius,
            size,
            Angle::from_radians(T::zero()),
        )
    }

    /// Wraps artwork round a sphere by longitude and latitude, with its middle on the equator at
    /// `front`. Its width and height are arc lengths through that middle.
    ///
    /// # Errors
    /// As for [`flat`](Self::flat); also if the radius is not positive, or the artwork is wider
    /// than the equator or reaches past the poles.
    pub fn sphere(
        center: impl Into<Point3<T>>,
        front: impl Into<Vector3<T>>,
        up: impl Into<Vector3<T>>,
        radius: T,
        size: [T; 2],
    ) -> Result<Self, Error> {
        let basis = Basis::new(unit(front, "the front direction")?, unit(up, "the up direction")?);
        Self::new(Wrap::Sphere, center.into(), basis, radius, size, Angle::from_radians(T::zero()))
    }

    pub(crate) fn new(
        wrap: Wrap,
        origin: Point3<T>,
        basis: Basis<T>,
        radius: T,
        size: [T; 2],
        rotation: Angle<T>,
    ) -> Result<Self, Error> {
        finite_point(origin, "the artwork's position")?;
        positive(size[0], "the artwork's width")?;
        positive(size[1], "the artwork's height")?;
        if wrap != Wrap::Flat {
            positive(radius, "the radius")?;
        }
        let baseline = Vector2::x();
        Self { wrap, origin, basis, radius, size, baseline, is_inside: false, is_mirrored: false }
            .rotated(rotation)
    }

    /// Turns the artwork about its middle, anticlockwise as its reader sees it.
    ///
    /// # Errors
    /// If the angle is not finite, or the artwork would then go more than once round a cylinder.
    pub fn rotated(mut self, angle: Angle<T>) -> Result<Self, Error> {
        finite(angle.radians(), "the rotation")?;
        if self.wrap == Wrap::Cylinder {
            let ((sin, cos), old) = (angle.sin_cos(), self.baseline);
            self.baseline = Vector2::new(old.x * cos - old.y * sin, old.x * sin + old.y * cos);
        } else {
            self.basis = self.basis.turned(self.basis.back, angle);
        }
        let half_turn = self.radius * T::pi();
        let fits = |span: T, room: T| {
            let overlap = Error::Overlap { span: to_f64(span), room: to_f64(room) };
            if span <= room * real(TURN_ALLOWANCE) { Ok(()) } else { Err(overlap) }
        };
        if self.wrap != Wrap::Flat {
            fits(self.baseline.abs().dot(&Vector2::from(self.size)), half_turn + half_turn)?;
        }
        if self.wrap == Wrap::Sphere {
            fits(self.size[1], half_turn)?;
        }
        let is_sound = all_finite(self.surface_to_artwork().as_slice());
        if is_sound { Ok(self) } else { Err(Error::OutOfRange) }
    }

    /// Returns the kind of surface.
    #[must_use]
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Returns the artwork's middle if it is flat; otherwise the point on the cylinder's axis
    /// that is level with it, or the sphere's centre.
    #[must_use]
    pub fn origin(&self) -> Point3<T> {
        self.origin
    }

    /// Returns the unit x axis of the [formula](Self#formula).
    #[must_use]
    pub fn right(&self) -> Vector3<T> {
        self.basis.right
    }

    /// Returns the unit y axis of the [formula](Self#formula), which is a cylinder's axis.
    #[must_use]
    pub fn up(&self) -> Vector3<T> {
        self.basis.up
    }

    /// Returns the unit z axis of the [formula](Self#formula), which points through the artwork's
    /// middle to its reader.
    #[must_use]
    pub fn front(&self) -> Vector3<T> {
        self.basis.back
    }

    /// Returns the radius at which sizes are true, or 0 if the artwork is flat.
    #[must_use]
    pub fn radius(&self) -> T {
        self.radius
    }

    /// Returns the artwork's width and height, in the world's units.
    #[must_use]
    pub fn size(&self) -> [T; 2] {
        self.size
    }

    /// Tells whether the artwork lies on a wrap's inner wall, and so is seen from its centre.
    #[must_use]
    pub fn is_inside(&self) -> bool {
        self.is_inside
    }

    /// Tells whether the artwork's left and right are swapped, as on a stamp.
    #[must_use]
    pub fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    /// The width, negated if the artwork is mirrored.
    #[inline]
    fn signed_width(&self) -> T {
        if self.is_mirrored { -self.size[0] } else { self.size[0] }
    }

    /// 1 outside a wrap, and −1 inside.
    #[inline]
    fn side(&self) -> T {
        if self.is_inside { -T::one() } else { T::one() }
    }

    /// Returns the affine map from (s, t, 1) to (u, v) in the [formula](Self#formula).
    #[must_use]
    #[inline]
    pub fn surface_to_artwork(&self) -> Matrix2x3<T> {
        let (u, v) = (self.baseline / self.signed_width(), self.baseline / self.size[1]);
        Matrix2x3::new(u.x, u.y, real(0.5), v.y, -v.x, real(0.5))
    }

    /// Returns a point's artwork coordinates, which lie outside 0 to 1 if the artwork misses it.
    #[must_use]
    #[inline]
    pub fn project(&self, point: impl Into<Point3<T>>) -> Point2<T> {
        let [x, y, z] = self.basis.to_local(point.into() - self.origin).into();
        let z = z * self.side();
        let (s, t) = match self.wrap {
            Wrap::Flat => (x, y),
            Wrap::Cylinder => (self.radius * x.atan2(z), y),
            Wrap::Sphere => (self.radius * x.atan2(z), self.radius * y.atan2(x.hypot(z))),
        };
        (self.surface_to_artwork() * Vector3::new(s, t, T::one())).into()
    }

    /// Returns how far a point lies from the plane, cylinder or sphere, on the reader's side.
    #[must_use]
    #[inline]
    pub fn height(&self, point: impl Into<Point3<T>>) -> T {
        let offset = point.into() - self.origin;
        match self.wrap {
            Wrap::Flat => self.basis.back.dot(&offset),
            Wrap::Cylinder | Wrap::Sphere => {
                (self.radial(offset).norm() - self.radius) * self.side()
            }
        }
    }

    /// Returns the unit direction in which height grows at a point. On a cylinder's axis and at
    /// a sphere's centre, that is [`front`](Self::front).
    #[must_use]
    #[inline]
    pub fn outward(&self, point: impl Into<Point3<T>>) -> Vector3<T> {
        let radial = self.radial(point.into() - self.origin) * self.side();
        radial.try_normalize(T::zero()).unwrap_or(self.basis.back)
    }

    #[inline]
    fn radial(&self, offset: Vector3<T>) -> Vector3<T> {
        match self.wrap {
            Wrap::Flat => Vector3::zeros(),
            Wrap::Cylinder => offset - self.basis.up * self.basis.up.dot(&offset),
            Wrap::Sphere => offset,
        }
    }

    /// Returns the point of height 0 that has these artwork coordinates, and the unit direction
    /// inward from it. A model may stand out past that point, so cast along the whole line.
    #[must_use]
    pub fn ray(&self, artwork: impl Into<Point2<T>>) -> (Point3<T>, Vector3<T>) {
        let (artwork, half) = (artwork.into(), real::<T>(0.5));
        let (across, above) =
            ((artwork.x - half) * self.signed_width(), (half - artwork.y) * self.size[1]);
        let s = across * self.baseline.x - above * self.baseline.y;
        let t = across * self.baseline.y + above * self.baseline.x;
        let towards = |latitude: T| {
            let ((x, z), (y, ring)) = ((s / self.radius).sin_cos(), latitude.sin_cos());
            Vector3::new(x * ring, y, z * ring * self.side())
        };
        let (foot, outward) = match self.wrap {
            Wrap::Flat => (Vector3::new(s, t, T::zero()), Vector3::z()),
            Wrap::Cylinder => (Vector3::y() * t, towards(T::zero())),
            Wrap::Sphere => (Vector3::zeros(), towards(t / self.radius)),
        };
        (
            self.origin + self.basis.to_world(foot + outward * self.radius),
            -self.basis.to_world(outward * self.side()),
        )
    }

    /// Returns the point that has these artwork coordinates and this [`height`](Self::height).
    #[must_use]
    pub fn unproject(&self, artwork: impl Into<Point2<T>>, height: T) -> Point3<T> {
        let (start, inward) = self.ray(artwork);
        start - inward * height
    }

    /// Converts between `f32` and `f64`.
    #[must_use]
    pub fn cast<U: Real>(&self) -> Projector<U> {
        let cast = |value: T| real::<U>(to_f64(value));
        Projector {
            wrap: self.wrap,
            origin: self.origin.map(cast),
            basis: Basis::new(self.basis.back.map(cast).normalize(), self.basis.up.map(cast)),
            radius: cast(self.radius),
            size: self.size.map(cast),
            baseline: self.baseline.map(cast).normalize(),
            is_inside: self.is_inside,
            is_mirrored: self.is_mirrored,
        }
    }
}

/// Axes whose up is exactly `axis`, and whose back is as near to `front` as that allows.
pub(crate) fn upright<T: Real>(front: Vector3<T>, axis: Vector3<T>) -> Result<Basis<T>, Error> {
    if parallel(front, axis) {
        return Err(Error::AlongAxis);
    }
    let back = axis.cross(&front).normalize().cross(&axis).normalize();
    Ok(Basis { right: axis.cross(&back), up: axis, back })
}
