//! The rule that turns "from this side, about this big" into a projector for one model.

mod auto;
mod bore;
mod flat;
mod grid;
mod model;
mod round;
mod survey;

use nalgebra::{Point3, Vector2, Vector3};

use self::model::Model;
use crate::basis::{Basis, front_of};
use crate::projector::upright;
use crate::real::{Real, finite, finite_point, positive, real, to_f64, unit};
use crate::{Angle, Error, Projector, Wrap};

/// The arcs, in degrees, that fitted artwork spans at most. More would curl out of sight.
const CYLINDER_ARC: f64 = 100.0;
const SPHERE_ARCS: [f64; 2] = [100.0, 70.0];
/// The share of a cylinder's length that fitted artwork spans at most.
const CYLINDER_LENGTH: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Size<T> {
    Fitted,
    Width(T),
    Height(T),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side<T> {
    Front,
    From(Vector3<T>),
    Auto,
}

/// Says where artwork goes on a model, in a person's terms, and works out the [`Projector`].
///
/// By default, artwork is laid flat on the middle of the model's front, upright, at a size that
/// suits the surface there.
///
/// ```
/// use graver_projection::Placement;
///
/// let plate = [[0.0_f32, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 4.0, 0.0], [0.0, 4.0, 0.0]];
/// let triangles = [[0, 1, 2], [0, 2, 3]];
///
/// let fitted = Placement::default().projector(5.0, &plate, &triangles)?;
/// assert_eq!(fitted.origin(), [5.0, 2.0, 0.0].into());
/// assert_eq!(fitted.size(), [8.0, 1.6]);
///
/// let from_behind = Placement::default().with_from([0.0, 0.0, -1.0]).with_height(1.0);
/// assert_eq!(from_behind.projector(5.0, &plate, &triangles)?.right().x, -1.0);
/// # Ok::<(), graver_projection::Error>(())
/// ```
///
/// # Wrapping
/// A cylinder's axis is parallel to the up axis. It passes through the centre of the largest
/// circle inside the convex outline of the model's section, at the artwork's level. A sphere's
/// centre is found likewise, from the whole model. So a handle, a spout or a hollow moves neither.
/// The radius is the surface's distance from there, under the artwork's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement<T: Real = f32> {
    side: Side<T>,
    up: Vector3<T>,
    at: Option<Point3<T>>,
    size: Size<T>,
    rotation: Option<Angle<T>>,
    wrap: Wrap,
    is_inside: bool,
    is_mirrored: bool,
}

impl<T: Real> Default for Placement<T> {
    fn default() -> Self {
        Self {
            side: Side::Front,
            up: Vector3::y(),
            at: None,
            size: Size::Fitted,
            rotation: None,
            wrap: Wrap::Flat,
            is_inside: false,
            is_mirrored: false,
        }
    }
}

impl<T: Real> Placement<T> {
    /// Sets the side that the artwork is projected from, as a direction away from the model.
    /// The default is the model's front: +Z, or −Y when up is +Z.
    #[must_use]
    pub fn with_from(self, direction: impl Into<Vector3<T>>) -> Self {
        Self { side: Side::From(direction.into()), ..self }
    }

    /// Chooses the side and the position too, in place of any that are set: the largest flat or
    /// gently curved place. Unless they are set, the size and the rotation suit that place.
    ///
    /// Of places that are nearly as large, the top comes first and the underside last. With no such
    /// place, or [inside](Self::with_inside) a wrap, the side is the front.
    ///
    /// ```
    /// use graver_projection::Placement;
    ///
    /// let floor = [[0.0_f32, 0.0, 0.0], [0.0, 0.0, 4.0], [10.0, 0.0, 4.0], [10.0, 0.0, 0.0]];
    /// let placement = Placement::default().with_auto_side();
    /// let projector = placement.projector(5.0, &floor, &[[0, 1, 2], [0, 2, 3]])?;
    /// assert_eq!(projector.front(), graver_projection::nalgebra::Vector3::y());
    /// # Ok::<(), graver_projection::Error>(())
    /// ```
    #[must_use]
    pub fn with_auto_side(self) -> Self {
        Self { side: Side::Auto, ..self }
    }

    /// Sets the model's up axis, +Y by default. It is the artwork's up too; from straight above,
    /// the artwork's up is away from the model's front.
    #[must_use]
    pub fn with_up(self, axis: impl Into<Vector3<T>>) -> Self {
        Self { up: axis.into(), ..self }
    }

    /// Sets a point on the line, along the `from` direction, that passes through the artwork's
    /// middle. The default is the centre of the model's bounds, or of the wrap.
    #[must_use]
    pub fn with_at(self, point: impl Into<Point3<T>>) -> Self {
        Self { at: Some(point.into()), ..self }
    }

    /// Sets the whole artwork's width, in place of any height. Wrapped, it is an arc length.
    #[must_use]
    pub fn with_width(self, width: T) -> Self {
        Self { size: Size::Width(width), ..self }
    }

    /// Sets the whole artwork's height, in place of any width.
    #[must_use]
    pub fn with_height(self, height: T) -> Self {
        Self { size: Size::Height(height), ..self }
    }

    /// Turns the artwork anticlockwise, as its reader sees it.
    #[must_use]
    pub fn with_rotation(self, rotation: Angle<T>) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// Sets the kind of surface that the artwork is laid on.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Sets whether the artwork lies on the inner wall, as in a ring. That is the wall which faces
    /// the `from` side across the hollow. A flat wrap becomes a cylinder.
    #[must_use]
    pub fn with_inside(self, is_inside: bool) -> Self {
        Self { is_inside, ..self }
    }

