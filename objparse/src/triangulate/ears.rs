//! Ear clipping (Meisters, 1975) of a counter-clockwise polygon that may touch itself.
//!
//! The ear with the shortest cut goes first, which keeps triangles compact and searches small.
//! Libraries of the earcut family were not an option: they drop corners along straight edges,
//! and take quadratic time or worse on tangled input.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tree::Tree;
use super::{Point, turn};

/// Steps allowed for each corner: several times what combs, spirals and stars need.
const WORK_PER_CORNER: usize = 2048;

/// How much is asked of an ear. It is relaxed, for one ear, whenever no corner qualifies.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    /// It is empty, and the outline does not run back along its two sides, as it does both where
    /// the polygon has no width and where a bridge to a hole bends.
    Certain,
    Empty,
    /// Only a polygon that crosses itself comes to this.
    Convex,
}

#[derive(Clone, Copy)]
struct Link {
    previous: u32,
    next: u32,
    /// Rises when a neighbour changes, which voids the corner's entries in the queue.
    version: u32,
    clipped: bool,
}

#[derive(Default)]
pub(super) struct Clipper {
    ring: Vec<Link>,
    /// The squared length of the cut as bits, the corner, and its version.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
    tree: Tree,
}

impl Clipper {
    /// Fills `triangles` with indices into `points`. Returns false if it ran out of time and
    /// made the rest a fan.
    pub fn clip(&mut self, points: &[Point], triangles: &mut [[u32; 3]]) -> bool {
        let count = points.len() as u32;
        self.ring.clear();
        self.ring.extend((0..count).map(|corner| Link {
            previous: (corner + count - 1) % count,
            next: (corner + 1) % count,
            version: 0,
            clipped: false,
        }));
        self.queue.clear();
        self.tree.build(points);

        let (mut done, mut work, mut survivor) = (0, 0, 0);
        let budget = WORK_PER_CORNER.saturating_mul(points.len());
        let mut demands = [Demand::Certain, Demand::Empty, Demand::Convex].iter();
        let (all_demands, mut demand) = (demands.clone(), Demand::Certain);
        while done + 1 < triangles.len() && work <= budget {
            let Some(Reverse((cut, corner, version))) = self.queue.pop() else {
                let Some(&next) = demands.next() else { break };
                demand = next;
                work += self.offer_all(points, survivor);
                continue;
            };
            work += 1;
            let link = self.ring[corner as usize];
            let ear = [link.previous, corner, link.next];
            if link.version != version
                || (cut > 0 && self.is_blocked(points, ear, demand, &mut work))
            {
                continue;
            }
            triangles[done] = ear;
            (done, survivor) = (done + 1, link.next);
            (demands, demand) = (all_demands.clone(), Demand::Certain);
            self.remove(points, ear);
        }
        let mut corner = self.ring[survivor as usize].next;
        for triangle in &mut triangles[done..] {
            *triangle = [survivor, corner, self.ring[corner as usize].next];
            corner = triangle[2];
        }
        work <= budget
    }

    fn remove(&mut self, points: &[Point], ear @ [previous, corner, next]: [u32; 3]) {
        self.ring[previous as usize].next = next;
        self.ring[next as usize].previous = previous;
        self.ring[corner as usize].clipped = true;
        ear.iter().for_each(|&changed| self.ring[changed as usize].version += 1);
        self.offer(points, previous);
        self.offer(points, next);
    }

    /// Offers every corner that is left, and returns how many there are.
    fn offer_all(&mut self, points: &[Point], first: u32) -> usize {
        let (mut corner, mut count) = (first, 0);
        while count == 0 || corner != first {
            self.offer(points, corner);
            (corner, count) = (self.ring[corner as usize].next, count + 1);
        }
        count
    }

    /// Queues a corner if it is convex, or at the very front if it is a repeat or a spike, which
    /// can go without changing the area.
    fn offer(&mut self, points: &[Point], corner: u32) {
        let Link { previous, next, version, .. } = self.ring[corner as usize];
        let [a, b, c] = [previous, corner, next].map(|corner| points[corner as usize]);
        let dot = |from: Point, p: Point, q: Point| {
            (p[0] - from[0]) * (q[0] - from[0]) + (p[1] - from[1]) * (q[1] - from[1])
        };
        let turn = turn(a, b, c);
        if turn > 0.0 {
            self.queue.push(Reverse((dot(a, c, c).to_bits().max(1), corner, version)));
        } else if turn == 0.0 && dot(b, a, c) >= 0.0 {
            self.queue.push(Reverse((0, corner, version)));
        }
    }

    fn is_blocked(
        &self,
        points: &[Point],
        ear: [u32; 3],
        demand: Demand,
        work: &mut usize,
    ) -> bool {
        let [a, b, c] = ear.map(|corner| points[corner as usize]);
        let sides = |corner: u32| {
            let point = points[corner as usize];
            [turn(a, b, point), turn(b, c, point), turn(c, a, point)]
        };
        let blocks = |corner: u32| {
            let link = self.ring[corner as usize];
            if link.clipped || ear.contains(&corner) {
                return false;
            }
            let own = sides(corner);
            if own.iter().any(|&side| side < 0.0) {
                return false;
            }
            if own[0] > 0.0 && own[1] > 0.0 {
                return true;
            }
            // It touches the ear's outer sides, so what matters is where its edges lead.
            let (before, after) = (sides(link.previous), sides(link.next));
            let enters = |end: [f64; 3]| (0..3).all(|side| own[side] > 0.0 || end[side] > 0.0);
            let runs_back = points[corner as usize] == b && before[1] == 0.0 && after[0] == 0.0;
            enters(before) || enters(after) || (runs_back && demand == Demand::Certain)
        };
        demand != Demand::Convex && self.tree.any([a, b, c], work, blocks)
    }
}
