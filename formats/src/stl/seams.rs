//! Closing the seams at which an exporter computed one point twice, and rounded it differently.
//!
//! Only vertices on open edges are joined, so a mesh that is closed stays exactly as it is.

use glam::Vec3A;
use hashbrown::HashMap;

/// How far apart two such points may be on each axis, as a share of the largest coordinate. It
/// covers the last of the seven digits that text files have.
const ROUNDING: f64 = 2e-6;
/// The most that it may be as a share of the model's size, for one that lies far from zero.
const MOST_GAP: f64 = 1e-4;

/// Returns the positions that remain, and renumbers the triangles' corners to suit.
pub(super) fn close(mut positions: Vec<[f32; 3]>, triangles: &mut [[u32; 3]]) -> Vec<[f32; 3]> {
    let open = open_vertices(positions.len(), triangles);
    if open.is_empty() {
        return positions;
    }
    let joined = join(&positions, &open, tolerance(&positions));
    if joined.is_empty() {
        return positions;
    }
    let (mut renumbered, mut kept) = (Vec::with_capacity(positions.len()), 0);
    let mut joined = joined.into_iter().peekable();
    for vertex in 0..positions.len() {
        if let Some((_, earlier)) = joined.next_if(|&(later, _)| later == vertex) {
            renumbered.push(renumbered[earlier]);
        } else {
            renumbered.push(kept as u32);
            positions[kept] = positions[vertex];
            kept += 1;
        }
    }
    triangles.as_flattened_mut().iter_mut().for_each(|it| *it = renumbered[*it as usize]);
    positions.truncate(kept);
    positions
}

/// The vertices that have an edge with an odd number of triangles.
///
/// Round any other vertex each neighbour comes up an even number of times, so their hashes cancel.
fn open_vertices(count: usize, triangles: &[[u32; 3]]) -> Vec<usize> {
    let hash = |vertex: u32| {
        let product = (u64::from(vertex) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (product ^ product >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    };
    let mut neighbors = vec![0; count];
    for triangle in triangles {
        let hashes = [hash(triangle[0]), hash(triangle[1]), hash(triangle[2])];
        for (&vertex, own) in triangle.iter().zip(hashes) {
            neighbors[vertex as usize] ^= hashes[0] ^ hashes[1] ^ hashes[2] ^ own;
        }
    }
    (0..count).filter(|&vertex| neighbors[vertex] != 0).collect()
}

fn tolerance(positions: &[[f32; 3]]) -> f64 {
    let points = positions.iter().map(|&position| Vec3A::from(position));
    let (low, high) =
        points.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let (low, high) = (low.as_dvec3(), high.as_dvec3());
    let (largest, size) = (high.max(-low).max_element(), (high - low).max_element());
    (ROUNDING * largest).min(MOST_GAP * size)
}

/// Pairs each of the `open` vertices with an earlier one within `tolerance`, if there is one.
fn join(positions: &[[f32; 3]], open: &[usize], tolerance: f64) -> Vec<(usize, usize)> {
    // Kept vertices are over `tolerance` apart, so a cell holds few, and most are far from its sides.
    const CELL: f64 = 8.0;
    let (mut cells, mut joined) = (HashMap::<[i64; 3], Vec<usize>>::new(), Vec::new());
    let cell = |coordinate: f64| (coordinate / (CELL * tolerance)).round() as i64;
    for &vertex in open {
        let point = positions[vertex].map(f64::from);
        let [xs, ys, zs] = point.map(|at| cell(at - tolerance)..=cell(at + tolerance));
        let (ys, zs) = (&ys, &zs);
        let near =
            xs.flat_map(|x| ys.clone().flat_map(move |y| zs.clone().map(move |z| [x, y, z])));
        let is_near = |other: &&usize| {
            positions[**other]
                .iter()
                .zip(point)
                .all(|(&a, b)| (f64::from(a) - b).abs() <= tolerance)
        };
        match near.filter_map(|key| cells.get(&key)).flatten().find(is_near) {
            Some(&earlier) => joined.push((vertex, earlier)),
            None => cells.entry(point.map(cell)).or_default().push(vertex),
        }
    }
    joined
}
