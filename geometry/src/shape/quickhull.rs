//! Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! Exact orientation tests keep the surface closed and convex however many points are coplanar or equal.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use crate::orientation::{area, height};
use crate::real::Wide;

/// Returns the hull's vertices in their old order, and its triangles. There must be a point.
pub(super) fn quickhull(points: Vec<Wide>) -> (Vec<Wide>, Vec<[u32; 3]>) {
    let indices = 0..points.len() as u32;
    let at = |index: u32| points[index as usize];
    let best = |score: &dyn Fn(Wide) -> f64| {
        let scores = indices.clone().map(|index| (index, score(at(index))));
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 > 0.0).map(|best| best.0)
    };
    // The first and last in this order are corners.
    let order = |&a: &u32, &b: &u32| {
        at(a).as_slice().partial_cmp(at(b).as_slice()).unwrap_or(core::cmp::Ordering::Equal)
    };
    let (a, b) = (indices.clone().min_by(order), indices.clone().max_by(order));
    let (a, b) = (a.unwrap_or(0), b.unwrap_or(0));
    let Some(c) = best(&|point| normal([at(a), at(b), point]).amax()) else {
        return (
            if at(a) == at(b) { vec![at(a)] } else { vec![at(a.min(b)), at(a.max(b))] },
            vec![],
        );
    };
    let triangles = match best(&|point| height([at(a), at(b), at(c)], point).abs()) {
        Some(d) => Hull::grown(&points, [a, b, c, d]),
        None => flat_hull(&points, normal([at(a), at(b), at(c)]).iamax(), order),
    };
    // Overflow can leave none, and a hull must have a vertex.
    if triangles.is_empty() { (points, triangles) } else { without_unused(&points, triangles) }
}

fn normal(vertices: [Wide; 3]) -> Wide {
    Wide::from_fn(|axis, _| area(vertices, axis))
}

/// Andrew's monotone chain (1979), seen along `axis`. Returns a fan for each side.
fn flat_hull(
    points: &[Wide],
    axis: usize,
    order: impl Fn(&u32, &u32) -> core::cmp::Ordering,
) -> Vec<[u32; 3]> {
    let mut sorted: Vec<u32> = (0..points.len() as u32).collect();
    sorted.sort_by(order);
    let mut outline = Vec::new();
    for _ in 0..2 {
        let start = outline.len();
        for &next in &sorted {
            while let [.., a, b] = outline[start..]
                && area([a, b, next].map(|index| points[index as usize]), axis) <= 0.0
            {
                outline.pop();
            }
            outline.push(next);
        }
        outline.pop();
        sorted.reverse();
    }
    let fan = outline[1..].windows(2).map(|edge| [outline[0], edge[0], edge[1]]);
    fan.flat_map(|[a, b, c]| [[a, b, c], [a, c, b]]).collect()
}

fn without_unused(points: &[Wide], triangles: Vec<[u32; 3]>) -> (Vec<Wide>, Vec<[u32; 3]>) {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let renumber = |old: u32| used.partition_point(|&other| other < old) as u32;
    let triangles = triangles.into_iter().map(|corners| corners.map(renumber)).collect();
    (used.iter().map(|&old| points[old as usize]).collect(), triangles)
}

struct Face {
    corners: [u32; 3],
    /// Points that lie above it, and that no other face has claimed.
    outside: Vec<u32>,
}

struct Hull<'a> {
    points: &'a [Wide],
    /// `None` once removed.
    faces: Vec<Option<Face>>,
    /// The face to the left of each directed edge.
    edges: BTreeMap<[u32; 2], usize>,
}

impl<'a> Hull<'a> {
    /// Grows a tetrahedron until no point is outside.
    fn grown(points: &'a [Wide], [a, b, c, d]: [u32; 4]) -> Vec<[u32; 3]> {
        let mut hull = Self { points, faces: Vec::new(), edges: BTreeMap::new() };
        let (b, c) = if hull.height([a, b, c], d) > 0.0 { (c, b) } else { (b, c) };
        let mut unclaimed = (0..points.len() as u32).collect();
        for corners in [[a, b, c], [b, a, d], [c, b, d], [a, c, d]] {
            hull.add(corners, &mut unclaimed);
        }
        let mut next = 0;
        while let Some(face) = hull.faces.get(next) {
            if let Some(Face { corners, outside }) = face {
                let heights = outside.iter().map(|&point| (point, hull.height(*corners, point)));
                if let Some((apex, _)) = heights.max_by(|a, b| a.1.total_cmp(&b.1)) {
                    hull.raise_cone(next, apex);
                }
            }
            next += 1;
        }
        hull.faces.into_iter().flatten().map(|face| face.corners).collect()
    }

    fn height(&self, corners: [u32; 3], point: u32) -> f64 {
        height(corners.map(|corner| self.points[corner as usize]), self.points[point as usize])
    }

    fn add(&mut self, corners @ [a, b, c]: [u32; 3], unclaimed: &mut Vec<u32>) {
        let outside =
            unclaimed.extract_if(.., |point| self.height(corners, *point) > 0.0).collect();
        self.edges.extend([[a, b], [b, c], [c, a]].map(|edge| (edge, self.faces.len())));
        self.faces.push(Some(Face { corners, outside }));
    }

    /// Replaces the faces that see `apex`, of which `first` is one, by a cone to it.
    fn raise_cone(&mut self, first: usize, apex: u32) {
        let (mut seeing, mut horizon, mut unclaimed) = (vec![first], Vec::new(), Vec::new());
        while let Some(index) = seeing.pop() {
            let Some(Face { corners: [a, b, c], outside }) = self.faces[index].take() else {
                continue;
            };
            unclaimed.extend(outside.into_iter().filter(|&point| point != apex));
            for [from, to] in [[a, b], [b, c], [c, a]] {
                self.edges.remove(&[from, to]);
                let Some(&beyond) = self.edges.get(&[to, from]) else { continue };
                match &self.faces[beyond] {
                    Some(face) if self.height(face.corners, apex) > 0.0 => seeing.push(beyond),
                    _ => horizon.push([from, to]),
                }
            }
        }
        for [from, to] in horizon {
            self.add([from, to, apex], &mut unclaimed);
        }
    }
}
