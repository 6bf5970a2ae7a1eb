//! The methods of `dyn Shape`.

use crate::collide::impl_shape;
use crate::{Aabb, Hit, Ray, Real, Shape};

impl<T: Real> dyn Shape<T> + '_ {
    /// Returns what the shape's own `intersect` does.
    pub fn intersect(&self, ray: &Ray<T>) -> Option<Hit<T>> {
        self.struck_by(ray)
    }

    /// Returns the smallest box round the shape, to within rounding. A plane has none.
    pub fn bounds(&self) -> Option<Aabb<T>> {
        let view = Some(self.view()).filter(|view| !view.is_plane())?;
        let [min, max] = view.corners();
        Some(Aabb::saturating(min, max))
    }
}

impl_shape!(queries for dyn Shape<T> + '_);
