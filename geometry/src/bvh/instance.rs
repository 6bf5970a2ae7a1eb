//! A mesh's tree, placed in the world.

use core::borrow::Borrow;

use nalgebra::Matrix4;

use super::placed::Placer;
use crate::real::{Wide, largest, widen};
use crate::transform::Transform;
use crate::tree::{LaneMask, MARGIN, dispatch};
use crate::{Aabb, Bvh, Error, Mesh, MeshHit, SurfacePoint};

/// A copy of a mesh under an affine transform: an entry of an
/// [`InstanceTree`](crate::InstanceTree), or the second mesh of a [`Bvh`]'s collision queries.
///
/// `M` is how it holds the mesh's tree: a `&Bvh`, an `Arc<Bvh>`, or anything else that lends one.
///
/// ```
/// use graver_geometry::nalgebra::Matrix4;
/// use graver_geometry::{Aabb, Bvh, Instance};
///
/// let cube = Bvh::new(&Aabb::cube([0.0; 3], 2.0)?.tessellate().mesh);
/// let above = Instance::new(&cube, Matrix4::new_translation(&[0.5, 5.0, 0.0].into()))?;
/// assert!(!cube.overlaps(&above));
/// assert_eq!(cube.closest_points(&above, f32::INFINITY).unwrap().1.distance, 3.0);
/// assert_eq!(cube.sweep(&above, [0.0, -2.0, 0.0], 9.0).unwrap().1.t, 1.5);
/// # Ok::<(), graver_geometry::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Instance<M> {
    bvh: M,
    pub(super) transform: Transform,
}

impl<M: Borrow<Bvh>> Instance<M> {
    /// Places a mesh's tree by a matrix from its own space to the world, or by an isometry. The matrix may
    /// scale, shear and mirror; the mesh's outside stays its outside.
    ///
    /// # Errors
    /// If the matrix has perspective or no inverse, or an element is not finite.
    pub fn new(bvh: M, world_from_local: impl Into<Matrix4<f32>>) -> Result<Self, Error> {
        Ok(Self { bvh, transform: Transform::new(&world_from_local.into())? })
    }

    /// Returns the mesh's tree, as it was given.
    pub fn bvh(&self) -> &M {
        &self.bvh
    }

    /// Returns the matrix from the mesh's own space to the world.
    pub fn transform(&self) -> Matrix4<f32> {
        self.transform.matrix()
    }

    /// Returns the place in the world of a hit on this instance, given the mesh that its tree was
    /// built from. There is none if that has no such triangle.
    pub fn surface(&self, mesh: &Mesh, hit: &MeshHit) -> Option<SurfacePoint> {
        SurfacePoint::new(mesh, hit, Some(&self.transform))
    }

    #[inline(always)]
    pub(super) fn lend(&self) -> &Bvh {
        self.bvh.borrow()
    }
}

impl Bvh {
    /// Returns a box in the world that holds every hit on the moved mesh.
    ///
    /// It is made from the boxes two levels down, since a turned box round the whole is loose.
    pub(super) fn bounds_under(&self, transform: &Transform) -> Aabb {
        let Some(whole) = self.bounds() else { return Aabb::at(transform.translation.into()) };
        let (low, high) = transform.wide_bounds(&whole);
        let (middle, nodes) = ((low + high) * 0.5, &self.tree.nodes);
        let (mut min, mut max) = (Wide::repeat(f64::INFINITY), Wide::repeat(f64::NEG_INFINITY));
        dispatch!(self.tree.level, simd => {
            let placer = Placer::new(simd, transform, self.tree.anchor, middle, 0.0);
            for (lane, child) in nodes[0].children().enumerate() {
                let (node, lanes) = match nodes.get(child.0 as usize) {
                    Some(node) => (node, node.occupied(simd)),
                    None => (&nodes[0], LaneMask(1 << lane)),
                };
                let (least, most) = placer.boxes(node).union(lanes);
                (min, max) = (min.inf(&(middle + least)), max.sup(&(middle + most)));
            }
        });
        let (min, max) = (low.zip_map(&min, f64::max), high.zip_map(&max, f64::min));
        // Covers the rounding of a ray on its way into the mesh's space, and of these corners.
        let origin = widen(&transform.translation);
        let reach = (min - origin).abs().sup(&(max - origin).abs());
        let error = transform.world_from_local.cast::<f64>().abs()
            * (transform.local_from_world.cast::<f64>().abs() * reach);
        let margin = (min.abs().sup(&max.abs()) * f64::from(f32::EPSILON))
            .add_scalar(largest(&error) * f64::from(MARGIN));
        Aabb::saturating(min - margin, max + margin)
    }
}
