//! The Minkowski difference of two cores, and simplices of its points.
//!
//! The difference holds every point of the first core less every point of the second. So it holds
//! the origin if they overlap, and its nearest point is the shortest offset between them.

use super::closest::{closest_on_segment, closest_weights, steady_cross};
use super::view::View;
use crate::real::{Wide, greater, largest};

/// A gap under this fraction of the largest coordinate is rounding, and counts as touching.
pub(super) const TOUCHING: f64 = 32.0 * f64::EPSILON;

pub(super) struct Difference<'a> {
    first: &'a View<'a>,
    second: &'a View<'a>,
    /// The largest coordinate that has been seen.
    magnitude: f64,
}

/// A vertex of a [`Difference`].
#[derive(Clone, Copy)]
pub(super) struct SupportPoint {
    pub position: Wide,
    /// The second core's vertex that it was made from.
    pub on_second: Wide,
}

impl<'a> Difference<'a> {
    #[inline(always)]
    pub fn new(first: &'a View<'a>, second: &'a View<'a>) -> Self {
        Self { first, second, magnitude: first.radius() + second.radius() }
    }

    /// Returns a vertex that lies farthest along `direction`.
    #[inline(always)]
    pub fn support(&mut self, direction: Wide) -> SupportPoint {
        let (on_first, on_second) =
            (self.first.support(direction), self.second.support(-direction));
        self.magnitude = greater(self.magnitude, greater(largest(&on_first), largest(&on_second)));
        SupportPoint { position: on_first - on_second, on_second }
    }

    /// Returns a simplex of one vertex, on the side that faces the origin.
    #[inline(always)]
    pub fn start(&mut self) -> Simplex {
        let (ours, theirs) = (self.first.middle(), self.second.middle());
        // A vertex that is computed from the middle has its rounding, even if it lands on zero.
        self.magnitude = greater(self.magnitude, greater(largest(&ours), largest(&theirs)));
        let vertex = self.support(theirs - ours);
        Simplex { vertices: [vertex; 4], weights: [1.0; 4], len: 1 }
    }

    #[inline(always)]
    pub fn tolerance(&self) -> f64 {
        TOUCHING * self.magnitude
    }
}

/// One to four vertices, and the weights that make a point between them.
#[derive(Clone, Copy)]
pub(super) struct Simplex {
    vertices: [SupportPoint; 4],
    weights: [f64; 4],
    len: usize,
}

impl Simplex {
    #[inline(always)]
    pub fn vertices(&self) -> &[SupportPoint] {
        &self.vertices[..self.len]
    }

    #[inline(always)]
    pub fn has(&self, vertex: &SupportPoint) -> bool {
        self.vertices().iter().any(|ours| ours.position == vertex.position)
    }

    /// Adds a vertex to fewer than four.
    #[inline(always)]
    pub fn push(&mut self, vertex: SupportPoint) {
        self.vertices[self.len] = vertex;
        self.len += 1;
    }

    /// Returns the point of the second core that the weights make.
    pub fn on_second(&self) -> Wide {
        let first = self.vertices[0].on_second;
        let steps = self.vertices().iter().zip(self.weights).skip(1);
        steps.fold(first, |sum, (vertex, weight)| sum + (vertex.on_second - first) * weight)
    }

    /// Keeps only the vertices that make the point nearest to `target`, and returns that point's
    /// offset from it. Four are kept only if they enclose it.
    #[inline(always)]
    pub fn reduce(&mut self, target: Wide) -> Wide {
        let at = |index: usize| self.vertices[index].position;
        let (weights, offset) = match self.len {
            1 => return at(0) - target,
            2 => {
                let (share, offset) = closest_on_segment([at(0), at(1)], target);
                ([1.0 - share, share, 0.0, 0.0], offset)
            }
            3 => {
                let ([a, b, c], offset) = closest_weights(&[at(0), at(1), at(2)], target);
                ([a, b, c, 0.0], offset)
            }
            _ => closest_in_tetrahedron(&[at(0), at(1), at(2), at(3)], target),
        };
        let mut kept = 0;
        for (index, weight) in weights.into_iter().enumerate() {
            (self.vertices[kept], self.weights[kept]) = (self.vertices[index], weight);
            kept += usize::from(weight > 0.0);
        }
        // Overflow can leave no weight positive.
        self.len = kept.max(1);
        offset
    }
}

/// By signed volumes, after Montanari, Petrinic and Barbieri (2017).
fn closest_in_tetrahedron(vertices: &[Wide; 4], point: Wide) -> ([f64; 4], Wide) {
    /// The face that is opposite each vertex. All wind the same way.
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];
    let mut volumes = [0.0; 4];
    for (volume, [a, b, c]) in volumes.iter_mut().zip(FACES) {
        let normal = steady_cross(vertices[b] - vertices[a], vertices[c] - vertices[a]);
        *volume = normal.dot(&(vertices[a] - point));
    }
    let total: f64 = volumes.iter().sum();
    let is_inner = |volume: f64| total != 0.0 && volume * total.signum() >= 0.0;
    if volumes.into_iter().all(is_inner) {
        return (volumes.map(|volume| volume / total), Wide::zeros());
    }
    let (mut least, mut nearest) = (f64::INFINITY, ([1.0, 0.0, 0.0, 0.0], vertices[0] - point));
    for ([a, b, c], _) in FACES.into_iter().zip(volumes).filter(|(_, volume)| !is_inner(*volume)) {
        let (shares, offset) = closest_weights(&[vertices[a], vertices[b], vertices[c]], point);
        if offset.norm_squared() < least {
            let mut weights = [0.0; 4];
            [weights[a], weights[b], weights[c]] = shares;
            (least, nearest) = (offset.norm_squared(), (weights, offset));
        }
    }
    nearest
}
