//! The two-level tree, and edits of the upper level.

use std::collections::BTreeMap;
use std::sync::Arc;

use graver_geometry::nalgebra::{Isometry3, Matrix4, Vector3};
use graver_geometry::{Aabb, BoundsTree, Bvh, Error, Instance, InstanceTree, Mesh, Ray, Side};

use crate::support::{Random, aabb, cube, lumpy_ball, ray};

fn placement(random: &mut Random) -> Matrix4<f32> {
    Isometry3::new(random.vector() * 8.0, random.vector() * 3.0).to_matrix()
        * Matrix4::new_nonuniform_scaling(&random.vector().map(|it| it + it.signum() * 0.3))
}

#[test]
fn hits_are_those_on_the_moved_meshes_through_any_edits() {
    let (meshes, mut random) = ([cube(), lumpy_ball(12), Mesh::default()], Random::new());
    let bvhs = meshes.each_ref().map(|mesh| Arc::new(Bvh::new(mesh)));
    let (mut tree, mut baked, mut hit_count) = (InstanceTree::default(), BTreeMap::new(), 0);
    for round in 0..600 {
        let (matrix, pick) = (placement(&mut random), (random.number() * 1e4).abs() as usize);
        let old =
            baked.iter().nth(pick % baked.len().max(1)).map(|(&index, &(kind, _))| (index, kind));
        let (index, kind) = match (old, pick % 5) {
            (Some((index, _)), 0) => {
                assert!(tree.remove(index).is_some() && baked.remove(&index).is_some());
                continue;
            }
            (Some(old), 1 | 2) => tree.set_transform(old.0, matrix).map(|()| old).unwrap(),
            _ => (
                tree.insert(Instance::new(bvhs[round % 3].clone(), matrix).unwrap()).unwrap(),
                round % 3,
            ),
        };
        baked.insert(index, (kind, Bvh::new(&meshes[kind].transformed(&matrix).unwrap())));

        // Even rounds are coherent, so that a run goes through each mesh together.
        let (eye, toward, spread) =
            (random.vector() * 9.0, random.vector() * 4.0, [0.02, 9.0][round % 2]);
        let rays: Vec<_> = (0..21)
            .map(|_| Ray::new(eye, toward - eye + random.vector() * spread).unwrap())
            .collect();
        let (mut closest, mut any) = (vec![None; rays.len()], vec![true; rays.len()]);
        tree.closest_hits(&rays, &mut closest);
        tree.any_hits(&rays, &mut any);
        for ((ray, found), any) in rays.iter().zip(closest).zip(any) {
            assert_eq!(
                (tree.closest_hit(ray), tree.any_hit(ray), any),
                (found, found.is_some(), found.is_some())
            );
            let hits =
                baked.iter().filter_map(|(&index, (_, bvh))| Some((index, bvh.closest_hit(ray)?)));
            let expected = hits.min_by(|a, b| a.1.t.total_cmp(&b.1.t));
            assert_eq!(found.map(|it| (it.0, it.1.side)), expected.map(|it| (it.0, it.1.side)));
            assert!(found.zip(expected).is_none_or(|(a, b)| (a.1.t - b.1.t).abs() < 1e-4));
            hit_count += usize::from(found.is_some());
        }
    }
    assert!(tree.iter().map(|it| it.0).eq(baked.into_keys()));
    assert!(hit_count > 2000, "{hit_count}");
}

#[test]
fn filters_are_told_the_instance_and_the_lowest_index_wins_a_tie() {
    let bvh = Bvh::new(&cube());
    let row =
        [9.0, 5.0, 5.0].map(|x| Instance::new(&bvh, Isometry3::translation(x, 0.0, 0.0)).unwrap());
    let (tree, ray) = (InstanceTree::new(row).unwrap(), ray([0.0; 3], [1.0, 0.0, 0.0]));
    assert_eq!(tree.closest_hit(&ray).map(|it| (it.0, it.1.t)), Some((1, 4.0)));
    let exit = tree.closest_hit_where(&ray, |index, hit| index == 0 && hit.side == Side::Back);
    assert_eq!(exit.map(|it| (it.0, it.1.t)), Some((0, 10.0)));
    assert!(
        tree.any_hit_where(&ray, |index, _| index == 2) && !tree.any_hit_where(&ray, |_, _| false)
    );
    assert_eq!(tree.bounds_tree().overlapping(&aabb([0.0; 3], [7.0; 3])), [1, 2]);
}

