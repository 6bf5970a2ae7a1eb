//! The methods that every shape has for every other.

/// Implements [`Shape`] and the queries between shapes for a type, given its view.
macro_rules! impl_shape {
    ($name:ident, |$shape:ident| $view:expr) => {
        impl<T: Real> $crate::Shape<T> for $name<T> {}

        impl<T: Real> $crate::collide::Viewed for $name<T> {
            #[inline(always)]
            fn view(&self) -> $crate::collide::View<'_> {
                let $shape = self;
                $view
            }
        }

        impl<T: Real> $crate::collide::Struck<T> for $name<T> {
            fn struck_by(&self, ray: &$crate::Ray<T>) -> Option<$crate::Hit<T>> {
                self.intersect(ray)
            }
        }

        $crate::collide::impl_shape!(queries for $name<T>);
    };
    (queries for $type:ty) => {
        const _: () = {
            use nalgebra::Vector3;
            use $crate::collide::{self, Viewed};
            use $crate::real::{Wide, widen};
            use $crate::{ClosestPoints, Contact, Obstacle, Penetration};

            /// Queries between this shape and any other.
            impl<T: Real> $type {
                /// Whether the two shapes share a point. Touching counts, and so does lying wholly
                /// inside a solid.
                #[inline]
                pub fn overlaps(&self, other: &(impl $crate::Shape<T> + ?Sized)) -> bool {
                    Viewed::view(self).overlaps(&other.view())
                }

                /// Returns the distance between the two shapes, and the point of each that is
                /// nearest to the other.
                pub fn closest_points(
                    &self,
                    other: &(impl $crate::Shape<T> + ?Sized),
                ) -> ClosestPoints<T> {
                    collide::closest_points(&Viewed::view(self), &other.view(), f64::INFINITY)
                        .expect("nothing is out of an endless reach")
                        .narrow()
                }

                /// Returns the depth and normal of the contact, if the two shapes overlap.
                #[inline]
                pub fn penetration(
                    &self,
                    other: &(impl $crate::Shape<T> + ?Sized),
                ) -> Option<Penetration<T>> {
                    collide::penetration(&Viewed::view(self), &other.view(), Wide::y())
                        .map(Penetration::narrow)
                }

                /// Returns the first contact with `obstacle` as this shape moves by
                /// `t * velocity`, for `t` from 0 without end. If both move, pass the difference of
                /// their velocities.
                ///
                /// Grazing counts. Shapes that already overlap touch at `t = 0`, even if they are
                /// at rest or moving apart: to move a body, use `impact`. A
                /// velocity that is not finite meets nothing. [`Contact`] has an example.
                #[inline]
                pub fn sweep(
                    &self,
                    velocity: impl Into<Vector3<T>>,
                    obstacle: &(impl Obstacle<T> + ?Sized),
                ) -> Option<Contact<T>> {
                    collide::sweep(&Viewed::view(self), widen(&velocity.into()), &obstacle.view())?.narrow()
                }

                /// Returns the contact of a `sweep` only if it stops the shape, so
                /// that one which rests on a floor can slide along it and jump off.
                ///
                /// It does not stop a shape that will go no deeper than it is at the start, give or
                /// take the rounding of their coordinates. Those roundings can add up over many
                /// moves, and `penetration` undoes them. A shape must be several roundings thick: a
                /// point that is moved to its contact may land on either side.
                pub fn impact(
                    &self,
                    velocity: impl Into<Vector3<T>>,
                    obstacle: &(impl Obstacle<T> + ?Sized),
                ) -> Option<Contact<T>> {
                    let velocity = widen(&velocity.into());
                    collide::impact::<T>(&Viewed::view(self), velocity, &obstacle.view())?.narrow()
                }
            }
        };
    };
}
pub(crate) use impl_shape;
