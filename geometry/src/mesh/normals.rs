//! Vertex normals, weighted by corner angle (Thürmer and Wüthrich, 1998), so that they do not
//! depend on how a surface was cut into triangles.
//!
//! Most places on most meshes are smooth, and need only a sum. So every place is summed first, and
//! only those with a triangle that strays from the mean are looked at edge by edge, in `creases`.

use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_4, PI};

use nalgebra::{ComplexField, Vector3};

use super::creases;
use super::weld::first_at_same_place;
use crate::real::{greater, narrow, widen};
use crate::{Error, Mesh, Triangle, memory, parallel};

/// The greatest angle between two neighbouring triangles' normals at which they are shaded as one
/// smooth surface. The default, 40°, keeps a 45° chamfer sharp and a ten-sided cylinder round.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct CreaseAngle {
    radians: f32,
}

impl CreaseAngle {
    /// Every bend is sharp.
    pub const FLAT: Self = Self { radians: 0.0 };
    /// No bend is sharp.
    pub const SMOOTH: Self = Self { radians: PI };

    /// Makes an angle from degrees.
    ///
    /// # Errors
    /// Unless it is from 0 to 180.
    pub fn from_degrees(degrees: f32) -> Result<Self, Error> {
        Self::checked(degrees, 180.0, "from 0 to 180 degrees")
    }

    /// Makes an angle from radians.
    ///
    /// # Errors
    /// Unless it is from 0 to π.
    pub fn from_radians(radians: f32) -> Result<Self, Error> {
        Self::checked(radians, PI, "from 0 to π radians")
    }

    fn checked(angle: f32, half_turn: f32, allowed: &'static str) -> Result<Self, Error> {
        if !(0.0..=half_turn).contains(&angle) {
            return Err(Error::OutOfRange {
                what: "the crease angle",
                value: angle.into(),
                allowed,
            });
        }
        Ok(Self { radians: angle * (PI / half_turn) })
    }

    /// Returns the angle in radians.
    pub fn radians(self) -> f32 {
        self.radians
    }
}

impl Default for CreaseAngle {
    fn default() -> Self {
        Self { radians: 40f32.to_radians() }
    }
}

/// A normal for each vertex of a mesh whose vertices have been split along its creases.
///
/// The old vertices keep their indices, and the copies follow them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Normals {
    /// The unit normal of each new vertex.
    pub normals: Vec<[f32; 3]>,
    /// The old vertex that each new one copies, from which to take its position, colour and so on.
    pub sources: Vec<u32>,
    /// The triangles, with their corners, in their old order, indexing the new vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Computes normals that are smooth across edges which bend by at most `crease`, and sharp
    /// across the rest.
    ///
    /// Vertices with equal positions count as one, so texture seams and unindexed triangles do not
    /// show. A triangle that is wound against its neighbours blends with them all the same, and gets
    /// normals on its own front. Triangles of no area have no say. A vertex with no other triangles
    /// gets +Y.
    ///
    /// ```
    /// use graver_geometry::{Aabb, CreaseAngle};
    ///
    /// let cube = Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh.welded(0.0)?.mesh;
    /// let sharp = cube.normals(CreaseAngle::default());
    /// let positions: Vec<_> = sharp.sources.iter().map(|&old| cube.positions()[old as usize]).collect();
    /// assert_eq!((cube.positions().len(), positions.len()), (8, 24));
    /// assert_eq!(sharp.normals[sharp.triangles[0][0] as usize], [1.0, 0.0, 0.0]);
    /// # Ok::<(), graver_geometry::Error>(())
    /// ```
    pub fn normals(&self, crease: CreaseAngle) -> Normals {
        let (mut normals, (places, triangles)) = parallel::join(
            self.triangles.len(),
            || self.sums_at_vertices(),
            || (first_at_same_place(&self.positions), self.triangles.clone()),
        );
        average_by_place(&mut normals, &places);
        let corners =
            self.corners_at_creases(&normals, &places, least_cosine(crease.radians / 2.0));
        let mut result =
            Normals { sources: (0..normals.len() as u32).collect(), normals, triangles };
        creases::split(self, &places, &corners, least_cosine(crease.radians), &mut result);
        result
    }

    fn sums_at_vertices(&self) -> Vec<[f32; 3]> {
        const BLOCK: usize = 64;
        let mut sums = memory::filled([0.0; 3], self.positions.len());
        // Each triangle is one long chain of steps. Short loops let the processor overlap many.
        for block in self.triangles.chunks(BLOCK) {
            let (mut normals, mut angles) = ([Vector3::zeros(); BLOCK], [[0.0; 3]; BLOCK]);
            for ((indices, normal), cotangents) in block.iter().zip(&mut normals).zip(&mut angles) {
                if let Some(facet) = Facet::new(&self.shape(indices)) {
                    (*normal, *cotangents) = (facet.normal, facet.cotangents);
                }
            }
            angles.as_flattened_mut().iter_mut().for_each(|angle| *angle = arccotangent(*angle));
            for ((indices, normal), angles) in block.iter().zip(normals).zip(angles) {
                for (&vertex, angle) in indices.iter().zip(angles) {
                    add(&mut sums[vertex as usize], normal * angle);
                }
            }
        }
        sums
    }

    /// Returns, sorted, the place and index of every corner at a place that may need splitting.
    ///
    /// Triangles that are all within half the crease angle of their mean are within it of each other.
    fn corners_at_creases(&self, means: &[[f32; 3]], places: &[u32], cosine: f32) -> Vec<u64> {
        let strays = parallel::map_ranges(self.triangles.len(), |range| {
            let mut strays = Vec::new();
            for indices in &self.triangles[range] {
                let Some(facet) = Facet::new(&self.shape(indices)) else { continue };
                for &vertex in indices {
                    if facet.normal.dot(&Vector3::from(means[vertex as usize])) < cosine {
                        strays.push(places[vertex as usize]);
                    }
                }
            }
            strays
        });
        let mut is_creased = vec![false; places.len()];
        strays.into_iter().flatten().for_each(|place| is_creased[place as usize] = true);
        let indices = self.triangles.as_flattened();
        let mut corners = parallel::map_ranges(indices.len(), |range| {
            let corners = range.map(|corner| (places[indices[corner] as usize], corner as u64));
            let creased = corners.filter(|&(place, _)| is_creased[place as usize]);
            creased.map(|(place, corner)| u64::from(place) << 32 | corner).collect::<Vec<_>>()
        })
        .concat();
        parallel::sort(&mut corners);
        corners
    }
}

