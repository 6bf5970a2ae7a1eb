//! Fitting a distant light's shadow map to a slice of a view.
//!
//! The map covers a sphere round the slice and moves by whole texels, so shadows do not shimmer
//! as the view turns or moves (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).

use core::ops::Range;

use nalgebra::{Matrix3, Matrix4, Point3, Vector3, Vector4};

use crate::basis::Basis;
use crate::real::{Real, all_finite, finite, real, unit};
use crate::{Camera, Error, Projection};

/// How far a view matrix may be from a rigid motion: room for the drift of many turns in `f32`.
const RIGID_TOLERANCE: f64 = 1e-3;

/// A distant light and the size of its square shadow map, to fit to any slice of any view.
///
/// ```
/// use graver_projection::{Angle, Convention, Projection, ShadowCascade, look_at};
///
/// let convention = Convention::WGPU;
/// let projection = Projection::perspective(Angle::from_degrees(60.0), 1.5, 0.1..500.0, convention)?;
/// let view = look_at([0.0, 2.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], convention)?;
///
/// let sun = ShadowCascade::new([0.3, 1.0, 0.2], 2048)?.with_caster_distance(100.0)?;
/// for slice in [0.1..10.0, 10.0..50.0, 50.0..500.0] {
///     let light_from_world = sun.fit(&projection, &view, slice)?.view_projection(convention);
/// }
/// # Ok::<(), graver_projection::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowCascade<T = f32> {
    /// The light's axes. They never depend on the view.
    basis: Basis<T>,
    texels: u32,
    caster_distance: T,
}

impl<T: Real> ShadowCascade<T> {
    /// Takes the direction towards the light, and the texels along a side of its map.
    ///
    /// # Errors
    /// If the direction is zero or not finite, or there are fewer than two texels.
    pub fn new(to_light: impl Into<Vector3<T>>, texels: u32) -> Result<Self, Error> {
        if texels < 2 {
            return Err(Error::NotPositive { name: "a shadow map's side, less one texel," });
        }
        let basis = Basis::new(unit(to_light, "the direction to the light")?, Vector3::y());
        Ok(Self { basis, texels, caster_distance: T::zero() })
    }

    /// Takes in what casts shadows from up to this far outside the slice, towards the light.
    /// It is 0 at first, which suits drawing with depth clamping.
    ///
    /// # Errors
    /// If the distance is negative or not finite.
    pub fn with_caster_distance(self, distance: T) -> Result<Self, Error> {
        if finite(distance, "the casters' distance")? < T::zero() {
            return Err(Error::NotPositive { name: "the casters' distance" });
        }
        Ok(Self { caster_distance: distance, ..self })
    }

    /// Returns the light as an orthographic camera that sees all that `projection` does between
    /// two distances. `view` takes the world to that projection's view space.
    ///
    /// # Errors
    /// If the slice is empty or endless, starts at or behind a perspective's eye, or if `view`
    /// scales, shears or projects.
    pub fn fit(
        &self,
        projection: &Projection<T>,
        view: &Matrix4<T>,
        slice: Range<T>,
    ) -> Result<Camera<T>, Error> {
        let far = finite(slice.end, "the slice's far distance")?;
        let (center, radius) =
            bounding_sphere(Projection { near: slice.start, far, ..*projection })?;
        let center = self.basis.to_local(to_world(view, center)?);

        // Snapping moves the map by up to half a texel, so it is one texel wider than the sphere.
        let texel = (radius + radius) / real(f64::from(self.texels - 1));
        let snapped = center.xy().map(|at| (at / texel).round() * texel).push(center.z);
        let (target, reach) =
            (Point3::from(self.basis.to_world(snapped)), radius + self.caster_distance);
        Camera::from_pose(target + self.basis.back * reach, target, reach, self.basis)?
            .with_orthographic(texel * real(self.texels.into()))?
            .with_depth_range(T::zero()..reach + radius)
    }
}

/// A sphere round a volume, in view space. It is the smallest one if the volume is centred.
fn bounding_sphere<T: Real>(volume: Projection<T>) -> Result<(Vector3<T>, T), Error> {
    let corners = volume.checked()?.corners().map(|corner| corner.xyz());
    let [near, far] = [0, 4].map(|first| (corners[first] + corners[first + 3]) * real::<T>(0.5));
    // The point between the two that is as far from the near corners as from the far ones.
    let widening = (corners[4] - far).norm_squared() - (corners[0] - near).norm_squared();
    let share = (T::one() + widening / (far - near).norm_squared()) * real(0.5);
    let center = near.lerp(&far, share.min(T::one()));
    Ok((center, corners.iter().fold(T::zero(), |most, corner| most.max((corner - center).norm()))))
}

fn to_world<T: Real>(view: &Matrix4<T>, point: Vector3<T>) -> Result<Vector3<T>, Error> {
    let rotation = view.fixed_view::<3, 3>(0, 0);
    if !all_finite(view.as_slice()) {
        Err(Error::NotFinite { name: "each number in the view matrix" })
    } else if (view.row(3).transpose() - Vector4::w()).amax() > real(RIGID_TOLERANCE) {
        Err(Error::NotAffine)
    } else if (rotation.tr_mul(&rotation) - Matrix3::identity()).amax() > real(RIGID_TOLERANCE) {
        Err(Error::NotRigid)
    } else {
        Ok(rotation.tr_mul(&(point - view.column(3).xyz())))
    }
}
