//! The queries between a [`Bvh`] and a shape or another mesh.

use alloc::vec::Vec;
use core::borrow::Borrow;

use nalgebra::Vector3;

use super::collider::Collides;
use super::search::{Reach, Verdict};
use crate::collide::{Blocker, View, closest_points, first_contact, penetration};
use crate::real::{Wide, is_finite, unit, widen};
use crate::{Bvh, ClosestPoints, Collider, Contact, Instance, Penetration};

/// Queries between the mesh's surface and a [`Collider`]. A shape that is wholly inside a closed
/// mesh touches nothing.
///
/// Each answer is the one that the collider's own query gives for the best triangle, and the lowest
/// index wins a tie. So `point` is on the collider where there is an `other_point` on the mesh, and
/// normals point from the mesh to the collider.
///
/// ```
/// use graver_geometry::{Aabb, Bvh, Capsule};
///
/// let room = Bvh::new(&Aabb::new([-9.0, 0.0, -9.0], [9.0, 4.0, 9.0])?.tessellate().mesh);
/// let player = Capsule::new([2.0, 0.5, 0.0], [2.0, 1.5, 0.0], 0.5)?;
/// let (_, wall) = room.impact(&player, [-1.0, 0.0, 0.0], 20.0).unwrap();
/// assert_eq!((wall.t, wall.normal.x), (10.5, 1.0));
/// assert_eq!(room.penetration(&player).unwrap().1.normal.y, 1.0);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
impl Bvh {
    /// Whether any triangle touches `collider`.
    pub fn overlaps<C: Collider + ?Sized>(&self, collider: &C) -> bool {
        let mut found = false;
        collider.search(self, Reach::within(0.0), &mut |_, part, triangle| {
            found = part.overlaps(triangle);
            if found { Verdict::Stop } else { Verdict::Continue }
        });
        found
    }

