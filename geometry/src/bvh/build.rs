//! Building a [`Bvh`] from a mesh.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::Level;

use super::leaf::Leaf;
use super::presplit::{SplitTriangles, max_boxes, presplit};
use crate::tree::{BinaryTree, PackedBox, Tree, WIDTH};
use crate::{Bvh, Mesh, memory, parallel};

impl Bvh {
    pub(super) fn at_level(mesh: &Mesh, level: Level) -> Self {
        let mut boxes = triangle_boxes(mesh);
        let extent = PackedBox::union_of_many(&boxes);
        let split_triangles = presplit(mesh, extent, &mut boxes);
        let mut bvh = Self::over_boxes(mesh, level, extent, boxes, split_triangles);
        // The boxes of split triangles are padded, and the bounds must be exact.
        bvh.tree.bounds = bvh.tree.bounds.map(|_| extent.to_aabb());
        bvh
    }

    pub(super) fn without_splits(mesh: &Mesh, level: Level) -> Self {
        let boxes = triangle_boxes(mesh);
        let extent = PackedBox::union_of_many(&boxes);
        Self::over_boxes(mesh, level, extent, boxes, SplitTriangles::default())
    }

    fn over_boxes(
        mesh: &Mesh,
        level: Level,
        extent: PackedBox,
        mut primitives: Vec<PackedBox>,
        mut split_triangles: SplitTriangles,
    ) -> Self {
        let triangles = mesh.triangles();
        let binary = BinaryTree::new::<WIDTH>(level, extent, &mut primitives);
        let boxes_of = |leaf: usize| {
            let Range { start, end } = binary.leaf_ranges[leaf];
            &primitives[start as usize..end as usize]
        };
        let leaf = |index: usize| Leaf::new(mesh, boxes_of(index).iter().map(PackedBox::index));
        split_triangles.locate((0..binary.leaf_ranges.len()).map(boxes_of));
        let (tree, leaves) = parallel::join(
            triangles.len(),
            || Tree::new(level, &binary),
            || {
                parallel::collect(
                    memory::with_capacity(binary.leaf_ranges.len()),
                    binary.leaf_ranges.len(),
                    leaf,
                )
            },
        );
        Self { tree, leaves, triangles: triangles.len(), split_triangles }
    }
}

fn triangle_boxes(mesh: &Mesh) -> Vec<PackedBox> {
    let triangles = mesh.triangles();
    let buffer = memory::with_capacity(max_boxes(triangles.len()));
    parallel::collect(buffer, triangles.len(), |index| {
        PackedBox::new(mesh.shape(&triangles[index]).bounds(), index)
    })
}
