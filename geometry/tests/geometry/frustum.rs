//! View volumes.

use graver_geometry::nalgebra::{Matrix4, Point3, Vector3};
use graver_geometry::{Aabb, Containment, DepthRange, Face, Frustum, Plane, Side};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::support::*;

/// Returns a right-angled view down −Z whose clip depth is `scale * z + offset`.
fn perspective(scale: f32, offset: f32) -> Matrix4<f32> {
    let rows = [
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, scale, offset],
        [0.0, 0.0, -1.0, 0.0],
    ];
    Matrix4::from(rows).transpose()
}

#[test]
fn each_depth_convention_gives_the_same_solid() {
    for (matrix, depth) in [
        (perspective(-1.5, -1.5), DepthRange::ZeroToOne),
        (perspective(0.5, 1.5), DepthRange::ZeroToOne),
        (perspective(-2.0, -3.0), DepthRange::NegativeOneToOne),
    ] {
        let frustum = Frustum::from_matrix(&matrix, depth).unwrap();
        assert_eq!(frustum.bounds(), Some(aabb([-3.0; 3], [3.0, 3.0, -1.0])));
        assert_eq!(frustum.interval(&ray([0.0; 3], [0.0, 0.0, -1.0])), Some(1.0..=3.0));
        assert!(frustum.contains([3.0, 3.0, -3.0]) && !frustum.contains([2.1, 0.0, -2.0]));
        assert_eq!(frustum.closest_point([3.0, 0.0, -1.0]), Some([2.0, 0.0, -2.0].into()));
        assert_eq!(frustum.closest_point([9.0, 9.0, -9.0]), Some([3.0, 3.0, -3.0].into()));
        // Beyond the far edge, where no one plane rules it out.
        assert_eq!(frustum.classify(&sphere([4.2, 0.0, -3.5], 1.0)), Containment::Partial);
    }
}

#[test]
fn the_far_plane_may_be_at_infinity() {
    for matrix in [perspective(-1.0, -1.0), perspective(0.0, 1.0)] {
        let frustum = Frustum::from_matrix(&matrix, DepthRange::ZeroToOne).unwrap();
        assert_eq!((frustum.planes().len(), frustum.bounds()), (5, None));
        assert_eq!(frustum.interval(&ray([0.0; 3], [0.0, 0.0, -1.0])), Some(1.0..=f32::INFINITY));
        assert_eq!(frustum.intersect(&ray([0.0, 0.0, -2.0], [0.0, 0.0, -1.0])), None);
        assert_eq!(frustum.classify(&sphere([0.0, 0.0, -1e30], 1.0)), Containment::Inside);
        assert_eq!(frustum.distance([0.0, 0.0, 4.0]), 5.0);
    }
}

#[test]
fn a_matrix_or_planes_that_bound_nothing_are_told_apart() {
    for matrix in [Matrix4::zeros(), perspective(f32::NAN, 1.0)] {
        assert!(Frustum::from_matrix(&matrix, DepthRange::ZeroToOne).is_err());
    }
    let facing_in =
        Face::ALL.map(|face| Plane::new(face.normal::<f32>(), -face.normal::<f32>()).unwrap());
    let empty = Frustum::new(facing_in);
    assert_eq!((empty.closest_point([0.0; 3]), empty.bounds()), (None, None));
    assert_eq!(empty.distance([0.0; 3]), f32::INFINITY);
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn a_frustum_with_parallel_sides_acts_as_a_box(from in lattice(4), step in step(2), radius in 0i8..3) {
        let planes = Face::ALL.map(|face| Plane::new(face.normal::<f32>() * 2.0, face.normal()).unwrap());
        let (frustum, cube, ray) = (Frustum::new(planes), aabb([-2.0; 3], [2.0; 3]), ray(float(from), float(step)));
        let summary = |hit: graver_geometry::Hit| -> (f32, Vector3<f32>, Side) { (hit.t, hit.normal, hit.side) };
        prop_assert_eq!(frustum.intersect(&ray).map(summary), cube.intersect(&ray).map(summary));
        prop_assert_eq!(frustum.interval(&ray), cube.interval(&ray));
        prop_assert_eq!(frustum.closest_point(float(from)), Some(cube.closest_point(float(from))));
        let ball = sphere(float(from), radius.into());
        prop_assert_eq!(frustum.classify(&ball) == Containment::Inside, cube.encloses(&ball));
        prop_assert_eq!(frustum.classify(&ball) != Containment::Outside, cube.overlaps(&ball.bounds()));
    }

    #[test]
    fn culling_agrees_with_clipping_the_corners(center in uniform3(-6f32..6.0), size in uniform3(0f32..2.0)) {
        let view = Matrix4::look_at_rh(&Point3::new(1.0, 2.0, 6.0), &Point3::origin(), &Vector3::y());
        let matrix = Matrix4::new_perspective(1.3, 1.2, 0.5, 10.0) * view;
        let aabb = Aabb::from_center(center, size).unwrap();
        let outcodes = aabb.corners().map(|corner| {
            let clip = matrix * corner.to_homogeneous();
            (0..3).map(|axis| (u8::from(clip[axis] > clip.w) + 2 * u8::from(clip[axis] < -clip.w)) << (2 * axis)).sum::<u8>()
        });
        let expected = match outcodes {
            [0, 0, 0, 0, 0, 0, 0, 0] => Containment::Inside,
            _ if outcodes.iter().fold(u8::MAX, |all, code| all & code) != 0 => Containment::Outside,
            _ => Containment::Partial,
        };
        prop_assert_eq!(Frustum::from_matrix(&matrix, DepthRange::NegativeOneToOne).unwrap().classify(&aabb), expected);
    }
}