    /// Returns, in ascending order, each pair of this mesh's triangle and `other`'s that touch.
    pub fn overlapping_pairs<M: Borrow<Bvh>>(&self, other: &Instance<M>) -> Vec<[u32; 2]> {
        let mut found = Vec::new();
        other.search(self, Reach::within(0.0), &mut |pair, theirs, ours| {
            found.extend(theirs.overlaps(ours).then_some(pair));
            Verdict::Continue
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Returns the closest points, if they are no more than `radius` apart. It may be infinite.
    pub fn closest_points<C: Collider + ?Sized>(
        &self,
        collider: &C,
        radius: f32,
    ) -> Option<(C::Triangles, ClosestPoints)> {
        let mut best = Best::new(radius)?;
        collider.search(self, Reach::within(best.reach()), &mut |indices, part, triangle| {
            let Some(found) = closest_points(part, triangle, best.reach()) else {
                return Verdict::Continue;
            };
            if !best.offer(found.distance, 0.0, indices, found.narrow()) {
                return Verdict::Continue;
            }
            Verdict::Best { distance: best.reach(), normal: found.point - found.other_point }
        });
        best.into_answer()
    }

    /// Returns the contact with the triangle that `collider` is deepest in, if it touches any.
    ///
    /// To free a shape, move it out along the normal and ask again, until the depth is small enough.
    /// That works if it is less than half buried. Between meshes, the depth is that of one triangle
    /// in another: it says where they cross, and cannot be relied on to part them.
    pub fn penetration<C: Collider + ?Sized>(
        &self,
        collider: &C,
    ) -> Option<(C::Triangles, Penetration)> {
        let mut best = Best::new(f32::INFINITY)?;
        collider.search(self, Reach::within(0.0), &mut |indices, part, triangle| {
            if let Some(found) = penetration(part, triangle, front(triangle)) {
                best.offer(-found.depth, 0.0, indices, found.narrow());
            }
            Verdict::Continue
        });
        best.into_answer()
    }

    /// Returns the first contact as `collider` moves by `t * velocity`, for `t` from 0 to `limit`,
    /// which may be infinite. It cannot tunnel at any speed.
    ///
    /// Grazing counts, and so does touching at the start: to move a body, use
    /// [`impact`](Self::impact). A velocity that is not finite meets nothing.
    pub fn sweep<C: Collider + ?Sized>(
        &self,
        collider: &C,
        velocity: impl Into<Vector3<f32>>,
        limit: f32,
    ) -> Option<(C::Triangles, Contact)> {
        self.first_accepted(collider, widen(&velocity.into()), limit, |_, it| Some((it, 0.0)))
    }

    /// Returns the first contact of a [`sweep`](Self::sweep) that stops `collider`, so that it can
    /// slide along what it rests on, and jump off.
    ///
    /// A triangle does not stop a collider that will go no deeper into it than it is in the mesh at
    /// the start, give or take the rounding of their coordinates. So nothing catches on the joints
    /// of a flat floor, even if it is sunk a little. Those roundings can add up over many moves,
    /// and [`penetration`](Self::penetration) undoes them. Of the contacts that happen together,
    /// that with a face wins over that with a joint.
    ///
    /// A shape must be several roundings thick, of its own coordinates and of the triangle's: a point
    /// that is moved to its contact may land on either side. An instance slides over joints where its
    /// convex hull would.
    pub fn impact<C: Collider + ?Sized>(
        &self,
        collider: &C,
        velocity: impl Into<Vector3<f32>>,
        limit: f32,
    ) -> Option<(C::Triangles, Contact)> {
        let velocity = widen(&velocity.into());
        let sunk = || self.penetration(collider).map_or(0.0, |(_, start)| start.depth.into());
        collider.with_hull(|body| {
            let blocker = Blocker::new::<f32>(body, velocity, sunk)?;
            self.first_accepted(collider, velocity, limit, |triangle, it| {
                blocker.blocking(triangle, it)
            })
        })
    }

    /// `accept` returns the contact that counts, if any, with a firmness by which to break a tie.
    fn first_accepted<C: Collider + ?Sized>(
        &self,
        collider: &C,
        velocity: Wide,
        limit: f32,
        accept: impl Fn(&View<'_>, Contact<f64>) -> Option<(Contact<f64>, f64)>,
    ) -> Option<(C::Triangles, Contact)> {
        let mut best = Best::new(limit).filter(|_| is_finite(&velocity))?;
        let (heading, speed) = (unit(velocity), velocity.norm());
        let travel = |t: f64| if heading.is_some() { t * speed } else { 0.0 };
        let reach = Reach { heading, distance: travel(best.reach()) };
        collider.search(self, reach, &mut |indices, part, triangle| {
            let found = first_contact(part, velocity, triangle, best.reach())
                .filter(|contact| contact.t <= best.reach())
                .and_then(|contact| accept(triangle, contact));
            if let Some((contact, firmness)) = found
                && let Some(narrow) = contact.narrow()
                && best.offer(contact.t, -firmness, indices, narrow)
            {
                return Verdict::Best { distance: travel(best.reach()), normal: contact.normal };
            }
            Verdict::Continue
        });
        best.into_answer()
    }
}

/// The way out of a triangle for a shape whose core lies in it.
fn front(triangle: &View<'_>) -> Wide {
    let View::Triangle([a, b, c]) = triangle else { return Wide::y() };
    unit((b - a).cross(&(c - a))).unwrap_or_else(Wide::y)
}

/// The answer with the lowest score so far. Scores are compared as the `f32` that a caller sees.
struct Best<I, A> {
    score: f32,
    /// With the second score that breaks a tie.
    found: Option<((f64, I), A)>,
}

impl<I: Copy + Ord, A> Best<I, A> {
    /// Returns `None` if `limit` is negative or NaN.
    fn new(limit: f32) -> Option<Self> {
        (limit >= 0.0).then_some(Self { score: limit, found: None })
    }

    /// No score above this can win.
    fn reach(&self) -> f64 {
        self.score.next_up().into()
    }

    fn offer(&mut self, score: f64, second_score: f64, indices: I, answer: A) -> bool {
        let (score, rank) = (score as f32, (second_score, indices));
        let wins_tie = || self.found.as_ref().is_none_or(|(best, _)| rank < *best);
        let wins = score < self.score || (score == self.score && wins_tie());
        if wins {
            (self.score, self.found) = (score, Some((rank, answer)));
        }
        wins
    }

    fn into_answer(self) -> Option<(I, A)> {
        self.found.map(|((_, indices), answer)| (indices, answer))
    }
}
