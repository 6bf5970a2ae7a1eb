//! Queries between any two shapes, in double precision.
//!
//! Every shape but the plane is a convex polytope, its *core*, grown by a radius: a sphere's core is
//! a point, and a capsule's a segment. Common pairs have closed forms. The rest need only the
//! cores' support points, so a new shape implements [`Convex`] and gets every query.

mod closest;
mod distance;
mod epa;
mod gjk;
mod impact;
mod methods;
mod overlap;
mod penetration;
mod simplex;
mod sweep;
mod view;

pub(crate) use closest::{closest_on_segment, closest_weights};
pub use distance::ClosestPoints;
pub(crate) use distance::{closest_points, closest_to_point};
pub(crate) use impact::{Blocker, impact};
pub(crate) use methods::impl_shape;
pub use penetration::Penetration;
pub(crate) use penetration::{encloses, penetration};
pub use sweep::{Contact, Obstacle};
pub(crate) use sweep::{first_contact, sweep};
pub use view::Shape;
pub(crate) use view::{Convex, Struck, View, Viewed, highest};