/// Allows for the rounding of unit normals, so that bends of just the crease angle are all smooth.
fn least_cosine(radians: f32) -> f32 {
    ComplexField::cos(radians) - 8.0 * f32::EPSILON
}

#[inline(always)]
fn add(sum: &mut [f32; 3], term: Vector3<f32>) {
    *sum = (Vector3::from(*sum) + term).into();
}

/// Turns the sum at each vertex into the unit mean over its place. A place is its first vertex.
fn average_by_place(sums: &mut [[f32; 3]], places: &[u32]) {
    for (vertex, &place) in places.iter().enumerate() {
        if place as usize != vertex {
            let sum = sums[vertex].into();
            add(&mut sums[place as usize], sum);
        }
    }
    for (vertex, &place) in places.iter().enumerate() {
        sums[vertex] = if place as usize == vertex {
            direction(sums[vertex].into()).unwrap_or_else(Vector3::y).into()
        } else {
            sums[place as usize]
        };
    }
}

#[inline]
pub(super) fn direction(sum: Vector3<f32>) -> Option<Vector3<f32>> {
    let sum = widen(&sum);
    let length = sum.norm();
    (length > 0.0).then(|| narrow(sum * length.recip()))
}

/// A triangle that has a normal to speak of.
pub(super) struct Facet {
    pub normal: Vector3<f32>,
    /// The cotangent of the angle at each corner.
    cotangents: [f32; 3],
}

impl Facet {
    /// Refuses slivers that are no wider than the rounding of their coordinates: their normals are
    /// noise, and their one wide angle would give that much weight.
    #[inline(always)]
    pub fn new(triangle: &Triangle) -> Option<Self> {
        const SLIM: f64 = 1.0 / 64.0;
        let [a, b, c] = triangle.wide();
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let across = ab.cross(&bc);
        let dots = [-ab.dot(&ca), -bc.dot(&ab), -ca.dot(&bc)];
        let (area, half_squares) = (across.norm(), dots[0] + dots[1] + dots[2]);
        if area <= SLIM * half_squares {
            let noise = across.abs().dot(&a.abs().sup(&b.abs())) * f64::from(f32::EPSILON);
            if area * area <= noise * ComplexField::sqrt(half_squares) {
                return None;
            }
        }
        let scale = area.recip();
        let cotangent = |corner: usize| (dots[corner] * scale) as f32;
        Some(Self {
            normal: narrow(across * scale),
            cotangents: [cotangent(0), cotangent(1), cotangent(2)],
        })
    }

    #[inline(always)]
    pub fn angle(&self, corner: usize) -> f32 {
        arccotangent(self.cotangents[corner])
    }
}

/// Returns an angle to within 2e-5, and never zero, in a fraction of `atan2`'s time.
#[inline(always)]
fn arccotangent(cotangent: f32) -> f32 {
    let x = 1.0 - 2.0 / (cotangent.abs() + 1.0);
    let square = x * x;
    // Abramowitz and Stegun's polynomial for the arctangent on −1..=1.
    let terms = [0.020_835_1, -0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let arctangent = x * terms.into_iter().fold(0.0, |sum, term| sum * square + term);
    greater(2.0 * FRAC_PI_4 - (FRAC_PI_4 + arctangent).copysign(cotangent), 1e-6)
}
