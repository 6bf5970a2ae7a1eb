//! The depth of two overlapping cores, by the expanding polytope algorithm (van den Bergen, 2001).
//!
//! A polytope round the origin grows inside their difference, until its nearest face is one of the
//! difference's own.

use alloc::vec::Vec;

use super::closest::{closest_weights, steady_cross};
use super::simplex::{Difference, Simplex, SupportPoint};
use crate::orientation;
use crate::real::{Wide, perpendicular, unit};

/// Only nearly round hulls about one centre need this many. The answer then still parts them, but
/// may not be the shortest way.
const MAX_STEPS: usize = 512;

/// The shortest move that parts the first core from the second.
pub(super) struct Exit {
    pub depth: f64,
    pub normal: Wide,
    pub on_second: Wide,
}

/// `simplex` must hold the origin. If either way along some line will do, the normal is the one
/// nearer to `preferred`, a unit vector.
pub(super) fn exit(difference: &mut Difference<'_>, simplex: &Simplex, preferred: Wide) -> Exit {
    let mut vertices = Vec::with_capacity(16);
    vertices.extend_from_slice(simplex.vertices());
    while vertices.len() < 4 {
        let across = direction_across(&vertices, preferred);
        let (low, high) = (difference.support(-across), difference.support(across));
        for (normal, vertex) in [(across, low), (-across, high)] {
            if normal.dot(&vertex.position) >= -difference.tolerance() {
                return Exit { depth: 0.0, normal, on_second: simplex.on_second() };
            }
        }
        vertices.push(if across.dot(&(low.position + high.position)) > 0.0 { high } else { low });
    }
    let mut polytope = Polytope::tetrahedron(vertices);
    let (mut depth, mut outward) = (f64::INFINITY, -preferred);
    for _ in 0..MAX_STEPS {
        let Some(index) = polytope.nearest_face() else { break };
        let face = polytope.faces[index];
        let vertex = difference.support(face.normal);
        let height = face.normal.dot(&vertex.position);
        if height < depth {
            (depth, outward) = (height, face.normal);
        }
        if depth - face.height <= difference.tolerance() {
            break;
        }
        // A sliver's normal can be so far off that the vertex does not replace it.
        polytope.faces[index].height = f64::INFINITY;
        polytope.grow(vertex);
    }
    let depth = depth.max(0.0);
    let on_second = polytope.on_second(outward * depth, depth + difference.tolerance());
    Exit { depth, normal: -outward, on_second: on_second.unwrap_or_else(|| simplex.on_second()) }
}

/// Returns a unit vector that is perpendicular to up to three vertices, and near `preferred`.
fn direction_across(vertices: &[SupportPoint], preferred: Wide) -> Wide {
    let edge = |to: usize| vertices[to].position - vertices[0].position;
    let across = match vertices.len() {
        1 => Some(preferred),
        2 => unit(edge(1).cross(&steady_cross(preferred, edge(1)))),
        _ => unit(steady_cross(edge(1), edge(2))),
    };
    let across = across.unwrap_or_else(|| perpendicular(edge(1)));
    if across.dot(&preferred) < 0.0 { -across } else { across }
}

#[derive(Clone, Copy)]
struct Face {
    /// Counter-clockwise from outside.
    corners: [u16; 3],
    normal: Wide,
    /// The distance of its plane from the origin, which is infinite if it has no area.
    height: f64,
}

struct Polytope {
    vertices: Vec<SupportPoint>,
    faces: Vec<Face>,
    /// The rim of the faces that a new vertex has removed.
    horizon: Vec<[u16; 2]>,
}

impl Polytope {
    fn tetrahedron(mut vertices: Vec<SupportPoint>) -> Self {
        let at = |index: usize| vertices[index].position;
        if orientation::height([at(0), at(1), at(2)], at(3)) < 0.0 {
            vertices.swap(1, 2);
        }
        let (faces, horizon) = (Vec::with_capacity(24), Vec::with_capacity(16));
        let mut polytope = Self { vertices, faces, horizon };
        [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]].into_iter().for_each(|it| polytope.add(it));
        polytope
    }

    #[inline(always)]
    fn add(&mut self, corners: [u16; 3]) {
        let at = |corner: usize| self.vertices[usize::from(corners[corner])].position;
        let cross = steady_cross(at(1) - at(0), at(2) - at(0));
        let length = cross.norm();
        self.faces.push(if length > 0.0 {
            let normal = cross / length;
            Face { corners, normal, height: normal.dot(&at(0)) }
        } else {
            Face { corners, normal: cross, height: f64::INFINITY }
        });
    }

    fn nearest_face(&self) -> Option<usize> {
        let heights = self.faces.iter().map(|face| face.height).enumerate();
        let (index, height) = heights.reduce(|a, b| if b.1 < a.1 { b } else { a })?;
        height.is_finite().then_some(index)
    }

    /// Replaces the faces that see `vertex` by a cone to it. An exact test decides which do: with
    /// any tolerance, some nearly flat side would tear the polytope.
    fn grow(&mut self, vertex: SupportPoint) {
        let (vertices, horizon) = (&self.vertices, &mut self.horizon);
        let at = |corner: u16| vertices[usize::from(corner)].position;
        self.faces.retain(|&Face { corners: [a, b, c], .. }| {
            let sees = orientation::height([at(a), at(b), at(c)], vertex.position) > 0.0;
            if sees {
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    match horizon.iter().position(|&edge| edge == [to, from]) {
                        Some(shared) => drop(horizon.swap_remove(shared)),
                        None => horizon.push([from, to]),
                    }
                }
            }
            !sees
        });
        let apex = self.vertices.len() as u16;
        self.vertices.push(vertex);
        while let Some([from, to]) = self.horizon.pop() {
            self.add([from, to, apex]);
        }
        // Only overflow can tear it, and the faces of a torn one could multiply without end.
        self.faces.truncate(2 * self.vertices.len());
    }

    /// Returns the point of the second core that makes `target`, a point of the surface. A flat
    /// side may be several faces, so all that are no higher than `height` are tried.
    fn on_second(&self, target: Wide, height: f64) -> Option<Wide> {
        let candidates = self.faces.iter().filter(|face| face.height <= height).map(|face| {
            let [a, b, c] = face.corners.map(|corner| &self.vertices[usize::from(corner)]);
            let ([_, u, v], offset) =
                closest_weights(&[a.position, b.position, c.position], target);
            let [a, b, c] = [a.on_second, b.on_second, c.on_second];
            (offset.norm_squared(), a + (b - a) * u + (c - a) * v)
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
    }
}
