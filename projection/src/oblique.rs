//! Replacing the near plane with any other (Lengyel, "Oblique View Frustum Depth Projection and
//! Clipping", 2005).

use nalgebra::{Matrix4, Vector4};

use crate::real::{Real, all_finite};
use crate::{Error, Projection};

impl<T: Real> Projection<T> {
    /// Returns the matrix with `plane` as its near plane, to clip what lies before a mirror, a
    /// water surface or a portal. It holds in every convention, and for an infinite far plane.
    ///
    /// The plane (a, b, c, d) is in view space, and keeps the points where `ax + by + cz + d` is
    /// positive. The picture does not move. The far plane tilts, as little as keeps all of the
    /// volume, so [`depth_to_distance`](Self::depth_to_distance) does not hold for this matrix.
    ///
    /// ```
    /// use graver_projection::{Angle, Convention, Projection, nalgebra::Vector4};
    ///
    /// let angle = Angle::from_degrees(60.0_f64);
    /// let projection = Projection::perspective(angle, 1.0, 0.1..100.0, Convention::WGPU)?;
    /// let under_water = projection.oblique_matrix([0.0, -1.0, 0.0, -2.0])?;
    /// assert!((under_water * Vector4::new(0.0, -2.0, -9.0, 1.0)).z.abs() < 1e-12);
    /// # Ok::<(), graver_projection::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the plane keeps the eye, or none of the volume, or is not finite.
    pub fn oblique_matrix(&self, plane: impl Into<Vector4<T>>) -> Result<Matrix4<T>, Error> {
        let (plane, mut matrix) = (plane.into(), self.matrix());
        if !all_finite(plane.as_slice()) {
            return Err(Error::NotFinite { name: "each number of the plane" });
        }
        // A parallel projection's eye is endlessly far behind its near plane.
        let backwards = (self.near - self.far).signum() * self.convention.forward::<T>();
        let eye = if self.orthographic { Vector4::z() * backwards } else { Vector4::w() };
        let clip_w = matrix.row(3).transpose();
        let heights = self.corners().map(|corner| plane.dot(&corner) / clip_w.dot(&corner));
        let highest = heights.into_iter().fold(T::zero(), T::max);
        if plane.dot(&eye) >= T::zero() || highest <= T::zero() {
            return Err(Error::ClipPlane);
        }
        let [at_near, at_far] = self.convention.depths::<T>();
        matrix.set_row(2, &(clip_w * at_near + plane * ((at_far - at_near) / highest)).transpose());
        if all_finite(matrix.as_slice()) { Ok(matrix) } else { Err(Error::OutOfRange) }
    }
}
