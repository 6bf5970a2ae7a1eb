//! Finding coincident vertices, and merging them.

use alloc::vec;
use alloc::vec::Vec;

use nalgebra::ComplexField;

use crate::real::{check_length, widen_point};
use crate::{Error, Mesh, memory};

/// A mesh with its coincident vertices merged, and the maps that carry other data over to it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Welded {
    /// The result. Vertices and triangles are in their old order.
    pub mesh: Mesh,
    /// For each old vertex, the new one that it became.
    pub vertex_map: Vec<u32>,
    /// For each new vertex, the first old one that became it, whose position it has.
    pub vertex_sources: Vec<u32>,
    /// For each new triangle, the old one.
    pub triangle_sources: Vec<u32>,
}

impl Mesh {
    /// Merges each vertex into the first earlier one that was kept and is within `tolerance`, and
    /// drops the triangles that are left with a repeated vertex.
    ///
    /// So no vertex moves further than `tolerance`, and no two are left that close. Zero merges
    /// equal positions only, with −0.0 equal to 0.0.
    ///
    /// ```
    /// use graver_geometry::Aabb;
    ///
    /// let cube = Aabb::cube([0.0; 3], 1.0)?.tessellate().mesh;
    /// assert_eq!(cube.positions().len(), 24);
    /// assert_eq!(cube.welded(0.0)?.mesh.positions().len(), 8);
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `tolerance` is negative or not finite.
    pub fn welded(&self, tolerance: f32) -> Result<Welded, Error> {
        check_length("the welding tolerance", tolerance)?;
        let mut vertex_map = if tolerance == 0.0 {
            position_ids(&self.positions)
        } else {
            first_within(&self.positions, tolerance.into())
        };
        let mut vertex_sources = Vec::with_capacity(vertex_map.len());
        for vertex in 0..vertex_map.len() {
            let first = vertex_map[vertex] as usize;
            vertex_map[vertex] = if first == vertex {
                vertex_sources.push(vertex as u32);
                vertex_sources.len() as u32 - 1
            } else {
                vertex_map[first]
            };
        }
        let positions = vertex_sources.iter().map(|&old| self.positions[old as usize]).collect();
        let count = self.triangles.len();
        let (mut triangle_sources, mut triangles) =
            (Vec::with_capacity(count), memory::with_capacity(count));
        for (source, &[a, b, c]) in (0..).zip(&self.triangles) {
            let (a, b, c) =
                (vertex_map[a as usize], vertex_map[b as usize], vertex_map[c as usize]);
            if a != b && b != c && c != a {
                triangle_sources.push(source);
                triangles.push([a, b, c]);
            }
        }
        let mesh = Self { positions, triangles };
        Ok(Welded { mesh, vertex_map, vertex_sources, triangle_sources })
    }
}

/// Returns each vertex's position id: the index of the first vertex with an equal position.
pub(super) fn position_ids(positions: &[[f32; 3]]) -> Vec<u32> {
    const BLOCK: usize = 64;
    // A slot holds one more than a vertex in its low bits, and the rest of its hash above them. So
    // a probe seldom has to read another position.
    let mask = (positions.len() + positions.len() / 2 + 1).next_power_of_two() - 1;
    let (mut slots, mut ids) =
        (memory::filled(0_u32, mask + 1), Vec::with_capacity(positions.len()));
    for block in positions.chunks(BLOCK) {
        let mut hashes = [0; BLOCK];
        for (slot, position) in hashes.iter_mut().zip(block) {
            *slot = hash(position.map(f64::from));
            memory::prefetch::<1>(slots.as_ptr().wrapping_add(*slot & mask).cast());
        }
        for (position, hash) in block.iter().zip(hashes) {
            let (vertex, tag) = (ids.len() as u32, (hash & !mask) as u32);
            let mut at = hash & mask;
            ids.push(loop {
                if slots[at] == 0 {
                    slots[at] = tag | (vertex + 1);
                    break vertex;
                }
                let other = (slots[at] ^ tag).wrapping_sub(1);
                if positions.get(other as usize) == Some(position) {
                    break other;
                }
                at = (at + 1) & mask;
            });
        }
    }
    ids
}

/// Returns for each vertex the first kept one within `tolerance`, using a hash grid. Kept vertices
/// are over `tolerance` apart, so a cell holds a bounded number of them.
fn first_within(positions: &[[f32; 3]], tolerance: f64) -> Vec<u32> {
    let mut kept = Buckets::new(positions.len());
    let cell = |coordinate: f64| ComplexField::floor(coordinate / (4.0 * tolerance));
    let first_match = |(vertex, &position): (usize, &[f32; 3])| {
        let point = widen_point(position);
        let (low, high) =
            (point.map(|at| cell(at - tolerance)), point.map(|at| cell(at + tolerance)));
        let ends = |axis: usize| {
            [low[axis], high[axis]].into_iter().take(1 + usize::from(low[axis] != high[axis]))
        };
        let cells =
            ends(0).flat_map(|x| ends(1).flat_map(move |y| ends(2).map(move |z| [x, y, z])));
        let is_near = |&other: &u32| {
            (widen_point(positions[other as usize]) - point).norm_squared() <= tolerance * tolerance
        };
        let first = cells.flat_map(|cell| kept.members(kept.bucket(cell))).filter(is_near).min();
        first.unwrap_or_else(|| kept.insert(kept.bucket(point.map(cell).into()), vertex as u32))
    };
    positions.iter().enumerate().map(first_match).collect()
}

#[inline]
fn hash(key: [f64; 3]) -> usize {
    // Round numbers differ only in their top bits, so both halves of each product are kept.
    let hash = key.into_iter().fold(0x243f_6a88_85a3_08d3, |hash: u64, coordinate| {
        let product = u128::from(hash ^ (coordinate + 0.0).to_bits()) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    });
    (hash ^ hash >> 32) as usize
}

/// A chained hash table that holds vertex indices and no keys, and so takes about 10 bytes a vertex.
struct Buckets {
    /// One more than the latest vertex in each bucket, so that zeroed memory is an empty table.
    heads: Vec<u32>,
    /// One more than the vertex before each in its bucket.
    links: Vec<u32>,
}

impl Buckets {
    fn new(vertices: usize) -> Self {
        Self { heads: memory::filled(0, vertices.next_power_of_two()), links: vec![0; vertices] }
    }

    #[inline]
    fn bucket(&self, key: [f64; 3]) -> usize {
        hash(key) & (self.heads.len() - 1)
    }

    #[inline]
    fn members(&self, bucket: usize) -> impl Iterator<Item = u32> {
        let latest = self.heads[bucket].checked_sub(1);
        core::iter::successors(latest, |&vertex| self.links[vertex as usize].checked_sub(1))
    }

    #[inline]
    fn insert(&mut self, bucket: usize, vertex: u32) -> u32 {
        self.links[vertex as usize] = core::mem::replace(&mut self.heads[bucket], vertex + 1);
        vertex
    }
}