    /// Sets whether the artwork's left and right are swapped, for a stamp or a mould.
    #[must_use]
    pub fn with_mirror(self, is_mirrored: bool) -> Self {
        Self { is_mirrored, ..self }
    }

    /// Restates the placement for a model whose positions are offsets from `origin`.
    #[must_use]
    pub fn relative_to(self, origin: impl Into<Point3<T>>) -> Self {
        Self { at: self.at.map(|at| at - origin.into().coords), ..self }
    }

    /// Converts between `f32` and `f64`.
    #[must_use]
    pub fn cast<U: Real>(&self) -> Placement<U> {
        let cast = |value: T| real::<U>(to_f64(value));
        Placement {
            side: match self.side {
                Side::Front => Side::Front,
                Side::From(from) => Side::From(from.map(cast)),
                Side::Auto => Side::Auto,
            },
            up: self.up.map(cast),
            at: self.at.map(|at| at.map(cast)),
            size: match self.size {
                Size::Fitted => Size::Fitted,
                Size::Width(width) => Size::Width(cast(width)),
                Size::Height(height) => Size::Height(cast(height)),
            },
            rotation: self.rotation.map(|it| Angle::from_degrees(cast(it.degrees()))),
            wrap: self.wrap,
            is_inside: self.is_inside,
            is_mirrored: self.is_mirrored,
        }
    }

    /// Returns the projector for artwork of this width ÷ height on a model.
    ///
    /// Only the positions that triangles use count; with no triangles, all do. The mesh need not
    /// be closed, welded or consistently wound. Time is linear in its size.
    ///
    /// # Errors
    /// If a setting is zero or not finite, the model is empty or has a bad index, a cylinder is
    /// projected along its axis, wrapped artwork would overlap itself, or there is no wall to go
    /// inside.
    pub fn projector(
        &self,
        aspect: T,
        positions: &[[T; 3]],
        triangles: &[[u32; 3]],
    ) -> Result<Projector<T>, Error> {
        positive(aspect, "the artwork's aspect")?;
        finite(self.rotation().radians(), "the rotation")?;
        let up = unit(self.up, "the up axis")?;
        if self.is_inside && self.wrap == Wrap::Flat {
            return self.with_wrap(Wrap::Cylinder).projector(aspect, positions, triangles);
        }
        let from = match self.side {
            Side::From(from) => from,
            Side::Auto if !self.is_inside => {
                let chosen = self.on_chosen_side(&Model::new(positions, triangles)?, up, aspect);
                return chosen.projector(aspect, positions, triangles);
            }
            Side::Front | Side::Auto => front_of(up),
        };
        let from = unit(from, "the side to project from")?;
        let at = self.at.map(|at| finite_point(at, "the artwork's position")).transpose()?;
        let size = match self.size {
            Size::Fitted => None,
            Size::Width(width) => Some([positive(width, "the artwork's width")?, width / aspect]),
            Size::Height(height) => {
                Some([positive(height, "the artwork's height")? * aspect, height])
            }
        };
        let model = Model::new(positions, triangles)?;
        let basis =
            if self.wrap == Wrap::Cylinder { upright(from, up)? } else { Basis::new(from, up) };

        let (origin, basis, radius) = match self.wrap {
            Wrap::Flat => (at.unwrap_or(model.center), basis, T::zero()),
            _ if self.is_inside => bore::fit(&model, self.wrap, basis, at)?,
            Wrap::Cylinder | Wrap::Sphere => round::fit(&model, self.wrap, basis, at)?,
        };
        let size = match size {
            Some(size) => size,
            None => {
                let height = self.fitted_height(&model, origin, basis, radius, aspect);
                positive(height, "the height").map_err(|_| Error::TooThin)?;
                [height * aspect, height]
            }
        };
        let mut projector =
            Projector::new(self.wrap, origin, basis, radius, size, self.rotation())?;
        (projector.is_inside, projector.is_mirrored) = (self.is_inside, self.is_mirrored);
        Ok(projector)
    }

    fn rotation(&self) -> Angle<T> {
        self.rotation.unwrap_or(Angle::from_radians(T::zero()))
    }

    // The search needs a large stack frame, which other placements should not pay for.
    #[inline(never)]
    fn on_chosen_side(&self, model: &Model<'_, T>, up: Vector3<T>, aspect: T) -> Self {
        let Some(choice) = auto::choose(model, up, self.wrap, self.rotation, aspect) else {
            return Self { side: Side::Front, at: None, ..*self };
        };
        let placed = self.with_from(choice.from).with_at(choice.at).with_rotation(choice.rotation);
        let is_fitted_flat = self.size == Size::Fitted && self.wrap == Wrap::Flat;
        if is_fitted_flat { placed.with_height(choice.height) } else { placed }
    }

    fn fitted_height(
        &self,
        model: &Model<'_, T>,
        origin: Point3<T>,
        basis: Basis<T>,
        radius: T,
        aspect: T,
    ) -> T {
        let arc = |degrees: f64| radius * Angle::<T>::from_degrees(real(degrees)).radians();
        match self.wrap {
            Wrap::Flat => flat::fitted_height(
                model,
                origin,
                basis.turned(basis.back, self.rotation()),
                aspect,
            ),
            Wrap::Cylinder => {
                let length = model.half_extent(origin, basis).y * real(2.0 * CYLINDER_LENGTH);
                let (sin, cos) = self.rotation().sin_cos();
                let span = |across: T, along: T| aspect * across.abs() + along.abs();
                (arc(CYLINDER_ARC) / span(cos, sin)).min(length / span(sin, cos))
            }
            Wrap::Sphere => Vector2::from(SPHERE_ARCS.map(arc))
                .component_div(&Vector2::new(aspect, T::one()))
                .min(),
        }
    }
}
