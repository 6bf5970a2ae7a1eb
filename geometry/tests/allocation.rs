//! Visiting what overlaps allocates nothing. The count is the whole program's, so this runs without
//! a test harness, whose thread would add to it.

use std::alloc::System;
use std::ops::ControlFlow;

use graver_geometry::nalgebra::Matrix4;
use graver_geometry::{BoundsTree, Bvh, Capsule, DepthRange, Frustum, Mesh, Region, Sphere};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    let ball = Sphere::new([0.0; 3], 0.1).unwrap().tessellate(32, 16).unwrap().mesh;
    let (mut positions, mut triangles) = ball.into_parts();
    // A long slanting sliver, which the tree holds in several leaves.
    triangles.push([0, 1, 2].map(|corner| positions.len() as u32 + corner));
    positions.extend([[-3.0; 3], [3.0; 3], [3.0, 3.0, 3.001]]);
    let mesh = Mesh::new(positions, triangles).unwrap();
    let boxes = (0..).map_while(|index| Some(mesh.triangle(index)?.bounds()));
    let (bvh, tree) = (Bvh::new(&mesh), BoundsTree::new(boxes.collect()).unwrap());
    let matrix = Matrix4::<f32>::new_orthographic(-9.0, 9.0, -9.0, 9.0, -9.0, 9.0);
    let frustum = Frustum::from_matrix(&matrix, DepthRange::NegativeOneToOne).unwrap();
    let capsule = Capsule::<f32>::new([-2.0; 3], [2.0; 3], 0.5).unwrap();

    for region in [&frustum as &dyn Region, &capsule] {
        let (counter, mut count) = (stats_alloc::Region::new(ALLOCATOR), 0);
        let mut visit = |_| {
            count += 1;
            ControlFlow::<()>::Continue(())
        };
        let _ =
            (bvh.visit_overlapping(region, &mut visit), tree.visit_overlapping(region, &mut visit));
        assert_eq!((counter.change().allocations, count), (0, 2 * mesh.triangles().len()));
    }
}
