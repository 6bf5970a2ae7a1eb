//! The queries that a convex solid gets from its view alone.

/// Implements `contains`, `encloses`, `closest_point` and `distance` for a shape.
macro_rules! impl_solid {
    ($name:ident) => {
        const _: () = {
            use $crate::collide::{Viewed as _, closest_to_point, encloses};
            use $crate::real::{narrow, widen_point};

            impl<T: Real> $name<T> {
                /// Whether `point` is inside or on the surface.
                pub fn contains(&self, point: impl Into<Point3<T>>) -> bool {
                    closest_to_point(&self.view(), widen_point(point)).0 == 0.0
                }

                /// Whether all of `shape` is inside or on the surface.
                pub fn encloses(&self, shape: &(impl $crate::Shape<T> + ?Sized)) -> bool {
                    encloses(&self.view(), &shape.view())
                }

                /// Returns the nearest point of the solid, which is `point` itself if that is
                /// inside.
                pub fn closest_point(&self, point: impl Into<Point3<T>>) -> Point3<T> {
                    narrow(closest_to_point(&self.view(), widen_point(point)).1).into()
                }

                /// Returns how far `point` is from the solid: zero if it is inside.
                pub fn distance(&self, point: impl Into<Point3<T>>) -> T {
                    T::narrow(closest_to_point(&self.view(), widen_point(point)).0)
                }
            }
        };
    };
}
pub(super) use impl_solid;
