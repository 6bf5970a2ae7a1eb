//! Telling the contacts that stop a moving shape from those that it can slide over or leave.
//!
//! A contact stops the shape if its path would go deeper into the obstacle than it is sunk at the
//! start, by more than the rounding of their coordinates. That needs no list of neighbours, so it
//! also smooths the joints of unwelded meshes, T-junctions, and boxes that stand side by side.

use super::distance::touches;
use super::penetration::{Penetration, penetration};
use super::simplex::TOUCHING;
use super::sweep::{Contact, sweep};
use super::view::{Convex, View};
use crate::Real;
use crate::real::{Wide, greater, unit};

/// Returns the first contact, if it stops the shape.
pub(crate) fn impact<T: Real>(
    moving: &View<'_>,
    velocity: Wide,
    obstacle: &View<'_>,
) -> Option<Contact<f64>> {
    let contact = sweep(moving, velocity, obstacle)?;
    let start = (contact.t == 0.0).then(|| penetration(moving, obstacle, Wide::y())).flatten();
    let blocker = Blocker::new::<T>(velocity, || start.map_or(0.0, |start| start.depth))?;
    let (contact, _) = blocker.blocking(moving, obstacle, contact, &|axis| moving.width(axis))?;
    Some(contact)
}

/// Judges the contacts of one move.
pub(crate) struct Blocker {
    velocity: Wide,
    heading: Wide,
    /// How deep the shape is in any obstacle at the start.
    sunk: f64,
    /// The relative error that the caller's positions and velocity may have.
    rounding: f64,
}

impl Blocker {
    /// Returns `None` for a shape at rest, which nothing stops.
    pub fn new<T: Real>(velocity: Wide, sunk: impl FnOnce() -> f64) -> Option<Self> {
        let rounding = greater(4.0 * T::default_epsilon().widen(), 4.0 * TOUCHING);
        Some(Self { velocity, heading: unit(velocity)?, sunk: sunk(), rounding })
    }

    /// If `contact` stops the shape, returns it with its firmness: how much deeper a push against its
    /// normal goes. A face that the shape rests on is firmer than a joint that it has just reached.
    ///
    /// `width` measures the whole body that `moving` is part of.
    pub fn blocking(
        &self,
        moving: &View<'_>,
        obstacle: &View<'_>,
        mut contact: Contact<f64>,
        width: &dyn Fn(Wide) -> f64,
    ) -> Option<(Contact<f64>, f64)> {
        let opposes = |normal: &Wide| -self.heading.dot(normal) > self.rounding;
        if !opposes(&contact.normal) {
            return None;
        }
        if moving.is_plane() || obstacle.is_plane() {
            return Some((contact, 0.0));
        }
        let allowance =
            self.sunk + self.rounding * greater(moving.magnitude(), obstacle.magnitude());
        let (reached, radius) = (self.velocity * contact.t, moving.radius());
        let length = obstacle.extent(reached, self.heading)[1]
            - moving.extent(Wide::zeros(), self.heading)[0];
        let shifts = [reached, reached + self.heading * length];
        if only_skims(Path { shape: moving, shifts, radius }, obstacle, allowance, width) {
            return None;
        }
        if radius + obstacle.radius() > 0.0 && self.sunk == 0.0 {
            return Some((contact, 0.0));
        }
        let pushed = |direction: Wide| {
            let shifts = [reached + direction * (2.0 * allowance); 2];
            let moved = Path { shape: moving, shifts, radius };
            penetration(&View::Convex(&moved), obstacle, -direction)
        };
        // The normal at an edge is open to choice, or is that of a joint which the shape is sunk
        // past. A moment later, the shortest way out is through the face.
        if let Some(Penetration { normal, .. }) = pushed(self.heading)
            && opposes(&normal)
            && 8.0 * allowance < width(normal)
        {
            contact.normal = normal;
        }
        let depth = pushed(-contact.normal).map_or(0.0, |found| found.depth);
        Some((contact, (depth - self.sunk) / allowance))
    }
}

/// Whether `path` enters the obstacle by at most `allowance`. That must also be under a quarter of
/// the body's width, which keeps its centroid clear: a thin one could slip through a joint.
fn only_skims(
    path: Path<'_>,
    obstacle: &View<'_>,
    allowance: f64,
    width: &dyn Fn(Wide) -> f64,
) -> bool {
    if 2.0 * allowance < path.radius {
        let thinner = Path { radius: path.radius - allowance, ..path };
        return !touches(&View::Convex(&thinner), obstacle);
    }
    penetration(&View::Convex(&path), obstacle, Wide::y())
        .is_some_and(|found| found.depth <= allowance && 4.0 * allowance < width(found.normal))
}

/// The space that a shape's core passes through between two shifts, grown by a radius.
struct Path<'a> {
    shape: &'a View<'a>,
    shifts: [Wide; 2],
    radius: f64,
}

impl Convex for Path<'_> {
    fn support(&self, direction: Wide) -> Wide {
        let [from, to] = self.shifts;
        self.shape.support(direction) + if direction.dot(&(to - from)) > 0.0 { to } else { from }
    }

    fn for_each_vertex(&self, visit: &mut dyn FnMut(Wide)) {
        self.shape.for_each_vertex(|vertex| {
            self.shifts.iter().for_each(|shift| visit(vertex + shift));
        });
    }

    fn middle(&self) -> Wide {
        self.shape.middle() + (self.shifts[0] + self.shifts[1]) * 0.5
    }

    fn radius(&self) -> f64 {
        self.radius
    }
}
