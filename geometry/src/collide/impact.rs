//! Telling the contacts that stop a moving shape from those that it can slide over or leave.
//!
//! A contact stops the shape if its path would go deeper into the obstacle than it is sunk at the
//! start, by more than the rounding of their coordinates. That needs no list of neighbours, so it
//! also smooths the joints of unwelded meshes, T-junctions, and boxes that stand side by side.

use super::distance::{closest_points, touches};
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
    let blocker = Blocker::new::<T>(moving, velocity, || start.map_or(0.0, |start| start.depth))?;
    blocker.blocking(obstacle, contact).map(|(contact, _)| contact)
}

/// Judges the contacts of one move.
pub(crate) struct Blocker<'a> {
    /// All that moves or, for a mesh, its convex hull. A single triangle of a mesh has no depth to
    /// go by.
    body: &'a View<'a>,
    magnitude: f64,
    velocity: Wide,
    heading: Wide,
    /// How deep the body is in any obstacle at the start.
    sunk: f64,
    /// The relative error that the caller's positions and velocity may have.
    rounding: f64,
}

impl<'a> Blocker<'a> {
    /// Returns `None` for a body at rest, which nothing stops.
    pub fn new<T: Real>(
        body: &'a View<'a>,
        velocity: Wide,
        sunk: impl FnOnce() -> f64,
    ) -> Option<Self> {
        let heading = unit(velocity)?;
        let rounding = greater(4.0 * T::default_epsilon().widen(), 4.0 * TOUCHING);
        Some(Self { body, magnitude: body.magnitude(), velocity, heading, sunk: sunk(), rounding })
    }

    /// If `contact` stops the body, returns it with its firmness: how much deeper a push against its
    /// normal goes. A face that the body rests on is firmer than a joint that it has just reached.
    pub fn blocking(
        &self,
        obstacle: &View<'_>,
        mut contact: Contact<f64>,
    ) -> Option<(Contact<f64>, f64)> {
        let opposes = |normal: &Wide| -self.heading.dot(normal) > self.rounding;
        if !opposes(&contact.normal) {
            return None;
        }
        let (shape, radius) = (self.body, self.body.radius());
        if shape.is_plane() || obstacle.is_plane() {
            return Some((contact, 0.0));
        }
        let allowance = self.sunk + self.rounding * greater(self.magnitude, obstacle.magnitude());
        let reached = self.velocity * contact.t;
        let length = obstacle.extent(reached, self.heading)[1]
            - shape.extent(Wide::zeros(), self.heading)[0];
        let shifts = [reached, reached + self.heading * length];
        if (Path { shape, shifts, radius }).only_skims(obstacle, allowance) {
            return None;
        }
        if radius + obstacle.radius() > 0.0 && self.sunk == 0.0 {
            return Some((contact, 0.0));
        }
        let pushed = |direction: Wide| {
            let moved =
                Path { shape, shifts: [reached + direction * (2.0 * allowance); 2], radius };
            // It is deeper only if the obstacle is in a hollow of the mesh, where the hull says nothing.
            penetration(&View::Convex(&moved), obstacle, -direction)
                .filter(|found| found.depth <= 4.0 * allowance)
        };
        // The normal at an edge is open to choice, or is that of a joint which the body is sunk
        // past. A moment later, the shortest way out is through the face.
        if let Some(Penetration { normal, .. }) = pushed(self.heading)
            && opposes(&normal)
            && 8.0 * allowance < shape.width(normal)
        {
            contact.normal = normal;
        }
        let depth = pushed(-contact.normal).map_or(0.0, |found| found.depth);
        Some((contact, (depth - self.sunk) / allowance))
    }
}

/// The space that a shape's core passes through between two shifts, grown by a radius.
struct Path<'a> {
    shape: &'a View<'a>,
    shifts: [Wide; 2],
    radius: f64,
}

impl Path<'_> {
    /// Whether it enters the obstacle by at most `allowance`. That must also be under a quarter of
    /// the shape's width, which keeps its centroid clear: a thin one could slip through a joint.
    fn only_skims(self, obstacle: &View<'_>, allowance: f64) -> bool {
        if 2.0 * allowance < self.radius {
            let thinner = Self { radius: self.radius - allowance, ..self };
            return !touches(&View::Convex(&thinner), obstacle);
        }
        let path = View::Convex(&self);
        let way_out = match penetration(&path, obstacle, Wide::y()) {
            Some(found) => (found.depth <= allowance).then_some(found.normal),
            // A sweep counts the narrowest misses as contacts.
            None => closest_points(&path, obstacle, f64::INFINITY)
                .and_then(|gap| unit(gap.point - gap.other_point)),
        };
        way_out.is_some_and(|normal| 4.0 * allowance < self.shape.width(normal))
    }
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