#[test]
fn a_bad_edit_is_an_error_and_changes_nothing() {
    let bvh = Bvh::new(&cube());
    let mut tree = InstanceTree::new([Instance::new(&bvh, Matrix4::identity()).unwrap()]).unwrap();
    let flat = Matrix4::new_nonuniform_scaling(&[1.0, 0.0, 1.0].into());
    let turned = Matrix4::from_euler_angles(0.3, 0.5, 0.7)
        * flat
        * Matrix4::from_euler_angles(0.2, 0.1, 0.4);
    assert_eq!(
        [flat, turned].map(|it| tree.set_transform(0, it)),
        [const { Err(Error::Singular) }; 2]
    );
    assert_eq!(
        tree.set_transform(0, Matrix4::new_perspective(1.0, 1.0, 1.0, 9.0)),
        Err(Error::NotAffine)
    );
    assert!(matches!(tree.set_transform(0, flat * f32::NAN), Err(Error::NotFinite { .. })));
    assert!(matches!(tree.set_transform(1, flat), Err(Error::UnknownIndex { index: 1, .. })));
    assert_eq!(tree.get(0).unwrap().transform(), Matrix4::identity());
    assert!(tree.remove(1).is_none() && tree.remove(0).is_some() && tree.remove(0).is_none());
    assert_eq!(tree.bounds_tree().bounds(), None);
}

#[test]
fn an_edited_tree_of_boxes_finds_what_a_list_does() {
    let mut random = Random::new();
    let (mut tree, mut list) = (BoundsTree::default(), BTreeMap::<u32, Aabb>::new());
    for round in 0..6000 {
        let pick = (random.number() * 1e5).abs() as usize;
        let new = Aabb::from_center(random.vector() * 20.0, random.vector().abs() * 4.0).unwrap();
        // The tree grows, shrinks to nothing, and grows again.
        let removals = if (2000..4000).contains(&round) { 6 } else { 1 };
        match (
            list.iter().nth(pick % list.len().max(1)).map(|(&index, &old)| (index, old)),
            pick % 10,
        ) {
            (Some((index, old)), choice) if choice < removals => {
                assert_eq!((tree.remove(index), list.remove(&index)), (Some(old), Some(old)));
            }
            (Some((index, old)), choice @ 7..) => {
                let nudged = Aabb::from_center(old.center() + random.vector(), new.size()).unwrap();
                let moved = if choice == 7 { new } else { nudged };
                tree.set(index, moved).unwrap();
                list.insert(index, moved);
            }
            _ => assert_eq!(list.insert(tree.insert(new).unwrap(), new), None),
        }
        if round % 700 == 699 {
            list.values_mut().for_each(|it| {
                *it = Aabb::from_center(it.center() + Vector3::x(), it.size()).unwrap()
            });
            let Err(Error::CountChanged { built, .. }) = tree.refit(&[]) else {
                panic!("it has boxes")
            };
            tree.refit(&Vec::from_iter((0..built as u32).map(|it| *list.get(&it).unwrap_or(&new))))
                .unwrap();
        }
        let region = Aabb::cube(random.vector() * 20.0, 12.0).unwrap();
        let inside = list.iter().filter(|it| it.1.overlaps(&region)).map(|it| *it.0);
        assert_eq!(tree.overlapping(&region), inside.collect::<Vec<_>>());
        assert_eq!(tree.bounds(), list.values().copied().reduce(|a, b| a.union(&b)));
    }
}

#[test]
fn a_run_of_rays_is_offered_each_box_once() {
    let mut tree = BoundsTree::default();
    for x in (0..3000u16).map(f32::from) {
        tree.insert(aabb([x, 0.0, 0.0], [x + 0.5, 1.0, 1.0])).unwrap();
    }
    let rays = [0.25, 0.5, 9.0, 0.75].map(|y| ray([-1.0, y, 0.5], [1.0, 0.0, 0.0]));
    let mut offered = Vec::new();
    tree.visit_along(&rays, |index, reaching| {
        offered.push((index, Vec::from_iter(reaching.iter().map(|it| it.0))));
        reaching[0].1 = f32::NEG_INFINITY;
    });
    assert_eq!(offered, [(0, vec![0, 1, 3]), (1, vec![1, 3]), (2, vec![3])]);
}
