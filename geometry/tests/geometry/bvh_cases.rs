//! Small meshes with known answers, on which other libraries have been seen to fail.

use graver_geometry::nalgebra::Vector3;
use graver_geometry::{BoundsTree, Bvh, Error, Mesh, Ray};

use crate::support::*;

const DOWN: [f32; 3] = [0.0, 0.0, -1.0];

/// Casts a packet of copies as well as the ray alone.
fn first_t(mesh: &Mesh, ray: Ray) -> Option<f32> {
    cast_every_way(&Bvh::new(mesh), &[ray; 16])[0].map(|hit| hit.t)
}

fn crossings(mesh: &Mesh, ray: Ray) -> Vec<f32> {
    Bvh::new(mesh).crossings(&ray).iter().map(|hit| hit.t).collect()
}

#[test]
fn an_octahedron_has_no_pinholes() {
    let mesh = octahedron();
    for [a, b, _] in corners(&mesh).flat_map(|[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        for target in [Vector3::from(a), Vector3::from(a).lerp(&b.into(), 0.5)] {
            let ray = ray([0.1, 0.2, 0.3], (target - Vector3::new(0.1, 0.2, 0.3)).into());
            assert!((first_t(&mesh, ray).unwrap() - 1.0).abs() < 1e-6);
            assert_eq!(crossings(&mesh, ray).len(), 1);
        }
    }
}

#[test]
fn a_vertex_hides_the_surface_behind_it() {
    let nested = soup(corners(&moved(&cube(), |at| at * 2.0)).chain(corners(&cube())));
    assert_eq!(first_t(&nested, ray([0.0; 3], [1.0; 3])), Some(1.0));
    assert_eq!([0.0, 1.5].map(|at| Bvh::new(&nested).contains([at; 3])), [false, true]);
}

#[test]
fn a_shared_edge_is_crossed_once_and_a_graze_evenly() {
    assert_eq!(crossings(&cube(), ray([0.0, 0.0, 5.0], DOWN)), [4.0, 6.0]);
    for corner in aabb([-1.0; 3], [1.0; 3]).corners() {
        let graze = ray([0.0, 2.0 * corner.y, 0.5], [corner.x, -corner.y, 0.0]);
        assert_eq!(first_t(&cube(), graze), Some(1.0));
        assert!(matches!(crossings(&cube(), graze)[..], [] | [1.0, 1.0]));
    }
}

#[test]
fn a_height_map_is_hit_exactly_over_a_vertex() {
    let at = |x: u8, y: u8| [x, y, x + y].map(f32::from);
    let cells = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter();
    let map = soup(cells.flat_map(|(x, y)| {
        [at(x + 1, y), at(x, y + 1)].map(|side| [at(x, y), side, at(x + 1, y + 1)])
    }));
    assert_eq!(first_t(&map, ray([1.0, 1.0, 10.0], DOWN)), Some(8.0));
    assert_eq!(first_t(&map, ray([2.0, 0.0, 10.0], [-0.0, 0.0, -1.0])), Some(8.0));
    assert_eq!(crossings(&map, ray([1.0, 1.0, 10.0], DOWN)), [8.0]);
}

#[test]
fn close_layers_are_both_crossed() {
    let heights = [1000.0, 1000.0 + 2f32.powi(-10)];
    let layers = soup(heights.map(|z| CORNER.map(|[x, y, _]| [x, y, z])));
    assert_eq!(crossings(&layers, ray([0.25, 0.25, 0.0], [0.0, 0.0, 1.0])), heights);
}

#[test]
fn containment_includes_the_surface() {
    let (cube, octahedron) = (Bvh::new(&cube()), Bvh::new(&octahedron()));
    let halves = || (-6..=6i8).map(|half| f32::from(half) / 2.0);
    for point in halves()
        .flat_map(|x| halves().flat_map(move |y| halves().map(move |z| Vector3::new(x, y, z))))
    {
        assert_eq!(cube.contains(point), point.amax() <= 1.0, "{point}");
        assert_eq!(octahedron.contains(point), point.abs().sum() <= 1.0, "{point}");
    }
    assert!(!cube.contains([f32::NAN; 3]) && cube.closest_point([f32::NAN; 3]).is_none());
}

#[test]
fn a_filter_skips_the_triangle_that_a_ray_leaves() {
    let (bvh, ray) = (Bvh::new(&cube()), ray([0.25, 0.5, 1.0], DOWN));
    let start = bvh.closest_hit(&ray).unwrap();
    let next = bvh.closest_hit_where(&ray, |hit| hit.triangle != start.triangle).unwrap();
    assert_eq!((start.t, next.t), (0.0, 2.0));
    assert_eq!(bvh.crossings_where(&ray, |hit| hit.triangle != start.triangle), [next]);
}

#[test]
fn a_pile_of_equal_triangles_is_all_there() {
    let (pile, ray) = (soup([CORNER].repeat(10_000)), ray([0.25, 0.25, 1.0], DOWN));
    let first = cast_every_way(&Bvh::new(&pile), &[ray; 16])[0].unwrap();
    assert_eq!((first.t, first.triangle), (1.0, 0));
    let crossed = Bvh::new(&pile).crossings(&ray);
    assert!(crossed.iter().map(|hit| hit.triangle).eq(0..10_000));
}

#[test]
fn a_very_deep_tree_is_walked_to_the_end() {
    // Each layer is a little smaller and nearer than the last, over eighty binary orders.
    let sizes = (0..8000).map(|layer| 2f32.powf(40.0 - layer as f32 / 100.0));
    let layers =
        soup(sizes.map(|size| [[-size, -size, -size], [size, -size, -size], [0.0, size, -size]]));
    let (bvh, ray) = (Bvh::new(&layers), ray([0.0; 3], DOWN));
    assert!(bvh.crossings(&ray).iter().map(|hit| hit.triangle).eq((0..8000).rev()));
    let mut hits = [None; 16];
    bvh.closest_hits_where(&[ray; 16], &mut hits, |ray, hit| hit.triangle as usize == ray * 500);
    assert!(hits.iter().map(|hit| hit.unwrap().triangle).eq((0..8000).step_by(500)));
    assert_eq!(bvh.closest_point([0.0; 3]).unwrap().triangle, 7999);
}

#[test]
fn a_query_that_reaches_every_box_fits_on_the_stack_at_any_depth() {
    for count in (1..4000).step_by(97) {
        let sizes = (0..count).map(|layer| 2f32.powf(layer as f32 / 50.0 - 40.0));
        let bvh =
            Bvh::new(&soup(sizes.map(|size| CORNER.map(|[x, y, _]| [x * size, y * size, size]))));
        assert_eq!(bvh.crossings(&ray([1e-14, 1e-14, 0.0], [0.0, 0.0, 1.0])).len(), count);
        assert_eq!(bvh.closest_point([0.0; 3]).unwrap().triangle, 0);
        assert_eq!(bvh.closest_point([0.0, 0.0, -1e30]).unwrap().distance, 1e30);
    }
}

#[test]
fn single_precision_holds_over_its_stated_range() {
    let scales = [2f32.powi(-40), 2f32.powi(38)];
    for (size, step) in scales.into_iter().flat_map(|size| scales.map(|step| (size, step))) {
        let mesh = moved(&cube(), |at| at * size);
        let corner = ray([3.0 * size; 3], [-step; 3]);
        let diagonal = ray([0.0, 0.0, 3.0 * size], [0.0, 0.0, -step]);
        for ray in [corner, diagonal] {
            assert_eq!(first_t(&mesh, ray), Some(2.0 * size / step), "{ray:?}");
            assert_eq!(crossings(&mesh, diagonal), [2.0, 4.0].map(|t| t * size / step));
        }
    }
}

#[test]
fn a_tiny_triangle_is_hit() {
    let (tiny, near) = (moved(&soup([CORNER]), |at| at * 2f32.powi(-20)), 2f32.powi(-22));
    let hit = cast_every_way(&Bvh::new(&tiny), &[ray([near, near, 1.0], DOWN); 16])[0].unwrap();
    assert_eq!((hit.t, hit.barycentrics), (1.0, [0.5, 0.25, 0.25]));
}

#[test]
fn an_empty_mesh_misses_everything() {
    let (mut bvh, line) = (
        Bvh::new(&Mesh::default()),
        ray([0.0; 3], DOWN).with_range(f32::NEG_INFINITY..=f32::INFINITY).unwrap(),
    );
    assert_eq!(cast_every_way(&bvh, &[line; 16]), [None; 16]);
    assert_eq!(cast_every_way(&bvh, &[ray([0.0; 3], DOWN); 16]), [None; 16]);
    assert_eq!(
        (bvh.bounds(), bvh.closest_point([0.0; 3]), bvh.contains([0.0; 3])),
        (None, None, false)
    );
    assert!(bvh.crossings(&line).is_empty() && bvh.overlapping(&sphere([0.0; 3], 1e30)).is_empty());
    assert_eq!(bvh.refit(&Mesh::default()), Ok(()));
    assert!(matches!(bvh.refit(&cube()), Err(Error::CountChanged { built: 0, given: 12, .. })));
}

#[test]
fn extreme_numbers_neither_panic_nor_invent_triangles() {
    let (mut random, sizes) = (Random::new(), [0.0, 1e-44, 1e-30, 1.0, 1e30, f32::MAX]);
    let mut extreme = || random.vector().map(|at| at.signum() * sizes[(at.abs() * 5.99) as usize]);
    let mesh = soup((0..300).map(|_| [extreme(), extreme(), extreme()].map(Into::into)));
    let bvh = Bvh::new(&mesh);
    let tree =
        BoundsTree::new(shapes(&mesh).map(|(_, triangle)| triangle.bounds()).collect()).unwrap();
    assert_eq!(bvh.overlapping(&bvh.bounds().unwrap()).len(), 300);
    for _ in 0..300 {
        let Ok(ray) = Ray::new(extreme(), extreme()) else { continue };
        let mut hits = [None; 16];
        bvh.closest_hits(&[ray; 16], &mut hits);
        assert!(
            hits.into_iter()
                .flatten()
                .chain(bvh.crossings(&ray))
                .all(|hit| hit.triangle < 300 && hit.t.is_finite())
        );
        assert!(bvh.closest_point(ray.origin()).is_some_and(|nearest| nearest.triangle < 300));
        assert!(!tree.any_hit(&ray, |index| index >= 300));
    }
}

#[test]
#[should_panic = "one place in `hits` for each ray"]
fn a_batch_needs_room_for_its_results() {
    Bvh::new(&cube()).any_hits(&[ray([0.0; 3], DOWN); 2], &mut [false]);
}
