//! Up to eight triangles, stored by axis so that one ray tests them all at once.

use core::ops::ControlFlow;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use nalgebra::Point3;

use super::collector::HitCollector;
use crate::shape::watertight::{Crossing, Shear, edge_areas};
use crate::tree::eight::{Vectors, splat};
use crate::tree::{LaneMask, PackedBox, WIDTH};
use crate::{Mesh, MeshHit, Ray, Triangle};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    /// By axis, then corner, then triangle.
    pub coordinates: [[[f32; WIDTH]; 3]; 3],
    /// The triangles' indices in the mesh, and then `VACANT`.
    pub triangles: [u32; WIDTH],
}

const VACANT: u32 = u32::MAX;

impl Leaf {
    #[inline]
    pub fn new(mesh: &Mesh, triangles: impl Iterator<Item = u32>) -> Self {
        let mut leaf = Self { coordinates: Default::default(), triangles: [VACANT; WIDTH] };
        for (lane, triangle) in (0..WIDTH).zip(triangles) {
            leaf.triangles[lane] = triangle;
            for (corner, &vertex) in mesh.triangles()[triangle as usize].iter().enumerate() {
                for (axis, &coordinate) in mesh.positions()[vertex as usize].iter().enumerate() {
                    leaf.coordinates[axis][corner][lane] = coordinate;
                }
            }
        }
        leaf
    }

    /// Yields each triangle with its index in the mesh.
    #[inline]
    pub fn shapes(&self) -> impl Iterator<Item = (u32, Triangle)> {
        (0..WIDTH)
            .take_while(|&lane| self.triangles[lane] != VACANT)
            .map(|lane| (self.triangles[lane], self.shape(lane)))
    }

    #[inline(always)]
    pub fn shape(&self, lane: usize) -> Triangle {
        let [x, y, z] = &self.coordinates;
        let vertex = |corner: usize| [x[corner][lane], y[corner][lane], z[corner][lane]].into();
        Triangle { vertices: [vertex(0), vertex(1), vertex(2)] }
    }

    /// Returns each corner of the triangles, measured from `origin`.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, origin: Point3<f32>) -> [Vectors<S>; 3] {
        let mut corners = [splat(simd, origin.into()); 3];
        for (corner, vectors) in corners.iter_mut().enumerate() {
            for (axis, coordinate) in vectors.iter_mut().enumerate() {
                *coordinate = self.load(simd, axis, corner) - *coordinate;
            }
        }
        corners
    }

    pub fn extent(&self) -> PackedBox {
        let extents = self.shapes().map(|(_, triangle)| PackedBox::new(triangle.bounds(), 0));
        extents.fold(PackedBox::EMPTY, PackedBox::union)
    }

    /// Returns one coordinate of one corner of each triangle.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, axis: usize, corner: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.coordinates[axis][corner])
    }

    #[inline(always)]
    pub fn occupied<S: Simd>(&self, simd: S) -> LaneMask {
        LaneMask(u32x8::load_array_ref(simd, &self.triangles).simd_ne(VACANT).to_bitmask() as u32)
    }

    /// Offers `collector` the hits of `ray`, which is number `index` in its batch. `axes` and
    /// `scalar` are the ray's axis order and shear.
    ///
    /// A SIMD test rejects nearly every miss, and the rest are decided in double precision.
    #[inline(always)]
    #[expect(
        clippy::too_many_arguments,
        reason = "single rays and packets store these differently"
    )]
    pub fn intersect<S: Simd, K: HitCollector>(
        &self,
        simd: S,
        index: usize,
        ray: &Ray,
        axes: [usize; 3],
        scalar: &Shear<f32>,
        limit: &mut f32,
        collector: &mut K,
    ) -> ControlFlow<()> {
        let shear =
            Shear { origin: splat(simd, scalar.origin), direction: splat(simd, scalar.direction) };
        let mut sheared = [[f32x8::splat(simd, 0.0); 3]; 3];
        for (corner, sheared) in sheared.iter_mut().enumerate() {
            *sheared = shear.apply([
                self.load(simd, axes[0], corner),
                self.load(simd, axes[1], corner),
                self.load(simd, axes[2], corner),
            ]);
        }
        for lane in LaneMask(self.occupied(simd).0 & !certain_misses(&sheared).to_bitmask() as u32)
        {
            let mut one = [[0.0; 3]; 3];
            for corner in 0..3 {
                for axis in 0..3 {
                    one[corner][axis] = sheared[corner][axis].as_array()[lane];
                }
            }
            if let Some(crossing) = Crossing::new(&one, scalar.direction[2])
                && (Ray { end: *limit, ..*ray }).reaches(crossing.t)
                && (!K::HALF_OPEN || crossing.survives_perturbation(&one))
            {
                let (t, barycentrics, side) =
                    (crossing.t, crossing.barycentrics(), crossing.side());
                let hit = MeshHit { t, triangle: self.triangles[lane], barycentrics, side };
                collector.offer(index, hit, limit)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Returns the lanes whose edge areas have opposite signs. Zeros and NaNs prove nothing.
#[inline(always)]
pub(super) fn certain_misses<S: Simd>(sheared: &[[f32x8<S>; 3]; 3]) -> mask32x8<S> {
    let [u, v, w] = edge_areas(sheared);
    u.min(v).min(w).simd_lt(0.0) & u.max(v).max(w).simd_gt(0.0)
}
