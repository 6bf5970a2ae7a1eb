//! Whether a mesh bounds a solid, and where it does not.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use nalgebra::Point3;

use super::weld::position_ids;
use crate::real::{Wide, narrow, widen_point};
use crate::{Mesh, memory, parallel};

/// The places at which a mesh fails to bound a solid. See [`Mesh::closedness`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Closedness {
    /// The rims made of edges that only one triangle has.
    pub holes: Vec<Hole>,
    /// The edges that more than two triangles share.
    pub non_manifold_edges: Vec<Edge>,
    /// The edges whose two triangles run the same way along them, so that one is inside out.
    pub misoriented_edges: Vec<Edge>,
}

impl Closedness {
    /// Whether there are no holes. An empty mesh has none.
    pub fn is_closed(&self) -> bool {
        self.holes.is_empty()
    }

    /// Whether every edge has two triangles, which agree about the outside. Triangles that pass
    /// through each other are not looked for.
    pub fn is_solid(&self) -> bool {
        self.is_closed() && self.non_manifold_edges.is_empty() && self.misoriented_edges.is_empty()
    }
}

/// The rim of a hole: a loop, or a chain if it ends at non-manifold edges.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hole {
    /// The edges, each next to the one before.
    pub edges: Vec<Edge>,
    /// The mean of the edges' midpoints.
    pub center: Point3<f32>,
}

/// An edge of a mesh, as the first triangle that has it runs along it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// The vertices that it runs from and to.
    pub vertices: [u32; 2],
    /// Their positions.
    pub ends: [Point3<f32>; 2],
    /// The triangle.
    pub triangle: u32,
}

impl Mesh {
    /// Finds the holes, the non-manifold edges and the edges where the winding changes.
    ///
    /// Vertices with equal positions count as one, so texture seams and unindexed triangles do not
    /// open a mesh. Triangles with two corners in one place are ignored.
    ///
    /// ```
    /// use graver_geometry::{Aabb, Mesh};
    ///
    /// let (positions, mut triangles) = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh.into_parts();
    /// triangles.drain(..2);
    /// let holes = Mesh::new(positions, triangles)?.closedness().holes;
    /// assert_eq!((holes.len(), holes[0].center), (1, [1.0, 0.0, 0.0].into()));
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn closedness(&self) -> Closedness {
        let ids = position_ids(&self.positions);
        let id = |vertex: u32| ids[vertex as usize];
        let is_suspect = suspects(&ids, &self.triangles);
        // The sides that may be faulty: their sorted position ids, and the corner that each leaves.
        let mut sides = Vec::new();
        visit_sides(&ids, &self.triangles, |from, to, corner| {
            if is_suspect[from.min(to) as usize] {
                sides.push((from.min(to), from.max(to), corner));
            }
        });
        parallel::sort(&mut sides);

        let start = |corner: u32| id(self.triangles.as_flattened()[corner as usize]);
        let (mut report, mut boundary) = (Closedness::default(), BoundaryEdges::new());
        for shared in sides.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            match *shared {
                [(low, high, corner)] => {
                    boundary.extend([(low, high, corner), (high, low, corner)])
                }
                [(.., first), (.., second)] if start(first) != start(second) => {}
                [(.., first), _] => report.misoriented_edges.push(self.edge(first)),
                _ => report.non_manifold_edges.push(self.edge(shared[0].2)),
            }
        }
        report.holes =
            trace_boundaries(boundary).iter().map(|corners| self.hole(corners)).collect();
        report
    }

    fn edge(&self, corner: u32) -> Edge {
        let (triangle, from) = (corner / 3, corner as usize % 3);
        let vertices = [from, (from + 1) % 3].map(|end| self.triangles[triangle as usize][end]);
        Edge { vertices, ends: vertices.map(|end| self.positions[end as usize].into()), triangle }
    }

    fn hole(&self, corners: &[u32]) -> Hole {
        let edges: Vec<_> = corners.iter().map(|&corner| self.edge(corner)).collect();
        let sum: Wide = edges.iter().flat_map(|edge| edge.ends).map(widen_point).sum();
        Hole { center: narrow(sum / (2 * edges.len()) as f64).into(), edges }
    }
}

/// Calls `visit` with the position ids that each side runs from and to, and the corner that it
/// leaves. Triangles with two corners in one place are skipped.
#[inline]
fn visit_sides(ids: &[u32], triangles: &[[u32; 3]], mut visit: impl FnMut(u32, u32, u32)) {
    for (triangle, &[a, b, c]) in (0..).zip(triangles) {
        let (a, b, c) = (ids[a as usize], ids[b as usize], ids[c as usize]);
        if a != b && b != c && c != a {
            visit(a, b, 3 * triangle);
            visit(b, c, 3 * triangle + 1);
            visit(c, a, 3 * triangle + 2);
        }
    }
}

/// Tells for each position id whether an edge to a greater one may be faulty. Only those edges
/// need sorting, and a sound mesh has few.
///
/// Where all is sound, the hashes of the sides that leave cancel those of the sides that arrive.
/// So do those of an edge with four faces, but then two sides leave for the same neighbour.
fn suspects(ids: &[u32], triangles: &[[u32; 3]]) -> Vec<bool> {
    #[derive(Clone, Copy, Default)]
    struct Tally {
        balance: u64,
        /// A bit for each neighbour that a side leaves for, by its hash.
        neighbors: u64,
    }
    let (mut tallies, mut is_suspect) =
        (memory::filled(Tally::default(), ids.len()), memory::filled(false, ids.len()));
    visit_sides(ids, triangles, |from, to, _| {
        let (low, leaves) = (from.min(to) as usize, from < to);
        let product = u64::from(from.max(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let (tally, bit) = (&mut tallies[low], u64::from(leaves) << (product >> 58));
        tally.balance = tally.balance.wrapping_add(if leaves { hash } else { hash.wrapping_neg() });
        is_suspect[low] |= tally.neighbors & bit != 0;
        tally.neighbors |= bit;
    });
    is_suspect.iter_mut().zip(tallies).for_each(|(it, tally)| *it |= tally.balance != 0);
    is_suspect
}

/// The edges that only one triangle has, each in both directions: from, to and corner.
type BoundaryEdges = BTreeSet<(u32, u32, u32)>;

/// Follows the boundary edges, and returns the corners round each hole.
///
/// A loop is split off whenever the path revisits a position, so holes that touch stay apart.
fn trace_boundaries(mut boundary: BoundaryEdges) -> Vec<Vec<u32>> {
    let ids: Vec<_> = boundary.iter().map(|&(from, ..)| from).collect();
    let (chain_ends, others): (Vec<_>, Vec<_>) =
        ids.chunk_by(u32::eq).partition(|edges| edges.len() % 2 == 1);
    let mut found = Vec::new();
    for edges in chain_ends.into_iter().chain(others) {
        let (mut at, mut path, mut steps_to) = (edges[0], Vec::new(), BTreeMap::new());
        while let Some(&(_, to, corner)) = boundary.range((at, 0, 0)..(at + 1, 0, 0)).next() {
            boundary.remove(&(at, to, corner));
            boundary.remove(&(to, at, corner));
            steps_to.insert(at, path.len());
            path.push((at, corner));
            if let Some(&steps) = steps_to.get(&to) {
                let ring = path.drain(steps..).map(|(id, corner)| {
                    steps_to.remove(&id);
                    corner
                });
                found.push(ring.collect());
            }
            at = to;
        }
        if !path.is_empty() {
            found.push(path.into_iter().map(|(_, corner)| corner).collect());
        }
    }
    found
}
